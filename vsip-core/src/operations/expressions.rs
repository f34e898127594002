//! Short ways to write the expressions that operations are made of. Callers have checked the types.

use crate::graph::{Argument, Node};
use crate::op::Op;
use crate::{DType, Literal, Result};

/// Operands broadcast, and one may be real and the other complex.
pub fn binary(op: Op, left: &Node, right: &Node) -> Result<Node> {
    Node::binary(op, Argument::Node(left.clone()), Argument::Node(right.clone()))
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
    Node::binary(
        op,
        Argument::Node(node.clone()),
        Argument::Scalar(Literal::from_f64(value, node.dtype())),
    )
}

pub fn conj(node: &Node) -> Result<Node> {
    if node.dtype().is_complex() { unary(Op::Conj, node) } else { Ok(node.clone()) }
}

/// The type of the same kind with `f64` parts.
pub fn widened(dtype: DType) -> DType {
    if dtype.is_complex() { DType::C64 } else { DType::F64 }
}
