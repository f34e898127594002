//! Signal processing: filters and their design, windows, oscillators, noise and spectral analysis.

mod band;
mod butterworth;
mod channelizer;
mod congruential;
mod delay;
mod fir;
mod firwin;
mod frequencies;
mod hilbert;
mod iir;
mod oscillator;
mod portable_random;
mod random;
mod resampler;
mod stft;
mod window;

pub use band::Band;
pub use butterworth::butterworth;
pub use channelizer::channelize;
pub use delay::Delay;
pub use fir::Fir;
pub use firwin::firwin;
pub use frequencies::{fftfreq, rfftfreq};
pub use hilbert::hilbert;
pub use iir::Iir;
pub use oscillator::Oscillator;
pub use portable_random::PortableRandom;
pub use random::Random;
pub use resampler::Resampler;
pub use stft::Stft;
pub use vsip_core::operations::Method;
pub use window::Window;

use vsip_core::Literal;
use vsip_core::memory::collect;

use crate::{Axis, DType, Device, Float, Pad, Result, Vector};

/// Any float as an `f64`.
fn widened<T: Float>(value: T) -> f64 {
    let value = Literal::new(value);
    match T::DTYPE {
        DType::F16 => value.get::<crate::f16>().into(),
        DType::F32 => value.get::<f32>().into(),
        _ => value.get(),
    }
}

/// `value` in any precision.
fn number<T: Float>(value: f64) -> T {
    Literal::from_f64(value, T::DTYPE).get()
}

/// Rounds coefficients, which are designed on the host in `f64`, to the type that will use them.
fn rounded<T: Float>(coefficients: &[f64]) -> Result<Vec<T>> {
    collect(coefficients.iter().copied().map(number))
}

/// For each of the first `len / 2 + 1` bins, `scale`, doubled if the bin also stands for a negative frequency.
fn one_sided_gain<F: Float>(len: usize, scale: f64, device: &Device) -> Vector<F> {
    let mirrored = device.scope(|| Vector::full((len - 1) / 2, number(2.0 * scale)));
    mirrored.pad(Axis(0), (1, 1 - len % 2), Pad::Constant(number(scale)))
}
