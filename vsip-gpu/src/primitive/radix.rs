//! Sorts and order statistics of long rows: `radix.cuh`, which explains the terms.

use std::iter::repeat_n;

use smallvec::SmallVec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Rank, Sort};

use super::contiguous::{self, LoadLimits};
use super::rank::spreads_nan;
use super::sort::{item_bytes, key_type};
use super::{Limits, Schedule, Scratch, affordable_lanes, index_type};
use crate::kernel_key::TemplateArgument::{self, Count, Flag, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// The values of a digit, and the threads of a block.
const RADIX: usize = 256;
/// The blocks that a multiprocessor holds.
const RESIDENT_BLOCKS: usize = 4;
/// A part's indices must fit an `int`.
const LONGEST_PART: usize = 1 << 30;
/// A selection from a row of up to this many elements is quicker in one block than in several launches.
const LONGEST_UNCUT_ROW: usize = 1 << 15;

/// How `[rows, len]` is shared among blocks.
struct Parts {
    rows: usize,
    len: usize,
    part_len: usize,
    count: usize,
}

impl Parts {
    /// One wave of blocks, each with a multiple of `grain` elements.
    fn new([rows, len]: [usize; 2], grain: usize, limits: Limits) -> Self {
        let wanted = (RESIDENT_BLOCKS * limits.multiprocessors / rows).max(1);
        let part_len = len.div_ceil(wanted).min(LONGEST_PART).next_multiple_of(grain);
        Self { rows, len, part_len, count: len.div_ceil(part_len) }
    }

    fn blocks(&self) -> usize {
        self.rows * self.count
    }

    fn geometry(&self, prologue: &Stage, counts_bytes: usize, ranks: [usize; 2]) -> Parameters {
        let mut geometry = Parameters::new(index_type(prologue, counts_bytes));
        geometry.scratch().scratch_at(counts_bytes).launch_number();
        geometry
            .indices([self.rows, self.len, self.part_len])
            .indices(ranks)
            .divisors([self.count]);
        geometry
    }
}

pub fn sort(sort: &Sort, prologue: &Stage, epilogue: &Stage, limits: Limits) -> Schedule {
    let Sort { rows, len, dtype, gives_indices } = *sort;
    let run = if item_bytes(sort) == 4 { 16 } else { 8 };
    let parts = Parts::new([rows, len], RADIX * run, limits);
    let counts_bytes = rows * RADIX * (parts.count + 1) * size_of::<u64>();
    let loads = LoadLimits { width: 1, lanes: run };
    let [width, runs, _] = contiguous::arguments(prologue, loads, epilogue);
    let types = [Type(dtype), Type(key_type(dtype)), Flag(gives_indices)];
    let sizes = [Count(run), width, runs, Count(affordable_lanes(epilogue).min(4))];
    // A team sums the parts of one value, and a block holds whole teams.
    let team = 1 << parts.count.min(RADIX).ilog2();
    let pass = [parts.blocks(), rows * team, parts.blocks()];
    let items_bytes = (rows * len).saturating_mul(dtype.size().min(2) * item_bytes(sort));
    Schedule {
        skeleton: skeleton("radix_sort.cuh", &["radix_sort"], types.into_iter().chain(sizes)),
        geometry: parts.geometry(prologue, counts_bytes, [0; 2]),
        blocks: repeat_n(pass, dtype.size()).flatten().collect(),
        scratch: Scratch::Bytes(items_bytes.saturating_add(counts_bytes)),
    }
}

/// For the [long rows](Rank::long_rows) of `shape`.
pub fn select(
    rank: &Rank,
    shape: [usize; 2],
    prologue: &Stage,
    epilogue: &Stage,
    limits: Limits,
) -> Schedule {
    let grain = if shape[1] <= LONGEST_UNCUT_ROW { LONGEST_UNCUT_ROW } else { 16 * RADIX };
    let (parts, rounds) = (Parts::new(shape, grain, limits), rank.dtype.size());
    let (launches, totals) = if parts.count == 1 { (1, 0) } else { (rounds + 2, parts.rows) };
    let counts_bytes = totals * (rounds * 2 * RADIX + 1) * size_of::<u64>();
    let loads = LoadLimits { width: 16, lanes: 16 };
    let [width, runs, _] = contiguous::arguments(prologue, loads, epilogue);
    let arguments =
        [Type(rank.dtype), Type(key_type(rank.dtype)), Flag(spreads_nan(rank)), width, runs];
    let [low, high, _] = rank.indices();
    Schedule {
        skeleton: skeleton("radix_select.cuh", &["radix_select"], arguments),
        geometry: parts.geometry(prologue, counts_bytes, [low, high]),
        blocks: SmallVec::from_elem(parts.blocks(), launches),
        scratch: Scratch::Bytes(counts_bytes),
    }
}

fn skeleton(
    header: &'static str,
    entries: &'static [&'static str],
    arguments: impl IntoIterator<Item = TemplateArgument>,
) -> Skeleton {
    let tuning =
        Tuning { shared_bytes: 0, resident_blocks: RESIDENT_BLOCKS, inlines_routines: false };
    let arguments = arguments.into_iter().collect();
    Skeleton { header, entries, threads: RADIX, tuning: Some(tuning), arguments }
}
