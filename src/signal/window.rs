//! Window functions.

use vsip_core::operations::signal::WindowFunction;

use crate::{Device, Float, Result, Vector};

/// A window function, as SciPy defines it. Values are computed on the host in `f64` and rounded once.
///
/// ```
/// use vsip::signal::Window;
/// assert_eq!(Window::Hann.symmetric::<f32>(3)?.to_vec()?, [0.0, 1.0, 0.0]);
/// assert_eq!(Window::Hann.periodic::<f32>(4)?.to_vec()?, [0.0, 0.5, 1.0, 0.5]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Window {
    /// All ones.
    Rectangular,
    /// A raised cosine that reaches 0.
    Hann,
    /// A raised cosine that ends at 0.08.
    Hamming,
    /// Three cosine terms: 0.42, 0.5 and 0.08.
    Blackman,
    /// Kaiser's window with this β, from 0 (rectangular) to 700.
    Kaiser(f64),
    /// Dolph-Chebyshev, with every side lobe this many decibels down, from 1 to 300. At most 65,536 long.
    Chebyshev(f64),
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

    pub(super) fn function(self) -> WindowFunction {
        match self {
            Self::Rectangular => WindowFunction::Rectangular,
            Self::Hann => WindowFunction::Hann,
            Self::Hamming => WindowFunction::Hamming,
            Self::Blackman => WindowFunction::Blackman,
            Self::Kaiser(beta) => WindowFunction::Kaiser(beta),
            Self::Chebyshev(decibels) => WindowFunction::Chebyshev(decibels),
        }
    }
}
