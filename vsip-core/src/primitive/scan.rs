//! Running sums.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;
use crate::layout::Split;

/// Inclusive prefix sums along the middle axis of `[outer, len, inner]`. No element affects an
/// earlier sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scan {
    /// The shape.
    pub split: Split,
    /// `u64`, which wraps, or `f64` or `c64`.
    pub dtype: DType,
}

impl Declare for Scan {
    fn declare(&self) -> Declaration {
        let len = self.split.element_count();
        Declaration {
            operands: smallvec![Operand::fused(self.dtype, len)],
            result: Elements::new(self.dtype, len),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Batch(self.split.outer),
            cost: 4,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "running {} sums along the middle of {}", self.dtype, self.split)
    }
}
