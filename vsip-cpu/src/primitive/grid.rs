//! Cuts three axes into tiles, which are numbered in row-major order.

use std::array;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Grid {
    pub shape: [usize; 3],
    /// The last tile along an axis may be smaller.
    pub tile: [usize; 3],
}

impl Grid {
    fn counts(self) -> [usize; 3] {
        array::from_fn(|axis| self.shape[axis].div_ceil(self.tile[axis]))
    }

    pub fn count(self) -> usize {
        self.counts().iter().product()
    }

    /// What the tiles cover, if they cut only a `part` of one axis.
    pub fn within(
        mut self,
        axis: usize,
        part: Range<usize>,
    ) -> impl Iterator<Item = [Range<usize>; 3]> {
        self.shape[axis] = part.len();
        (0..self.count()).map(move |number| {
            let mut ranges = self.ranges(number);
            ranges[axis] = part.start + ranges[axis].start..part.start + ranges[axis].end;
            ranges
        })
    }

    /// What tile `number` covers.
    pub fn ranges(self, number: usize) -> [Range<usize>; 3] {
        let [_, rows, columns] = self.counts();
        let at = [number / (rows * columns), number / columns % rows, number % columns];
        array::from_fn(|axis| {
            let start = at[axis] * self.tile[axis];
            start..self.shape[axis].min(start + self.tile[axis])
        })
    }
}
