//! Sorted rows.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;

/// A stable ascending sort of each row of `[rows, len]`. -0 comes
/// before +0. NaNs are equal and come last, and may come out as any NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sort {
    /// The number of independent rows.
    pub rows: usize,
    /// From 2 to [`LONGEST`](Self::LONGEST).
    pub len: usize,
    /// The type of the input: an integer, `f32` or `f64`.
    pub dtype: DType,
    /// Whether the result is each element's original index in its row, as `u32`, rather than the
    /// element.
    pub gives_indices: bool,
}

impl Sort {
    /// The longest row.
    pub const LONGEST: usize = u32::MAX as usize;

    /// The type that it gives.
    pub fn output_type(&self) -> DType {
        if self.gives_indices { DType::U32 } else { self.dtype }
    }
}

impl Declare for Sort {
    fn declare(&self) -> Declaration {
        let len = self.rows * self.len;
        Declaration {
            operands: smallvec![Operand::fused(self.dtype, len)],
            result: Elements::new(self.output_type(), len),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Batch(self.rows),
            cost: 8 * self.len.ilog2() as usize,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, len, dtype, gives_indices } = self;
        write!(f, "{}sort {dtype} [{rows}, {len}]", if *gives_indices { "arg" } else { "" })
    }
}
