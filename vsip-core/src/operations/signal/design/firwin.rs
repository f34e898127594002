//! FIR design by the window method.

use std::f64::consts::{PI, TAU};

use num_complex::Complex64;

use super::linear_phase::check_len;
use super::{FirKind, irfft};
use crate::graph::Node;
use crate::memory::collect;
use crate::operations::signal::band::{check_sample_rate, edge_per_sample};
use crate::operations::signal::coefficients::to_node;
use crate::operations::signal::{Band, WindowFunction};
use crate::{Context, DType, Result, fail};

/// The longest filter that is designed from samples of its response.
const MAX_SAMPLED_LEN: usize = 1 << 24;

/// The `len` taps of a linear-phase filter, as SciPy's `firwin` gives them, in the float type `dtype`. `cpu` is as for
/// [`WindowFunction::symmetric`].
pub fn firwin(
    context: &Context,
    cpu: &Context,
    dtype: DType,
    len: usize,
    band: Band,
    window: WindowFunction,
    sample_rate: f64,
) -> Result<Node> {
    window.check(len)?;
    if len == 0 {
        fail!(InvalidArgument, "a filter needs at least one tap");
    }
    let bands = match band.per_sample(sample_rate)? {
        Band::HighPass(_) | Band::BandStop(..) if len.is_multiple_of(2) => {
            fail!(
                InvalidArgument,
                "{band:?} passes half the sample rate, so it needs an odd length, not {len}"
            )
        }
        Band::LowPass(high) => vec![(0.0, high)],
        Band::HighPass(low) => vec![(low, 0.5)],
        Band::BandPass(low, high) => vec![(low, high)],
        Band::BandStop(low, high) => vec![(0.0, low), (high, 0.5)],
    };
    to_node(context, dtype, &[len], &windowed_bands(window.values(cpu, len)?, &bands, true)?)
}

/// The ideal filter for any pass `bands`, in cycles a sample, under a `window`. If `is_scaled`, it has unit gain at an
/// end of the spectrum that the first band reaches, or else in the middle of that band.
pub fn windowed_bands(window: Vec<f64>, bands: &[(f64, f64)], is_scaled: bool) -> Result<Vec<f64>> {
    let unity = match bands.first() {
        None => fail!(InvalidArgument, "a filter needs at least one pass band"),
        Some((0.0, _)) => 0.0,
        Some((_, 0.5)) => 0.5,
        Some((low, high)) => (low + high) / 2.0,
    };
    let (len, mut taps) = (window.len(), window);
    let times = (0..len).map(|n| n as f64 - (len - 1) as f64 / 2.0);
    let below =
        |edge: f64, t: f64| if t == 0.0 { 2.0 * edge } else { (TAU * edge * t).sin() / (PI * t) };
    let ideal =
        |t: f64| bands.iter().map(|&(low, high)| below(high, t) - below(low, t)).sum::<f64>();
    times.clone().zip(&mut taps).for_each(|(t, tap)| *tap *= ideal(t));
    if !is_scaled {
        return Ok(taps);
    }
    let rounding = f64::EPSILON * times.clone().map(|t| ideal(t).abs()).sum::<f64>();
    let gain: f64 = times.zip(&taps).map(|(t, tap)| tap * (TAU * unity * t).cos()).sum();
    if gain.abs() <= rounding {
        fail!(InvalidArgument, "this window of length {len} leaves the filter no gain");
    }
    taps.iter_mut().for_each(|tap| *tap /= gain);
    Ok(taps)
}

/// The `len` taps of a linear-phase filter whose gain follows straight lines between `points` of frequency and gain.
/// They run from 0 to half the sample rate, and a frequency that is given twice makes a step.
pub fn firwin2(
    cpu: &Context,
    len: usize,
    points: &[(f64, f64)],
    kind: FirKind,
    window: WindowFunction,
    sample_rate: f64,
) -> Result<Vec<f64>> {
    check_sample_rate(sample_rate)?;
    check_len(len, MAX_SAMPLED_LEN)?;
    window.check(len)?;
    let nyquist = sample_rate / 2.0;
    let (&[(0.0, first), .., (end, last)], true) =
        (points, points.iter().all(|it| it.1.is_finite()))
    else {
        fail!(
            InvalidArgument,
            "a response needs two or more points with finite gains, of which the first is at 0"
        );
    };
    let rises = points.windows(2).all(|pair| pair[0].0 <= pair[1].0)
        && points.windows(3).all(|three| three[0].0 < three[2].0);
    if end != nyquist || !rises || points[1].0 == 0.0 || points[points.len() - 2].0 == end {
        fail!(
            InvalidArgument,
            "the frequencies must rise from 0 to {nyquist}, and only those between may be given twice"
        );
    }
    kind.check_gain(len, 0.0, first)?;
    kind.check_gain(len, 0.5, last)?;
    let bins = len.next_power_of_two();
    let bin = |k: usize| {
        let (cycles, frequency) =
            (0.5 * k as f64 / bins as f64, nyquist * (k as f64 / bins as f64));
        let on_line = |after: usize| {
            let after = after.clamp(1, points.len() - 1);
            let ((f0, g0), (f1, g1)) = (points[after - 1], points[after]);
            g0 + (g1 - g0) * (frequency - f0) / (f1 - f0)
        };
        // The two differ only on a step, which takes their mean.
        let sides = [
            points.partition_point(|it| it.0 < frequency),
            points.partition_point(|it| it.0 <= frequency),
        ];
        let gain = kind.desired(on_line(sides[0]).midpoint(on_line(sides[1])), cycles);
        Complex64::from_polar(gain, kind.phase() - PI * cycles * (len - 1) as f64)
    };
    let response = irfft(cpu, collect((0..bins + 1).map(bin))?, 2 * bins)?;
    let mut taps = window.values(cpu, len)?;
    for (n, tap) in taps.iter_mut().enumerate() {
        *tap *= response[n].midpoint(kind.mirror_sign() * response[len - 1 - n]);
    }
    Ok(taps)
}

/// Kaiser's estimates of the length and the β that keep the errors `attenuation` decibels down, with a transition of
/// this `width`.
pub fn kaiserord(attenuation: f64, width: f64, sample_rate: f64) -> Result<(usize, f64)> {
    let cycles = edge_per_sample(width, sample_rate, "the transition's width")?;
    if !(8.0..=300.0).contains(&attenuation) {
        fail!(
            InvalidArgument,
            "Kaiser's formula takes an attenuation from 8 to 300 dB, not {attenuation}"
        );
    }
    let excess = (attenuation - 21.0).max(0.0);
    let beta = if attenuation > 50.0 {
        0.1102 * (attenuation - 8.7)
    } else {
        0.5842 * excess.powf(0.4) + 0.07886 * excess
    };
    Ok((((attenuation - 7.95) / (2.285 * TAU * cycles) + 1.0).ceil() as usize, beta))
}
