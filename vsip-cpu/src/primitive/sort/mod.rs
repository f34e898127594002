//! Sorts. Elements are converted to unsigned words, so every algorithm gives the same result. Short
//! rows go through a sorting network, one row in each SIMD lane. Long rows are first partitioned
//! into short ones.

pub(super) mod keys;
pub(super) mod network;
mod partition;
pub(super) mod quick;

use std::cmp::Reverse;
use std::ops::Range;
use std::{fmt, slice};

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Sort;
use vsip_core::{Result, match_class};

use super::batch::Batch;
use super::rank::Selection;
use super::stages::{StageRunner, Stages};
use crate::level::{Compiled, Level};
use crate::scratch::Scratch;
use crate::{LINE, parallel};
use keys::{Conversion, Decode, Encode, Key, Word};
use network::{Lanes, Network};
use quick::{LEAF, Quicksort, Span};

/// The longest rows that go straight through a network, if there are enough to fill its lanes.
const LONGEST_NETWORK: usize = 1024;

/// Likewise, for words that vectors cannot compare.
const LONGEST_SCALAR_NETWORK: usize = 32;

/// The words that are sorted at once: few enough for the L1 cache, or enough for leaves to fill
/// lanes.
const NETWORK_BATCH: usize = 2048;
const QUICKSORT_BATCH: usize = 1 << 15;

/// The outputs that are made at once.
const CHUNK: usize = 1024;

/// The work of taking a word through one partition, in additions.
const PARTITION_WORK: usize = 8;

/// With a `selection` it gives only that of each row, and skips the parts that have no bearing on it.
pub fn compile(
    sort: &Sort,
    selection: Option<Selection>,
    is_phase: bool,
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Box<dyn Batch> {
    let stages = || {
        let stages = Stages::new((prologue, sort.dtype), (epilogue, sort.output_type()), level);
        if is_phase { stages } else { stages.read_in_order() }
    };
    match_class!(real, sort.dtype, T => if sort.gives_indices {
        let conversions = [level.compile::<Encode<T, true>>(), level.compile::<Decode<T, true>>()];
        Sorting::<<T as Key>::Indexed>::boxed(*sort, selection, stages(), conversions, level)
    } else {
        let conversions = [level.compile::<Encode<T, false>>(), level.compile::<Decode<T, false>>()];
        Sorting::<<T as Key>::Word>::boxed(*sort, selection, stages(), conversions, level)
    })
    .expect("only real numbers are sorted")
}

/// The rows of `len` that fill the lanes of a network, for words of 4 bytes.
pub fn lanes(len: usize) -> usize {
    if len <= LONGEST_NETWORK { Lanes::<u32>::COUNT } else { 1 }
}

struct Sorting<W> {
    sort: Sort,
    selection: Option<Selection>,
    stages: Stages,
    encode: Compiled<Conversion>,
    decode: Compiled<Conversion>,
    quicksort: Quicksort<W>,
    /// The network for whole rows, if they are short.
    network: Option<Network>,
    /// The rows that are sorted at once.
    batch: usize,
}

impl<W: Word> Sorting<W> {
    fn boxed(
        sort: Sort,
        selection: Option<Selection>,
        stages: Stages,
        [encode, decode]: [Compiled<Conversion>; 2],
        level: Level,
    ) -> Box<dyn Batch> {
        let needed = selection.map(|selection| selection.indices);
        let (quicksort, lanes) = (Quicksort::<W>::new(needed, level), Lanes::<W>::COUNT);
        let longest = match quicksort.is_vectorised {
            true if sort.rows >= lanes => LONGEST_NETWORK,
            true => LEAF,
            false => LONGEST_SCALAR_NETWORK,
        };
        let network = (sort.len <= longest).then(|| Network::new(sort.len));
        let batch = match network {
            Some(_) => (NETWORK_BATCH / sort.len).next_multiple_of(lanes),
            None => QUICKSORT_BATCH / sort.len,
        };
        Box::new(Self {
            sort,
            selection,
            stages,
            encode,
            decode,
            quicksort,
            network,
            batch: batch.clamp(1, sort.rows),
        })
    }

    fn element_work(&self) -> usize {
        self.stages.work() + PARTITION_WORK * self.sort.len.ilog2() as usize * size_of::<W>() / 4
    }

    /// # Safety
    /// `words` has room for the elements.
    unsafe fn read(&self, runner: &mut StageRunner<'_>, elements: Range<usize>, words: *mut W) {
        let row_len = self.sort.len;
        // SAFETY: the strips are of the type that the routine was chosen for.
        runner.scan(elements.start, elements.len(), |source, done, len| unsafe {
            let (target, position) = (words.add(done).cast(), (elements.start + done) % row_len);
            (self.encode)(&Conversion { target, source, len, position, row_len });
        });
    }

    /// # Safety
    /// `words` holds the sorted elements, which no other thread writes.
    unsafe fn write(&self, runner: &mut StageRunner<'_>, elements: Range<usize>, words: *const W) {
        let (memory, row_len) = (Scratch::new(CHUNK * self.stages.output_size), self.sort.len);
        for done in (0..elements.len()).step_by(CHUNK) {
            let (target, len) = (memory.at(0), CHUNK.min(elements.len() - done));
            // SAFETY: the memory has room for a chunk.
            unsafe {
                (self.decode)(&Conversion {
                    target,
                    source: words.add(done).cast(),
                    len,
                    position: 0,
                    row_len,
                });
                runner.write(elements.start + done, len, target);
            }
        }
    }

    /// Writes the results of whole rows.
    ///
    /// # Safety
    /// `words` holds them sorted, and no other thread writes them.
    unsafe fn write_rows(&self, runner: &mut StageRunner<'_>, rows: Range<usize>, words: *const W) {
        let len = self.sort.len;
        // SAFETY: the caller's promise is the function's, and the indices lie within a row.
        unsafe {
            let Some(selection) = self.selection else {
                return self.write(runner, rows.start * len..rows.end * len, words);
            };
            for (number, row) in rows.enumerate() {
                let keys = selection.indices.map(|index| *words.add(number * len + index));
                self.write(runner, row..row + 1, &selection.result(keys));
            }
        }
    }

    /// # Safety
    /// `words` holds so many rows, which nothing else uses while the spans live.
    unsafe fn spans(&self, words: *mut W, rows: usize) -> impl Iterator<Item = Span<'_, W>> {
        // SAFETY: the caller promises these words.
        let words = unsafe { slice::from_raw_parts_mut(words, rows * self.sort.len) };
        words.chunks_mut(self.sort.len).map(Span::new)
    }

    /// Each task sorts whole rows, a batch at a time.
    unsafe fn share_rows(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (Sort { rows, len, .. }, batch) = (self.sort, self.batch);
        let (memory, work) =
            ((arguments.pool, self.task_bytes()), batch * len * self.element_work());
        // SAFETY: each task has its own rows and its own memory.
        parallel::for_each_range_with_memory(
            rows.div_ceil(batch),
            work,
            memory,
            |batches, memory| unsafe {
                self.run_problems(
                    arguments,
                    batches.start * batch..rows.min(batches.end * batch),
                    memory,
                );
            },
        )
    }

    /// Of the words of a batch.
    fn batch_bytes(&self) -> usize {
        (self.batch * self.sort.len * size_of::<W>()).next_multiple_of(LINE)
    }

    /// Partitions the spans, in rounds, until each task can have one.
    fn sort_together(&self, mut spans: Vec<Span<'_, W>>) {
        let count = self.sort.rows * self.sort.len;
        let longest = count / parallel::task_count(count, self.element_work());
        let is_long = |span: &mut Span<'_, W>| span.words.len() > longest && span.can_be_split();
        while let long = spans.extract_if(.., is_long).collect::<Vec<_>>()
            && !long.is_empty()
        {
            spans.extend(
                parallel::map(long, |span| self.quicksort.split(span)).into_iter().flatten(),
            );
        }
        // With the longest first, the threads end together.
        spans.sort_unstable_by_key(|span| Reverse(span.words.len()));
        parallel::map(spans, |span| self.quicksort.sort([span]));
    }

    /// All the tasks share each row.
    unsafe fn share_spans(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (count, work) = (self.sort.rows * self.sort.len, self.stages.work());
        let memory = arguments.pool.allocate(count * size_of::<W>())?;
        let at = |index: usize| (memory.address() as *mut W).wrapping_add(index);
        // SAFETY: the ranges of the tasks are disjoint, and each step ends before the next begins.
        unsafe {
            parallel::for_each_range(count, work, |own| {
                self.read(&mut self.stages.open(arguments), own.clone(), at(own.start));
            });
            self.sort_together(self.spans(at(0), self.sort.rows).collect());
            match self.selection {
                Some(_) => {
                    self.write_rows(&mut self.stages.open(arguments), 0..self.sort.rows, at(0))
                }
                None => parallel::for_each_range(count, work, |own| {
                    self.write(&mut self.stages.open(arguments), own.clone(), at(own.start));
                }),
            }
        }
        Ok(())
    }
}

impl<W: Word> Launcher for Sorting<W> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Sort { rows, len, .. } = self.sort;
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            if self.batch == 1 && rows < parallel::thread_count(rows * len, self.element_work()) {
                self.share_spans(arguments)
            } else {
                self.share_rows(arguments)
            }
        }
    }
}

impl<W: Word> Batch for Sorting<W> {
    fn task_bytes(&self) -> usize {
        self.batch_bytes() + if self.network.is_some() { self.sort.len * LINE } else { 0 }
    }

    fn problem_work(&self) -> usize {
        self.sort.len * self.element_work()
    }

    unsafe fn run_problems(&self, arguments: &Arguments<'_>, rows: Range<usize>, memory: *mut u8) {
        let len = self.sort.len;
        // SAFETY: the memory has room for a batch and what sorting it needs, and is written before it is read.
        unsafe {
            let (words, spare) = (memory.cast::<W>(), memory.add(self.batch_bytes()).cast::<W>());
            let mut runner = self.stages.open(arguments);
            for first in rows.clone().step_by(self.batch) {
                let count = self.batch.min(rows.end - first);
                self.read(&mut runner, first * len..(first + count) * len, words);
                match &self.network {
                    Some(network) => self.quicksort.lanes.sort(network, words, count, spare),
                    None => self.quicksort.sort(self.spans(words, count)),
                }
                self.write_rows(&mut runner, first..first + count, words);
            }
        }
    }
}

impl<W> fmt::Display for Sorting<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = if self.network.is_some() { "a network" } else { "partitions" };
        self.stages.list(f, format_args!("sort {} rows at once, by {method}", self.batch))
    }
}
