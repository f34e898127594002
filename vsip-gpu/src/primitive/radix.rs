//! Sorts and order statistics of long rows: `radix.cuh`, which explains the terms.

use std::iter::repeat_n;

use smallvec::SmallVec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Rank, Sort};

use super::contiguous::{self, LoadLimits};
use super::rank::spreads_nan;
use super::sort::{item_bytes, key_type};
use super::{Limits, Schedule, Scratch, affordable_lanes, cost, index_type};
use crate::kernel_key::TemplateArgument::{self, Count, Flag, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// The values of a digit, and the threads of a block.
const RADIX: usize = 256;
/// The blocks of a selection that a multiprocessor holds.
const RESIDENT_BLOCKS: usize = 4;
/// A part's indices must fit an `int`.
const LONGEST_PART: usize = 1 << 30;
/// A selection from a row of up to this many elements is quicker in one block than in several launches.
const LONGEST_UNCUT_ROW: usize = 1 << 15;

/// A prologue that costs no more is run again in each round of a selection.
const CHEAP_COST: usize = 16;

/// How `[rows, len]` is shared among blocks.
struct Parts {
    rows: usize,
    len: usize,
    part_len: usize,
    count: usize,
}

impl Parts {
    fn new([rows, len]: [usize; 2], part_len: usize) -> Self {
        Self { rows, len, part_len, count: len.div_ceil(part_len) }
    }

    fn blocks(&self) -> usize {
        self.rows * self.count
    }

    fn geometry(&self, prologue: &Stage, counts_bytes: usize, ranks: [usize; 2]) -> Parameters {
        let mut geometry = Parameters::named("RadixGeometry", index_type(prologue, counts_bytes));
        geometry.scratch().scratch_at(counts_bytes).launch_number();
        geometry
            .indices([self.rows, self.len, self.part_len])
            .indices(ranks)
            .divisors([self.count]);
        geometry
    }
}

pub fn sort(sort: &Sort, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let Sort { rows, len, dtype, gives_indices } = *sort;
    // A larger tile stores longer runs, which matters more than another block for wide items.
    let (tile_bytes, resident) = if item_bytes(sort) == 4 { (24 << 10, 3) } else { (36 << 10, 2) };
    let run = tile_bytes / RADIX / item_bytes(sort);
    // Neighbouring tiles fill the same sectors, so each is a part, and they run together.
    let parts = Parts::new([rows, len], RADIX * run);
    let counts_bytes = rows * RADIX * (parts.count + 1) * size_of::<u64>();
    let loads = LoadLimits { width: 1, lanes: 16 };
    let [width, runs, _] = contiguous::arguments(prologue, loads, epilogue);
    let types = [Type(dtype), Type(key_type(dtype)), Flag(gives_indices)];
    let sizes = [Count(run), width, runs, Count(affordable_lanes(epilogue).min(4))];
    // A team sums the parts of one value, and a block holds whole teams.
    let team = 1 << parts.count.min(RADIX).ilog2();
    let pass = [parts.blocks(), rows * team, parts.blocks()];
    let items_bytes = (rows * len).saturating_mul(dtype.size().min(2) * item_bytes(sort));
    Schedule {
        skeleton: skeleton(
            "radix_sort.cuh",
            &["radix_sort"],
            resident,
            types.into_iter().chain(sizes),
        ),
        geometry: parts.geometry(prologue, counts_bytes, [0; 2]),
        blocks: repeat_n(pass, dtype.size()).flatten().collect(),
        scratch: Scratch::Bytes(items_bytes.saturating_add(counts_bytes)),
    }
}

/// For the [long rows](Rank::long_rows) of `shape`. A phase has no scratch memory in which to keep keys.
pub fn select(
    rank: &Rank,
    shape: [usize; 2],
    is_phase: bool,
    prologue: &Stage,
    epilogue: &Stage,
    limits: Limits,
) -> Schedule {
    let grain = if shape[1] <= LONGEST_UNCUT_ROW { LONGEST_UNCUT_ROW } else { 16 * RADIX };
    let wanted = (RESIDENT_BLOCKS * limits.multiprocessors / shape[0]).max(1);
    let part_len = shape[1].div_ceil(wanted).min(LONGEST_PART).next_multiple_of(grain);
    let (parts, rounds) = (Parts::new(shape, part_len), rank.dtype.size());
    let (launches, totals) = if parts.count == 1 { (1, 0) } else { (rounds + 2, parts.rows) };
    let counts_bytes = totals * (rounds * 2 * RADIX + 1) * size_of::<u64>();
    let loads = LoadLimits { width: 16, lanes: 16 };
    let [width, runs, _] = contiguous::arguments(prologue, loads, epilogue);
    let is_strided = prologue
        .loads()
        .any(|(_, access, _)| access.strides.last().is_some_and(|last| last.abs() > 1));
    let keeps = !is_phase && rounds > 1 && (is_strided || cost(prologue) > CHEAP_COST);
    let key = key_type(rank.dtype);
    let kept_bytes = if keeps { (parts.rows * parts.len).saturating_mul(key.size()) } else { 0 };
    let arguments =
        [Type(rank.dtype), Type(key), Flag(spreads_nan(rank)), Flag(keeps), width, runs];
    let [low, high, _] = rank.indices();
    Schedule {
        skeleton: skeleton("radix_select.cuh", &["radix_select"], RESIDENT_BLOCKS, arguments),
        geometry: parts.geometry(prologue, counts_bytes, [low, high]),
        blocks: SmallVec::from_elem(parts.blocks(), launches),
        scratch: Scratch::Bytes(kept_bytes.saturating_add(counts_bytes)),
    }
}

fn skeleton(
    header: &'static str,
    entries: &'static [&'static str],
    resident_blocks: usize,
    arguments: impl IntoIterator<Item = TemplateArgument>,
) -> Skeleton {
    let tuning = Tuning { shared_bytes: 0, resident_blocks, inlines_routines: false };
    let arguments = arguments.into_iter().collect();
    Skeleton { header, entries, threads: RADIX, tuning: Some(tuning), arguments }
}
