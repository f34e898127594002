//! Counts of small integers.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;

/// How often each value below `bins` occurs in each row of `[rows, len]`, as `u64` over `[rows, bins]`.
/// Greater values are not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Histogram {
    /// The number of histograms.
    pub rows: usize,
    /// The values in each.
    pub len: usize,
    /// From 1 to [`MAX_BINS`](Self::MAX_BINS).
    pub bins: usize,
    /// The type of the values: `u8` or `u32`.
    pub dtype: DType,
}

impl Histogram {
    /// The most bins. It leaves some `u32` values above every bin, to mark elements that are not
    /// counted.
    pub const MAX_BINS: usize = 1 << 30;
}

impl Declare for Histogram {
    fn declare(&self) -> Declaration {
        Declaration {
            operands: smallvec![Operand::fused(self.dtype, self.rows * self.len)],
            result: Elements::new(DType::U64, self.rows * self.bins),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Private,
            cost: 4 * self.len.div_ceil(self.bins),
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, len, bins, dtype } = self;
        write!(f, "histogram of {dtype} [{rows}, {len}] in {bins} bins")
    }
}
