//! Differences of neighbours, and phase unwrapping.

use super::expressions::{mul, slice, sub, unary, with_number};
use super::types::Class;
use crate::graph::Node;
use crate::layout::{Edge, check_axis};
use crate::op::Op;
use crate::{DType, Literal, Result, fail};

/// Each element along `axis` less the one before, `order` times over. Integers wrap.
pub fn diff(node: &Node, order: usize, axis: usize) -> Result<Node> {
    Class::Number.check(node.dtype(), "the terms of a difference")?;
    check_axis(node.shape(), axis)?;
    let len = node.shape()[axis];
    if order >= len || node.is_empty() {
        return slice(node, axis, order.min(len)..len);
    }
    (0..order).try_fold(node.clone(), |node, done| {
        sub(&slice(&node, axis, 1..len - done)?, &slice(&node, axis, 0..len - done - 1)?)
    })
}

/// Adds whole periods, so that no two neighbours along `axis` differ by more than half of one.
pub fn unwrap_phase(phases: &Node, axis: usize, period: f64) -> Result<Node> {
    Class::Float.check(phases.dtype(), "phases")?;
    check_axis(phases.shape(), axis)?;
    if !(period > 0.0 && period.is_finite()) {
        fail!(InvalidArgument, "the period must be a finite number above 0, not {period}");
    }
    let len @ 2.. = phases.shape()[axis] else { return Ok(phases.clone()) };
    let own = phases.cast(if phases.dtype() == DType::F16 { DType::F32 } else { phases.dtype() });
    let earlier = slice(&own, axis, 0..len - 1)?.pad(
        axis,
        (1, 0),
        Edge::Nearest,
        Literal::zero(own.dtype()),
    )?;
    let steps = with_number(Op::Div, &sub(&own, &earlier)?, period)?;
    // Halves round towards zero, so a step of just half a period stays.
    let sizes = unary(Op::Ceil, &with_number(Op::Sub, &unary(Op::Abs, &steps)?, 0.5)?)?;
    // Whole periods add up with no rounding, however long the signal is.
    let periods = mul(&sizes, &unary(Op::Sign, &steps)?)?.cast(DType::F64).cumulative_sum(axis)?;
    Ok(sub(&own.cast(DType::F64), &with_number(Op::Mul, &periods, period)?)?.cast(phases.dtype()))
}
