//! Histograms. Counts are exact in any order, so the work is divided in whichever way suits the
//! threads: by rows; by parts of a row, each with a private table; or by ranges of bins, where
//! private tables would be too large.

use std::marker::PhantomData;
use std::ops::Range;
use std::{fmt, ptr, slice};

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Histogram;
use vsip_core::{DType, Result};

use super::Listed;
use super::stages::{StageRunner, Stages};
use crate::level::{Compiled, Level, Routine};
use crate::{LINE, parallel};

/// Short rows are counted together until they have this many values or bins.
const BATCH: usize = 2048;

/// Adjacent values of a long row are counted in different copies of a small table, so that
/// increments of one bin do not form a dependency chain.
const COPIES: usize = 4;
const MAX_COPIED_BINS: usize = 1024;

/// Values are examined in runs of this many, and a run of equal values is counted with one
/// addition.
const RUN: usize = 64;

/// The most bins that each thread may have a table of.
const MAX_PRIVATE_BINS: usize = 1 << 20;

/// A band of bins need not be narrower than this, which fits the L2 cache.
const CACHED_BINS: usize = 1 << 15;

/// The work of counting one value, in additions.
const COUNT_WORK: usize = 16;

pub fn compile(
    histogram: &Histogram,
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Box<dyn Listed> {
    let Histogram { len, bins, dtype, .. } = *histogram;
    let stages = Stages::new((prologue, dtype), (epilogue, DType::U64), level).read_in_order();
    let count = match dtype {
        DType::U8 => level.compile::<Count<u8>>(),
        _ => level.compile::<Count<u32>>(),
    };
    let batch = (BATCH / len.max(bins)).max(1);
    let is_copied = batch == 1 && bins <= MAX_COPIED_BINS && len >= 4 * COPIES * bins;
    let copies = if is_copied { COPIES } else { 1 };
    Box::new(HistogramLauncher { histogram: *histogram, stages, batch, copies, count })
}

struct HistogramLauncher {
    histogram: Histogram,
    stages: Stages,
    /// The rows that are counted together.
    batch: usize,
    copies: usize,
    count: Compiled<Values>,
}

impl HistogramLauncher {
    /// The distance between copies of a table, in counts. One extra count after the last bin takes
    /// the values that are out of range.
    fn pitch(bins: usize) -> usize {
        // An odd number of cache lines keeps the copies of a bin in different sets of the cache.
        ((bins + 1).div_ceil(LINE / size_of::<u64>()) | 1) * LINE / size_of::<u64>()
    }

    fn table_bytes(&self, bins: usize) -> usize {
        self.copies * Self::pitch(self.batch * bins) * size_of::<u64>()
    }

    /// Fills a table with the counts of `bins` among `values`: whole rows, or a part of one.
    ///
    /// # Safety
    /// The table has the bytes for so many bins, and there is at most a batch of rows.
    unsafe fn fill(
        &self,
        runner: &mut StageRunner<'_>,
        table: *mut u64,
        values: Range<usize>,
        bins: Range<usize>,
    ) {
        let (row_len, lowest, bins) = (self.histogram.len, bins.start as u32, bins.len());
        let pitch = Self::pitch(self.batch * bins);
        let spacing = if self.copies > 1 { pitch } else { 0 };
        // SAFETY: the table has this many counts, and a row of bins for each row of values.
        unsafe {
            ptr::write_bytes(table, 0, self.copies * pitch);
            runner.scan(values.start, values.len(), |first, done, len| {
                let (counts, left) = (table.add(done / row_len * bins), row_len - done % row_len);
                (self.count)(&Values { first, len, left, row_len, counts, spacing, lowest, bins });
            });
            (1..self.copies).for_each(|copy| add_counts(table, table.add(copy * pitch), bins));
        }
    }

    /// Each task reads whole rows, once for each band of bins that it has.
    unsafe fn share_bands(&self, arguments: &Arguments<'_>, threads: usize) -> Result<()> {
        let Histogram { rows, len, bins, .. } = self.histogram;
        // A band as wide as a row is long costs no less to write than the row does to read again.
        let shared = if bins > CACHED_BINS { bins.div_ceil(threads.div_ceil(rows)) } else { bins };
        let width = shared.min(len.max(CACHED_BINS));
        let (bands, memory) = (bins.div_ceil(width), (arguments.pool, self.table_bytes(width)));
        let (items, work) = (rows.div_ceil(self.batch) * bands, self.work(width) * self.batch);
        // SAFETY: the outputs of an item are its own. It has several rows only if it has all their
        // bins, so they are consecutive.
        parallel::for_each_range_with_memory(items, work, memory, |items, table| unsafe {
            let mut runner = self.stages.open(arguments);
            for item in items {
                let (row, lowest) = (item / bands * self.batch, item % bands * width);
                let (rows, width) = (self.batch.min(rows - row), width.min(bins - lowest));
                self.fill(
                    &mut runner,
                    table.cast(),
                    row * len..(row + rows) * len,
                    lowest..lowest + width,
                );
                runner.write(row * bins + lowest, rows * width, table);
            }
        })
    }

    /// Each task counts a part of a row, and then their tables are added.
    unsafe fn share_values(&self, arguments: &Arguments<'_>, parts: usize) -> Result<()> {
        let Histogram { rows, len, bins, .. } = self.histogram;
        let (bytes, part_len) = (self.table_bytes(bins), len.div_ceil(parts));
        let memory = arguments.pool.allocate(rows * parts * bytes)?;
        let table = |number: usize| (memory.address() + number * bytes) as *mut u64;
        // SAFETY: each task has its own table.
        parallel::run_tasks(rows * parts, rows * parts, |number, _| unsafe {
            let at = |part: usize| number / parts * len + len.min(part * part_len);
            let values = at(number % parts)..at(number % parts + 1);
            self.fill(&mut self.stages.open(arguments), table(number), values, 0..bins);
        });
        for row in 0..rows {
            // SAFETY: the tables are filled, and each task has its own bins.
            parallel::for_each_range(bins, 4 * parts + self.stages.epilogue.work, |own| unsafe {
                let counts = |part: usize| table(row * parts + part).add(own.start);
                (1..parts).for_each(|part| add_counts(counts(0), counts(part), own.len()));
                self.stages.open(arguments).write(
                    row * bins + own.start,
                    own.len(),
                    counts(0).cast(),
                );
            });
        }
        Ok(())
    }

    /// The work of one row with so many bins.
    fn work(&self, bins: usize) -> usize {
        let counting = self.histogram.len.saturating_mul(COUNT_WORK + self.stages.prologue.work);
        counting.saturating_add(bins * self.stages.epilogue.work)
    }
}

impl Launcher for HistogramLauncher {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Histogram { rows, len, bins, .. } = self.histogram;
        let threads = parallel::thread_count(self.work(bins).saturating_mul(rows), 1);
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            if rows < threads && bins <= MAX_PRIVATE_BINS.min(len / threads) {
                self.share_values(arguments, threads)
            } else {
                self.share_bands(arguments, threads)
            }
        }
    }
}

impl fmt::Display for HistogramLauncher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stages
            .list(f, format_args!("count {} rows at once, in {} tables", self.batch, self.copies))
    }
}

/// # Safety
/// Both have `len` counts, and they do not overlap.
unsafe fn add_counts(target: *mut u64, source: *const u64, len: usize) {
    // SAFETY: the caller promises these counts.
    (0..len).for_each(|bin| unsafe { *target.add(bin) += *source.add(bin) });
}

/// `len` values in rows of `row_len`, of which the first row has `left`. Each row has `bins`
/// counts, for the values from `lowest` on, and one more follows the last row's.
#[derive(Clone, Copy)]
struct Values {
    first: *const u8,
    len: usize,
    left: usize,
    row_len: usize,
    counts: *mut u64,
    /// The counts from one copy to the next, or 0.
    spacing: usize,
    lowest: u32,
    bins: usize,
}

struct Count<T>(PhantomData<T>);

impl<T: Copy + Eq + Into<u32>> Count<T> {
    /// # Safety
    /// Each copy of the counts has every index that `bin` gives.
    #[inline(always)]
    unsafe fn runs(runs: &[[T; RUN]], counts: *mut u64, spacing: usize, bin: impl Fn(T) -> usize) {
        let copies: [_; COPIES] = std::array::from_fn(|copy| counts.wrapping_add(copy * spacing));
        for run in runs {
            // SAFETY: the caller promises these counts.
            unsafe {
                if run[0] == run[RUN - 1] && run.iter().fold(true, |flat, &x| flat & (x == run[0]))
                {
                    *counts.add(bin(run[0])) += RUN as u64;
                    continue;
                }
                for neighbours in run.as_chunks::<COPIES>().0 {
                    for (copy, &value) in copies.into_iter().zip(neighbours) {
                        *copy.add(bin(value)) += 1;
                    }
                }
            }
        }
    }
}

impl<T: Copy + Eq + Into<u32>> Routine for Count<T> {
    type Arguments = Values;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(values: Values) {
        let Values { first, len, mut left, row_len, mut counts, spacing, lowest, bins } = values;
        let bin = |value: T| (value.into().wrapping_sub(lowest) as usize).min(bins);
        let has_every_value = lowest == 0 && bins >> (8 * size_of::<T>()) > 0;
        // SAFETY: no bin is more than one past the row's.
        unsafe {
            let mut values = slice::from_raw_parts(first.cast::<T>(), len);
            while !values.is_empty() {
                let (row, later) = values.split_at(left.min(values.len()));
                let (runs, rest) = row.as_chunks();
                if has_every_value {
                    Self::runs(runs, counts, spacing, |value| value.into() as usize);
                } else {
                    Self::runs(runs, counts, spacing, bin);
                }
                rest.iter().for_each(|&value| *counts.add(bin(value)) += 1);
                // Out-of-range values were counted in the first bin of the next row.
                counts = counts.add(bins);
                *counts = 0;
                (values, left) = (later, row_len);
            }
        }
    }
}
