//! The error function.

use std::f64::consts::FRAC_2_SQRT_PI;

use super::exp;
use super::float::{Float, inverse_factorials};

/// What follows the first term in the series of `erf(x) / x`, in powers of `x²`.
const NEAR_ZERO: [f64; 18] = {
    let (mut coefficients, mut term) = (inverse_factorials(1, 1, -1.0), 0);
    while term < coefficients.len() {
        coefficients[term] *= FRAC_2_SQRT_PI / (2 * term + 3) as f64;
        term += 1;
    }
    coefficients
};

const CENTRE: f64 = 1.75;
/// The Taylor series of `exp(x²) erfc(x)` in `(x - CENTRE) / (x + CENTRE)`.
const TAIL: [f64; 19] = [
    0.2849722347374364,
    -0.45841720930069824,
    0.2246872592661208,
    -0.046605568141584695,
    -0.011122540474029512,
    0.005636963115375133,
    0.001834984225118486,
    -0.0006405053790807814,
    -0.00045789344649895084,
    1.7433313423092467e-6,
    9.65136097982841e-5,
    3.534893678971226e-5,
    -8.157266842023328e-6,
    -1.2457112733177991e-5,
    -3.989545385034514e-6,
    1.2605150913405943e-6,
    1.8069374157944969e-6,
    6.901455688076922e-7,
    -1.1325438985876758e-7,
];

#[inline(always)]
pub fn erf<T: Float>(x: T) -> T {
    // Past 6 the result is 1 in either precision.
    let size = x.abs().limited_to(0.0, 6.0);
    let square = size * size;
    let near = size + size * (T::of(FRAC_2_SQRT_PI - 1.0) + square * square.series(&NEAR_ZERO, 10));
    let ratio = (size - T::of(CENTRE)) / (size + T::of(CENTRE));
    let far = T::of(1.0) - exp(-square) * ratio.series(&TAIL, 8);
    (if size < T::of(1.0) { near } else { far }).copysign(x)
}
