//! Convolution layers: `layer.cuh`, which explains the terms.

use smallvec::smallvec;
use vsip_core::DType;
use vsip_core::kernel::{Source, Stage};
use vsip_core::primitive::{Channels, Layer};

use super::{Schedule, Scratch, WARP, affordable_lanes, even_share};
use crate::kernel_key::TemplateArgument::{Count, Flag, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// The pixels that a warp makes, as in `layer.cuh`.
const ROWS: usize = 4;
const COLUMNS: usize = 16;
pub const PIECE_BYTES: usize = 16;
/// Small blocks, of which many share a multiprocessor, hide each other's waits best.
const WARPS: usize = 4;
/// The bytes of each pixel that a window holds, which keeps it within the 48 KiB that every GPU
/// has.
const FINE_BYTES: usize = 64;
const COARSE_BYTES: usize = 128;

pub fn schedule(layer: &Layer, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let Layer { batch, height, width, channels, pools, dtype, .. } = *layer;
    let (all_groups, stride) = (channels.groups(), if channels.coarse > 0 { 2 } else { 1 });
    let (groups, bands) = match stride {
        1 => (even_share(all_groups, WARPS), WARPS / all_groups.min(WARPS)),
        _ => (2 - all_groups % 2, 1),
    };
    let threads = groups * bands * stride * stride * WARP;

    let step_bytes = Channels::STEP * dtype.size();
    let steps = |count: usize, most: usize| count.div_ceil(Channels::STEP).min(most / step_bytes);
    let fine_steps = steps(channels.fine, FINE_BYTES).max(1);
    let coarse_steps = steps(channels.coarse, COARSE_BYTES);
    let window_bytes = |stride: usize, steps: usize| {
        (stride * bands * ROWS + 2) * (stride * COLUMNS + 2) * (steps * step_bytes + PIECE_BYTES)
    };

    let grid = [
        all_groups.div_ceil(groups),
        width.div_ceil(stride * COLUMNS),
        height.div_ceil(stride * bands * ROWS),
    ];
    // All of a layer's operands are arrays of its graph, so the stages' indices reach them.
    let mut geometry = Parameters::new(prologue.program.index_type);
    for buffer in [plain_source(prologue), layer.coarse, Some(layer.weights), Some(layer.bias)] {
        geometry.buffer(buffer);
    }
    geometry.indices([height, width, channels.fine, channels.coarse, channels.outputs]);
    geometry.divisors(grid);

    let prologue_runs = (affordable_lanes(prologue) * dtype.size() / PIECE_BYTES).clamp(1, 2);
    let unrolled_rows = if affordable_lanes(epilogue) == 16 { ROWS } else { 1 };
    let tiles = channels.group() / 8;
    let counts = [tiles, bands, groups, fine_steps, coarse_steps, prologue_runs, unrolled_rows];
    let resident_threads = match (dtype, tiles) {
        (DType::F32, _) => 384,
        (_, 2) => 768,
        _ => 512,
    };
    Schedule {
        skeleton: Skeleton {
            header: "layer.cuh",
            entries: &["layer"],
            threads,
            tuning: Some(Tuning {
                shared_bytes: window_bytes(stride, fine_steps)
                    + (stride - 1) * window_bytes(1, coarse_steps),
                resident_blocks: resident_threads / threads,
                inlines_routines: false,
            }),
            arguments: [Type(dtype), Flag(pools)].into_iter().chain(counts.map(Count)).collect(),
        },
        geometry,
        blocks: smallvec![batch * grid.iter().product::<usize>()],
        scratch: Scratch::NONE,
    }
}

/// The buffer that `stage` reads, if the stage is nothing but a dense load.
pub fn plain_source(stage: &Stage) -> Option<usize> {
    match (&stage.program.instructions[..], &stage.accesses[..]) {
        ([only], [access]) if access.offset == 0 && access.strides[..] == [1] => {
            match only.source {
                Source::Load { buffer, .. } => Some(buffer),
                _ => None,
            }
        }
        _ => None,
    }
}
