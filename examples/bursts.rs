//! Looks for bursts in a radio recording: converts 8-bit IQ samples, low-pass filters them, and prints
//! their mean power and how many are over a threshold.
//!
//! ```text
//! cargo run --release --example bursts [FILE [THRESHOLD]]
//! ```
//!
//! `FILE` holds unsigned 8-bit I and Q in turn, as `rtl_sdr` writes them; without it, a signal is made up.
//! Powers are in squared counts about 127.5.

use std::f32::consts::PI;
use std::process::ExitCode;

use vsip::prelude::*;

const DEFAULT_THRESHOLD: f32 = 2000.0;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("bursts: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let (path, threshold) = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => (None, DEFAULT_THRESHOLD),
        [path] => (Some(path.clone()), DEFAULT_THRESHOLD),
        [path, threshold] => (Some(path.clone()), parse_threshold(&threshold.to_string_lossy())?),
        _ => return Err("usage: bursts [FILE [THRESHOLD]]".into()),
    };
    let device = Device::try_default()?;
    let bytes = Vector::from(path.map_or_else(|| Ok(made_up()), |path| read(path.as_ref()))?);

    let iq = (bytes.cast::<f32>() - 127.5).as_complex();
    let power = Fir::new(&low_pass(31, 0.25))?.apply(&iq).norm_sqr();
    let (raw_mean, mean) = (iq.norm_sqr().mean(), power.mean());
    let over = power.gt(threshold).count();
    vsip::eval(&[&raw_mean, &mean, &over])?;

    println!("device: {device}");
    println!("samples: {}", iq.len());
    println!("unfiltered mean power: {:.2}", raw_mean.get()?);
    println!("filtered mean power: {:.2}", mean.get()?);
    println!("samples over {threshold}: {}", over.get()?);
    println!("kernels: {}", device.stats().launches);
    Ok(())
}

fn parse_threshold(text: &str) -> Result<f32, String> {
    let threshold = text.parse().ok().filter(|threshold: &f32| threshold.is_finite());
    threshold.ok_or_else(|| format!("the threshold must be a number, not {text:?}"))
}

fn read(path: &std::path::Path) -> Result<Vec<u8>, String> {
    let name = path.display();
    let mut bytes = std::fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    if bytes.len() < 2 {
        return Err(format!("{name} holds no samples"));
    }
    if bytes.len() % 2 == 1 {
        eprintln!("bursts: {name} ends in half a sample, which is left out");
        bytes.pop();
    }
    Ok(bytes)
}

/// A weak tone outside the filter's band, with a strong one inside it for 120 samples in every 5,000.
fn made_up() -> Vec<u8> {
    let sample = |n: u32| {
        let tone = |period: u32| Complex::cis(2.0 * PI * (n % period) as f32 / period as f32);
        let z = 10.0 * tone(3) + if n % 5000 < 120 { 80.0 } else { 0.0 } * tone(50);
        [z.re, z.im].map(|part| (part + 127.5).round() as u8)
    };
    (0..1_000_000).flat_map(sample).collect()
}

/// A Hamming-windowed sinc with unit gain, whose `cutoff` is in cycles per sample. `len` is odd.
fn low_pass(len: i32, cutoff: f32) -> Vector<f32> {
    let tap = |k: i32| {
        let t = k as f32;
        let sinc = if k == 0 { 2.0 * cutoff } else { (2.0 * PI * cutoff * t).sin() / (PI * t) };
        sinc * (0.54 + 0.46 * (2.0 * PI * t / (len - 1) as f32).cos())
    };
    let taps: Vec<f32> = (-len / 2..=len / 2).map(tap).collect();
    let gain: f32 = taps.iter().sum();
    taps.iter().map(|tap| tap / gain).collect()
}
