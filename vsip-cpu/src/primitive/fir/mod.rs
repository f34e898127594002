//! FIR filters. Each block of outputs copies the samples that it needs into a window, and sums
//! there. Complex taps are two real filters.

mod blocking;
mod frames;
mod guard;
mod memory;
mod parts;
mod signal;
mod sums;
mod task;

pub use frames::{by_transforms, filter_costs};
pub use memory::Memory;
pub use parts::Parts;
pub use signal::{Signal, Stream};
pub use sums::PADDING;

use std::fmt;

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

pub struct Filter {
    fir: Fir,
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
        let memory = (arguments.pool, self.layout.memory.bytes);
        // SAFETY: each task has its own blocks and memory.
        parallel::for_each_range_with_memory(blocks, work, memory, |blocks, memory| unsafe {
            task::run(self, arguments, blocks, memory);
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
