//! A complex oscillator whose phase does not drift.

use num_complex::Complex;
use vsip_core::operations::signal;

use crate::{ComplexPart, Device, Element, Result, Vector, or_panic};

/// Gives `exp(2πj · frequency · n / sample_rate)` block by block, for mixing.
///
/// The phase is kept in integers, so the last sample of a day-long stream is as accurate as the first.
/// A block is an expression that reads no memory, and fuses into the kernel that uses it.
///
/// ```
/// # use vsip::prelude::*;
/// let mut tuner = vsip::signal::Oscillator::new(-310e3, 2.4e6)?;
/// let block = Vector::<Complex<f32>>::ones(65_536);
/// let baseband = &block * tuner.next_block::<f32>(block.len());
/// assert_eq!(baseband.explain().kernel_count(), 1);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Oscillator(signal::Oscillator);

debug_as_inner!(Oscillator);

impl Oscillator {
    /// An oscillator at phase 0. The frequency may be negative, or beyond the sample rate.
    pub fn new(frequency: f64, sample_rate: f64) -> Result<Self> {
        signal::Oscillator::new(frequency, sample_rate).map(Self)
    }

    /// Changes the frequency, with no jump in phase.
    pub fn retune(&mut self, frequency: f64, sample_rate: f64) -> Result<()> {
        self.0.retune(frequency, sample_rate)
    }

    /// Passes over `samples` without making them.
    pub fn skip(&mut self, samples: u64) {
        self.0.skip(samples);
    }

    /// The next `len` samples, on the default device. Panics past 2^58 of them.
    #[track_caller]
    pub fn next_block<F: ComplexPart>(&mut self, len: usize) -> Vector<Complex<F>>
    where
        Complex<F>: Element,
    {
        or_panic(self.try_next_block(len))
    }

    /// [`next_block`](Self::next_block), returning the error.
    pub fn try_next_block<F: ComplexPart>(&mut self, len: usize) -> Result<Vector<Complex<F>>>
    where
        Complex<F>: Element,
    {
        self.0.next_block(&Device::default().context, F::DTYPE, len).map(Vector::wrap)
    }
}
