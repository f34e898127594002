//! Fourier transforms whose lines fit a block: `fft.cuh`.

mod block;
mod long;
mod passes;

use smallvec::smallvec;
use vsip_core::kernel::{Phase, Stage};
use vsip_core::layout::Split;
use vsip_core::primitive::{Fft, Primitive, Transform};

pub use block::{Block, IN_PLACE_BUDGET, INLINE_BUDGET, Line};
pub use long::schedules as long_schedules;
pub use passes::{MAX_THREADS, Passes, fft_limits};

use super::{Limits, SECTOR_BYTES, Schedule, Scratch, index_type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// Small blocks wait less at barriers.
pub const MIN_THREADS: usize = 128;
/// What a block should read of each row of strided lines, to keep the memory near its full speed.
const STRIDED_RUN_BYTES: usize = 256;
/// The lines in a block if some buffer has them side by side and another has them end to end. More
/// would cut a warp's runs along them too short.
const TRANSPOSED_LINES: usize = 8;

/// One or two transforms of the same lines.
pub struct Chain<'a> {
    pub first: Fft,
    /// Each transform, with its prologue.
    links: Vec<(&'a Stage, Transform)>,
    epilogue: &'a Stage,
}

impl<'a> Chain<'a> {
    /// `None` if the phase has no transforms.
    pub fn of(phase: &'a Phase) -> Option<Self> {
        let Primitive::Fft(first) = phase.steps.first()?.primitives[0] else { return None };
        Some(Self { first, links: Fft::chain(&phase.steps), epilogue: &phase.epilogue })
    }

    /// The stages in the order that they run.
    fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.links.iter().map(|link| link.0).chain([self.epilogue])
    }

    /// The flat indices on each line of one of its stages.
    fn line_len(&self, stage: &Stage) -> usize {
        stage.element_count() / (self.first.split.outer * self.first.split.inner)
    }
}

/// Counts of lines whose elements lie side by side in memory.
#[derive(Clone, Copy)]
struct SideBySide {
    in_a_sector: usize,
    /// In a block.
    wanted: usize,
}

impl SideBySide {
    fn of(fft: &Chain<'_>) -> Option<Self> {
        let transposed = fft.stages().filter_map(transposed_bytes).min();
        let Fft { split, dtype, transform } = fft.first;
        let narrower = if transform.is_real() { dtype.real() } else { dtype };
        let bytes =
            transposed.into_iter().chain((split.inner > 1).then(|| narrower.size())).min()?;
        let in_a_sector = SECTOR_BYTES / bytes;
        let wanted =
            if transposed.is_some() { TRANSPOSED_LINES } else { STRIDED_RUN_BYTES / bytes };
        Some(Self { in_a_sector, wanted: wanted.max(in_a_sector) })
    }
}

/// The size of the smallest elements that a stage moves across the grain, as a transpose does. Using
/// part of a sector is several times slower, so neighbouring lines must go together.
fn transposed_bytes(stage: &Stage) -> Option<usize> {
    let transposes = |strides: &[isize]| match strides {
        [.., across, along] => across.abs() == 1 && along.abs() > 1,
        _ => false,
    };
    let transfers = stage.loads().chain(stage.stores());
    transfers
        .filter(|(_, access, _)| transposes(&access.strides))
        .map(|(.., dtype)| dtype.size())
        .min()
}

fn lines_per_block(line: &Line, side_by_side: Option<SideBySide>, limits: Limits) -> usize {
    let mut lines = MIN_THREADS.div_ceil(line.team);
    if let Some(SideBySide { wanted, .. }) = side_by_side {
        lines = lines.next_power_of_two().max(wanted);
    }
    // A second block computes while the first waits for memory, but whole sectors matter more.
    let sector_lines = side_by_side.map_or(0, |lines| lines.in_a_sector);
    let wanted = |lines| if lines <= sector_lines { 1 } else { 2 };
    while lines > 1 && line.resident_blocks(lines, limits) < wanted(lines) {
        lines /= 2;
    }
    lines
}

pub fn schedule(fft: &Chain<'_>, limits: Limits) -> Schedule {
    let Split { outer, inner, .. } = fft.first.split;
    let (passes, team) = Passes::of(fft.first);
    let side_by_side = SideBySide::of(fft);
    let line = Line::new(&passes, team, side_by_side.is_some());
    let lines = lines_per_block(&line, side_by_side, limits);
    let block = Block::new(fft, passes, line, lines);

    let mut geometry = Parameters::new(index_type(fft.epilogue, outer * inner));
    geometry.indices([outer * inner]).divisors([inner]);
    Schedule {
        skeleton: Skeleton {
            header: "fft.cuh",
            entries: &["fft"],
            threads: lines * team,
            tuning: Some(Tuning {
                shared_bytes: block.bytes(),
                resident_blocks: line.resident_blocks(lines, limits).max(1),
                inlines_routines: block.code_size <= INLINE_BUDGET,
            }),
            arguments: block.arguments,
        },
        geometry,
        blocks: smallvec![(outer * inner).div_ceil(lines)],
        scratch: Scratch::NONE,
    }
}
