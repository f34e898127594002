//! Automatic gain control.

use super::loop_filter::number;
use crate::{Array, HasAxes, Promote, Recurrence, Result, Sample, Scalar, fail, or_panic};

/// Scales a stream to a steady power. It runs along the last axis, and every other axis is channels.
///
/// Each sample is divided by the root of an exponential average of the power so far, which includes it. So
/// the level is right from the start, and the first sample of a burst is bounded. Silence stays silent. A
/// sample whose power is not finite is left out of the average.
///
/// ```
/// # use vsip::prelude::*;
/// let mut agc = vsip::signal::Agc::new(1.0, 100.0)?;
/// let y = agc.apply(&Vector::from([0.001_f32, -0.001, 0.001]));
/// vsip::approx::assert_relative_eq!(y, Vector::from([1.0, -1.0, 1.0]), epsilon = 1e-5);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Agc<S: Sample>(Recurrence<Averages<S::Part>, Scalar<S>, Scalar<S>>);

/// Of the power and of ones, each with what rounding has kept out of it. Then the rate and the level.
type Averages<F> = ([[Scalar<F>; 2]; 2], [Scalar<F>; 2]);

impl<S: Sample + Promote<S::Part, Output = S>> Agc<S> {
    /// Aims at a root mean square of `level`. The average forgets by a factor of `e` in `time_constant`
    /// samples.
    pub fn new(level: f64, time_constant: f64) -> Result<Self> {
        if [level, time_constant].iter().any(|value| !value.is_finite() || *value <= 0.0) {
            fail!(
                InvalidArgument,
                "an AGC's level and time constant must be positive and finite, not {level} and {time_constant}"
            );
        }
        let real = number::<S::Part>;
        let state = (
            [[0.0; 2]; 2].map(|own| own.map(real)),
            [-(-1.0 / time_constant).exp_m1(), level].map(real),
        );
        let agc =
            Recurrence::new(state, number::<S>(0.0), |([power, weight], [rate, level]), x| {
                let own_rate = x.norm_sqr().is_finite().select(&rate, real(0.0));
                // With a long time constant, most of each change is below the last bit of the average.
                let moved = |[mean, lost]: [Scalar<S::Part>; 2], term: Scalar<S::Part>| {
                    let change = (term - &mean) * &own_rate + lost;
                    let next = &mean + &change;
                    [next.clone(), change - (next - mean)]
                };
                let power = moved(power, x.norm_sqr().is_finite().select(x.norm_sqr(), real(0.0)));
                // The same average of ones makes up for the samples before the start.
                let weight = moved(weight, real(1.0));
                let gain = power[0]
                    .le(real(0.0))
                    .select(real(0.0), &level * (&power[0] / &weight[0]).rsqrt());
                (([power, weight], [rate, level]), x * gain)
            });
        agc.map(Self)
    }

    /// Scales the next block, of any length. Its channels must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<D: HasAxes>(&mut self, block: &Array<S, D>) -> Array<S, D> {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<D: HasAxes>(&mut self, block: &Array<S, D>) -> Result<Array<S, D>> {
        self.0.try_apply(block)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}
