//! Short ways to write the expressions that operations are made of. Callers have checked the types.

use std::ops::Range;

use crate::graph::Node;
use crate::layout::Edge;
use crate::op::Op;
use crate::operations::Argument;
use crate::{DType, Literal, Result};

/// Operands broadcast, and one may be real and the other complex.
pub fn binary(op: Op, left: &Node, right: &Node) -> Result<Node> {
    Node::binary(op, Argument::Node(left.clone()), Argument::Node(right.clone()))
}

pub fn add(left: &Node, right: &Node) -> Result<Node> {
    binary(Op::Add, left, right)
}

pub fn sub(left: &Node, right: &Node) -> Result<Node> {
    binary(Op::Sub, left, right)
}

pub fn mul(left: &Node, right: &Node) -> Result<Node> {
    binary(Op::Mul, left, right)
}

pub fn div(left: &Node, right: &Node) -> Result<Node> {
    binary(Op::Div, left, right)
}

pub fn unary(op: Op, node: &Node) -> Result<Node> {
    Node::apply(op, [node.clone()])
}

pub fn select(mask: &Node, yes: &Node, no: &Node) -> Result<Node> {
    Node::apply(Op::Select, [mask, yes, no].map(Node::clone))
}

/// `value`, with the type and the device of `like`.
pub fn number(value: f64, like: &Node) -> Node {
    like.scalar(Literal::from_f64(value, like.dtype()))
}

/// With `value` on the right.
pub fn with_number(op: Op, node: &Node, value: f64) -> Result<Node> {
    with_literal(op, node, Literal::from_f64(value, node.dtype()))
}

/// Like [`with_number`], for integers that an `f64` might round.
pub fn with_literal(op: Op, node: &Node, value: Literal) -> Result<Node> {
    Node::binary(op, Argument::Node(node.clone()), Argument::Scalar(value))
}

/// Like [`with_number`], for `u64` indices.
pub fn with_index(op: Op, indices: &Node, value: usize) -> Result<Node> {
    with_literal(op, indices, Literal::new(value))
}

/// The integers below `len`, on the device of `beside`.
pub fn ramp(beside: &Node, dtype: DType, len: usize) -> Result<Node> {
    Node::ramp(beside.context(), Literal::zero(dtype), Literal::from_f64(1.0, dtype), len)
}

pub fn conj(node: &Node) -> Result<Node> {
    if node.dtype().is_complex() { unary(Op::Conj, node) } else { Ok(node.clone()) }
}

/// The type of the same kind with `f64` parts.
pub fn widened(dtype: DType) -> DType {
    if dtype.is_complex() { DType::C64 } else { DType::F64 }
}
/// The last axis. With no axes it is one that does not exist, which every use reports.
pub fn last_axis(node: &Node) -> usize {
    node.shape().len().saturating_sub(1)
}

pub fn flatten(node: &Node) -> Result<Node> {
    node.reshape(&[node.len()])
}

pub fn slice(node: &Node, axis: usize, range: Range<usize>) -> Result<Node> {
    node.view(|layout| layout.slice(axis, range.start, range.end, 1))
}

pub fn zero_pad(node: &Node, axis: usize, widths: (usize, usize)) -> Result<Node> {
    node.pad(axis, widths, Edge::Constant, Literal::zero(node.dtype()))
}

/// A gather at `indices` that are known to be in range. Clamping them costs less than a check.
pub fn gather_in_range(node: &Node, axis: usize, indices: &Node) -> Result<Node> {
    node.gather_with(axis, indices, Edge::Nearest, Literal::zero(node.dtype()))
}
