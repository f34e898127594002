//! Changes the sample rate of a whole signal. A stream takes a [`Resampler`](super::Resampler).

use vsip_core::operations::signal;

use super::AntiAlias;
use crate::{Array, Axis, Device, HasAxes, Pad, Promote, Result, Sample, Vector};

/// `len` samples along `axis`, by cutting or padding the spectrum, as SciPy's `resample`. That takes the signal to be
/// periodic, so one whose ends differ rings there.
///
/// ```
/// # use vsip::prelude::*;
/// let turn = |len: usize| Vector::ramp(0.0, std::f64::consts::TAU / len as f64, len).sin();
/// approx::assert_abs_diff_eq!(vsip::signal::resample(&turn(8), Axis(0), 21)?, turn(21), epsilon = 1e-12);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn resample<T: Sample, D: HasAxes>(
    signal: &Array<T, D>,
    axis: Axis,
    len: usize,
) -> Result<Array<T, D>> {
    signal::resample(&signal.node, axis.0, len).map(Array::wrap)
}

/// Changes the rate of `axis` by `up / down` with no delay, as SciPy's `resample_poly`. `n` samples give
/// `ceil(n * up / down)`.
///
/// The ratio is first reduced, and each factor must then be at most 2^24. The filter has 20 taps for each unit of the
/// greater one, under a Kaiser window with a beta of 5, and zeros lie beyond the ends.
///
/// ```
/// # use vsip::prelude::*;
/// let cd = Vector::ramp(0.0_f32, 0.01, 441).sin();
/// assert_eq!(vsip::signal::resample_poly(&cd, Axis(0), 48_000, 44_100)?.len(), 480);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn resample_poly<T: Sample, D: HasAxes>(
    signal: &Array<T, D>,
    axis: Axis,
    up: usize,
    down: usize,
) -> Result<Array<T, D>> {
    signal::resample_poly(&signal.node, &Device::cpu().context, axis.0, up, down).map(Array::wrap)
}

/// [`resample_poly`] with your own low pass and ends. The `taps` have unit gain, at the rate of the signal times the
/// reduced `up`. A ratio of 1 filters nothing.
pub fn resample_poly_with<S, T: Sample, D: HasAxes>(
    signal: &Array<S, D>,
    axis: Axis,
    up: usize,
    down: usize,
    taps: &Vector<T>,
    beyond: Pad<S>,
) -> Result<Array<S::Output, D>>
where
    S: Sample + Promote<T>,
{
    let (edge, fill) = beyond.into_parts();
    signal::resample_poly_with(&signal.node, axis.0, (up, down), &taps.node, edge, fill)
        .map(Array::wrap)
}

/// All that a [`Resampler`](super::Resampler) gives for `axis`, until the last sample has left the taps, as SciPy's `upfirdn`.
pub fn upfirdn<S, T: Sample, D: HasAxes>(
    signal: &Array<S, D>,
    axis: Axis,
    taps: &Vector<T>,
    up: usize,
    down: usize,
) -> Result<Array<S::Output, D>>
where
    S: Sample + Promote<T>,
{
    signal::upfirdn(&signal.node, axis.0, &taps.node, up, down).map(Array::wrap)
}

/// Every `factor`th sample of `axis` after a low pass with no delay, as SciPy's `decimate`. [`AntiAlias::Iir`] needs
/// more than 27 samples.
pub fn decimate<T: Sample, D: HasAxes>(
    signal: &Array<T, D>,
    axis: Axis,
    factor: usize,
    filter: AntiAlias,
) -> Result<Array<T, D>> {
    signal::decimate(&signal.node, &Device::cpu().context, axis.0, factor, filter).map(Array::wrap)
}
