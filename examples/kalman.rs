//! Follows a thousand targets that cross a plane at steady speeds, from noisy positions.
//!
//! `cargo run --release --example kalman`

mod common;

use vsip::prelude::*;
use vsip::signal::{Kalman, KalmanModel, Random};
use vsip::{Ix3, Result};

/// The state is a position and then a velocity.
pub fn tracker() -> Result<Kalman<f32>> {
    let identity = Matrix::<f32>::eye(4);
    let model = KalmanModel {
        transition: &identity + identity.roll(Axis(1), 2).triu(0),
        process_noise: &identity * 0.01,
        observation: identity.slice(s![..2, ..]),
        measurement_noise: Matrix::eye(2),
    };
    Kalman::new(&model, &Vector::zeros(4), &(identity * 100.0))
}

/// Each target's velocity, and where it is seen at each step.
pub fn scene(tracks: usize, steps: usize) -> (Matrix<f32>, Tensor<f32>) {
    let mut random = Random::new(1);
    let velocities = random.normal::<f32, Ix3>((tracks, 1, 2)) * 3.0;
    let times = Vector::ramp(0.0_f32, 1.0, steps).reshape((steps, 1));
    let seen = &velocities * times + random.normal::<f32, Ix3>((tracks, steps, 2));
    (velocities.reshape((tracks, 2)), seen)
}

fn main() -> Result<()> {
    let (velocities, seen) = scene(1000, 100);
    let states = tracker()?.apply(&seen);
    let error = (states.slice(s![.., -1, 2..]) - velocities).square().mean().sqrt().get()?;
    println!("the velocities are within {error:.3} rms");
    common::require(error < 0.2, "that is too far off")
}

#[test]
fn the_scene_passes_its_check() -> Result<()> {
    main()
}
