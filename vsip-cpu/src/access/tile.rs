//! Copies of rectangles, which are mostly transpositions.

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

    /// Copies a few columns at a time, so that each cache line of a transposed buffer is used up at
    /// once: with a stride that is a power of two it would not survive until the next row.
    ///
    /// # Safety
    /// Both sides have all the elements, of the size of `E`, and they do not overlap.
    pub(super) unsafe fn copy<E: Copy>(self) {
        let is_transposition =
            |tile: Self| tile.source_strides[0] == 1 && tile.target_strides[1] == 1;
        let (mut rows, mut columns) = (0, 0);
        // SAFETY: the squares and the single elements are all within the rectangle.
        unsafe {
            let is_turned = !is_transposition(self);
            if size_of::<E>() == 4 && (!is_turned || is_transposition(self.turned())) {
                (rows, columns) = (self.rows / 4 * 4, self.columns / 4 * 4);
                let side = usize::from(is_turned);
                let strides = (self.target_strides[side], self.source_strides[1 - side]);
                for column in (0..columns).step_by(4) {
                    for row in (0..rows).step_by(4) {
                        let (target, source) = self.at::<u32>(row, column);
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

/// Transposes four runs of four words, which are `strides` apart in the target and in the source.
#[inline(always)]
unsafe fn transpose_square(target: *mut u32, source: *const u32, strides: (isize, isize)) {
    // SAFETY: the caller has these runs.
    unsafe {
        let runs = [0, 1, 2, 3].map(|run| source.offset(run * strides.1).cast::<[u32; 4]>().read());
        for (run, words) in transposed(runs).into_iter().enumerate() {
            target.offset(run as isize * strides.0).cast::<[u32; 4]>().write(words);
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn transposed(square: [[u32; 4]; 4]) -> [[u32; 4]; 4] {
    use std::arch::x86_64::{__m128, _MM_TRANSPOSE4_PS};
    use std::mem::transmute;

    // SAFETY: every x86-64 processor has SSE, and both types are 64 bytes that may have any bits.
    unsafe {
        let [mut a, mut b, mut c, mut d] = transmute::<[[u32; 4]; 4], [__m128; 4]>(square);
        _MM_TRANSPOSE4_PS(&mut a, &mut b, &mut c, &mut d);
        transmute([a, b, c, d])
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn transposed(square: [[u32; 4]; 4]) -> [[u32; 4]; 4] {
    [0, 1, 2, 3].map(|column| square.map(|row| row[column]))
}
