//! FIR design by the window method.

use std::f64::consts::{PI, TAU};

use crate::graph::Node;
use crate::operations::signal::coefficients::to_node;
use crate::operations::signal::{Band, WindowFunction};
use crate::{Context, DType, Result, fail};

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
    // The pass bands, and the frequency of unit gain.
    let (bands, unity) = match band.per_sample(sample_rate)? {
        Band::HighPass(_) | Band::BandStop(..) if len.is_multiple_of(2) => {
            fail!(
                InvalidArgument,
                "{band:?} passes half the sample rate, so it needs an odd length, not {len}"
            )
        }
        Band::LowPass(high) => (vec![(0.0, high)], 0.0),
        Band::HighPass(low) => (vec![(low, 0.5)], 0.5),
        Band::BandPass(low, high) => (vec![(low, high)], (low + high) / 2.0),
        Band::BandStop(low, high) => (vec![(0.0, low), (high, 0.5)], 0.0),
    };
    let times = (0..len).map(|n| n as f64 - (len - 1) as f64 / 2.0);
    let below =
        |edge: f64, t: f64| if t == 0.0 { 2.0 * edge } else { (TAU * edge * t).sin() / (PI * t) };
    let ideal =
        |t: f64| bands.iter().map(|&(low, high)| below(high, t) - below(low, t)).sum::<f64>();
    let mut taps = window.values(cpu, len)?;
    times.clone().zip(&mut taps).for_each(|(t, tap)| *tap *= ideal(t));
    let rounding = f64::EPSILON * times.clone().map(|t| ideal(t).abs()).sum::<f64>();
    let gain: f64 = times.zip(&taps).map(|(t, tap)| tap * (TAU * unity * t).cos()).sum();
    if gain.abs() <= rounding {
        fail!(InvalidArgument, "a {window:?} window of length {len} leaves the filter no gain");
    }
    taps.iter_mut().for_each(|tap| *tap /= gain);
    to_node(context, dtype, &[len], &taps)
}
