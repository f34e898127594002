//! Reductions: `reduce.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::{Source, Stage};
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Reducer};

use super::{SECTOR_BYTES, Schedule, Scratch, THREADS, affordable_lanes, runs_in_flight};
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{self, Count, Flag, Folds};
use crate::parameters::Parameters;

/// The fewest elements that are worth a thread of their own.
const THREAD_SHARE: usize = 16;
/// Below this many groups the axis is cut into parts, as in `reduce.cuh`.
const MAX_CUT_GROUPS: usize = 2048;

/// The longest axis for which a thread takes several outputs.
const SHORT_AXIS: usize = 4;

/// The assignment of elements to threads. It depends only on the split, and fixes the order of
/// summation.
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
}

impl Order {
    pub fn new(Split { outer, len, inner }: Split) -> Self {
        let width = if inner == 1 && len >= THREAD_SHARE { 4 } else { 1 };
        // Rows may be those of a transpose, so a block takes enough of them to fill a sector.
        let side_by_side =
            if inner == 1 { outer.min(8) } else { inner.min(32) }.next_power_of_two();
        let team = len.div_ceil(THREAD_SHARE).next_power_of_two().min(THREADS / side_by_side);
        let groups = (outer * inner).div_ceil(THREADS / team);
        let parts = if groups < MAX_CUT_GROUPS {
            // One block merges all the parts, so more than about the root of the length do not pay.
            let filling = 2 * MAX_CUT_GROUPS / groups;
            filling.min(len / (team * THREAD_SHARE)).min(len.isqrt() / 2).max(1)
        } else {
            1
        };
        let part_len = len.div_ceil(parts).next_multiple_of(team * THREAD_SHARE);
        Self { width, team, groups, parts: len.div_ceil(part_len), part_len }
    }

    fn geometry(&self, split: Split, stage: &Stage) -> Parameters {
        let &Self { team, groups, parts, part_len, .. } = self;
        let mut geometry = Parameters::new(stage.program.index_type);
        geometry
            .scratch()
            .indices([split.outer * split.inner, split.len, parts, part_len, team.ilog2() as usize])
            .divisors([split.inner, groups]);
        geometry
    }
}

pub fn schedule(
    split: Split,
    reducers: &[Reducer],
    prologue: &Stage,
    epilogue: &Stage,
) -> Schedule {
    let order @ Order { width, groups, parts, .. } = Order::new(split);
    let (outputs, fold_bytes) = (split.outer * split.inner, fold_bytes(reducers));
    let folds = Folds(reducers.to_vec());
    let (entries, arguments, blocks): (&[_], _, _) =
        match outputs_per_thread(split, prologue, epilogue) {
            Some(count) => {
                let arguments = vec![Count(split.len), Count(count), folds];
                (&["reduce_short"], arguments, outputs.div_ceil(THREADS * count))
            }
            None => {
                let (runs, along) =
                    (runs_in_flight(prologue, width), runs_along_axis(split, prologue));
                let arguments =
                    vec![Count(width), Count(runs), Flag(along), folds, Count(fold_bytes)];
                (&["reduce"], arguments, groups * parts)
            }
        };
    Schedule {
        skeleton: skeleton(entries, arguments),
        geometry: order.geometry(split, prologue),
        blocks: smallvec![blocks],
        scratch: Scratch::Bytes(if parts > 1 { parts * outputs * fold_bytes } else { 0 }),
    }
}

/// Finishes a reduction whose threads' folds an earlier launch has left in scratch memory.
pub fn schedule_folded(split: Split, reducers: &[Reducer], epilogue: &Stage) -> Schedule {
    let order @ Order { team, groups, parts, .. } = Order::new(split);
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

/// Whether the loads lie closer together along the reduced axis than from one output to the next.
fn runs_along_axis(split: Split, prologue: &Stage) -> bool {
    let spread = |flat: usize| -> usize {
        let loads = prologue.program.instructions.iter().filter_map(|step| match step.source {
            Source::Load { access, .. } => Some((&prologue.accesses[access].strides, step.dtype)),
            _ => None,
        });
        let bytes = loads.map(|(strides, dtype)| {
            distance(&prologue.shape, strides, flat).saturating_mul(dtype.size())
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
        Fold::Sum | Fold::Min | Fold::Max => 2,
        Fold::ArgMin | Fold::ArgMax => 4,
        Fold::Deviation | Fold::Product => 8,
    });
    // A product of complex numbers is aligned to 16 bytes.
    let padding = reducers.iter().filter(|reducer| reducer.dtype.is_complex()).count() * 4;
    each.sum::<usize>() + padding
}
