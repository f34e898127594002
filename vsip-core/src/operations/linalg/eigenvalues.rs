//! The eigenvalues of general matrices. The host computes them, since the GPU libraries have no batched routine.

use super::checks::{self, matrix_at, unravel};
use super::francis::{self, Entry};
use crate::graph::Node;
use crate::memory::room_for;
use crate::operations::expressions::widened;
use crate::{Complex, Element, Result, fail};

/// The complex eigenvalues of each square matrix, in order of their real parts and then of their imaginary parts.
pub fn eigvals(matrices: &Node) -> Result<Node> {
    let order = checks::square(matrices, "finding eigenvalues")?;
    let wide = matrices.cast(widened(matrices.dtype()));
    checks::finite(&wide, &[&wide])?;
    let values = match wide.dtype().is_complex() {
        true => of_each::<Complex<f64>>(&wide, order)?,
        false => of_each::<f64>(&wide, order)?,
    };
    let shape = &matrices.shape()[..matrices.shape().len() - 1];
    Ok(Node::from_vec(matrices.context(), shape, values)?.cast(matrices.dtype().complex()))
}

fn of_each<T: Entry + Element>(matrices: &Node, order: usize) -> Result<Vec<Complex<f64>>> {
    let (mut entries, order) = (matrices.to_vec::<T>()?, order.max(1));
    let mut values = room_for(entries.len() / order)?;
    for (index, matrix) in entries.chunks_mut(order * order).enumerate() {
        let Some(mut own) = francis::eigenvalues(matrix, order) else {
            let batch = &matrices.shape()[..matrices.shape().len() - 2];
            fail!(
                NoConvergence,
                "the eigenvalues of {} did not converge",
                matrix_at(&unravel(index, batch))
            );
        };
        // Adding +0 changes only -0.
        own.sort_by(|a, b| (a.re + 0.0).total_cmp(&(b.re + 0.0)).then(a.im.total_cmp(&b.im)));
        values.extend(own);
    }
    Ok(values)
}
