//! Two-dimensional correlation. A task moves down a band of columns, and keeps the padded rows
//! under its taps in a ring buffer. Small images are interleaved, so that several fill a vector.

mod blocking;
mod sums;
mod task;

use std::fmt;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Correlation;
use vsip_core::{Result, match_class};

use super::Listed;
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
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Box<dyn Listed> {
    let (sample_type, blocking) = (correlation.sample_type, Blocking::new(correlation));
    let sum =
        match_class!(float, sample_type.real(), T => level.compile::<WithVectors<T, Patches>>());
    Box::new(Correlator {
        correlation: *correlation,
        prologue: Program::new(prologue, level),
        epilogue: Program::new(epilogue, level),
        blocking,
        layout: CorrelationScratchLayout::new(correlation, blocking),
        parts: Parts::new(sample_type, correlation.tap_type),
        sum: sum.expect("filters are of floating-point types"),
        samples: Mover::new(sample_type.size(), level),
        outputs: Mover::new(correlation.output_type().size(), level),
    })
}

impl Launcher for Correlator {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (Correlation { rows, columns, .. }, blocking) = (&self.correlation, self.blocking);
        let products = rows.taps * columns.taps * self.parts.work();
        let outputs = blocking.images * blocking.rows * blocking.columns;
        let work = outputs * (products + self.prologue.work + self.epilogue.work);
        let blocks = blocking.counts(&self.correlation).iter().product();
        let memory = (arguments.pool, self.layout.memory.bytes);
        // SAFETY: each task has its own blocks and memory.
        parallel::for_each_range_with_memory(blocks, work, memory, |blocks, memory| unsafe {
            task::run(self, arguments, blocks, memory);
        })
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
