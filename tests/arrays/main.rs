//! The public API, on the default device. Set `VSIP_DEVICE` to test another.

// `s![1..-1]` counts its end from the back.
#![allow(clippy::reversed_empty_ranges)]

mod conversions;
mod devices;
mod engine;
mod errors;
mod explain;
mod filters;
mod fusion;
mod indices;
mod laziness;
mod loops;
mod memory;
mod operation_docs;
mod operators;
mod reductions;
mod strides;
mod threads;
mod untyped;
mod values;
mod views;
mod writes;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use vsip::prelude::*;

type Outcome = vsip::Result<()>;

/// Runs `test` on a device of its own, so that other tests do not move its counters.
fn alone<R>(test: impl FnOnce(&Device) -> vsip::Result<R>) -> vsip::Result<R> {
    let device = Device::builder(Device::try_default()?.name()).cache_dir(None).open()?;
    device.scope(|| test(&device))
}

/// Uniform values in `0..1`.
fn random(len: usize, seed: u64) -> Vec<f32> {
    let mut generator = SmallRng::seed_from_u64(seed);
    (0..len).map(|_| generator.random()).collect()
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

/// Runs `test` on a thread with a 256 KiB stack.
fn on_a_small_stack(test: impl FnOnce() -> Outcome + Send + 'static) -> Outcome {
    // The first use of a driver may need a larger one.
    Device::try_default()?;
    std::thread::Builder::new().stack_size(256 << 10).spawn(test)?.join().expect("the test passes")
}
