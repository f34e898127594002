//! Minimum-phase taps, by the real cepstrum.

use super::host::{irfft, rfft};
use super::linear_phase::check_len;
use crate::{Context, Result, fail};

const MAX_LEN: usize = 1 << 16;
/// The transform's length over the filter's order. Zeros on the unit circle make the cepstrum decay slowly.
const OVERSAMPLING: usize = 200;

/// The gain of a minimum-phase filter, against that of the taps that it is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Magnitude {
    /// The same gain, in as many taps.
    Same,
    /// Its square root, in half as many taps, rounded up. The given taps should have a linear phase.
    SquareRoot,
}

/// The taps that have this `magnitude` and the least delay.
pub fn minimum_phase(cpu: &Context, taps: Vec<f64>, magnitude: Magnitude) -> Result<Vec<f64>> {
    check_len(taps.len(), MAX_LEN)?;
    if !taps.iter().all(|tap| tap.is_finite()) || taps.iter().all(|&tap| tap == 0.0) {
        fail!(InvalidArgument, "the taps must be finite, and not all 0");
    }
    let (power, kept) = match magnitude {
        Magnitude::Same => (1.0, taps.len()),
        Magnitude::SquareRoot => (0.5, taps.len().div_ceil(2)),
    };
    let len = (OVERSAMPLING * (taps.len() - 1).max(1)).next_power_of_two();
    let gains = Vec::from_iter(rfft(cpu, taps, len)?.iter().map(|bin| bin.norm()));
    let least = f64::EPSILON * gains.iter().copied().fold(0.0, f64::max);
    // A bin that falls on a zero has no logarithm. It stands for its whole width, and this share of a neighbour's gain
    // makes the sum over the bins equal to the integral about a simple zero.
    let level = |k: usize| {
        let neighbour = gains[if k == 0 { 1 } else { k - 1 }];
        let gain = if gains[k] > least {
            gains[k]
        } else {
            (neighbour / std::f64::consts::TAU).max(least)
        };
        (power * gain.ln()).into()
    };
    let mut cepstrum = irfft(cpu, (0..gains.len()).map(level).collect(), len)?;
    // Folding its anticausal half over moves every zero inside the unit circle.
    cepstrum.truncate(len / 2 + 1);
    cepstrum[1..len / 2].iter_mut().for_each(|value| *value *= 2.0);
    let spectrum = rfft(cpu, cepstrum, len)?.iter().map(|bin| bin.exp()).collect();
    Ok(irfft(cpu, spectrum, len)?[..kept].to_vec())
}
