//! Relative extrema: samples beyond all the others within some distance.

use crate::graph::Node;
use crate::layout::{Edge, check_axis};
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{binary, slice};
use crate::operations::types::Class;
use crate::{Literal, Result, fail};

/// A mask of the samples that are greater than the `order` samples on each side along `axis`, which is extended as
/// by [`Node::pad`].
pub fn relative_maxima(
    signal: &Node,
    axis: usize,
    order: usize,
    ends: (Edge, Literal),
) -> Result<Node> {
    extrema(signal, axis, order, ends, Reduction::Max, Op::Gt)
}

/// Likewise of those that are less.
pub fn relative_minima(
    signal: &Node,
    axis: usize,
    order: usize,
    ends: (Edge, Literal),
) -> Result<Node> {
    extrema(signal, axis, order, ends, Reduction::Min, Op::Lt)
}

fn extrema(
    signal: &Node,
    axis: usize,
    order: usize,
    (edge, fill): (Edge, Literal),
    extreme: Reduction,
    beyond: Op,
) -> Result<Node> {
    Class::Real.check(signal.dtype(), "a signal with extrema")?;
    check_axis(signal.shape(), axis)?;
    if order == 0 {
        fail!(InvalidArgument, "the order of relative extrema must be at least 1");
    }
    if signal.is_empty() {
        return Node::constant(signal.context(), Literal::new(false), signal.shape());
    }
    // Under any rule, samples that are further off than this are repeats.
    let len = signal.shape()[axis];
    let order = order.min(2 * len);
    let mut extremes = signal.pad(axis, (order, order), edge, fill)?;
    if order > 1 {
        extremes = extremes
            .view(|layout| layout.frames(axis, order, 1))?
            .reduce(extreme, Some(axis + 1))?;
    }
    let side = |first: usize| binary(beyond, signal, &slice(&extremes, axis, first..first + len)?);
    binary(Op::And, &side(0)?, &side(order + 1)?)
}
