//! The order of a [`Reduction`](super::Reduction) as a plain loop, for a few terms in memory.

use std::mem::MaybeUninit;

use vsip_core::layout::Split;

use super::{LEAF_ROWS, lane_count};
use crate::program::SHORTEST_STRIP;

/// The most terms that [`short_sum`] takes, which are one leaf of a kernel's tree.
pub const SHORT_SUM: usize = LEAF_ROWS * SHORTEST_STRIP;

/// Adds what `widen` makes of each of `terms`, in the order of a kernel. There is at least one.
#[inline]
pub fn short_sum<T, W: Copy>(terms: &[T], widen: impl Fn(&T) -> W, add: impl Fn(W, W) -> W) -> W {
    assert!(terms.len() <= SHORT_SUM);
    let mut lanes = lane_count(Split { outer: 1, len: terms.len(), inner: 1 });
    let (first, rest) = terms.split_at(lanes);
    if lanes == 1 {
        return rest.iter().map(&widen).fold(widen(&first[0]), add);
    }
    let mut room = [const { MaybeUninit::<W>::uninit() }; SHORTEST_STRIP];
    room.iter_mut().zip(first).for_each(|(sum, term)| _ = sum.write(widen(term)));
    // SAFETY: each lane has been written.
    let sums: &mut [W] = unsafe { std::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), lanes) };
    for row in rest.chunks(lanes) {
        sums.iter_mut().zip(row).for_each(|(sum, term)| *sum = add(*sum, widen(term)));
    }
    while lanes > 1 {
        lanes /= 2;
        let (kept, others) = sums.split_at_mut(lanes);
        kept.iter_mut().zip(others).for_each(|(sum, other)| *sum = add(*sum, *other));
    }
    sums[0]
}
