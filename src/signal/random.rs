//! Random arrays that are a function of a seed and a position.

use ndarray::{Dimension, IntoDimension};
use vsip_core::operations::signal;

use crate::{Array, ComplexPart, Device, Result, Sample, or_panic};

/// A stream of random arrays on the default device, from Philox4x32-10.
///
/// An array is an expression that reads no memory, and fuses into the kernel that uses it. Each element depends only on
/// the seed and its position in the stream, so drawing two arrays gives the values of one that is as long as both.
/// Uniform values have the same bits on every backend, and normal ones agree to rounding. It is not for cryptography.
///
/// ```
/// # use vsip::prelude::*;
/// let mut random = vsip::signal::Random::new(7);
/// let noise: Vector<Complex<f32>> = random.normal(100_000);
/// assert!((noise.norm_sqr().mean().get()? - 1.0).abs() < 0.02);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Random(signal::Random);

debug_as_inner!(Random);

impl Random {
    /// The start of the stream for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(signal::Random::new(seed))
    }

    /// Values from 0 up to but not including 1, in steps of 2^-24 for `f32` and 2^-53 for `f64`.
    #[track_caller]
    pub fn uniform<F: ComplexPart, D: Dimension>(
        &mut self,
        shape: impl IntoDimension<Dim = D>,
    ) -> Array<F, D> {
        or_panic(self.try_uniform(shape))
    }

    /// [`uniform`](Self::uniform), returning the error.
    pub fn try_uniform<F: ComplexPart, D: Dimension>(
        &mut self,
        shape: impl IntoDimension<Dim = D>,
    ) -> Result<Array<F, D>> {
        self.0
            .uniform(&Device::default().context, F::DTYPE, shape.into_dimension().slice())
            .map(Array::wrap)
    }

    /// Gaussian values with mean 0 and variance 1, by the Box-Muller method. Complex ones are circular, with half of
    /// that in each part. The tails reach 7.4 deviations in `f32`, and 9.4 in `f64`.
    #[track_caller]
    pub fn normal<T: Sample, D: Dimension>(
        &mut self,
        shape: impl IntoDimension<Dim = D>,
    ) -> Array<T, D> {
        or_panic(self.try_normal(shape))
    }

    /// [`normal`](Self::normal), returning the error.
    pub fn try_normal<T: Sample, D: Dimension>(
        &mut self,
        shape: impl IntoDimension<Dim = D>,
    ) -> Result<Array<T, D>> {
        self.0
            .normal(&Device::default().context, T::DTYPE, shape.into_dimension().slice())
            .map(Array::wrap)
    }
}
