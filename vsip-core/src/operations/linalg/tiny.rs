//! Products and solves as plain expressions, for the step of a recurrence, which can call no library.

use super::nodes::{as_columns, axis};
use super::product::matmul_shape;
use crate::graph::Node;
use crate::layout::broadcast_shapes;
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{add, binary, mul, select, slice, sub, unary};
use crate::{DType, Result, fail};

/// The most terms that are added in order, in their own type, by fused multiply-adds.
const MAX_UNROLLED_TERMS: usize = 8;
/// The most rows of a system.
const MAX_ORDER: usize = 8;

/// The product of matrices of one type.
pub(super) fn product(left: &Node, right: &Node) -> Result<Node> {
    matmul_shape(left.shape(), right.shape())?;
    let dtype = left.dtype();
    let exact = if dtype == DType::F16 { DType::F32 } else { dtype };
    let right = right.view(|layout| layout.insert_axis(axis(right, 2)))?;
    let (left, right) = (as_columns(&left.cast(exact))?, right.cast(exact));
    let count = right.shape()[axis(&right, 2)];
    if !(1..=MAX_UNROLLED_TERMS).contains(&count) {
        let terms = mul(&left, &right)?;
        return Ok(terms.reduce(Reduction::Sum, Some(axis(&terms, 2)))?.cast(dtype));
    }
    let factors = |k: usize| -> Result<[Node; 2]> {
        let [x, y] = [&left, &right].map(|own| own.view(|layout| layout.index(axis(own, 2), k)));
        Ok([x?, y?])
    };
    let [x, y] = factors(0)?;
    let sums = (1..count).try_fold(mul(&x, &y)?, |sums, k| {
        let [x, y] = factors(k)?;
        Node::apply(Op::MulAdd, [x, y, sums])
    });
    Ok(sums?.cast(dtype))
}

/// Gaussian elimination with partial pivoting. A singular matrix gives infinities or NaN.
pub(super) fn solve(matrices: &Node, sides: &Node) -> Result<Node> {
    let order = matrices.shape()[axis(matrices, 1)];
    if !(1..=MAX_ORDER).contains(&order) {
        fail!(Shape, "a step may solve systems of 1 to {MAX_ORDER} rows, not {order}");
    }
    let batch_of = |node: &Node| node.shape()[..axis(node, 2)].to_vec();
    let batch = broadcast_shapes(&batch_of(matrices), &batch_of(sides))?;
    let in_batch = |node: &Node| {
        let shape = [&batch[..], &node.shape()[axis(node, 2)..]].concat();
        node.view(|layout| layout.broadcast(&shape))
    };
    let last = batch.len() + 1;
    let augmented = Node::concatenate(last, &[in_batch(matrices)?, in_batch(sides)?])?;
    let row = |number: usize| slice(&augmented, last - 1, number..number + 1);
    let head = |row: &Node| slice(row, last, 0..1);
    let tail = |row: &Node| slice(row, last, 1..row.shape()[last]);

    // Each round takes a pivot's row out, and the first column off the rest.
    let (mut rest, mut pivots) = ((0..order).map(row).collect::<Result<Vec<_>>>()?, Vec::new());
    while !rest.is_empty() {
        let mut pivot = rest.remove(0);
        for other in &mut rest {
            let is_larger = binary(Op::Gt, &size(&head(other)?)?, &size(&head(&pivot)?)?)?;
            (pivot, *other) =
                (select(&is_larger, other, &pivot)?, select(&is_larger, &pivot, other)?);
        }
        // One division a row, since on a GPU each is a branch that the next must wait for.
        let scaled = mul(&tail(&pivot)?, &unary(Op::Recip, &head(&pivot)?)?)?;
        for other in &mut rest {
            *other = sub(&tail(other)?, &mul(&head(other)?, &scaled)?)?;
        }
        pivots.push(scaled);
    }
    let mut solution: Vec<Node> = Vec::new();
    for pivot in pivots.into_iter().rev() {
        let mut unknown = slice(&pivot, last, solution.len()..pivot.shape()[last])?;
        for (column, known) in solution.iter().enumerate() {
            unknown = sub(&unknown, &mul(&slice(&pivot, last, column..column + 1)?, known)?)?;
        }
        solution.insert(0, unknown);
    }
    Node::concatenate(last - 1, &solution)
}

/// The sum of the magnitudes of the parts, by which LAPACK too picks its pivots.
fn size(numbers: &Node) -> Result<Node> {
    if !numbers.dtype().is_complex() {
        return unary(Op::Abs, numbers);
    }
    add(&size(&unary(Op::Re, numbers)?)?, &size(&unary(Op::Im, numbers)?)?)
}
