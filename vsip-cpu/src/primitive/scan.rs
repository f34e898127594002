//! Prefix sums, by reduce-then-scan. A line is a band of columns at one outer index, and its pieces
//! depend only on the `Split`. Each output is the carry into its piece plus the sum within the
//! piece. A piece's last output is the next carry, so sums of positive numbers never decrease.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::{ptr, slice};

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::primitive::Scan;
use vsip_core::{Complex, Result, match_class};

use super::batch::Batch;
use super::reduce_then_scan::{self, Decomposition, Records, ReduceThenScan};
use super::stages::{StageRunner, Stages};
use crate::level::{Compiled, Level, Routine, keep_passes_apart};
use crate::scratch::Scratch;

/// The most elements that are summed at once, and so the widest band.
const CHUNK: usize = 2048;

/// The chunks in a piece. A record is at most one chunk.
const PIECE_CHUNKS: usize = 32;

/// Fewer columns than this would not fill vectors, so each is summed alone.
const NARROW: usize = 16;

/// The work of one running sum, in additions.
const SUM_WORK: usize = 16;

pub fn compile(
    scan: &Scan,
    is_phase: bool,
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Box<dyn Batch> {
    let Scan { split, dtype } = *scan;
    let mut stages = Stages::new((prologue, dtype), (epilogue, dtype), level);
    if split.inner <= CHUNK && !is_phase {
        stages = stages.read_in_order();
    }
    match_class!([U64: u64, F64: f64, C64: Complex<f64>], dtype, T => {
        Box::new(Summation::<T>::new(split, stages, level)) as Box<dyn Batch>
    })
    .expect("the graph casts to a type that a scan takes")
}

trait Term: Copy + Send + Sync + 'static {
    /// Adding this changes nothing, not even the sign of a zero.
    const NOTHING: Self;

    fn plus(self, other: Self) -> Self;
}

macro_rules! terms {
    ($($type:ty: $nothing:expr, $plus:path;)+) => {$(
        impl Term for $type {
            const NOTHING: Self = $nothing;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }
        }
    )+};
}

terms! {
    u64: 0, u64::wrapping_add;
    f64: -0.0, std::ops::Add::add;
    Complex<f64>: Complex::new(-0.0, -0.0), std::ops::Add::add;
}

struct Summation<T> {
    split: Split,
    stages: Stages,
    /// The columns in a band, and the steps along the axis in a chunk.
    width: usize,
    steps: usize,
    /// The groups in a line: more than one if they are shorter than a chunk.
    groups: usize,
    accumulate: Compiled<Chunk<T>>,
}

impl<T: Term> Summation<T> {
    fn new(split: Split, stages: Stages, level: Level) -> Self {
        let width = split.inner.div_ceil(split.inner.div_ceil(CHUNK));
        let (steps, groups) = (CHUNK / width, (CHUNK / (split.len * split.inner)).max(1));
        Self { split, stages, width, steps, groups, accumulate: level.compile::<Accumulate<T>>() }
    }

    /// Leaves the totals of a piece in `sums`, and makes its outputs if it is given its carries. Pieces
    /// are numbered from the start of `outers`.
    ///
    /// # Safety
    /// As for a step of a [`ReduceThenScan`]. The sums and any carries are a band wide.
    unsafe fn sum_piece(
        &self,
        runner: &mut StageRunner<'_>,
        outers: &Range<usize>,
        piece: usize,
        sums: *mut T,
        carries: Option<*const T>,
    ) {
        let (Split { len, inner, .. }, pieces) = (self.split, self.decomposition().pieces);
        let (line, bands) = (piece / pieces, inner.div_ceil(self.width));
        let (group, column) =
            (outers.start + line / bands * self.groups, line % bands * self.width);
        let (groups, width) = (self.groups.min(outers.end - group), self.width.min(inner - column));
        let first = piece % pieces * PIECE_CHUNKS * self.steps;
        let memory = Scratch::new(2 * CHUNK * size_of::<T>());
        let (spare, target) = (memory.at(0), memory.at(CHUNK * size_of::<T>()).cast());
        for step in (first..len).step_by(self.steps).take(PIECE_CHUNKS) {
            let (start, steps) =
                ((group * len + step) * inner + column, self.steps.min(len - step));
            let (count, is_first) = (groups * steps * width, step == first);
            // SAFETY: a chunk has several steps only if its band spans the inner axes, and several
            // groups only if they are whole, so its elements are consecutive.
            unsafe {
                let source = runner.view(start, count, spare).cast();
                (self.accumulate)(&Chunk {
                    source,
                    target,
                    sums,
                    carries,
                    groups,
                    steps,
                    width,
                    is_first,
                });
                if carries.is_some() {
                    runner.write(start, count, target.cast());
                }
            }
        }
    }

    /// # Safety
    /// As for [`ReduceThenScan::finish`], with pieces as in [`sum_piece`](Self::sum_piece).
    unsafe fn finish_within(
        &self,
        arguments: &Arguments<'_>,
        outers: &Range<usize>,
        pieces: Range<usize>,
        records: Option<Records>,
    ) {
        let (rows, in_line) = ([self.no_carries(), self.no_carries()], self.decomposition().pieces);
        let [sums, carries] = rows.each_ref().map(|row| row.at(0).cast::<T>());
        // SAFETY: all the rows are a band wide, and have been written.
        unsafe {
            let mut runner = self.stages.open(arguments);
            for piece in pieces {
                for column in 0..self.width {
                    *carries.add(column) = match records {
                        Some(records) => *records.of::<T>(piece).add(column),
                        None if piece % in_line == 0 => T::NOTHING,
                        None => (*carries.add(column)).plus(*sums.add(column)),
                    };
                }
                self.sum_piece(&mut runner, outers, piece, sums, Some(carries));
            }
        }
    }

    /// A row of carries into the first piece of a line.
    fn no_carries(&self) -> Scratch {
        let memory = Scratch::new(self.width * size_of::<T>());
        // SAFETY: the memory has room for a band.
        (0..self.width)
            .for_each(|column| unsafe { memory.at(0).cast::<T>().add(column).write(T::NOTHING) });
        memory
    }
}

impl<T: Term> ReduceThenScan for Summation<T> {
    fn decomposition(&self) -> Decomposition {
        let Split { outer, len, inner } = self.split;
        let steps = len.min(PIECE_CHUNKS * self.steps);
        Decomposition {
            lines: outer.div_ceil(self.groups) * inner.div_ceil(self.width),
            pieces: len.div_ceil(steps),
            piece_work: self.groups * steps * self.width * (SUM_WORK + self.stages.work()),
            record_bytes: self.width * size_of::<T>(),
        }
    }

    unsafe fn summarise(&self, arguments: &Arguments<'_>, pieces: Range<usize>, records: Records) {
        // SAFETY: a record is a band wide.
        unsafe {
            let mut runner = self.stages.open(arguments);
            for piece in pieces {
                // The last band may be narrower than the records, all of which are joined.
                ptr::write_bytes(records.of::<T>(piece), 0, self.width);
                self.sum_piece(&mut runner, &(0..self.split.outer), piece, records.of(piece), None);
            }
        }
    }

    unsafe fn join(&self, _: &Arguments<'_>, pieces: Range<usize>, records: Records) {
        let memory = self.no_carries();
        // SAFETY: both rows are a band wide, and have been written.
        let row = |first: *mut T| unsafe { slice::from_raw_parts_mut(first, self.width) };
        for piece in pieces {
            for (carry, record) in row(memory.at(0).cast()).iter_mut().zip(row(records.of(piece))) {
                (*record, *carry) = (*carry, carry.plus(*record));
            }
        }
    }

    unsafe fn finish(
        &self,
        arguments: &Arguments<'_>,
        pieces: Range<usize>,
        records: Option<Records>,
    ) {
        // SAFETY: the caller's promise is the function's.
        unsafe { self.finish_within(arguments, &(0..self.split.outer), pieces, records) }
    }
}

impl<T: Term> Launcher for Summation<T> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        // SAFETY: the caller's promise is the function's.
        unsafe { reduce_then_scan::launch(self, arguments) }
    }
}

impl<T: Term> Batch for Summation<T> {
    fn task_bytes(&self) -> usize {
        0
    }

    fn problem_work(&self) -> usize {
        self.split.len * self.split.inner * (SUM_WORK + self.stages.work())
    }

    unsafe fn run_problems(&self, arguments: &Arguments<'_>, outers: Range<usize>, _: *mut u8) {
        let lines = outers.len().div_ceil(self.groups) * self.split.inner.div_ceil(self.width);
        let pieces = 0..lines * self.decomposition().pieces;
        // SAFETY: the caller's promise is the function's, and the pieces are whole lines.
        unsafe { self.finish_within(arguments, &outers, pieces, None) }
    }
}

impl<T> fmt::Display for Summation<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stages.list(f, format_args!("running sums of {} columns at once", self.width))
    }
}

/// Dense elements of `[groups, steps, width]`, to be added to a row of sums. No two parts overlap.
#[derive(Clone, Copy)]
struct Chunk<T> {
    source: *const T,
    /// Takes the outputs, if there are carries.
    target: *mut T,
    sums: *mut T,
    carries: Option<*const T>,
    groups: usize,
    steps: usize,
    width: usize,
    /// Whether the sums start anew with each group.
    is_first: bool,
}

struct Accumulate<T>(PhantomData<T>);

impl<T: Term> Accumulate<T> {
    /// Sums one column, four terms at a time so that the additions need not wait for one another.
    #[inline(always)]
    fn column(mut sum: T, terms: &[T], mut give: impl FnMut(usize, T)) -> T {
        let (fours, rest) = terms.as_chunks::<4>();
        for (number, &[a, b, c, d]) in fours.iter().enumerate() {
            let sums = [a, a.plus(b), a.plus(b).plus(c), a.plus(b).plus(c).plus(d)];
            for (position, within) in sums.into_iter().enumerate() {
                give(4 * number + position, sum.plus(within));
            }
            sum = sum.plus(sums[3]);
            keep_passes_apart();
        }
        for (position, &term) in rest.iter().enumerate() {
            sum = sum.plus(term);
            give(4 * fours.len() + position, sum);
        }
        sum
    }
}

impl<T: Term> Routine for Accumulate<T> {
    type Arguments = Chunk<T>;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(chunk: Chunk<T>) {
        let Chunk { source, target, sums, carries, groups, steps, width, is_first } = chunk;
        // SAFETY: the indices are within the chunk's shape, and the sums are read only once
        // written.
        unsafe {
            if width == 1 {
                for first in (0..groups).map(|group| group * steps) {
                    let sum = if is_first { T::NOTHING } else { *sums };
                    let terms = slice::from_raw_parts(source.add(first), steps);
                    *sums = match carries.map(|carries| *carries) {
                        Some(carry) => Self::column(sum, terms, |step, sum| {
                            *target.add(first + step) = carry.plus(sum)
                        }),
                        None => Self::column(sum, terms, |_, _| ()),
                    };
                }
                return;
            }
            for group in 0..groups {
                if width < NARROW {
                    for column in 0..width {
                        let mut sum = if is_first { T::NOTHING } else { *sums.add(column) };
                        let carry = carries.map(|carries| *carries.add(column));
                        for index in (0..steps).map(|step| (group * steps + step) * width + column)
                        {
                            sum = sum.plus(*source.add(index));
                            if let Some(carry) = carry {
                                *target.add(index) = carry.plus(sum);
                            }
                        }
                        *sums.add(column) = sum;
                    }
                    continue;
                }
                for step in 0..steps {
                    let (first, is_new) = ((group * steps + step) * width, is_first && step == 0);
                    for column in 0..width {
                        let term = *source.add(first + column);
                        let sum = if is_new { term } else { (*sums.add(column)).plus(term) };
                        *sums.add(column) = sum;
                        if let Some(carries) = carries {
                            *target.add(first + column) = (*carries.add(column)).plus(sum);
                        }
                    }
                }
            }
        }
    }
}
