//! Quantiles and the greatest few elements, neither of which sorts a whole lane.

use super::Reduction;
use super::expressions::{add, binary, flatten, number, ramp, select, slice, unary, with_index};
use super::interpolate::blend;
use super::searching::argsort_descending;
use super::shapes;
use super::take::{Lanes, in_runs, lying_along};
use super::types::Class;
use crate::graph::Node;
use crate::layout::{Edge, check_axis};
use crate::op::Op;
use crate::primitive::Statistic;
use crate::{DType, Literal, Result, Shape, fail};

/// A lane is cut into runs if it is at least this many times as long as the number wanted.
const MIN_LEN_RATIO: usize = 64;
/// The shortest such run.
const MIN_RUN: usize = 16;

/// The value below which this `fraction` of the floats along `axis` lie, or of all of them. It is on the line
/// between the two nearest in order, and NaN if any element is.
pub fn quantile(node: &Node, fraction: f64, axis: Option<usize>) -> Result<Node> {
    let Some(axis) = axis else { return quantile(&flatten(node)?, fraction, Some(0)) };
    Class::Float.check(node.dtype(), "the elements of a quantile")?;
    if !(0.0..=1.0).contains(&fraction) {
        fail!(InvalidArgument, "a quantile is from 0 to 1, not {fraction}");
    }
    check_axis(node.shape(), axis)?;
    let len @ 1.. = node.shape()[axis] else {
        fail!(Shape, "axis {axis} of shape {:?} has no elements, and so no quantile", node.shape());
    };
    shapes::sorted(node.shape(), axis)?;
    if len == 1 || node.is_empty() {
        return node.view(|layout| layout.index(axis, 0));
    }
    let keys = node.cast(if node.dtype() == DType::F16 { DType::F32 } else { node.dtype() });
    let position = fraction * (len - 1) as f64;
    let (index, rest) = (position as usize, position.fract());
    let lower = keys.rank(axis, Statistic::Index(index))?;
    let (upper, nan_if_any) = match rest > 0.0 {
        false => (lower.clone(), keys.reduce(Reduction::Max, Some(axis))?),
        true if keys.overlap().is_some() => (
            keys.rank(axis, Statistic::Index(index + 1))?,
            keys.reduce(Reduction::Max, Some(axis))?,
        ),
        // Where nothing slides, one pass finds the next in order for less than a second selection.
        true => {
            let is_passed = binary(Op::Le, &keys, &lower.view(|layout| layout.insert_axis(axis))?)?;
            let is_tied =
                with_index(Op::Gt, &is_passed.reduce(Reduction::Count, Some(axis))?, index + 1)?;
            let next = select(&is_passed, &number(f64::INFINITY, &keys), &keys)?
                .reduce(Reduction::Min, Some(axis))?;
            (select(&is_tied, &lower, &next)?, next)
        }
    };
    let value = blend(&number(rest, &keys), &lower, &upper)?;
    Ok(select(&unary(Op::IsNan, &nan_if_any)?, &nan_if_any, &value)?.cast(node.dtype()))
}

/// The `count` greatest elements along `axis`, from the greatest down, and their `u64` indices. NaNs come
/// first, and equal elements keep their order.
pub fn top_k(node: &Node, count: usize, axis: usize) -> Result<[Node; 2]> {
    Class::Real.check(node.dtype(), "the elements to choose from")?;
    let mut shape = shapes::sorted(node.shape(), axis)?;
    if count > shape[axis] {
        fail!(InvalidArgument, "axis {axis} of shape {shape:?} has fewer than {count} elements");
    }
    shape[axis] = count;
    if shape.contains(&0) {
        let nothing = |dtype| Node::constant(node.context(), Literal::zero(dtype), &shape);
        return Ok([nothing(node.dtype())?, nothing(DType::U64)?]);
    }
    let indices = greatest(node, count, axis)?;
    Ok([Lanes::of(node, axis)?.at(&indices)?, indices])
}

/// The greatest `count` elements lie in the `count` runs with the greatest maxima. So one pass leaves two much
/// smaller problems.
fn greatest(node: &Node, count: usize, axis: usize) -> Result<Node> {
    let len = node.shape()[axis];
    if count == 1 {
        return node.reduce(Reduction::ArgMax, Some(axis))?.view(|layout| layout.insert_axis(axis));
    }
    if len < MIN_LEN_RATIO * count {
        return slice(&argsort_descending(node, axis)?, axis, 0..count);
    }
    let run = (len / count).isqrt().next_power_of_two().max(MIN_RUN);
    // The padding comes last, so it loses every tie.
    let least = Literal::from_f64(f64::NEG_INFINITY, node.dtype());
    let padded = node.pad(axis, (0, len.next_multiple_of(run) - len), Edge::Constant, least)?;
    let runs = in_runs(&padded, axis, run)?;
    let chosen = greatest(&runs.reduce(Reduction::Max, Some(axis + 1))?, count, axis)?;
    let starts = with_index(Op::Mul, &chosen.cast(DType::U32).sorted(axis)?.cast(DType::U64), run)?;

    let mut shape = Shape::from_slice(node.shape());
    shape[axis] = count * run;
    let offsets = lying_along(&ramp(node, DType::U64, run)?, &runs, axis + 1)?;
    let candidates =
        add(&starts.view(|layout| layout.insert_axis(axis + 1))?, &offsets)?.reshape(&shape)?;
    let winners = greatest(&Lanes::of(&padded, axis)?.at(&candidates)?, count, axis)?;
    Lanes::of(&candidates, axis)?.at(&winners)
}
