//! Discrete prolate spheroidal sequences, as eigenvectors of Slepian's tridiagonal matrix.

use std::f64::consts::TAU;

use super::host::{irfft, rfft, sinc};
use super::solve::bisect;
use crate::memory::room_for;
use crate::{Context, Result, fail};

/// Rounding errors grow as the square of the length.
const MAX_LEN: usize = 1 << 20;
const MAX_VALUES: usize = 1 << 26;

pub fn check(len: usize, half_bandwidth: f64) -> Result<()> {
    if len > MAX_LEN {
        fail!(InvalidArgument, "a Slepian sequence has at most 2^20 values, not {len}");
    }
    let most = len as f64 / 2.0;
    if !(half_bandwidth > 0.0 && half_bandwidth < most) {
        fail!(InvalidArgument, "NW must be above 0 and below {most}, not {half_bandwidth}");
    }
    Ok(())
}

/// The first `count` sequences, one after another and each of unit energy, and the share of each one's energy that lies
/// within `half_bandwidth` bins of zero frequency.
pub fn dpss(
    cpu: &Context,
    len: usize,
    half_bandwidth: f64,
    count: usize,
) -> Result<(Vec<f64>, Vec<f64>)> {
    check(len, half_bandwidth)?;
    let most = len.min(MAX_VALUES / len);
    if !(1..=most).contains(&count) {
        fail!(InvalidArgument, "there may be 1 to {most} sequences of length {len}, not {count}");
    }
    let (mut values, mut ratios) = (room_for(len * count)?, Vec::new());
    let (width, padded) = (2.0 * half_bandwidth / len as f64, (2 * len).next_power_of_two());
    for index in 0..count {
        let sequence = sequence(len, half_bandwidth, index);
        values.extend(&sequence);
        let power = rfft(cpu, sequence, padded)?.iter().map(|bin| bin.norm_sqr().into()).collect();
        let correlation = irfft(cpu, power, padded)?;
        let lags: f64 = (1..len).map(|lag| correlation[lag] * sinc(width * lag as f64)).sum();
        ratios.push(width * (correlation[0] + 2.0 * lags));
    }
    Ok((values, ratios))
}

/// The sequence with `index` changes of sign. An even one has a positive sum, and an odd one a positive first lobe.
pub fn sequence(len: usize, half_bandwidth: f64, index: usize) -> Vec<f64> {
    let (size, cosine) = (len as f64, (TAU * half_bandwidth / len as f64).cos());
    let diagonal = |n: usize| ((size - 1.0) / 2.0 - n as f64).powi(2) * cosine;
    // Between rows `n - 1` and `n`.
    let coupling = |n: usize| n as f64 * (size - n as f64) / 2.0;
    // Of the LDLᵀ factors of the matrix less `shift`. It reads the same from either end, so these serve for both.
    let pivots = |shift: f64| {
        (0..len).scan(1.0, move |pivot: &mut f64, n| {
            let next = diagonal(n) - shift - coupling(n).powi(2) / *pivot;
            *pivot = if next.abs() < 1e-100 { -1e-100 } else { next };
            Some(*pivot)
        })
    };
    // As many eigenvalues exceed a shift as there are positive pivots.
    let is_past = |shift| pivots(shift).filter(|&pivot| pivot > 0.0).count() <= index;
    let eigenvalue = bisect(-size * size, size * size, is_past);
    let pivots = Vec::from_iter(pivots(eigenvalue));
    // A twisted factorisation: the recurrence is stable outwards from the row with the least residual.
    let residual = |n: usize| (pivots[n] + pivots[len - 1 - n] - diagonal(n) + eigenvalue).abs();
    let twist =
        (0..len.div_ceil(2)).min_by(|&a, &b| residual(a).total_cmp(&residual(b))).unwrap_or(0);
    let mut values = vec![1.0; len];
    for n in (0..twist).rev() {
        values[n] = -coupling(n + 1) * values[n + 1] / pivots[n];
    }
    for n in twist + 1..len {
        values[n] = -coupling(n) * values[n - 1] / pivots[len - 1 - n];
    }
    let parity = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
    let values = Vec::from_iter((0..len).map(|n| values[n] + parity * values[len - 1 - n]));
    let energy: f64 = values.iter().map(|value| value * value).sum();
    let sign = if index.is_multiple_of(2) {
        values.iter().sum()
    } else {
        values.iter().copied().find(|value| value * value * size > 0.999 * energy).unwrap_or(1.0)
    };
    values.iter().map(|value| value / energy.sqrt().copysign(sign)).collect()
}
