//! The chirp z-transform.

use std::ops::Range;

use vsip_core::operations::signal;

use crate::{Array, Axis, Complex, HasAxes, Result, Sample};

/// The z-transform of `axis` at the `count` points `start / ratio^k`, as SciPy's `czt` with `w` and `a`.
///
/// Off the unit circle, rounding errors grow by `|ratio|^(±n² / 2)`, where `n` is the longer of the input and the
/// output. It works in `f64` once that passes e, and refuses once it passes 10^10.
pub fn czt<T: Sample, D: HasAxes>(
    signal: &Array<T, D>,
    axis: Axis,
    count: usize,
    ratio: Complex<f64>,
    start: Complex<f64>,
) -> Result<Array<T::Complex, D>> {
    signal::czt(&signal.node, axis.0, count, ratio, start).map(Array::wrap)
}

/// The Fourier transform of `axis` at `count` even steps through `band`, whose end is left out.
///
/// ```
/// # use vsip::prelude::*;
/// let tone = vsip::signal::Oscillator::new(50.37, 1000.0)?.next_block::<f32>(500);
/// let fine = vsip::signal::zoom_fft(&tone, Axis(0), 100, 50.0..51.0, 1000.0)?;
/// assert_eq!(fine.norm().argmax().get()?, 37);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn zoom_fft<T: Sample, D: HasAxes>(
    signal: &Array<T, D>,
    axis: Axis,
    count: usize,
    band: Range<f64>,
    sample_rate: f64,
) -> Result<Array<T::Complex, D>> {
    signal::zoom_fft(&signal.node, axis.0, count, band, sample_rate).map(Array::wrap)
}
