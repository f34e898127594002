//! Expressions that treat one axis of a signal.

use crate::graph::Node;
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{mul, with_literal};
use crate::{Literal, Result};

/// `vector` in a shape that broadcasts along `axis` of `signal`.
pub(super) fn lined_up(vector: &Node, signal: &Node, axis: usize) -> Result<Node> {
    let mut shape = vec![1; signal.shape().len() - axis];
    shape[0] = vector.len();
    vector.reshape(&shape)
}

/// `signal` times a vector of `weights` along `axis`. They are first rounded to its precision.
pub(super) fn weighted(signal: &Node, axis: usize, weights: &Node) -> Result<Node> {
    mul(signal, &lined_up(&in_precision_of(weights, signal), signal, axis)?)
}

/// `node`, real or complex as it is, with parts like those of `other`.
pub(super) fn in_precision_of(node: &Node, other: &Node) -> Node {
    let part = other.dtype().real();
    node.cast(if node.dtype().is_complex() { part.complex() } else { part })
}

pub(super) fn scaled(node: &Node, factor: f64) -> Result<Node> {
    with_literal(Op::Mul, node, Literal::from_f64(factor, node.dtype().real()))
}

pub(super) fn flipped(node: &Node, axis: usize) -> Result<Node> {
    node.view(|layout| layout.slice(axis, 0, node.shape()[axis], -1))
}

/// A reduction that leaves `axis` with one element.
pub(super) fn reduced_in_place(node: &Node, reduction: Reduction, axis: usize) -> Result<Node> {
    node.reduce(reduction, Some(axis))?.view(|layout| layout.insert_axis(axis))
}

/// `start + index * step` in `f64`, on the device of `beside`.
pub(super) fn steps(beside: &Node, start: f64, step: f64, len: usize) -> Result<Node> {
    Node::ramp(beside.context(), Literal::new(start), Literal::new(step), len)
}
