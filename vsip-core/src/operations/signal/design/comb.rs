//! Recursive comb filters.

use std::f64::consts::FRAC_PI_2;

use crate::operations::signal::band::check_sample_rate;
use crate::{Result, fail};

const MAX_PERIOD: f64 = (1 << 24) as f64;

/// What a comb filter does, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CombKind {
    /// Removes each multiple of the frequency, 0 included.
    Notch,
    /// Passes only each multiple of the frequency, 0 included.
    Peak,
    /// Removes what is midway between the multiples.
    NotchBetween,
    /// Passes only what is midway between the multiples.
    PeakBetween,
}

/// The numerator and the denominator of a comb whose teeth are `frequency` apart, and `frequency / quality` wide
/// at 3 dB. The frequency must divide the sample rate.
pub fn iircomb(
    frequency: f64,
    quality: f64,
    kind: CombKind,
    sample_rate: f64,
) -> Result<[Vec<f64>; 2]> {
    check_sample_rate(sample_rate)?;
    let period = (sample_rate / frequency).round();
    if !(2.0..=MAX_PERIOD).contains(&period)
        || (period * frequency / sample_rate - 1.0).abs() > 1e-12
    {
        fail!(
            InvalidArgument,
            "a comb's frequency must go into the sample rate a whole number of times, from 2 to 2^24, and {frequency} \
             goes into {sample_rate} {} times",
            sample_rate / frequency
        );
    }
    if !(quality > 1.0 && quality.is_finite()) {
        fail!(InvalidArgument, "a comb's quality factor must be above 1, not {quality}");
    }
    // A first-order filter, with each delay made a whole period.
    let edge = (FRAC_PI_2 / quality).tan();
    let (gain, zero, side) = match kind {
        CombKind::Notch => (1.0, 1.0, 1.0),
        CombKind::Peak => (edge, -1.0, 1.0),
        CombKind::NotchBetween => (1.0, -1.0, -1.0),
        CombKind::PeakBetween => (edge, 1.0, -1.0),
    };
    let spread = |first: f64, root: f64| {
        let mut coefficients = vec![0.0; period as usize + 1];
        (coefficients[0], coefficients[period as usize]) = (first, -first * root);
        coefficients
    };
    Ok([spread(gain / (1.0 + edge), zero), spread(1.0, side * (1.0 - edge) / (1.0 + edge))])
}
