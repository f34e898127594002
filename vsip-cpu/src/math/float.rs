//! What the routines need of `f32` and `f64`.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Shl, Shr, Sub};

/// `f32` or `f64`.
pub trait Float:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The signed integer of the same width.
    type Bits: Copy
        + Ord
        + From<i32>
        + BitAnd<Output = Self::Bits>
        + BitOr<Output = Self::Bits>
        + BitXor<Output = Self::Bits>
        + Shl<u32, Output = Self::Bits>
        + Shr<u32, Output = Self::Bits>;

    const IS_DOUBLE: bool;
    /// The stored bits of the significand.
    const FRACTION_BITS: u32;
    /// The exponent of the largest finite numbers, which is also the bias.
    const MAX_EXPONENT: i32;
    const MIN_POSITIVE: Self;
    const MAX: Self;
    const NAN: Self;
    /// Adding this rounds a small number to an integer, and leaves that in the low bits of the sum.
    const ROUNDER: Self;

    /// The nearest value to `value`.
    fn of(value: f64) -> Self;
    fn widen(self) -> f64;
    fn to_bits(self) -> Self::Bits;
    fn from_bits(bits: Self::Bits) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// 2 to the power of an integer in the range of normal exponents.
    fn power_of_two(exponent: Self) -> Self;
    /// `(m, e)` with `m * 2^e` equal to this positive normal number, and `m` from √½ to √2.
    fn split_exponent(self) -> (Self, Self);

    /// The nearest integer, for magnitudes below a quarter of `ROUNDER`.
    #[inline(always)]
    fn nearest(self) -> Self {
        (self + Self::ROUNDER) - Self::ROUNDER
    }

    /// Clamps, keeping NaN.
    #[inline(always)]
    fn limited_to(self, low: f64, high: f64) -> Self {
        let raised = if self < Self::of(low) { Self::of(low) } else { self };
        if raised > Self::of(high) { Self::of(high) } else { raised }
    }

    /// Sums a power series, constant first. `f32` takes only the first `single_terms`.
    #[inline(always)]
    fn series<const N: usize>(self, coefficients: &[f64; N], single_terms: usize) -> Self {
        let terms = if Self::IS_DOUBLE { N } else { single_terms };
        let mut sum = Self::of(coefficients[terms - 1]);
        for power in (0..terms - 1).rev() {
            sum = sum * self + Self::of(coefficients[power]);
        }
        sum
    }

    /// Like [`series`](Self::series), where `f32` has [its own coefficients](economised).
    #[inline(always)]
    fn series_or<const N: usize, const M: usize>(
        self,
        double: &[f64; N],
        single: &[f64; M],
    ) -> Self {
        if Self::IS_DOUBLE { self.series(double, N) } else { self.series(single, M) }
    }
}

macro_rules! floats {
    ($($float:ident $bits:ident $unsigned:ident),+) => {$(
        impl Float for $float {
            type Bits = $bits;

            const IS_DOUBLE: bool = size_of::<$float>() == 8;
            const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;
            const MAX_EXPONENT: i32 = $float::MAX_EXP - 1;
            const MIN_POSITIVE: Self = $float::MIN_POSITIVE;
            const MAX: Self = $float::MAX;
            const NAN: Self = $float::NAN;
            const ROUNDER: Self = 1.5 / $float::EPSILON;

            #[inline(always)]
            fn of(value: f64) -> Self {
                value as $float
            }
            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }
            #[inline(always)]
            fn to_bits(self) -> $bits {
                $float::to_bits(self) as $bits
            }
            #[inline(always)]
            fn from_bits(bits: $bits) -> Self {
                $float::from_bits(bits as $unsigned)
            }
            #[inline(always)]
            fn abs(self) -> Self {
                $float::abs(self)
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                $float::sqrt(self)
            }
            #[inline(always)]
            fn copysign(self, sign: Self) -> Self {
                $float::copysign(self, sign)
            }
            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                $float::mul_add(self, factor, addend)
            }
            #[inline(always)]
            fn power_of_two(exponent: Self) -> Self {
                let biased = exponent + (Self::ROUNDER + Self::MAX_EXPONENT as $float);
                $float::from_bits(biased.to_bits() << Self::FRACTION_BITS)
            }
            #[inline(always)]
            fn split_exponent(self) -> (Self, Self) {
                let (bits, least) = (self.to_bits(), std::$float::consts::FRAC_1_SQRT_2.to_bits());
                let exponent = (bits.wrapping_sub(least) as $bits >> Self::FRACTION_BITS) as $unsigned;
                let fraction = $float::from_bits(bits.wrapping_sub(exponent << Self::FRACTION_BITS));
                // Below AVX-512 there is no vector conversion from 64-bit integers.
                let shifted = $float::from_bits(Self::ROUNDER.to_bits().wrapping_add(exponent));
                (fraction, shifted - Self::ROUNDER)
            }
        }
    )+};
}

floats!(f32 i32 u32, f64 i64 u64);

/// `1 / n!` for `n = first, first + step, ..`, each times the next power of `sign`, from `sign^1`.
pub const fn inverse_factorials<const N: usize>(first: u32, step: u32, sign: f64) -> [f64; N] {
    let mut coefficients = [0.0; N];
    let (mut term, mut n, mut signed_factorial) = (0, 1, sign);
    while term < N {
        signed_factorial *= n as f64;
        if n == first + step * term as u32 {
            coefficients[term] = 1.0 / signed_factorial;
            signed_factorial *= sign;
            term += 1;
        }
        n += 1;
    }
    coefficients
}

/// `1/3, 1/5, 1/7, ..` times `scale`: what follows the first term in the series of `atan` and `atanh`.
pub const fn inverse_odd_numbers<const N: usize>(scale: f64) -> [f64; N] {
    let mut coefficients = [0.0; N];
    let mut term = 0;
    while term < N {
        coefficients[term] = scale / (2 * term + 3) as f64;
        term += 1;
    }
    coefficients
}

/// Chebyshev's economisation: `M` terms that are nearly the best fit to `series` from 0 to `end`.
pub const fn economised<const N: usize, const M: usize>(
    mut series: [f64; N],
    end: f64,
) -> [f64; M] {
    let mut degree = N - 1;
    while degree >= M {
        // Subtracts the Chebyshev polynomial of that range that has the same highest term.
        let (mut coefficient, mut power) = (series[degree], degree);
        while power > 0 {
            coefficient *= -end * (power * (2 * power - 1)) as f64
                / (2 * (degree + power - 1) * (degree - power + 1)) as f64;
            power -= 1;
            series[power] -= coefficient;
        }
        degree -= 1;
    }
    *series.first_chunk().expect("the series is the longer")
}

/// A constant as a 12-bit head, whose product with any exponent is exact, and the rest.
pub struct SplitConstant {
    pub head: f64,
    pub rest: f64,
}

pub const LN_2: SplitConstant = SplitConstant { head: 0.693115234375, rest: 3.1946184945309415e-5 };
pub const LOG10_2: SplitConstant =
    SplitConstant { head: 0.301025390625, rest: 4.605038981195214e-6 };
