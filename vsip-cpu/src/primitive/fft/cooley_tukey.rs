//! Complex transforms whose length has no prime factor above 5, with all their arithmetic in whole vectors.
//!
//! Neighbouring columns each take a SIMD lane. A row is first split into as many shorter transforms as
//! there are lanes. The passes then go depth first, so that the later ones stay in the L1 cache.

use std::ptr;

use vsip_core::primitive::root_of_unity;

use super::passes::{
    COLUMN_VECTOR_BYTES, Divide, Finish, Gather, Multiplier, Pass, ROW_VECTOR_BYTES, Spread,
    largest_radix,
};
use crate::level::{Compiled, Level};
use crate::shuffle::pair_in_lane;
use crate::vector::{Lane, WithVectors};

/// Prefetching the next of longer rows would push this one out of the L1 cache.
const LONGEST_PREFETCHED_BYTES: usize = 32 << 10;
/// A shorter row is over before the next could come from memory.
const LEAST_AHEAD_BYTES: usize = 4 << 10;

pub struct CooleyTukey<T> {
    lanes: usize,
    /// The length of the transform in each lane.
    lane_len: usize,
    first: Compiled<Pass<T>>,
    first_twiddles: Vec<Vectors>,
    middle: Vec<Middle<T>>,
    /// Without weights, and with them.
    last: [Compiled<Pass<T>>; 2],
}

/// The real parts of a row's twiddles, and their imaginary parts.
#[repr(align(64))]
struct Vectors([u8; 2 * ROW_VECTOR_BYTES]);

/// A pass between the first and the last.
struct Middle<T> {
    radix: usize,
    run: Compiled<Pass<T>>,
    twiddles: Vec<[T; 2]>,
}

/// The radices for `len`: as few as there can be with none above `largest`, and about equal.
fn radices(len: usize, largest: usize) -> Option<Vec<usize>> {
    let (mut radices, twos) = (Vec::new(), len.trailing_zeros());
    let mut rest = len >> twos;
    for odd in [5, 3] {
        while rest.is_multiple_of(odd) {
            radices.push(odd);
            rest /= odd;
        }
    }
    let count = twos.div_ceil(largest.ilog2());
    radices.extend((0..count).map(|pass| 1 << ((twos + pass) / count)));
    (rest == 1).then_some(radices)
}

macro_rules! match_radix {
    ($radix:expr, [$($each:literal)+], $R:ident => $body:expr) => {
        match $radix {
            $($each => { const $R: usize = $each; $body })+
            radix => unreachable!("there is no butterfly of {radix}"),
        }
    };
}

impl<T: Lane> CooleyTukey<T> {
    /// A row needs the square of the lanes as a factor.
    pub fn takes_row(len: usize, level: Level) -> bool {
        let lanes = level.vector_bytes() / size_of::<T>();
        level.vector_bytes() == ROW_VECTOR_BYTES
            && len.is_multiple_of(lanes * lanes)
            && radices(len, lanes).is_some()
    }

    pub fn for_row(len: usize, is_inverse: bool, level: Level) -> Option<Self> {
        if !Self::takes_row(len, level) {
            return None;
        }
        let lanes = level.vector_bytes() / size_of::<T>();
        let first = match_radix!(lanes, [8 16], R => match is_inverse {
            false => level.compile::<WithVectors<T, Spread<R, false>>>(),
            true => level.compile::<WithVectors<T, Spread<R, true>>>(),
        });
        let mut plan = Self::starting_with(first, len / lanes, is_inverse, level)?;
        plan.first_twiddles = Vec::with_capacity((lanes - 1) * plan.lane_len / lanes);
        for start in (0..plan.lane_len).step_by(lanes) {
            plan.first_twiddles.extend((1..lanes).map(|k| {
                let mut vectors = Vectors([0; _]);
                for lane in 0..lanes {
                    let root = root_of_unity((start + pair_in_lane::<T>(lanes, lane)) * k, len);
                    let re = vectors.0.as_mut_ptr().cast::<T>().wrapping_add(lane);
                    // SAFETY: there is room for two vectors, and they are aligned.
                    unsafe { (*re, *re.add(lanes)) = (T::of(root.re), T::of(root.im)) };
                }
                vectors
            }));
        }
        Some(plan)
    }

    pub fn for_columns(len: usize, is_inverse: bool, level: Level) -> Option<Self> {
        if level.vector_bytes() < COLUMN_VECTOR_BYTES {
            return None;
        }
        let first = match is_inverse {
            false => level.compile::<WithVectors<T, Gather<false>>>(),
            true => level.compile::<WithVectors<T, Gather<true>>>(),
        };
        Self::starting_with(first, len, is_inverse, level)
    }

    fn starting_with(
        first: Compiled<Pass<T>>,
        lane_len: usize,
        is_inverse: bool,
        level: Level,
    ) -> Option<Self> {
        let mut radices = radices(lane_len, largest_radix(level.vector_bytes()))?;
        let last = match_radix!(radices.pop()?, [2 3 4 5 8 16], R => match is_inverse {
            false => [
                level.compile::<WithVectors<T, Finish<R, false, false>>>(),
                level.compile::<WithVectors<T, Finish<R, false, true>>>(),
            ],
            true => [level.compile::<WithVectors<T, Finish<R, true, false>>>(); 2],
        });
        let mut block_len = lane_len;
        let middle = radices.into_iter().map(|radix| {
            let run = match_radix!(radix, [2 3 4 5 8 16], R => level.compile::<WithVectors<T, Divide<R>>>());
            let turns = (0..block_len / radix).flat_map(|j| (1..radix).map(move |k| j * k));
            let roots = turns.map(|turn| root_of_unity(turn, block_len));
            let twiddles = roots.map(|root| [T::of(root.re), T::of(root.im)]).collect();
            block_len /= radix;
            Middle { radix, run, twiddles }
        });
        let (lanes, middle) = (level.vector_bytes() / size_of::<T>(), middle.collect());
        Some(Self { lanes, lane_len, first, first_twiddles: Vec::new(), middle, last })
    }

    /// The size of the work, which must be aligned to a cache line.
    pub fn work_bytes(&self) -> usize {
        self.lane_len * self.points_bytes()
    }

    fn points_bytes(&self) -> usize {
        self.lanes * size_of::<[T; 2]>()
    }

    /// If the signal `is_uncached`, it prefetches the rows that follow.
    ///
    /// # Safety
    /// The source has a row, and the target has room for one. They may be the same. No other thread has the
    /// target or the work. Any weights are a row long.
    pub unsafe fn run_row(
        &self,
        source: *const [T; 2],
        target: *mut [T; 2],
        work: *mut u8,
        multiplier: Multiplier<T>,
        is_uncached: bool,
    ) {
        let (count, step) = (self.lane_len / self.lanes, self.lanes);
        let (signal, twiddles) = (source.cast_mut(), self.first_twiddles.as_ptr().cast());
        // The hardware cannot foresee the many streams of the first and the last pass.
        let bytes = self.work_bytes();
        let ahead = bytes.max(LEAST_AHEAD_BYTES);
        let prefetches = is_uncached && bytes <= LONGEST_PREFETCHED_BYTES;
        let targets =
            prefetches.then(|| target.wrapping_byte_add(ahead - bytes).cast_const().cast());
        let sources = prefetches.then(|| source.wrapping_byte_add(ahead).cast());
        let pass = Pass { work, signal, twiddles, count, step, upcoming: targets, multiplier };
        // SAFETY: the first pass fills the work, and the others stay within it and the target.
        unsafe {
            (self.first)(&pass);
            self.descend(
                0,
                Pass { signal: target, count: self.lane_len, upcoming: sources, ..pass },
            );
        }
    }

    /// # Safety
    /// The source is a dense matrix with so many columns, and the target has room for one elsewhere. The
    /// scratch is twice the work. No other thread has it, or the target.
    pub unsafe fn run_columns(
        &self,
        source: *const [T; 2],
        target: *mut [T; 2],
        columns: usize,
        scratch: *mut u8,
    ) {
        let (lanes, count) = (self.lanes, self.lane_len);
        // SAFETY: each band of `lanes` columns lies in its matrix.
        unsafe {
            let run_band = |source: *const [T; 2], target, step| {
                let (work, signal, twiddles) = (scratch, source.cast_mut(), ptr::null());
                let multiplier = Multiplier::one();
                let pass = Pass { work, signal, twiddles, count, step, upcoming: None, multiplier };
                (self.first)(&pass);
                self.descend(0, Pass { signal: target, ..pass });
            };
            if columns >= lanes {
                // The last band moves back to fit, and repeats some columns.
                for first in (0..columns).step_by(lanes).map(|first| first.min(columns - lanes)) {
                    run_band(source.add(first), target.add(first), columns);
                }
                return;
            }
            let padded = scratch.add(self.work_bytes()).cast::<[T; 2]>();
            padded.write_bytes(0, count * lanes);
            for row in 0..count {
                ptr::copy_nonoverlapping(
                    source.add(row * columns),
                    padded.add(row * lanes),
                    columns,
                );
            }
            run_band(padded, padded, lanes);
            for row in 0..count {
                ptr::copy_nonoverlapping(
                    padded.add(row * lanes),
                    target.add(row * columns),
                    columns,
                );
            }
        }
    }

    /// Transforms a block of `block.count` in the work, whose results go `block.step` apart.
    unsafe fn descend(&self, depth: usize, block: Pass<T>) {
        // SAFETY: the shorter blocks tile this one, and their results interleave to make its own.
        unsafe {
            let last = self.last[usize::from(block.multiplier.weights.is_some())];
            let finish = |count| last(&Pass { count, ..block });
            let Some(&Middle { radix, run, ref twiddles }) = self.middle.get(depth) else {
                return finish(1);
            };
            let (count, twiddles) = (block.count / radix, twiddles.as_ptr().cast());
            run(&Pass { twiddles, count, ..block });
            if depth + 1 == self.middle.len() {
                return finish(radix);
            }
            for k in 0..radix {
                let skipped = k * count * self.points_bytes();
                let (work, signal) = (block.work.add(skipped), block.signal.add(k * block.step));
                let (step, upcoming) =
                    (radix * block.step, block.upcoming.map(|at| at.wrapping_add(skipped)));
                let multiplier = block.multiplier.skipping(k * block.step);
                self.descend(
                    depth + 1,
                    Pass { work, signal, count, step, upcoming, multiplier, ..block },
                );
            }
        }
    }
}
