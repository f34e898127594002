//! How a kernel of several phases is cut into pieces that stay in cache or on the chip.

use std::ops::Range;

use crate::layout::Split;
use crate::primitive::Elements;

/// A reduction across the tiles of a kernel.
#[derive(Clone, Copy)]
pub struct FoldedTiles {
    /// Of the reduction.
    pub split: Split,
    /// The tiles that lie side by side in each of its rows.
    pub abreast: usize,
}

impl FoldedTiles {
    /// Those that one tile has.
    pub fn columns(self) -> usize {
        self.split.inner / self.abreast
    }
}

/// Cuts a kernel into independent tiles, each of which goes through all the phases in turn.
///
/// The flat indices of every stage are cut into equal runs, one for each tile. No phase has a
/// [private tile](crate::primitive::Tile::Private), and a tile has whole lines of each transform and
/// of each reduction, whole channels of each filter, and whole problems of each batch. The one
/// exception is a last phase that [folds the tiles](super::Kernel::folded_tiles).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tiling {
    /// At least 2, unless there are segments.
    pub tiles: usize,
    /// What one tile holds of each *local*: a buffer that one phase fills and later ones read, and
    /// that never exists whole. Locals are numbered after the buffer arguments. A stage indexes one
    /// as if it were whole, but reaches only the run of its own tile.
    pub locals: Vec<Elements>,
    /// How to take a tile a part at a time, if it is too large to hold.
    pub segments: Option<Segments>,
}

/// Cuts each tile into *periods*, through which all the phases advance together. A *segment* is any
/// run of periods.
///
/// A phase has *rows*: the elements of a map, the outputs of a filter, or the outer axis of a
/// transform or a reduction. The rows of a segment read only those that the same segment has of each
/// local. Neighbouring segments share their *halos*, and a phase that has one stores only to locals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Segments {
    /// Enough to reach the last row of every phase.
    pub periods: usize,
    /// One for each phase.
    pub windows: Vec<Window>,
    /// The phase that fills each local. Each of its rows fills an equal run, in order.
    pub producers: Vec<usize>,
}

/// The rows that the segments of a tile have of one phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    /// In a tile.
    pub rows: usize,
    /// In a period.
    pub rate: usize,
    /// Added to a segment's first row, and to its end. The second is no less than the first.
    pub halo: [isize; 2],
}

impl Window {
    /// The rows that these periods have.
    pub fn range(&self, periods: &Range<usize>) -> Range<usize> {
        let [start, end] =
            self.bounds(periods).map(|row| row.clamp(0, self.rows as isize) as usize);
        start..end
    }

    /// The rows that neighbouring segments share.
    pub fn overlap(&self) -> usize {
        self.halo[1].abs_diff(self.halo[0])
    }

    /// Whether these are the first periods to have the last row. A filter saves its history there.
    pub fn finishes(&self, periods: &Range<usize>) -> bool {
        let [earlier, end] = [periods.start, periods.end].map(|end| self.bounds(&(0..end))[1]);
        (periods.start == 0 || earlier < self.rows as isize) && end >= self.rows as isize
    }

    fn bounds(&self, periods: &Range<usize>) -> [isize; 2] {
        [
            (periods.start * self.rate) as isize + self.halo[0],
            (periods.end * self.rate) as isize + self.halo[1],
        ]
    }
}

impl Tiling {
    /// The window of the phase that fills a local, and the elements in each of its rows.
    pub fn local_window(&self, local: usize) -> Option<(Window, usize)> {
        let Segments { windows, producers, .. } = self.segments.as_ref()?;
        let window = windows[producers[local]];
        Some((window, self.locals[local].len / window.rows))
    }

    /// The bytes that a period adds to a local, if there are segments.
    pub fn period_bytes(&self) -> impl Iterator<Item = usize> {
        self.locals.iter().enumerate().filter_map(|(number, local)| {
            let (window, row_len) = self.local_window(number)?;
            Some(window.rate * row_len * local.dtype.size())
        })
    }
}
