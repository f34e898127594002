//! The index of an extreme in a long row. The answer does not depend on the order, so lanes need not
//! carry indices: each piece's extreme is found first, and an index only in the best piece.

use std::marker::PhantomData;
use std::slice;

use super::states::{Rows, State};
use crate::LINE;
use crate::access::prefetch;
use crate::level::Routine;

/// A strip is searched in pieces of this size, each without a branch.
const PIECE_BYTES: usize = 1024;
/// The prefetch distance. Ranking floats takes enough instructions to keep the hardware from running ahead.
const AHEAD_BYTES: usize = 4096;

/// An element that maps to an integer, whose maximum vectorises.
pub trait Ranked: Copy + PartialOrd {
    type Rank: Copy + Ord;

    /// Greater for the element that wins, and the same for those that tie. A NaN beats any number.
    fn rank<const GREATEST: bool>(self) -> Self::Rank;
}

macro_rules! ranked {
    ($($integer:ty),+; $($float:ty: $bits:ty),+) => {
        $(impl Ranked for $integer {
            type Rank = Self;

            #[inline(always)]
            fn rank<const GREATEST: bool>(self) -> Self {
                if GREATEST { self } else { !self }
            }
        })+
        $(impl Ranked for $float {
            type Rank = $bits;

            #[inline(always)]
            fn rank<const GREATEST: bool>(self) -> $bits {
                let size = self.abs().to_bits().cast_signed();
                let signed = if self.is_sign_negative() == GREATEST { -size } else { size };
                if self.is_nan() { <$bits>::MAX } else { signed }
            }
        })+
    };
}

ranked!(i8, i16, i32, i64, u8, u16, u32, u64; f32: i32, f64: i64);

/// Folds [`Rows`] whose columns are the lanes of one sequence, into states of
/// [`Extreme`](super::fold::Extreme). The first lane takes the best of all.
pub struct Search<T, const GREATEST: bool>(PhantomData<T>);

impl<T: Ranked, const GREATEST: bool> Routine for Search<T, GREATEST> {
    type Arguments = Rows;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(rows: Rows) {
        let Rows { states, values, len, width, rows_before, spacing } = rows;
        debug_assert_eq!(width, spacing);
        // SAFETY: there are `len` values, and the first row starts the state that later ones read.
        unsafe {
            let values = slice::from_raw_parts(values.cast::<T>(), len);
            if rows_before == 0 {
                for (column, &value) in values.iter().take(width).enumerate() {
                    (value, 0_u64).write(states, column);
                }
            }
            let (mut best, mut holder) = (<(T, u64)>::read(states, 0).0.rank::<GREATEST>(), None);
            let piece_len = PIECE_BYTES / size_of::<T>();
            for (number, piece) in values.chunks(piece_len).enumerate() {
                let later = piece.as_ptr().cast::<u8>().wrapping_add(AHEAD_BYTES);
                (0..PIECE_BYTES).step_by(LINE).for_each(|line| prefetch(later.wrapping_add(line)));
                let mut top = best;
                for value in piece {
                    top = top.max(value.rank::<GREATEST>());
                }
                if top > best {
                    (best, holder) = (top, Some((number * piece_len, piece)));
                }
            }
            let Some((start, piece)) = holder else { return };
            let mut first = u32::MAX;
            for (value, index) in piece.iter().zip(0..piece_len as u32) {
                first = first.min(if value.rank::<GREATEST>() == best { index } else { u32::MAX });
            }
            let index = rows_before * spacing + start + first as usize;
            (piece[first as usize], index as u64).write(states, 0);
        }
    }
}
