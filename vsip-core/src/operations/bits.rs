//! Packs and unpacks bits, and folds by exclusive or.

use smallvec::smallvec;

use super::expressions::{binary, flatten, last_axis, with_literal, with_number, zero_pad};
use super::take::lying_along;
use super::types::{Class, check_type};
use crate::graph::Node;
use crate::layout::{Split, check_axis, element_count};
use crate::op::Op;
use crate::primitive::{Bitcast, Fold};
use crate::{DType, Literal, Result, Shape};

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

    /// A word with a bit for each index in a byte. `place` takes the index and its shift.
    fn word(self, place: impl Fn(u8, u8) -> u8) -> Literal {
        Literal::new((0..8).map(|index| 1_u64 << place(index, self.shift(index))).sum::<u64>())
    }
}

/// A `u8` for every eight `bool`s along `axis`. Zeros fill the last.
pub fn pack_bits(bits: &Node, axis: usize, order: BitOrder) -> Result<Node> {
    check_type(bits.dtype(), DType::Bool, "the bits to pack")?;
    check_axis(bits.shape(), axis)?;
    let len = bits.shape()[axis].next_multiple_of(8);
    let padded = zero_pad(bits, axis, (0, len - bits.shape()[axis]))?;
    if lies_in_words(bits, axis) {
        // A product moves each byte's bit to its place in the highest byte, and nothing carries.
        let factor = order.word(|index, shift| 56 + shift - 8 * index);
        let words = with_literal(Op::Mul, &bitcast(&padded.cast(DType::U8), DType::U64)?, factor)?;
        return Ok(with_number(Op::Shr, &words, 56.0)?.cast(DType::U8));
    }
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
    if lies_in_words(bytes, axis) {
        let copies =
            with_literal(Op::Mul, &bytes.cast(DType::U64), order.word(|index, _| 8 * index))?;
        let words = with_literal(Op::And, &copies, order.word(|index, shift| 8 * index + shift))?;
        return Ok(bitcast(&words, DType::U8)?.cast(DType::Bool));
    }
    let (first, step) = (order.shift(0), order.shift(1).wrapping_sub(order.shift(0)));
    let shifts = Node::ramp(bytes.context(), Literal::new(first), Literal::new(step), 8)?;
    let bytes = bytes.view(|layout| layout.insert_axis(axis + 1))?;
    let shifted = binary(Op::Shr, &bytes, &lying_along(&shifts, &bytes, axis + 1)?)?;
    with_number(Op::And, &shifted, 1.0)?.cast(DType::Bool).reshape(&shape)
}

/// Whether neighbours along `axis` can be read eight at once. A loop's step has only expressions and folds.
fn lies_in_words(node: &Node, axis: usize) -> bool {
    axis == last_axis(node) && !node.is_traced()
}

/// The `u8` of the last axis as `u64`, whose lowest byte comes first, or the reverse. They make whole words.
pub(super) fn bitcast(node: &Node, to: DType) -> Result<Node> {
    let (from, mut shape) = (node.dtype(), Shape::from_slice(node.shape()));
    shape[last_axis(node)] = shape[last_axis(node)] * from.size() / to.size();
    let words = node.bytes() / size_of::<u64>();
    Node::primitive(Bitcast { words, from, to }, shape, smallvec![node.clone()])
}

/// Removes `axis`, or every axis, by the exclusive or of integers or `bool`s.
pub fn xor_fold(node: &Node, axis: Option<usize>) -> Result<Node> {
    let Some(axis) = axis else { return xor_fold(&flatten(node)?, Some(0)) };
    if node.dtype() != DType::Bool {
        Class::Integer
            .check(node.dtype(), "the terms of an exclusive or, unless they are `bool`,")?;
    }
    check_axis(node.shape(), axis)?;
    let (split, mut shape) = (Split::around(node.shape(), axis), Shape::from_slice(node.shape()));
    shape.remove(axis);
    if node.is_empty() {
        return Node::constant(node.context(), Literal::zero(node.dtype()), &shape);
    }
    let unsigned = match node.dtype() {
        DType::I8 => DType::U8,
        DType::I16 => DType::U16,
        DType::I32 => DType::U32,
        DType::I64 => DType::U64,
        other => other,
    };
    Ok(node.cast(unsigned).fold_directly(Fold::Xor, split, shape)?.cast(node.dtype()))
}
