//! Reductions of sliding windows: `sliding.cuh`, which explains the terms.

use std::iter::successors;

use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Sliding};

use super::sort::key_type;
use super::{Limits, Schedule, Scratch, Share, THREADS, WARP, affordable_lanes};
use crate::kernel_key::TemplateArgument::{Count, Flag, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// As in `sliding.cuh`.
const FAN_IN: usize = 8;
/// The most whole chunks that a window merges in turn, with no further level of the pyramid.
const MAX_FLAT_SKIP: usize = 64;
/// The fewest columns that a block takes, if there are so many. They fill a sector with `f32`.
const MIN_COLUMNS: usize = 8;
/// The registers that a thread has to spare, of those that every skeleton is allowed.
const UNUSED_REGISTERS: usize = 16;

pub fn schedule(
    sliding: &Sliding,
    share: Option<Share>,
    prologue: &Stage,
    epilogue: &Stage,
    limits: Limits,
) -> Schedule {
    let Sliding { split: Split { outer, len, inner }, width, fold, dtype } = *sliding;
    let (number, fold_bytes) = match fold {
        Fold::Min => (0, key_type(dtype).size()),
        Fold::Max => (1, key_type(dtype).size()),
        Fold::Sum => (2, dtype.size()),
        _ => (3, 3 * dtype.size()),
    };

    // The starts of wide folds would leave room for few blocks.
    let threads = if fold_bytes > 8 { THREADS / 2 } else { THREADS };
    let Share { problems: outer, threads } = share.unwrap_or(Share { problems: outer, threads });

    // The order of summation, which depends on the width alone.
    let run = if width > 8 { 8 } else { 4 };
    let (chunks, skip) = (len.div_ceil(run), (width - 1) / run);
    let levels = if skip <= MAX_FLAT_SKIP { 1 } else { 1 + (skip / 2).ilog(FAN_IN) as usize };

    // Fewer columns leave a block more chunks of each, of which the last `skip + 1` only serve others.
    let most = inner.next_power_of_two().min(WARP);
    let roomy = (threads / (4 * skip + 4).next_power_of_two()).clamp(MIN_COLUMNS.min(most), most);
    let has_pyramid = skip > MAX_FLAT_SKIP || 2 * skip + 2 > threads / roomy;
    let columns = if has_pyramid { most.min(2 * MIN_COLUMNS) } else { roomy };
    let step = threads / columns - 1 - if has_pyramid { 0 } else { skip };
    // Whole lines need no chunks beyond them.
    let step = step.max(threads / columns / chunks * chunks);

    let totals = successors(Some(chunks), |totals| Some(totals / FAN_IN));
    let totals = totals.map(|totals| outer * totals * inner);
    let pyramid: Vec<usize> = totals.take(if has_pyramid { levels } else { 0 }).collect();
    let column_blocks = inner.div_ceil(columns);
    let blocks = (pyramid.iter().map(|totals| totals.div_ceil(threads)))
        .chain([(outer * chunks).div_ceil(step) * column_blocks]);

    let mut geometry = Parameters::named("SlidingGeometry", prologue.program.index_type);
    geometry
        .scratch()
        .launch_number()
        .indices([levels, outer, len, sliding.count(), skip, (width - 1) % run])
        .indices([columns.ilog2() as usize, step])
        .divisors([inner, chunks, column_blocks]);
    let arguments = vec![
        Type(dtype),
        Type(key_type(dtype)),
        Count(number),
        Count(run),
        Flag(has_pyramid),
        Count(if inner == 1 { 4 } else { 1 }),
        Count(affordable_lanes(epilogue).min(run)),
    ];
    let shared_bytes = fold_bytes * (run * threads + 2 * WARP);
    let held = (2 * run * dtype.size() + 3 * fold_bytes) / 4;
    let resident_blocks =
        limits.resident_blocks(threads, held.saturating_sub(UNUSED_REGISTERS), shared_bytes);
    Schedule {
        skeleton: Skeleton {
            header: "sliding.cuh",
            entries: &["sliding"],
            threads,
            tuning: Some(Tuning { shared_bytes, resident_blocks, inlines_routines: false }),
            arguments,
        },
        geometry,
        blocks: blocks.collect(),
        scratch: Scratch::Bytes(pyramid.iter().sum::<usize>().saturating_mul(fold_bytes)),
    }
}
