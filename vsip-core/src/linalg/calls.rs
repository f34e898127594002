//! Builds the nodes that a linear algebra routine computes.

use super::{Linalg, Matrices, Task};
use crate::graph::Node;
use crate::layout::{broadcast_shapes, element_count};
use crate::routine::Routine;
use crate::{DType, Literal, Result, Shape, fail};

/// The libraries count the elements of one matrix in 32 bits, except in a product.
const MAX_ELEMENTS: usize = i32::MAX as usize;

/// The axes of the batch, and the rows and columns of each matrix.
pub fn split_matrices(shape: &[usize]) -> Result<(&[usize], [usize; 2])> {
    match shape.split_last_chunk() {
        Some((batch, matrix)) => Ok((batch, *matrix)),
        None => fail!(Shape, "shape {shape:?} has too few axes for a matrix"),
    }
}

impl Task {
    /// The lazy outputs for `inputs`, whose batches are broadcast together. A column-major output comes as
    /// its transpose. If an input is empty, the outputs are zeros.
    ///
    /// Panics unless the types and the matrices' shapes suit the task, and for `Reflect`, unless its first
    /// inputs are the transposes of what `Qr` gave, with the scales as columns.
    pub fn call<const N: usize>(self, inputs: &[&Node]) -> Result<[Node; N]> {
        // Each backend has its own kind of reflector, so they must be made where any later operand can join them.
        let moved = (self == Self::Qr).then(|| inputs[0].on_main());
        let moved = moved.as_ref().map(|matrices| [matrices]);
        let inputs = moved.as_ref().map_or(inputs, |moved| moved);
        let (context, dtype) = (inputs[0].context(), inputs[0].dtype());
        let (mut batch, mut shapes) = (Shape::new(), Vec::new());
        for input in inputs {
            inputs[0].check_device(input)?;
            assert!(input.dtype() == dtype && (dtype.is_float() || dtype.is_complex()));
            let (own, shape) = split_matrices(input.shape())?;
            if self != Self::Product {
                Self::check_size(shape)?;
            }
            batch = broadcast_shapes(&batch, own)?;
            shapes.push(shape);
        }
        if dtype == DType::F16 {
            assert_eq!(self, Self::Product);
            if !inputs.iter().any(|input| input.context().properties.multiplies_f16) {
                let [left, right] = [inputs[0], inputs[1]].map(|input| input.cast(DType::F32));
                return Ok(self.call(&[&left, &right])?.map(|product| product.cast(dtype)));
            }
        }
        let outputs = self.outputs(dtype, &shapes).into_iter();
        let outputs =
            outputs.map(|(dtype, shape)| (dtype, Shape::from([&batch, &shape[..]].concat())));
        let nodes = if inputs.iter().any(|input| input.is_empty()) {
            let zeros =
                |(dtype, shape): (_, Shape)| Node::constant(context, Literal::zero(dtype), &shape);
            outputs.map(zeros).collect::<Result<_>>()?
        } else {
            let described = inputs.iter().map(|input| Matrices::of(input, &batch));
            let (inputs, windows): (Vec<_>, _) = described.collect::<Result<_>>()?;
            if let Self::Reflect { .. } = self {
                let is_dense = |Matrices { shape, strides, is_conjugated, .. }: &Matrices| {
                    let has = |axis: usize, stride| shape[axis] == 1 || strides[axis] == stride;
                    has(0, 1) && has(1, shape[0] as isize) && !is_conjugated
                };
                assert!(inputs[..2].iter().all(is_dense));
            }
            let linalg = Linalg { task: self, dtype, count: element_count(&batch)?, inputs };
            // SAFETY: each input's matrices are a view of its node, and the outputs have the shapes that
            // the task gives for theirs.
            unsafe { Node::call(Routine::Linalg(linalg), windows, Vec::new(), outputs.collect()) }?
        };
        Ok(nodes.try_into().ok().expect("the task has this many outputs"))
    }

    /// Fails if matrices of this shape are too large for any task but a product.
    pub fn check_size(shape: [usize; 2]) -> Result<()> {
        if shape[0].saturating_mul(shape[1]) > MAX_ELEMENTS {
            fail!(Shape, "a matrix of shape {shape:?} is past the limit of 2^31 - 1 elements");
        }
        Ok(())
    }

    /// The type and the shape of each output, for one item of the batch.
    fn outputs(self, dtype: DType, inputs: &[[usize; 2]]) -> Vec<(DType, Vec<usize>)> {
        let (status, matrix) = ((DType::I32, vec![]), |rows, columns| (dtype, vec![rows, columns]));
        let spectrum = |order, matrices| {
            let first = [(dtype.real(), vec![order]), status.clone()];
            [&first[..], &vec![matrix(order, order); matrices]].concat()
        };
        match (self, inputs) {
            (Self::Product, &[[m, k], [inner, n]]) if k == inner => vec![matrix(m, n)],
            (Self::Substitute { .. }, &[[m, n], [rows, sides]]) if m == n && rows == n => {
                vec![matrix(n, sides)]
            }
            (Self::Condition { .. }, &[[n, _], ..])
                if inputs.len() <= 2 && inputs.iter().all(|&shape| shape == [n, n]) =>
            {
                vec![(dtype, vec![n])]
            }
            (Self::Cholesky, &[[m, n]]) if m == n => vec![matrix(n, n), status],
            (Self::Lu, &[[m, n]]) if m == n => {
                vec![matrix(n, n), (DType::U32, vec![n]), (DType::U32, vec![n]), status]
            }
            (Self::Qr, &[[m, n]]) => vec![matrix(n, m), matrix(1, m.min(n))],
            (Self::Reflect { .. }, &[[m, n], [k, 1], [rows, columns]])
                if k == m.min(n) && rows == m =>
            {
                vec![matrix(columns, m)]
            }
            (Self::Svd { has_vectors }, &[[m, n]]) if m == n => {
                spectrum(n, 2 * usize::from(has_vectors))
            }
            (Self::Eigen { has_vectors }, &[[m, n]]) if m == n => {
                spectrum(n, usize::from(has_vectors))
            }
            (Self::Toeplitz, &[[n, 1], [rows, 1]]) if rows == n => {
                vec![(dtype, vec![n]), status, (dtype.real(), vec![])]
            }
            _ => panic!("{self:?} does not take matrices of shapes {inputs:?}"),
        }
    }
}
