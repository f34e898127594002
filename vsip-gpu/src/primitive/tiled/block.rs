//! Chooses how many tiles and threads a block has, and where it keeps what.

use vsip_core::kernel::{Kernel, Phase, Stage, Tiling};
use vsip_core::primitive::{Reduce, Tile};

use super::Slots;
use super::allocation::{Region, allocate};
use super::batch::BatchPhase;
use super::filter::{FilterPhase, Share, filter_of};
use super::locals::locals;
use super::transforms::{Transforms, busy_share};
use crate::kernel_key::TemplateArgument::{self, Count, Folds};
use crate::kernel_key::{Call, Phases, Tuning};
use crate::parameters::Parameters;
use crate::primitive::fft::{self, INLINE_BUDGET};
use crate::primitive::reduce::{Order, fold_bytes, fold_registers};
use crate::primitive::{Limits, THREADS, WARP, affordable_lanes, runs_in_flight};

/// The most tiles in a block.
const MAX_SLOTS: usize = 4096;
/// The most that the locals take in a block with no transforms, unless one tile's are larger.
const LOCAL_BYTES: usize = 24 << 10;
/// What a step of a segment should add to the largest local, if there are no transforms.
const STEP_BYTES: usize = 10 << 10;
/// The most of the locals that one thread of such a block should fill.
const THREAD_BYTES: usize = 128;
/// The most registers that a thread's folds may take.
const MAX_FOLD_REGISTERS: usize = 64;
/// The threads that keep a multiprocessor busy with transforms.
const BUSY_THREADS: f64 = 1024.0;
/// Below this share of the best speed, kernels apart are faster.
const MIN_EFFICIENCY: f64 = 0.2;
/// The same for a cluster, whose blocks wait for each other.
const MIN_CLUSTER_EFFICIENCY: f64 = 0.75;
/// The registers that a thread in a cluster may go without.
const CLUSTER_SPILLS: usize = 8;
/// The widest load or store.
const VECTOR_BYTES: usize = 16;

pub struct Block {
    /// The tiles that it holds, or the periods in a step of its segment.
    pub slots: usize,
    pub threads: usize,
    pub tuning: Tuning,
    pub phases: Phases,
    pub has_transforms: bool,
    /// Of the phases that are batches.
    pub geometries: Vec<Parameters>,
    /// The most blocks of such a phase's skeleton that it takes in turn.
    pub turns: usize,
    /// The least share of them that has work.
    busy: f64,
}

struct Planner<'a> {
    kernel: &'a Kernel,
    tiling: &'a Tiling,
    /// All but a last one that folds the tiles.
    phases: &'a [Phase],
    transforms: Vec<Option<Transforms<'a>>>,
    /// The blocks that share a tile.
    cluster: usize,
    limits: Limits,
}

impl Block {
    /// `None` if no block can run it well. The choice does not depend on the number of tiles, so
    /// that one module serves batches of many sizes.
    pub fn best(kernel: &Kernel, tiling: &Tiling, limits: Limits) -> Option<Self> {
        let planner = |cluster| Planner::new(kernel, tiling, cluster, limits);
        let alone = planner(1);
        let is_particular =
            |phase: &Phase| matches!(phase.tile(), Some(Tile::Lines(..) | Tile::Batch(_)));
        if !alone.phases.iter().any(is_particular) {
            return alone.by_size();
        }
        let in_clusters = || {
            let clusters = (1..=limits.cluster.ilog2()).map(|power| planner(1 << power));
            let blocks = clusters.filter(Planner::suits_cluster).filter_map(|own| own.by_search());
            blocks.min_by(|a, b| b.1.total_cmp(&a.1))
        };
        Some(alone.by_search().or_else(in_clusters)?.0)
    }
}

impl<'a> Planner<'a> {
    fn new(kernel: &'a Kernel, tiling: &'a Tiling, cluster: usize, limits: Limits) -> Self {
        let phases = &kernel.phases[..kernel.phases.len() - kernel.folded_tiles().iter().len()];
        let transforms =
            |(number, phase)| Transforms::of(phase, Slots::of(tiling, number), cluster);
        let transforms = phases.iter().enumerate().map(transforms).collect();
        Self { kernel, tiling, phases, transforms, cluster, limits }
    }

    /// Whether it has only transforms, which divide evenly. A block may end once its first prologue
    /// and those of the others have run, so no later stage may read a local.
    fn suits_cluster(&self) -> bool {
        let Self { kernel, tiling, cluster, .. } = *self;
        let divides = |transforms: &Option<Transforms<'_>>| {
            transforms.as_ref().is_some_and(|own| own.lines_per_slot.is_multiple_of(cluster))
        };
        let later = kernel.phases[kernel.phases.len() - 1].stages().skip(1);
        tiling.segments.is_none()
            && kernel.folded_tiles().is_none()
            && self.transforms.iter().all(divides)
            && tiling.locals.iter().all(|local| local.len.is_multiple_of(2 * cluster))
            && later.flat_map(Stage::loads).all(|(buffer, ..)| kernel.local(buffer).is_none())
    }

    /// The best block for transforms or batches, and its share of the best speed.
    fn by_search(&self) -> Option<(Block, f64)> {
        let first = self.transforms.iter().flatten().next();
        let (most, mut to_beat) = match self.cluster {
            1 => (MAX_SLOTS, MIN_EFFICIENCY),
            _ => (1, MIN_CLUSTER_EFFICIENCY),
        };
        let sizes = (0..=most.ilog2()).map(|power| 1 << power).flat_map(|slots: usize| {
            let lines = first.map_or(1, |first| first.lines(slots)).min(2 * fft::MAX_THREADS);
            let threads = (lines.next_multiple_of(WARP)..=fft::MAX_THREADS).step_by(WARP);
            threads.map(move |threads| (slots, threads))
        });
        let mut best = None;
        for (slots, threads) in sizes {
            let busy = first.map_or(Some(1.0), |_| busy_share(&self.transforms, slots, threads));
            let Some(busy) = busy.filter(|&busy| busy > to_beat) else { continue };
            let Some(block) = self.block(slots, threads) else { continue };
            // A lone block leaves the multiprocessor idle at its barriers.
            let resident = block.tuning.resident_blocks;
            let occupancy = ((resident * threads) as f64 / BUSY_THREADS).min(1.0).sqrt();
            let efficiency = busy * block.busy * occupancy * if resident > 1 { 1.0 } else { 0.7 };
            if efficiency > to_beat {
                (best, to_beat) = (Some(block), efficiency);
            }
        }
        Some((best?, to_beat))
    }

    /// For maps, reductions and filters, which can keep any block busy.
    fn by_size(&self) -> Option<Block> {
        let (slots, threads) = match self.tiling.period_bytes().max() {
            Some(bytes) => {
                // Fewer threads each take a wider window of a filter's outputs.
                let filters = self.phases.iter().any(|phase| filter_of(phase).is_some());
                ((STEP_BYTES / bytes).max(1), if filters { THREADS / 2 } else { THREADS })
            }
            None => {
                let locals = self.tiling.locals.iter();
                let tile_bytes: usize = locals.map(|local| local.len * local.dtype.size()).sum();
                let slots = 1 << (LOCAL_BYTES / tile_bytes).clamp(1, MAX_SLOTS).ilog2();
                (slots, self.threads_by_size(slots, tile_bytes))
            }
        };
        self.block(slots, threads).filter(|block| block.tuning.resident_blocks > 1)
    }

    /// Enough for the teams of the reductions, and to keep the memory busy. Threads that only wait for
    /// a reduction would take the room of other blocks.
    fn threads_by_size(&self, slots: usize, tile_bytes: usize) -> usize {
        let teams = self.phases.iter().filter_map(|phase| {
            let Tile::Fold(split) = phase.tile()? else { return None };
            let Order { team, parts, .. } = Order::new(split, self.limits);
            Some(slots * split.outer / self.tiling.tiles * split.inner * parts * team)
        });
        let least = (slots * tile_bytes / THREAD_BYTES).clamp(2 * WARP, 2 * THREADS);
        teams.max().unwrap_or(THREADS / 2).min(THREADS).max(least).next_multiple_of(WARP)
    }

    fn block(&self, block_slots: usize, threads: usize) -> Option<Block> {
        if !self.has_short_stages(block_slots) {
            return None;
        }
        let (mut locals, mut regions): (Vec<_>, Vec<_>) =
            locals(self.kernel, self.tiling, block_slots, self.cluster).into_iter().unzip();
        let (mut calls, mut geometries) = (Vec::new(), Vec::new());
        let (mut first, mut registers, mut code_size) = (0, 0, 0);
        let (mut turns, mut busy, mut static_bytes) = (1, 1.0_f64, 0);
        for (number, (phase, transforms)) in self.phases.iter().zip(&self.transforms).enumerate() {
            let (stages, time) = (first..first + phase.stages().count(), 2 * first + 1);
            let Slots { count, rate } = Slots::of(self.tiling, number);
            let (slots, mut skeleton) = (block_slots * rate, None);
            let (entry, arguments, region) = match (transforms, phase.tile()) {
                (Some(transforms @ Transforms { chain, passes, lines_per_slot, .. }), _) => {
                    let line = transforms.line(block_slots, threads)?;
                    let block = fft::Block::new(chain, passes.clone(), line, threads / line.team);
                    (registers, code_size) =
                        (registers.max(line.registers), code_size + block.code_size);
                    let [start, end] = block.ends_use_tile.map(|uses_tile| usize::from(!uses_tile));
                    let life = time + start..=time + 2 * (stages.len() - 1) - end;
                    let region = Region { bytes: block.bytes(), life };
                    let inner = chain.first.split.inner;
                    let shape = [number, lines_per_slot / inner, inner].map(Count);
                    ("fft_phase", shape.into_iter().chain(block.arguments).collect(), region)
                }
                (None, Some(Tile::Fold(split))) => {
                    let Order { width, team, parts, part_len, .. } = Order::new(split, self.limits);
                    let (step, outer) = (&phase.steps[0], split.outer / count);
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
                (None, Some(Tile::Stretch(stretch))) => {
                    let share = match self.tiling.segments {
                        Some(_) => Share::Outputs(slots),
                        None => Share::Tiles { slots, channels: stretch.channels / count },
                    };
                    let filter = FilterPhase::new(phase, filter_of(phase)?, share, threads)?;
                    registers = registers.max(filter.registers);
                    (
                        "fir_phase",
                        filter.arguments,
                        Region { bytes: filter.bytes, life: time..=time },
                    )
                }
                (None, Some(Tile::Batch(problems))) => {
                    let batch =
                        BatchPhase::new(phase, [slots, count, problems], threads, self.limits)?;
                    registers = registers.max(batch.registers);
                    (turns, busy) = (turns.max(batch.turns), busy.min(batch.busy));
                    let bytes = skeleton.insert(batch.skeleton).shared_bytes();
                    static_bytes += batch.static_bytes;
                    geometries.push(batch.geometry);
                    ("batch_phase", batch.arguments, Region { bytes, life: time..=time })
                }
                _ => ("map_phase", self.map(number, slots), Region { bytes: 0, life: time..=time }),
            };
            first = stages.end;
            calls.push(Call { entry, offset: 0, slots, arguments, stages, skeleton });
            regions.push(region);
        }
        if let Some(folded) = self.kernel.folded_tiles() {
            let reducers = Reduce::reducers(&self.kernel.phases[self.phases.len()].steps[0]);
            let folds = folded.columns().div_ceil(threads) * fold_registers(&reducers);
            registers += (folds <= MAX_FOLD_REGISTERS).then_some(folds)?;
        }

        let (offsets, shared_bytes) = allocate(&regions);
        let places = locals.iter_mut().map(|local| &mut local.offset);
        let places = places.chain(calls.iter_mut().map(|call| &mut call.offset));
        places.zip(offsets).for_each(|(place, offset)| *place = offset);
        // A cluster's barriers are long, so a second block to run meanwhile is worth a few spills.
        let spilled = if self.cluster > 1 { CLUSTER_SPILLS } else { 0 };
        let held = registers.saturating_sub(spilled);
        let resident_blocks =
            self.limits.resident_blocks(threads, held, shared_bytes + static_bytes);
        let has_transforms = self.transforms.iter().any(Option::is_some);
        let inlines_routines = code_size <= INLINE_BUDGET;
        let tuning = Tuning { shared_bytes, resident_blocks, inlines_routines };
        let phases = Phases { calls, locals, cluster: self.cluster };
        (resident_blocks > 0).then_some(Block {
            slots: block_slots,
            threads,
            tuning,
            phases,
            has_transforms,
            geometries,
            turns,
            busy,
        })
    }

    /// Whether a block's share of each stage is small enough to leave work for the other blocks. A
    /// small local may be broadcast to any number of elements.
    fn has_short_stages(&self, slots: usize) -> bool {
        self.kernel.phases.iter().enumerate().all(|(number, phase)| {
            let Slots { count, rate } = Slots::of(self.tiling, number);
            let share = |stage: &Stage| {
                stage.element_count().div_ceil(count * self.cluster).saturating_mul(rate)
            };
            phase
                .stages()
                .all(|stage| share(stage).saturating_mul(slots) <= self.limits.shared_bytes)
        })
    }

    fn map(&self, phase: usize, slots: usize) -> Vec<TemplateArgument> {
        let stage = &self.phases[phase].epilogue;
        let len = stage.element_count() / Slots::of(self.tiling, phase).count;
        if self.tiling.segments.is_some() {
            // A halo leaves the locals unaligned, so a thread's neighbouring lanes would share banks.
            return [len, 1, affordable_lanes(stage).min(4)].map(Count).into();
        }
        let widest = stage.loads().chain(stage.stores()).map(|(.., dtype)| dtype.size()).max();
        let width = (VECTOR_BYTES / widest.unwrap_or(VECTOR_BYTES)).min(affordable_lanes(stage));
        // A run may cross from one tile to the next, unless a fold takes tiles that lie apart.
        let together = if self.kernel.folded_tiles().is_some() { len } else { slots * len };
        let width = width.min(1 << together.trailing_zeros());
        [len, width, (affordable_lanes(stage) / width).min(4)].map(Count).into()
    }
}
