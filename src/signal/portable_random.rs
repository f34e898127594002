//! The portable random generator of the VSIPL standard.

use std::ops::{Add, Sub};

use ndarray::{Dimension, IntoDimension};
use num_complex::Complex;
use vsip_core::graph::Node;
use vsip_core::layout::element_count;
use vsip_core::op::Op;
use vsip_core::{DType, Element, Literal, fail};

use super::congruential::Step;
use super::number;
use crate::{Array, Axis, Float, Result, Sample, Vector, or_panic, try_concatenate};

const FIRST: Step = Step { multiplier: 1_664_525, addend: 1_013_904_223 };
const SECOND_MULTIPLIER: u32 = 69_069;
/// The draws after which both generators would repeat. The second is then moved on by one.
const LAP: u64 = 1 << 32;
/// The last stream, whose prime is sieved in well under a second.
const LAST_STREAM: u32 = 1 << 22;
const LONGEST: usize = 1 << 36;
/// Up to this many values are quicker to draw than their expression is to plan.
const MOST_DRAWN_AT_ONCE: usize = 1024;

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PortableRandom {
    first: u32,
    second: u32,
    second_step: Step,
    /// The draws so far.
    position: u64,
}

impl PortableRandom {
    /// The start of the only stream for `seed`.
    pub fn new(seed: u32) -> Self {
        or_panic(Self::stream(seed, 1, 1))
    }

    /// The start of stream `id` of `streams`, for parallel use. They count from 1, and `id` is at most 2^22.
    pub fn stream(seed: u32, streams: u32, id: u32) -> Result<Self> {
        let last = streams.min(LAST_STREAM);
        if !(1..=last).contains(&id) {
            fail!(InvalidArgument, "a stream's id must be from 1 to {last}, not {id}");
        }
        Ok(Self {
            first: FIRST.repeated(u32::MAX / streams * (id - 1)).after(seed),
            second: 1,
            second_step: Step { multiplier: SECOND_MULTIPLIER, addend: odd_prime(id as usize) },
            position: 0,
        })
    }

    /// Passes over `draws` real uniform values without making them.
    pub fn skip(&mut self, draws: u64) {
        self.position = self.position.wrapping_add(draws);
        self.first = FIRST.repeated(draws as u32).after(self.first);
        self.second = self.second_step.repeated(self.position as u32).after(self.lap_start());
    }

    /// A value between 0 and 1, and neither: one draw, or for a complex type one for each part.
    #[inline]
    pub fn next_uniform<T: Sample>(&mut self) -> T {
        self.value(Law::Uniform)
    }

    /// A roughly Gaussian value with mean 0 and variance 1, from 12 draws, or 6 for a complex type.
    #[inline]
    pub fn next_normal<T: Sample>(&mut self) -> T {
        self.value(Law::Normal)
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
        self.array(Law::Uniform, shape.into_dimension())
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
        self.array(Law::Normal, shape.into_dimension())
    }

    /// The state of the second generator when this lap began.
    fn lap_start(&self) -> u32 {
        ((self.position / LAP) as u32).wrapping_add(1)
    }

    #[inline]
    fn word(&mut self) -> u32 {
        (self.first, self.second) = (FIRST.after(self.first), self.second_step.after(self.second));
        let word = self.first.wrapping_sub(self.second);
        self.position = self.position.wrapping_add(1);
        if self.position.is_multiple_of(LAP) {
            self.second = self.lap_start();
        }
        word
    }

    #[inline]
    fn value<T: Sample>(&mut self, law: Law) -> T {
        fn join<F: Element, T: Element>((re, im): (F, Option<F>)) -> T
        where
            Complex<F>: Element,
        {
            im.map_or(Literal::new(re), |im| Literal::new(Complex::new(re, im))).get()
        }
        if T::Real::DTYPE == DType::F32 {
            let draw = || (self.word() >> 8 | 1) as f32 / (1 << 24) as f32;
            join::<f32, T>(law.parts(T::DTYPE, draw, f32::from))
        } else {
            let draw = || (f64::from(self.word()) + 0.5) / LAP as f64;
            join::<f64, T>(law.parts(T::DTYPE, draw, f64::from))
        }
    }

    fn array<T: Sample, D: Dimension>(&mut self, law: Law, shape: D) -> Result<Array<T, D>> {
        let mut left = element_count(shape.slice())?;
        if left <= MOST_DRAWN_AT_ONCE {
            return Array::from_shape_vec(shape, (0..left).map(|_| self.value(law)).collect());
        }
        if left > LONGEST {
            fail!(Shape, "a portable random array has at most 2^36 elements, not {left}");
        }
        // The closed forms hold within a lap. A value whose draws are in two is a piece of its own.
        let mut pieces = Vec::new();
        while left > 0 {
            let within_lap = ((LAP - self.position % LAP) / law.draws(T::DTYPE)) as usize;
            let piece = match within_lap.min(left) {
                0 => Vector::try_full(1, self.value::<T>(law))?,
                len => self.expression(law, len)?,
            };
            left -= piece.len();
            pieces.push(piece);
        }
        let whole =
            if let [only] = &pieces[..] { only } else { &try_concatenate(Axis(0), &pieces)? };
        whole.try_reshape(shape)
    }

    /// The next `len` values, which lie in one lap.
    fn expression<T: Sample>(&mut self, law: Law, len: usize) -> Result<Vector<T>> {
        let (draws, second_step) = (law.draws(T::DTYPE), self.second_step);
        let mut first = FIRST.repeated(draws as u32).states(self.first, len)?;
        let mut second = second_step.repeated(draws as u32).states(self.second, len)?;
        self.skip(draws * len as u64);
        let draw = || {
            (first, second) = (FIRST.after_each(&first), second_step.after_each(&second));
            fractions::<T::Real>(&first - &second)
        };
        match law.parts(T::DTYPE, draw, |constant| Vector::full(len, number(constant.into()))) {
            (re, Some(im)) => Node::apply(Op::MakeComplex, [re.node, im.node]).map(Array::wrap),
            (re, None) => Ok(Array::wrap(re.node)),
        }
    }
}

#[derive(Clone, Copy)]
enum Law {
    Uniform,
    Normal,
}

impl Law {
    /// The draws that one value takes.
    fn draws(self, dtype: DType) -> u64 {
        match (self, dtype.is_complex()) {
            (Self::Uniform, false) => 1,
            (Self::Uniform, true) => 2,
            (Self::Normal, false) => 12,
            (Self::Normal, true) => 6,
        }
    }

    /// The real and any imaginary part of a value. Numbers and arrays share this, so that they round alike.
    #[inline]
    fn parts<V: Add<Output = V> + Sub<Output = V> + Clone>(
        self,
        dtype: DType,
        mut draw: impl FnMut() -> V,
        constant: impl Fn(u8) -> V,
    ) -> (V, Option<V>) {
        let mut sum = |terms: usize| (1..terms).fold(draw(), |sum, _| sum + draw());
        match (self, dtype.is_complex()) {
            (Self::Uniform, is_complex) => (sum(1), is_complex.then(|| sum(1))),
            (Self::Normal, false) => (constant(6) - sum(12), None),
            (Self::Normal, true) => {
                let (early, late) = (sum(3), sum(3));
                (constant(3) - (early.clone() + late.clone()), Some(early - late))
            }
        }
    }
}

/// Each word as a fraction that is exact in `F`.
fn fractions<F: Float>(words: Vector<u32>) -> Vector<F> {
    if F::DTYPE == DType::F32 {
        (words >> 8 | 1).cast::<F>() * number::<F>(0.5_f64.powi(24))
    } else {
        (words.cast::<F>() + number::<F>(0.5)) * number::<F>(0.5_f64.powi(32))
    }
}

/// 3, 5, 7, 11 and so on, for `rank` from 1.
fn odd_prime(rank: usize) -> u32 {
    // Place `k` stands for `2k + 1`. From the second on, the `n`th prime is below `2n * ilog2(n)`.
    let mut is_composite = vec![false; (rank + 1) * (rank + 1).ilog2() as usize];
    let mut primes = (1..is_composite.len()).filter_map(|place| {
        let odd = 2 * place + 1;
        (!is_composite[place]).then(|| {
            is_composite.iter_mut().skip(odd * odd / 2).step_by(odd).for_each(|mark| *mark = true);
            odd as u32
        })
    });
    primes.nth(rank - 1).expect("the sieve is long enough")
}
