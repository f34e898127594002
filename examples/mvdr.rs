//! A wide-band MVDR beamformer for a line of sensors.
//!
//! `cargo run --release --example mvdr [X.npy STEERING.npy]`, with complex64 arrays of `[bin, sensor, snapshot]`
//! and `[bin, sensor, beam]`. Without files it makes a scene with a source and an interferer.

mod common;

use std::f32::consts::TAU;

use vsip::linalg::Form;
use vsip::prelude::*;
use vsip::signal::Random;
use vsip::{Ix3, Result};

type C = Complex<f32>;

/// Beams are 2 degrees apart, from -90 to 90.
const BEAMS: usize = 91;
/// The beam at +20 degrees.
pub const SOURCE: usize = 55;
/// The beam at -30 degrees.
pub const INTERFERER: usize = 30;

/// The weights of every beam, Capon's spectrum over `[bin, beam]`, and the output of the beam `look`.
pub fn mvdr(
    x: &Tensor<C>,
    steering: &Tensor<C>,
    look: usize,
) -> Result<(Tensor<C>, Matrix<f32>, Matrix<C>)> {
    let (_, sensors, snapshots) = x.dim();
    let covariance = x.matmul(&x.adjoint()) / snapshots as f32;
    let loading = covariance.trace().re().slice(s![.., NewAxis, NewAxis]) * (1e-4 / sensors as f32);
    let lower = (covariance + loading * Matrix::<f32>::eye(sensors)).cholesky()?.triangular();
    let whitened = lower.try_solve(steering)?;
    let spectrum = whitened.norm_sqr().sum_axis(Axis(1)).recip();
    let weights = lower.solve_as(Form::Adjoint, &whitened) * spectrum.insert_axis(Axis(1));
    let beam =
        weights.try_slice(s![.., .., look..=look])?.adjoint().matmul(x).index_axis(Axis(1), 0);
    vsip::eval(&[&weights, &spectrum, &beam])?;
    Ok((weights, spectrum, beam))
}

/// Snapshots of a source as strong as the noise and of an interferer 30 dB stronger, and the steering vectors.
pub fn scene(bins: usize, sensors: usize, snapshots: usize) -> (Tensor<C>, Tensor<C>) {
    let wavelengths =
        Vector::ramp(0.3_f32, 0.2 / (bins - 1) as f32, bins).slice(s![.., NewAxis, NewAxis]);
    let sines = Vector::ramp(-TAU / 4.0, TAU / 180.0, BEAMS).sin();
    let steering = (wavelengths * Vector::ramp(0.0, TAU, sensors).outer(&sines)).expj();
    let mut random = Random::new(2006);
    let sources =
        random.normal::<C, Ix3>((bins, 2, snapshots)) * Matrix::from([[1.0], [1000_f32.sqrt()]]);
    let arrivals = steering.gather(Axis(2), &Vector::from([SOURCE, INTERFERER])).matmul(&sources);
    (arrivals + random.normal::<C, Ix3>((bins, sensors, snapshots)), steering)
}

fn main() -> Result<()> {
    let (x, steering) = match common::arguments("X.npy STEERING.npy")? {
        Some([x, steering]) => (vsip_io::npy::read(x)?, vsip_io::npy::read(steering)?),
        None => scene(32, 16, 256),
    };
    let (_, spectrum, _) = mvdr(&x, &steering, 0)?;
    for (beam, level) in
        (10.0 * spectrum.mean_axis(Axis(0)).log10()).to_vec()?.into_iter().enumerate()
    {
        println!(
            "beam {beam:2}: {level:6.1} dB {}",
            "#".repeat((level + 15.0).clamp(0.0, 60.0) as usize)
        );
    }
    Ok(())
}
