//! A reduction whose rows are made of the tiles of a kernel. Each group of tiles is folded as soon as the
//! earlier phases have made it, in the order that the reduction has alone.

use vsip_core::kernel::FoldedTiles;
use vsip_core::layout::Split;

use super::{Band, LEAF_ROWS, Reduction, lane_count};
use crate::parallel;
use crate::primitive::tiled::{Run, Worker};
use crate::program::Frame;
use crate::scratch::Scratch;

/// Each outer index sets up all the phases again, which takes this many elements to repay.
const MIN_GROUP_LEN: usize = 2048;
/// The tiles of a row are shared among this many tasks, if there are enough.
const MIN_PARTS: usize = 16;

impl Reduction {
    /// The most threads that can share it, or 0 if it should not be tried.
    pub fn tasks_across_tiles(FoldedTiles { split, abreast }: FoldedTiles) -> usize {
        let lanes = lane_count(split);
        let repays = split.outer == 1 || split.len * split.inner >= MIN_GROUP_LEN;
        // Lanes take several rows at once, and a group has tiles of only one if they are abreast.
        let suits = repays && (abreast == 1 || lanes == 1);
        if suits { split.outer * abreast * split.len.div_ceil(LEAF_ROWS * lanes) } else { 0 }
    }

    /// A group of tiles must be a multiple of this.
    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// # Safety
    /// The run's arguments are as `Launcher::launch` requires.
    pub unsafe fn run_across_tiles(&self, run: &Run<'_>, tiles: FoldedTiles) {
        let (Split { outer, len, inner }, tile_len) = (self.split, tiles.columns());
        // A task takes some tiles that are abreast through all the rows.
        let together = run.group_len().min(tiles.abreast.div_ceil(MIN_PARTS));
        let (parts, part_len) = (tiles.abreast.div_ceil(together), together * tile_len);
        let work = len.saturating_mul(together * run.work + part_len * self.element_work());
        let part = |number: usize| {
            let (outer, column) = (number / parts, number % parts * part_len);
            let (start, columns) = (outer * len * inner + column, part_len.min(inner - column));
            (
                outer * inner + column,
                Band { start, len, columns, first_lane: 0, lane_step: self.lanes },
            )
        };
        // SAFETY: the ranges of the tasks are disjoint, and the results of one are consecutive.
        parallel::for_each_range(outer * parts, work, |numbers| unsafe {
            let (mut worker, states) = (run.worker(), self.states_of(part_len));
            let mut writer = self.writer(run.arguments(), part(numbers.start).0);
            for (_, all) in numbers.map(part) {
                self.fold_tiles((run, tiles), &mut worker, all, &states);
                for (band, states) in self.bands_of(all).zip(&states) {
                    self.finish(states, band.columns, &mut writer);
                }
            }
            writer.flush();
        });
    }

    /// Room for each band of so many columns.
    fn states_of(&self, columns: usize) -> Vec<Scratch> {
        (0..columns.div_ceil(self.width)).map(|_| Scratch::new(self.state_bytes)).collect()
    }

    fn bands_of(&self, rows: Band) -> impl Iterator<Item = Band> {
        (0..rows.columns).step_by(self.width).map(move |column| Band {
            start: rows.start + column,
            columns: self.width.min(rows.columns - column),
            ..rows
        })
    }

    /// Like [`fold_tree`](Self::fold_tree), for all the bands at once.
    unsafe fn fold_tiles(
        &self,
        (run, tiles): (&Run<'_>, FoldedTiles),
        worker: &mut Worker<'_>,
        rows: Band,
        states: &[Scratch],
    ) {
        let Some(([front, back], distance)) = self.halves(rows) else {
            let (first, abreast) = (rows.start / tiles.columns(), rows.columns / tiles.columns());
            let together = if tiles.abreast == 1 { run.group_len() } else { 1 };
            for start in (0..rows.len).step_by(together) {
                let end = rows.len.min(start + together);
                let own = first + start * tiles.abreast;
                // SAFETY: these tiles are the caller's, and the prologue reads only their locals.
                unsafe {
                    let arguments = worker.run(own..own + (end - start) * abreast);
                    let mut frame = Frame::new(&self.prologue, &arguments);
                    for (band, states) in self.bands_of(rows).zip(states) {
                        self.fold_rows(&mut frame, band, start..end, states);
                    }
                }
            }
            return;
        };
        let others = self.states_of(rows.columns);
        let work = front.len.saturating_mul(run.work + rows.columns * self.element_work());
        // SAFETY: the halves are disjoint, and each has its own worker or waits for the other.
        unsafe {
            if parallel::task_count(2, work) > 1 {
                parallel::join(
                    || self.fold_tiles((run, tiles), worker, front, states),
                    || self.fold_tiles((run, tiles), &mut run.worker(), back, &others),
                );
            } else {
                self.fold_tiles((run, tiles), worker, front, states);
                self.fold_tiles((run, tiles), worker, back, &others);
            }
            for ((band, states), others) in self.bands_of(rows).zip(states).zip(&others) {
                self.merge(states, others, [0, self.abreast * band.columns, distance]);
            }
        }
    }
}
