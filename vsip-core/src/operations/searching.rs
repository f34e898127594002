//! Operations that give or check indices, and are made of sorts, gathers and reductions.

use super::expressions::{binary, div, flatten, select, slice, sub, with_index, with_number};
use super::types::{Class, check_rank, check_type};
use crate::check::Requirement;
use crate::graph::Node;
use crate::layout::check_axis;
use crate::op::Op;
use crate::operations::{Argument, Reduction};
use crate::{DType, Literal, Result, fail};

/// The `u64` indices that would put `axis` in descending order, with NaNs first. Equal elements keep their order.
pub fn argsort_descending(node: &Node, axis: usize) -> Result<Node> {
    Class::Real.check(node.dtype(), "the elements to sort")?;
    check_axis(node.shape(), axis)?;
    let len = node.shape()[axis];
    let reversed = |node: &Node| node.view(|layout| layout.slice(axis, 0, len, -1));
    let from_the_end = reversed(&reversed(node)?.sorting_indices(axis)?)?;
    let last = Literal::new(len.saturating_sub(1));
    Node::binary(Op::Sub, Argument::Scalar(last), Argument::Node(from_the_end))
}

/// The median of all the elements.
pub fn median(node: &Node) -> Result<Node> {
    Class::Real.check(node.dtype(), "the elements of a median")?;
    flatten(node)?.median(0)
}

/// For each of `values`, how many elements of the vector `sorted` do not exceed it, as a `u64`. If that vector does
/// not ascend, reading the result is an error.
pub fn search_sorted(sorted: &Node, values: &Node) -> Result<Node> {
    Class::Real.check(sorted.dtype(), "the elements to search")?;
    check_type(values.dtype(), sorted.dtype(), "the values to search for")?;
    check_rank(sorted.shape(), 1)?;
    sorted.check_device(values)?;
    if sorted.is_empty() {
        return Node::constant(sorted.context(), Literal::new(0_u64), values.shape());
    }
    let passed = with_number(Op::Add, &last_passed(sorted, values, false)?, 1.0)?;
    let is_before = binary(Op::Lt, values, &sorted.view(|layout| layout.index(0, 0))?)?;
    Ok(sub(&passed, &is_before.cast(passed.dtype()))?.cast(DType::U64))
}

/// For each of `values`, the index of the last element of `sorted` that does not exceed it, or else 0. The arguments
/// are as for [`search_sorted`], and the vector is not empty. If `is_strict`, equal neighbours are an error too.
pub(super) fn last_passed(sorted: &Node, values: &Node, is_strict: bool) -> Result<Node> {
    // Narrow indices fill twice the lanes, and are what a kernel addresses with.
    let dtype = if sorted.len() <= 1 << 30 { DType::I32 } else { DType::I64 };
    let zero = checked_zero(sorted, is_strict)?.cast(dtype);
    let mut passed = zero.view(|layout| layout.broadcast(values.shape()))?;
    // The answer is from `passed` to `passed + undecided`. So whatever the comparisons give, each probe is an
    // index of the vector.
    let mut undecided = sorted.len() - 1;
    while undecided > 0 {
        let step = undecided.div_ceil(2);
        let next = with_number(Op::Add, &passed, step as f64)?;
        let probe = sorted.gather_unchecked(0, &next)?;
        passed = select(&binary(Op::Lt, values, &probe)?, &passed, &next)?;
        undecided -= step;
    }
    Ok(passed)
}

/// A zero that depends on a check that the vector ascends, so that whatever is made from it does too.
fn checked_zero(sorted: &Node, is_strict: bool) -> Result<Node> {
    let (zero, len) = (sorted.scalar(Literal::new(0_u64)), sorted.len());
    if len < 2 {
        return Ok(zero);
    }
    let (earlier, later) = (slice(sorted, 0, 0..len - 1)?, slice(sorted, 0, 1..len)?);
    let is_in_order = binary(if is_strict { Op::Lt } else { Op::Le }, &earlier, &later)?;
    let positions =
        Node::ramp(sorted.context(), Literal::new(1_u64), Literal::new(1_u64), len - 1)?;
    let last_fault = select(&is_in_order, &zero, &positions)?.reduce(Reduction::Max, None)?;
    last_fault.checked(Requirement::Ascending { is_strict })
}

/// A row for each true element of `mask`, with its `u64` index along every axis. It evaluates the mask.
pub fn argwhere(mask: &Node) -> Result<Node> {
    check_type(mask.dtype(), DType::Bool, "a mask")?;
    unravel(&mask.true_indices()?, mask.shape())
}

/// Adds a last axis to `u64` row-major `positions` in `shape`, with their index along each of its axes.
pub fn unravel(positions: &Node, shape: &[usize]) -> Result<Node> {
    check_type(positions.dtype(), DType::U64, "positions")?;
    let vector =
        |elements: Vec<usize>| Node::from_vec(positions.context(), &[shape.len()], elements);
    let strides = (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect();
    let columns = positions.view(|layout| layout.insert_axis(positions.shape().len()))?;
    binary(Op::Rem, &div(&columns, &vector(strides)?)?, &vector(shape.to_vec())?)
}

/// Evaluates `indices`, and fails at the first that is outside `axis` of `shape`.
pub fn check_indices(shape: &[usize], axis: usize, indices: &Node) -> Result<()> {
    Class::Integer.check(indices.dtype(), "indices")?;
    check_axis(shape, axis)?;
    if indices.is_empty() {
        return Ok(());
    }
    // A negative index wraps round to a large one.
    let wide = flatten(indices)?.cast(DType::U64);
    let is_outside = with_index(Op::Ge, &wide, shape[axis])?;
    let any = is_outside.reduce(Reduction::Any, None)?;
    let first = is_outside.cast(DType::U8).reduce(Reduction::ArgMax, None)?;
    crate::run::evaluate(&[&any, &first])?;
    if any.element(&[])? {
        let position: usize = first.element(&[])?;
        let bits: u64 = wide.element(&[position])?;
        let is_signed = indices.dtype() != indices.dtype().unsigned();
        let index = if is_signed { i128::from(bits.cast_signed()) } else { i128::from(bits) };
        fail!(
            Index,
            "index {index}, at position {position}, is outside axis {axis} of shape {shape:?}"
        );
    }
    Ok(())
}
