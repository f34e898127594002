//! Operations that give or check indices, and are made of sorts, gathers and reductions.

use super::expressions::{binary, div, flatten, gather_in_range, select, slice, with_index};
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
    upper_bounds(sorted, values, false)
}

/// [`search_sorted`] of arguments that fit. If `is_strict`, equal neighbours are an error too.
pub(super) fn upper_bounds(sorted: &Node, values: &Node, is_strict: bool) -> Result<Node> {
    let mut passed =
        checked_zero(sorted, is_strict)?.view(|layout| layout.broadcast(values.shape()))?;
    // The answer is from `passed` to `passed + undecided`.
    let mut undecided = sorted.len();
    while undecided > 0 {
        let step = undecided.div_ceil(2);
        let probe = gather_in_range(sorted, 0, &with_index(Op::Add, &passed, step - 1)?)?;
        passed = select(
            &binary(Op::Lt, values, &probe)?,
            &passed,
            &with_index(Op::Add, &passed, step)?,
        )?;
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
