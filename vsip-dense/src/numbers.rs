//! Small functions of single numbers.

use faer::traits::ComplexField;
use faer::traits::math_utils::{abs, min_positive, mul_real, one, recip};

/// `z` over its magnitude, or 1 if it is too small to have a direction.
pub fn phase<T: ComplexField>(z: T) -> T {
    let size = abs(&z);
    if size < min_positive() { one() } else { mul_real(&z, &recip(&size)) }
}

/// A hash of `index`, from -1 to 1. A vector of these is orthogonal to nothing that has a pattern.
pub fn pseudorandom(index: usize) -> f64 {
    let mix = |x: u32| (x ^ (x >> 15)).wrapping_mul(0x9e37_79b9);
    f64::from(mix(mix(mix(index as u32 + 1))) as i32) / -f64::from(i32::MIN)
}

/// `hypot`, without its cost wherever the squares are in range.
pub fn hypot(x: f64, y: f64) -> f64 {
    let squares = x * x + y * y;
    if (1e-290..1e300).contains(&squares) { squares.sqrt() } else { x.hypot(y) }
}
