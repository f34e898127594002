//! Windows and filter design, against SciPy and against what defines each.

mod finite;
mod forms;
mod recursive;
mod refusals;
mod scipy;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use vsip::prelude::*;
use vsip::signal::TransferFunction;

type Outcome = vsip::Result<()>;

fn seeded() -> SmallRng {
    SmallRng::seed_from_u64(24)
}

/// Evenly spread over the logarithms.
fn spread(rng: &mut SmallRng, low: f64, high: f64) -> f64 {
    rng.random_range(low.ln()..high.ln()).exp()
}

/// `count` frequencies from `low` to `high`, with both.
fn span(low: f64, high: f64, count: usize) -> Vec<f64> {
    (0..count).map(|k| low + (high - low) * k as f64 / (count - 1) as f64).collect()
}

/// At frequencies in cycles per sample.
fn response(filter: &TransferFunction, frequencies: &[f64]) -> Vec<Complex<f64>> {
    filter.response(&Vector::from(frequencies), 1.0).unwrap().to_vec().unwrap()
}

/// The least and the greatest gain, in decibels.
fn decibel_range(filter: &TransferFunction, frequencies: &[f64]) -> (f64, f64) {
    let levels = response(filter, frequencies).into_iter().map(|gain| 20.0 * gain.norm().log10());
    levels.fold((f64::MAX, f64::MIN), |(low, high), level| (low.min(level), high.max(level)))
}
