//! Interpolation in which each lane has positions of its own. It is gathers and arithmetic, so it fuses.

use std::f64::consts::PI;

use super::expressions::{add, div, mul, number, sub, unary, with_number};
use super::interpolate::{blend, check_samples, exact_at_samples, whole_and_fraction};
use super::take::{Lanes, index_type, shape_taken};
use crate::graph::Node;
use crate::op::Op;
use crate::{Literal, Result, fail};

/// Each tap is code in the kernel.
const MAX_TAPS: usize = 64;

/// How the samples round a position are weighed. Each kernel gives a whole position its own sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InterpolationKernel {
    /// The line through two samples.
    Linear,
    /// Keys's cubic convolution of four samples, with a = -1/2: the Catmull-Rom spline.
    Cubic,
    /// A sinc under a Hann window of this many taps, an even number from 2 to 64. The weights are scaled to add
    /// up to 1.
    Sinc(usize),
}

/// The values of each lane along `axis`, at the same lane of the fractional `positions`. The other axes
/// broadcast. A position or a tap beyond either end is moved to that end.
pub fn interpolate_along_axis(
    samples: &Node,
    axis: usize,
    positions: &Node,
    kernel: InterpolationKernel,
) -> Result<Node> {
    check_samples(samples)?;
    let shape = shape_taken(samples, axis, positions)?;
    let len @ 1.. = samples.shape()[axis] else {
        fail!(Shape, "axis {axis} of shape {:?} has no samples to interpolate", samples.shape());
    };
    if let InterpolationKernel::Sinc(taps) = kernel
        && !((2..=MAX_TAPS).contains(&taps) && taps.is_multiple_of(2))
    {
        fail!(
            InvalidArgument,
            "a sinc kernel has an even number of taps from 2 to {MAX_TAPS}, not {taps}"
        );
    }
    let [whole, ref fraction] = whole_and_fraction(positions, len, samples.dtype())?;
    if shape.contains(&0) {
        return Node::constant(samples.context(), Literal::zero(samples.dtype()), &shape);
    }
    let (lanes, lower) = (Lanes::of(samples, axis)?, whole.cast(index_type(samples.len())));
    let own = lanes.at(&lower)?;
    let tap = |offset: isize| {
        if offset == 0 {
            return Ok(own.clone());
        }
        let (confine, end) = if offset < 0 { (Op::Maximum, 0) } else { (Op::Minimum, len - 1) };
        lanes.at(&with_number(confine, &with_number(Op::Add, &lower, offset as f64)?, end as f64)?)
    };
    let between = match kernel {
        InterpolationKernel::Linear => return blend(fraction, &own, &tap(1)?),
        InterpolationKernel::Cubic => cubic(fraction, [tap(-1)?, tap(0)?, tap(1)?, tap(2)?])?,
        InterpolationKernel::Sinc(taps) => windowed_sinc(fraction, taps as isize / 2, tap)?,
    };
    exact_at_samples(fraction, &own, &between)
}

/// The line through the middle samples, bent by the second differences at each.
fn cubic(fraction: &Node, [a, b, c, d]: [Node; 4]) -> Result<Node> {
    let (rest, slope) = (sub(&number(1.0, fraction), fraction)?, sub(&c, &b)?);
    let (first, second) = (sub(&slope, &sub(&b, &a)?)?, sub(&sub(&d, &c)?, &slope)?);
    let bend = add(&mul(&rest, &first)?, &mul(fraction, &second)?)?;
    let slope = sub(&slope, &mul(&with_number(Op::Mul, &rest, 0.5)?, &bend)?)?;
    add(&b, &mul(fraction, &slope)?)
}

/// The sines of all the taps differ only in sign, so they cancel in the scaling. `f (1 - f)` takes their place, which
/// leaves no pole at the two nearest taps. The window comes from one angle, by the formula for a difference.
fn windowed_sinc(
    fraction: &Node,
    reach: isize,
    tap: impl Fn(isize) -> Result<Node>,
) -> Result<Node> {
    let step = PI / reach as f64;
    let angle = with_number(Op::Mul, fraction, step)?;
    let (cosine, sine) = (unary(Op::Cos, &angle)?, unary(Op::Sin, &angle)?);
    let rest = sub(&number(1.0, fraction), fraction)?;
    let even = mul(fraction, &rest)?;
    let odd = unary(Op::Neg, &even)?;
    let weight = |offset: isize| {
        let (across, along) = (offset as f64 * step).sin_cos();
        let turned =
            add(&with_number(Op::Mul, &cosine, along)?, &with_number(Op::Mul, &sine, across)?)?;
        let sinc = match offset {
            0 => rest.clone(),
            1 => fraction.clone(),
            _ => div(
                if offset % 2 == 0 { &even } else { &odd },
                &with_number(Op::Sub, fraction, offset as f64)?,
            )?,
        };
        mul(&sinc, &with_number(Op::Add, &turned, 1.0)?)
    };
    let mut total = weight(reach)?;
    let mut sum = mul(&total, &tap(reach)?)?;
    for offset in 1 - reach..reach {
        let weight = weight(offset)?;
        (sum, total) = (add(&sum, &mul(&weight, &tap(offset)?)?)?, add(&total, &weight)?);
    }
    div(&sum, &total)
}
