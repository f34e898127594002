//! Interpolation between samples at any ascending places. All of it is lazy.

use ndarray::{Axis, DimAdd, Dimension, IxDyn};
use vsip_core::graph::Node;
use vsip_core::op::Op;
use vsip_core::operations::Argument;
use vsip_core::{Literal, fail};

use super::indexing::Indexed;
use super::interpolate::{Neighbours, check_resolution};
use super::{Array, HasAxes, Pad, Vector};
use crate::{Element, Float, Number, Result, Sample, or_panic};

/// A slope's equation weighs the other slopes by a half in all, and each round of cyclic reduction squares
/// that. After these it is 2^-64, whatever the length.
const REDUCTION_ROUNDS: u32 = 6;

/// The curve that [`interpolate_uneven`](Array::interpolate_uneven) draws through the samples.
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

type Any<T> = Array<T, IxDyn>;

impl<T: Sample, D: HasAxes> Array<T, D> {
    /// The values `at` some coordinates, of a curve through the samples in the last axis, which lie at
    /// `places`. The axes of `at` take the place of the last. Beyond either end the end's value holds, and a NaN
    /// coordinate gives NaN.
    ///
    /// If the places descend anywhere or have a NaN, reading the result is an error. Two equal places make a step,
    /// but are an error for a spline. The coordinates may be of any float type, and must be `f64` for more than
    /// 65,537 samples.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::Interpolation::{Linear, Nearest};
    ///
    /// let (hertz, gain) = (Vector::from([0.0_f32, 100.0, 500.0]), Vector::from([1.0_f32, 3.0, 7.0]));
    /// let at = Vector::from([25.0, 400.0, 900.0]);
    /// assert_eq!(gain.interpolate_uneven(&hertz, &at, Linear).to_vec()?, [1.5, 6.0, 7.0]);
    /// assert_eq!(gain.interpolate_uneven(&hertz, &at, Nearest).to_vec()?, [1.0, 7.0, 7.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "interp", alias = "interp1", alias = "spline")]
    #[track_caller]
    pub fn interpolate_uneven<P: Float, E: Dimension>(
        &self,
        places: &Vector<P>,
        at: &Array<P, E>,
        curve: Interpolation,
    ) -> Array<T, Indexed<D, E>>
    where
        D::Smaller: DimAdd<E>,
    {
        or_panic(self.try_interpolate_uneven(places, at, curve))
    }

    /// [`interpolate_uneven`](Self::interpolate_uneven), returning the error.
    pub fn try_interpolate_uneven<P: Float, E: Dimension>(
        &self,
        places: &Vector<P>,
        at: &Array<P, E>,
        curve: Interpolation,
    ) -> Result<Array<T, Indexed<D, E>>>
    where
        D::Smaller: DimAdd<E>,
    {
        let (shape, len) = (self.shape(), places.len());
        if len == 0 || shape.last() != Some(&len) {
            fail!(
                Shape,
                "shape {shape:?} has no last axis with samples to interpolate at {len} places"
            );
        }
        check_resolution(P::DTYPE, len)?;
        let (samples, at) = (self.clone().into_dyn(), at.clone().into_dyn());
        interpolate(&samples, places, &at, curve)?.into_dimensionality()
    }
}

fn interpolate<T: Sample, P: Float>(
    samples: &Any<T>,
    places: &Vector<P>,
    at: &Any<P>,
    curve: Interpolation,
) -> Result<Any<T>> {
    let last = places.len() - 1;
    let inside = at.try_clamp(places.index_axis(Axis(0), 0), places.index_axis(Axis(0), last))?;
    let lower =
        places.search_checked(&inside, curve == Interpolation::NaturalSpline)?.saturating_sub(1);
    let upper = (&lower + 1).minimum(last);
    let [start, end] = [&lower, &upper].map(|side| places.gather_with(Axis(0), side, Pad::Edge));
    let (past, width) = (&inside - &start, &end - &start);
    let fraction = in_precision::<T, _>(&lower.eq(last).select(&past, &past / &width));

    let along = samples.last_axis();
    let (left, right) = (
        samples.try_gather_with(along, &lower, Pad::Edge)?,
        samples.try_gather_with(along, &upper, Pad::Edge)?,
    );
    if curve == Interpolation::Nearest {
        let nearest = past.lt(end - &inside).select(left, right);
        return Ok(at.is_nan().select(number::<T, _>(f64::NAN, at), nearest));
    }
    let (rise, between) =
        (&right - &left, Neighbours { lower, upper, fraction: fraction.node.clone() });
    let line = Any::<T>::wrap(between.blend(left.node, right.node)?);
    if curve == Interpolation::Linear || last < 2 {
        return Ok(line);
    }
    let widths = in_precision::<T, _>(&differences(&places.clone().into_dyn()));
    let (slopes, width) = (spline_slopes(samples, &widths), in_precision::<T, _>(&width));
    let excess = |side: &Any<usize>| {
        with_real(Op::Mul, &slopes.gather_with(along, side, Pad::Edge), &width) - &rise
    };
    let rest = number::<T::Part, _>(1.0, at) - &fraction;
    let bend = with_real(Op::Mul, &excess(&between.lower), &rest)
        - with_real(Op::Mul, &excess(&between.upper), &fraction);
    Ok(line + with_real(Op::Mul, &bend, &(fraction * rest)))
}

/// The slope of the natural spline at each sample.
fn spline_slopes<T: Sample>(samples: &Any<T>, widths: &Any<T::Part>) -> Any<T> {
    let constant = |value| number::<T::Part, _>(value, widths);
    let chords = with_real(Op::Div, &differences(samples), widths);
    // An interval counts in inverse proportion to its width, and those beyond the ends count for nothing.
    let nearness = widths.recip();
    let (before, after) = (padded(&nearness, 1, 0), padded(&nearness, 0, 1));
    let total = (&before + &after) * constant(2.0);
    let (before, after) = (before / &total, after / &total);
    let sides = with_real(Op::Mul, &padded(&chords, 1, 0), &before)
        + with_real(Op::Mul, &padded(&chords, 0, 1), &after);
    let sides = with_real(Op::Mul, &sides, &constant(3.0));
    let rounds = REDUCTION_ROUNDS.min((widths.len() + 1).next_power_of_two().ilog2());
    (0..rounds).fold(Equations { before, after, sides }, |all, round| all.reduced(1 << round)).sides
}

/// `before[i] * x[i - reach] + x[i] + after[i] * x[i + reach] = sides[i]`, along the last axis.
struct Equations<T: Sample> {
    before: Any<T::Part>,
    after: Any<T::Part>,
    sides: Any<T>,
}

impl<T: Sample> Equations<T> {
    /// Takes the two neighbours out of each, which doubles the `reach`.
    fn reduced(self, reach: usize) -> Self {
        let Self { before, after, sides } = &self;
        let ([before_earlier, before_later], [after_earlier, after_later], [earlier, later]) =
            (neighbours(before, reach), neighbours(after, reach), neighbours(sides, reach));
        let pivot =
            number::<T::Part, _>(1.0, before) - before * after_earlier - after * before_later;
        let sides =
            sides - with_real(Op::Mul, &earlier, before) - with_real(Op::Mul, &later, after);
        Self {
            before: -(before * before_earlier) / &pivot,
            after: -(after * after_later) / &pivot,
            sides: with_real(Op::Div, &sides, &pivot),
        }
    }
}

/// The elements `reach` earlier and `reach` later in the last axis, with zeros beyond its ends.
fn neighbours<T: Element>(array: &Any<T>, reach: usize) -> [Any<T>; 2] {
    let (along, wider) = (array.last_axis(), padded(array, reach, reach));
    [wider.slice_axis(along, ..array.shape()[along.0]), wider.slice_axis(along, 2 * reach..)]
}

fn padded<T: Element>(array: &Any<T>, before: usize, after: usize) -> Any<T> {
    array.pad(array.last_axis(), (before, after), Pad::Constant(T::default()))
}

fn differences<T: Number>(array: &Any<T>) -> Any<T> {
    array.slice_axis(array.last_axis(), 1..) - array.slice_axis(array.last_axis(), ..-1)
}

/// Real numbers in the precision of samples of `T`.
fn in_precision<T: Sample, P>(reals: &Any<P>) -> Any<T::Part> {
    Array::wrap(reals.node.cast(T::DTYPE.real()))
}

/// `value`, on the device of `beside`.
fn number<T: Element, U>(value: f64, beside: &Any<U>) -> Any<T> {
    Array::wrap(beside.node.scalar(Literal::from_f64(value, T::DTYPE)))
}

/// Arithmetic between samples, which may be complex, and real numbers that broadcast with them.
fn with_real<T: Sample<Part = F>, F: Float>(op: Op, samples: &Any<T>, reals: &Any<F>) -> Any<T> {
    let [samples, reals] = [&samples.node, &reals.node].map(|node| Argument::Node(node.clone()));
    Array::wrap(or_panic(Node::binary(op, samples, reals)))
}
