//! Signal processing: filters and their design, windows, oscillators, noise, spectral analysis, and the loops
//! of a receiver.

mod adaptive;
mod agc;
mod channelizer;
mod delay;
mod design;
mod fir;
mod frequencies;
mod hilbert;
mod iir;
#[cfg(feature = "linalg")]
mod kalman;
mod loop_filter;
mod oscillator;
mod pll;
mod portable_random;
mod random;
mod resampler;
mod stft;
mod symbol_timing;
mod viterbi;
mod window;

pub use adaptive::AdaptiveFilter;
pub use agc::Agc;
pub use channelizer::channelize;
pub use delay::Delay;
pub use design::*;
pub use fir::Fir;
pub use frequencies::{fftfreq, rfftfreq};
pub use hilbert::hilbert;
pub use iir::Iir;
#[cfg(feature = "linalg")]
pub use kalman::{Kalman, KalmanModel};
pub use oscillator::Oscillator;
pub use pll::Pll;
pub use portable_random::PortableRandom;
pub use random::Random;
pub use resampler::Resampler;
pub use stft::Stft;
pub use symbol_timing::SymbolTiming;
pub use viterbi::Viterbi;
pub use vsip_core::operations::Method;
pub use vsip_core::operations::signal::Band;
pub use window::{Window, dpss};
