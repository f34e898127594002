//! Reductions of sliding windows.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Fold, Operand, Tile};
use crate::DType;
use crate::layout::Split;

/// Folds each run of `width` along the middle axis of `[outer, len, inner]`, to give
/// `[outer, len - width + 1, inner]`.
///
/// A result is made from the elements of its own window alone, so nothing is ever subtracted. Their
/// order depends only on `width` and on where the window starts along the axis. So the other axes
/// may be arranged in any way, and the bits stay the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sliding {
    /// The shape of the signal.
    pub split: Split,
    /// From [`NARROWEST`](Self::NARROWEST) to the length of the axis.
    pub width: usize,
    /// `Sum`, `Min`, `Max` or `Deviation`.
    pub fold: Fold,
    /// A type that the fold takes, other than `bool`.
    pub dtype: DType,
}

impl Sliding {
    /// The narrowest window.
    pub const NARROWEST: usize = 5;

    /// The windows along the axis.
    pub fn count(&self) -> usize {
        self.split.len + 1 - self.width
    }
}

impl Declare for Sliding {
    fn declare(&self) -> Declaration {
        let results = Split { len: self.count(), ..self.split };
        Declaration {
            operands: smallvec![Operand::fused(self.dtype, self.split.element_count())],
            result: Elements::new(self.dtype, results.element_count()),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Batch(self.split.outer),
            cost: 16,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Sliding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { split, width, dtype, .. } = self;
        let fold = format!("{:?}", self.fold).to_lowercase();
        write!(f, "slide {width} along the middle of {split}: {fold} of {dtype}")
    }
}
