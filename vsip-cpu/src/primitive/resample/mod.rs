//! Polyphase resampling. Outputs that are a whole number of periods apart use the same branch, as
//! do those of different channels. So a block transposes several such segments into the lanes of a
//! vector, runs the plain scalar algorithm on those vectors, and transposes the results back.

mod segments;
mod sums;
mod task;

use std::fmt;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Resample;
use vsip_core::{Result, match_class};

use super::Listed;
use super::fir::Parts;
use crate::access::Mover;
use crate::level::{Compiled, Level};
use crate::parallel;
use crate::program::Program;
use crate::vector::WithVectors;
use segments::{ResampleScratchLayout, Segments};
use sums::{Block, Branches};

struct Resampler {
    resample: Resample,
    prologue: Program,
    epilogue: Program,
    segments: Segments,
    layout: ResampleScratchLayout,
    parts: Parts,
    sum: Compiled<Block>,
    samples: Mover,
    outputs: Mover,
}

pub fn compile(
    resample: &Resample,
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Box<dyn Listed> {
    let (sample_type, segments) = (resample.sample_type, Segments::new(resample));
    let sum =
        match_class!(float, sample_type.real(), T => level.compile::<WithVectors<T, Branches>>());
    Box::new(Resampler {
        resample: *resample,
        prologue: Program::new(prologue, level),
        epilogue: Program::new(epilogue, level),
        segments,
        layout: ResampleScratchLayout::new(resample, segments),
        parts: Parts::new(sample_type, resample.tap_type),
        sum: sum.expect("filters are of floating-point types"),
        samples: Mover::new(sample_type.size(), level),
        outputs: Mover::new(resample.output_type().size(), level),
    })
}

impl Launcher for Resampler {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Segments { lanes, len, span, .. } = self.segments;
        let output_work = self.resample.depth * self.parts.work() + self.epilogue.work;
        let work = lanes * (len * output_work + span * self.prologue.work);
        let blocks = self.segments.block_count(&self.resample);
        let memory = (arguments.pool, self.layout.memory.bytes);
        // SAFETY: each task has its own blocks and memory.
        parallel::for_each_range_with_memory(blocks, work, memory, |blocks, memory| unsafe {
            task::run(self, arguments, blocks, memory);
        })
    }
}

impl fmt::Display for Resampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { prologue, epilogue, segments: Segments { lanes, len, .. }, .. } = self;
        write!(
            f,
            "prologue\n{prologue}resample {lanes} segments of {len} at once\nepilogue\n{epilogue}"
        )
    }
}
