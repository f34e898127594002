//! Exponentials, as `2^k * e^r` with `|r|` at most `ln(2) / 2`.

use std::f64::consts;

use super::float::{Float, LN_2, LOG10_2, SplitConstant, inverse_factorials};
use super::log2;

const EXP_SERIES: [f64; 12] = inverse_factorials(2, 1, 1.0);

/// `e^r - 1` for a reduced argument.
#[inline(always)]
fn reduced_exp_m1<T: Float>(r: T) -> T {
    r + r * r * r.series(&EXP_SERIES, 6)
}

/// `2^k * e^r`. Scaling in two halves reaches subnormals and infinity with one rounding.
#[inline(always)]
fn assemble<T: Float>(k: T, r: T) -> T {
    let half = (k * T::of(0.5)).nearest();
    (T::of(1.0) + reduced_exp_m1(r)) * T::power_of_two(half) * T::power_of_two(k - half)
}

/// A binary exponent past which every result is zero or infinite.
#[inline(always)]
fn saturation<T: Float>() -> f64 {
    f64::from(T::MAX_EXPONENT) + f64::from(T::FRACTION_BITS) + 3.0
}

/// `(k, x - k * unit)` for the nearest integer `k`, where `unit` is the logarithm of 2.
#[inline(always)]
fn reduce<T: Float>(x: T, unit: SplitConstant) -> (T, T) {
    let whole = unit.head + unit.rest;
    let x = x.limited_to(-saturation::<T>() * whole, saturation::<T>() * whole);
    let k = (x * T::of(1.0 / whole)).nearest();
    (k, x - k * T::of(unit.head) - k * T::of(unit.rest))
}

#[inline(always)]
pub fn exp<T: Float>(x: T) -> T {
    let (k, r) = reduce(x, LN_2);
    assemble(k, r)
}

#[inline(always)]
pub fn exp2<T: Float>(x: T) -> T {
    let x = x.limited_to(-saturation::<T>(), saturation::<T>());
    let k = x.nearest();
    assemble(k, (x - k) * T::of(consts::LN_2))
}

#[inline(always)]
pub fn exp10<T: Float>(x: T) -> T {
    let (k, r) = reduce(x, LOG10_2);
    assemble(k, r * T::of(consts::LN_10))
}

/// Covers results that are not close to overflow.
#[inline(always)]
pub fn exp_m1<T: Float>(x: T) -> T {
    // Below -40 the result is -1 in either precision.
    let (k, r) = reduce(x.limited_to(-40.0, f64::INFINITY), LN_2);
    let scale = T::power_of_two(k);
    let result = (scale * reduced_exp_m1(r) + (scale - T::of(1.0))).copysign(x);
    if k < T::of(T::MAX_EXPONENT.into()) { result } else { T::NAN }
}

/// For `f32`, covers positive bases, by way of `f64`. Nothing wider would do that for `f64`.
#[inline(always)]
pub fn pow<T: Float>(x: T, y: T) -> T {
    let (x, y) = (x.widen(), y.widen());
    T::of(if T::IS_DOUBLE { libm::pow(x, y) } else { pow_in_f64(x, y) })
}

#[inline(always)]
fn pow_in_f64(x: f64, y: f64) -> f64 {
    if x > 0.0 { exp2(y * log2(x)) } else { f64::NAN }
}
