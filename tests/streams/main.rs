//! Streams, recordings, custom operations and other code's memory, on the default device.

mod blocks;
mod custom;
mod interop;
mod replays;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use vsip::prelude::*;

type Outcome = vsip::Result<()>;

/// Runs `test` on a device of its own, so that other tests do not move its counters.
fn alone(test: impl FnOnce(&Device) -> Outcome) -> Outcome {
    let device = Device::builder(Device::try_default()?.name()).open()?;
    device.scope(|| test(&device))
}

/// Uniform values in `-1..1`.
fn noise(len: usize, seed: u64) -> Vec<f32> {
    let mut generator = SmallRng::seed_from_u64(seed);
    (0..len).map(|_| generator.random_range(-1.0..1.0)).collect()
}

#[track_caller]
fn assert_refused<T>(outcome: vsip::Result<T>, cause: &str) {
    let Err(error) = outcome else { panic!("it was accepted") };
    assert!(error.to_string().contains(cause), "{error:?}");
}
