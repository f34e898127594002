//! Stores with conditions and computed displacements. For slices, rolls and pads these are mostly
//! long evenly spaced runs, which are copied whole.

use std::slice;

use vsip_core::DType;

use super::copy::{Mover, scatter};
use super::index::Index;
use super::match_size;
use super::slope::Slopes;
use super::walk::{Run, Spacing, Strip, Walk};
use crate::level::Level;

/// Conditions are compared this many at a time, and shorter runs are stored one by one.
const GROUP: usize = 16;

/// Stores elements of one size with displacements of one index type.
#[derive(Clone, Copy)]
pub struct Scatterer {
    mover: Mover,
    slopes: Slopes,
}

/// The displacements and the conditions of a store, one for each element of the strip.
#[derive(Clone, Copy)]
pub struct Steering {
    pub displacements: Option<*const u8>,
    pub conditions: Option<*const u8>,
}

impl Scatterer {
    pub fn new(size: usize, index_type: DType, level: Level) -> Self {
        Self { mover: Mover::new(size, level), slopes: Slopes::new(index_type, level) }
    }

    /// Writes those elements of a strip whose condition holds.
    ///
    /// # Safety
    /// The source and the steering hold the strip, outside the buffer. The displaced walk stays
    /// inside the buffer wherever the condition holds.
    pub unsafe fn store(
        &self,
        source: *const u8,
        buffer: *mut u8,
        walk: &Walk,
        steering: Steering,
        strip: Strip,
    ) {
        walk.for_each_run(strip, |run| {
            // SAFETY: the run is part of the strip, and the displacements have the slopes' type.
            unsafe {
                if self.slopes.is_wide() {
                    self.store_run::<i64>(source, buffer, steering, run);
                } else {
                    self.store_run::<i32>(source, buffer, steering, run);
                }
            }
        });
    }

    unsafe fn store_run<I: Index>(
        &self,
        source: *const u8,
        buffer: *mut u8,
        Steering { displacements, conditions }: Steering,
        run: Run<'_>,
    ) {
        let displacements = displacements.map(<*const u8>::cast::<I>);
        // SAFETY: the steering covers the run, and only elements whose condition holds are written.
        unsafe {
            let Some(conditions) = conditions else {
                return self.store_all(source, buffer, displacements, run);
            };
            let conditions = slice::from_raw_parts(conditions.add(run.position), run.len);
            let mut done = 0;
            while done < run.len {
                let alike = leading_alike(&conditions[done..]);
                let len = alike.max(GROUP).min(run.len - done);
                let piece = run.part(done, len);
                if alike < len {
                    let wanted = (0..len).filter(|index| conditions[done + index] != 0);
                    self.store_each(source, buffer, displacements, piece, wanted);
                } else if conditions[done] != 0 {
                    self.store_all(source, buffer, displacements, piece);
                }
                done += len;
            }
        }
    }

    unsafe fn store_all<I: Index>(
        &self,
        source: *const u8,
        buffer: *mut u8,
        displacements: Option<*const I>,
        run: Run<'_>,
    ) {
        // SAFETY: the caller's promise covers the run, and so each piece of it.
        unsafe {
            let (Some(first), Spacing::Stride(stride)) = (displacements, run.spacing) else {
                return match displacements {
                    Some(_) => self.store_each(source, buffer, displacements, run, 0..run.len),
                    None => self.mover.store_run(source, buffer, run),
                };
            };
            let by = slice::from_raw_parts(first.add(run.position), run.len);
            self.slopes.for_each_piece(by, 0, &mut |start, by, slope| {
                let piece = run.part(start, by.len());
                match slope {
                    Some(slope) => {
                        let offset = piece.offset + by[0].widen();
                        let spacing = Spacing::Stride(stride + slope);
                        self.mover.store_run(source, buffer, Run { offset, spacing, ..piece });
                    }
                    None => self.store_each(source, buffer, displacements, piece, 0..piece.len),
                }
            });
        }
    }

    unsafe fn store_each<I: Index>(
        &self,
        source: *const u8,
        buffer: *mut u8,
        displacements: Option<*const I>,
        run: Run<'_>,
        wanted: impl Iterator<Item = usize>,
    ) {
        // SAFETY: the wanted elements are in the run, and their indices are in the buffer.
        unsafe {
            let moves = wanted.map(|index| {
                let by = displacements.map_or(0, |by| by.add(run.position + index).read().widen());
                (run.position + index, run.offset_of(index) + by)
            });
            match_size!(self.mover.size(), E => scatter::<E>(buffer, source, moves));
        }
    }
}

/// How many conditions at the start equal the first.
fn leading_alike(conditions: &[u8]) -> usize {
    let first = conditions[0];
    let groups = conditions.as_chunks::<GROUP>().0;
    let whole = GROUP * groups.iter().take_while(|&&group| group == [first; GROUP]).count();
    whole + conditions[whole..].iter().take_while(|&&condition| condition == first).count()
}
