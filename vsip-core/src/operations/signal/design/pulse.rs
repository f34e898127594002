//! Pulse shapes.

use std::f64::consts::PI;

use super::linear_phase::check_len;
use super::sinc;
use crate::memory::collect;
use crate::{Result, fail};

const MAX_LEN: usize = 1 << 24;

/// `len` taps of a root-raised-cosine pulse about their middle, with unit energy.
pub fn root_raised_cosine(len: usize, samples_per_symbol: f64, roll_off: f64) -> Result<Vec<f64>> {
    check_len(len, MAX_LEN)?;
    if !(samples_per_symbol >= 1.0 && samples_per_symbol.is_finite()) {
        fail!(InvalidArgument, "a symbol needs at least 1 sample, not {samples_per_symbol}");
    }
    if !(0.0..=1.0).contains(&roll_off) {
        fail!(InvalidArgument, "the roll-off must be from 0 to 1, not {roll_off}");
    }
    // The flat band and the two skirts each give a sinc. The usual single fraction is 0 / 0 at three places.
    let pulse = |n: usize| {
        let t = (n as f64 - (len - 1) as f64 / 2.0).abs() / samples_per_symbol;
        let skirt = |shift: f64| (PI * (t + shift)).cos() * sinc(roll_off * t + shift);
        (1.0 - roll_off) * sinc((1.0 - roll_off) * t) + roll_off * (skirt(0.25) + skirt(-0.25))
    };
    let mut taps = collect((0..len).map(pulse))?;
    let norm = taps.iter().map(|tap| tap * tap).sum::<f64>().sqrt();
    taps.iter_mut().for_each(|tap| *tap /= norm);
    Ok(taps)
}
