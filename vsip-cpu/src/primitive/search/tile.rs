//! The sums of one block for a tile of shifts.
//!
//! For every byte of the reference under the tile, a window holds the word that starts there. So
//! each lane of an aligned vector is one shift, and a broadcast word of the block serves them all.

use std::ops::Range;

use vsip_core::primitive::Search;

use super::words::{Medium, Narrow, WORD, Wide, Words};
use crate::level::Routine;

/// The most shifts in a tile, whose window then about fills the L1 cache.
pub const ROWS: usize = 64;
pub const COLUMNS: usize = 32;
const SIDE: usize = Search::LARGEST_SIDE;
/// The words in a line of the window.
const PITCH: usize = COLUMNS + SIDE - WORD;

/// What a task keeps from block to block. Any bits are valid.
#[repr(C, align(64))]
pub struct Workspace {
    window: [[u64; PITCH]; ROWS + SIDE - 1],
    pub sums: [[u32; COLUMNS]; ROWS],
    /// Samples that do not count are 0 in both.
    pub samples: [[u8; SIDE]; SIDE],
    pub masks: [[u8; SIDE]; SIDE],
    /// The least key so far.
    pub best: u64,
}

#[derive(Clone, Copy)]
pub struct Tile {
    pub search: *const Search,
    pub workspace: *mut Workspace,
    pub reference: *const u8,
    /// Where the first shift lies in the reference.
    pub corner: [isize; 2],
    /// The first shift, and how many there are.
    pub first: [i32; 2],
    pub counts: [usize; 2],
    pub is_masked: bool,
}

/// Fills the workspace's sums, and updates its best key if the search keeps one.
pub struct Sums;

impl Routine for Sums {
    type Arguments = Tile;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(tile: Tile) {
        // SAFETY: this build is only called where its level is available.
        unsafe {
            match VECTOR_BYTES {
                64 => tile.run::<Wide>(),
                32 => tile.run::<Medium>(),
                _ => tile.run::<Narrow>(),
            }
        }
    }
}

impl Tile {
    #[inline(always)]
    unsafe fn run<V: Words>(&self) {
        // SAFETY: the caller promises the search, its reference, and a workspace of this task's
        // own.
        unsafe {
            let (search, workspace) = (&*self.search, &mut *self.workspace);
            self.fill_window::<V>(search, workspace);
            if self.is_masked {
                self.sum::<V, true>(search, workspace);
            } else {
                self.sum::<V, false>(search, workspace);
            }
            if search.keeps_best {
                self.keep_best(workspace);
            }
        }
    }

    #[inline(always)]
    unsafe fn fill_window<V: Words>(&self, search: &Search, workspace: &mut Workspace) {
        let (height, width) = (search.rows.len as isize, search.columns.len as isize);
        let words =
            self.counts[1].next_multiple_of(V::LANES) + (search.columns.side - 1) / WORD * WORD;
        let ([top, left], reach) = (self.corner, words + 2 * WORD - V::LANES);
        let mut extended = [0; PITCH + 2 * WORD];
        let lines = &mut workspace.window[..self.counts[0] + search.rows.side - 1];
        for (line, row) in lines.iter_mut().zip(top..) {
            // SAFETY: the row is in the reference, and `bytes` has `reach` bytes, which is all that
            // is read.
            unsafe {
                let row = self.reference.offset(row.clamp(0, height - 1) * width);
                let bytes = if left >= 0 && left + reach as isize <= width {
                    row.offset(left)
                } else {
                    extend(
                        &mut extended[..reach],
                        std::slice::from_raw_parts(row, width as usize),
                        left,
                    );
                    extended.as_ptr()
                };
                for first in (0..words).step_by(V::LANES) {
                    line.as_mut_ptr().add(first).cast::<V>().write(V::sliding(bytes.add(first)));
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn sum<V: Words, const MASKED: bool>(&self, search: &Search, workspace: &mut Workspace) {
        let mut row = 0;
        while row < self.counts[0] {
            let columns = 0..self.counts[1];
            // SAFETY: the window has been filled for these rows.
            row += unsafe {
                match self.counts[0] - row {
                    8.. => sum_strip::<V, MASKED, 8>(search, workspace, row, columns),
                    3.. => sum_strip::<V, MASKED, 3>(search, workspace, row, columns),
                    _ => sum_strip::<V, MASKED, 1>(search, workspace, row, columns),
                }
            };
        }
    }

    /// Finds the least sum first, so that both passes are plain vector loops.
    #[inline(always)]
    fn keep_best(&self, workspace: &mut Workspace) {
        let sums = &workspace.sums[..self.counts[0]];
        let mut least = [u32::MAX; COLUMNS];
        for row in sums {
            least.iter_mut().zip(row).for_each(|(least, &sum)| *least = sum.min(*least));
        }
        let least = &least[..self.counts[1]];
        let cost = least.iter().fold(u32::MAX, |cost, &sum| cost.min(sum));
        if u64::from(cost) > workspace.best >> Search::COST_BIT {
            return;
        }
        // |4 down + 1| puts the shifts of a column in the order 0, -1, 1, -2 and so on.
        let mut ranks = [u32::MAX; COLUMNS];
        for (row, down) in sums.iter().zip(self.first[0]..) {
            let rank = (4 * down + 1).unsigned_abs();
            for (best, &sum) in ranks.iter_mut().zip(row) {
                *best = (*best).min(if sum == cost { rank } else { u32::MAX });
            }
        }
        for (&rank, across) in ranks[..least.len()].iter().zip(self.first[1]..) {
            if rank != u32::MAX {
                let down = if rank % 4 == 1 { rank as i32 / 4 } else { -(rank as i32 + 1) / 4 };
                workspace.best = workspace.best.min(Search::key(cost, down, across));
            }
        }
    }
}

/// Copies `row` from `left` on, where its ends repeat.
#[inline(always)]
fn extend(target: &mut [u8], row: &[u8], left: isize) {
    let within = |index: isize| (index - left).clamp(0, target.len() as isize) as usize;
    let (start, end) = (within(0), within(row.len() as isize));
    let skipped = left.clamp(0, row.len() as isize) as usize;
    target[..start].fill(row[0]);
    target[start..end].copy_from_slice(&row[skipped..][..end - start]);
    target[end..].fill(row[row.len() - 1]);
}

/// Sums `DEPTH` rows of shifts from `row` on, and says how many that was.
#[inline(always)]
unsafe fn sum_strip<V: Words, const MASKED: bool, const DEPTH: usize>(
    search: &Search,
    workspace: &mut Workspace,
    row: usize,
    columns: Range<usize>,
) -> usize {
    let window = workspace.window.as_ptr().cast::<u64>();
    for column in columns.step_by(V::LANES) {
        // SAFETY: the caller promises the window, whose lines hold whole aligned vectors, as do the
        // sums'.
        unsafe {
            let mut sums = [V::splat(0); DEPTH];
            for x in (0..search.columns.side).step_by(WORD) {
                for y in 0..search.rows.side {
                    let word = |bytes: &[[u8; SIDE]; SIDE]| {
                        bytes.as_ptr().cast::<u8>().add(y * SIDE + x).cast::<u64>().read()
                    };
                    let (samples, mask) =
                        (V::splat(word(&workspace.samples)), V::splat(word(&workspace.masks)));
                    let first = window.add((row + y) * PITCH + column + x);
                    for (k, sum) in sums.iter_mut().enumerate() {
                        let shifted = first.add(k * PITCH).cast::<V>().read();
                        let counted = if MASKED { shifted.masked(mask) } else { shifted };
                        *sum = sum.plus_differences(counted, samples);
                    }
                }
            }
            for (k, sum) in sums.into_iter().enumerate() {
                sum.store_narrow(workspace.sums[row + k].as_mut_ptr().add(column));
            }
        }
    }
    DEPTH
}
