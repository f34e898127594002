//! Reductions along an axis.
//!
//! Every case is treated as a reduction down the columns of a matrix, which vectorises for any
//! operator. The order of operations depends only on the `Split`:
//!
//! - If the axis is long and the inner axes are short, it is split into `lanes` interleaved
//!   sequences.
//! - It is halved until each part has at most `LEAF_ROWS` elements in a lane.
//! - Each lane of a part is reduced in order. The parts are then combined pairwise, and so are the
//!   lanes.
//!
//! As many lanes are reduced together as fit a strip. That is all of them, except for rows that are
//! read [`as_columns`].

mod across_tiles;
mod extreme;
mod fold;
mod long_rows;
mod short;
mod states;
mod transpose;

use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;
use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::{Source, Stage};
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Reducer};
use vsip_core::{DType, Result};

use crate::access::{Mover, Strip, Tile};
use crate::level::Level;
use crate::program::{Frame, PrimitiveOutputs, Program, SHORTEST_STRIP, Traversal, Writer};
use crate::scratch::Scratch;
use crate::{LINE, parallel};
pub use short::{SHORT_SUM, short_sum};
use states::{Folder, Merge, Rows, States};
use transpose::{as_columns, as_rows, has_transposed_load};

/// The longest sequence that is folded in order, which bounds the error of a sum.
const LEAF_ROWS: usize = 256;

/// Groups (the elements of one outer index) up to this size are folded side by side, not in lanes.
const SHORT_GROUP: usize = 48;

/// Rows longer than this may not fit an ordinary strip.
const LONG_ROW: usize = 1024;

/// The results that are collected for the epilogue, unless more are made at once.
const PENDING_RESULTS: usize = 1024;

/// The work of folding one element, in additions.
const FOLD_WORK: usize = 3;

pub struct Reduction {
    split: Split,
    lanes: usize,
    /// The lanes that are folded side by side, a power of two.
    abreast: usize,
    /// The most columns that are folded at once.
    width: usize,
    members: SmallVec<[Member; 2]>,
    state_bytes: usize,
    /// The `bool` that settles a row's result once it is met, if nothing else needs the rest of the row.
    decisive: Option<bool>,
    prologue: Program,
    epilogue: Program,
}

/// One reducer and its share of the working memory.
struct Member {
    folder: Folder,
    mover: Mover,
    /// Where its states start.
    offset: usize,
}

#[inline]
fn lane_count(Split { len, inner, .. }: Split) -> usize {
    if len * inner <= SHORT_GROUP {
        return 1;
    }
    // Joining the lanes should cost little beside filling them.
    1 << (SHORTEST_STRIP / inner).min(len / 3).max(1).ilog2()
}

/// Chooses the loop of each reducer. If a loop can do the prologue's final cast itself, the
/// prologue is changed to yield the value before the cast.
fn choose_folders(
    reducers: &[Reducer],
    prologue: &mut Stage,
    is_long_row: bool,
    level: Level,
) -> Vec<Folder> {
    let instructions = &prologue.program.instructions;
    let choose = |(&reducer, result): (&Reducer, &mut usize)| {
        if let Source::Cast(narrow) = instructions[*result].source
            && let Some(folder) = Folder::widening(reducer, instructions[narrow].dtype, level)
        {
            *result = narrow;
            return folder;
        }
        let searching = is_long_row.then(|| Folder::searching(reducer, level)).flatten();
        searching.unwrap_or_else(|| Folder::new(reducer, level))
    };
    reducers.iter().zip(&mut prologue.program.results).map(choose).collect()
}

fn decisive(reducers: &[Reducer], prologue: &Stage) -> Option<bool> {
    let [Reducer { fold: fold @ (Fold::Min | Fold::Max), dtype: DType::Bool }] = reducers else {
        return None;
    };
    let program = &prologue.program;
    let checks =
        program.instructions.iter().any(|step| matches!(step.source, Source::Check { .. }));
    (program.stores.is_empty() && !checks).then_some(*fold == Fold::Max)
}

impl Reduction {
    pub fn new(
        split: Split,
        reducers: &[Reducer],
        prologue: &Stage,
        epilogue: &Stage,
        level: Level,
    ) -> Self {
        if let Some((split, prologue)) = as_rows(split, reducers, prologue) {
            return Self::new(split, reducers, &prologue, epilogue, level);
        }
        let lanes = lane_count(split);
        let (split, prologue) =
            as_columns(split, prologue).unwrap_or_else(|| (split, prologue.clone()));
        let mut reduction = Self::with_lanes(split, lanes, reducers, prologue, epilogue, level);
        reduction.prologue.add_panels(split.inner);
        reduction
    }

    /// One that reads nothing ahead of the elements that it is folding.
    pub fn in_order(
        split: Split,
        reducers: &[Reducer],
        prologue: &Stage,
        epilogue: &Stage,
        level: Level,
    ) -> Self {
        Self::with_lanes(split, lane_count(split), reducers, prologue.clone(), epilogue, level)
    }

    fn with_lanes(
        split: Split,
        lanes: usize,
        reducers: &[Reducer],
        mut prologue: Stage,
        epilogue: &Stage,
        level: Level,
    ) -> Self {
        let decisive = decisive(reducers, &prologue).filter(|_| split.inner == 1);
        let is_long_row = split.inner == 1 && lanes == SHORTEST_STRIP;
        let folders = choose_folders(reducers, &mut prologue, is_long_row, level);
        let traversal = if split.inner > LONG_ROW { Traversal::Bands } else { Traversal::Flat };
        let is_transposed = has_transposed_load(&prologue);
        let mut prologue = Program::for_traversal(&prologue, traversal, level);
        if is_transposed && traversal == Traversal::Bands {
            // A panel of wider bands would not stay in the L2 cache.
            prologue.strip_len = prologue.strip_len.min(LONG_ROW);
        }
        let epilogue = Program::new(epilogue, level);
        let abreast = 1 << (prologue.strip_len / split.inner).clamp(1, lanes).ilog2();
        let width = match split.len * split.inner {
            group @ ..=SHORT_GROUP => prologue.strip_len / group * split.inner,
            _ => (abreast * split.inner).min(prologue.strip_len),
        };
        let mut state_bytes = 0;
        let member = |folder: Folder| {
            let offset = state_bytes;
            state_bytes += folder.state_size * width.next_multiple_of(LINE);
            Member { folder, mover: Mover::new(folder.input_size, level), offset }
        };
        let members = folders.into_iter().map(member).collect();
        Self { split, lanes, abreast, width, members, state_bytes, decisive, prologue, epilogue }
    }

    fn group_len(&self) -> usize {
        self.split.len * self.split.inner
    }

    fn element_work(&self) -> usize {
        self.prologue.work + FOLD_WORK * self.members.len()
    }

    /// The work of one outer index, in additions.
    pub fn group_work(&self) -> usize {
        self.group_len().saturating_mul(self.element_work())
    }

    /// Whether a strip holds whole groups, and each is a leaf of the tree.
    fn has_short_groups(&self) -> bool {
        let is_leaf = self.abreast == self.lanes && self.split.len <= LEAF_ROWS * self.lanes;
        is_leaf && self.group_len() <= self.prologue.strip_len
    }

    /// # Safety
    /// As for `launch`; no other thread has these outer indices.
    pub unsafe fn run_groups(&self, arguments: &Arguments<'_>, outers: Range<usize>) {
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            if self.has_short_groups() {
                self.fold_groups(arguments, outers);
            } else {
                self.fold_bands(arguments, outers.start * self.bands()..outers.end * self.bands());
            }
        }
    }

    fn states(&self, memory: &Scratch, member: &Member) -> States {
        States { first: memory.at(member.offset), capacity: self.width.next_multiple_of(LINE) }
    }

    /// Joins states of `others` to those of `memory`, as [`Merge`] describes.
    unsafe fn merge(
        &self,
        memory: &Scratch,
        others: &Scratch,
        [skipped, width, distance]: [usize; 3],
    ) {
        for member in &self.members {
            let (states, others) = (self.states(memory, member), self.states(others, member));
            // SAFETY: the caller has folded these states.
            unsafe { (member.folder.merge)(&Merge { states, others, skipped, width, distance }) };
        }
    }

    /// Joins the lanes of `len` columns, and hands their results to the epilogue.
    unsafe fn finish(&self, memory: &Scratch, len: usize, writer: &mut Writer<'_>) {
        let mut lanes = self.abreast;
        // SAFETY: the caller has folded `lanes * len` states, and these are the writer's next
        // results.
        unsafe {
            while lanes > 1 {
                lanes /= 2;
                self.merge(memory, memory, [lanes * len, lanes * len, lanes]);
            }
            let position = writer.reserve(len);
            for (output, member) in self.members.iter().enumerate() {
                let target = writer.target(output, position, member.folder.output_size);
                (member.folder.finish)(self.states(memory, member), len, target);
            }
        }
    }

    unsafe fn writer<'a>(&'a self, arguments: &'a Arguments<'a>, start: usize) -> Writer<'a> {
        let size = self.members.iter().map(|member| member.folder.output_size).max().unwrap_or(0);
        let capacity = self.width.max(self.epilogue.strip_len.min(PENDING_RESULTS));
        // SAFETY: the caller has the arguments of a launch.
        unsafe {
            Writer::new(&self.epilogue, arguments, (self.members.len(), size), capacity, start)
        }
    }

    /// Folds groups that fit a strip, computing as many of them at once as it holds.
    unsafe fn fold_groups(&self, arguments: &Arguments<'_>, outers: Range<usize>) {
        let (Split { len, inner, .. }, group) = (self.split, self.group_len());
        let is_short = group <= SHORT_GROUP;
        let batch = if is_short { self.width / inner } else { self.prologue.strip_len / group };
        let memory = Scratch::new(self.state_bytes);
        let largest = self.members.iter().map(|member| member.folder.input_size).max().unwrap_or(0);
        let transposed = Scratch::new(if is_short { batch * group * largest } else { 0 });
        // SAFETY: the strips are whole groups of this task, whose results are consecutive.
        unsafe {
            let mut frame = Frame::new(&self.prologue, arguments);
            let mut writer = self.writer(arguments, outers.start * inner);
            for first in outers.clone().step_by(batch) {
                let groups = batch.min(outers.end - first);
                frame.run(Strip::flat(first * group, groups * group), PrimitiveOutputs::NONE);
                let together = if is_short { groups } else { 1 };
                for number in (0..groups).step_by(together) {
                    for (result, member) in self.members.iter().enumerate() {
                        let mut values =
                            frame.result(result).add(number * group * member.mover.size());
                        if together > 1 {
                            let split = Split { outer: groups, len, inner };
                            put_axis_first(transposed.at(0), values, split, &member.mover);
                            values = transposed.at(0);
                        }
                        (member.folder.accumulate)(&Rows {
                            states: self.states(&memory, member),
                            values,
                            len: together * group,
                            width: together * self.lanes * inner,
                            rows_before: 0,
                            spacing: self.lanes,
                        });
                    }
                    self.finish(&memory, together * inner, &mut writer);
                }
            }
            writer.flush();
        }
    }

    /// The number of bands of columns in each group.
    fn bands(&self) -> usize {
        self.split.inner.div_ceil(self.width)
    }

    /// Folds bands of columns, numbered across all the groups.
    unsafe fn fold_bands(&self, arguments: &Arguments<'_>, numbers: Range<usize>) {
        let (Split { len, inner, .. }, bands) = (self.split, self.bands());
        let locate = |number: usize| (number / bands, number % bands * self.width);
        let (outer, column) = locate(numbers.start);
        let memory = Scratch::new(self.state_bytes);
        // SAFETY: the bands belong to this task, and their results are consecutive.
        unsafe {
            let mut frame = Frame::new(&self.prologue, arguments);
            let mut writer = self.writer(arguments, outer * inner + column);
            for (outer, column) in numbers.map(locate) {
                let columns = self.width.min(inner - column);
                let start = outer * len * inner + column;
                let band = Band { start, len, columns, first_lane: 0, lane_step: self.abreast };
                self.fold_tree(arguments, &mut frame, band, &memory);
                self.finish(&memory, columns, &mut writer);
            }
            writer.flush();
        }
    }

    /// Splits a band into the two halves of its pairwise tree, and gives the offset of the second.
    /// A leaf has none.
    fn halves(&self, band: Band) -> Option<([Band; 2], usize)> {
        let Band { start, len, first_lane, lane_step, .. } = band;
        if lane_step < self.lanes {
            let even = Band { lane_step: 2 * lane_step, ..band };
            return Some(([even, Band { first_lane: first_lane + lane_step, ..even }], lane_step));
        }
        // Whole cache lines and whole rows of lanes go to the front half.
        let half = (len / 2).next_multiple_of(self.lanes.max(LINE));
        (len > LEAF_ROWS * self.lanes).then(|| {
            let back = Band { start: start + half * self.split.inner, len: len - half, ..band };
            ([Band { len: half, ..band }, back], half)
        })
    }

    /// Leaves in `memory` the state of each column, in each of the lanes that are abreast.
    unsafe fn fold_tree(
        &self,
        arguments: &Arguments<'_>,
        frame: &mut Frame<'_>,
        band: Band,
        memory: &Scratch,
    ) {
        let Some(([front, back], distance)) = self.halves(band) else {
            // SAFETY: the caller's promise is the function's.
            return unsafe { self.fold_leaf(arguments, frame, band, memory) };
        };
        let elements = front.len / front.lane_step * self.abreast * front.columns;
        let others = Scratch::new(self.state_bytes);
        // SAFETY: the halves are disjoint, and each has its own frame or waits for the other. The front
        // half leaves a state in each lane that is abreast.
        unsafe {
            if parallel::task_count(2, elements * self.element_work()) > 1 {
                parallel::join(
                    || self.fold_tree(arguments, frame, front, memory),
                    || {
                        self.fold_tree(
                            arguments,
                            &mut Frame::new(&self.prologue, arguments),
                            back,
                            &others,
                        )
                    },
                );
            } else {
                self.fold_tree(arguments, frame, front, memory);
                let lanes =
                    || std::slice::from_raw_parts(memory.at(0).cast::<bool>(), self.abreast);
                if self.decisive.is_some_and(|value| lanes().contains(&value)) {
                    return;
                }
                self.fold_tree(arguments, frame, back, &others);
            }
            self.merge(memory, &others, [0, self.abreast * band.columns, distance]);
        }
    }

    /// Folds the next `positions` along a leaf, which start at a multiple of the lanes.
    unsafe fn fold_rows(
        &self,
        frame: &mut Frame<'_>,
        band: Band,
        positions: Range<usize>,
        memory: &Scratch,
    ) {
        let (width, inner) = (self.abreast * band.columns, self.split.inner);
        // Only the rows of a band that spans the lanes and the inner axes are consecutive.
        let batch = if width == self.lanes * inner { self.prologue.strip_len / width } else { 1 };
        let mut row = positions.start / self.lanes;
        while row * self.lanes + band.first_lane < positions.end {
            let position = row * self.lanes + band.first_lane;
            let len = (batch * self.abreast).min(positions.end - position) * band.columns;
            // SAFETY: the strip is whole rows of the band, and the states have room for a row.
            unsafe {
                let start = band.start + position * inner;
                frame.run(Strip::flat(start, len), PrimitiveOutputs::NONE);
                for (result, member) in self.members.iter().enumerate() {
                    let (states, values) = (self.states(memory, member), frame.result(result));
                    let rows =
                        Rows { states, values, len, width, rows_before: row, spacing: self.lanes };
                    (member.folder.accumulate)(&rows);
                }
            }
            row += batch;
        }
    }
}

/// `len` steps along the axis, of `columns` neighbouring columns, from flat index `start`.
#[derive(Clone, Copy)]
struct Band {
    start: usize,
    len: usize,
    columns: usize,
    /// The band covers `abreast` lanes from this one, and likewise from every `lane_step`th lane
    /// after it.
    first_lane: usize,
    lane_step: usize,
}

/// Copies `[outer, len, inner]` to `[len, outer, inner]`.
unsafe fn put_axis_first(target: *mut u8, source: *const u8, split: Split, mover: &Mover) {
    let Split { outer, len, inner } = split;
    let (columns, group) = (outer * inner, (len * inner) as isize);
    for first in 0..inner as isize {
        let (target, source) = (mover.offset(target, first), mover.offset(source, first));
        let (target_strides, source_strides) =
            ([columns as isize, inner as isize], [inner as isize, group]);
        let tile =
            Tile { target, target_strides, source, source_strides, rows: len, columns: outer };
        // SAFETY: both sides have `len` by `outer` elements at these strides.
        unsafe { mover.copy_tile(tile) };
    }
}

impl Launcher for Reduction {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (outer, group_work) = (self.split.outer, self.group_work());
        if self.has_short_groups() {
            // SAFETY: the ranges of the tasks are disjoint.
            parallel::for_each_range(outer, group_work, |outers| unsafe {
                self.fold_groups(arguments, outers);
            });
        } else {
            let bands = self.bands();
            // SAFETY: the ranges of the tasks are disjoint.
            parallel::for_each_range(outer * bands, group_work / bands, |numbers| unsafe {
                self.fold_bands(arguments, numbers);
            });
        }
        Ok(())
    }
}

impl fmt::Display for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { prologue, epilogue, lanes, width, .. } = self;
        write!(
            f,
            "prologue\n{prologue}fold {width} columns at once, in {lanes} lanes\nepilogue\n{epilogue}"
        )
    }
}
