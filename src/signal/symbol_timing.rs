//! Symbol timing recovery.

use ndarray::Axis;

use super::loop_filter::{LoopGains, number};
use crate::recurrence::Counted;
use crate::{
    Array, HasAxes, Pad, Promote, Recurrence, Result, Sample, Scalar, Step, Vector, fail,
    impl_state, or_panic,
};

/// How far the clock may be from its stated rate, and how far one symbol may be from its stated length.
const MAX_DRIFT: f64 = 0.05;
const MAX_CORRECTION: f64 = 0.25;

/// Finds the clock of a stream of symbols after their matched filter, and takes one sample of each. It runs
/// along the last axis, and every other axis is channels.
///
/// It uses Gardner's detector, which needs no carrier lock, over the power of its samples, so it behaves the
/// same at any amplitude. Samples are interpolated by cubics.
///
/// ```
/// # use vsip::prelude::*;
/// // Alternating symbols, 4.01 samples apart.
/// let x = Vector::ramp(0.7_f32, std::f32::consts::PI / 4.01, 4000).cos();
/// let (symbols, count) = vsip::signal::SymbolTiming::new(4.0, 0.01)?.apply(&x);
/// assert!(symbols.get(count.get()? as usize - 1)?.abs() > 0.98);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SymbolTiming<S: Sample>(Recurrence<Clock<S>, Scalar<S>, Counted<Scalar<S>>>);

/// Symbols, with zeros after them, and how many each channel has.
type Symbols<S, D> = (Array<S, D>, Array<u64, <D as ndarray::Dimension>::Smaller>);

#[derive(Clone)]
struct Clock<S: Sample> {
    /// How far the point between two symbols is past the window's second sample.
    fraction: Scalar<S::Part>,
    /// The length of a symbol over the stated one, less 1.
    drift: Scalar<S::Part>,
    last: Scalar<S>,
    gains: LoopGains<S::Part>,
}

impl_state!([S: Sample] Clock<S> { fraction, drift, last, gains });

impl<S: Sample + Promote<S::Part, Output = S>> SymbolTiming<S> {
    /// For 2 to 1,024 samples per symbol, within 5% of the true figure. `bandwidth` is roughly the loop's
    /// noise bandwidth, up to 0.25 cycles per symbol.
    pub fn new(samples_per_symbol: f64, bandwidth: f64) -> Result<Self> {
        if !(2.0..=1024.0).contains(&samples_per_symbol) {
            fail!(
                InvalidArgument,
                "symbol timing takes 2 to 1024 samples per symbol, not {samples_per_symbol}"
            );
        }
        let real = number::<S::Part>;
        let start = Clock {
            fraction: real(0.0),
            drift: real(0.0),
            last: number(0.0),
            gains: LoopGains::new(bandwidth)?,
        };
        let width = (samples_per_symbol / 2.0) as usize + 5;
        let least = (samples_per_symbol * (1.0 - MAX_CORRECTION)) as usize;
        let timing =
            Recurrence::windowed(start, number::<S>(0.0), width, |clock: Clock<S>, window| {
                let Clock { fraction, drift, last, gains } = clock;
                let between = cubic(&window, &fraction);
                let symbol = cubic(&window, &(&fraction + real(samples_per_symbol / 2.0)));
                let power =
                    (last.norm_sqr() + between.norm_sqr() + symbol.norm_sqr()) * real(1.0 / 3.0);
                let error = ((last - &symbol) * between.conj()).re() / power;
                let error = error.is_finite().select(error, real(0.0));
                let drift =
                    (drift + &error * &gains.integral).clamp(real(-MAX_DRIFT), real(MAX_DRIFT));
                let correction = (&drift + error * &gains.proportional)
                    .clamp(real(-MAX_CORRECTION), real(MAX_CORRECTION));
                let next = fraction + (correction + real(1.0)) * real(samples_per_symbol);
                let clock =
                    Clock { fraction: &next - next.floor(), drift, last: symbol.clone(), gains };
                Step::new(clock, symbol).advance(next.cast::<i32>(), least)
            });
        timing.map(Self)
    }

    /// Gives the symbols of the next block, with zeros after them, and how many each channel has. Its
    /// channels must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<D: HasAxes>(&mut self, block: &Array<S, D>) -> Symbols<S, D> {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<D: HasAxes>(&mut self, block: &Array<S, D>) -> Result<Symbols<S, D>> {
        self.0.try_apply(block)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}

/// The Lagrange cubic through the four samples round `position + 1`.
fn cubic<S: Sample + Promote<S::Part, Output = S>>(
    window: &Vector<S>,
    position: &Scalar<S::Part>,
) -> Scalar<S> {
    let real = number::<S::Part>;
    let (first, t) = (position.cast::<i32>(), position - position.floor());
    let [before, at, after, beyond] = [-1.0, 0.0, 1.0, 2.0].map(|node| &t - real(node));
    let weights = [
        &at * &after * &beyond * real(-1.0 / 6.0),
        &before * &after * &beyond * real(0.5),
        &before * &at * &beyond * real(-0.5),
        &before * &at * &after * real(1.0 / 6.0),
    ];
    let [a, b, c, d] = [0, 1, 2, 3]
        .map(|k| window.gather_with(Axis(0), &(&first + k), Pad::Edge) * &weights[k as usize]);
    (a + b) + (c + d)
}
