//! The gradient of a layer's weights: `weight_gradient.cuh`, which explains the terms.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Channels, WeightGradient};

use super::layer::{PIECE_BYTES, plain_source};
use super::{Schedule, Scratch, WARP};
use crate::kernel_key::TemplateArgument::Count;
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// The rows and the columns of a tile, as in `weight_gradient.cuh`.
const SIDE: usize = 16;
const WARPS: usize = WeightGradient::PARTS_TOGETHER;
/// As many as have the registers for their sums.
const RESIDENT_BLOCKS: usize = 4;

pub fn schedule(own: &WeightGradient, prologue: &Stage) -> Schedule {
    let WeightGradient { batch, height, width, inputs, outputs, gradient } = *own;
    let [input_steps, output_steps] =
        [inputs, outputs].map(|channels| channels.div_ceil(Channels::STEP).min(2));
    let teams = |channels: usize, steps: usize| channels.div_ceil(steps * Channels::STEP);
    let (input_teams, output_teams) = (teams(inputs, input_steps), teams(outputs, output_steps));
    let shares = own.parts() * input_steps * output_steps / WARPS;
    let (tile_rows, tile_columns) = (height.div_ceil(SIDE), width.div_ceil(SIDE));

    // Both operands are arrays of the graph, so the prologue's indices reach them.
    let mut geometry = Parameters::new(prologue.program.index_type);
    geometry
        .buffer(plain_source(prologue))
        .buffer(Some(gradient))
        .indices([height, width, inputs, outputs, batch * tile_rows * tile_columns, shares])
        .divisors([input_teams, output_teams, tile_columns, tile_rows]);
    let window_bytes =
        |side: usize, steps: usize| side * side * (2 * steps * Channels::STEP + PIECE_BYTES);
    Schedule {
        skeleton: Skeleton {
            header: "weight_gradient.cuh",
            entries: &["weight_gradient"],
            threads: WARPS * WARP,
            tuning: Some(Tuning {
                shared_bytes: window_bytes(SIDE + 2, input_steps)
                    + window_bytes(SIDE, output_steps),
                resident_blocks: RESIDENT_BLOCKS,
                inlines_routines: false,
            }),
            arguments: vec![Count(input_steps), Count(output_steps)],
        },
        geometry,
        blocks: smallvec![shares * input_teams * output_teams],
        scratch: Scratch::NONE,
    }
}
