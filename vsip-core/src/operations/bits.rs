//! Packs and unpacks bits, and folds by exclusive or.

use super::expressions::{binary, flatten, slice, with_number, zero_pad};
use super::take::lying_along;
use super::types::{Class, check_type};
use crate::graph::Node;
use crate::layout::{check_axis, element_count};
use crate::op::Op;
use crate::{DType, Literal, Result, Shape};

/// How many parts of an axis one kernel of a fold combines.
const PARTS: usize = 16;

/// Which bit of a byte comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BitOrder {
    /// The most significant, which is NumPy's `big`.
    MsbFirst,
    /// The least significant, which is NumPy's `little`.
    LsbFirst,
}

impl BitOrder {
    /// The place in a byte of the bit that comes at `index`.
    fn shift(self, index: u8) -> u8 {
        if self == Self::MsbFirst { 7 - index } else { index }
    }
}

/// A `u8` for every eight `bool`s along `axis`. Zeros fill the last.
pub fn pack_bits(bits: &Node, axis: usize, order: BitOrder) -> Result<Node> {
    check_type(bits.dtype(), DType::Bool, "the bits to pack")?;
    check_axis(bits.shape(), axis)?;
    let len = bits.shape()[axis].next_multiple_of(8);
    let padded = zero_pad(bits, axis, (0, len - bits.shape()[axis]))?;
    let placed = |index: u8| {
        let own = padded.view(|layout| layout.slice(axis, len.min(index.into()), len, 8))?;
        with_number(Op::Shl, &own.cast(DType::U8), order.shift(index).into())
    };
    (1..8).try_fold(placed(0)?, |byte, index| binary(Op::Or, &byte, &placed(index)?))
}

/// Eight `bool`s for each `u8` along `axis`.
pub fn unpack_bits(bytes: &Node, axis: usize, order: BitOrder) -> Result<Node> {
    check_type(bytes.dtype(), DType::U8, "the bytes to unpack")?;
    check_axis(bytes.shape(), axis)?;
    let mut shape = Shape::from_slice(bytes.shape());
    shape[axis] = shape[axis].saturating_mul(8);
    element_count(&shape)?;
    let (first, step) = (order.shift(0), order.shift(1).wrapping_sub(order.shift(0)));
    let shifts = Node::ramp(bytes.context(), Literal::new(first), Literal::new(step), 8)?;
    let bytes = bytes.view(|layout| layout.insert_axis(axis + 1))?;
    let shifted = binary(Op::Shr, &bytes, &lying_along(&shifts, &bytes, axis + 1)?)?;
    with_number(Op::And, &shifted, 1.0)?.cast(DType::Bool).reshape(&shape)
}

/// Removes `axis`, or every axis, by the exclusive or of integers or `bool`s.
pub fn xor_fold(node: &Node, axis: Option<usize>) -> Result<Node> {
    let Some(axis) = axis else { return xor_fold(&flatten(node)?, Some(0)) };
    if node.dtype() != DType::Bool {
        Class::Integer
            .check(node.dtype(), "the terms of an exclusive or, unless they are `bool`,")?;
    }
    check_axis(node.shape(), axis)?;
    let mut node = node.clone();
    while node.shape()[axis] != 1 {
        node = xor_all(equal_parts(&node, axis, PARTS)?.into_iter().map(Ok))?;
    }
    node.view(|layout| layout.index(axis, 0))
}

/// Cuts `axis` into 1 to `most` parts of one length, which is not 0. Zeros go before the first as needed.
pub(super) fn equal_parts(node: &Node, axis: usize, most: usize) -> Result<Vec<Node>> {
    let len = node.shape()[axis];
    let each = len.div_ceil(most).max(1);
    let count = len.div_ceil(each).max(1);
    let part = |index: usize| {
        let end = len - (count - 1 - index) * each;
        zero_pad(
            &slice(node, axis, end.saturating_sub(each)..end)?,
            axis,
            (each.saturating_sub(end), 0),
        )
    };
    (0..count).map(part).collect()
}

/// The exclusive or of one or more arrays.
pub(super) fn xor_all(terms: impl Iterator<Item = Result<Node>>) -> Result<Node> {
    terms.reduce(|sum, term| binary(Op::Xor, &sum?, &term?)).expect("there is a term")
}
