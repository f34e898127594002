//! Signal processing: filters and their design, windows, oscillators, noise, spectral analysis, and the loops
//! of a receiver.

mod adaptive;
mod agc;
mod banks;
mod channelizer;
mod correlation_lags;
mod czt;
mod dct;
mod delay;
mod design;
mod detrend;
mod find_peaks;
mod fir;
mod frequencies;
mod hilbert;
mod iir;
#[cfg(feature = "linalg")]
mod kalman;
mod linear_filter;
mod lomb_scargle;
mod loop_filter;
mod max_len_sequence;
mod mel;
mod oscillator;
mod peaks;
mod pll;
mod portable_random;
mod random;
mod rank_filter;
mod resample;
mod resampler;
mod savgol_filter;
mod stft;
mod symbol_timing;
mod viterbi;
mod waveforms;
mod window;

pub use adaptive::AdaptiveFilter;
pub use agc::Agc;
pub use banks::{FirBank, IirBank, OscillatorBank};
pub use channelizer::{Channelizer, channelize};
pub use correlation_lags::correlation_lags;
pub use czt::{czt, zoom_fft};
pub use dct::{dct, dst, idct, idst};
pub use delay::Delay;
pub use design::*;
pub use detrend::detrend;
pub use find_peaks::{FindPeaks, relative_maxima, relative_minima};
pub use fir::Fir;
pub use frequencies::{fftfreq, rfftfreq};
pub use hilbert::hilbert;
pub use iir::Iir;
#[cfg(feature = "linalg")]
pub use kalman::{Kalman, KalmanModel};
pub use linear_filter::{Coefficient, LinearFilter};
pub use lomb_scargle::LombScargle;
pub use max_len_sequence::MaxLenSequence;
pub use mel::mel_filters;
pub use oscillator::Oscillator;
pub use peaks::{Peaks, Widths};
pub use pll::Pll;
pub use portable_random::PortableRandom;
pub use random::Random;
pub use rank_filter::rank_filter;
pub use resample::{decimate, resample, resample_poly, resample_poly_with, upfirdn};
pub use resampler::Resampler;
pub use savgol_filter::SavgolFilter;
pub use stft::{Stft, periodogram};
pub use symbol_timing::SymbolTiming;
pub use viterbi::Viterbi;
pub use vsip_core::operations::Method;
pub use vsip_core::operations::signal::{
    AntiAlias, Average, Band, DctType, Extension, MelScale, Norm, Rank, Scaling, Sweep, Trend,
};
pub use vsip_core::operations::transforms::next_fast_len;
pub use waveforms::{Chirp, sawtooth, square};
pub use window::{Window, dpss};
