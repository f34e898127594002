//! The design of recursive filters.

use vsip_core::operations::signal;

use super::{CombKind, IirFamily, vector};
use crate::signal::Band;
use crate::{Device, Float, Matrix, Result, Vector};

/// A Butterworth filter as second-order sections: one row of `b0, b1, b2, 1, a1, a2` each, as in SciPy.
/// It is 3 dB down at each edge. `order` is from 1 to 256, and a band with two edges has twice as many poles.
///
/// The response is that of SciPy's `butter`. Each section has unit gain where the filter has, so that no
/// coefficient of a high order vanishes in `f32`. Sharp and blunt sections take turns, so that no run of
/// them amplifies rounding errors.
///
/// It is an error if rounding the sections to `T` moves the gain at any frequency by more than 0.01. That happens
/// to narrow filters in `f32`, so design in `f64`: an [`Iir`](crate::signal::Iir) takes those sections for any samples.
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

/// A filter of any classical family, as second-order sections. The order, the layout and the refusal of a filter that
/// rounding would spoil are as for [`butterworth`], and [`IirFamily`] says what each family's edges mark. A
/// [`Specification`](super::Specification) finds the least order.
///
/// ```
/// use vsip::signal::{Band, Iir, IirFamily, Specification, iirfilter};
/// let family = IirFamily::Chebyshev1 { ripple: 0.5 };
/// let mut filter = Iir::new(&iirfilter::<f64>(8, Band::LowPass(4e3), family, 48e3)?)?;
///
/// // Within 0.1 dB up to 4 kHz, and 80 dB down from 5 kHz.
/// let (order, band, family) = Specification::new(&[4e3], &[5e3], 0.1, 80.0, 48e3)?.elliptic()?;
/// assert_eq!(iirfilter::<f64>(order, band, family, 48e3)?.shape(), [5, 6]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn iirfilter<T: Float>(
    order: usize,
    band: Band,
    family: IirFamily,
    sample_rate: f64,
) -> Result<Matrix<T>> {
    signal::iirfilter(&Device::default().context, T::DTYPE, order, band, family, sample_rate)
        .map(Matrix::wrap)
}

/// One second-order section that removes `frequency`, and is 3 dB down or more over a width of `frequency / quality`.
/// As for [`butterworth`], it is an error if rounding to `T` spoils it.
///
/// ```
/// use vsip::signal::{Iir, iirnotch};
/// let mut hum = Iir::new(&iirnotch::<f64>(50.0, 30.0, 1e3)?)?;
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn iirnotch<T: Float>(frequency: f64, quality: f64, sample_rate: f64) -> Result<Matrix<T>> {
    signal::iirnotch(&Device::default().context, T::DTYPE, frequency, quality, sample_rate)
        .map(Matrix::wrap)
}

/// The complement of [`iirnotch`]: one section with a gain of 1 at `frequency`, and none at 0 or at half the sample rate.
pub fn iirpeak<T: Float>(frequency: f64, quality: f64, sample_rate: f64) -> Result<Matrix<T>> {
    signal::iirpeak(&Device::default().context, T::DTYPE, frequency, quality, sample_rate)
        .map(Matrix::wrap)
}

/// The numerator and the denominator of a comb whose teeth are `frequency` apart, and `frequency / quality` wide at
/// 3 dB. The frequency must go into the sample rate a whole number of times, and the quality factor is above 1.
///
/// ```
/// use vsip::signal::{CombKind, iircomb};
/// let (b, a) = iircomb::<f64>(50.0, 30.0, CombKind::Notch, 1e3)?;
/// assert_eq!((b.len(), a.len()), (21, 21));
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn iircomb<T: Float>(
    frequency: f64,
    quality: f64,
    kind: CombKind,
    sample_rate: f64,
) -> Result<(Vector<T>, Vector<T>)> {
    let [b, a] = signal::iircomb(frequency, quality, kind, sample_rate)?;
    Ok((vector(&b)?, vector(&a)?))
}
