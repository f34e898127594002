//! Transposition in squares of whole vectors, each a cache line long.

use crate::level::Level;

/// A matrix whose rows are dense: its address, and the elements from one row to the next.
pub type Rows = (*mut u8, usize);

/// Transposes a source of a shape into a target, which comes first. Both must have all the elements,
/// and must not overlap.
pub type BySquares = unsafe fn(Rows, Rows, [usize; 2]);

/// The routine for elements of `size` bytes, if the level has one.
pub fn by_squares(size: usize, level: Level) -> Option<BySquares> {
    match size {
        #[cfg(target_arch = "x86_64")]
        4 if level.has_avx512() => Some(avx512::transpose::<16> as _),
        #[cfg(target_arch = "x86_64")]
        8 if level.has_avx512() => Some(avx512::transpose::<8> as _),
        _ => None,
    }
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;

    use super::Rows;
    use crate::LINE;

    /// The 32-bit words in a vector.
    const WORDS: usize = 16;

    /// Works in squares of `N` vectors of `N` elements.
    #[target_feature(enable = "avx512f")]
    pub unsafe fn transpose<const N: usize>(
        target: Rows,
        source: Rows,
        [rows, columns]: [usize; 2],
    ) {
        let at = |(first, pitch): Rows, row: usize, column: usize| {
            (first.wrapping_add((row * pitch + column) * (LINE / N)), pitch)
        };
        for row in (0..rows).step_by(N) {
            for column in (0..columns).step_by(N) {
                let (target, source) = (at(target, column, row), at(source, row, column));
                let shape = [N.min(rows - row), N.min(columns - column)];
                // SAFETY: this shape is within the matrix.
                unsafe {
                    // A constant shape needs neither masks nor branches.
                    if shape == [N, N] {
                        square::<N>(target, source, [N, N]);
                    } else {
                        square::<N>(target, source, shape);
                    }
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn square<const N: usize>(target: Rows, source: Rows, [rows, columns]: [usize; 2]) {
        let row_of =
            |(first, pitch): Rows, row: usize| first.wrapping_add(row * pitch * (LINE / N));
        let mask = |elements: usize| ((1_u32 << (elements * WORDS / N)) - 1) as u16;
        // SAFETY: the caller has AVX-512, and the masks keep to its rows and columns.
        unsafe {
            let [front, back] = const { [interleaving(N, 0), interleaving(N, N / 2)] };
            let front = _mm512_loadu_epi32(front.as_ptr());
            let back = _mm512_loadu_epi32(back.as_ptr());
            let mut lines = [_mm512_setzero_si512(); N];
            for (row, line) in lines.iter_mut().enumerate() {
                let first = row_of(source, row.min(rows - 1));
                *line = _mm512_maskz_loadu_epi32(mask(columns), first.cast());
            }
            // Each round rotates the bits of an element's index in the square by one.
            for _ in 0..N.ilog2() {
                let before = lines;
                for pair in 0..N / 2 {
                    let (a, b) = (before[pair], before[pair + N / 2]);
                    lines[2 * pair] = _mm512_permutex2var_epi32(a, front, b);
                    lines[2 * pair + 1] = _mm512_permutex2var_epi32(a, back, b);
                }
            }
            for (column, line) in lines.into_iter().enumerate() {
                if column < columns {
                    _mm512_mask_storeu_epi32(row_of(target, column).cast(), mask(rows), line);
                }
            }
        }
    }

    /// The shuffle that takes elements in turn from two vectors of `len`, from `first` on.
    const fn interleaving(len: usize, first: usize) -> [i32; WORDS] {
        let (mut shuffle, mut word, words) = ([0; WORDS], 0, WORDS / len);
        while word < WORDS {
            let element = word / words;
            shuffle[word] =
                (element % 2 * WORDS + (first + element / 2) * words + word % words) as i32;
            word += 1;
        }
        shuffle
    }
}
