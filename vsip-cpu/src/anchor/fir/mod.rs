//! FIR filters. Each block of outputs copies the samples that it needs into a window, and sums there.
//! Complex taps are two real filters.

mod blocking;
mod sums;
mod task;

use std::fmt;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::{Fir, Stage};
use vsip_core::{Result, match_class};

use crate::access::Mover;
use crate::level::{Compiled, Level};
use crate::parallel;
use crate::program::Program;
use crate::scratch::Scratch;
use crate::vector::WithVectors;
use blocking::{Blocking, Layout};
use sums::{Block, Dots, Sliding};

/// Tasks that need more working memory than this take it from the pool, where it counts.
const LARGEST_SCRATCH: usize = 512 << 10;

pub struct Filter {
    fir: Fir,
    input: Program,
    output: Program,
    blocking: Blocking,
    layout: Layout,
    /// Real numbers in a sample, and in a tap.
    sample_parts: usize,
    tap_parts: usize,
    sum: Compiled<Block>,
    combine: unsafe fn(*mut u8, [*const u8; 2], usize, usize),
    samples: Mover,
    reals: Mover,
}

impl Filter {
    pub fn new(fir: Fir, input: &Stage, output: &Stage, level: Level) -> Self {
        let (real, blocking) = (fir.sample_type.real(), Blocking::new(&fir));
        let (sum, combine) = match_class!(float, real, T => {
            let sliding = level.compile::<WithVectors<T, Sliding>>();
            let dots = level.compile::<WithVectors<T, Dots>>();
            (if blocking.is_sliding { sliding } else { dots }, sums::combine::<T> as _)
        })
        .expect("filters are of floating-point types");
        Self {
            fir,
            input: Program::new(input, level),
            output: Program::new(output, level),
            blocking,
            layout: Layout::new(&fir, blocking),
            sample_parts: fir.sample_type.size() / real.size(),
            tap_parts: fir.tap_type.size() / real.size(),
            sum,
            combine,
            samples: Mover::new(fir.sample_type.size(), level),
            reals: Mover::new(real.size(), level),
        }
    }

    fn block_work(&self) -> usize {
        let products = self.fir.tap_count * self.tap_parts * self.samples.size() / size_of::<f32>();
        let sums = self.blocking.sum_count(self.blocking.channels, self.blocking.len);
        let samples = blocking::window_len(&self.fir, sums);
        sums * (products + self.output.work) + samples * self.input.work
    }
}

impl Launcher for Filter {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (blocks, bytes) = (self.blocking.count(&self.fir), self.layout.bytes);
        let tasks = parallel::task_count(blocks, self.block_work());
        if bytes <= LARGEST_SCRATCH {
            parallel::run_tasks(tasks, blocks, |_, blocks| {
                let memory = Scratch::new(bytes);
                // SAFETY: each task has its own blocks and memory.
                unsafe { task::run(self, arguments, blocks, memory.at(0)) };
            });
        } else {
            let tasks = if tasks > 1 { tasks.min(rayon::current_num_threads()) } else { 1 };
            let memory = arguments.pool.allocate(tasks * bytes)?;
            // SAFETY: each task has its own blocks and its own part of the buffer.
            parallel::run_tasks(tasks, blocks, |number, blocks| unsafe {
                task::run(self, arguments, blocks, (memory.address() + number * bytes) as *mut u8);
            });
        }
        Ok(())
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { input, output, blocking: Blocking { is_sliding, channels, len, .. }, .. } = self;
        let method = if *is_sliding { "sliding sums" } else { "dot products" };
        write!(
            f,
            "input\n{input}filter by {method}, in blocks of {channels} x {len}\noutput\n{output}"
        )
    }
}
