//! Chooses how many tiles and threads a block has, and where it keeps what.

use vsip_core::kernel::{Kernel, Phase, Stage, Tiling};
use vsip_core::layout::Split;
use vsip_core::primitive::{Reduce, Tile};

use super::allocation::{Region, allocate};
use crate::kernel_key::TemplateArgument::{self, Count, Folds};
use crate::kernel_key::{Call, Phases, Tuning};
use crate::primitive::fft::{self, Chain, INLINE_BUDGET, Line, Passes};
use crate::primitive::reduce::{Order, fold_bytes, fold_registers};
use crate::primitive::{Limits, THREADS, WARP, affordable_lanes, runs_in_flight};

/// The most tiles in a block.
const MAX_SLOTS: usize = 4096;
/// The most that the locals take in a block with no transforms, unless one tile's are larger.
const LOCAL_BYTES: usize = 24 << 10;
/// The most of the locals that one thread of such a block should fill.
const THREAD_BYTES: usize = 128;
/// The most registers that a thread's folds may take.
const MAX_FOLD_REGISTERS: usize = 64;
/// The threads that keep a multiprocessor busy with transforms.
const BUSY_THREADS: f64 = 1024.0;
/// Below this share of the best speed, kernels apart are faster.
const MIN_EFFICIENCY: f64 = 0.2;
/// The widest load or store.
const VECTOR_BYTES: usize = 16;

pub struct Block {
    pub slots: usize,
    pub threads: usize,
    pub tuning: Tuning,
    pub phases: Phases,
    pub has_transforms: bool,
}

/// The transforms of one phase.
struct Transforms<'a> {
    chain: Chain<'a>,
    passes: Passes,
    /// The team that they have alone.
    team: usize,
    lines_per_tile: usize,
}

struct Planner<'a> {
    kernel: &'a Kernel,
    tiling: &'a Tiling,
    /// All but a last one that folds the tiles.
    phases: &'a [Phase],
    transforms: Vec<Option<Transforms<'a>>>,
    limits: Limits,
}

impl Block {
    /// `None` if no block can run it well. The choice does not depend on the number of tiles, so
    /// that one module serves batches of many sizes.
    pub fn best(kernel: &Kernel, tiling: &Tiling, limits: Limits) -> Option<Self> {
        let phases = &kernel.phases[..kernel.phases.len() - kernel.folded_tiles().iter().len()];
        let transforms = |phase| {
            let chain = Chain::of(phase)?;
            let (Split { outer, inner, .. }, (passes, team)) =
                (chain.first.split, Passes::of(chain.first));
            Some(Transforms { chain, passes, team, lines_per_tile: outer / tiling.tiles * inner })
        };
        let transforms = phases.iter().map(transforms).collect();
        let planner = Planner { kernel, tiling, phases, transforms, limits };
        let tile_bytes: usize =
            tiling.locals.iter().map(|local| local.len * local.dtype.size()).sum();
        let Some(first) = planner.transforms.iter().flatten().next() else {
            let slots = 1 << (LOCAL_BYTES / tile_bytes).clamp(1, MAX_SLOTS).ilog2();
            let threads = planner.threads_without_transforms(slots, tile_bytes);
            return planner.block(slots, threads).filter(|block| block.tuning.resident_blocks > 1);
        };
        let sizes = (0..=MAX_SLOTS.ilog2()).map(|power| 1 << power).flat_map(|slots: usize| {
            let lines = slots.saturating_mul(first.lines_per_tile);
            let threads = (lines.next_multiple_of(WARP)..=fft::MAX_THREADS).step_by(WARP);
            threads.map(move |threads| (slots, threads))
        });
        let (mut best, mut to_beat) = (None, MIN_EFFICIENCY);
        for (slots, threads) in sizes {
            let Some(busy) = planner.busy_share(slots, threads).filter(|&busy| busy > to_beat)
            else {
                continue;
            };
            let Some(block) = planner.block(slots, threads) else { continue };
            // A lone block leaves the multiprocessor idle at its barriers.
            let resident = block.tuning.resident_blocks;
            let occupancy = ((resident * threads) as f64 / BUSY_THREADS).min(1.0).sqrt();
            let efficiency = busy * occupancy * if resident > 1 { 1.0 } else { 0.7 };
            if efficiency > to_beat {
                (best, to_beat) = (Some(block), efficiency);
            }
        }
        best
    }
}

impl Transforms<'_> {
    /// A line of a block of this size, unless its threads cannot hold their points. Some teams may
    /// have no line.
    fn line(&self, slots: usize, threads: usize) -> Option<Line> {
        let largest = threads / slots.saturating_mul(self.lines_per_tile);
        let teams = (1..=largest).filter(|&team| threads.is_multiple_of(team));
        let team = teams.min_by_key(|&team| self.passes.points_per_thread(team))?;
        let is_strided = self.chain.first.split.inner > 1;
        self.passes.suits(team).then(|| Line::new(&self.passes, team, is_strided))
    }
}

impl Planner<'_> {
    /// Enough for the teams of the reductions, and to keep the memory busy. Threads that only wait for
    /// a reduction would take the room of other blocks.
    fn threads_without_transforms(&self, slots: usize, tile_bytes: usize) -> usize {
        let teams = self.phases.iter().filter_map(|phase| {
            let Tile::Fold(split) = phase.tile()? else { return None };
            let Order { team, parts, .. } = Order::new(split, self.limits);
            Some(slots * split.outer / self.tiling.tiles * split.inner * parts * team)
        });
        let least = (slots * tile_bytes / THREAD_BYTES).clamp(2 * WARP, 2 * THREADS);
        teams.max().unwrap_or(THREADS / 2).min(THREADS).max(least).next_multiple_of(WARP)
    }

    /// The share of the threads' registers that hold points. It is lowered a little for very small
    /// blocks, and for threads that hold more than they would alone.
    fn busy_share(&self, slots: usize, threads: usize) -> Option<f64> {
        let (mut used, mut held) = (0.0, 0.0);
        for transforms in self.transforms.iter().flatten() {
            let Transforms { passes, team, lines_per_tile, .. } = transforms;
            let line = transforms.line(slots, threads)?;
            let is_crowded = line.points_per_thread > passes.points_per_thread(*team).max(16);
            used += (slots * lines_per_tile * passes.line_len()) as f64;
            held += (threads * line.points_per_thread) as f64 * if is_crowded { 1.1 } else { 1.0 };
        }
        Some(used / held * if threads < fft::MIN_THREADS { 0.85 } else { 1.0 })
    }

    /// Stage `k` of the kernel runs at time `2 k + 1`, and the transforms between stages.
    fn local_regions(&self, slots: usize) -> Vec<Region> {
        let mut lives = vec![(0, 0); self.tiling.locals.len()];
        let mut first = 1;
        for phase in &self.kernel.phases {
            // No barrier comes between the stages of a reduction.
            let is_fold = matches!(phase.tile(), Some(Tile::Fold(_)));
            for (number, stage) in phase.stages().enumerate() {
                let time = if is_fold { first } else { first + 2 * number };
                for local in stage.stores().filter_map(|store| self.kernel.local(store.0)) {
                    lives[local] = (time, time);
                }
                for local in stage.loads().filter_map(|load| self.kernel.local(load.0)) {
                    lives[local].1 = time;
                }
            }
            first += 2 * phase.stages().count();
        }
        let locals = self.tiling.locals.iter().zip(lives);
        locals
            .map(|(local, (start, end))| Region {
                bytes: slots * local.len * local.dtype.size(),
                life: start..=end,
            })
            .collect()
    }

    fn block(&self, slots: usize, threads: usize) -> Option<Block> {
        let (mut regions, mut calls) = (self.local_regions(slots), Vec::new());
        let (mut first, mut registers, mut code_size) = (0, 0, 0);
        for (number, (phase, transforms)) in self.phases.iter().zip(&self.transforms).enumerate() {
            let (stages, time) = (first..first + phase.stages().count(), 2 * first + 1);
            let (entry, arguments, region) = match (transforms, phase.tile()) {
                (Some(transforms @ Transforms { chain, passes, lines_per_tile, .. }), _) => {
                    let line = transforms.line(slots, threads)?;
                    let block = fft::Block::new(chain, passes.clone(), line, threads / line.team);
                    (registers, code_size) =
                        (registers.max(line.registers), code_size + block.code_size);
                    let [start, end] = block.ends_use_tile.map(|uses_tile| usize::from(!uses_tile));
                    let life = time + start..=time + 2 * (stages.len() - 1) - end;
                    let region = Region { bytes: block.bytes(), life };
                    let inner = chain.first.split.inner;
                    let shape = [number, lines_per_tile / inner, inner].map(Count);
                    ("fft_phase", shape.into_iter().chain(block.arguments).collect(), region)
                }
                (None, Some(Tile::Fold(split))) => {
                    let Order { width, team, parts, part_len, .. } = Order::new(split, self.limits);
                    let (step, outer) = (&phase.steps[0], split.outer / self.tiling.tiles);
                    let (reducers, runs) =
                        (Reduce::reducers(step), runs_in_flight(&step.prologue, width));
                    let partials = if parts > 1 { slots * outer * split.inner * parts } else { 0 };
                    let bytes = fold_bytes(&reducers);
                    let region = Region { bytes: partials * bytes, life: time..=time };
                    let counts =
                        [outer, split.len, split.inner, width, runs, team, parts, part_len];
                    let arguments = counts
                        .into_iter()
                        .map(Count)
                        .chain([Folds(reducers), Count(bytes)])
                        .collect();
                    (team <= WARP).then_some(("reduce_phase", arguments, region))?
                }
                _ => (
                    "map_phase",
                    self.map(&phase.epilogue, slots),
                    Region { bytes: 0, life: time..=time },
                ),
            };
            first = stages.end;
            calls.push(Call { entry, offset: 0, arguments, stages });
            regions.push(region);
        }
        if let Some(split) = self.kernel.folded_tiles() {
            let reducers = Reduce::reducers(&self.kernel.phases[self.phases.len()].steps[0]);
            let folds = split.inner.div_ceil(threads) * fold_registers(&reducers);
            registers += (folds <= MAX_FOLD_REGISTERS).then_some(folds)?;
        }

        let (mut local_offsets, shared_bytes) = allocate(&regions);
        let own = local_offsets.split_off(self.tiling.locals.len());
        calls.iter_mut().zip(own).for_each(|(call, offset)| call.offset = offset);
        let resident_blocks = self.limits.resident_blocks(threads, registers, shared_bytes);
        let has_transforms = self.transforms.iter().any(Option::is_some);
        let inlines_routines = code_size <= INLINE_BUDGET;
        let tuning = Tuning { shared_bytes, resident_blocks, inlines_routines };
        let phases = Phases { calls, local_offsets };
        (resident_blocks > 0 && self.has_short_stages(slots)).then_some(Block {
            slots,
            threads,
            tuning,
            phases,
            has_transforms,
        })
    }

    /// Whether a block's share of each stage is small enough to leave work for the other blocks. A
    /// small local may be broadcast to any number of elements.
    fn has_short_stages(&self, slots: usize) -> bool {
        let most =
            self.kernel.stages().map(|stage| stage.element_count() / self.tiling.tiles).max();
        most.is_some_and(|len| len.saturating_mul(slots) <= self.limits.shared_bytes)
    }

    fn map(&self, stage: &Stage, slots: usize) -> Vec<TemplateArgument> {
        let len = stage.element_count() / self.tiling.tiles;
        let widest = stage.loads().chain(stage.stores()).map(|(.., dtype)| dtype.size()).max();
        let width = (VECTOR_BYTES / widest.unwrap_or(VECTOR_BYTES)).min(affordable_lanes(stage));
        // A run may cross from one tile to the next, unless a fold takes tiles that lie apart.
        let together = if self.kernel.folded_tiles().is_some() { len } else { slots * len };
        let width = width.min(1 << together.trailing_zeros());
        [len, width, (affordable_lanes(stage) / width).min(4)].map(Count).into()
    }
}
