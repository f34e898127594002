//! The polyphase channelizer.

use std::fmt;
use std::marker::PhantomData;

use vsip_core::operations::signal;

use crate::{Array, HasAxes, Promote, Result, Sample, Vector, or_panic};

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

/// [`channelize`] for a stream, with any decimation. One below the number of channels oversamples them, so that a
/// signal on the border of two does not alias. `y[t, k]` is the sum over `n` of
/// `taps[n] * x[t * decimation - n] * exp(-2πj k (t * decimation - n) / channels)`.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Band, Channelizer, Oscillator, Window, firwin};
/// let taps = firwin::<f32>(4 * 16, Band::LowPass(0.5 / 16.0), Window::Kaiser(6.0), 1.0)?;
/// let (mut bank, mut tone) = (Channelizer::new(&taps, 16, 8)?, Oscillator::new(3.0, 16.0)?);
/// assert_eq!(bank.apply(&tone.next_block::<f32>(100)).shape(), [13, 16]);
/// let steady = bank.apply(&tone.next_block::<f32>(100)).column(3);
/// assert!((steady - 1.0).norm().max().get()? < 1e-5);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Channelizer<T>(signal::Channelizer, PhantomData<T>);

impl<T: Sample> Channelizer<T> {
    /// A channelizer at rest, with a step for every `decimation` samples, starting with the first.
    pub fn new(taps: &Vector<T>, channels: usize, decimation: usize) -> Result<Self> {
        Ok(Self(signal::Channelizer::new(&taps.node, channels, decimation)?, PhantomData))
    }

    /// The `[steps, channels]` of the next block, of any length. Its other axes and type must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<S, D: HasAxes>(&mut self, block: &Array<S, D>) -> Array<S::Complex, D::Larger>
    where
        S: Sample + Promote<T>,
    {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<S, D: HasAxes>(
        &mut self,
        block: &Array<S, D>,
    ) -> Result<Array<S::Complex, D::Larger>>
    where
        S: Sample + Promote<T>,
    {
        self.0.apply(&block.node).map(Array::wrap)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}

impl<T> fmt::Debug for Channelizer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Channelizer").finish_non_exhaustive()
    }
}
