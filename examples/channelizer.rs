//! A polyphase filter bank that splits a wide band into 64 channels.
//!
//! `cargo run --release --example channelizer [RECORDING]`. Without a file it looks at a tone.

mod common;

use vsip::prelude::*;
use vsip::signal::{Band, Oscillator, Random, Window, channelize, firwin};
use vsip::{Ix1, Result};

/// `[step, channel]`, with a step for each whole group of samples. A row of `taps` has one for each channel.
pub fn channelizer(x: &Vector<Complex<f32>>, taps: &Matrix<f32>) -> Result<Matrix<Complex<f32>>> {
    let channels = taps.dim().1;
    channelize(&x.slice(s![..x.len() / channels * channels]), &taps.flatten(), channels)
}

/// A low-pass filter as wide as one channel, with 17 taps a branch.
pub fn prototype(channels: usize) -> Result<Matrix<f32>> {
    let taps = firwin(17 * channels, Band::LowPass(0.5), Window::Kaiser(8.0), channels as f64)?;
    Ok(taps.reshape((17, channels)))
}

/// A unit tone a tenth of a channel above channel 3.
pub fn scene(samples: usize, channels: usize) -> Result<Vector<Complex<f32>>> {
    let noise = Random::new(2006).normal::<Complex<f32>, Ix1>(samples);
    Ok(Oscillator::new(3.1, channels as f64)?.next_block::<f32>(samples) + noise * 1e-4)
}

fn main() -> Result<()> {
    let x = common::first_channel()?.map_or_else(|| scene(1 << 20, 64), Ok)?;
    common::require(x.len() >= 18 * 64, "the recording is shorter than the filter")?;
    let settled = channelizer(&x, &prototype(64)?)?.slice(s![17.., ..]);
    for (channel, level) in
        (10.0 * settled.norm_sqr().mean_axis(Axis(0)).log10()).to_vec()?.iter().enumerate()
    {
        println!("channel {channel:2}: {level:6.1} dB");
    }
    Ok(())
}
