//! Fits a low-pass FIR filter to a mask with Adam. Only the parts of its response that break the mask count.

use vsip::Result;
use vsip::prelude::*;

const TAPS: usize = 41;
const GRID: usize = 500;

/// By how much the gain at each frequency lies outside the mask: within 1% of 1 up to 0.1 of the sample rate, and
/// 50 dB down from 0.16.
fn excess(taps: &Vector<f32>) -> Vector<f32> {
    let frequencies = Vector::ramp(0.0, 1.0 / GRID as f32, GRID / 2 + 1);
    let gain = taps.pad(Axis(0), (0, GRID - TAPS), Pad::Constant(0.0)).rfft().norm();
    let highest = frequencies.lt(0.159).select(1.01, Scalar::new(10_f32.powf(-50.0 / 20.0)));
    let lowest = frequencies.lt(0.101).select(0.99, Scalar::new(0.0));
    (&gain - highest).relu() + (lowest - gain).relu()
}

fn fit() -> Result<Vector<f32>> {
    // A truncated sinc, whose ripples are far too large.
    let mut taps = (Vector::ramp(-0.5 * (TAPS - 1) as f32, 1.0, TAPS) * 0.26).sinc() * 0.26;
    let (mut mean, mut power) = (Vector::<f32>::zeros(TAPS), Vector::<f32>::zeros(TAPS));
    for step in 1..=400 {
        let gradient = vsip::grad(&taps, |taps| Ok(excess(taps).square().sum()))?;
        mean = mean * 0.9 + &gradient * 0.1;
        power = power * 0.99 + gradient.square() * 0.01;
        let rate = 1e-3 * (1.0 - 0.99_f32.powi(step)).sqrt() / (1.0 - 0.9_f32.powi(step));
        taps -= &mean * rate / (power.sqrt() + 1e-12);
        vsip::eval(&[&taps, &mean, &power])?;
    }
    Ok(taps)
}

fn main() -> Result<()> {
    let taps = fit()?;
    println!("{taps:.4}\nbreaks the mask by at most {:.1e}", excess(&taps).max().get()?);
    Ok(())
}

#[test]
fn the_filter_meets_its_mask() {
    let taps = fit().unwrap().to_vec().unwrap();
    for frequency in (0..=250).map(|k| f64::from(k) * 0.002) {
        let term = |(n, &tap): (usize, &f32)| {
            Complex::cis(std::f64::consts::TAU * frequency * n as f64) * f64::from(tap)
        };
        let gain = taps.iter().enumerate().map(term).sum::<Complex<f64>>().norm();
        assert!(frequency > 0.101 || (gain - 1.0).abs() < 0.011, "{gain} at {frequency}");
        assert!(frequency < 0.159 || 20.0 * gain.log10() < -49.0, "{gain} at {frequency}");
    }
}
