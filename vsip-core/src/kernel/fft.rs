//! The Fourier-transform anchor.

use super::{Split, Stage};
use crate::DType;

/// One or two transforms along the middle axis of `[outer, len, inner]`.
///
/// The first reads the one result of the kernel's input stage, which has no stores. The last gives
/// [`Source::Anchor`](super::Source::Anchor) 0 of the output stage. A stage's flat index runs over
/// `[outer, n, inner]`, where `n` is the transform's [`input_len`](Transform::input_len) or
/// [`output_len`](Transform::output_len).
///
/// The bits of a transform depend only on its kind, the split, the precision and the device, and so are
/// the same alone as in either place of a chain.
#[derive(Clone, Debug, PartialEq)]
pub struct Fft {
    /// `len` is the length of the transforms, at least 2.
    pub split: Split,
    /// `c32` or `c64`. The real side of a real transform has the type of its parts.
    pub dtype: DType,
    /// The transform of the input stage.
    pub first: Transform,
    /// A stage that turns the first transform's output, as its `Source::Anchor` 0, into one result, and
    /// the transform of that. The stage has no stores, and the index type of the others.
    pub then: Option<Box<(Stage, Transform)>>,
}

impl Fft {
    /// The transform whose output the output stage reads.
    pub fn last(&self) -> Transform {
        self.then.as_ref().map_or(self.first, |then| then.1)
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
