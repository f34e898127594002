//! The portable random generator of the VSIPL standard.

use ndarray::{Dimension, IntoDimension};
use vsip_core::operations::signal::{self, Distribution};

use crate::{Array, Device, Result, Sample, or_panic};

/// The random numbers that every VSIPL library gives. Use it to reproduce their results, and [`Random`](super::Random)
/// otherwise: this is the difference of two linear congruential generators, and its normal values are sums of uniform ones.
///
/// An array holds the values that single draws would give, in row-major order and bit for bit, on every backend. It is made
/// on the default device. Past 1,024 elements it is an expression that reads no memory, and fuses into the kernel that uses
/// it.
///
/// ```
/// # use vsip::prelude::*;
/// let mut random = vsip::signal::PortableRandom::new(0);
/// let values: Vector<f32> = random.clone().uniform(100_000);
/// assert_eq!(values.get(0)?, random.next_uniform::<f32>());
/// assert_eq!(values.get(1)?, 0.16779381);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct PortableRandom(signal::PortableRandom);

debug_as_inner!(PortableRandom);

impl PortableRandom {
    /// The start of the only stream for `seed`.
    pub fn new(seed: u32) -> Self {
        or_panic(Self::stream(seed, 1, 1))
    }

    /// The start of stream `id` of `streams`, for parallel use. They count from 1, and `id` is at most 2^22.
    pub fn stream(seed: u32, streams: u32, id: u32) -> Result<Self> {
        signal::PortableRandom::stream(seed, streams, id).map(Self)
    }

    /// Passes over `draws` real uniform values without making them.
    pub fn skip(&mut self, draws: u64) {
        self.0.skip(draws);
    }

    /// A value between 0 and 1, and neither: one draw, or for a complex type one for each part.
    #[inline]
    pub fn next_uniform<T: Sample>(&mut self) -> T {
        or_panic(self.0.value(Distribution::Uniform))
    }

    /// A roughly Gaussian value with mean 0 and variance 1, from 12 draws, or 6 for a complex type.
    #[inline]
    pub fn next_normal<T: Sample>(&mut self) -> T {
        or_panic(self.0.value(Distribution::Normal))
    }

    /// Up to 2^36 values of [`next_uniform`](Self::next_uniform).
    #[track_caller]
    pub fn uniform<T: Sample, D: Dimension>(
        &mut self,
        shape: impl IntoDimension<Dim = D>,
    ) -> Array<T, D> {
        or_panic(self.try_uniform(shape))
    }

    /// [`uniform`](Self::uniform), returning the error.
    pub fn try_uniform<T: Sample, D: Dimension>(
        &mut self,
        shape: impl IntoDimension<Dim = D>,
    ) -> Result<Array<T, D>> {
        let (device, shape) = (Device::default(), shape.into_dimension());
        self.0
            .array(&device.context, Distribution::Uniform, T::DTYPE, shape.slice())
            .map(Array::wrap)
    }

    /// Up to 2^36 values of [`next_normal`](Self::next_normal).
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
        let (device, shape) = (Device::default(), shape.into_dimension());
        self.0
            .array(&device.context, Distribution::Normal, T::DTYPE, shape.slice())
            .map(Array::wrap)
    }
}
