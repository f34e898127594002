//! Sorts: `sort.cuh`, which explains the terms.

use std::iter::repeat_n;

use vsip_core::DType;
use vsip_core::kernel::Stage;
use vsip_core::primitive::Sort;

use super::contiguous::{self, LoadLimits};
use super::{Limits, Schedule, Scratch, Share, THREADS, radix};
use crate::kernel_key::TemplateArgument::{Count, Flag, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// A larger tile would leave a multiprocessor too few blocks.
const TILE_BYTES: usize = 32 << 10;
/// The longest row that one thread sorts.
const LONGEST_NETWORK: usize = 32;

/// The unsigned keys that stand for elements of `dtype`.
pub fn key_type(dtype: DType) -> DType {
    if dtype.size() > 4 { DType::U64 } else { DType::U32 }
}

/// Of a key, and of its index if that is wanted.
pub fn item_bytes(sort: &Sort) -> usize {
    key_type(sort.dtype).size() + if sort.gives_indices { size_of::<u32>() } else { 0 }
}

pub fn schedule(
    sort: &Sort,
    share: Option<Share>,
    prologue: &Stage,
    epilogue: &Stage,
    limits: Limits,
) -> Schedule {
    let Sort { rows, len, dtype, gives_indices } = *sort;
    let (key, item_bytes) = (key_type(dtype), item_bytes(sort));
    let largest_tile = 1 << (TILE_BYTES / item_bytes).ilog2();

    let run = if len <= LONGEST_NETWORK && item_bytes <= 8 {
        len.next_power_of_two().max(4)
    } else {
        (largest_tile / THREADS).min(16)
    };
    let Share { problems: rows, threads } =
        share.unwrap_or(Share { problems: rows, threads: THREADS });
    let threads = (largest_tile / run).min(threads);
    let team = len.div_ceil(run).next_power_of_two().min(threads);
    let tiles = len.div_ceil(threads * run);
    let merges = tiles.next_power_of_two().ilog2() as usize;
    // A radix sort's pass over one byte takes about half as long again as a merge.
    if 2 * merges >= 3 * dtype.size() {
        return radix::sort(sort, prologue, epilogue);
    }

    let mut geometry = Parameters::named("SortGeometry", prologue.program.index_type);
    geometry
        .scratch()
        .launch_number()
        .indices([merges, rows, team.ilog2() as usize])
        .divisors([len, tiles]);
    let mut arguments =
        vec![Type(dtype), Type(key), Flag(gives_indices), Count(run), Flag(team > 1)];
    arguments.extend(contiguous::arguments(
        prologue,
        LoadLimits { width: 4, lanes: run },
        epilogue,
    ));
    let shared_bytes = contiguous::padded_bytes(threads * run, item_bytes);
    let resident_blocks = limits.resident_blocks(threads, run * item_bytes / 4, shared_bytes);
    Schedule {
        skeleton: Skeleton {
            header: "sort.cuh",
            entries: if merges > 0 { &["sort", "sort_merge"] } else { &["sort"] },
            threads,
            tuning: Some(Tuning { shared_bytes, resident_blocks, inlines_routines: false }),
            arguments,
        },
        geometry,
        blocks: repeat_n(rows.div_ceil(threads / team) * tiles, 1 + merges).collect(),
        scratch: Scratch::Bytes((rows * len).saturating_mul(merges.min(2) * item_bytes)),
    }
}
