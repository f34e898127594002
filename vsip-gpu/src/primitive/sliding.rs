//! Reductions of sliding windows: `sliding.cuh`, which explains the terms.

use std::iter::successors;

use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Sliding};

use super::sort::key_type;
use super::{Schedule, Scratch, THREADS, WARP, affordable_lanes};
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{Count, Flag, Type};
use crate::parameters::Parameters;

/// As in `sliding.cuh`.
const FAN_IN: usize = 8;
/// The most whole chunks that a window merges in turn, with no further level of the pyramid.
const MAX_FLAT_SKIP: usize = 64;
/// The fewest columns that a block takes, if there are so many. They fill a sector with `f32`.
const MIN_COLUMNS: usize = 8;

pub fn schedule(sliding: &Sliding, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let Sliding { split: Split { outer, len, inner }, width, fold, dtype } = *sliding;
    let (number, fold_bytes) = match fold {
        Fold::Min => (0, key_type(dtype).size()),
        Fold::Max => (1, key_type(dtype).size()),
        Fold::Sum => (2, dtype.size()),
        _ => (3, 3 * dtype.size()),
    };

    // The starts of a block's chunks must fit in static shared memory.
    let threads = if fold_bytes > 8 { THREADS / 2 } else { THREADS };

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

    let totals = successors(Some(chunks), |totals| Some(totals / FAN_IN));
    let totals = totals.map(|totals| outer * totals * inner);
    let pyramid: Vec<usize> = totals.take(if has_pyramid { levels } else { 0 }).collect();
    let column_blocks = inner.div_ceil(columns);
    let blocks = (pyramid.iter().map(|totals| totals.div_ceil(threads)))
        .chain([(outer * chunks).div_ceil(step) * column_blocks]);

    let mut geometry = Parameters::new(prologue.program.index_type);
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
    Schedule {
        skeleton: Skeleton {
            header: "sliding.cuh",
            entries: &["sliding"],
            threads,
            tuning: None,
            arguments,
        },
        geometry,
        blocks: blocks.collect(),
        scratch: Scratch::Bytes(pyramid.iter().sum::<usize>().saturating_mul(fold_bytes)),
    }
}
