//! Carrier recovery.

use std::f64::consts::TAU;

use super::loop_filter::{LoopGains, number};
use crate::{
    Array, Complex, ComplexPart, Element, HasAxes, IxDyn, Recurrence, Result, Sample, Scalar,
    Value, fail, impl_state, or_panic,
};

/// A second-order phase-locked loop, or a Costas loop, on complex samples. It runs along the last axis, and
/// every other axis is channels.
///
/// Its error is an angle, so it behaves the same at any amplitude. It coasts through samples that are zero or NaN.
///
/// ```
/// # use vsip::prelude::*;
/// let carrier = Vector::ramp(1.0_f32, 0.01 * std::f32::consts::TAU, 1000).expj();
/// let (baseband, frequency) = vsip::signal::Pll::new(0.02)?.apply(&carrier);
/// assert!((frequency.get(999)? - 0.01).abs() < 1e-5 && baseband.get(999)?.arg().abs() < 1e-3);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pll<F>(Recurrence<Carrier<F>, Scalar<Complex<F>>, Tracked<F, crate::Ix0>>);

/// The samples with the carrier taken off, and its frequency.
type Tracked<F, D> = (Array<Complex<F>, D>, Array<F, D>);

/// In cycles, and cycles per sample.
#[derive(Clone)]
struct Carrier<F> {
    phase: Scalar<F>,
    frequency: Scalar<F>,
    gains: LoopGains<F>,
}

impl_state!([F: Element] Carrier<F> { phase, frequency, gains });

impl<F: ComplexPart> Pll<F>
where
    Complex<F>: Sample<Part = F>,
{
    /// Locks to a plain carrier. `bandwidth` is the loop's one-sided noise bandwidth, up to 0.25 cycles per
    /// sample, and the damping is √½.
    pub fn new(bandwidth: f64) -> Result<Self> {
        Self::locking_to(1, bandwidth)
    }

    /// Locks to phase-shift keying with `points` symbols, from 2 to 64. Those of BPSK come out at ±1, and
    /// others half a spacing off the real axis. The loop cannot tell which point is which.
    pub fn costas(points: usize, bandwidth: f64) -> Result<Self> {
        if !(2..=64).contains(&points) {
            fail!(InvalidArgument, "a Costas loop takes 2 to 64 points, not {points}");
        }
        Self::locking_to(points, bandwidth)
    }

    fn locking_to(points: usize, bandwidth: f64) -> Result<Self> {
        let wrapped = |cycles: Scalar<F>| &cycles - cycles.round_ties_even();
        let start = Carrier {
            phase: number(0.0),
            frequency: number(0.0),
            gains: LoopGains::new(bandwidth)?,
        };
        let pll = Recurrence::new(
            start,
            number::<Complex<F>>(0.0),
            |Carrier { phase, frequency, gains }, x| {
                // Taking the angle of `x` leaves the sines and cosines out of the chain from step to step.
                let angle = x.arg() * number::<F>(1.0 / TAU) - &phase;
                let offset = number::<F>(if points > 2 { 0.5 } else { 0.0 });
                let count = number::<F>(points as f64);
                let error = wrapped(angle * &count + offset) * number::<F>(1.0 / points as f64);
                let error =
                    (x.ne(number::<Complex<F>>(0.0)) & !x.is_nan()).select(error, number::<F>(0.0));
                let baseband = x * (&phase * number::<F>(-TAU)).expj();
                let frequency = frequency + &error * &gains.integral;
                let phase = wrapped(phase + &frequency + error * &gains.proportional);
                (Carrier { phase, frequency: frequency.clone(), gains }, (baseband, frequency))
            },
        );
        pll.map(Self)
    }

    /// Gives the next block with the carrier taken off, and the carrier's frequency at each sample, in cycles
    /// per sample. Its channels must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<D: HasAxes>(&mut self, block: &Array<Complex<F>, D>) -> Tracked<F, D> {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<D: HasAxes>(&mut self, block: &Array<Complex<F>, D>) -> Result<Tracked<F, D>> {
        self.0.try_apply(block)
    }

    /// The phase that each channel expects of its next sample, in cycles.
    pub fn phase(&self) -> Result<Array<F, IxDyn>> {
        self.0.get(|carrier| &carrier.phase)
    }

    /// Retunes every channel, or each to its own element, in cycles per sample.
    pub fn set_frequency(&mut self, frequency: impl Value<Item = F>) -> Result<()> {
        self.0.set(|carrier| &carrier.frequency, frequency)
    }

    /// Changes the bandwidth and keeps the lock, as when a loop has acquired and is to track.
    pub fn set_bandwidth(&mut self, bandwidth: f64) -> Result<()> {
        let LoopGains { proportional, integral } =
            self.phase()?.device().scope(|| LoopGains::new(bandwidth))?;
        self.0.set(|carrier| &carrier.gains.proportional, proportional)?;
        self.0.set(|carrier| &carrier.gains.integral, integral)
    }

    /// Forgets the stream so far, and goes back to a phase and a frequency of 0.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}
