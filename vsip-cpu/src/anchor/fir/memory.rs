//! The working memory of a filter's tasks.

use std::ops::Range;

use vsip_core::Result;
use vsip_core::backend::Arguments;

use super::sums::PADDING;
use crate::scratch::Scratch;
use crate::{LINE, parallel};

/// Tasks that need more working memory than this take it from the pool, where it counts.
const LARGEST_SCRATCH: usize = 512 << 10;

/// One task's memory, as it is divided into parts.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    bytes: usize,
}

impl Memory {
    /// Adds a part that starts on a cache line and is followed by padding, and gives its offset.
    pub fn take(&mut self, bytes: usize) -> usize {
        let offset = self.bytes;
        self.bytes += (bytes + PADDING).next_multiple_of(LINE);
        offset
    }

    /// Calls `task` with ranges that together cover `0..blocks`, and with memory of its own.
    pub fn share_out(
        self,
        arguments: &Arguments<'_>,
        blocks: usize,
        work_each: usize,
        task: &(dyn Fn(Range<usize>, *mut u8) + Sync),
    ) -> Result<()> {
        let tasks = parallel::task_count(blocks, work_each);
        if self.bytes <= LARGEST_SCRATCH {
            parallel::run_tasks(tasks, blocks, |_, blocks| {
                let memory = Scratch::new(self.bytes);
                task(blocks, memory.at(0));
            });
        } else {
            let tasks = if tasks > 1 { tasks.min(rayon::current_num_threads()) } else { 1 };
            let memory = arguments.pool.allocate(tasks * self.bytes)?;
            parallel::run_tasks(tasks, blocks, |number, blocks| {
                task(blocks, (memory.address() + number * self.bytes) as *mut u8);
            });
        }
        Ok(())
    }
}
