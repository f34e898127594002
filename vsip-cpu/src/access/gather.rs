//! Loads with computed displacements. The displacements of pads, rolls and concatenations are
//! evenly spaced almost everywhere, so those runs are copied or read in place rather than gathered.

use std::slice;

use vsip_core::DType;

use super::copy::{Mover, gather};
use super::index::Index;
use super::match_size;
use super::nearby::{Nearby, nearby};
use super::slope::Slopes;
use super::walk::{Run, Spacing, Strip, Walk};
use crate::level::Level;

/// Loads elements of one size with displacements of one index type.
#[derive(Clone, Copy)]
pub struct Gatherer {
    mover: Mover,
    slopes: Slopes,
    /// Only for `i32` displacements.
    nearby: Option<Nearby>,
}

impl Gatherer {
    pub fn new(size: usize, index_type: DType, level: Level) -> Self {
        let nearby = nearby(size, level).filter(|_| index_type == DType::I32);
        Self { mover: Mover::new(size, level), slopes: Slopes::new(index_type, level), nearby }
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
        // SAFETY: the caller's promise, in the type of the slopes.
        unsafe {
            if self.slopes.is_wide() {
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
            && let Some(slope) = self.slopes.of(displacements)
        {
            let source = mover.offset(buffer, offset + displacements[0].widen());
            if stride + slope == 1 {
                return source;
            }
            // SAFETY: these are the displaced elements of the strip.
            unsafe { mover.pack(target, source, stride + slope, strip.len()) };
            return target;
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
        let mover = &self.mover;
        if let (0, Some(nearby)) = (stride, self.nearby) {
            // SAFETY: the displacements are `i32`, and the buffer has all that lies between two of its elements.
            return unsafe {
                nearby(
                    target,
                    source,
                    slice::from_raw_parts(displacements.as_ptr().cast(), displacements.len()),
                )
            };
        }
        self.slopes.for_each_piece(displacements, 0, &mut |start, by, slope| {
            let target = mover.offset(target, start as isize);
            let source = mover.offset(source, start as isize * stride);
            // SAFETY: each arm reads the displaced elements of the piece, and writes as many.
            unsafe {
                if let Some(slope) = slope {
                    mover.pack(
                        target,
                        mover.offset(source, by[0].widen()),
                        stride + slope,
                        by.len(),
                    );
                } else {
                    let steps = by.iter().enumerate();
                    let offsets = steps.map(|(index, by)| index as isize * stride + by.widen());
                    match_size!(mover.size(), E => gather::<E>(target, source, offsets));
                }
            }
        });
    }
}
