//! Mel filters.

use std::ops::Range;

use vsip_core::operations::signal;

use super::MelScale;
use crate::{Device, Float, Matrix, Result};

/// `count` triangular filters that span `band`, evenly spaced in mels, for the bins of a real transform of `fft_len`.
///
/// It is `[fft_len / 2 + 1, count]`, so that a spectrogram times it is `[frames, count]`. A filter that is narrower
/// than the spacing of the bins may be all zeros.
///
/// ```
/// use vsip::signal::{MelScale, mel_filters};
/// let mel = mel_filters::<f32>(80, 400, 0.0..8000.0, MelScale::Slaney, 16e3)?;
/// assert_eq!(mel.shape(), [201, 80]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn mel_filters<T: Float>(
    count: usize,
    fft_len: usize,
    band: Range<f64>,
    scale: MelScale,
    sample_rate: f64,
) -> Result<Matrix<T>> {
    let device = Device::default();
    signal::mel_filters(&device.context, T::DTYPE, count, fft_len, band, scale, sample_rate)
        .map(Matrix::wrap)
}
