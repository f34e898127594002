//! Fourier transforms. A block of signals goes through each prologue, each FFT and the epilogue
//! while it is in cache.

mod lanes;

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::{fmt, mem, ptr, slice};

use rustfft::FftNum;
use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::memory::Pool;
use vsip_core::primitive::Transform;
use vsip_core::{Complex, Element, Result};

use crate::access::Strip;
use crate::level::Level;
use crate::program::{Frame, PrimitiveOutputs, Program};
use crate::{LINE, parallel};
pub use lanes::{Lanes, as_reals};

/// Short rows are grouped into blocks of about this size, so that the stages get long strips.
const BLOCK_BYTES: usize = 16 << 10;
/// Along a strided axis a block has about this size, but at least a few cache lines of each row.
const BAND_BYTES: usize = 256 << 10;
const NARROWEST_BAND_BYTES: usize = 2 * LINE;
/// The hardware cannot foresee the rows of a band. With a stride that is a power of two, more than
/// this many would evict each other.
const PREFETCHED_RUNS: usize = 6;

/// The transform of each step.
pub type Plans<T> = smallvec::SmallVec<[Arc<Lanes<T>>; 2]>;

pub struct Fourier<T> {
    split: Split,
    /// Each step's prologue, with the transform that follows it.
    links: Vec<(Program, Transform)>,
    epilogue: Program,
    /// The rows and columns of the largest block.
    rows: usize,
    columns: usize,
    precision: PhantomData<T>,
}

/// Some of the outer rows and inner columns. It has one row, or else all the columns.
struct Block {
    rows: Range<usize>,
    columns: Range<usize>,
}

/// How many elements lie along the axis at some point of a chain, and how large each is.
#[derive(Clone, Copy)]
struct Lane {
    len: usize,
    size: usize,
}

impl<T: FftNum + Element> Fourier<T> {
    pub fn new(
        split: Split,
        chain: &[(&Stage, Transform)],
        epilogue: &Stage,
        level: Level,
    ) -> Self {
        let Split { outer, len, inner } = split;
        let size = size_of::<Complex<T>>();
        let columns = (BAND_BYTES / (len * size)).max(NARROWEST_BAND_BYTES / size).min(inner);
        let rows =
            if columns < inner { 1 } else { (BLOCK_BYTES / (len * inner * size)).clamp(1, outer) };
        let links = chain.iter().map(|&(stage, kind)| (Program::new(stage, level), kind)).collect();
        let epilogue = Program::new(epilogue, level);
        Self { split, links, epilogue, rows, columns, precision: PhantomData }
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
        self.links.iter().map(|link| Lanes::of(link.1, self.split.len, pool)).collect()
    }

    /// The working memory of a thread.
    pub fn task_bytes(&self, plans: &Plans<T>) -> usize {
        let scratch_len = plans.iter().map(|plan| plan.scratch_len()).max().unwrap_or(0);
        (2 * self.buffer_len() + scratch_len.next_multiple_of(LINE)) * size_of::<Complex<T>>()
    }

    /// The work of one point, in additions.
    fn point_work(&self) -> usize {
        let link = |link: &(Program, _)| link.0.work + 5 * self.split.len.ilog2() as usize;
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
                frame.run(strip, PrimitiveOutputs { first: primitive, pitch: 0, skipped });
                if let Some((target, size)) = results {
                    ptr::copy_nonoverlapping(
                        frame.result(0),
                        target.add(skipped * size),
                        strip.len() * size,
                    );
                }
            }
        }
    }

    /// # Safety
    /// The arguments are as `launch` requires, no other thread has the blocks, and `memory` has
    /// [`task_bytes`](Self::task_bytes), aligned and initialised.
    unsafe fn run_blocks(
        &self,
        arguments: &Arguments<'_>,
        plans: &Plans<T>,
        blocks: &mut dyn Iterator<Item = Block>,
        memory: *mut u8,
    ) {
        let len = self.task_bytes(plans) / size_of::<Complex<T>>();
        // SAFETY: the caller lends that memory.
        let memory = unsafe { slice::from_raw_parts_mut(memory.cast::<Complex<T>>(), len) };
        let (mut current, rest) = memory.split_at_mut(self.buffer_len());
        let (mut spare, scratch) = rest.split_at_mut(self.buffer_len());
        let programs = self.links.iter().map(|link| &link.0).chain([&self.epilogue]);
        // SAFETY: the caller's promise is the function's.
        let frame = |program| unsafe { Frame::new(program, arguments) };
        let mut frames: smallvec::SmallVec<[Frame<'_>; 3]> = programs.map(frame).collect();
        // Complex rows that a stage would only copy are transformed straight from or to their
        // buffer.
        let [source, target] = [(0, 0), (plans.len() - 1, plans.len())].map(|(plan, stage)| {
            let is_direct = match *plans[plan] {
                Lanes::Preserving(_) => self.split.inner == 1,
                Lanes::InPlace(_) => self.split.inner == 1 && stage > 0,
                _ => false,
            };
            frames[stage].plain_elements().filter(|_| is_direct).map(<*mut u8>::cast::<Complex<T>>)
        });
        for block in blocks {
            let (width, mut len) = (block.columns.len(), 0);
            let (first, count) =
                (block.rows.start * self.split.len, block.rows.len() * self.split.len);
            let stages =
                self.links.iter().zip(plans.iter().map(Arc::as_ref)).zip(&mut frames).enumerate();
            for (number, ((&(_, transform), plan), frame)) in stages {
                let (read, given) = self.lanes_of(transform);
                let source = source.filter(|_| number == 0);
                let target = target.filter(|_| number + 1 == plans.len());
                let in_place = target
                    .filter(|_| matches!(plan, Lanes::InPlace(_)))
                    .map(|rows| rows.wrapping_add(first));
                if source.is_none() {
                    let results = Some((in_place.unwrap_or(spare.as_mut_ptr()).cast(), read.size));
                    // SAFETY: `current` has the previous transform's output, and both buffers fit a
                    // block.
                    unsafe {
                        self.run_stage(frame, &block, read.len, current.as_ptr().cast(), results)
                    };
                }
                if width > 1 {
                    transpose(spare, current, read.size, [block.rows.len(), read.len, width]);
                    mem::swap(&mut current, &mut spare);
                }
                match (plan, in_place) {
                    // SAFETY: the stage has just filled those rows.
                    (Lanes::InPlace(fft), Some(rows)) => unsafe {
                        fft.process_with_scratch(slice::from_raw_parts_mut(rows, count), scratch);
                    },
                    // SAFETY: the block's rows are in both buffers, of which one is only read.
                    (Lanes::Preserving(fft), _) if source.or(target).is_some() => unsafe {
                        let source =
                            source.map_or(spare.as_mut_ptr(), |rows| rows.wrapping_add(first));
                        let target =
                            target.map_or(current.as_mut_ptr(), |rows| rows.wrapping_add(first));
                        let target = slice::from_raw_parts_mut(target, count);
                        fft.process_immutable_with_scratch(
                            slice::from_raw_parts(source, count),
                            target,
                            scratch,
                        );
                    },
                    _ => plan.run(block.rows.len() * width, &mut spare, &mut current, scratch),
                }
                if width > 1 {
                    transpose(current, spare, given.size, [block.rows.len(), width, given.len]);
                    mem::swap(&mut current, &mut spare);
                }
                len = given.len;
            }
            if target.is_none() {
                let frame = &mut frames[plans.len()];
                // SAFETY: `current` has the last transform's output.
                unsafe { self.run_stage(frame, &block, len, current.as_ptr().cast(), None) };
            }
        }
    }

    /// What `transform` reads, and what it gives.
    fn lanes_of(&self, transform: Transform) -> (Lane, Lane) {
        let read = Lane {
            len: transform.input_len(self.split.len),
            size: transform.input_type(T::DTYPE).size(),
        };
        let given = Lane {
            len: transform.output_len(self.split.len),
            size: transform.output_type(T::DTYPE).size(),
        };
        (read, given)
    }
}

/// Transposes each of a stack of matrices, whose elements are real or complex as `size` says.
fn transpose<T: Copy>(
    source: &mut [Complex<T>],
    target: &mut [Complex<T>],
    size: usize,
    shape: [usize; 3],
) {
    fn each<E: Copy>(source: &[E], target: &mut [E], [count, height, width]: [usize; 3]) {
        let matrices =
            source.chunks_exact(height * width).zip(target.chunks_exact_mut(height * width));
        matrices.take(count).for_each(|(from, to)| transpose::transpose(from, to, width, height));
    }
    if size == size_of::<T>() {
        each(as_reals(source), as_reals(target), shape)
    } else {
        each(source, target, shape)
    }
}

impl<T: FftNum + Element> Launcher for Fourier<T> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let plans = &self.plans(arguments.pool)?;
        let blocks = self.split.outer.div_ceil(self.rows) * self.bands();
        let tasks = parallel::thread_count(blocks, self.buffer_len() * self.point_work());
        let bytes = self.task_bytes(plans);
        let memory = arguments.pool.allocate(tasks * bytes)?;
        // SAFETY: each task has its own blocks and its own part of the memory, which zeros
        // initialise.
        parallel::run_tasks(tasks, blocks, |number, blocks| unsafe {
            let start = (memory.address() as *mut u8).add(number * bytes);
            start.write_bytes(0, bytes);
            self.run_blocks(arguments, plans, &mut blocks.map(|number| self.block(number)), start);
        });
        Ok(())
    }
}

impl<T> fmt::Display for Fourier<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "in blocks of {} x {} lanes", self.rows, self.columns)?;
        for (program, transform) in &self.links {
            writeln!(f, "prologue\n{program}{transform:?} transform")?;
        }
        write!(f, "epilogue\n{}", self.epilogue)
    }
}
