//! Histograms: `histogram.cuh`, which explains the terms, or `global_histogram.cuh` for very many
//! bins.

use smallvec::smallvec;
use vsip_core::DType;
use vsip_core::kernel::Stage;
use vsip_core::primitive::Histogram;

use super::contiguous::{self, LoadLimits};
use super::{Limits, Schedule, Scratch, THREADS, WARP, affordable_lanes, index_type};
use crate::kernel_key::TemplateArgument::{Count, Flag, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// Each slice reads the values again, and past this many it is quicker to count in device memory.
const MAX_SLICES: usize = 12;
/// The fewest values that are worth a block of their own.
const BLOCK_SHARE: usize = 1 << 14;
/// Rows up to this long are too short to gain from a second launch.
const LONGEST_UNCUT: usize = 1 << 16;
/// A block's indices and counts have 32 bits.
const LONGEST_PART: usize = 1 << 30;

/// The resources of a block.
#[derive(Clone, Copy)]
struct Block {
    threads: usize,
    counters: usize,
    /// How many fit a multiprocessor.
    resident: usize,
}

impl Block {
    /// The largest that the device allows, up to what takes 65,536 bins in two slices.
    fn large(limits: Limits) -> Self {
        const MAILBOX_BYTES: usize = 16 << 10;
        let counters = (limits.shared_bytes - MAILBOX_BYTES) / size_of::<u32>() - WARP;
        Self { threads: 1024, counters: counters.min(1 << 15), resident: 1 }
    }
}

pub fn schedule(
    histogram: &Histogram,
    prologue: &Stage,
    epilogue: &Stage,
    limits: Limits,
) -> Schedule {
    // Has a copy of 256 bins for each lane.
    let small = Block { threads: 512, counters: 256 * WARP, resident: 2 };
    let large = Block::large(limits);
    if histogram.bins.min(histogram.len) <= small.counters {
        in_shared_memory(histogram, prologue, epilogue, small, limits)
    } else if histogram.bins <= MAX_SLICES * large.counters {
        in_shared_memory(histogram, prologue, epilogue, large, limits)
    } else {
        in_device_memory(histogram, prologue, epilogue)
    }
}

fn in_shared_memory(
    &Histogram { rows, len, bins, .. }: &Histogram,
    prologue: &Stage,
    epilogue: &Stage,
    Block { threads, counters, resident }: Block,
    limits: Limits,
) -> Schedule {
    let filling_blocks = resident * limits.multiprocessors;
    let slice_bins = bins.min(counters);
    let slices = bins.div_ceil(slice_bins);
    let block_rows = (BLOCK_SHARE / len).min(counters / bins).min(rows.div_ceil(filling_blocks));
    let block_rows = block_rows.max(1);
    let pieces = rows.div_ceil(block_rows) * slices;

    let max_parts = if len > LONGEST_UNCUT { len / BLOCK_SHARE.max(slice_bins) } else { 1 };
    let parts = balanced_parts(pieces, filling_blocks, max_parts);
    let part_len = len.div_ceil(parts).next_multiple_of(16 * WARP).min(LONGEST_PART).min(len);
    let parts = len.div_ceil(part_len);

    // Copies must be cleared and added, which a few values do not repay.
    let copies = (counters / (block_rows * slice_bins)).min(part_len / slice_bins / 4);
    let cell_bytes = size_of::<u32>() << copies.clamp(1, WARP).ilog2();

    // The teams that add parts leave a few lanes side by side, so that they read whole sectors.
    let cells = rows * bins;
    let team = (filling_blocks * threads / cells).min(parts).clamp(1, threads / 8);
    let team_bits = team.ilog2() as usize;
    let teams = threads >> team_bits;
    let merge_blocks = if parts > 1 { cells.div_ceil(teams) } else { 0 };

    let mut geometry = Parameters::new(prologue.program.index_type);
    geometry
        .scratch()
        .indices([rows, bins, block_rows, slice_bins, part_len, cell_bytes])
        .indices([team_bits, teams.min(WARP).ilog2() as usize])
        .divisors([len, slices, parts]);
    let mut arguments =
        Vec::from(contiguous::arguments(prologue, LoadLimits { width: 16, lanes: 32 }, epilogue));
    arguments.extend([Flag(block_rows > 1), Flag(slices > 1)]);
    Schedule {
        skeleton: Skeleton {
            header: "histogram.cuh",
            entries: &["histogram", "histogram_merge"],
            threads,
            tuning: Some(Tuning {
                shared_bytes: (counters + WARP) * size_of::<u32>(),
                resident_blocks: resident,
                inlines_routines: false,
            }),
            arguments,
        },
        geometry,
        blocks: smallvec![pieces * parts, merge_blocks],
        scratch: Scratch::Bytes(if parts > 1 { parts * cells * size_of::<u32>() } else { 0 }),
    }
}

/// How many parts to cut each of `pieces` into, so that few multiprocessors idle at the end.
fn balanced_parts(pieces: usize, filling_blocks: usize, max_parts: usize) -> usize {
    let waves = if 4 * pieces <= filling_blocks { 1 } else { 4 };
    (waves * filling_blocks / pieces).clamp(1, max_parts)
}

fn in_device_memory(
    &Histogram { rows, len, bins, .. }: &Histogram,
    prologue: &Stage,
    epilogue: &Stage,
) -> Schedule {
    let counter = if u32::try_from(len).is_ok() { DType::U32 } else { DType::U64 };
    let runs = affordable_lanes(prologue).min(affordable_lanes(epilogue)).min(4);
    let (values, cells) = (rows * len, rows * bins);

    let mut geometry = Parameters::new(index_type(prologue, cells));
    geometry.scratch().indices([values, cells, bins]).divisors([len]);
    Schedule {
        skeleton: Skeleton {
            header: "global_histogram.cuh",
            entries: &[
                "global_histogram_clear",
                "global_histogram_count",
                "global_histogram_store",
            ],
            threads: THREADS,
            tuning: None,
            arguments: vec![Type(counter), Count(runs)],
        },
        geometry,
        blocks: [cells, values, cells].map(|count| count.div_ceil(THREADS * runs)).into(),
        scratch: Scratch::Bytes(cells * counter.size()),
    }
}
