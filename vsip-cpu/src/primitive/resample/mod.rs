//! Polyphase resampling. Outputs that are a whole number of periods apart use the same branch, as
//! do those of different channels. So a block transposes several such segments into the lanes of a
//! vector, runs the plain scalar algorithm on those vectors, and transposes the results back.

mod segments;
mod sums;
mod task;

use std::fmt;
use std::ops::Range;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Resample;
use vsip_core::{Result, match_class};

use super::batch::Batch;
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
    is_phase: bool,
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
    is_phase: bool,
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Box<dyn Batch> {
    let (sample_type, segments) = (resample.sample_type, Segments::new(resample));
    let sum =
        match_class!(float, sample_type.real(), T => level.compile::<WithVectors<T, Branches>>());
    Box::new(Resampler {
        resample: *resample,
        is_phase,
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

/// The channels that fill the SIMD lanes.
pub fn lanes(resample: &Resample) -> usize {
    Segments::new(resample).block_shape().0
}

impl Resampler {
    /// That of one block, in additions.
    fn block_work(&self) -> usize {
        let Segments { lanes, len, span, .. } = self.segments;
        let output_work = self.resample.depth * self.parts.work() + self.epilogue.work;
        lanes * (len * output_work + span * self.prologue.work)
    }
}

impl Launcher for Resampler {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Resample { channels, outputs, .. } = self.resample;
        let (blocks, work) = (self.segments.block_count(channels, outputs), self.block_work());
        let memory = (arguments.pool, self.task_bytes());
        // SAFETY: each task has its own blocks and memory.
        parallel::for_each_range_with_memory(blocks, work, memory, |blocks, memory| unsafe {
            task::run(self, arguments, 0..channels, blocks, memory);
        })
    }
}

impl Batch for Resampler {
    fn task_bytes(&self) -> usize {
        self.layout.memory.bytes
    }

    fn problem_work(&self) -> usize {
        self.block_work() * self.segments.block_count(1, self.resample.outputs)
            / self.segments.block_shape().0
    }

    unsafe fn run_problems(
        &self,
        arguments: &Arguments<'_>,
        channels: Range<usize>,
        memory: *mut u8,
    ) {
        let blocks = self.segments.block_count(channels.len(), self.resample.outputs);
        // SAFETY: the caller's promise is the function's.
        unsafe { task::run(self, arguments, channels, 0..blocks, memory) };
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
