//! Reductions: `reduce.cuh`.

use std::ops::RangeInclusive;

use smallvec::smallvec;
use vsip_core::kernel::{Instruction, Source, Stage};
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Reducer};

use super::course::{Course, later_axes};
use super::{
    Limits, SECTOR_BYTES, Schedule, Scratch, THREADS, WARP, affordable_lanes, cost, runs_in_flight,
};
use crate::kernel_key::TemplateArgument::{self, Count, Flag, Folds};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// The fewest elements that are worth a thread of their own.
const THREAD_SHARE: usize = 16;
/// The elements that make up for a thread's share of merging.
const LONG_SHARE: usize = 64;
/// The smallest team that reads whole cache lines of a row.
const SMALL_TEAM: usize = 8;
/// The threads that keep a multiprocessor busy.
const BUSY_THREADS: usize = 1024;
/// About the instructions that a thread can run while a byte comes from memory, and those that a fold
/// adds to a prologue's.
const COST_OF_A_BYTE: usize = 4;
const COST_OF_FOLDING: usize = 10;
/// The most instructions in a lone thread's run. Nothing else is unrolled in such a kernel.
const LONE_RUN_COST: usize = 512;
/// The blocks that a gather's kernel makes room for. With fewer registers, the compiler waits for each load in turn.
const GATHERING_BLOCKS: usize = 4;
/// Below this many groups the axis is cut into parts, as in `reduce.cuh`.
const MAX_CUT_GROUPS: usize = 2048;

/// The lengths of row that may be folded as a kernel's tiles.
pub const FOLDED_TILES: RangeInclusive<usize> = 16..=8192;
/// Those of such a kernel that a multiprocessor usually holds.
const BLOCKS_IN_A_WAVE: usize = 4;

/// The longest axis for which a thread takes several outputs.
const SHORT_AXIS: usize = 4;

/// The assignment of elements to threads. It depends only on the split and the device, and fixes
/// the order of summation.
#[derive(Clone, Copy)]
pub struct Order {
    /// Consecutive elements that one thread takes.
    pub width: usize,
    /// Threads that share an output.
    pub team: usize,
    /// Blocks that it takes to cover the outputs.
    groups: usize,
    pub parts: usize,
    pub part_len: usize,
    /// The blocks across a band of outputs, in which each of a block's warps has a row. It is 1 if a block's
    /// outputs are consecutive. It has no effect on the order.
    band: usize,
}

impl Order {
    pub fn new(Split { outer, len, inner }: Split, limits: Limits) -> Self {
        let width = if inner == 1 && len >= THREAD_SHARE { 4 } else { 1 };
        // Rows may be those of a transpose, so a block takes enough of them to fill a sector.
        let side_by_side =
            if inner == 1 { outer.min(8) } else { inner.min(32) }.next_power_of_two();
        let team = len.div_ceil(THREAD_SHARE).next_power_of_two().min(THREADS / side_by_side);
        // Where rows are plentiful, a smaller team spends less of its time on merging.
        let is_plentiful =
            inner == 1 && outer >= BUSY_THREADS / SMALL_TEAM * limits.multiprocessors;
        // Where columns are, lone threads read longer stretches of each row, and need no merging.
        let busy = SMALL_TEAM * BUSY_THREADS * limits.multiprocessors;
        let team = if is_plentiful {
            team.min(SMALL_TEAM.max(len / LONG_SHARE).next_power_of_two())
        } else if inner > *FOLDED_TILES.end() && outer * inner >= busy {
            1
        } else {
            team
        };
        let groups = (outer * inner).div_ceil(THREADS / team);
        let most = if groups < MAX_CUT_GROUPS { (len / (team * THREAD_SHARE)).max(1) } else { 1 };
        // One block merges all the parts, so more than about the root of the length do not pay.
        let mut parts = (2 * MAX_CUT_GROUPS / groups).min(len.isqrt() / 2).max(1);
        if FOLDED_TILES.contains(&inner) {
            // If the rows are a kernel's tiles, each member of each part is a block.
            let wave = BLOCKS_IN_A_WAVE * limits.multiprocessors / (team * outer);
            let wave = wave.min(len / (2 * team * THREAD_SHARE)).max(1);
            parts = (parts / wave).max(1) * wave;
        }
        let part_len = len
            .div_ceil(parts.min(most))
            .next_multiple_of(team * if inner == 1 { THREAD_SHARE } else { 1 });
        Self { width, team, groups, parts: len.div_ceil(part_len), part_len, band: 1 }
    }

    /// A thread for each output, which suits folds that have the same result in any order.
    fn of_lone_threads(Split { outer, len, inner }: Split, prologue: &Stage) -> Self {
        // A run shares the arithmetic of its addresses, which is much of a cheap prologue.
        let affordable = (LONE_RUN_COST / cost(prologue).max(1)).clamp(1, THREAD_SHARE);
        Self {
            width: if inner == 1 { 1 << affordable.min(len).ilog2() } else { 1 },
            team: 1,
            groups: (outer * inner).div_ceil(THREADS),
            parts: 1,
            part_len: len,
            band: 1,
        }
    }

    /// Gives each block a patch of outputs, if its threads work alone. Rows that read the same data, or nearly,
    /// then find it in the block's cache.
    fn in_bands(self, Split { outer, inner, .. }: Split) -> Self {
        let has_patches = self.team == 1 && self.parts == 1 && outer >= THREADS / WARP;
        let band = if has_patches { (inner / WARP).max(1) } else { 1 };
        Self { band, groups: self.groups.next_multiple_of(band), ..self }
    }

    fn geometry(&self, split: Split, stage: &Stage) -> Parameters {
        let &Self { team, groups, parts, part_len, band, .. } = self;
        let mut geometry = Parameters::new(stage.program.index_type);
        geometry
            .scratch()
            .indices([split.outer * split.inner, split.len, parts, part_len, team.ilog2() as usize])
            .divisors([split.inner, groups, band]);
        geometry
    }
}

pub fn schedule(
    split: Split,
    reducers: &[Reducer],
    prologue: &Stage,
    epilogue: &Stage,
    limits: Limits,
) -> Schedule {
    let is_exact = |reducer: &Reducer| {
        reducer.dtype.is_integer()
            || !matches!(reducer.fold, Fold::Sum | Fold::Product | Fold::Deviation)
    };
    let is_alone = reducers.iter().all(is_exact)
        && split.outer * split.inner >= BUSY_THREADS * limits.multiprocessors
        && (compares_all_pairs(split, prologue)
            || (split.len <= THREAD_SHARE && streamed_bytes(prologue) == 0));
    let order =
        if is_alone { Order::of_lone_threads(split, prologue) } else { Order::new(split, limits) };
    let order = if streamed_bytes(prologue) == 0 { order.in_bands(split) } else { order };
    let Order { width, groups, parts, .. } = order;
    let (outputs, fold_bytes) = (split.outer * split.inner, fold_bytes(reducers));
    let folds = Folds(reducers.to_vec());
    let (entries, arguments, blocks): (&[_], _, _) =
        match outputs_per_thread(split, prologue, epilogue) {
            Some(count) => {
                let arguments = vec![Count(split.len), Count(count), folds];
                (&["reduce_short"], arguments, outputs.div_ceil(THREADS * count))
            }
            None => {
                let (runs, along) = (
                    if is_alone {
                        (affordable_lanes(prologue).min(4) / width).max(1)
                    } else {
                        runs_in_flight(prologue, width)
                    },
                    runs_along_axis(split, prologue),
                );
                let axes = later_axes(prologue, split.len, split.inner);
                let course = TemplateArgument::Course(Course::of(axes, split.inner));
                let arguments = vec![
                    Count(width),
                    Count(runs),
                    Flag(along),
                    Flag(is_heavy(prologue)),
                    course,
                    Count(axes.unwrap_or(0)),
                    folds,
                    Count(fold_bytes),
                ];
                (&["reduce"], arguments, groups * parts)
            }
        };
    let tuning =
        Tuning { shared_bytes: 0, resident_blocks: GATHERING_BLOCKS, inlines_routines: false };
    Schedule {
        skeleton: Skeleton {
            tuning: gathers(prologue).then_some(tuning),
            ..skeleton(entries, arguments)
        },
        geometry: order.geometry(split, prologue),
        blocks: smallvec![blocks],
        scratch: Scratch::Bytes(if parts > 1 { parts * outputs * fold_bytes } else { 0 }),
    }
}

/// Finishes a reduction whose threads' folds an earlier launch has left in scratch memory.
pub fn schedule_folded(
    split: Split,
    reducers: &[Reducer],
    epilogue: &Stage,
    limits: Limits,
) -> Schedule {
    let order @ Order { team, groups, parts, .. } = Order::new(split, limits);
    let (outputs, fold_bytes) = (split.outer * split.inner, fold_bytes(reducers));
    Schedule {
        skeleton: skeleton(&["reduce_folded"], vec![Folds(reducers.to_vec()), Count(fold_bytes)]),
        geometry: order.geometry(split, epilogue),
        blocks: smallvec![groups * parts],
        scratch: Scratch::Bytes((parts + parts * team) * outputs * fold_bytes),
    }
}

fn skeleton(entries: &'static [&'static str], arguments: Vec<TemplateArgument>) -> Skeleton {
    Skeleton { header: "reduce.cuh", entries, threads: THREADS, tuning: None, arguments }
}

/// How many whole outputs a thread can afford to take, if the axis is short and that is several.
fn outputs_per_thread(split: Split, prologue: &Stage, epilogue: &Stage) -> Option<usize> {
    let count = (affordable_lanes(prologue) / split.len).min(affordable_lanes(epilogue)).min(4);
    (split.len <= SHORT_AXIS && count > 1).then_some(count)
}

/// What each element takes from memory. What is broadcast or gathered is taken to come from the caches.
fn streamed_bytes(prologue: &Stage) -> usize {
    let streamed = prologue.loads().filter(|(_, access, _)| !access.strides.contains(&0));
    streamed.map(|(.., dtype)| dtype.size()).sum()
}

/// Whether it is bound by its instructions, and not by memory.
fn is_heavy(prologue: &Stage) -> bool {
    cost(prologue) + COST_OF_FOLDING > COST_OF_A_BYTE * streamed_bytes(prologue)
}

fn gathers(prologue: &Stage) -> bool {
    let is_gather =
        |step: &Instruction| matches!(step.source, Source::Load { displacement: Some(_), .. });
    prologue.program.instructions.iter().any(is_gather)
}

/// Whether each load follows the axis or the outputs but not both, as when every point of one set
/// meets every point of another. A warp of lone threads then reads memory as well as a team would.
fn compares_all_pairs(split: Split, prologue: &Stage) -> bool {
    let next_output = if split.inner == 1 { split.len } else { 1 };
    let moves = |strides: &[isize], flat: usize| distance(&prologue.shape, strides, flat) > 0;
    !gathers(prologue)
        && (prologue.loads().chain(prologue.stores())).all(|(_, access, _)| {
            !(moves(&access.strides, split.inner) && moves(&access.strides, next_output))
        })
}

/// Whether the loads lie closer together along the reduced axis than from one output to the next.
fn runs_along_axis(split: Split, prologue: &Stage) -> bool {
    let spread = |flat: usize| -> usize {
        let bytes = prologue.loads().map(|(_, access, dtype)| {
            distance(&prologue.shape, &access.strides, flat).saturating_mul(dtype.size())
        });
        bytes.map(|bytes| bytes.min(SECTOR_BYTES)).sum()
    };
    // Short axes have teams of one, and single outputs have one team, for which it is all the same.
    if split.len < THREAD_SHARE || split.outer * split.inner == 1 {
        split.len >= THREAD_SHARE
    } else if split.inner == 1 {
        spread(1) <= spread(split.len)
    } else {
        spread(split.inner) < spread(1)
    }
}

/// How many elements lie between flat indices 0 and `flat`.
fn distance(shape: &[usize], strides: &[isize], mut flat: usize) -> usize {
    let mut offset = 0;
    for (&len, &stride) in shape.iter().zip(strides).rev() {
        offset += (flat % len).cast_signed() * stride;
        flat /= len;
    }
    offset.unsigned_abs()
}

/// Room for the folds' structs in `folds.cuh` and any padding, which the compiler checks.
pub fn fold_bytes(reducers: &[Reducer]) -> usize {
    4 * fold_registers(reducers)
}

pub fn fold_registers(reducers: &[Reducer]) -> usize {
    let each = reducers.iter().map(|reducer| match reducer.fold {
        Fold::Sum | Fold::Xor | Fold::Min | Fold::Max => 2,
        Fold::ArgMin | Fold::ArgMax => 4,
        Fold::Deviation | Fold::Product => 8,
    });
    // A product of complex numbers is aligned to 16 bytes.
    let padding = reducers.iter().filter(|reducer| reducer.dtype.is_complex()).count() * 4;
    each.sum::<usize>() + padding
}
