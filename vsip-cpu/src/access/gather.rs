//! Loads with computed displacements. Those of pads, rolls and concatenations are evenly spaced
//! almost everywhere, and are then copied or read in place rather than fetched one by one.

use std::marker::PhantomData;
use std::slice;

use vsip_core::DType;

use super::copy::{Mover, gather};
use super::index::Index;
use super::match_size;
use super::walk::{Run, Spacing, Strip, Walk};
use crate::level::{Compiled, Level, Routine};

/// Uneven runs are halved down to this length in search of even pieces.
const SHORTEST_PIECE: usize = 32;

/// Loads elements of one size with displacements of one index type.
#[derive(Clone, Copy)]
pub struct Gatherer {
    mover: Mover,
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

impl Gatherer {
    pub fn new(size: usize, index_type: DType, level: Level) -> Self {
        let is_wide = index_type == DType::I64;
        let compare =
            if is_wide { level.compile::<Compare<i64>>() } else { level.compile::<Compare<i32>>() };
        Self { mover: Mover::new(size, level), is_wide, compare }
    }

    /// Gives the address of the strip's elements: in the buffer if they lie side by side there, or
    /// else `target`, which it fills.
    ///
    /// # Safety
    /// There is a displacement for each element of the strip, the displaced walk stays inside the
    /// buffer, and the target has room for the strip elsewhere.
    pub unsafe fn load(
        &self,
        target: *mut u8,
        buffer: *const u8,
        walk: &Walk,
        displacements: *const u8,
        strip: Strip,
    ) -> *mut u8 {
        // SAFETY: the caller's promise, in the type that `compare` was built for.
        unsafe {
            if self.is_wide {
                let displacements = slice::from_raw_parts(displacements.cast::<i64>(), strip.len());
                self.load_by(target, buffer, walk, displacements, strip)
            } else {
                let displacements = slice::from_raw_parts(displacements.cast::<i32>(), strip.len());
                self.load_by(target, buffer, walk, displacements, strip)
            }
        }
    }

    unsafe fn load_by<I: Index>(
        &self,
        target: *mut u8,
        buffer: *const u8,
        walk: &Walk,
        displacements: &[I],
        strip: Strip,
    ) -> *mut u8 {
        let mover = &self.mover;
        if let Some((offset, stride)) = walk.single_run(strip)
            && apparent_slope(displacements) == Some(1 - stride)
            && self.has_slope(displacements, 1 - stride)
        {
            return mover.offset(buffer, offset + displacements[0].widen());
        }
        walk.for_each_run(strip, |Run { position, len, offset, spacing }| {
            let (target, source) =
                (mover.offset(target, position as isize), mover.offset(buffer, offset));
            let displacements = &displacements[position..][..len];
            // SAFETY: the run is part of the strip.
            unsafe {
                match spacing {
                    Spacing::Stride(stride) => self.load_run(target, source, stride, displacements),
                    Spacing::Table(offsets) => match_size!(mover.size(), E => {
                        let pairs = offsets.iter().zip(displacements);
                        gather::<E>(target, source, pairs.map(|(offset, by)| offset + by.widen()));
                    }),
                }
            }
        });
        target
    }

    unsafe fn load_run<I: Index>(
        &self,
        target: *mut u8,
        source: *const u8,
        stride: isize,
        displacements: &[I],
    ) {
        let (mover, len) = (&self.mover, displacements.len());
        // Random displacements are not worth searching, and show themselves at once.
        let looks_even = |start: usize| apparent_slope(&displacements[start..][..4]).is_some();
        // SAFETY: each arm reads the displaced elements of the run, and writes as many.
        unsafe {
            if let Some(slope) = apparent_slope(displacements)
                && self.has_slope(displacements, slope)
            {
                let first = mover.offset(source, displacements[0].widen());
                mover.pack(target, first, stride + slope, len);
            } else if len > SHORTEST_PIECE && [0, len / 2, len - 4].into_iter().any(looks_even) {
                let (front, back) = displacements.split_at(len / 2);
                let skipped = front.len() as isize;
                self.load_run(target, source, stride, front);
                let source = mover.offset(source, skipped * stride);
                self.load_run(mover.offset(target, skipped), source, stride, back);
            } else {
                let steps = displacements.iter().enumerate();
                let offsets = steps.map(|(index, by)| index as isize * stride + by.widen());
                match_size!(mover.size(), E => gather::<E>(target, source, offsets));
            }
        }
    }

    fn has_slope<I: Index>(&self, displacements: &[I], slope: isize) -> bool {
        let (mut answer, len) = (false, displacements.len());
        let displacements = displacements.as_ptr().cast();
        // SAFETY: the pointers come from a slice of the index type and from a local.
        unsafe { (self.compare)(&Comparison { displacements, len, slope, answer: &mut answer }) };
        answer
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
