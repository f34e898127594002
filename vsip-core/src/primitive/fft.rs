//! Fourier transforms.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Primitive, Tile};
use crate::DType;
use crate::kernel::{Stage, Step};
use crate::layout::Split;

/// A transform along the middle axis of `[outer, len, inner]`. The operand and the result have the shape
/// `[outer, n, inner]`, where `n` is the transform's [`input_len`](Transform::input_len) or
/// [`output_len`](Transform::output_len).
///
/// Its bits depend only on these fields and the device, and so are the same alone as in a chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fft {
    /// `len` is the length of the transform, at least 2.
    pub split: Split,
    /// `c32` or `c64`. The real side of a real transform has the type of its parts.
    pub dtype: DType,
    /// The kind.
    pub transform: Transform,
}

impl Fft {
    /// The prologue and the kind of transform of each of `steps`, which must all be FFTs with the
    /// same tile.
    pub fn chain(steps: &[Step]) -> Vec<(&Stage, Transform)> {
        let kind = |step: &Step| match step.primitives[..] {
            [Primitive::Fft(fft)] => fft.transform,
            _ => unreachable!("only transforms have lines for a tile"),
        };
        steps.iter().map(|step| (&step.prologue, kind(step))).collect()
    }
}

/// A discrete Fourier transform of length `n`, with no scaling in either direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transform {
    /// `X[k] = sum of x[t] exp(-2πj k t / n)`.
    Forward,
    /// `x[t] = sum of X[k] exp(+2πj k t / n)`.
    Inverse,
    /// The first `n / 2 + 1` bins of `Forward`, of real samples.
    RealForward,
    /// The real `Inverse` of the Hermitian spectrum that starts with `n / 2 + 1` given bins. The
    /// imaginary parts of bin 0, and of bin `n / 2` if `n` is even, are ignored.
    RealInverse,
}

impl Transform {
    /// The elements that a transform of length `n` reads.
    pub fn input_len(self, n: usize) -> usize {
        if self == Self::RealInverse { n / 2 + 1 } else { n }
    }

    /// The elements that a transform of length `n` gives.
    pub fn output_len(self, n: usize) -> usize {
        if self == Self::RealForward { n / 2 + 1 } else { n }
    }

    /// The type that it reads, in the precision of `dtype`.
    pub fn input_type(self, dtype: DType) -> DType {
        if self == Self::RealForward { dtype.real() } else { dtype.complex() }
    }

    /// The type that it gives, in the precision of `dtype`.
    pub fn output_type(self, dtype: DType) -> DType {
        if self == Self::RealInverse { dtype.real() } else { dtype.complex() }
    }
}

impl Declare for Fft {
    fn declare(&self) -> Declaration {
        let Self { split, dtype, transform } = *self;
        let lines = split.outer * split.inner;
        Declaration {
            operands: smallvec![Operand::fused(
                transform.input_type(dtype),
                lines * transform.input_len(split.len)
            )],
            result: Elements::new(
                transform.output_type(dtype),
                lines * transform.output_len(split.len),
            ),
            state: None,
            tile: Tile::Lines(split, dtype),
            cost: 4 * split.len.ilog2() as usize,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Fft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} fft along the middle of {}: {:?}", self.dtype, self.split, self.transform)
    }
}
