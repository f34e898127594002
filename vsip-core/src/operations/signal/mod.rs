//! Signal processing: filter design, windows, oscillators, noise and spectral analysis.

mod band;
mod butterworth;
mod channelizer;
mod coefficients;
mod congruential;
mod delay;
mod firwin;
mod frequencies;
mod hilbert;
mod oscillator;
mod portable_random;
mod random;
mod stft;
mod window;

pub use band::Band;
pub use butterworth::butterworth;
pub use channelizer::{Channelizer, channelize};
pub use coefficients::cascade;
pub use delay::Delay;
pub use firwin::firwin;
pub use frequencies::{fftfreq, rfftfreq};
pub use hilbert::hilbert;
pub use oscillator::Oscillator;
pub use portable_random::{Distribution, PortableRandom};
pub use random::Random;
pub use stft::Stft;
pub use window::WindowFunction;
