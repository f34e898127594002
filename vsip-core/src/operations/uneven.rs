//! Interpolation between samples at any ascending coordinates, which are called knots. All of it is lazy.

use super::expressions::{
    add, binary, div, last_axis, mul, number, select, slice, sub, unary, with_number, zero_pad,
};
use super::interpolate::{Neighbours, check_resolution, check_samples};
use super::searching::last_passed;
use super::types::{check_rank, check_type};
use crate::graph::Node;
use crate::op::Op;
use crate::{Result, fail};

/// A slope's equation weighs the other slopes by a half in all, and each round of cyclic reduction squares
/// that. After these it is 2^-64, whatever the length.
const REDUCTION_ROUNDS: u32 = 6;

/// The curve that `interpolate_uneven` draws through the samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// The value of the nearest sample, or of the later of two that are equally near.
    Nearest,
    /// Straight lines.
    Linear,
    /// Cubics that join with continuous slope and curvature, and have no curvature at the two ends. A sample
    /// that is not finite spoils about 64 intervals on each side.
    NaturalSpline,
}

/// The values `at` some coordinates, of a curve through the `samples` in the last axis, which lie at `knots`.
pub fn interpolate(samples: &Node, knots: &Node, at: &Node, curve: Interpolation) -> Result<Node> {
    check(samples, knots, at)?;
    let (last, axis, real) = (knots.len() - 1, last_axis(samples), samples.dtype().real());
    let knot = |index| knots.view(|layout| layout.index(0, index));
    let inside = Node::apply(Op::Clamp, [at.clone(), knot(0)?, knot(last)?])?;
    let lower = last_passed(knots, &inside, curve == Interpolation::NaturalSpline)?;
    let upper = with_number(Op::Minimum, &with_number(Op::Add, &lower, 1.0)?, last as f64)?;
    // The search passes every repeat of the first knot, which a place before them has not reached.
    let (is_before, zero) = (binary(Op::Lt, at, &inside)?, number(0.0, &lower));
    let (lower, upper) = (select(&is_before, &zero, &lower)?, select(&is_before, &zero, &upper)?);
    let (start, end) = (knots.gather_unchecked(0, &lower)?, knots.gather_unchecked(0, &upper)?);
    let (past, width) = (sub(&inside, &start)?, sub(&end, &start)?);

    let left = samples.gather_unchecked(axis, &lower)?;
    let right = samples.gather_unchecked(axis, &upper)?;
    if curve == Interpolation::Nearest {
        let nearest = select(&binary(Op::Lt, &past, &sub(&end, &inside)?)?, &left, &right)?;
        return select(&unary(Op::IsNan, at)?, &number(f64::NAN, &nearest), &nearest);
    }
    let fraction = select(&binary(Op::Eq, &lower, &upper)?, &past, &div(&past, &width)?)?;
    let between = Neighbours { lower, upper, fraction: fraction.cast(real) };
    let line = between.blend(&left, &right)?;
    if curve == Interpolation::Linear || last < 2 {
        return Ok(line);
    }

    let Neighbours { lower, upper, fraction } = &between;
    let slopes = spline_slopes(samples, &differences(knots)?.cast(real))?;
    let (rise, width) = (sub(&right, &left)?, width.cast(real));
    let excess = |side| sub(&mul(&slopes.gather_unchecked(axis, side)?, &width)?, &rise);
    let rest = sub(&number(1.0, fraction), fraction)?;
    let bend = sub(&mul(&excess(lower)?, &rest)?, &mul(&excess(upper)?, fraction)?)?;
    add(&line, &mul(&bend, &mul(fraction, &rest)?)?)
}

fn check(samples: &Node, knots: &Node, at: &Node) -> Result<()> {
    check_samples(samples)?;
    check_rank(knots.shape(), 1)?;
    let (shape, len) = (samples.shape(), knots.len());
    if len == 0 || shape.last() != Some(&len) {
        fail!(
            Shape,
            "shape {shape:?} has no last axis with samples to interpolate at {len} places"
        );
    }
    check_resolution(knots.dtype(), len)?;
    check_type(at.dtype(), knots.dtype(), "the coordinates to interpolate at")
}

/// The slope of the natural spline at each sample.
fn spline_slopes(samples: &Node, widths: &Node) -> Result<Node> {
    let chords = div(&differences(samples)?, widths)?;
    // An interval counts in inverse proportion to its width, and those beyond the ends count for nothing.
    let nearness = unary(Op::Recip, widths)?;
    let (before, after) = (padded(&nearness, 1, 0)?, padded(&nearness, 0, 1)?);
    let total = mul(&add(&before, &after)?, &number(2.0, widths))?;
    let (before, after) = (div(&before, &total)?, div(&after, &total)?);
    let sides =
        add(&mul(&padded(&chords, 1, 0)?, &before)?, &mul(&padded(&chords, 0, 1)?, &after)?)?;
    let mut equations = Equations { before, after, sides: mul(&sides, &number(3.0, widths))? };
    for round in 0..REDUCTION_ROUNDS.min((widths.len() + 1).next_power_of_two().ilog2()) {
        equations = equations.reduced(1 << round)?;
    }
    Ok(equations.sides)
}

/// `before[i] * x[i - reach] + x[i] + after[i] * x[i + reach] = sides[i]`, along the last axis.
struct Equations {
    before: Node,
    after: Node,
    sides: Node,
}

impl Equations {
    /// Takes the two neighbours out of each, which doubles the `reach`.
    fn reduced(&self, reach: usize) -> Result<Self> {
        let Self { before, after, sides } = self;
        let [before_earlier, before_later] = neighbours(before, reach)?;
        let [after_earlier, after_later] = neighbours(after, reach)?;
        let [earlier, later] = neighbours(sides, reach)?;
        let pivot = sub(&number(1.0, before), &mul(before, &after_earlier)?)?;
        let pivot = sub(&pivot, &mul(after, &before_later)?)?;
        let sides = sub(&sub(sides, &mul(&earlier, before)?)?, &mul(&later, after)?)?;
        let weight = |near, far| div(&unary(Op::Neg, &mul(near, far)?)?, &pivot);
        Ok(Self {
            before: weight(before, &before_earlier)?,
            after: weight(after, &after_later)?,
            sides: div(&sides, &pivot)?,
        })
    }
}

/// The elements `reach` earlier and `reach` later in the last axis, with zeros beyond its ends.
fn neighbours(node: &Node, reach: usize) -> Result<[Node; 2]> {
    let (axis, wider) = (last_axis(node), padded(node, reach, reach)?);
    let from = |start| slice(&wider, axis, start..start + node.shape()[axis]);
    Ok([from(0)?, from(2 * reach)?])
}

fn padded(node: &Node, before: usize, after: usize) -> Result<Node> {
    zero_pad(node, last_axis(node), (before, after))
}

fn differences(node: &Node) -> Result<Node> {
    let axis = last_axis(node);
    let len = node.shape()[axis];
    sub(&slice(node, axis, 1..len)?, &slice(node, axis, 0..len - 1)?)
}
