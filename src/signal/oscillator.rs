//! A complex oscillator whose phase does not drift.

use std::f64::consts::TAU;

use num_complex::Complex;
use vsip_core::fail;

use super::band::check_sample_rate;
use super::number;
use crate::{ComplexPart, Element, Result, Vector, or_panic};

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Oscillator {
    /// In 2^-128 of a turn, as is the step.
    phase: u128,
    step: u128,
}

impl Oscillator {
    /// An oscillator at phase 0. The frequency may be negative, or beyond the sample rate.
    pub fn new(frequency: f64, sample_rate: f64) -> Result<Self> {
        Ok(Self { phase: 0, step: step(frequency, sample_rate)? })
    }

    /// Changes the frequency, with no jump in phase.
    pub fn retune(&mut self, frequency: f64, sample_rate: f64) -> Result<()> {
        self.step = step(frequency, sample_rate)?;
        Ok(())
    }

    /// Passes over `samples` without making them.
    pub fn skip(&mut self, samples: u64) {
        self.phase = self.phase.wrapping_add(self.step.wrapping_mul(samples.into()));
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
        // As signed integers the phases wrap from π to -π, where the sine and cosine are most accurate.
        let rounded = |turn: u128| (turn.wrapping_add(1 << 63) >> 64) as i64;
        let phases = Vector::try_ramp(rounded(self.phase), rounded(self.step), len)?;
        self.skip(len as u64);
        let radians: F = number(TAU / 2_f64.powi(64));
        Ok((phases.cast::<F>() * radians).expj())
    }
}

/// The fraction of `frequency / sample_rate` to 128 bits, by long division, in which every step is exact.
fn step(frequency: f64, sample_rate: f64) -> Result<u128> {
    check_sample_rate(sample_rate)?;
    if !frequency.is_finite() {
        fail!(InvalidArgument, "the frequency must be a finite number, not {frequency}");
    }
    let (mut remainder, mut turns) = (frequency.abs() % sample_rate, 0_u128);
    for _ in 0..u128::BITS {
        let carries = remainder >= sample_rate / 2.0;
        remainder = 2.0 * if carries { remainder - sample_rate / 2.0 } else { remainder };
        turns = turns << 1 | u128::from(carries);
    }
    Ok(if frequency < 0.0 { turns.wrapping_neg() } else { turns })
}
