//! The anchors that count and put in order. Each reads the one result of an input stage that has no
//! stores, and which it may run any number of times for a flat index. Each gives
//! [`Source::Anchor`](super::Source::Anchor) 0.

use super::Split;
use crate::DType;

/// Running sums along the middle axis of `[outer, len, inner]`, which is the shape of both stages.
/// Each includes its own element. An element reaches no earlier sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scan {
    /// The shape.
    pub split: Split,
    /// `u64`, which wraps, or `f64` or `c64`.
    pub dtype: DType,
}

/// How often each value below `bins` occurs in each row of `[rows, len]`, as `u64` over `[rows, bins]`.
/// Greater values are not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Histogram {
    /// The number of histograms.
    pub rows: usize,
    /// The values in each.
    pub len: usize,
    /// From 1 to [`MOST_BINS`](Self::MOST_BINS).
    pub bins: usize,
    /// The type of the values: `u8` or `u32`.
    pub dtype: DType,
}

impl Histogram {
    /// Leaves values of `u32` that are in no bin.
    pub const MOST_BINS: usize = 1 << 30;
}

/// A stable ascending sort of each row of `[rows, len]`, which is the shape of both stages. -0 comes
/// before +0. NaNs are equal and come last, and may come out as any NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    /// The number of independent rows.
    pub rows: usize,
    /// From 2 to [`LONGEST`](Self::LONGEST).
    pub len: usize,
    /// The type of the input: an integer, `f32` or `f64`.
    pub dtype: DType,
    /// Whether it gives the place in its row that each element came from, as `u32`, and not the element.
    pub gives_places: bool,
    /// Whether only the [`median_places`](Self::median_places) are read, so that others may be out of order.
    pub is_for_median: bool,
}

impl Sort {
    /// The longest row.
    pub const LONGEST: usize = u32::MAX as usize;

    /// The places in a row of `len` that its median needs: the middle two, and the last, which shows a NaN.
    pub fn median_places(len: usize) -> [usize; 3] {
        [(len - 1) / 2, len / 2, len - 1]
    }

    /// The type that it gives.
    pub fn output_type(&self) -> DType {
        if self.gives_places { DType::U32 } else { self.dtype }
    }
}

/// The flat indices at which the input stage's `bool` is true, ascending, as `u64` over `[count]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Find {
    /// The length of the mask.
    pub len: usize,
    /// Exactly how many of its elements are true.
    pub count: usize,
}
