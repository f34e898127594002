//! Butterworth design.

use vsip_core::operations::signal;

use super::Band;
use crate::{Device, Float, Matrix, Result};

/// A Butterworth filter as second-order sections: one row of `b0, b1, b2, 1, a1, a2` each, as in SciPy.
/// It is 3 dB down at each edge. `order` is from 1 to 256, and a band with two edges has twice as many poles.
///
/// The response is that of SciPy's `butter`. Each section has unit gain where the filter has, so that no
/// coefficient of a high order vanishes in `f32`. Sharp and blunt sections take turns, so that no run of
/// them amplifies rounding errors.
///
/// It is an error if rounding the sections to `T` moves the gain at any frequency by more than 0.01. That happens
/// to narrow filters in `f32`, so design in `f64`: an [`Iir`](super::Iir) takes those sections for any samples.
///
/// ```
/// use vsip::signal::{Band, butterworth};
/// let sections = butterworth::<f64>(5, Band::LowPass(1e3), 48e3)?;
/// assert_eq!(sections.shape(), [3, 6]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn butterworth<T: Float>(order: usize, band: Band, sample_rate: f64) -> Result<Matrix<T>> {
    signal::butterworth(&Device::default().context, T::DTYPE, order, band, sample_rate)
        .map(Matrix::wrap)
}
