//! Signal processing: filters and their design, windows and oscillators.

mod band;
mod butterworth;
mod fir;
mod firwin;
mod oscillator;
mod window;

pub use band::Band;
pub use butterworth::butterworth;
pub use fir::Fir;
pub use firwin::firwin;
pub use oscillator::Oscillator;
pub use window::Window;

use vsip_core::Literal;

use crate::Float;

/// Rounds coefficients, which are designed on the host in `f64`, to the type that will use them.
fn rounded<T: Float>(coefficients: impl IntoIterator<Item = f64>) -> Vec<T> {
    coefficients.into_iter().map(|value| Literal::from_f64(value, T::DTYPE).get()).collect()
}
