//! Random arrays that are a function of a seed and a position.

use std::f64::consts::TAU;

use ndarray::{Dimension, IntoDimension};
use vsip_core::graph::Node;
use vsip_core::layout::element_count;
use vsip_core::op::Op;
use vsip_core::{DType, Literal};

use super::number;
use crate::{Array, ComplexPart, Float, Result, Sample, Vector, or_panic};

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random {
    seed: u64,
    /// The 64-bit words drawn so far.
    position: u64,
}

impl Random {
    /// The start of the stream for `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, position: 0 }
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
        let shape = shape.into_dimension();
        let [words] = self.draw(element_count(shape.slice())?)?;
        let bits = if F::DTYPE == DType::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        fraction::<F>(&words, bits).try_reshape(shape)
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
        let shape = shape.into_dimension();
        let len = element_count(shape.slice())?;
        // Small floats are fine-grained, so every bit of a chance carries the tail further. None is 0.
        let (chance, turn): (Vector<T::Real>, Vector<T::Real>) = if T::DTYPE.real() == DType::F32 {
            let [word] = self.draw(len)?;
            (fraction(&(&word | 1 << 24), 40), fraction(&(word << 40), 24))
        } else {
            let [first, second] = self.draw(len)?;
            (fraction(&(first | 1), 64), fraction(&second, 64))
        };
        let angle = turn * number::<T::Real>(TAU);
        let radius = (chance.ln()
            * number::<T::Real>(if T::DTYPE.is_complex() { -1.0 } else { -2.0 }))
        .sqrt();
        let values = match T::DTYPE.is_complex() {
            true => Node::apply(Op::Polar, [radius.node, angle.node])?,
            false => (radius * angle.cos()).node,
        };
        values.reshape(shape.slice()).map(Array::wrap)
    }

    /// `N` words for each of `len` elements.
    fn draw<const N: usize>(&mut self, len: usize) -> Result<[Vector<u64>; N]> {
        let counters = Vector::try_ramp(self.position, N as u64, len)?;
        self.position = self.position.wrapping_add((N * len) as u64);
        let key = counters.node.scalar(Literal::new(self.seed));
        Ok(std::array::from_fn(|word| {
            let counters = if word == 0 { counters.clone() } else { &counters + word as u64 };
            Array::wrap(or_panic(Node::apply(Op::Philox, [counters.node, key.clone()])))
        }))
    }
}

/// The leading `bits` of each word, as a binary fraction.
fn fraction<F: Float>(words: &Vector<u64>, bits: u32) -> Vector<F> {
    (words >> u64::from(64 - bits)).cast::<F>() * number::<F>(0.5_f64.powi(bits as i32))
}
