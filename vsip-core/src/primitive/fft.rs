//! Fourier transforms.

use std::f64::consts::FRAC_PI_2;
use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Primitive, Tile};
use crate::kernel::{Stage, Step};
use crate::layout::Split;
use crate::{Complex, DType};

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
    /// The complex numbers that hold a line, two real samples to each.
    pub fn points(self) -> usize {
        if self.transform.is_real() { self.split.len / 2 } else { self.split.len }
    }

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

/// The transforms that a device has kernels for, if that is not all. A complex one needs a line that
/// fits, and small factors. A real one is half as many complex points, so its length is even.
#[derive(Clone, Copy, Debug)]
pub struct FftLimits {
    /// The size of the longest line.
    pub line_bytes: usize,
    /// The size of the largest butterfly, and so of any prime factor.
    pub butterfly_bytes: usize,
}

impl FftLimits {
    /// Whether the device has a kernel for it.
    pub fn admits(self, fft: Fft) -> bool {
        let points = fft.points();
        (!fft.transform.is_real() || 2 * points == fft.split.len)
            && (2..=self.longest(fft.dtype)).contains(&points)
            && self.has_radices_for(points, fft.dtype)
    }

    /// The most points in a line.
    pub fn longest(self, dtype: DType) -> usize {
        self.line_bytes / dtype.size()
    }

    /// Whether all the prime factors of `len` have butterflies.
    pub fn has_radices_for(self, mut len: usize, dtype: DType) -> bool {
        for radix in 2..=self.butterfly_bytes / dtype.size() {
            while len.is_multiple_of(radix) {
                len /= radix;
            }
        }
        len == 1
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
    /// Whether one side of it is real.
    pub fn is_real(self) -> bool {
        matches!(self, Self::RealForward | Self::RealInverse)
    }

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

/// `exp(-2πj k / n)`. Whole quarter turns are exact, and leave an angle too small to lose bits.
pub fn root_of_unity(k: usize, n: usize) -> Complex<f64> {
    let quarters = (8 * k + n) / (2 * n);
    let rest = (4 * k) as f64 - (quarters * n) as f64;
    let (sine, cosine) = (FRAC_PI_2 * rest / n as f64).sin_cos();
    (0..quarters).fold(Complex::new(cosine, -sine), |root, _| Complex::new(root.im, -root.re))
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
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Lines(split, if transform.is_real() { dtype.real() } else { dtype }),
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
