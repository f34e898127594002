//! Copies of rectangles, which are mostly transpositions.

use super::{BySquares, prefetch};
use crate::LINE;

/// The prefetch distance, in columns. At a power-of-two stride, more columns would evict each
/// other.
const AHEAD: usize = 4;
/// The same for whole vectors, which use the columns up more quickly.
const SQUARES_AHEAD: usize = 32;

/// A rectangle to copy, with the strides of the rows and of the columns on each side.
#[derive(Clone, Copy)]
pub struct Tile {
    pub target: *mut u8,
    pub target_strides: [isize; 2],
    pub source: *const u8,
    pub source_strides: [isize; 2],
    pub rows: usize,
    pub columns: usize,
}

impl Tile {
    /// The same copy, with rows and columns exchanged.
    fn turned(self) -> Self {
        let turn = |[row, column]: [isize; 2]| [column, row];
        let (target_strides, source_strides) =
            (turn(self.target_strides), turn(self.source_strides));
        Self { target_strides, source_strides, rows: self.columns, columns: self.rows, ..self }
    }

    /// The addresses of an element in the target and in the source.
    #[inline(always)]
    fn at<E>(&self, row: usize, column: usize) -> (*mut E, *const E) {
        let offset = |[down, across]: [isize; 2]| row as isize * down + column as isize * across;
        (
            self.target.cast::<E>().wrapping_offset(offset(self.target_strides)),
            self.source.cast::<E>().wrapping_offset(offset(self.source_strides)),
        )
    }

    /// Prefetches four columns of a transposed source, which are too far apart for the hardware
    /// prefetcher.
    #[inline(always)]
    fn prefetch<E>(&self, first: usize) {
        for column in first..first + 4 {
            for row in (0..self.rows).step_by(LINE / size_of::<E>()) {
                prefetch(self.at::<E>(row, column).1.cast());
            }
            // A column that starts within a line ends in one more.
            prefetch(self.at::<E>(self.rows - 1, column).1.cast());
        }
    }

    /// Copies as many columns at a time as fill a cache line.
    unsafe fn copy_by_squares<E>(self, transpose: BySquares, is_turned: bool) {
        let (step, side) = (LINE / size_of::<E>(), usize::from(is_turned));
        let pitches =
            [self.target_strides[side], self.source_strides[1 - side]].map(isize::cast_unsigned);
        for column in (0..self.columns).step_by(step) {
            if !is_turned {
                (0..step).step_by(4).for_each(|k| self.prefetch::<E>(column + SQUARES_AHEAD + k));
            }
            let ((target, source), len) =
                (self.at::<E>(0, column), step.min(self.columns - column));
            let shape = if is_turned { [self.rows, len] } else { [len, self.rows] };
            // SAFETY: these columns are part of the rectangle.
            unsafe {
                transpose(
                    (target.cast(), pitches[0]),
                    (source.cast_mut().cast(), pitches[1]),
                    shape,
                )
            };
        }
    }

    /// Copies a few columns at a time, so that each cache line of a transposed buffer is used up at
    /// once: with a stride that is a power of two it would not survive until the next row.
    ///
    /// # Safety
    /// Both sides have all the elements, of the size of `E`, and they do not overlap.
    pub(super) unsafe fn copy<E: Copy>(self, by_squares: Option<BySquares>) {
        let is_transposition =
            |tile: Self| tile.source_strides[0] == 1 && tile.target_strides[1] == 1;
        let (mut rows, mut columns) = (0, 0);
        // SAFETY: the squares and the single elements are all within the rectangle.
        unsafe {
            let is_turned = !is_transposition(self);
            let ascends = self.source_strides.iter().chain(&self.target_strides).all(|&x| x > 0);
            if let Some(transpose) = by_squares
                && (!is_turned || is_transposition(self.turned()))
                && ascends
                && self.rows.min(self.columns) * size_of::<E>() >= LINE
            {
                return self.copy_by_squares::<E>(transpose, is_turned);
            }
            if matches!(size_of::<E>(), 4 | 8) && (!is_turned || is_transposition(self.turned())) {
                (rows, columns) = (self.rows / 4 * 4, self.columns / 4 * 4);
                let side = usize::from(is_turned);
                let strides = (self.target_strides[side], self.source_strides[1 - side]);
                for column in (0..columns).step_by(4) {
                    if !is_turned && column + AHEAD < columns {
                        self.prefetch::<E>(column + AHEAD);
                    }
                    for row in (0..rows).step_by(4) {
                        let (target, source) = self.at::<E>(row, column);
                        transpose_square(target, source, strides);
                    }
                }
            }
            let first = if rows == self.rows { columns } else { 0 };
            for column in first..self.columns {
                for row in if column < columns { rows } else { 0 }..self.rows {
                    let (target, source) = self.at::<E>(row, column);
                    target.write_unaligned(source.read_unaligned());
                }
            }
        }
    }
}

/// Transposes four runs of four elements, which are `strides` apart in the target and in the
/// source.
#[inline(always)]
unsafe fn transpose_square<E: Copy>(target: *mut E, source: *const E, strides: (isize, isize)) {
    // SAFETY: the caller has these runs.
    unsafe {
        let runs = [0, 1, 2, 3]
            .map(|run| source.offset(run * strides.1).cast::<[E; 4]>().read_unaligned());
        for (run, elements) in transposed(runs).into_iter().enumerate() {
            target.offset(run as isize * strides.0).cast::<[E; 4]>().write_unaligned(elements);
        }
    }
}

#[inline(always)]
fn transposed<E: Copy>(square: [[E; 4]; 4]) -> [[E; 4]; 4] {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;
        use std::mem::transmute_copy;

        // SAFETY: every x86-64 processor has SSE2, and the vectors have the bytes of the square,
        // whose elements are integers.
        unsafe {
            if size_of::<E>() == 4 {
                let [mut a, mut b, mut c, mut d]: [__m128; 4] = transmute_copy(&square);
                _MM_TRANSPOSE4_PS(&mut a, &mut b, &mut c, &mut d);
                return transmute_copy(&[a, b, c, d]);
            }
            if size_of::<E>() == 8 {
                let [a, b, c, d]: [[__m128d; 2]; 4] = transmute_copy(&square);
                return transmute_copy(&[0, 1].map(|half| {
                    let [a, b, c, d] = [a[half], b[half], c[half], d[half]];
                    [
                        _mm_unpacklo_pd(a, b),
                        _mm_unpacklo_pd(c, d),
                        _mm_unpackhi_pd(a, b),
                        _mm_unpackhi_pd(c, d),
                    ]
                }));
            }
        }
    }
    [0, 1, 2, 3].map(|column| square.map(|row| row[column]))
}
