//! Window functions.

use vsip_core::operations::signal;

use super::design::{matrix, vector};
use crate::{Device, Float, Matrix, Result, Vector};

vsip_core::window_enum! {
    /// A window function, as SciPy defines it. Values are computed on the host in `f64` and rounded once.
    ///
    /// ```
    /// use vsip::signal::Window;
    /// assert_eq!(Window::Hann.symmetric::<f32>(3)?.to_vec()?, [0.0, 1.0, 0.0]);
    /// assert_eq!(Window::Hann.periodic::<f32>(4)?.to_vec()?, [0.0, 0.5, 1.0, 0.5]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[non_exhaustive]
    pub enum Window;
    pub(super) fn function;
}

impl Window {
    /// `len` values that read the same from either end, for filter design. At most 2^28.
    pub fn symmetric<T: Float>(self, len: usize) -> Result<Vector<T>> {
        let (device, cpu) = (Device::default(), Device::cpu());
        self.function().symmetric(&device.context, &cpu.context, T::DTYPE, len).map(Vector::wrap)
    }

    /// One period of `len` values, for spectral analysis: the symmetric window that is one longer,
    /// without its last value. At most 2^28.
    pub fn periodic<T: Float>(self, len: usize) -> Result<Vector<T>> {
        let (device, cpu) = (Device::default(), Device::cpu());
        self.function().periodic(&device.context, &cpu.context, T::DTYPE, len).map(Vector::wrap)
    }
}

/// The first `count` discrete prolate spheroidal (Slepian) sequences, as rows of unit energy, and the share of each
/// one's energy that lies within `half_bandwidth` bins of zero frequency. They are the tapers of a multitaper spectrum.
///
/// `half_bandwidth` is the product NW, and is below half of `len`. That is at most 2^20, and `count * len` at most 2^26.
///
/// ```
/// let (tapers, concentrations) = vsip::signal::dpss::<f32>(256, 4.0, 7)?;
/// assert_eq!(tapers.shape(), [7, 256]);
/// assert!(concentrations.min().get()? > 0.9);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn dpss<T: Float>(
    len: usize,
    half_bandwidth: f64,
    count: usize,
) -> Result<(Matrix<T>, Vector<T>)> {
    let (tapers, ratios) = signal::dpss(&Device::cpu().context, len, half_bandwidth, count)?;
    Ok((matrix(&tapers, len)?, vector(&ratios)?))
}
