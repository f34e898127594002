//! Circular functions, their inverses, and the hypotenuse.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use vsip_core::Complex;

use super::float::{Float, economised, inverse_factorials, inverse_odd_numbers};

const SIN_SERIES: [f64; 8] = inverse_factorials(3, 2, -1.0);
const COS_SERIES: [f64; 8] = inverse_factorials(2, 2, -1.0);
const ATAN_SERIES: [f64; 19] = inverse_odd_numbers(1.0);
/// For negated squares of up to `tan²(π/8)`.
const ATAN_FOR_F32: [f64; 5] = economised(ATAN_SERIES, -0.1716);

/// π/2 as a sum. All parts but the last have 21 bits, so their multiples below 2^32 are exact.
const QUARTER_TURN_FOR_F64: [f64; 6] = [
    1.570796012878418,
    3.139164164167596e-07,
    6.223369259164557e-14,
    2.9127304114676625e-20,
    1.644624610775752e-26,
    1.082856673921914e-32,
];
/// The same with 27 bits.
const QUARTER_TURN_FOR_F32: [f64; 2] = [1.570796325802803, 9.920935796805404e-10];

/// The largest angles for which those sums are precise enough.
const LARGEST_FOR_F64: f64 = (1_u64 << 32) as f64;
const LARGEST_FOR_F32: f64 = (1 << 24) as f64;

/// An angle as a number of quarter turns and a rest of at most π/4.
struct Reduced<T: Float> {
    /// Only the lowest two bits count.
    quarter_turns: T::Bits,
    sin: T,
    cos: T,
}

impl<T: Float> Reduced<T> {
    /// Covers angles up to the largest for its type.
    #[inline(always)]
    fn new(x: T) -> Self {
        // The low bits of this sum are those of the nearest integer, with no conversion that has to saturate.
        let shifted = x.widen() * FRAC_2_PI + f64::ROUNDER;
        let turns = shifted - f64::ROUNDER;
        let (parts, largest): (&[f64], _) = match T::IS_DOUBLE {
            true => (&QUARTER_TURN_FOR_F64, LARGEST_FOR_F64),
            false => (&QUARTER_TURN_FOR_F32, LARGEST_FOR_F32),
        };
        let mut rest = x.widen();
        for part in parts {
            rest -= turns * part;
        }
        let rest = if x.abs() <= T::of(largest) { T::of(rest) } else { T::NAN };
        let square = rest * rest;
        Self {
            quarter_turns: (shifted.to_bits() as i32).into(),
            sin: (rest + rest * square * square.series(&SIN_SERIES, 4)).copysign(rest),
            cos: T::of(1.0) + square * square.series(&COS_SERIES, 4),
        }
    }

    #[inline(always)]
    fn is_odd(&self) -> bool {
        self.quarter_turns & 1.into() != 0.into()
    }

    #[inline(always)]
    fn sine(&self) -> T {
        negated_if_odd(if self.is_odd() { self.cos } else { self.sin }, self.quarter_turns >> 1)
    }

    #[inline(always)]
    fn cosine(&self) -> T {
        let flips = self.quarter_turns >> 1 ^ self.quarter_turns;
        negated_if_odd(if self.is_odd() { self.sin } else { self.cos }, flips)
    }
}

#[inline(always)]
fn negated_if_odd<T: Float>(x: T, flips: T::Bits) -> T {
    T::from_bits(x.to_bits() ^ flips << (8 * size_of::<T>() as u32 - 1))
}

#[inline(always)]
pub fn sin<T: Float>(x: T) -> T {
    Reduced::new(x).sine()
}

#[inline(always)]
pub fn cos<T: Float>(x: T) -> T {
    Reduced::new(x).cosine()
}

#[inline(always)]
pub fn expj<T: Float>(x: T) -> Complex<T> {
    let angle = Reduced::new(x);
    Complex::new(angle.cosine(), angle.sine())
}

#[inline(always)]
pub fn tan<T: Float>(x: T) -> T {
    let angle = Reduced::new(x);
    let (rise, run) = if angle.is_odd() { (-angle.cos, angle.sin) } else { (angle.sin, angle.cos) };
    rise / run
}

/// Covers the origin, and points whose larger coordinate is normal and not close to overflow.
#[inline(always)]
pub fn atan2<T: Float>(y: T, x: T) -> T {
    let zero = T::of(0.0);
    let steep = y.abs() > x.abs();
    let (short, long) = if steep { (x.abs(), y.abs()) } else { (y.abs(), x.abs()) };
    // Past π/8 the angle is measured from the diagonal, so that the series converges quickly.
    let diagonal = short > long * T::of(SQRT_2 - 1.0);
    let (rise, run) = if diagonal { (short - long, short + long) } else { (short, long) };
    let slope = rise / if long == zero { T::of(1.0) } else { run };
    let square = slope * slope;
    let angle = slope - slope * square * (-square).series_or(&ATAN_SERIES, &ATAN_FOR_F32);
    let angle = if diagonal { T::of(FRAC_PI_4) + angle } else { angle };
    let angle = if steep { T::of(FRAC_PI_2) - angle } else { angle };
    let angle = if T::of(1.0).copysign(x) < zero { T::of(PI) - angle } else { angle };
    let covered = (long == zero) | ((long >= T::MIN_POSITIVE) & (long < T::MAX * T::of(0.5)));
    if covered { angle.copysign(y) } else { T::NAN }
}

#[inline(always)]
pub fn atan<T: Float>(x: T) -> T {
    atan2(x, T::of(1.0))
}

/// `sqrt(1 - x²)`, without cancellation near ±1.
#[inline(always)]
fn other_leg<T: Float>(x: T) -> T {
    ((T::of(1.0) - x) * (T::of(1.0) + x)).sqrt()
}

#[inline(always)]
pub fn asin<T: Float>(x: T) -> T {
    atan2(x, other_leg(x))
}

#[inline(always)]
pub fn acos<T: Float>(x: T) -> T {
    atan2(other_leg(x), x)
}

/// Covers the origin, and points whose squares neither overflow nor lose bits that count.
#[inline(always)]
pub fn hypot<T: Float>(x: T, y: T) -> T {
    let sum = x * x + y * y;
    let is_origin = (x.to_bits() | y.to_bits()) << 1 == 0.into();
    let least = if is_origin { T::of(0.0) } else { T::MIN_POSITIVE * T::ROUNDER };
    if (sum >= least) & (sum <= T::MAX) { sum.sqrt() } else { T::NAN }
}
