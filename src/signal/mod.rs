//! Signal processing: filters and their design, windows, oscillators, noise and spectral analysis.

mod butterworth;
mod channelizer;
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
pub use vsip_core::operations::signal::Band;
pub use window::Window;
