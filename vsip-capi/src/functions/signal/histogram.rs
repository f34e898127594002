//! Histograms whose first and last bins count the values outside their range.

use std::fmt::Display;

use vsip::{CastTo, Real};

use crate::prelude::*;

/// The library's most bins.
const MAX_BINS: usize = 1 << 30;

/// `bins * (x - low) / (high - low)`, rounded down, for the elements of `x` that are in the range.
fn place_of_float(x: Vector<f64>, [low, high]: [f64; 2], bins: u32) -> Result<Vector<u32>> {
    let (width, count) = (high - low, f64::from(bins));
    require!(
        (width * count).is_finite(),
        "the range from {low:e} to {high:e} is too wide to divide"
    );
    // Just below `high`, the quotient can round up to the number of bins.
    Ok(((x - low) * count / width).cast::<u32>().minimum(bins - 1))
}

/// The same, exactly, though the product may need more than 64 bits.
fn place_of_integer(x: Vector<i64>, [low, high]: [i64; 2], bins: u32) -> Vector<u32> {
    let (offset, width) = ((x - low).cast::<u64>(), high.abs_diff(low));
    let estimate = offset.cast::<f64>() * (f64::from(bins) / width as f64);
    // The estimate is in doubt only near an edge, where the remainder is small enough to survive wrapping.
    let edge = estimate.round_ties_even();
    let remainder = (offset * u64::from(bins) - edge.cast::<u64>() * width).cast::<i64>();
    let exact = &edge - remainder.lt(0).cast::<f64>();
    estimate.abs_diff(&edge).lt(0.25).select(exact, &estimate).cast()
}

fn count<T: Real + PartialOrd + Display>(
    x: Vector<T>,
    [low, high]: [T; 2],
    bins: usize,
    place: impl FnOnce(Vector<T>, u32) -> Result<Vector<u32>>,
) -> Result<Vector<usize>> {
    require!(low.lt(&high), "`low` is {low}, and must be less than `high`, which is {high}");
    require!((3..=MAX_BINS).contains(&bins), "`counts` needs from 3 to 2^30 elements, not {bins}");
    let last = bins as u32 - 1;
    let inner = place(x.clone(), last - 1)? + 1;
    // A NaN fails every comparison, and gets a bin that does not exist.
    let upper = x.lt(high).select(inner, x.ge(high).select(last, u32::MAX));
    x.lt(low).select(0_u32, upper).try_bincount(bins)
}

pub fn count_floats<T>(x: Vector<T>, range: [T; 2], bins: usize) -> Result<Vector<usize>>
where
    T: Real + PartialOrd + Display + Into<f64> + CastTo<f64>,
{
    count(x, range, bins, |x, bins| place_of_float(x.cast(), range.map(T::into), bins))
}

pub fn count_integers<T>(x: Vector<T>, range: [T; 2], bins: usize) -> Result<Vector<usize>>
where
    T: Real + PartialOrd + Display + Into<i64> + CastTo<i64>,
{
    count(x, range, bins, |x, bins| Ok(place_of_integer(x.cast(), range.map(T::into), bins)))
}

fn record<T: Real + Item<Element = T>>(
    found: Vector<T>,
    option: HistogramOption,
    counts: &View<T, Ix1>,
) -> Result<()> {
    counts.write(match option {
        HistogramOption::Reset => found,
        HistogramOption::Accumulate => counts.read()? + found,
    })
}

/// Counts the elements below `low` in the first bin, those from `high` on in the last, and the rest in the
/// equal bins between. A NaN is not counted.
#[family("{v,m}histo_{f,d}")]
fn of_floats(
    x: Array<T, D>,
    low: T,
    high: T,
    option: HistogramOption,
    counts: View<T, Ix1>,
) -> Result<()> {
    record(count_floats(x.flatten(), [low, high], counts.shape()[0])?.cast(), option, &counts)
}

/// The same for integers, whose bins are found exactly. Counts wrap.
#[family("{v,m}histo_{i,li,si}")]
fn of_integers(
    x: Array<T, D>,
    low: T,
    high: T,
    option: HistogramOption,
    counts: View<T, Ix1>,
) -> Result<()> {
    record(count_integers(x.flatten(), [low, high], counts.shape()[0])?.cast(), option, &counts)
}
