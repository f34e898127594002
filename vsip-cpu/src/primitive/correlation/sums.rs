//! The multiply-add loop of a correlation with real taps. Each sum is taken in the taps' row-major
//! order.

use crate::LINE;
use crate::math::Float;
use crate::vector::{Vector, VectorRoutine};

/// The rows of outputs that share each load of the samples, which is mostly unaligned and would
/// otherwise limit the speed.
pub const PATCH_ROWS: usize = 4;

/// Some rows of outputs. Lengths and pitches are in real numbers, and rows have room for one vector
/// at least.
#[derive(Clone, Copy)]
pub struct Block {
    pub sums: *mut u8,
    pub sum_pitch: usize,
    pub rows: usize,
    pub width: usize,
    pub ring: *const u8,
    pub ring_pitch: usize,
    pub ring_rows: usize,
    /// The row of the ring that the first output starts in.
    pub top: usize,
    /// From one column of the samples to the next.
    pub cell: usize,
    pub taps: *const u8,
    /// From one tap to the next.
    pub tap_pitch: usize,
    pub tap_rows: usize,
    pub tap_columns: usize,
}

pub struct Patches;

impl Patches {
    /// Makes `R` rows of sums from `row` on, `N` vectors at a time, and gives the next column.
    /// Single vectors finish the rows, and the last of them overlaps the one before rather than
    /// pass the end.
    #[inline(always)]
    unsafe fn compute_sums<T: Float, V: Vector<T>, const R: usize, const N: usize>(
        block: Block,
        row: usize,
        mut column: usize,
    ) -> usize {
        let top = (block.top + row) % block.ring_rows;
        while column + if N == 1 { 1 } else { N * V::LANES } <= block.width {
            column = column.min(block.width.saturating_sub(V::LANES));
            // SAFETY: the ring has the samples of these sums, and only taps that exist are read.
            unsafe {
                let (mut sums, mut slot) = ([[V::splat(T::of(0.0)); N]; R], top);
                for below in 0..block.tap_rows + R - 1 {
                    let samples = block.ring.cast::<T>().add(slot * block.ring_pitch + column);
                    // Rows that all the outputs meet are the most common, and need no tests.
                    if (R - 1..block.tap_rows).contains(&below) {
                        Self::add_row::<T, V, R, N, true>(block, &mut sums, samples, below);
                    } else {
                        Self::add_row::<T, V, R, N, false>(block, &mut sums, samples, below);
                    }
                    slot = if slot + 1 == block.ring_rows { 0 } else { slot + 1 };
                }
                for (output, sums) in sums.into_iter().enumerate() {
                    let target =
                        block.sums.cast::<T>().add((row + output) * block.sum_pitch + column);
                    for (vector, sum) in sums.into_iter().enumerate() {
                        sum.store(target.add(vector * V::LANES));
                    }
                }
            }
            column += N * V::LANES;
        }
        column
    }

    /// Adds the row of samples that is `below` rows under the patch's first, to the sums that it is
    /// in.
    #[inline(always)]
    unsafe fn add_row<
        T: Float,
        V: Vector<T>,
        const R: usize,
        const N: usize,
        const IS_IN_ALL: bool,
    >(
        block: Block,
        sums: &mut [[V; N]; R],
        samples: *const T,
        below: usize,
    ) {
        for tap_column in 0..block.tap_columns {
            // SAFETY: the row has a sample for each tap of each sum, and the tap's row is checked.
            unsafe {
                let mut met = [V::splat(T::of(0.0)); N];
                for (vector, met) in met.iter_mut().enumerate() {
                    *met = V::load(samples.add(tap_column * block.cell + vector * V::LANES));
                }
                for (output, sums) in sums.iter_mut().enumerate() {
                    let tap_row = below.wrapping_sub(output);
                    if IS_IN_ALL || tap_row < block.tap_rows {
                        let tap = (tap_row * block.tap_columns + tap_column) * block.tap_pitch;
                        let weight = V::splat(*block.taps.cast::<T>().add(tap));
                        for (sum, met) in sums.iter_mut().zip(met) {
                            *sum = met.accumulate(weight, *sum);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn rows<T: Float, V: Vector<T>, const R: usize>(block: Block, row: usize) {
        // SAFETY: the caller has these rows.
        unsafe {
            // The widest vectors come with twice as many registers.
            let column = if const { size_of::<V>() == LINE || R == 1 } {
                Self::compute_sums::<T, V, R, 4>(block, row, 0)
            } else {
                Self::compute_sums::<T, V, R, 2>(block, row, 0)
            };
            Self::compute_sums::<T, V, R, 1>(block, row, column);
        }
    }
}

impl<T: Float> VectorRoutine<T> for Patches {
    type Arguments = Block;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(block: Block) {
        let grouped = block.rows / PATCH_ROWS * PATCH_ROWS;
        // SAFETY: these are rows of the block.
        unsafe {
            for row in (0..grouped).step_by(PATCH_ROWS) {
                Self::rows::<T, V, PATCH_ROWS>(block, row);
            }
            for row in grouped..block.rows {
                Self::rows::<T, V, 1>(block, row);
            }
        }
    }
}
