//! What is asked of a linear-phase filter.

use std::f64::consts::FRAC_PI_2;

use crate::operations::signal::band::check_sample_rate;
use crate::{Result, fail};

const MAX_BANDS: usize = 1024;

/// The symmetry of a linear-phase filter, and what its gains mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirKind {
    /// An ordinary filter. With an even length it has no gain at half the sample rate.
    Symmetric,
    /// The response is `j` times the gain, as in a Hilbert transformer. It has no gain at 0, nor with an odd length
    /// at half the sample rate.
    Antisymmetric,
    /// Antisymmetric, with each gain multiplied by the frequency in cycles per sample. So a gain of 2π gives the
    /// derivative per sample.
    Differentiator,
}

impl FirKind {
    /// What a tap is multiplied by to give its mirror image.
    pub(super) fn mirror_sign(self) -> f64 {
        if self == Self::Symmetric { 1.0 } else { -1.0 }
    }

    /// The phase, less that of the delay.
    pub(super) fn phase(self) -> f64 {
        if self == Self::Symmetric { 0.0 } else { FRAC_PI_2 }
    }

    /// The amplitude that `gain` asks for.
    pub(super) fn desired(self, gain: f64, cycles: f64) -> f64 {
        if self == Self::Differentiator { gain * cycles } else { gain }
    }

    /// Whether the symmetry forces a zero at this frequency.
    pub(super) fn has_zero(self, len: usize, cycles: f64) -> bool {
        let is_symmetric = self == Self::Symmetric;
        (cycles == 0.0 && !is_symmetric) || (cycles == 0.5 && is_symmetric == len.is_multiple_of(2))
    }

    pub(super) fn check_gain(self, len: usize, cycles: f64, gain: f64) -> Result<()> {
        if self.has_zero(len, cycles) && self.desired(gain, cycles) != 0.0 {
            let place = if cycles == 0.0 { "0" } else { "half the sample rate" };
            fail!(
                InvalidArgument,
                "{len} taps of the kind {self:?} have no gain at {place}, so it cannot be {gain} there"
            );
        }
        Ok(())
    }
}

/// A range of frequencies, the gain that is wanted over it, and how much its errors count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FirBand {
    pub(super) edges: [f64; 2],
    pub(super) gains: [f64; 2],
    pub(super) weight: f64,
}

impl FirBand {
    /// One gain from `low` to `high`, which are in the units of the sample rate, with a weight of 1.
    pub fn flat(low: f64, high: f64, gain: f64) -> Self {
        Self::sloped(low, high, gain, gain)
    }

    /// A gain that follows a straight line from `low` to `high`, with a weight of 1.
    pub fn sloped(low: f64, high: f64, low_gain: f64, high_gain: f64) -> Self {
        Self { edges: [low, high], gains: [low_gain, high_gain], weight: 1.0 }
    }

    /// The same band with another weight, which is above 0.
    #[must_use]
    pub fn weighted(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    pub(super) fn gain_at(&self, frequency: f64) -> f64 {
        let ([low, high], [first, last]) = (self.edges, self.gains);
        first + (last - first) * (frequency - low) / (high - low)
    }
}

pub(super) fn check_len(len: usize, most: usize) -> Result<()> {
    if !(1..=most).contains(&len) {
        fail!(InvalidArgument, "this design takes 1 to {most} taps, not {len}");
    }
    Ok(())
}

/// The same bands in cycles per sample, if they are in order.
pub(super) fn per_sample(bands: &[FirBand], sample_rate: f64) -> Result<Vec<FirBand>> {
    check_sample_rate(sample_rate)?;
    if !(1..=MAX_BANDS).contains(&bands.len()) {
        fail!(InvalidArgument, "a design takes 1 to {MAX_BANDS} bands, not {}", bands.len());
    }
    let (mut start, nyquist) = (0.0, sample_rate / 2.0);
    for &FirBand { edges: [low, high], gains, weight } in bands {
        if !(start <= low && low / sample_rate < high / sample_rate && high <= nyquist) {
            fail!(
                InvalidArgument,
                "bands must rise from 0 to {nyquist} and not overlap, and that from {low} to {high} does not"
            );
        }
        if !(weight > 0.0 && weight.is_finite() && gains.iter().all(|gain| gain.is_finite())) {
            fail!(
                InvalidArgument,
                "the band from {low} to {high} needs finite gains and a positive weight"
            );
        }
        start = high;
    }
    let scaled =
        |band: &FirBand| FirBand { edges: band.edges.map(|edge| edge / sample_rate), ..*band };
    Ok(bands.iter().map(scaled).collect())
}
