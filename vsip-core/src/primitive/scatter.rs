//! Writes to computed indices.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;
use crate::layout::Split;

/// `target[o, index[i], n] = value[o, i, n]`, where `index` is the fused operand. It has no result.
/// The epilogue computes `value`, over `[outer, count, inner]`, and has no stores of its own.
/// Indices past the axis are dropped. If an index repeats, the last value wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scatter {
    /// The buffer written, dense.
    pub target: usize,
    /// The target's shape.
    pub split: Split,
    /// The number of indices.
    pub count: usize,
}

impl Declare for Scatter {
    fn declare(&self) -> Declaration {
        Declaration {
            operands: smallvec![Operand::fused(DType::U64, self.count)],
            result: Elements::new(DType::U64, 0),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Private,
            cost: 32,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Scatter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "scatter {} indices into buffer{}", self.count, self.target)
    }
}
