//! The table's `strip` routines, written for one element and without branches so that they vectorise.
//!
//! A routine gives NaN for arguments that it does not cover, and [`Scalar`] then recomputes just those
//! elements. None uses a fused multiply-add, so every instruction set gives the same bits.

mod exponential;
mod float;
mod hyperbolic;
mod logarithm;
mod philox;
mod scalar;
#[cfg(test)]
mod tests;
mod trigonometric;

pub use exponential::{exp, exp_m1, exp2, exp10, pow};
pub use float::Float;
pub use hyperbolic::{acosh, asinh, atanh, cosh, sinh, tanh};
pub use logarithm::{ln, ln_1p, log2, log10};
pub use philox::philox;
pub use scalar::Scalar;
pub use trigonometric::{acos, asin, atan, atan2, cos, hypot, sin, tan};

/// The lesser; NaN if either is, and -0 is less than +0.
#[inline(always)]
pub fn minimum<T: Float>(x: T, y: T) -> T {
    // The two choices differ only for zeros and NaN, where a set bit should win.
    let (first, second) = (if x < y { x } else { y }, if y < x { y } else { x });
    T::from_bits(first.to_bits() | second.to_bits())
}

/// The greater; NaN if either is, and +0 is greater than -0.
#[inline(always)]
pub fn maximum<T: Float>(x: T, y: T) -> T {
    -minimum(-x, -y)
}
