//! Writes values to computed indices. One thread takes all the indices of a slice, in order, so the
//! last write to a repeated index wins.

use std::ops::Range;
use std::{fmt, slice};

use vsip_core::Result;
use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::primitive::Scatter;

use crate::access::{match_size, prefetch};
use crate::level::Level;
use crate::parallel;
use crate::program::{Program, Reader};

/// The work of writing one element to a random address, in additions.
const WRITE_WORK: usize = 32;

/// How many writes ahead their cache lines are fetched. A processor waits for fewer stores than loads at once.
const AHEAD: usize = 32;

pub struct Scattering {
    scatter: Scatter,
    size: usize,
    indices: Program,
    values: Program,
}

impl Scattering {
    pub fn new(
        scatter: Scatter,
        size: usize,
        indices: &Stage,
        values: &Stage,
        level: Level,
    ) -> Self {
        Self {
            scatter,
            size,
            indices: Program::new(indices, level),
            values: Program::new(values, level),
        }
    }

    /// # Safety
    /// As for `launch`; no other thread has these indices of the outer axis.
    unsafe fn run(&self, arguments: &Arguments<'_>, outers: Range<usize>) {
        let Scatter { target, split: Split { len, inner, .. }, count } = self.scatter;
        let row_bytes = inner * self.size;
        // SAFETY: neither stage has stores or reads a primitive, the indices are `u64`, and only
        // those within the axis are written.
        unsafe {
            let mut indices = Reader::new(&self.indices, arguments, size_of::<u64>(), true);
            let mut values = Reader::new(&self.values, arguments, self.size, true);
            for outer in outers {
                let target = (arguments.buffers[target] as *mut u8).add(outer * len * row_bytes);
                let mut done = 0;
                while done < count {
                    let (first, available) = indices.peek(done, count - done);
                    let indices = slice::from_raw_parts(first.cast::<usize>(), available);
                    let start = (outer * count + done) * inner;
                    if inner == 1 {
                        let (source, taken) = values.peek(start, available);
                        let indices = &indices[..taken];
                        match_size!(self.size, E => write_elements::<E>(target, len, source, indices));
                        done += taken;
                    } else {
                        for (row, &position) in
                            indices.iter().enumerate().filter(|(_, p)| **p < len)
                        {
                            values.read(
                                start + row * inner,
                                inner,
                                target.add(position * row_bytes),
                            );
                        }
                        done += available;
                    }
                }
            }
        }
    }
}

unsafe fn write_elements<E>(target: *mut u8, len: usize, source: *const u8, indices: &[usize]) {
    for (index, &position) in indices.iter().enumerate().filter(|(_, position)| **position < len) {
        if let Some(&later) = indices.get(index + AHEAD) {
            prefetch(target.cast::<E>().wrapping_add(later).cast());
        }
        // SAFETY: the source has an element for each index, and the target has `len`.
        unsafe {
            let value = source.cast::<E>().add(index).read_unaligned();
            target.cast::<E>().add(position).write_unaligned(value);
        }
    }
}

impl Launcher for Scattering {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Scatter { split, count, .. } = self.scatter;
        let work = count.saturating_mul(WRITE_WORK + split.inner * self.values.work);
        // SAFETY: the ranges of the tasks are disjoint.
        parallel::for_each_range(split.outer, work, |outers| unsafe {
            self.run(arguments, outers)
        });
        Ok(())
    }
}

impl fmt::Display for Scattering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "indices\n{}values\n{}", self.indices, self.values)
    }
}
