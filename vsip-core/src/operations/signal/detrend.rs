//! Takes a mean or a straight line out of a signal.

use super::axes::{lined_up, reduced_in_place, scaled};
use crate::graph::Node;
use crate::layout::check_axis;
use crate::operations::Reduction;
use crate::operations::expressions::{mul, sub};
use crate::operations::types::Class;
use crate::{DType, Literal, Result};

/// What detrending takes out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trend {
    /// The mean.
    Constant,
    /// The least-squares straight line.
    Linear,
}

/// `signal` less its `trend` along `axis`.
pub fn detrend(signal: &Node, axis: usize, trend: Trend) -> Result<Node> {
    Class::Sample.check(signal.dtype(), "the samples to detrend")?;
    check_axis(signal.shape(), axis)?;
    let (len, part) = (signal.shape()[axis], signal.dtype().real());
    let mean = |node: &Node| reduced_in_place(node, Reduction::Mean, axis);
    let centred = sub(signal, &mean(signal)?)?;
    if trend == Trend::Constant || len < 2 {
        return Ok(centred);
    }
    // Times about the middle sum to 0, so the slope needs no mean, and both come from one pass.
    let exact = if len < 1 << 23 { part } else { DType::F64 };
    let count = len as f64;
    let [first, step] = [(1.0 - count) / 2.0, 1.0].map(|time| Literal::from_f64(time, exact));
    let times = Node::ramp(signal.context(), first, step, len)?.cast(part);
    let times = lined_up(&times, signal, axis)?;
    let slope = scaled(&mean(&mul(signal, &times)?)?, 12.0 / (count * count - 1.0))?;
    sub(&centred, &mul(&slope, &times)?)
}
