//! What the benchmarks share: random data and a stopwatch.

// Each benchmark uses its own part of this.
#![allow(dead_code)]

use std::time::Instant;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use vsip::prelude::*;

/// How long one batch of calls should take, in seconds.
const BATCH_SECONDS: f64 = 0.04;
const BATCHES: usize = 7;

/// Uniform values in `-1..1`. Constants would read no memory, and zeros can run faster than real data.
pub fn random(len: usize, seed: u64) -> Vec<f32> {
    let mut generator = SmallRng::seed_from_u64(seed);
    (0..len).map(|_| generator.random_range(-1.0..1.0)).collect()
}

/// [`random`] values that are already on the default device.
pub fn random_vector(len: usize, seed: u64) -> Vector<f32> {
    Vector::from(random(len, seed)).evaluated().expect("the input fits the device")
}

/// Seconds per call of `work`: the median of several batches of back-to-back calls, by the wall clock,
/// waiting for the default device once per batch. `work` must evaluate what it builds.
pub fn seconds_per_call(mut work: impl FnMut()) -> f64 {
    let device = Device::default();
    let mut batch = |calls: usize| {
        let start = Instant::now();
        (0..calls).for_each(|_| work());
        device.synchronize().expect("the device works");
        start.elapsed().as_secs_f64() / calls as f64
    };
    batch(2);
    let calls_for = |seconds: f64| ((BATCH_SECONDS / seconds) as usize).max(1);
    let calls = calls_for(batch(2) * 10.0);
    let calls = calls_for(batch(calls));
    let mut times: Vec<f64> = (0..BATCHES).map(|_| batch(calls)).collect();
    times.sort_by(f64::total_cmp);
    times[BATCHES / 2]
}

/// Whether the command line names `group`, or names no group at all.
pub fn is_selected(group: &str) -> bool {
    let named: Vec<String> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    named.is_empty() || named.iter().any(|name| name == group)
}
