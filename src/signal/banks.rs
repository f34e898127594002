//! Filters and oscillators with other settings for each channel.

use std::fmt;
use std::marker::PhantomData;

use vsip_core::operations::signal;

use crate::{
    Array, Complex, ComplexPart, Device, Element, HasAxes, Matrix, Promote, Result, Sample, Tensor,
    or_panic,
};

/// A [`Fir`](super::Fir) with a row of taps for each channel.
///
/// A block is `[.., channels, len]`, or `[.., 1, len]` to give every filter the same samples. As with a
/// `Fir`, each output's error is relative to its own terms, and a NaN reaches only the outputs that it is a term of.
///
/// ```
/// # use vsip::prelude::*;
/// let mut haar = vsip::signal::FirBank::new(&Matrix::from([[1.0_f32, 1.0], [1.0, -1.0]]))?;
/// assert_eq!(haar.apply(&Matrix::from([[1.0_f32, 3.0]])).to_vec()?, [1.0, 4.0, 1.0, 2.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct FirBank<T>(signal::FirBank, PhantomData<T>);

impl<T: Sample> FirBank<T> {
    /// A bank at rest, on the device of the `[channels, taps]`, which it evaluates.
    pub fn new(taps: &Matrix<T>) -> Result<Self> {
        Ok(Self(signal::FirBank::new(&taps.node)?, PhantomData))
    }

    /// Filters the next block, of any length. Its channels and type must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<S: Sample, D: HasAxes>(&mut self, block: &Array<S, D>) -> Array<T::Output, D>
    where
        T: Promote<S>,
    {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<S: Sample, D: HasAxes>(
        &mut self,
        block: &Array<S, D>,
    ) -> Result<Array<T::Output, D>>
    where
        T: Promote<S>,
    {
        self.0.apply(&block.node).map(Array::wrap)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}

impl<T> fmt::Debug for FirBank<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FirBank").finish_non_exhaustive()
    }
}

/// An [`Iir`](super::Iir) with sections for each channel. Its blocks are as for a [`FirBank`].
///
/// Up to 64 channels have a kernel each. More share one, in which each takes its samples in turn.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Band, IirBank, Oscillator, butterworth};
/// let octave = |low: f64| butterworth::<f64>(3, Band::BandPass(low, 2.0 * low), 8000.0);
/// let mut octaves = IirBank::new(&stack(Axis(0), &[octave(250.0)?, octave(500.0)?, octave(1000.0)?]))?;
/// let tone = Oscillator::new(700.0, 8000.0)?.next_block::<f32>(800).re();
/// let levels = octaves.apply(&tone.insert_axis(Axis(0))).square().mean_axis(Axis(1));
/// assert_eq!(levels.argmax().get()?, 1);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct IirBank(signal::IirBank);

impl IirBank {
    /// A bank at rest, on the device of the `[channels, sections, 6]`. A pole outside the unit circle is an error.
    pub fn new<F: ComplexPart>(sections: &Tensor<F>) -> Result<Self> {
        signal::IirBank::new(&sections.node).map(Self)
    }

    /// Filters the next block, of any length. Its channels and type must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<S: Sample, D: HasAxes>(&mut self, block: &Array<S, D>) -> Array<S, D> {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<S: Sample, D: HasAxes>(&mut self, block: &Array<S, D>) -> Result<Array<S, D>> {
        self.0.apply(&block.node).map(Array::wrap)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}

impl fmt::Debug for IirBank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IirBank").finish_non_exhaustive()
    }
}

/// An [`Oscillator`](super::Oscillator) for each channel, as one expression.
///
/// ```
/// # use vsip::prelude::*;
/// let mut tuners = vsip::signal::OscillatorBank::new(&[-310e3, 0.0, 525e3], 2.4e6)?;
/// let block = Vector::<Complex<f32>>::ones(1000);
/// let basebands = tuners.next_block::<f32>(block.len()) * &block;
/// assert_eq!(basebands.shape(), [3, 1000]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OscillatorBank(Vec<signal::Oscillator>);

impl OscillatorBank {
    /// Oscillators at phase 0.
    pub fn new(frequencies: &[f64], sample_rate: f64) -> Result<Self> {
        let oscillator = |&frequency: &f64| signal::Oscillator::new(frequency, sample_rate);
        frequencies.iter().map(oscillator).collect::<Result<_>>().map(Self)
    }

    /// Changes the frequency of one channel, with no jump in phase.
    pub fn retune(&mut self, channel: usize, frequency: f64, sample_rate: f64) -> Result<()> {
        let count = self.0.len();
        match self.0.get_mut(channel) {
            Some(oscillator) => oscillator.retune(frequency, sample_rate),
            None => crate::fail!(Index, "a bank of {count} oscillators has no channel {channel}"),
        }
    }

    /// The next `[channels, len]` samples, on the default device. Panics past 2^58 of them.
    #[track_caller]
    pub fn next_block<F: ComplexPart>(&mut self, len: usize) -> Matrix<Complex<F>>
    where
        Complex<F>: Element,
    {
        or_panic(self.try_next_block(len))
    }

    /// [`next_block`](Self::next_block), returning the error.
    pub fn try_next_block<F: ComplexPart>(&mut self, len: usize) -> Result<Matrix<Complex<F>>>
    where
        Complex<F>: Element,
    {
        signal::Oscillator::next_blocks(&mut self.0, &Device::default().context, F::DTYPE, len)
            .map(Matrix::wrap)
    }
}
