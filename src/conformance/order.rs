//! What running sums, histograms and sorts must make of one lane.

use std::cmp::Ordering;

use vsip_core::{DType, Literal};

use super::expected::{Expected, Wide, widen};
use super::graph::Order;
use super::reference::{cast, integer};

pub(super) fn expect(what: Order, dtype: DType, lane: &[Literal]) -> Vec<Expected> {
    let sorted = || {
        let mut sorted = lane.to_vec();
        sorted.sort_by(|&a, &b| compare(a, b, f64::total_cmp));
        sorted
    };
    match what {
        Order::RunningSums => running_sums(dtype, lane),
        Order::Counts { bins } => {
            let mut counts = vec![0_usize; bins];
            let places = lane.iter().filter_map(|&value| usize::try_from(integer(value)).ok());
            places.filter(|&place| place < bins).for_each(|place| counts[place] += 1);
            counts.into_iter().map(Expected::exactly).collect()
        }
        Order::Sorted => sorted().into_iter().map(Expected::literal).collect(),
        Order::SortingPlaces => {
            let mut places: Vec<usize> = (0..lane.len()).collect();
            places.sort_by(|&a, &b| {
                compare(lane[a], lane[b], |a, b| a.partial_cmp(b).expect("neither is NaN"))
            });
            places.into_iter().map(Expected::exactly).collect()
        }
        Order::Median => vec![median(dtype, &sorted())],
    }
}

/// NaNs are equal and last. `floats` orders the other floats.
fn compare(a: Literal, b: Literal, floats: fn(&f64, &f64) -> Ordering) -> Ordering {
    match (widen(a).re, widen(b).re) {
        _ if a.dtype().is_integer() => integer(a).cmp(&integer(b)),
        (a, b) if a.is_nan() || b.is_nan() => a.is_nan().cmp(&b.is_nan()),
        (a, b) => floats(&a, &b),
    }
}

fn median(dtype: DType, sorted: &[Literal]) -> Expected {
    let [low, high, last] =
        [(sorted.len() - 1) / 2, sorted.len() / 2, sorted.len() - 1].map(|at| sorted[at]);
    if dtype.is_integer() {
        let mean = (integer(low) + integer(high)).div_euclid(2);
        Expected::literal(cast(Literal::new(mean as u64), dtype))
    } else if widen(last).is_nan() {
        Expected::literal(last)
    } else {
        Expected::literal(cast(Literal::new(widen(low).re.midpoint(widen(high).re)), dtype))
    }
}

/// Any order of additions in `f64`, then one rounding.
fn running_sums(dtype: DType, lane: &[Literal]) -> Vec<Expected> {
    let (mut whole, mut sum, mut bulk) = (0_u64, Wide::ZERO, 0.0);
    let next = |(count, &term): (u32, &Literal)| {
        if dtype.is_integer() {
            whole = whole.wrapping_add(integer(term) as u64);
            return Expected::literal(cast(Literal::new(whole), dtype));
        }
        let finite = |part: f64| if part.is_finite() { part.abs() } else { 0.0 };
        (sum, bulk) = (sum + widen(term), bulk + finite(widen(term).re) + finite(widen(term).im));
        if bulk > f64::MAX / 2.0 {
            return Expected::anything();
        }
        let accumulated = f64::from(count) * f64::EPSILON * bulk;
        Expected::within_ulps(sum, dtype, 1.0, finite(sum.re) + finite(sum.im)).plus(accumulated)
    };
    (1..).zip(lane).map(next).collect()
}
