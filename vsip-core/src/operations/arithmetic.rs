//! Arithmetic that is made of several elementwise operations and sums.

use super::expressions::{mul, unary};
use super::shapes;
use super::types::{Class, check_type, promote};
use crate::graph::Node;
use crate::layout::broadcast_shapes;
use crate::op::Op;
use crate::operations::{Argument, Reduction};
use crate::{DType, Literal, Result, fail};

/// `left op right` for a compound assignment, which must keep the shape and the type of `left`.
pub fn update(op: Op, left: &Node, right: Argument) -> Result<Node> {
    promote(left.dtype(), right.dtype())?;
    if let Argument::Node(right) = &right
        && right.shape() != left.shape()
        && broadcast_shapes(left.shape(), right.shape())?[..] != *left.shape()
    {
        fail!(Shape, "shape {:?} does not broadcast to {:?}", right.shape(), left.shape());
    }
    let result = Node::binary(op, Argument::Node(left.clone()), right)?;
    check_type(result.dtype(), left.dtype(), "the result of a compound assignment")?;
    Ok(result)
}

/// `base` to a whole power, by repeated squaring.
pub fn powi(base: &Node, exponent: u32) -> Result<Node> {
    Class::Number.check(base.dtype(), "the bases of a power")?;
    let Some(top) = exponent.checked_ilog2() else {
        return Node::constant(base.context(), Literal::from_f64(1.0, base.dtype()), base.shape());
    };
    (0..top).rev().try_fold(base.clone(), |power, bit| {
        let square = unary(Op::Square, &power)?;
        if exponent >> bit & 1 == 1 { mul(&square, base) } else { Ok(square) }
    })
}

/// The sum of products of two vectors of one length. Neither is conjugated.
pub fn dot(left: &Node, right: &Node) -> Result<Node> {
    shapes::check_dot(left.shape(), right.shape())?;
    dot_axis(left, right, 0)
}

/// The sums of products along `axis` of the shape that both broadcast to. Integers are first widened to 64 bits.
pub fn dot_axis(left: &Node, right: &Node, axis: usize) -> Result<Node> {
    Class::Number.check(promote(left.dtype(), right.dtype())?, "the factors of a dot product")?;
    let [left, right] = [left, right].map(|factor| factor.cast(factor.dtype().summed()));
    mul(&left, &right)?.reduce(Reduction::Sum, Some(axis))
}

/// The sums of absolute differences along `axis`, or else along every axis. Integers give a `u64`.
pub fn sad(left: &Node, right: &Node, axis: Option<usize>) -> Result<Node> {
    let dtype = left.dtype();
    Class::Real.check(dtype, "the terms of a sum of absolute differences")?;
    check_type(right.dtype(), dtype, "the terms to subtract")?;
    let mut distances = Node::apply(Op::AbsDiff, [left.clone(), right.clone()])?;
    if dtype.is_integer() {
        // The distance between two signed integers always fits the unsigned type.
        distances = distances.cast(dtype.unsigned()).cast(DType::U64);
    }
    distances.reduce(Reduction::Sum, axis)
}
