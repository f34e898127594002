//! Loops with feedback, on the default device, against plain Rust loops.

mod clients;
mod pace;
mod refusals;
mod steps;
mod streams;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use vsip::prelude::*;

type Outcome = vsip::Result<()>;

/// Uniform values in `-1..1`.
fn noise(len: usize, seed: u64) -> Vec<f32> {
    let mut generator = SmallRng::seed_from_u64(seed);
    (0..len).map(|_| generator.random_range(-1.0..1.0)).collect()
}

fn rows(lanes: usize, len: usize, seed: u64) -> Matrix<f32> {
    Vector::from(noise(lanes * len, seed)).reshape((lanes, len))
}

fn zero() -> Scalar<f32> {
    Scalar::new(0.0)
}

/// `y[n] = y[n - 1] * pole + x[n]`, whose pole is a parameter.
type Leaky = Recurrence<(Scalar<f32>, Scalar<f32>), Scalar<f32>, Scalar<f32>>;

fn leaky(pole: f32) -> vsip::Result<Leaky> {
    Recurrence::new((zero(), Scalar::new(pole)), zero(), |(y, pole), x| {
        let y = y * &pole + x;
        ((y.clone(), pole), y)
    })
}

fn plain_leaky(pole: f32, mut y: f32, x: &[f32]) -> Vec<f32> {
    x.iter()
        .map(|x| {
            y = y * pole + x;
            y
        })
        .collect()
}

#[track_caller]
fn assert_refused<T>(outcome: vsip::Result<T>, cause: &str) {
    let Err(error) = outcome else { panic!("it was accepted") };
    assert!(error.to_string().contains(cause), "{error:?}");
}

/// Runs `test` on a device of its own, so that other tests do not move its counters.
fn alone(test: impl FnOnce(&Device) -> Outcome) -> Outcome {
    let device = Device::builder(Device::try_default()?.name()).open()?;
    device.scope(|| test(&device))
}
