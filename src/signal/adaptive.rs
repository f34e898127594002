//! Adaptive FIR filters.

use ndarray::Axis;

use super::loop_filter::number;
use crate::{
    Array, HasAxes, IxDyn, Matrix, Promote, Recurrence, Result, Sample, Scalar, Value, Vector,
    concatenate, fail, impl_state, or_panic,
};

const MAX_TAPS: usize = 1 << 16;
/// Its matrix has the square of this many elements.
const MAX_RLS_TAPS: usize = 512;

/// An FIR filter that learns to turn its input into a desired signal, as an echo canceller or a trained
/// equaliser does. It runs along the last axis, and every other axis is channels.
///
/// The output is the sum of `weights[k] * x[n - k]`, with no conjugate, before the weights learn from it. They
/// learn nothing from an error that is not finite, so the filter outlives a NaN.
///
/// ```
/// # use vsip::prelude::*;
/// # use vsip::signal::{AdaptiveFilter, Random};
/// let x = Random::new(1).normal::<f32, _>(2000);
/// let echo = Fir::new(&Vector::from([0.5_f32, 0.0, -0.25]))?.apply(&x);
/// let mut canceller = AdaptiveFilter::nlms(3, 0.5)?;
/// let (_, residue) = canceller.apply(&x, &echo);
/// assert!(residue.get(1999)?.abs() < 1e-5 && (canceller.weights()?.to_vec()?[2] + 0.25).abs() < 1e-5);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AdaptiveFilter<S: Sample>(
    Recurrence<Learner<S>, Pair<S, crate::Ix0>, Pair<S, crate::Ix0>>,
);

type Pair<S, D> = (Array<S, D>, Array<S, D>);

#[derive(Clone)]
struct Learner<S: Sample> {
    weights: Vector<S>,
    /// The latest samples, newest first.
    line: Vector<S>,
    /// The step size, or the forgetting factor.
    rate: Scalar<S::Part>,
    /// The inverse of the input's correlation matrix, which only RLS has.
    inverse: Vec<Matrix<S>>,
}

impl_state!([S: Sample] Learner<S> { weights, line, rate, inverse });

impl<S: Sample + Promote<S::Part, Output = S>> AdaptiveFilter<S> {
    /// Least mean squares, with 1 to 65,536 taps. It is stable for a `step` well below 2 over the power of
    /// the input times the taps.
    pub fn lms(taps: usize, step: f64) -> Result<Self> {
        check(taps, MAX_TAPS, "step", step, f64::MAX)?;
        Self::new(taps, step, vec![], |own, error| own.line.conj() * (error * &own.rate))
    }

    /// Normalised least mean squares, whose `step` is from 0 to 2 at any amplitude.
    pub fn nlms(taps: usize, step: f64) -> Result<Self> {
        check(taps, MAX_TAPS, "step", step, 2.0)?;
        Self::new(taps, step, vec![], |own, error| {
            let scale = &own.rate / own.line.norm_sqr().sum();
            own.line.conj() * (error * scale.is_finite().select(scale, number::<S::Part>(0.0)))
        })
    }

    /// Recursive least squares, with 1 to 512 taps. A sample's weight falls by `forgetting` at each step.
    /// `regularization` starts the diagonal of the input's correlation matrix, and should be well below its
    /// power. Forgetting pauses rather than let the inverse of that matrix grow past its start, so silence does no harm.
    pub fn rls(taps: usize, forgetting: f64, regularization: f64) -> Result<Self> {
        check(taps, MAX_RLS_TAPS, "forgetting factor", forgetting, 1.0)?;
        check(taps, MAX_RLS_TAPS, "regularization", regularization, f64::MAX)?;
        let count = Vector::ramp(0_u32, 1, taps);
        let start = count
            .insert_axis(Axis(1))
            .eq(&count)
            .select(number::<S>(1.0 / regularization), number::<S>(0.0));
        Self::new(taps, forgetting, vec![start], |Learner { line, rate, inverse, .. }, error| {
            let is_bounded = inverse[0]
                .diagonal()
                .re()
                .sum()
                .lt(number::<S::Part>(taps as f64 / regularization));
            let kept = is_bounded.select(&*rate, number::<S::Part>(1.0));
            let direction = (&inverse[0] * line.conj()).sum_axis(Axis(1));
            let scale = (&kept + (&*line * &direction).sum().re()).recip();
            // This product is exactly Hermitian, without which rounding makes the filter diverge.
            let explained = direction.insert_axis(Axis(1)) * direction.conj();
            inverse[0] = (&inverse[0] - explained * &scale) * kept.recip();
            direction * (error * scale)
        })
    }

    /// `learn` gives the change in the weights for an error.
    fn new(
        taps: usize,
        rate: f64,
        inverse: Vec<Matrix<S>>,
        learn: impl FnOnce(&mut Learner<S>, &Scalar<S>) -> Vector<S>,
    ) -> Result<Self> {
        let start = Learner {
            weights: Vector::zeros(taps),
            line: Vector::zeros(taps),
            rate: number(rate),
            inverse,
        };
        let filter = Recurrence::new(
            start,
            (number::<S>(0.0), number::<S>(0.0)),
            |mut own: Learner<S>, (x, desired)| {
                own.line =
                    concatenate(Axis(0), &[x.reshape(1), own.line.slice_axis(Axis(0), ..taps - 1)]);
                let output = (&own.weights * &own.line).sum();
                let error = desired - &output;
                let (before, is_sound) = (own.inverse.clone(), error.is_finite());
                own.weights = is_sound.select(learn(&mut own, &error) + &own.weights, &own.weights);
                for (inverse, before) in own.inverse.iter_mut().zip(before) {
                    *inverse = is_sound.select(&*inverse, before);
                }
                (own, (output, error))
            },
        );
        filter.map(Self)
    }

    /// Gives the output for the next block, and its error: `desired` less the output. `desired` broadcasts to
    /// the block, whose channels must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<D: HasAxes, E: HasAxes>(
        &mut self,
        block: &Array<S, D>,
        desired: &Array<S, E>,
    ) -> Pair<S, D> {
        or_panic(self.try_apply(block, desired))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<D: HasAxes, E: HasAxes>(
        &mut self,
        block: &Array<S, D>,
        desired: &Array<S, E>,
    ) -> Result<Pair<S, D>> {
        self.0.try_apply((block, desired))
    }

    /// The weights so far, with the channels as their leading axes. They start at 0.
    pub fn weights(&self) -> Result<Array<S, IxDyn>> {
        self.0.get(|own| &own.weights)
    }

    /// Replaces the weights of every channel, or those of each.
    pub fn set_weights(&mut self, weights: impl Value<Item = S>) -> Result<()> {
        self.0.set(|own| &own.weights, weights)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}

fn check(taps: usize, max_taps: usize, name: &str, value: f64, max_value: f64) -> Result<()> {
    if !(1..=max_taps).contains(&taps) {
        fail!(InvalidArgument, "this adaptive filter has 1 to {max_taps} taps, not {taps}");
    }
    if !(value > 0.0 && value <= max_value) {
        let most = if max_value == f64::MAX {
            "finite".to_owned()
        } else {
            format!("at most {max_value}")
        };
        fail!(
            InvalidArgument,
            "the {name} of this adaptive filter must be positive and {most}, not {value}"
        );
    }
    Ok(())
}
