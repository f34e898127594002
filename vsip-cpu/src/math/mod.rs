//! The routines of the table's `partial` arms, written for one element and without branches so that
//! they vectorise.
//!
//! A routine gives NaN for arguments that it does not cover, and the `libm` crate then recomputes
//! just those elements, with the same bits on every platform. None uses a fused multiply-add, so
//! every instruction set gives the same bits.

mod erf;
mod exponential;
mod float;
mod hyperbolic;
mod logarithm;
mod philox;
#[cfg(test)]
mod tests;
mod trigonometric;

pub use erf::erf;
pub use exponential::*;
pub use float::Float;
pub use hyperbolic::*;
pub use logarithm::*;
pub use philox::philox;
pub use trigonometric::*;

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
