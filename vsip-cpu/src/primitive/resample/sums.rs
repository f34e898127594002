//! The multiply-add loop of a resampler with real taps. Each sum is taken from its oldest sample
//! on.

use crate::math::Float;
use crate::vector::{Vector, VectorRoutine};

/// Segments that lie side by side. Lengths and pitches are in real numbers.
#[derive(Clone, Copy)]
pub struct Block {
    /// A row for each output, with room for whole vectors.
    pub sums: *mut u8,
    pub sum_pitch: usize,
    pub outputs: usize,
    /// A row of `width` for each sample, and then padding.
    pub samples: *const u8,
    pub width: usize,
    pub branches: *const u8,
    /// From one tap to the next.
    pub tap_pitch: usize,
    pub depth: usize,
    pub full_branches: usize,
    pub up: usize,
    pub down: usize,
    /// The branch of the first output, whose oldest sample is in the first row.
    pub first_branch: usize,
}

/// The input row and the branch of the current output, updated without division.
struct Cursor {
    output: usize,
    row: usize,
    branch: usize,
    /// `down / up` and `down % up`.
    step: (usize, usize),
}

pub struct Branches;

impl Branches {
    /// # Safety
    /// The pointers are those of an output's first row and of its branch, which has this `tap`.
    #[inline(always)]
    unsafe fn add_tap<T: Float, V: Vector<T>, const N: usize>(
        block: Block,
        (samples, taps): (*const T, *const T),
        tap: usize,
        sums: &mut [V; N],
    ) {
        // SAFETY: each tap has its row, and padding follows the last.
        unsafe {
            let weight = V::splat(*taps.add(tap * block.tap_pitch));
            for (vector, sum) in sums.iter_mut().enumerate() {
                let met = V::load(samples.add(tap * block.width + vector * V::LANES));
                *sum = met.accumulate(weight, *sum);
            }
        }
    }

    /// Makes `G` outputs at a time while there are enough, for `N` vectors from `column` on.
    #[inline(always)]
    unsafe fn compute_sums<T: Float, V: Vector<T>, const G: usize, const N: usize>(
        block: Block,
        column: usize,
        cursor: &mut Cursor,
    ) {
        let (samples, branches) = (block.samples.cast::<T>(), block.branches.cast::<T>());
        while cursor.output + G <= block.outputs {
            // SAFETY: each output has its branch and its rows, and padding follows the last row.
            unsafe {
                let mut starts = [(samples, branches); G];
                let mut sums = [[V::splat(T::of(0.0)); N]; G];
                for (start, sums) in starts.iter_mut().zip(&mut sums) {
                    *start = (
                        samples.add(cursor.row * block.width + column),
                        branches.add(cursor.branch * block.depth * block.tap_pitch),
                    );
                    if cursor.branch < block.full_branches {
                        Self::add_tap(block, *start, 0, sums);
                    }
                    let carry = usize::from(cursor.branch + cursor.step.1 >= block.up);
                    cursor.row += cursor.step.0 + carry;
                    cursor.branch = cursor.branch + cursor.step.1 - carry * block.up;
                }
                for tap in 1..block.depth {
                    for (sums, start) in sums.iter_mut().zip(starts) {
                        Self::add_tap(block, start, tap, sums);
                    }
                }
                for sums in sums {
                    let row = block.sums.cast::<T>().add(cursor.output * block.sum_pitch + column);
                    for (vector, sum) in sums.into_iter().enumerate() {
                        sum.store(row.add(vector * V::LANES));
                    }
                    cursor.output += 1;
                }
            }
        }
    }
}

impl<T: Float> VectorRoutine<T> for Branches {
    type Arguments = Block;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(block: Block) {
        let (mut column, step) = (0, (block.down / block.up, block.down % block.up));
        while column < block.width {
            let cursor = &mut Cursor { output: 0, row: 0, branch: block.first_branch, step };
            // SAFETY: only the last vector passes the width.
            unsafe {
                // Four outputs at once hide the latency of a multiply-add.
                if column + V::LANES < block.width {
                    Self::compute_sums::<T, V, 4, 2>(block, column, cursor);
                    Self::compute_sums::<T, V, 1, 2>(block, column, cursor);
                } else {
                    Self::compute_sums::<T, V, 4, 1>(block, column, cursor);
                    Self::compute_sums::<T, V, 1, 1>(block, column, cursor);
                }
            }
            column += 2 * V::LANES;
        }
    }
}
