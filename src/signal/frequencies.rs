//! The frequencies of a transform's bins.

use vsip_core::operations::signal;

use crate::{Device, Float, Result, Vector};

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
    signal::fftfreq(&Device::default().context, F::DTYPE, len, sample_rate).map(Vector::wrap)
}

/// Like [`fftfreq`], for the `len / 2 + 1` bins of an [`rfft`](crate::Array::rfft).
pub fn rfftfreq<F: Float>(len: usize, sample_rate: f64) -> Result<Vector<F>> {
    signal::rfftfreq(&Device::default().context, F::DTYPE, len, sample_rate).map(Vector::wrap)
}
