//! Kernels of several phases: `tiled.cuh`, `segmented.cuh` and `phases.cuh`, which explain the terms.

mod allocation;
mod batch;
mod block;
mod filter;
mod locals;
mod transforms;

use smallvec::smallvec;
use vsip_core::kernel::{FoldedTiles, Kernel, Phase, Segments, Tiling, Window};
use vsip_core::primitive::Reduce;

use super::reduce::{self, FOLDED_TILES, Order};
use super::{Limits, Schedule, Scratch};
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{Count, Flag, Folds, Phases};
use crate::parameters::Parameters;
use block::Block;
use filter::filter_of;

/// The code is specific to the size of a tile, so a kernel whose stages all have fewer elements is not
/// worth compiling again for each size. A transform's code is specific anyway.
const MIN_ELEMENTS: usize = 1 << 18;
/// The most times that the blocks of a fold or of a batch may go round, if they are too few to fill the device.
const MAX_ROUNDS_OF_FEW_BLOCKS: usize = 4;
/// The most times over that segments fill the device. More would each add a warm-up.
const MAX_WAVES: usize = 4;

/// The pieces of which a block takes a few at once: tiles, or in a segment the rows of one phase.
#[derive(Clone, Copy)]
struct Slots {
    /// In the whole kernel.
    count: usize,
    /// For each of the block's.
    rate: usize,
}

impl Slots {
    fn of(tiling: &Tiling, phase: usize) -> Self {
        match tiling.segments.as_ref().map(|segments| segments.windows[phase]) {
            Some(Window { rows, rate, .. }) => Self { count: tiling.tiles * rows, rate },
            None => Self { count: tiling.tiles, rate: 1 },
        }
    }
}

/// As [`Backend::accepts`](vsip_core::backend::Backend::accepts).
pub fn accepts(kernel: &Kernel, limits: Limits) -> bool {
    let Some(tiling) = &kernel.tiling else { return false };
    let Some(block) = Block::best(kernel, tiling, limits) else { return false };
    let is_large = kernel.stages().any(|stage| stage.element_count() >= MIN_ELEMENTS);
    let fills_device = tiling.tiles / block.slots >= limits.multiprocessors;
    (is_large || (block.has_transforms && tiling.segments.is_none()))
        && (fills_device || block.turns <= MAX_ROUNDS_OF_FEW_BLOCKS)
        && kernel.folded_tiles().is_none_or(|folded @ FoldedTiles { split, abreast }| {
            let Order { team, parts, part_len, .. } = Order::new(split, limits);
            let rounds = part_len.min(split.len).div_ceil(team * block.slots);
            let fills_device = split.outer * abreast * parts * team >= 2 * limits.multiprocessors;
            FOLDED_TILES.contains(&folded.columns())
                && (fills_device || rounds <= MAX_ROUNDS_OF_FEW_BLOCKS)
        })
}

pub fn schedules(kernel: &Kernel, tiling: &Tiling, limits: Limits) -> Vec<Schedule> {
    let Block { slots, threads, tuning, phases, geometries, .. } =
        Block::best(kernel, tiling, limits).expect("it has been accepted");
    let last = &kernel.phases[kernel.phases.len() - 1];
    let mut geometry = Parameters::new(last.epilogue.program.index_type);
    for (number, phase) in kernel.phases[..phases.calls.len()].iter().enumerate() {
        append_phase(&mut geometry, phase, tiling.segments.as_ref().map(|all| all.windows[number]));
    }
    let schedule = |header, entries, arguments, mut geometry: Parameters, blocks| {
        geometries.iter().for_each(|own| geometry.append(own));
        let skeleton = Skeleton { header, entries, threads, tuning: Some(tuning), arguments };
        Schedule { skeleton, geometry, blocks: smallvec![blocks], scratch: Scratch::NONE }
    };
    if let Some(segments) = &tiling.segments {
        let wave = tuning.resident_blocks * limits.multiprocessors;
        let [steps, warm_up, count] = cut(segments, slots, tiling.tiles, wave);
        geometry.indices([steps, warm_up]).divisors([count]);
        let (arguments, blocks) = (vec![Phases(phases)], tiling.tiles * count);
        return vec![schedule("segmented.cuh", &["segmented"], arguments, geometry, blocks)];
    }
    geometry.indices([tiling.tiles]).scratch();
    let blocks = tiling.tiles.div_ceil(slots) * phases.cluster;
    let mut arguments = vec![Count(slots), Phases(phases)];
    let Some(folded @ FoldedTiles { split, abreast }) = kernel.folded_tiles() else {
        geometry.indices([0; 3]).divisors([1; 3]);
        return vec![schedule("tiled.cuh", &["tiled"], arguments, geometry, blocks)];
    };
    let Order { team, parts, part_len, .. } = Order::new(split, limits);
    let (reducers, is_all) = (Reduce::reducers(&last.steps[0]), team * parts == 1);
    geometry
        .indices([split.outer * split.inner, split.len, part_len])
        .divisors([team, parts, abreast]);
    let finish =
        (!is_all).then(|| reduce::schedule_folded(split, &reducers, &last.epilogue, limits));
    arguments.extend([Count(folded.columns()), Flag(is_all), Folds(reducers)]);
    let fold = schedule(
        "tiled.cuh",
        &["tiled_fold"],
        arguments,
        geometry,
        split.outer * abreast * parts * team,
    );
    [fold].into_iter().chain(finish).collect()
}

/// Appends a `PhaseGeometry`.
fn append_phase(geometry: &mut Parameters, phase: &Phase, window: Option<Window>) {
    match filter_of(phase) {
        Some(fir) => (geometry.buffer(Some(fir.taps)).buffer(fir.history).buffer(fir.next_history))
            .indices([fir.len, fir.phase, fir.signal_len.unwrap_or(0)]),
        None => geometry.buffer(None).buffer(None).buffer(None).indices([0; 3]),
    };
    let (rows, halo) = window.map_or((0, [0; 2]), |window| (window.rows, window.halo));
    geometry.indices([rows]).indices(halo.map(isize::cast_unsigned));
}

/// The steps of a segment, those that warm it up, and the segments of a tile. A step has so many
/// `periods`, and the device holds a `wave` of blocks at once.
fn cut(segments: &Segments, periods: usize, tiles: usize, wave: usize) -> [usize; 3] {
    let warm_up = |window: &Window| window.overlap().div_ceil(window.rate * periods);
    let warm_up = segments.windows.iter().map(warm_up).fold(0, usize::max);
    let all = segments.periods.div_ceil(periods);
    let in_waves = |waves: usize| {
        let steps = all.div_ceil((waves * wave / tiles).max(1));
        [steps, warm_up, all.div_ceil(steps)]
    };
    let time =
        |&[steps, warm_up, count]: &[usize; 3]| (tiles * count).div_ceil(wave) * (steps + warm_up);
    (1..=MAX_WAVES).map(in_waves).min_by_key(time).expect("there are some")
}
