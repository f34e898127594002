//! The Kalman filter.

use super::loop_filter::number;
use crate::{
    Array, ComplexPart, HasAxes, IxDyn, Matrix, Recurrence, Result, Value, Vector, fail, or_panic,
};

/// A linear system with `n` numbers of state, of which `m` combinations are measured.
#[derive(Clone)]
pub struct KalmanModel<F> {
    /// `[n, n]`: turns one step's state into the next.
    pub transition: Matrix<F>,
    /// `[n, n]`: the covariance of what each step adds to that.
    pub process_noise: Matrix<F>,
    /// `[m, n]`: turns a state into its measurement. `m` is at most 8.
    pub observation: Matrix<F>,
    /// `[m, m]`: the covariance of a measurement's error.
    pub measurement_noise: Matrix<F>,
}

/// A Kalman filter, on any number of tracks at once. A block is `[tracks.., time, m]`.
///
/// Each step predicts, and then takes in its measurement. One that is not finite counts as missing, and
/// leaves the prediction.
///
/// ```
/// # use vsip::prelude::*;
/// # use vsip::signal::{Kalman, KalmanModel};
/// // A position and a steady speed, of which the position is measured.
/// let model = KalmanModel {
///     transition: Matrix::from([[1.0_f64, 1.0], [0.0, 1.0]]),
///     process_noise: Matrix::zeros((2, 2)),
///     observation: Matrix::from([[1.0, 0.0]]),
///     measurement_noise: Matrix::from([[0.01]]),
/// };
/// let mut filter = Kalman::new(&model, &Vector::zeros(2), &(Matrix::<f64>::eye(2) * 1e4))?;
/// let states = filter.apply(&Matrix::from([[3.0], [5.0], [f64::NAN], [9.0]]));
/// vsip::approx::assert_relative_eq!(states.row(2), Vector::from([7.0, 2.0]), epsilon = 1e-3);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Kalman<F>(Recurrence<Estimate<F>, Vector<F>, Vector<F>>);

/// A mean and a covariance.
type Estimate<F> = (Vector<F>, Matrix<F>);

impl<F: ComplexPart> Kalman<F> {
    /// Every track starts from this mean and covariance, a step before its first measurement.
    pub fn new(model: &KalmanModel<F>, mean: &Vector<F>, covariance: &Matrix<F>) -> Result<Self> {
        let KalmanModel { transition, process_noise, observation, measurement_noise } = model;
        let (n, m) = (mean.len(), observation.dim().0);
        for (name, matrix, shape) in [
            ("covariance", covariance, [n, n]),
            ("transition", transition, [n, n]),
            ("process noise", process_noise, [n, n]),
            ("observation", observation, [m, n]),
            ("measurement noise", measurement_noise, [m, m]),
        ] {
            if matrix.shape() != shape {
                fail!(
                    Shape,
                    "for a mean of {n} numbers the {name} needs shape {shape:?}, not {:?}",
                    matrix.shape()
                );
            }
        }
        let measurement = Vector::<F>::zeros(m).to_device(&mean.device());
        let filter = Recurrence::new(
            (mean.clone(), covariance.clone()),
            measurement,
            |(mean, covariance), z| {
                let mean = transition.try_matmul(mean)?;
                let covariance = transition
                    .try_matmul(covariance)?
                    .matmul(transition.t())
                    .try_add(process_noise)?;
                let seen = observation.try_matmul(&covariance)?;
                let gain =
                    seen.matmul(observation.t()).try_add(measurement_noise)?.solve(&seen)?.t();
                let is_measured = z.is_finite().all();
                let mean =
                    is_measured.select(&mean + gain.matmul(z - observation.matmul(&mean)), &mean);
                let covariance = is_measured.select(&covariance - gain.matmul(seen), &covariance);
                // Rounding would otherwise let it drift from symmetry, and then diverge.
                let covariance = (&covariance + covariance.t()) * number::<F>(0.5);
                Ok(((mean.clone(), covariance), mean))
            },
        );
        filter.map(Self)
    }

    /// Gives the mean after each measurement of the next block, as `[tracks.., time, n]`. Its tracks must be
    /// those of the earlier blocks.
    #[track_caller]
    pub fn apply<D: HasAxes>(&mut self, measurements: &Array<F, D>) -> Array<F, D> {
        or_panic(self.try_apply(measurements))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<D: HasAxes>(&mut self, measurements: &Array<F, D>) -> Result<Array<F, D>> {
        self.0.try_apply(measurements)?.into_dimensionality()
    }

    /// The latest mean, with the tracks as its leading axes.
    pub fn mean(&self) -> Result<Array<F, IxDyn>> {
        self.0.get(|estimate| &estimate.0)
    }

    /// The latest covariance, likewise.
    pub fn covariance(&self) -> Result<Array<F, IxDyn>> {
        self.0.get(|estimate| &estimate.1)
    }

    /// Replaces the mean of every track, or that of each.
    pub fn set_mean(&mut self, mean: impl Value<Item = F>) -> Result<()> {
        self.0.set(|estimate| &estimate.0, mean)
    }

    /// Replaces the covariance of every track, or that of each.
    pub fn set_covariance(&mut self, covariance: impl Value<Item = F>) -> Result<()> {
        self.0.set(|estimate| &estimate.1, covariance)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}
