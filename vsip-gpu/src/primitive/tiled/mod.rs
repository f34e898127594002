//! Kernels of several phases: `tiled.cuh` and `phases.cuh`, which explain the terms.

mod allocation;
mod block;

use smallvec::smallvec;
use vsip_core::kernel::{Kernel, Tiling};
use vsip_core::primitive::Reduce;

use super::reduce::{self, FOLDED_TILES, Order};
use super::{Limits, Schedule, Scratch};
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{Count, Flag, Folds, Phases};
use crate::parameters::Parameters;
use block::Block;

/// The code is specific to the size of a tile, so a kernel whose stages all have fewer elements is not
/// worth compiling again for each size. A transform's code is specific anyway.
const MIN_ELEMENTS: usize = 1 << 18;
/// The most times that the blocks of a fold may go round, if they are too few to fill the device.
const MAX_ROUNDS_OF_FEW_BLOCKS: usize = 4;

/// As [`Backend::accepts`](vsip_core::backend::Backend::accepts).
pub fn accepts(kernel: &Kernel, limits: Limits) -> bool {
    let Some(tiling) = &kernel.tiling else { return false };
    let Some(block) = Block::best(kernel, tiling, limits) else { return false };
    let is_large = kernel.stages().any(|stage| stage.element_count() >= MIN_ELEMENTS);
    (block.has_transforms || is_large)
        && kernel.folded_tiles().is_none_or(|split| {
            let Order { team, parts, part_len, .. } = Order::new(split, limits);
            let rounds = part_len.min(split.len).div_ceil(team * block.slots);
            let fills_device = split.outer * parts * team >= 2 * limits.multiprocessors;
            FOLDED_TILES.contains(&split.inner)
                && (fills_device || rounds <= MAX_ROUNDS_OF_FEW_BLOCKS)
        })
}

pub fn schedules(kernel: &Kernel, tiling: &Tiling, limits: Limits) -> Vec<Schedule> {
    let Block { slots, threads, tuning, phases, .. } =
        Block::best(kernel, tiling, limits).expect("it has been accepted");
    let last = &kernel.phases[kernel.phases.len() - 1];
    let mut geometry = Parameters::new(last.epilogue.program.index_type);
    geometry.indices([tiling.tiles]).scratch();
    let mut arguments = vec![Count(slots), Phases(phases)];
    let schedule = |entries, arguments, geometry, blocks| Schedule {
        skeleton: Skeleton {
            header: "tiled.cuh",
            entries,
            threads,
            tuning: Some(tuning),
            arguments,
        },
        geometry,
        blocks: smallvec![blocks],
        scratch: Scratch::NONE,
    };
    let Some(split) = kernel.folded_tiles() else {
        geometry.indices([0; 3]).divisors([1; 2]);
        return vec![schedule(&["tiled"], arguments, geometry, tiling.tiles.div_ceil(slots))];
    };
    let Order { team, parts, part_len, .. } = Order::new(split, limits);
    let (reducers, is_all) = (Reduce::reducers(&last.steps[0]), team * parts == 1);
    geometry.indices([split.outer * split.inner, split.len, part_len]).divisors([team, parts]);
    let finish =
        (!is_all).then(|| reduce::schedule_folded(split, &reducers, &last.epilogue, limits));
    arguments.extend([Count(split.inner), Flag(is_all), Folds(reducers)]);
    let fold = schedule(&["tiled_fold"], arguments, geometry, split.outer * parts * team);
    [fold].into_iter().chain(finish).collect()
}
