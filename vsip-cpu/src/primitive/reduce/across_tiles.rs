//! A reduction whose rows are the tiles of a kernel. Each group of rows is folded as soon as the
//! earlier phases have made it, in the order that the reduction has alone.

use vsip_core::layout::Split;

use super::{Band, LEAF_ROWS, Reduction, lane_count};
use crate::parallel;
use crate::primitive::tiled::{Run, Worker};
use crate::program::Frame;
use crate::scratch::Scratch;

/// Each outer index sets up all the phases again, which takes this many elements to repay.
const MIN_GROUP_LEN: usize = 2048;

impl Reduction {
    /// The most threads that can share it, or 0 if it should not be tried.
    pub fn tasks_across_tiles(split: Split) -> usize {
        let leaves = split.len.div_ceil(LEAF_ROWS * lane_count(split));
        let repays = split.outer == 1 || split.len * split.inner >= MIN_GROUP_LEN;
        if repays { split.outer * leaves } else { 0 }
    }

    /// A group of tiles must be a multiple of this.
    pub fn lanes(&self) -> usize {
        self.lanes
    }

    /// # Safety
    /// The run's arguments are as `Launcher::launch` requires.
    pub unsafe fn run_across_tiles(&self, run: &Run<'_>) {
        let Split { outer, len, inner } = self.split;
        let work = self.group_work().saturating_add(len.saturating_mul(run.work));
        // SAFETY: the ranges of the tasks are disjoint, and the results of one are consecutive.
        parallel::for_each_range(outer, work, |outers| unsafe {
            let (mut worker, states) = (run.worker(), self.states_of_a_row());
            let mut writer = self.writer(run.arguments(), outers.start * inner);
            for start in outers.map(|outer| outer * len * inner) {
                let all = Band { start, len, columns: inner, first_lane: 0, lane_step: self.lanes };
                self.fold_tiles(run, &mut worker, all, &states);
                for (band, states) in self.bands_of(all).zip(&states) {
                    self.finish(states, band.columns, &mut writer);
                }
            }
            writer.flush();
        });
    }

    /// Room for each band.
    fn states_of_a_row(&self) -> Vec<Scratch> {
        (0..self.bands()).map(|_| Scratch::new(self.state_bytes)).collect()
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
        run: &Run<'_>,
        worker: &mut Worker<'_>,
        rows: Band,
        states: &[Scratch],
    ) {
        let Some(([front, back], distance)) = self.halves(rows) else {
            let first_tile = rows.start / self.split.inner;
            for start in (0..rows.len).step_by(run.group_len()) {
                let end = rows.len.min(start + run.group_len());
                // SAFETY: these tiles are the caller's, and the prologue reads only their locals.
                unsafe {
                    let arguments = worker.run(first_tile + start..first_tile + end);
                    let mut frame = Frame::new(&self.prologue, &arguments);
                    for (band, states) in self.bands_of(rows).zip(states) {
                        self.fold_rows(&mut frame, band, start..end, states);
                    }
                }
            }
            return;
        };
        let others = self.states_of_a_row();
        let work = front.len.saturating_mul(run.work + rows.columns * self.element_work());
        // SAFETY: the halves are disjoint, and each has its own worker or waits for the other.
        unsafe {
            if parallel::task_count(2, work) > 1 {
                parallel::join(
                    || self.fold_tiles(run, worker, front, states),
                    || self.fold_tiles(run, &mut run.worker(), back, &others),
                );
            } else {
                self.fold_tiles(run, worker, front, states);
                self.fold_tiles(run, worker, back, &others);
            }
            for ((band, states), others) in self.bands_of(rows).zip(states).zip(&others) {
                self.merge(states, others, [0, self.abreast * band.columns, distance]);
            }
        }
    }
}
