//! FIR filters. Each block of outputs sums over a window of samples, which is a copy unless they
//! lie side by side already. Complex taps are two real filters.

mod blocking;
mod frames;
mod guard;
mod memory;
mod parts;
mod signal;
mod sums;
mod task;

pub use frames::{as_reals, by_transforms, filter_costs};
pub use guard::peak;
pub use memory::Memory;
pub use parts::Parts;
pub use signal::{Signal, Stream};
pub use sums::PADDING;

use std::fmt;
use std::ops::Range;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Fir;
use vsip_core::{Result, match_class};

use crate::access::Mover;
use crate::level::{Compiled, Level};
use crate::parallel;
use crate::program::Program;
use crate::vector::WithVectors;
use blocking::{Blocking, FirScratchLayout};
use sums::{Block, Dots, Sliding};
use task::Part;

pub struct Filter {
    fir: Fir,
    /// Whether it shares a kernel.
    is_phase: bool,
    prologue: Program,
    epilogue: Program,
    blocking: Blocking,
    layout: FirScratchLayout,
    parts: Parts,
    sum: Compiled<Block>,
    samples: Mover,
    reals: Mover,
}

impl Filter {
    pub fn new(fir: Fir, prologue: &Stage, epilogue: &Stage, level: Level) -> Self {
        let (real, blocking) = (fir.sample_type.real(), Blocking::new(&fir));
        let sum = match_class!(float, real, T => {
            let sliding = level.compile::<WithVectors<T, Sliding>>();
            let dots = level.compile::<WithVectors<T, Dots>>();
            if blocking.is_sliding { sliding } else { dots }
        })
        .expect("filters are of floating-point types");
        Self {
            fir,
            is_phase: false,
            prologue: Program::new(prologue, level),
            epilogue: Program::new(epilogue, level),
            blocking,
            layout: FirScratchLayout::new(&fir, blocking),
            parts: Parts::new(fir.sample_type, fir.tap_type),
            sum,
            samples: Mover::new(fir.sample_type.size(), level),
            reals: Mover::new(real.size(), level),
        }
    }

    pub fn as_phase(fir: Fir, prologue: &Stage, epilogue: &Stage, level: Level) -> Self {
        Self { is_phase: true, ..Self::new(fir, prologue, epilogue, level) }
    }

    /// The working memory of a thread.
    pub fn task_bytes(&self) -> usize {
        self.layout.memory.bytes
    }

    /// That of one output, in additions.
    pub fn output_work(&self) -> usize {
        self.block_work() / (self.blocking.channels * self.blocking.len)
    }

    /// Filters a range of the result: whole channels, or a part of one.
    ///
    /// # Safety
    /// As for `launch`; no other thread has the working `memory`, or stores the same elements.
    pub unsafe fn run_range(
        &self,
        arguments: &Arguments<'_>,
        range: Range<usize>,
        saves_history: bool,
        memory: *mut u8,
    ) {
        let (all, Blocking { channels: together, len, .. }) = (self.fir.outputs(), self.blocking);
        let channels = range.start / all..range.end.div_ceil(all);
        let (start, end) = (range.start % all, (range.end - 1) % all + 1);
        let parts = channels.clone().step_by(together).flat_map(|channel| {
            let channels = channel..channels.end.min(channel + together);
            (start..end).step_by(len).map(move |first| Part {
                channels: channels.clone(),
                outputs: first..end.min(first + len),
                saves_history: saves_history && first + len >= end,
            })
        });
        // SAFETY: the caller's promise is the function's, and the parts cover the range in order.
        unsafe { task::run(self, arguments, parts, memory) };
    }

    /// Blocks are numbered along each group of channels in turn.
    fn block(&self, number: usize) -> Part {
        let (Blocking { channels, len, .. }, along) =
            (self.blocking, self.blocking.along(&self.fir));
        let (channel, first) = (number / along * channels, number % along * len);
        Part {
            channels: channel..self.fir.channels.min(channel + channels),
            outputs: first..self.fir.outputs().min(first + len),
            // The last samples are in cache then.
            saves_history: number % along + 1 == along,
        }
    }

    fn block_work(&self) -> usize {
        let products = self.fir.tap_count * self.parts.work();
        let sums = self.blocking.sum_count(self.blocking.channels, self.blocking.len);
        let samples = blocking::window_len(&self.fir, sums);
        sums * (products + self.epilogue.work) + samples * self.prologue.work
    }
}

impl Launcher for Filter {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (blocks, work) = (self.blocking.count(&self.fir), self.block_work());
        let memory = (arguments.pool, self.task_bytes());
        // SAFETY: each task has its own blocks and memory.
        parallel::for_each_range_with_memory(blocks, work, memory, |blocks, memory| unsafe {
            task::run(self, arguments, blocks.map(|number| self.block(number)), memory);
        })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            prologue, epilogue, blocking: Blocking { is_sliding, channels, len, .. }, ..
        } = self;
        let method = if *is_sliding { "sliding sums" } else { "dot products" };
        write!(
            f,
            "prologue\n{prologue}filter by {method}, in blocks of {channels} x {len}\nepilogue\n{epilogue}"
        )
    }
}
