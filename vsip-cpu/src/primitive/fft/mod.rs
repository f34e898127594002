//! Fourier transforms. A block of signals goes through each prologue, each FFT and the epilogue
//! while it is in cache.

mod butterflies;
mod cooley_tukey;
mod factor;
mod passes;
mod plan;
mod real;
mod rows;

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::{fmt, mem};

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::memory::Pool;
use vsip_core::primitive::Transform;
use vsip_core::{Complex, Result};

use crate::access::Strip;
use crate::level::Level;
use crate::program::{Frame, PrimitiveOutputs, Program};
use crate::{LINE, parallel};
use cooley_tukey::CooleyTukey;
use factor::Factor;
pub use plan::{Plan, Precision};

/// Short rows are grouped into blocks of about this size, so that the stages get long strips.
const BLOCK_BYTES: usize = 16 << 10;
/// Along a strided axis a block has about this size, but at least a few cache lines of each row.
const BAND_BYTES: usize = 256 << 10;
const NARROWEST_BAND_BYTES: usize = 2 * LINE;
/// The hardware cannot foresee the rows of a band. With a stride that is a power of two, more than
/// this many would evict each other.
const PREFETCHED_RUNS: usize = 6;

/// The source and the result of a transform of this size stay in the L2 cache, so prefetching would only slow it.
const CACHED_BYTES: usize = 128 << 10;

/// The transform of each step.
pub type Plans<T> = smallvec::SmallVec<[Arc<Plan<T>>; 2]>;

pub struct Fourier<T> {
    split: Split,
    links: Vec<Link>,
    epilogue: Program,
    /// The rows and columns of the largest block.
    rows: usize,
    columns: usize,
    level: Level,
    precision: PhantomData<T>,
}

/// A step.
struct Link {
    prologue: Program,
    transform: Transform,
    /// The product that it has taken over from the next stage.
    factor: Option<Factor>,
}

/// Some of the outer rows and inner columns. It has one row, or else all the columns.
struct Block {
    rows: Range<usize>,
    columns: Range<usize>,
}

impl<T: Precision> Fourier<T> {
    pub fn new(
        split: Split,
        chain: &[(&Stage, Transform)],
        epilogue: &Stage,
        level: Level,
    ) -> Self {
        let Split { outer, len, inner } = split;
        let size = size_of::<Complex<T>>();
        let columns =
            (BAND_BYTES / len).next_multiple_of(NARROWEST_BAND_BYTES).max(NARROWEST_BAND_BYTES);
        let columns = (columns / size).min(inner);
        let rows =
            if columns < inner { 1 } else { (BLOCK_BYTES / (len * inner * size)).clamp(1, outer) };
        let is_own = inner == 1 && CooleyTukey::<T>::takes_row(len, level);
        let (mut links, mut next) = (Vec::new(), Program::new(chain[0].0, level));
        let followers = chain[1..].iter().map(|link| link.0).chain([epilogue]);
        for (&(_, transform), stage) in chain.iter().zip(followers) {
            let (factor, rest) =
                is_own.then(|| Factor::split_off(stage, transform, len)).flatten().unzip();
            let follower = Program::new(rest.as_ref().unwrap_or(stage), level);
            links.push(Link { prologue: mem::replace(&mut next, follower), transform, factor });
        }
        let epilogue = next;
        Self { split, links, epilogue, rows, columns, level, precision: PhantomData }
    }

    fn bands(&self) -> usize {
        self.split.inner.div_ceil(self.columns)
    }

    fn block(&self, number: usize) -> Block {
        let (row, column) =
            (number / self.bands() * self.rows, number % self.bands() * self.columns);
        Block {
            rows: row..self.split.outer.min(row + self.rows),
            columns: column..self.split.inner.min(column + self.columns),
        }
    }

    /// The complex numbers in each of a task's two buffers, in whole cache lines.
    fn buffer_len(&self) -> usize {
        (self.rows * self.split.len * self.columns).next_multiple_of(LINE)
    }

    pub fn plans(&self, pool: &Pool) -> Result<Plans<T>> {
        let Split { len, inner, .. } = self.split;
        self.links
            .iter()
            .map(|link| Plan::of(link.transform, len, inner, self.level, pool))
            .collect()
    }

    /// The working memory of a thread.
    pub fn task_bytes(&self, plans: &Plans<T>) -> usize {
        let scratch = plans.iter().map(|plan| plan.scratch_bytes([self.rows, self.columns]));
        2 * self.buffer_len() * size_of::<Complex<T>>() + scratch.max().unwrap_or(0)
    }

    /// The work of one point, in additions.
    fn point_work(&self) -> usize {
        let link = |link: &Link| link.prologue.work + 5 * self.split.len.ilog2() as usize;
        self.links.iter().map(link).sum::<usize>() + self.epilogue.work
    }

    /// Likewise, of one outer row.
    pub fn row_work(&self) -> usize {
        self.split.len * self.split.inner * self.point_work()
    }

    /// # Safety
    /// As for [`run_blocks`](Self::run_blocks).
    pub unsafe fn run_rows(
        &self,
        arguments: &Arguments<'_>,
        plans: &Plans<T>,
        rows: Range<usize>,
        memory: *mut u8,
    ) {
        let blocks = rows.clone().step_by(self.rows).flat_map(|row| {
            let rows = row..rows.end.min(row + self.rows);
            (0..self.bands()).map(move |band| Block { rows: rows.clone(), ..self.block(band) })
        });
        // SAFETY: the caller's promise is the function's.
        unsafe { self.run_blocks(arguments, plans, &mut { blocks }, memory) }
    }

    /// Runs a stage over a block, whose elements lie in the stage's order in `primitive` and
    /// `results`.
    ///
    /// # Safety
    /// `primitive` holds the block's lanes if the stage reads them, and `results` has room for them
    /// if it has a result. No other thread has the block.
    unsafe fn run_stage(
        &self,
        frame: &mut Frame<'_>,
        block: &Block,
        len: usize,
        primitive: *const u8,
        results: Option<(*mut u8, usize)>,
    ) {
        let (inner, lines) = (self.split.inner, block.rows.len() * len);
        let first = block.rows.start * len * inner + block.columns.start;
        let whole = block.columns.len() == inner;
        let (runs, run_len) = if whole { (1, lines * inner) } else { (lines, block.columns.len()) };
        let strip_len = frame.program().strip_len;
        for (run, done) in
            (0..runs).flat_map(|run| (0..run_len).step_by(strip_len).map(move |d| (run, d)))
        {
            let strip = Strip::flat(first + run * inner + done, strip_len.min(run_len - done));
            let skipped = run * run_len + done;
            if run + PREFETCHED_RUNS < runs {
                frame.prefetch(Strip { start: strip.start + PREFETCHED_RUNS * inner, ..strip });
            }
            // SAFETY: the strip lies in the block, `skipped` elements into its buffers.
            unsafe {
                let outputs = PrimitiveOutputs { first: primitive, pitch: 0, skipped };
                match results {
                    Some((target, size)) => {
                        frame.run_into(strip, outputs, target.add(skipped * size), size)
                    }
                    None => frame.run(strip, outputs),
                }
            }
        }
    }

    /// # Safety
    /// The arguments are as `launch` requires, no other thread has the blocks, and `memory` has
    /// [`task_bytes`](Self::task_bytes), aligned, and initialised if a plan needs that.
    unsafe fn run_blocks(
        &self,
        arguments: &Arguments<'_>,
        plans: &Plans<T>,
        blocks: &mut dyn Iterator<Item = Block>,
        memory: *mut u8,
    ) {
        let bytes = self.buffer_len() * size_of::<Complex<T>>();
        let [inputs, outputs, scratch] = [0, 1, 2].map(|part| memory.wrapping_add(part * bytes));
        let programs = self.links.iter().map(|link| &link.prologue).chain([&self.epilogue]);
        // SAFETY: the caller's promise is the function's.
        let frame = |program| unsafe { Frame::new(program, arguments) };
        let mut frames: smallvec::SmallVec<[Frame<'_>; 3]> = programs.map(frame).collect();
        // Whole rows that a stage would only copy are transformed straight from or to their buffer.
        let Split { len, inner, .. } = self.split;
        let [source, target] = [0, plans.len()]
            .map(|stage| frames[stage].plain_elements().filter(|_| self.columns == inner));
        let is_large = self.split.outer * len * size_of::<Complex<T>>() > CACHED_BYTES;
        for block in blocks {
            let (first_line, mut given_len) = (block.rows.start * inner, 0);
            let (mut inputs, mut outputs) = (inputs, outputs);
            for (number, (link, plan)) in self.links.iter().zip(plans).enumerate() {
                let transform = link.transform;
                let (read_len, size) =
                    (transform.input_len(len), transform.input_type(T::DTYPE).size());
                given_len = transform.output_len(len);
                let given_bytes = given_len * transform.output_type(T::DTYPE).size();
                // SAFETY: `outputs` has the previous transform's result. Both buffers fit a block, and so do
                // the rows of a plain stage.
                unsafe {
                    let source = match source {
                        Some(rows) if number == 0 => rows.add(first_line * read_len * size),
                        _ if link.prologue.is_identity() => {
                            mem::swap(&mut inputs, &mut outputs);
                            inputs
                        }
                        _ => {
                            self.run_stage(
                                &mut frames[number],
                                &block,
                                read_len,
                                outputs,
                                Some((inputs, size)),
                            );
                            inputs
                        }
                    };
                    let target = target.filter(|_| number + 1 == plans.len());
                    let target = target.map_or(outputs, |rows| rows.add(first_line * given_bytes));
                    let is_uncached = is_large && (source != inputs || target != outputs);
                    let Some(factor) = &link.factor else {
                        plan.run(
                            [block.rows.len(), block.columns.len()],
                            source,
                            target,
                            scratch,
                            is_uncached,
                        );
                        continue;
                    };
                    let fft = plan.own_rows().expect("no other takes a factor");
                    for row in block.rows.clone() {
                        let skipped = (row - block.rows.start) * given_bytes;
                        let (source, target) = (source.add(skipped), target.add(skipped));
                        fft.run_row(
                            source.cast(),
                            target.cast(),
                            scratch,
                            factor.of_row(arguments, row * len),
                            is_uncached,
                        );
                    }
                }
            }
            if target.is_none() {
                // SAFETY: `outputs` has the last transform's result.
                unsafe {
                    self.run_stage(&mut frames[plans.len()], &block, given_len, outputs, None)
                };
            }
        }
    }
}

impl<T: Precision> Launcher for Fourier<T> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let plans = &self.plans(arguments.pool)?;
        let blocks = self.split.outer.div_ceil(self.rows) * self.bands();
        let (work, bytes) = (self.buffer_len() * self.point_work(), self.task_bytes(plans));
        // SAFETY: each task has its own blocks and memory.
        parallel::for_each_range_with_memory(
            blocks,
            work,
            (arguments.pool, bytes),
            |blocks, memory| unsafe {
                if plans.iter().any(|plan| plan.needs_zeros()) {
                    memory.write_bytes(0, bytes);
                }
                self.run_blocks(
                    arguments,
                    plans,
                    &mut blocks.map(|number| self.block(number)),
                    memory,
                );
            },
        )
    }
}

impl<T> fmt::Display for Fourier<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "in blocks of {} x {} lanes", self.rows, self.columns)?;
        for Link { prologue, transform, factor } in &self.links {
            let product =
                factor.as_ref().map_or(String::new(), |factor| format!(", times {factor}"));
            writeln!(f, "prologue\n{prologue}{transform:?} transform{product}")?;
        }
        write!(f, "epilogue\n{}", self.epilogue)
    }
}
