//! The skeleton of a batch as a phase: `batch_phase.cuh`, which explains the terms.

use std::ops::RangeInclusive;

use vsip_core::kernel::Phase;
use vsip_core::primitive::Primitive;

use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{self, Count};
use crate::parameters::Parameters;
use crate::primitive::{
    Limits, REGISTERS, SPARE_REGISTERS, Schedule, Share, resample, schedule_batch,
};

/// The powers of two that the skeletons take as the size of a block.
const BATCH_THREADS: RangeInclusive<usize> = 128..=512;
/// The most static shared memory that any of them has, beyond what grows with the block.
const STATIC_BYTES: usize = 4 << 10;
/// So many times a block's problems fill nearly all of the skeleton's blocks.
const MANY: usize = 64;
/// What to allow a skeleton that sets no bound of its own.
const MAX_REGISTERS: usize = 128;

pub struct BatchPhase {
    pub skeleton: Skeleton,
    pub geometry: Parameters,
    /// Those of `batch_phase`.
    pub arguments: Vec<TemplateArgument>,
    /// The skeleton's blocks, which one block takes in turn.
    pub turns: usize,
    /// The share of those that has work.
    pub busy: f64,
    pub registers: usize,
    pub static_bytes: usize,
}

impl BatchPhase {
    /// For `slots` of so many `tiles`, which have `problems` in all. `None` unless they take one launch of
    /// such blocks, and no scratch memory.
    pub fn new(
        phase: &Phase,
        [slots, tiles, problems]: [usize; 3],
        threads: usize,
        limits: Limits,
    ) -> Option<Self> {
        (threads.is_power_of_two() && BATCH_THREADS.contains(&threads)).then_some(())?;
        // A correlation's patch takes all of a thread's registers, so as a phase it is slower than apart.
        (!matches!(phase.steps[0].primitives[0], Primitive::Correlation(_))).then_some(())?;
        let share = Share { problems: problems / tiles * slots, threads };
        let Schedule { skeleton, geometry, blocks, scratch } =
            schedule_batch(phase, Some(share), limits);
        let (&turns, earlier) = blocks.split_last()?;
        let is_alone = earlier.iter().all(|&blocks| blocks == 0) && scratch.bytes() == 0;
        (is_alone && skeleton.threads == threads).then_some(())?;

        let busy = match &phase.steps[0].primitives[0] {
            Primitive::Resample(own) => resample::busy_share(own, share),
            _ => {
                let many = Share { problems: MANY * share.problems, threads };
                let needed = schedule_batch(phase, Some(many), limits).blocks.pop()?;
                (needed as f64 / (MANY * turns) as f64).min(1.0)
            }
        };
        let [operand, result] =
            [&phase.steps[0].prologue, &phase.epilogue].map(|stage| stage.element_count());
        let [operand_row, result_row] = rows(&phase.steps[0].primitives[0]);
        let counts =
            [turns, problems / tiles, operand / tiles, operand_row, result / tiles, result_row];
        let resident = skeleton.tuning.map_or(1024, |tuning| tuning.resident_blocks * threads);
        let registers = (REGISTERS / resident.max(1)).min(MAX_REGISTERS) - SPARE_REGISTERS;
        // Interleaved teams of `prefix.cuh` have two mailboxes for each thread.
        let mailboxes = match phase.steps[0].primitives[0] {
            Primitive::Scan(scan) if scan.split.inner > 1 => 2 * threads * scan.dtype.size(),
            _ => 0,
        };
        Some(Self {
            static_bytes: STATIC_BYTES + mailboxes,
            skeleton,
            geometry,
            arguments: counts.map(Count).into(),
            turns,
            busy,
            registers,
        })
    }
}

/// The lengths of the lines along which the skeleton takes runs of its operand, and of its result.
fn rows(primitive: &Primitive) -> [usize; 2] {
    match primitive {
        Primitive::Iir(iir) => [iir.len; 2],
        Primitive::Rank(rank) => [rank.lens()[2], rank.axes[2].count],
        Primitive::Scan(scan) => [scan.split.len; 2],
        Primitive::Sliding(sliding) => [sliding.split.len, sliding.count()],
        Primitive::Sort(sort) => [sort.len; 2],
        _ => [1; 2],
    }
}
