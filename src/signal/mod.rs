//! Signal processing: filters and their design, windows, oscillators, noise, spectral analysis, and the loops
//! of a receiver.

mod adaptive;
mod agc;
mod butterworth;
mod channelizer;
mod delay;
mod find_peaks;
mod fir;
mod firwin;
mod frequencies;
mod hilbert;
mod iir;
#[cfg(feature = "linalg")]
mod kalman;
mod loop_filter;
mod max_len_sequence;
mod oscillator;
mod peaks;
mod pll;
mod portable_random;
mod random;
mod resampler;
mod stft;
mod symbol_timing;
mod viterbi;
mod waveforms;
mod window;

pub use adaptive::AdaptiveFilter;
pub use agc::Agc;
pub use butterworth::butterworth;
pub use channelizer::channelize;
pub use delay::Delay;
pub use find_peaks::{FindPeaks, relative_maxima, relative_minima};
pub use fir::Fir;
pub use firwin::firwin;
pub use frequencies::{fftfreq, rfftfreq};
pub use hilbert::hilbert;
pub use iir::Iir;
#[cfg(feature = "linalg")]
pub use kalman::{Kalman, KalmanModel};
pub use max_len_sequence::MaxLenSequence;
pub use oscillator::Oscillator;
pub use peaks::{Peaks, Widths};
pub use pll::Pll;
pub use portable_random::PortableRandom;
pub use random::Random;
pub use resampler::Resampler;
pub use stft::Stft;
pub use symbol_timing::SymbolTiming;
pub use viterbi::Viterbi;
pub use vsip_core::operations::Method;
pub use vsip_core::operations::signal::Band;
pub use vsip_core::operations::signal::Sweep;
pub use waveforms::{Chirp, sawtooth, square};
pub use window::Window;
