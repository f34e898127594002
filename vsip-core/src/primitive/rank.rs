//! Order statistics of windows, and of rows.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;

/// One order statistic of each window of `[images, rows, columns]`, in the order of a [`Sort`](super::Sort). A
/// row that overlaps no other is a window too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rank {
    /// A window lies in one image, and has at least 2 elements. Only [long rows](Self::long_rows) have
    /// more than [`LARGEST`](Self::LARGEST).
    pub axes: [WindowAxis; 3],
    /// An integer, `f32` or `f64`.
    pub dtype: DType,
    /// What it gives.
    pub statistic: Statistic,
}

/// What is taken from a sorted window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Statistic {
    /// The element at this index.
    Index(usize),
    /// The mean of the middle two, without overflow, and rounded down for integers. NaN if any
    /// element is.
    Median,
}

/// How windows lie along one axis, which they cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WindowAxis {
    /// The number of windows.
    pub count: usize,
    /// The elements of each.
    pub width: usize,
    /// From the start of one to that of the next: at most the width.
    pub hop: usize,
}

impl WindowAxis {
    /// An axis of `count` elements, which no window extends along.
    pub fn separate(count: usize) -> Self {
        Self { count, width: 1, hop: 1 }
    }

    /// The elements that `count` windows in a row cover.
    pub fn span(self, count: usize) -> usize {
        (count - 1) * self.hop + self.width
    }

    /// How many windows to a tile, so that equal tiles span at most `room`, which holds one window.
    fn share(self, room: usize) -> usize {
        self.count.div_ceil(self.count.div_ceil((room - self.width) / self.hop + 1))
    }
}

impl Rank {
    /// The most elements in a window that overlaps others.
    pub const LARGEST: usize = 1 << 28;
    /// A longer row is worth sharing among many threads.
    pub const LONGEST_SHORT_ROW: usize = 2048;

    /// The number and the length of the windows, if they are whole rows that are not short.
    pub fn long_rows(&self) -> Option<[usize; 2]> {
        let [images, rows, columns] = self.axes;
        (rows.width == 1 && columns.count == 1 && columns.width > Self::LONGEST_SHORT_ROW)
            .then_some([images.count * rows.count, columns.width])
    }

    /// The axis of independent signals: the images, or the rows of the only one.
    pub fn batch_axis(&self) -> usize {
        usize::from(self.axes[0].count == 1 && self.axes[1].width == 1)
    }

    /// The elements in a window.
    pub fn area(&self) -> usize {
        self.axes[1].width * self.axes[2].width
    }

    /// The shape of the signal.
    pub fn lens(&self) -> [usize; 3] {
        self.axes.map(|axis| axis.span(axis.count))
    }

    /// The axis along which a window is longest, and then the other.
    pub fn along_and_across(&self) -> [usize; 2] {
        if self.axes[1].width > self.axes[2].width { [1, 2] } else { [2, 1] }
    }

    /// The indices in a sorted window that the result depends on, in ascending order. Those of a
    /// median are the middle two and the last, which is NaN if any element is.
    pub fn indices(&self) -> [usize; 3] {
        match self.statistic {
            Statistic::Index(index) => [index; 3],
            Statistic::Median => [(self.area() - 1) / 2, self.area() / 2, self.area() - 1],
        }
    }

    /// The windows along each axis of the tile that needs the least reading in all. It spans at most
    /// `room` elements, which is at least the area. Starting on a part of a row costs as much as
    /// reading `row_cost` elements.
    pub fn tile(&self, room: usize, row_cost: usize) -> [usize; 3] {
        let [images, rows, columns] = self.axes;
        let tallest = room / columns.width;
        let taller =
            |&height: &usize| (height < tallest).then(|| (height + 1 + height / 8).min(tallest));
        let with_height = |height: usize| {
            let down = rows.share(height);
            [down, columns.share(room / rows.span(down))]
        };
        let cost = |&[down, across]: &[usize; 2]| {
            let tiles = rows.count.div_ceil(down) * columns.count.div_ceil(across);
            let row = columns.span(across) + if across < columns.count { row_cost } else { 0 };
            tiles.saturating_mul(rows.span(down) * row + room / 16)
        };
        let tiles = std::iter::successors(Some(rows.width), taller).map(with_height);
        let [down, across] = tiles.min_by_key(cost).expect("there is a first");
        [images.share(room / (rows.span(down) * columns.span(across))), down, across]
    }
}

impl Declare for Rank {
    fn declare(&self) -> Declaration {
        Declaration {
            operands: smallvec![Operand::fused(self.dtype, self.lens().iter().product())],
            result: Elements::new(self.dtype, self.axes.iter().map(|axis| axis.count).product()),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Batch(self.axes[self.batch_axis()].count),
            cost: 8 * self.area().min(64),
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.statistic {
            Statistic::Index(index) => write!(f, "rank {index}")?,
            Statistic::Median => write!(f, "median")?,
        }
        let [_, rows, columns] = self.axes;
        let (window, hops) = ([rows.width, columns.width], [rows.hop, columns.hop]);
        write!(f, " of each {window:?}, at hops of {hops:?}, in {} {:?}", self.dtype, self.lens())
    }
}
