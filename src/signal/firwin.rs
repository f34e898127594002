//! FIR design by the window method.

use vsip_core::operations::signal;

use super::{Band, Window};
use crate::{Device, Float, Result, Vector};

/// The `len` taps of a linear-phase filter, as SciPy's `firwin` gives them: the gain is a half at each
/// edge, and 1 in the first pass band (at 0, at half the sample rate, or else in the band's middle).
///
/// A filter that passes half the sample rate needs an odd length.
///
/// ```
/// use vsip::signal::{Band, Fir, Window, firwin};
/// let taps = firwin::<f32>(161, Band::LowPass(120e3), Window::Kaiser(7.0), 2.4e6)?;
/// assert!((taps.sum().get()? - 1.0).abs() < 1e-6);
/// let channel = Fir::decimating(&taps, 10)?;
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn firwin<T: Float>(
    len: usize,
    band: Band,
    window: Window,
    sample_rate: f64,
) -> Result<Vector<T>> {
    let (device, cpu) = (Device::default(), Device::cpu());
    signal::firwin(
        &device.context,
        &cpu.context,
        T::DTYPE,
        len,
        band,
        window.function(),
        sample_rate,
    )
    .map(Vector::wrap)
}
