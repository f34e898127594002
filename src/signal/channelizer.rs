//! The polyphase channelizer.

use vsip_core::operations::signal;

use crate::{Array, HasAxes, Promote, Result, Sample, Vector};

/// Splits the last axis into `[steps, channels]`, with one step for every `channels` samples. Channel `k` is the
/// band at `k / channels` cycles per sample, moved to zero, filtered by `taps` and decimated:
/// `y[t, k]` is the sum over `n` of `taps[n] * x[t * channels - n] * exp(2πj k n / channels)`.
///
/// Samples before the first are 0. The branches' sums are fused into the transform's kernel.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Band, Oscillator, Window, channelize, firwin};
/// let taps = firwin::<f32>(8 * 16, Band::LowPass(0.5 / 16.0), Window::Kaiser(8.0), 1.0)?;
/// let tone = Oscillator::new(3.0, 16.0)?.next_block::<f32>(1600);
/// let channels = channelize(&tone, &taps, 16)?;
/// assert_eq!(channels.row(99).norm().argmax().get()?, 3);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn channelize<S, T, D>(
    signal: &Array<S, D>,
    taps: &Vector<T>,
    channels: usize,
) -> Result<Array<S::Complex, D::Larger>>
where
    S: Sample + Promote<T, Output: Sample>,
    T: Sample,
    D: HasAxes,
{
    signal::channelize(&signal.node, &taps.node, channels).map(Array::wrap)
}
