//! Expressions on batches of matrices. Callers have checked the types and the ranks.

use crate::graph::Node;
use crate::layout::Edge;
use crate::linalg::split_matrices;
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{binary, number, select, unary};
use crate::{Context, DType, Literal, Result};

pub fn is_zero(node: &Node) -> Result<Node> {
    binary(Op::Eq, node, &number(0.0, node))
}

/// Unlike `abs`, it holds over the type's whole range.
pub fn magnitudes(node: &Node) -> Result<Node> {
    match node.dtype().is_complex() {
        true => binary(Op::Hypot, &unary(Op::Re, node)?, &unary(Op::Im, node)?),
        false => unary(Op::Abs, node),
    }
}

/// The axis that is `back` from the end: 1 for the columns, and 2 for the rows.
pub fn axis(node: &Node, back: usize) -> usize {
    node.shape().len() - back
}

/// Makes each vector in the last axis a matrix of one column.
pub fn as_columns(node: &Node) -> Result<Node> {
    node.view(|layout| layout.insert_axis(axis(node, 0)))
}

/// Removes an axis of length 1, `back` from the end.
pub fn without_axis(node: &Node, back: usize) -> Result<Node> {
    node.view(|layout| layout.index(axis(node, back), 0))
}

/// The elements of each matrix as one column.
pub fn flattened(node: &Node) -> Result<Node> {
    let (batch, [rows, columns]) = split_matrices(node.shape())?;
    node.reshape(&[batch, &[rows * columns, 1]].concat())
}

/// Reduces the axis `back` from the end to a length of 1.
fn reduced(node: &Node, reduction: Reduction, back: usize) -> Result<Node> {
    let axis = axis(node, back);
    node.reduce(reduction, Some(axis))?.view(|layout| layout.insert_axis(axis))
}

/// The sums along the axis `back` from the end, which stays.
pub fn sums(node: &Node, back: usize) -> Result<Node> {
    reduced(node, Reduction::Sum, back)
}

/// Likewise the greatest elements, or 0 if there are none.
pub fn greatest(node: &Node, back: usize) -> Result<Node> {
    reduced(node, if node.is_empty() { Reduction::Sum } else { Reduction::Max }, back)
}

/// Whether each column of a mask is true throughout.
pub fn every_row(mask: &Node) -> Result<Node> {
    reduced(mask, Reduction::All, 2)
}

/// Cuts the axis `back` from the end to `len`, or extends it with `fill`.
pub fn resized(node: &Node, back: usize, len: usize, fill: f64) -> Result<Node> {
    let axis = axis(node, back);
    match len.checked_sub(node.shape()[axis]) {
        Some(more) => {
            node.pad(axis, (0, more), Edge::Constant, Literal::from_f64(fill, node.dtype()))
        }
        None => node.view(|layout| layout.slice(axis, 0, len, 1)),
    }
}

/// With the axis `back` from the end in reverse.
pub fn reversed(node: &Node, back: usize) -> Result<Node> {
    let axis = axis(node, back);
    node.view(|layout| layout.slice(axis, 0, node.shape()[axis], -1))
}

/// `0, step, 2 * step, ..`
pub fn counting(context: &Context, step: usize, len: usize) -> Result<Node> {
    Node::ramp(context, Literal::new(0_i64), Literal::new(step as i64), len)
}

/// Where in a matrix of this shape `compare(column - row, diagonal)` holds.
pub fn band(context: &Context, shape: [usize; 2], compare: Op, diagonal: isize) -> Result<Node> {
    // Every matrix of a batch works these out again, several times faster in 32 bits.
    let is_narrow = shape.iter().all(|&len| len < 1 << 30) && diagonal.unsigned_abs() < 1 << 30;
    let integer =
        |x: isize| if is_narrow { Literal::new(x as i32) } else { Literal::new(x as i64) };
    let [rows, columns] = shape.map(|len| Node::ramp(context, integer(0), integer(1), len));
    let offsets = binary(Op::Sub, &columns?, &as_columns(&rows?)?)?;
    binary(compare, &offsets, &offsets.scalar(integer(diagonal)))
}

/// `inside` within that [`band`] of each matrix, and `outside` elsewhere.
pub fn merged(inside: &Node, compare: Op, diagonal: isize, outside: &Node) -> Result<Node> {
    let (_, shape) = split_matrices(inside.shape())?;
    select(&band(inside.context(), shape, compare, diagonal)?, inside, outside)
}

/// Zeros outside that [`band`] of each matrix.
pub fn masked(node: &Node, compare: Op, diagonal: isize) -> Result<Node> {
    merged(node, compare, diagonal, &number(0.0, node))
}

pub fn identity(context: &Context, shape: [usize; 2], dtype: DType) -> Result<Node> {
    Ok(band(context, shape, Op::Eq, 0)?.cast(dtype))
}

/// The lower triangles, with real diagonals, and `above` over them.
pub fn from_lower_triangles(node: &Node, above: &Node) -> Result<Node> {
    let diagonals = unary(Op::Re, node)?.cast(node.dtype());
    merged(node, Op::Lt, 0, &merged(&diagonals, Op::Eq, 0, above)?)
}
