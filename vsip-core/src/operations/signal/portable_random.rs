//! The portable random generator of the VSIPL standard.

use std::ops::{Add, Sub};

use super::congruential::Step;
use crate::graph::Node;
use crate::layout::element_count;
use crate::op::Op;
use crate::operations::expressions::{add, sub, with_number};
use crate::operations::recurrence::check_not_tracing;
use crate::operations::types::Class;
use crate::{Complex, Context, DType, Element, Literal, Result, fail, match_class};

const FIRST: Step = Step { multiplier: 1_664_525, addend: 1_013_904_223 };
const SECOND_MULTIPLIER: u32 = 69_069;
/// The draws after which both generators would repeat. The second is then moved on by one.
const PERIOD: u64 = 1 << 32;
/// The last stream, whose prime is sieved in well under a second.
const MAX_STREAM: u32 = 1 << 22;
const MAX_LEN: usize = 1 << 36;
/// Up to this many values are quicker to draw than their expression is to plan.
const MAX_HOST_LEN: usize = 1024;

/// The difference of two linear congruential generators. An array holds the values that single draws would give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PortableRandom {
    first: u32,
    second: u32,
    second_step: Step,
    /// The draws so far.
    position: u64,
}

impl PortableRandom {
    /// The start of stream `id` of `streams`, for parallel use. They count from 1, and `id` is at most 2^22.
    pub fn stream(seed: u32, streams: u32, id: u32) -> Result<Self> {
        let last = streams.min(MAX_STREAM);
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
        self.second = self.second_step.repeated(self.position as u32).after(self.period_start());
    }

    /// The state of the second generator when this period began.
    fn period_start(&self) -> u32 {
        ((self.position / PERIOD) as u32).wrapping_add(1)
    }

    #[inline]
    fn word(&mut self) -> u32 {
        (self.first, self.second) = (FIRST.after(self.first), self.second_step.after(self.second));
        let word = self.first.wrapping_sub(self.second);
        self.position = self.position.wrapping_add(1);
        if self.position.is_multiple_of(PERIOD) {
            self.second = self.period_start();
        }
        word
    }

    /// The next value, which is an `f32`, an `f64` or complex.
    #[inline]
    pub fn value<T: Element>(&mut self, distribution: Distribution) -> Result<T> {
        Class::Sample.check(T::DTYPE, "portable random values")?;
        Ok(self.draw(distribution))
    }

    #[inline]
    fn draw<T: Element>(&mut self, distribution: Distribution) -> T {
        fn join<F: Element, T: Element>((re, im): (F, Option<F>)) -> T
        where
            Complex<F>: Element,
        {
            im.map_or(Literal::new(re), |im| Literal::new(Complex::new(re, im))).get()
        }
        if T::Real::DTYPE == DType::F32 {
            let draw = || (self.word() >> 8 | 1) as f32 / (1 << 24) as f32;
            join::<f32, T>(distribution.parts(T::DTYPE, draw, f32::from))
        } else {
            let draw = || (f64::from(self.word()) + 0.5) / PERIOD as f64;
            join::<f64, T>(distribution.parts(T::DTYPE, draw, f64::from))
        }
    }

    /// Up to 2^36 of the next values, in row-major order.
    pub fn array(
        &mut self,
        context: &Context,
        distribution: Distribution,
        dtype: DType,
        shape: &[usize],
    ) -> Result<Node> {
        check_not_tracing("a `PortableRandom`")?;
        Class::Sample.check(dtype, "portable random values")?;
        let mut left = element_count(shape)?;
        if left <= MAX_HOST_LEN {
            let drawn = match_class!(float | complex, dtype, T => {
                Node::from_vec(context, shape, (0..left).map(|_| self.draw::<T>(distribution)).collect())
            });
            return drawn.expect("the type has been checked");
        }
        if left > MAX_LEN {
            fail!(Shape, "a portable random array has at most 2^36 elements, not {left}");
        }
        // The closed forms hold within a period. A value whose draws are in two is a piece of its own.
        let mut pieces = Vec::new();
        while left > 0 {
            let within_period =
                ((PERIOD - self.position % PERIOD) / distribution.draws(dtype)) as usize;
            let piece = match within_period.min(left) {
                0 => {
                    let value = match_class!(float | complex, dtype, T => Literal::new(self.draw::<T>(distribution)));
                    Node::constant(context, value.expect("the type has been checked"), &[1])?
                }
                len => self.expression(context, distribution, dtype, len)?,
            };
            left -= piece.len();
            pieces.push(piece);
        }
        Node::concatenate(0, &pieces)?.reshape(shape)
    }

    /// The next `len` values, which lie in one period.
    fn expression(
        &mut self,
        context: &Context,
        distribution: Distribution,
        dtype: DType,
        len: usize,
    ) -> Result<Node> {
        let (draws, second_step) = (distribution.draws(dtype), self.second_step);
        let mut first = FIRST.repeated(draws as u32).states(context, self.first, len)?;
        let mut second = second_step.repeated(draws as u32).states(context, self.second, len)?;
        self.skip(draws * len as u64);
        let mut draw = || {
            (first, second) = (FIRST.after_each(&first)?, second_step.after_each(&second)?);
            fractions(&sub(&first, &second)?, dtype.real())
        };
        let constant = |value: u8| {
            Lazy(Node::constant(context, Literal::from_f64(value.into(), dtype.real()), &[len]))
        };
        match distribution.parts(dtype, || Lazy(draw()), constant) {
            (Lazy(re), Some(Lazy(im))) => Node::apply(Op::MakeComplex, [re?, im?]),
            (Lazy(re), None) => re,
        }
    }
}

/// The kinds of value that a [`PortableRandom`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distribution {
    /// Between 0 and 1, and neither.
    Uniform,
    /// Roughly Gaussian, with mean 0 and variance 1: a sum of uniform values.
    Normal,
}

impl Distribution {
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

/// A node with the two operators that [`Distribution::parts`] needs.
#[derive(Clone)]
struct Lazy(Result<Node>);

impl Add for Lazy {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.and_then(|left| add(&left, &other.0?)))
    }
}

impl Sub for Lazy {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.and_then(|left| sub(&left, &other.0?)))
    }
}

/// Each `u32` word as a fraction that is exact in `dtype`.
fn fractions(words: &Node, dtype: DType) -> Result<Node> {
    if dtype == DType::F32 {
        let odd = with_number(Op::Or, &with_number(Op::Shr, words, 8.0)?, 1.0)?;
        with_number(Op::Mul, &odd.cast(dtype), 0.5_f64.powi(24))
    } else {
        with_number(Op::Mul, &with_number(Op::Add, &words.cast(dtype), 0.5)?, 0.5_f64.powi(32))
    }
}

/// 3, 5, 7, 11 and so on, for `rank` from 1.
fn odd_prime(rank: usize) -> u32 {
    // Index `k` stands for `2k + 1`. From the second on, the `n`th prime is below `2n * ilog2(n)`.
    let mut is_composite = vec![false; (rank + 1) * (rank + 1).ilog2() as usize];
    let mut primes = (1..is_composite.len()).filter_map(|index| {
        let odd = 2 * index + 1;
        (!is_composite[index]).then(|| {
            is_composite.iter_mut().skip(odd * odd / 2).step_by(odd).for_each(|mark| *mark = true);
            odd as u32
        })
    });
    primes.nth(rank - 1).expect("the sieve is long enough")
}
