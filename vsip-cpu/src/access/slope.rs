//! Finds the runs of constant stride in a strip of displacements.

use std::marker::PhantomData;
use std::slice;

use vsip_core::DType;

use super::index::Index;
use crate::level::{Compiled, Level, Routine};

/// Uneven runs are halved down to this length in search of even pieces.
const SHORTEST_PIECE: usize = 32;

/// Examines displacements of one index type.
#[derive(Clone, Copy)]
pub struct Slopes {
    is_wide: bool,
    compare: Compiled<Comparison>,
}

/// Asks whether each of `len` displacements is `slope` more than the one before.
#[derive(Clone, Copy)]
struct Comparison {
    displacements: *const u8,
    len: usize,
    slope: isize,
    answer: *mut bool,
}

impl Slopes {
    pub fn new(index_type: DType, level: Level) -> Self {
        let is_wide = index_type == DType::I64;
        let compare =
            if is_wide { level.compile::<Compare<i64>>() } else { level.compile::<Compare<i32>>() };
        Self { is_wide, compare }
    }

    pub fn is_wide(&self) -> bool {
        self.is_wide
    }

    /// The difference between neighbours, if it is always the same.
    pub fn of<I: Index>(&self, displacements: &[I]) -> Option<isize> {
        assert_eq!(self.is_wide, size_of::<I>() == size_of::<i64>());
        let (slope, len) = (apparent_slope(displacements)?, displacements.len());
        let (mut answer, displacements) = (false, displacements.as_ptr().cast());
        // SAFETY: the pointers come from a slice of the index type and from a local.
        unsafe { (self.compare)(&Comparison { displacements, len, slope, answer: &mut answer }) };
        answer.then_some(slope)
    }

    /// Splits the displacements into pieces and visits each, with its offset counted from `start`,
    /// and with its stride if that is constant.
    pub fn for_each_piece<I: Index>(
        &self,
        displacements: &[I],
        start: usize,
        visit: &mut impl FnMut(usize, &[I], Option<isize>),
    ) {
        let (slope, len) = (self.of(displacements), displacements.len());
        // Random displacements are not worth searching, and a quick test detects them.
        let looks_even = |start: usize| apparent_slope(&displacements[start..][..4]).is_some();
        if slope.is_none()
            && len > SHORTEST_PIECE
            && [0, len / 2, len - 4].into_iter().any(looks_even)
        {
            let (front, back) = displacements.split_at(len / 2);
            self.for_each_piece(front, start, visit);
            self.for_each_piece(back, start + front.len(), visit);
        } else {
            visit(start, displacements, slope);
        }
    }
}

/// The first difference, if the last displacement agrees with it.
fn apparent_slope<I: Index>(displacements: &[I]) -> Option<isize> {
    let [first, second, ..] = displacements else { return None };
    let (slope, steps) = (second.widen() - first.widen(), displacements.len() - 1);
    let rise = displacements[steps].widen() - first.widen();
    (slope.checked_mul(steps as isize) == Some(rise)).then_some(slope)
}

struct Compare<I>(PhantomData<I>);

impl<I: Index> Routine for Compare<I> {
    type Arguments = Comparison;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(comparison: Comparison) {
        let Comparison { displacements, len, slope, answer } = comparison;
        // SAFETY: there are `len` displacements, at least one, and the answer may be written.
        unsafe {
            let displacements = slice::from_raw_parts(displacements.cast::<I>(), len);
            let (mut expected, mut even) = (displacements[0], true);
            for &displacement in displacements {
                even &= displacement == expected;
                expected = expected.plus(I::narrow(slope));
            }
            *answer = even;
        }
    }
}
