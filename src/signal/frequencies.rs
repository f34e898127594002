//! The frequencies of a transform's bins.

use super::band::check_sample_rate;
use crate::{Float, Result, Vector};

/// The frequency of each bin of an [`fft`](crate::Array::fft) of `len` samples: 0, then the positive ones,
/// then the negative ones. It reads no memory.
///
/// ```
/// # use vsip::prelude::*;
/// let hertz = vsip::signal::fftfreq::<f32>(4, 8000.0)?;
/// assert_eq!(hertz.fftshift(Axis(0)).to_vec()?, [-4000.0, -2000.0, 0.0, 2000.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn fftfreq<F: Float>(len: usize, sample_rate: f64) -> Result<Vector<F>> {
    let bins = Vector::try_ramp(0.0, 1.0, len)?;
    in_hertz(bins.lt(len as f64 / 2.0).select(&bins, &bins - len as f64), len, sample_rate)
}

/// Like [`fftfreq`], for the `len / 2 + 1` bins of an [`rfft`](crate::Array::rfft).
pub fn rfftfreq<F: Float>(len: usize, sample_rate: f64) -> Result<Vector<F>> {
    in_hertz(Vector::try_ramp(0.0, 1.0, len.min(len / 2 + 1))?, len, sample_rate)
}

fn in_hertz<F: Float>(bins: Vector<f64>, len: usize, sample_rate: f64) -> Result<Vector<F>> {
    check_sample_rate(sample_rate)?;
    Ok((bins * (sample_rate / len as f64)).cast())
}
