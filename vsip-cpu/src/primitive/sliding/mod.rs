//! Reductions of sliding windows, a tile at a time.
//!
//! Each pass over a tile merges it with a shifted copy of itself, which doubles the terms of each
//! partial result. The binary digits of the width say which passes add to the window. Once a long
//! window's partial results have [`STRIDE`] terms, those that lie so far apart are finished together,
//! by the algorithm of van Herk, Gil and Werman.

mod merge;

use std::ops::Range;
use std::{fmt, slice};

use vsip_core::Result;
use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Sliding};

use super::batch::Batch;
use super::grid::Grid;
use super::stages::{StageRunner, Stages};
use crate::level::{Compiled, Level};
use crate::{LINE, parallel};
use merge::{Merge, Partials};

/// So many elements of any type are whole cache lines.
const STRIDE: usize = LINE;
/// The fewest strides in a window for which van Herk's three passes beat further doubling.
const MIN_STRIDES: usize = 8;
/// A tile that leaves room in the L1 cache for two copies, and one that does so in the L2 cache.
const SMALL_TILE_BYTES: usize = 10 << 10;
const LARGE_TILE_BYTES: usize = 160 << 10;
/// The shortest and the longest part of a row that a tile takes.
const ROW_BYTES: [usize; 2] = [256, 2048];

pub struct Slider {
    sliding: Sliding,
    stages: Stages,
    merge: Compiled<Merge>,
    /// The results of a tile along each axis. It has several lines only if they are whole.
    tile: [usize; 3],
    /// The bytes in one plane of a tile, with room for what a merge touches beyond it.
    plane: usize,
}

impl Slider {
    pub fn new(sliding: Sliding, prologue: &Stage, epilogue: &Stage, level: Level) -> Self {
        let Sliding { split: Split { outer, len, inner }, width, fold, dtype } = sliding;
        let row_bytes = (LARGE_TILE_BYTES / (4 * width)).clamp(ROW_BYTES[0], ROW_BYTES[1]);
        let columns = inner.div_ceil(inner.div_ceil(row_bytes / dtype.size()));
        let row_bytes = columns * dtype.size();

        let is_long = width / STRIDE >= MIN_STRIDES;
        // Tiles start where van Herk's blocks do, so that their size changes no order of summation.
        let block = if is_long { width / STRIDE * STRIDE } else { 1 };
        let roomy = (8 * width).min(LARGE_TILE_BYTES / row_bytes).max(width / block * block);
        let rows = roomy.max(SMALL_TILE_BYTES / row_bytes) / block * block;
        let can_join_lines = !is_long && columns == inner;
        let lines = if can_join_lines { (rows / len).clamp(1, outer) } else { 1 };
        let rows = rows.min(sliding.count());

        Self {
            sliding,
            stages: Stages::new((prologue, dtype), (epilogue, dtype), level),
            merge: merge::compile(fold, dtype, level),
            tile: [lines, rows, columns],
            plane: (lines * (rows + width - 1) * row_bytes).next_multiple_of(LINE) + LINE,
        }
    }

    /// The bytes for one copy of a tile.
    fn copy_bytes(&self) -> usize {
        self.plane * if self.sliding.fold == Fold::Deviation { 2 } else { 1 }
    }

    /// # Safety
    /// As [`Merge`] describes.
    unsafe fn merge(&self, target: *mut u8, sources: [Partials; 2], bytes: usize) -> Partials {
        // SAFETY: the caller's promise is the routine's.
        unsafe { (self.merge)(&Merge { target, sources, bytes, plane: self.plane }) };
        Partials { first: target, terms: sources[0].terms + sources[1].terms }
    }

    /// Folds the windows of `rows` dense rows, and gives the address of the results.
    ///
    /// # Safety
    /// `memory` is initialised, and has room for three copies of a tile. The rows are in the first.
    unsafe fn fold(&self, memory: *mut u8, rows: usize, row_bytes: usize) -> *mut u8 {
        let Sliding { width, fold, .. } = self.sliding;
        let [second, third] = [1, 2].map(|copy| memory.wrapping_add(copy * self.copy_bytes()));
        let bytes_for = |terms: usize| (rows + 1 - terms) * row_bytes;
        // A minimum or a maximum may take a term twice, so it needs no digit but the first.
        let may_overlap = matches!(fold, Fold::Min | Fold::Max);
        let mut doubled = Partials { first: memory, terms: 1 };
        let mut front: Option<Partials> = None;
        // SAFETY: each merge reads at most the rows that the one before made, and less than a line more.
        unsafe {
            let append = |front: Partials, next: Partials| {
                let sources = [front, next.skip(front.terms * row_bytes)];
                self.merge(front.first, sources, bytes_for(width))
            };
            while let parts @ 2.. = width / doubled.terms {
                if doubled.terms == STRIDE && parts >= MIN_STRIDES {
                    let strides = bytes_for(STRIDE).div_ceil(STRIDE * row_bytes);
                    doubled = self.van_herk(doubled, parts, strides, STRIDE * row_bytes, third);
                    break;
                }
                let mut target = doubled.first;
                if parts % 2 == 1 && !may_overlap {
                    target = second;
                    front = Some(front.map_or(doubled, |front| append(front, doubled)));
                }
                let sources = [doubled, doubled.skip(doubled.terms * row_bytes)];
                doubled = self.merge(target, sources, bytes_for(2 * doubled.terms));
            }
            if may_overlap && doubled.terms < width {
                front = Some(Partials { terms: width - doubled.terms, ..doubled });
            }
            let results = front.map_or(doubled, |front| append(front, doubled));
            results.first.add(self.copy_bytes() - self.plane)
        }
    }

    /// Replaces each of `rows` rows by its merger with the next `width - 1`, where there are so many.
    /// That is the end of one block of `width` rows, and the start of the next.
    ///
    /// # Safety
    /// The rows are whole cache lines, and `spare` has room for one.
    unsafe fn van_herk(
        &self,
        first: Partials,
        width: usize,
        rows: usize,
        bytes: usize,
        spare: *mut u8,
    ) -> Partials {
        let row = |number: usize, merged: usize| Partials {
            terms: merged * first.terms,
            ..first.skip(number * bytes)
        };
        for end in (width..=rows).step_by(width) {
            // SAFETY: all these rows are below `rows`.
            unsafe {
                for number in (end - width..end - 1).rev() {
                    let sources = [row(number, 1), row(number + 1, end - number - 1)];
                    self.merge(sources[0].first, sources, bytes);
                }
                let mut start = row(end, 1);
                for last in end..rows.min(end + width - 1) {
                    if last > end {
                        start = self.merge(spare, [start, row(last, 1)], bytes);
                    }
                    let own = row(last + 1 - width, end + width - last - 1);
                    self.merge(own.first, [own, start], bytes);
                }
            }
        }
        row(0, width)
    }

    /// # Safety
    /// As for [`fold`](Self::fold), and nothing else writes these results.
    unsafe fn run(&self, runner: &mut StageRunner<'_>, tile: [Range<usize>; 3], memory: *mut u8) {
        let Sliding { split: Split { len, inner, .. }, width, fold, dtype } = self.sliding;
        let [lines, windows, columns] = tile;
        let (line_rows, row_bytes) = (windows.len() + width - 1, columns.len() * dtype.size());
        // Calls `visit` for each run of `rows` rows with its flat index, its length and its offset.
        let for_each_run =
            |first: usize, rows: usize, visit: &mut dyn FnMut(usize, usize, usize)| {
                let together = if columns.len() == inner { rows } else { 1 };
                for row in (0..rows).step_by(together) {
                    let start = (first + row) * inner + columns.start;
                    visit(start, together * columns.len(), row * row_bytes);
                }
            };
        let rows = lines.len() * line_rows;
        // SAFETY: a plane has room for the rows, and the fold leaves a row for each window.
        unsafe {
            for_each_run(lines.start * len + windows.start, rows, &mut |start, len, offset| {
                runner.reader.read(start, len, memory.add(offset));
            });
            if fold == Fold::Deviation {
                let [means, squares] = [memory, memory.add(self.plane)].map(|plane| {
                    slice::from_raw_parts_mut(plane.cast::<f64>(), rows * columns.len())
                });
                for (square, mean) in squares.iter_mut().zip(means) {
                    *square = if mean.is_finite() { 0.0 } else { f64::NAN };
                }
            }
            // Windows that run from one line into the next are computed too, and dropped.
            let mut results = self.fold(memory, rows, row_bytes);
            for line in lines {
                let first = line * self.sliding.count() + windows.start;
                for_each_run(first, windows.len(), &mut |start, len, offset| {
                    runner.write(start, len, results.add(offset));
                });
                results = results.wrapping_add(line_rows * row_bytes);
            }
        }
    }

    fn grid(&self) -> Grid {
        let Split { outer, inner, .. } = self.sliding.split;
        Grid { shape: [outer, self.sliding.count(), inner], tile: self.tile }
    }

    fn tile_work(&self) -> usize {
        let elements = self.plane / self.sliding.dtype.size();
        let passes = 2 + self.sliding.width.ilog2().min(10) as usize;
        elements * self.stages.work() + passes * self.copy_bytes() / 4
    }
}

impl Launcher for Slider {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (grid, memory) = (self.grid(), (arguments.pool, self.task_bytes()));
        // SAFETY: each task has its own tiles and its own memory.
        parallel::for_each_range_with_memory(
            grid.count(),
            self.tile_work(),
            memory,
            |tiles, memory| unsafe {
                memory.write_bytes(0, self.task_bytes());
                let mut runner = self.stages.open(arguments);
                tiles.for_each(|number| self.run(&mut runner, grid.ranges(number), memory));
            },
        )
    }
}

impl Batch for Slider {
    fn task_bytes(&self) -> usize {
        3 * self.copy_bytes()
    }

    fn problem_work(&self) -> usize {
        self.tile_work().saturating_mul(self.grid().count()) / self.sliding.split.outer
    }

    unsafe fn run_problems(&self, arguments: &Arguments<'_>, lines: Range<usize>, memory: *mut u8) {
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            let mut runner = self.stages.open(arguments);
            self.grid().within(0, lines).for_each(|tile| self.run(&mut runner, tile, memory));
        }
    }
}

impl fmt::Display for Slider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stages.list(f, format_args!("slide over tiles of {:?}", self.tile))
    }
}
