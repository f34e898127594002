//! Each reduction as scalar operations on an accumulator state.

use std::marker::PhantomData;
use std::ops::Mul;

use vsip_core::Complex;

use super::states::State;
use crate::math;

/// The position of an element in the sequence being reduced.
#[derive(Clone, Copy)]
pub struct Position {
    /// Its distance along the axis from the first element.
    pub index: u64,
    /// One over the number of elements so far, itself included.
    pub weight: f64,
}

/// A fold that can be done in parts. All methods must be `#[inline(always)]`.
pub trait Folding {
    type Input: Copy;
    type State: State;
    type Output;

    fn start(x: Self::Input) -> Self::State;
    fn add(state: Self::State, x: Self::Input, position: Position) -> Self::State;
    /// Joins two sequences, of which `other` starts `distance` further along the axis.
    fn merge(state: Self::State, other: Self::State, distance: u64) -> Self::State;
    fn finish(state: Self::State) -> Self::Output;
}

/// An associative operation on `T`.
pub trait Operator<T> {
    fn combine(x: T, y: T) -> T;
}

pub struct Sum;
pub struct Product;
pub struct Xor;
pub struct Least;
pub struct Greatest;

macro_rules! operators {
    ($($operator:ident |$x:ident, $y:ident| $value:expr, for $($type:ty),+;)+) => {$($(
        impl Operator<$type> for $operator {
            #[inline(always)]
            fn combine($x: $type, $y: $type) -> $type {
                $value
            }
        }
    )+)+};
}

operators! {
    Sum |x, y| x.wrapping_add(y), for u64;
    Sum |x, y| x + y, for f64;
    Product |x, y| x.wrapping_mul(y), for u64;
    Xor |x, y| x ^ y, for u8, u16, u32, u64;
    Least |x, y| x.min(y), for i8, i16, i32, i64, u8, u16, u32, u64;
    Least |x, y| math::minimum(x, y), for f32, f64;
    Greatest |x, y| x.max(y), for i8, i16, i32, i64, u8, u16, u32, u64;
    Greatest |x, y| math::maximum(x, y), for f32, f64;
}

/// The fold whose state is the result so far.
pub struct Plain<O, T>(PhantomData<(O, T)>);

impl<O: Operator<T>, T: Copy> Folding for Plain<O, T> {
    type Input = T;
    type State = (T,);
    type Output = T;

    #[inline(always)]
    fn start(x: T) -> (T,) {
        (x,)
    }
    #[inline(always)]
    fn add((state,): (T,), x: T, _: Position) -> (T,) {
        (O::combine(state, x),)
    }
    #[inline(always)]
    fn merge((state,): (T,), (other,): (T,), _: u64) -> (T,) {
        (O::combine(state, other),)
    }
    #[inline(always)]
    fn finish((state,): (T,)) -> T {
        state
    }
}

/// A product of floats as a number near 1 and a power of two, so that nothing overflows on the way.
pub struct ScaledProduct<T>(PhantomData<T>);

/// `f64` or `Complex<f64>`.
pub trait Factor: Copy + Mul<Output = Self> {
    /// The magnitude of its larger part.
    fn size(self) -> f64;
    fn map(self, each: impl Fn(f64) -> f64) -> Self;
}

impl Factor for f64 {
    #[inline(always)]
    fn size(self) -> f64 {
        self.abs()
    }
    #[inline(always)]
    fn map(self, each: impl Fn(f64) -> f64) -> Self {
        each(self)
    }
}

impl Factor for Complex<f64> {
    #[inline(always)]
    fn size(self) -> f64 {
        self.re.abs().max(self.im.abs())
    }
    #[inline(always)]
    fn map(self, each: impl Fn(f64) -> f64) -> Self {
        Self::new(each(self.re), each(self.im))
    }
}

impl<T: Factor> Folding for ScaledProduct<T> {
    type Input = T;
    type State = (T, i64);
    type Output = T;

    #[inline(always)]
    fn start(x: T) -> (T, i64) {
        // The limits keep the scale normal. A subnormal number comes within 2^52 of 1, which is
        // near enough.
        let exponent = ((x.size().to_bits() >> 52) as i64 - 1023).clamp(-1022, 1022);
        let scale = f64::from_bits(((1023 - exponent) as u64) << 52);
        (x.map(|part| part * scale), exponent)
    }
    #[inline(always)]
    fn add(state: (T, i64), x: T, _: Position) -> (T, i64) {
        Self::merge(state, Self::start(x), 0)
    }
    #[inline(always)]
    fn merge((x, exponent): (T, i64), (y, other_exponent): (T, i64), _: u64) -> (T, i64) {
        let (product, carry) = Self::start(x * y);
        (product, exponent.wrapping_add(other_exponent).wrapping_add(carry))
    }
    #[inline(always)]
    fn finish((x, exponent): (T, i64)) -> T {
        x.map(|part| libm::ldexp(part, exponent.clamp(-4096, 4096) as i32))
    }
}

/// `F` of a narrower type, which saves a step that would only convert.
pub struct Widened<X, F>(PhantomData<(X, F)>);

impl<X: Copy + Into<F::Input>, F: Folding> Folding for Widened<X, F> {
    type Input = X;
    type State = F::State;
    type Output = F::Output;

    #[inline(always)]
    fn start(x: X) -> F::State {
        F::start(x.into())
    }
    #[inline(always)]
    fn add(state: F::State, x: X, position: Position) -> F::State {
        F::add(state, x.into(), position)
    }
    #[inline(always)]
    fn merge(state: F::State, other: F::State, distance: u64) -> F::State {
        F::merge(state, other, distance)
    }
    #[inline(always)]
    fn finish(state: F::State) -> F::Output {
        F::finish(state)
    }
}

/// The index of the first NaN, or else of the first greatest or least element.
pub struct Extreme<T, const GREATEST: bool>(PhantomData<T>);

impl<T: Copy + PartialOrd, const GREATEST: bool> Extreme<T, GREATEST> {
    #[inline(always)]
    fn beats(x: T, best: T) -> bool {
        let holds = if GREATEST { best >= x } else { best <= x };
        !holds & best.partial_cmp(&best).is_some()
    }
}

impl<T: Copy + PartialOrd, const GREATEST: bool> Folding for Extreme<T, GREATEST> {
    type Input = T;
    type State = (T, u64);
    type Output = u64;

    #[inline(always)]
    fn start(x: T) -> (T, u64) {
        (x, 0)
    }
    #[inline(always)]
    fn add((best, index): (T, u64), x: T, position: Position) -> (T, u64) {
        let wins = Self::beats(x, best);
        (if wins { x } else { best }, if wins { position.index } else { index })
    }
    #[inline(always)]
    fn merge((best, index): (T, u64), (x, own_index): (T, u64), distance: u64) -> (T, u64) {
        let other_index = own_index + distance;
        let wins = Self::beats(x, best) | (!Self::beats(best, x) & (other_index < index));
        (if wins { x } else { best }, if wins { other_index } else { index })
    }
    #[inline(always)]
    fn finish((_, index): (T, u64)) -> u64 {
        index
    }
}

/// Welford's update and Chan's merge. They work on distances from the first element, so that a
/// large mean costs no precision. The state is that element, the count, the mean distance and the
/// result.
pub struct Deviation;

impl Folding for Deviation {
    type Input = f64;
    type State = (f64, f64, f64, f64);
    type Output = f64;

    #[inline(always)]
    fn start(x: f64) -> Self::State {
        (x, 1.0, 0.0, if x.is_finite() { 0.0 } else { f64::NAN })
    }
    #[inline(always)]
    fn add((origin, count, mean, squares): Self::State, x: f64, position: Position) -> Self::State {
        let distance = x - origin;
        let new_mean = mean + (distance - mean) * position.weight;
        (origin, count + 1.0, new_mean, squares + (distance - mean) * (distance - new_mean))
    }
    #[inline(always)]
    fn merge(state: Self::State, other: Self::State, _: u64) -> Self::State {
        let (origin, count, mean, squares) = state;
        let (other_origin, other_count, other_mean, other_squares) = other;
        let (gap, total) = ((other_origin - origin) + (other_mean - mean), count + other_count);
        let shift = gap * (other_count / total);
        (origin, total, mean + shift, squares + other_squares + gap * shift * count)
    }
    #[inline(always)]
    fn finish((.., squares): Self::State) -> f64 {
        squares
    }
}
