//! Two-dimensional correlation. A task moves down a band of columns, and keeps the padded rows
//! under its taps in a ring buffer. Small images are interleaved, so that several fill a vector.

mod blocking;
mod sums;
mod task;
mod transforms;

pub use transforms::{by_transforms, frame_shape};

use std::fmt;
use std::ops::Range;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Correlation;
use vsip_core::{Result, match_class};

use super::batch::Batch;
use super::fir::Parts;
use crate::access::Mover;
use crate::level::{Compiled, Level};
use crate::parallel;
use crate::program::Program;
use crate::vector::WithVectors;
use blocking::{Blocking, CorrelationScratchLayout};
use sums::{Block, Patches};

struct Correlator {
    correlation: Correlation,
    /// Whether it shares a kernel.
    is_phase: bool,
    prologue: Program,
    epilogue: Program,
    blocking: Blocking,
    layout: CorrelationScratchLayout,
    parts: Parts,
    sum: Compiled<Block>,
    samples: Mover,
    outputs: Mover,
}

pub fn compile(
    correlation: &Correlation,
    is_phase: bool,
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Box<dyn Batch> {
    let blocking = Blocking::new(correlation);
    Box::new(Correlator::new(correlation, blocking, is_phase, prologue, epilogue, level))
}

/// The images that are interleaved.
pub fn lanes(correlation: &Correlation) -> usize {
    Blocking::new(correlation).images
}

impl Correlator {
    fn new(
        correlation: &Correlation,
        blocking: Blocking,
        is_phase: bool,
        prologue: &Stage,
        epilogue: &Stage,
        level: Level,
    ) -> Self {
        let sample_type = correlation.sample_type;
        let sum = match_class!(float, sample_type.real(), T => level.compile::<WithVectors<T, Patches>>());
        Self {
            correlation: *correlation,
            is_phase,
            prologue: Program::new(prologue, level),
            epilogue: Program::new(epilogue, level),
            blocking,
            layout: CorrelationScratchLayout::new(correlation, blocking),
            parts: Parts::new(sample_type, correlation.tap_type),
            sum: sum.expect("filters are of floating-point types"),
            samples: Mover::new(sample_type.size(), level),
            outputs: Mover::new(correlation.output_type().size(), level),
        }
    }

    fn output_work(&self) -> usize {
        let Correlation { rows, columns, .. } = self.correlation;
        rows.taps * columns.taps * self.parts.work() + self.prologue.work + self.epilogue.work
    }
}

impl Launcher for Correlator {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (Blocking { images, rows, columns }, batch) = (self.blocking, self.correlation.batch);
        let work = images * rows * columns * self.output_work();
        let blocks = self.blocking.counts(&self.correlation).iter().product();
        let memory = (arguments.pool, self.task_bytes());
        // SAFETY: each task has its own blocks and memory.
        parallel::for_each_range_with_memory(blocks, work, memory, |blocks, memory| unsafe {
            task::run(self, arguments, 0..batch, blocks, memory);
        })
    }
}

impl Batch for Correlator {
    fn task_bytes(&self) -> usize {
        self.layout.memory.bytes
    }

    fn problem_work(&self) -> usize {
        self.correlation.rows.outputs * self.correlation.columns.outputs * self.output_work()
    }

    unsafe fn run_problems(
        &self,
        arguments: &Arguments<'_>,
        images: Range<usize>,
        memory: *mut u8,
    ) {
        let counts = self.blocking.counts(&Correlation { batch: images.len(), ..self.correlation });
        // SAFETY: the caller's promise is the function's.
        unsafe { task::run(self, arguments, images, 0..counts.iter().product(), memory) }
    }
}

impl fmt::Display for Correlator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { prologue, epilogue, blocking: Blocking { images, rows, columns }, .. } = self;
        write!(
            f,
            "prologue\n{prologue}correlate in blocks of {images} x {rows} x {columns}\nepilogue\n{epilogue}"
        )
    }
}
