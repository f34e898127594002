//! Hyperbolic functions and their inverses, arranged so that nothing cancels.
//! Where an intermediate value overflows they give NaN, which leaves the element to `libm`.

use super::{Float, exp, exp_m1, ln_1p};

#[inline(always)]
pub fn sinh<T: Float>(x: T) -> T {
    let grown = exp_m1(x.abs());
    (T::of(0.5) * (grown + grown / (grown + T::of(1.0)))).copysign(x)
}

#[inline(always)]
pub fn cosh<T: Float>(x: T) -> T {
    let grown = exp(x.abs());
    if grown <= T::MAX { T::of(0.5) * grown + T::of(0.5) / grown } else { T::NAN }
}

#[inline(always)]
pub fn tanh<T: Float>(x: T) -> T {
    let shrunk = exp_m1(T::of(-2.0) * x.abs());
    (shrunk / (shrunk + T::of(2.0))).copysign(x)
}

#[inline(always)]
pub fn asinh<T: Float>(x: T) -> T {
    let (one, square) = (T::of(1.0), x * x);
    ln_1p(x.abs() + square / (one + (one + square).sqrt())).copysign(x)
}

#[inline(always)]
pub fn acosh<T: Float>(x: T) -> T {
    let excess = x - T::of(1.0);
    let result = ln_1p(excess + (excess * (x + T::of(1.0))).sqrt());
    if x >= T::of(1.0) { result } else { T::NAN }
}

#[inline(always)]
pub fn atanh<T: Float>(x: T) -> T {
    let size = x.abs();
    (T::of(0.5) * ln_1p((size + size) / (T::of(1.0) - size))).copysign(x)
}

/// `libm` gives finite results for some large negative arguments.
pub fn acosh_slowly(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}
