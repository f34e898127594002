//! The indices of a mask's true elements.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;

/// The flat indices at which a fused `bool` is true, ascending, as `u64` over `[count]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Find {
    /// The length of the mask.
    pub len: usize,
    /// Exactly how many of its elements are true.
    pub count: usize,
}

impl Declare for Find {
    fn declare(&self) -> Declaration {
        Declaration {
            operands: smallvec![Operand::fused(DType::Bool, self.len)],
            result: Elements::new(DType::U64, self.count),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Private,
            cost: self.len / self.count.max(1),
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Find {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "find {} indices of {}", self.count, self.len)
    }
}
