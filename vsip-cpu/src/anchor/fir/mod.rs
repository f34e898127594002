//! FIR filters. Each block of outputs copies the samples that it needs into a window, and sums there.
//! Complex taps are two real filters.

mod sums;

use std::ops::Range;
use std::{fmt, ptr};

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::{Fir, Stage};
use vsip_core::{Result, match_class};

use crate::access::{Mover, Tile};
use crate::level::{Compiled, Level};
use crate::program::{Program, Reader, Writer};
use crate::scratch::Scratch;
use crate::vector::WithVectors;
use crate::{LINE, parallel};
use sums::{Block, Dots, PADDING, Sliding};

/// Above this decimation, dealing the samples into phases costs more than dot products do.
const LARGEST_SLIDING_DECIMATION: usize = 4;

/// The new samples in a window, unless the filter is long: it and its sums stay in the L1 cache.
const WINDOW_BYTES: usize = 8 << 10;

/// The most outputs in a block.
const LONGEST_BLOCK: usize = 4096;

/// Tasks that need more working memory than this take it from the pool, where it counts.
const LARGEST_SCRATCH: usize = 512 << 10;

pub struct Filter {
    fir: Fir,
    input: Program,
    output: Program,
    is_sliding: bool,
    /// The most outputs in a block.
    block_len: usize,
    layout: Layout,
    sum: Compiled<Block>,
    combine: unsafe fn(*mut u8, [*const u8; 2], usize, usize),
    samples: Mover,
    reals: Mover,
}

/// Where the parts of a task's working memory start, in bytes. Pairs are for the parts of the taps.
struct Layout {
    taps: [usize; 2],
    window: usize,
    phases: usize,
    /// From one phase to the next.
    pitch: usize,
    sums: [usize; 2],
    bytes: usize,
}

impl Layout {
    fn new(fir: &Fir, block_len: usize, is_sliding: bool) -> Self {
        let size = fir.sample_type.size();
        let padded = |samples: usize| (samples * size + PADDING).next_multiple_of(LINE);
        let window_len = window_len(fir, block_len);
        let pitch = padded(window_len.div_ceil(fir.decimation));
        let mut bytes = 0;
        let mut take = |is_needed: bool, len: usize| {
            let start = bytes;
            bytes += if is_needed { len } else { 0 };
            start
        };
        let is_complex = fir.tap_type.is_complex();
        Self {
            taps: [true, is_complex].map(|is_needed| take(is_needed, padded(fir.tap_count))),
            window: take(true, padded(window_len)),
            phases: take(is_sliding && fir.decimation > 1, LARGEST_SLIDING_DECIMATION * pitch),
            pitch,
            sums: [(); 2].map(|()| take(true, padded(block_len))),
            bytes,
        }
    }
}

/// The samples that so many consecutive outputs span.
fn window_len(fir: &Fir, outputs: usize) -> usize {
    (outputs - 1) * fir.decimation + fir.tap_count
}

impl Filter {
    pub fn new(fir: Fir, input: &Stage, output: &Stage, level: Level) -> Self {
        let (size, real) = (fir.sample_type.size(), fir.sample_type.real());
        let is_sliding = fir.decimation <= LARGEST_SLIDING_DECIMATION;
        // Neighbouring windows overlap by the taps, which should stay a small part of them.
        let new_samples = (WINDOW_BYTES / size).max(2 * fir.tap_count);
        let block_len = (new_samples / fir.decimation).clamp(1, LONGEST_BLOCK);
        let block_len = if is_sliding { block_len.next_multiple_of(128) } else { block_len };
        let block_len = block_len.min(fir.outputs());
        let (sum, combine) = match_class!(float, real, T => {
            let sum = if is_sliding { level.compile::<WithVectors<T, Sliding>>() } else { level.compile::<WithVectors<T, Dots>>() };
            (sum, sums::combine::<T> as _)
        })
        .expect("filters are of floating-point types");
        Self {
            fir,
            input: Program::new(input, level),
            output: Program::new(output, level),
            is_sliding,
            block_len,
            layout: Layout::new(&fir, block_len, is_sliding),
            sum,
            combine,
            samples: Mover::new(size, level),
            reals: Mover::new(real.size(), level),
        }
    }

    fn blocks_per_channel(&self) -> usize {
        self.fir.outputs().div_ceil(self.block_len)
    }

    fn sample_parts(&self) -> usize {
        1 + usize::from(self.fir.sample_type.is_complex())
    }

    fn tap_parts(&self) -> usize {
        1 + usize::from(self.fir.tap_type.is_complex())
    }

    /// Filters blocks, numbered across all the channels.
    ///
    /// # Safety
    /// As for `launch`; no other thread has these blocks, or the `layout.bytes` at `memory`.
    unsafe fn run(&self, arguments: &Arguments<'_>, blocks: Range<usize>, memory: *mut u8) {
        let (fir, outputs, per_channel) =
            (&self.fir, self.fir.outputs(), self.blocks_per_channel());
        let mut channel = blocks.start / per_channel;
        let mut first = blocks.start % per_channel * self.block_len;
        let size = fir.output_type().size();
        let capacity = self.block_len.max(self.output.strip_len.min(WINDOW_BYTES / size));
        let (kept, is_short) = (fir.tap_count - 1, fir.len < self.input.strip_len);
        // SAFETY: the blocks' outputs are consecutive and are all written before the next are reserved,
        // and the task that ends a channel is the only one to write its history.
        unsafe {
            let mut task = Task {
                filter: self,
                arguments,
                memory,
                reader: Reader::new(&self.input, arguments, self.samples.size(), is_short),
            };
            let start = channel * outputs + first;
            let mut writer = Writer::new(&self.output, arguments, (1, size), capacity, start);
            task.reverse_taps();
            for _ in blocks {
                let len = self.block_len.min(outputs - first);
                let place = writer.reserve(len);
                task.filter_block(channel, first, len, writer.target(0, place, size));
                first += len;
                if first == outputs {
                    if let Some(buffer) = fir.next_history {
                        let history = arguments.buffers[buffer] as *mut u8;
                        let target = self.samples.offset(history, (channel * kept) as isize);
                        task.read(channel, fir.len, kept, target);
                    }
                    (channel, first) = (channel + 1, 0);
                }
            }
            writer.flush();
        }
    }
}

/// One thread's share of a launch.
struct Task<'a> {
    filter: &'a Filter,
    arguments: &'a Arguments<'a>,
    memory: *mut u8,
    reader: Reader<'a>,
}

impl Task<'_> {
    fn at(&self, offset: usize) -> *mut u8 {
        self.memory.wrapping_add(offset)
    }

    /// Lays out each part of the taps as [`Block`] wants it.
    unsafe fn reverse_taps(&self) {
        let Filter { fir, reals, layout, .. } = self.filter;
        let (parts, count) = (self.filter.tap_parts(), fir.tap_count);
        let copies = if self.filter.is_sliding { 1 } else { self.filter.sample_parts() };
        let taps = self.arguments.buffers[fir.taps] as *const u8;
        for part in 0..parts {
            let target = self.at(layout.taps[part]);
            // SAFETY: the buffer has `count` taps, and the layout has room for as many samples and
            // the padding.
            unsafe {
                reals.copy_tile(Tile {
                    target,
                    target_strides: [copies as isize, 1],
                    source: reals.offset(taps, ((count - 1) * parts + part) as isize),
                    source_strides: [-(parts as isize), 0],
                    rows: count,
                    columns: copies,
                });
                reals.offset(target, (count * copies) as isize).write_bytes(0, PADDING);
            }
        }
    }

    /// Copies `len` samples of a channel, counting `start` from the beginning of its history.
    unsafe fn read(&mut self, channel: usize, start: usize, len: usize, target: *mut u8) {
        let Filter { fir, samples, .. } = self.filter;
        let kept = fir.tap_count - 1;
        let old = kept.saturating_sub(start).min(len);
        // SAFETY: the first `old` samples are in the history and the others in the channel, and the
        // caller has room for them all.
        unsafe {
            if old > 0 {
                match fir.history.map(|buffer| self.arguments.buffers[buffer] as *const u8) {
                    Some(history) => {
                        let source = samples.offset(history, (channel * kept + start) as isize);
                        ptr::copy_nonoverlapping(source, target, old * samples.size());
                    }
                    None => target.write_bytes(0, old * samples.size()),
                }
            }
            let first = channel * fir.len + start.saturating_sub(kept);
            self.reader.read(first, len - old, samples.offset(target, old as isize));
        }
    }

    /// Gives the samples of `outputs` outputs from `first` on, laid out as [`Block`] wants them.
    unsafe fn fill_window(&mut self, channel: usize, first: usize, outputs: usize) -> *const u8 {
        let Filter { fir, samples, layout, is_sliding, .. } = self.filter;
        let (window, len) = (self.at(layout.window), window_len(fir, outputs));
        // SAFETY: the layout has room for the window of a whole block and for its phases, all padded.
        unsafe {
            self.read(channel, fir.phase + first * fir.decimation, len, window);
            samples.offset(window, len as isize).write_bytes(0, PADDING);
            if !is_sliding || fir.decimation == 1 {
                return window;
            }
            for phase in 0..fir.decimation.min(len) {
                let target = self.at(layout.phases + phase * layout.pitch);
                let (source, count) = (
                    samples.offset(window, phase as isize),
                    (len - phase).div_ceil(fir.decimation),
                );
                samples.pack(target, source, fir.decimation as isize, count);
                samples.offset(target, count as isize).write_bytes(0, PADDING);
            }
        }
        self.at(layout.phases)
    }

    /// Writes `outputs` outputs of a channel, from `first` on, to `target`.
    unsafe fn filter_block(
        &mut self,
        channel: usize,
        first: usize,
        outputs: usize,
        target: *mut u8,
    ) {
        let filter = self.filter;
        let (Filter { fir, layout, .. }, parts) = (filter, filter.sample_parts());
        let sums = layout.sums.map(|offset| self.at(offset));
        // SAFETY: the layout is padded as the sums require, and the caller has room for the outputs.
        unsafe {
            let samples = self.fill_window(channel, first, outputs);
            for (&sums, &taps) in sums.iter().zip(&layout.taps).take(filter.tap_parts()) {
                (filter.sum)(&Block {
                    sums,
                    outputs,
                    parts,
                    samples,
                    pitch: layout.pitch / filter.reals.size(),
                    taps: self.at(taps),
                    tap_count: fir.tap_count,
                    decimation: fir.decimation,
                });
            }
            if fir.tap_type.is_complex() {
                (filter.combine)(target, sums.map(<*mut u8>::cast_const), parts, outputs);
            } else {
                ptr::copy_nonoverlapping(sums[0], target, outputs * filter.samples.size());
            }
        }
    }
}

impl Launcher for Filter {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (fir, bytes) = (&self.fir, self.layout.bytes);
        let blocks = fir.channels * self.blocks_per_channel();
        let products = fir.tap_count * self.tap_parts() * self.samples.size() / size_of::<f32>();
        let work = self.block_len * (products + self.output.work)
            + window_len(fir, self.block_len) * self.input.work;
        let tasks = parallel::task_count(blocks, work);
        if bytes <= LARGEST_SCRATCH {
            parallel::run_tasks(tasks, blocks, |_, blocks| {
                let memory = Scratch::new(bytes);
                // SAFETY: each task has its own blocks and memory.
                unsafe { self.run(arguments, blocks, memory.at(0)) };
            });
        } else {
            let tasks = if tasks > 1 { tasks.min(rayon::current_num_threads()) } else { 1 };
            let memory = arguments.pool.allocate(tasks * bytes)?;
            // SAFETY: each task has its own blocks and its own part of the buffer.
            parallel::run_tasks(tasks, blocks, |task, blocks| unsafe {
                self.run(arguments, blocks, (memory.address() + task * bytes) as *mut u8);
            });
        }
        Ok(())
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { input, output, block_len, .. } = self;
        let method = if self.is_sliding { "sliding sums" } else { "dot products" };
        write!(f, "input\n{input}filter by {method}, in blocks of {block_len}\noutput\n{output}")
    }
}
