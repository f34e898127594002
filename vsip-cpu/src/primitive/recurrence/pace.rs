//! How the table of addresses moves on from one step of a chunk to the next.

use std::ptr;

use smallvec::SmallVec;
use vsip_core::kernel::{Body, Role};

use super::places::{NEXT, Place, Places, STATE};

/// How far the steps of a chunk have come.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Progress {
    /// The samples that the cursor has moved on by.
    pub moved: usize,
    pub emitted: usize,
}

pub struct Pace {
    /// The entry of each input, and its bytes for one sample of one lane.
    pub inputs: SmallVec<[(usize, usize); 4]>,
    /// Likewise.
    pub outputs: SmallVec<[(usize, usize); 4]>,
    /// The variables that say whether a step emits, and how far it advances.
    pub controls: Option<[Place; 2]>,
}

impl Pace {
    pub fn of(body: &Body, places: &Places) -> Self {
        let entry = |variable: usize, bytes: usize| (places.variables[variable].base, bytes);
        let control = |role: Role| Some(places.variables[body.all(role).next()?.0]);
        let (inputs, outputs) = (body.all(Role::Input), body.all(Role::Output));
        Self {
            inputs: inputs.map(|(n, own)| entry(n, body.pitch * own.dtype.size())).collect(),
            outputs: outputs.map(|(n, own)| entry(n, own.len * own.dtype.size())).collect(),
            controls: control(Role::Emit).zip(control(Role::Advance)).map(Into::into),
        }
    }

    /// Calls `step` until the cursor has moved on by `samples` or more, and leaves the last state in its entry.
    ///
    /// # Safety
    /// `table` is as [`places`](super::places) describes for `width` lanes, which is 1 if there are controls.
    #[inline(always)]
    pub unsafe fn repeat(
        &self,
        table: *mut *mut u8,
        [samples, width]: [usize; 2],
        mut step: impl FnMut(),
    ) -> Progress {
        let mut progress = Progress::default();
        while progress.moved < samples {
            step();
            // SAFETY: the table has all these entries, and the step has written its controls.
            unsafe {
                ptr::swap(table.add(STATE), table.add(NEXT));
                let (emits, advance) = self.controls.map_or((1, 1), |[emit, advance]| {
                    (
                        usize::from(*emit.address(table, 1)),
                        *advance.address(table, 1).cast::<usize>(),
                    )
                });
                for (entries, steps) in [(&self.inputs, advance), (&self.outputs, emits)] {
                    for &(entry, bytes) in entries {
                        let distance = steps.wrapping_mul(bytes * width);
                        *table.add(entry) = (*table.add(entry)).wrapping_add(distance);
                    }
                }
                (progress.moved, progress.emitted) =
                    (progress.moved + advance, progress.emitted + emits);
            }
        }
        progress
    }
}
