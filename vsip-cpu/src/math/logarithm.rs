//! Logarithms, from `x = m * 2^e` with `m` near 1.

use std::f64::consts;

use super::float::{Float, LN_2, LOG10_2, SplitConstant, economised, inverse_odd_numbers};

const TWICE_ATANH_SERIES: [f64; 10] = inverse_odd_numbers(2.0);
/// For squares of up to `((√2 - 1) / (√2 + 1))²`.
const TWICE_ATANH_FOR_F32: [f64; 3] = economised(TWICE_ATANH_SERIES, 0.0295);

/// The logarithm to the base in which that of 2 is `of_two` and that of `e` is `of_e`.
/// Covers zero and positive normal numbers.
#[inline(always)]
fn logarithm<T: Float>(x: T, of_two: SplitConstant, of_e: f64) -> T {
    let (m, e) = x.split_exponent();
    // ln(m) = 2 atanh(s), and 2s = f - sf, which keeps the exact `f` as the leading term.
    let f = m - T::of(1.0);
    let s = f / (m + T::of(1.0));
    let square = s * s;
    let ln_m = f - s * (f - square * square.series_or(&TWICE_ATANH_SERIES, &TWICE_ATANH_FOR_F32));
    let result = e * T::of(of_two.head) + (e * T::of(of_two.rest) + ln_m * T::of(of_e));
    let outside = if x == T::of(0.0) { T::of(f64::NEG_INFINITY) } else { T::NAN };
    if (x >= T::MIN_POSITIVE) & (x <= T::MAX) { result } else { outside }
}

#[inline(always)]
pub fn ln<T: Float>(x: T) -> T {
    logarithm(x, LN_2, 1.0)
}

#[inline(always)]
pub fn log2<T: Float>(x: T) -> T {
    logarithm(x, SplitConstant { head: 1.0, rest: 0.0 }, consts::LOG2_E)
}

#[inline(always)]
pub fn log10<T: Float>(x: T) -> T {
    logarithm(x, LOG10_2, consts::LOG10_E)
}

#[inline(always)]
pub fn ln_1p<T: Float>(x: T) -> T {
    let sum = T::of(1.0) + x;
    let lost = x - (sum - T::of(1.0));
    (ln(sum) + lost / sum).copysign(x)
}
