//! A spectrogram and Welch's estimate of the power spectral density, from one set of transforms.
//!
//! `cargo run --release --example welch [RECORDING]`. Without a file it looks at a tone in noise.

mod common;

use vsip::prelude::*;
use vsip::signal::{Oscillator, Random, Window};
use vsip::{Ix1, Result};

/// The two-sided density at unit sample rate, with zero frequency in the middle: its mean over frames that
/// overlap by half, and each frame's in decibels.
pub fn welch(x: &Vector<Complex<f32>>, window: &Vector<f32>) -> Result<(Vector<f32>, Matrix<f32>)> {
    let frames = x.frames(window.len(), window.len() / 2);
    let density = ((frames * window).fft().norm_sqr() / window.square().sum()).fftshift(Axis(1));
    let (mean, decibels) = (density.mean_axis(Axis(0)), 10.0 * density.log10());
    vsip::eval(&[&mean, &decibels])?;
    Ok((mean, decibels))
}

/// A unit tone at 1/8 of the sample rate, over noise that is 40 dB weaker.
pub fn scene(samples: usize) -> Result<Vector<Complex<f32>>> {
    let noise = Random::new(2006).normal::<Complex<f32>, Ix1>(samples);
    Ok(Oscillator::new(1.0, 8.0)?.next_block::<f32>(samples) + noise * 0.01)
}

fn main() -> Result<()> {
    let x = common::first_channel()?.map_or_else(|| scene(1 << 20), Ok)?;
    common::require(x.len() >= 1024, "the recording is shorter than a frame of 1024")?;
    let (density, _) = welch(&x, &Window::Hann.periodic(1024)?)?;
    let (peak, floor) = (density.argmax().get()?, density.median().get()?);
    println!(
        "a peak at {:+.4} cycles a sample, over a floor of {:.1} dB",
        peak as f32 / 1024.0 - 0.5,
        10.0 * floor.log10()
    );
    Ok(())
}
