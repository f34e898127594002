//! Finds bad matrices, and says where they are.

use super::nodes::magnitudes;
use crate::graph::Node;
use crate::linalg::{Task, split_matrices};
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{unary, with_number};
use crate::operations::types::Class;
use crate::{DType, Result, fail};

/// The batch and the shape of matrices, unless their type or their size rules out a factorisation.
pub fn factorable(node: &Node) -> Result<(&[usize], [usize; 2])> {
    Class::Sample.check(node.dtype(), "matrices to factor")?;
    let (batch, shape) = split_matrices(node.shape())?;
    Task::check_size(shape).map(|()| (batch, shape))
}

/// The order of square matrices, which `purpose` needs.
pub fn square(node: &Node, purpose: &str) -> Result<usize> {
    match factorable(node)? {
        (_, [rows, columns]) if rows == columns => Ok(rows),
        _ => fail!(Shape, "{purpose} needs square matrices, not shape {:?}", node.shape()),
    }
}

/// Names the matrix at this index along each axis of a batch.
pub fn matrix_at(batch_index: &[usize]) -> String {
    match batch_index {
        [] => "the matrix".into(),
        _ => format!("the matrix at {batch_index:?} in the batch"),
    }
}

/// The index along each axis of the element at `flat`.
pub fn unravel(mut flat: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = shape.to_vec();
    for (at, len) in index.iter_mut().zip(shape).rev() {
        (flat, *at) = (flat / len, flat % len);
    }
    index
}

/// Whether no element is false. Any nodes `beside` it are evaluated in the same pass.
pub fn all(mask: &Node, beside: &[&Node]) -> Result<bool> {
    let all = mask.reduce(Reduction::All, None)?;
    crate::run::evaluate(&[&[&all], beside].concat())?;
    all.element(&[])
}

/// The index of the first false element, unless [`all`] are true.
fn first_false(mask: &Node, beside: &[&Node]) -> Result<Option<Vec<usize>>> {
    if all(mask, beside)? {
        return Ok(None);
    }
    let flat = mask.cast(DType::U8).reduce(Reduction::ArgMin, None)?.element(&[])?;
    Ok(Some(unravel(flat, mask.shape())))
}

/// Fails at the first element that is infinite or NaN, on which libraries differ or never finish. Any nodes
/// `beside` it are evaluated in the same pass.
pub fn finite(matrices: &Node, beside: &[&Node]) -> Result<()> {
    if let Some(index) = first_false(&unary(Op::IsFinite, matrices)?, beside)? {
        let (batch_index, [row, column]) = split_matrices(&index)?;
        fail!(
            InvalidArgument,
            "{} is not finite in row {row}, column {column}",
            matrix_at(batch_index)
        );
    }
    Ok(())
}

pub fn converged(status: &Node, values: &str) -> Result<()> {
    if let Some(flat) = status.to_vec::<i32>()?.iter().position(|&status| status != 0) {
        let matrix = matrix_at(&unravel(flat, status.shape()));
        fail!(NoConvergence, "the {values} of {matrix} did not converge");
    }
    Ok(())
}

/// A matrix whose condition number is too great to solve with.
pub struct Failure {
    batch_index: Vec<usize>,
    /// Infinite if the factorisation broke down.
    condition: f64,
}

impl Failure {
    /// The first matrix whose column of `conditions` is not all below `limit`.
    pub fn first(conditions: &Node, limit: f64) -> Result<Option<Self>> {
        let Some(index) = first_false(&with_number(Op::Lt, conditions, limit)?, &[])? else {
            return Ok(None);
        };
        let mut failure = Self { batch_index: split_matrices(&index)?.0.to_vec(), condition: 0.0 };
        for condition in failure.part_of(conditions)? {
            failure.condition =
                failure.condition.max(if condition.is_nan() { f64::INFINITY } else { condition });
        }
        Ok(Some(failure))
    }

    /// The elements of a real `node` for this matrix of its batch.
    fn part_of(&self, node: &Node) -> Result<Vec<f64>> {
        let part = node.view(|layout| {
            self.batch_index.iter().try_fold(layout, |layout, &at| layout.index(0, at as _))
        })?;
        part.cast(DType::F64).detach().to_vec()
    }

    /// The error of a factorisation that leaves its pivots on the diagonals of `factors`.
    pub fn singular<X>(&self, factors: &Node) -> Result<X> {
        let pivots = self.part_of(&magnitudes(&factors.diagonals()?)?)?;
        // The pivots after a zero may be NaN, which is never less.
        let least = (0..pivots.len()).fold(0, |a, b| if pivots[b] < pivots[a] { b } else { a });
        let (matrix, condition) = (matrix_at(&self.batch_index), self.condition);
        if pivots[least] == 0.0 {
            fail!(Singular, "{matrix} is singular: pivot {least} vanishes");
        }
        fail!(
            Singular,
            "{matrix} is singular to working precision: its condition number is about \
             {condition:.0e}, and pivot {least} is the least"
        )
    }

    /// The error of a factorisation whose `status` is as for `Task::Cholesky`.
    pub fn indefinite<X>(&self, status: &Node) -> Result<X> {
        let (matrix, condition) = (matrix_at(&self.batch_index), self.condition);
        match self.part_of(status)?[0] - 1.0 {
            pivot @ 0.0.. => fail!(
                NotPositiveDefinite,
                "{matrix} is not positive definite: pivot {pivot} is not above 0"
            ),
            _ => fail!(
                NotPositiveDefinite,
                "{matrix} is not positive definite to working precision: its condition number is about {condition:.0e}"
            ),
        }
    }
}

/// The machine epsilon of a type's parts.
pub fn epsilon(dtype: DType) -> f64 {
    if dtype.real() == DType::F32 { f32::EPSILON.into() } else { f64::EPSILON }
}
