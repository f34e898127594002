//! One thread's share of a resampler's launch.

use std::ops::Range;

use vsip_core::backend::Arguments;
use vsip_core::primitive::Resample;

use super::Resampler;
use super::sums::Block;
use crate::access::Tile;
use crate::primitive::fir::{PADDING, Signal, Stream};
use crate::program::Writer;

/// Resamples some of the blocks of these `channels`, which are numbered along each group of channels in turn.
///
/// # Safety
/// As for `launch`; no other thread has these blocks, or the layout's memory at `memory`.
pub unsafe fn run(
    resampler: &Resampler,
    arguments: &Arguments<'_>,
    channels: Range<usize>,
    blocks: Range<usize>,
    memory: *mut u8,
) {
    let Resampler { resample, segments, prologue, epilogue, samples, .. } = resampler;
    let &Resample { outputs, up, down, len, depth, history, next_history, .. } = resample;
    let stream = Stream {
        size: samples.size(),
        len,
        kept: depth - 1,
        history,
        next_history,
        may_read_ahead: !resampler.is_phase,
    };
    let phase = arguments.scalars[resample.phase].get::<usize>();
    let ((height, width), size) = (segments.block_shape(), resampler.outputs.size());
    let along = outputs.div_ceil(width);
    let locate = |block: usize| (channels.start + block / along * height, block % along * width);
    let (channel, first) = locate(blocks.start);
    // SAFETY: the blocks' outputs are consecutive, and all are written before more are reserved.
    unsafe {
        let signal = Signal::new(stream, prologue, arguments);
        let branches = arguments.buffers[resample.branches] as *const u8;
        let mut task = Task { resampler, memory, signal, branches };
        let start = channel * outputs + first;
        let mut writer = Writer::new(epilogue, arguments, (1, size), height * width, start);
        for (channel, first) in blocks.map(locate) {
            let channels = channel..channels.end.min(channel + height);
            let count = channels.len() * width.min(outputs - first);
            let (time, lanes) = (phase + first * down, count.div_ceil(segments.len));
            task.fill_window(channels, time / up, lanes, first + width >= outputs);
            task.sum(lanes, time % up);
            let position = writer.reserve(count);
            task.copy_outputs(count, writer.target(0, position, size));
        }
        writer.flush();
    }
}

struct Task<'a> {
    resampler: &'a Resampler,
    memory: *mut u8,
    signal: Signal<'a>,
    branches: *const u8,
}

impl Task<'_> {
    /// The address of a sample in a part of the working memory.
    fn sample(&self, part: usize, index: usize) -> *mut u8 {
        self.resampler.samples.offset(self.memory.wrapping_add(part), index as isize)
    }

    /// Copies in the samples of `lanes` segments from `start` on, with zeros past the end of a
    /// channel. The block that ends a channel also saves its history.
    unsafe fn fill_window(
        &mut self,
        channels: Range<usize>,
        start: usize,
        lanes: usize,
        is_last: bool,
    ) {
        let Resampler { resample, segments, layout, samples, .. } = self.resampler;
        let wanted = segments.extent(if segments.are_channels { 1 } else { lanes });
        let len = wanted.min(resample.len + resample.depth - 1 - start);
        for (number, channel) in channels.enumerate() {
            let first = number * segments.hop;
            // SAFETY: the window has room for each segment. Only this block ends this channel.
            unsafe {
                self.signal.read(channel, start, len, self.sample(layout.window, first));
                self.sample(layout.window, first + len)
                    .write_bytes(0, (wanted - len) * samples.size());
                if is_last {
                    self.signal.save_history(channel);
                }
            }
        }
    }

    /// Makes the sums of whole segments, for each part of the taps.
    unsafe fn sum(&self, lanes: usize, first_branch: usize) {
        let Resampler { resample, segments, layout, samples, parts, .. } = self.resampler;
        let transposed = self.sample(layout.transposed, 0);
        // SAFETY: the window has been filled for these segments, and the layout has room and
        // padding.
        unsafe {
            samples.copy_tile(Tile {
                target: transposed,
                target_strides: [1, lanes as isize],
                source: self.sample(layout.window, 0),
                source_strides: [segments.hop as isize, 1],
                rows: lanes,
                columns: segments.span,
            });
            self.sample(layout.transposed, lanes * segments.span).write_bytes(0, PADDING);
            for part in 0..parts.tap {
                (self.resampler.sum)(&Block {
                    sums: self.sample(layout.sums[part], 0),
                    sum_pitch: layout.sum_pitch * parts.sample,
                    outputs: segments.len,
                    samples: transposed,
                    width: lanes * parts.sample,
                    branches: self.branches.add(part * parts.real_size),
                    tap_pitch: parts.tap,
                    depth: resample.depth,
                    full_branches: resample.full_branches,
                    up: resample.up,
                    down: resample.down,
                    first_branch,
                });
            }
        }
    }

    /// Lays the segments' first `count` outputs end to end.
    unsafe fn copy_outputs(&self, count: usize, target: *mut u8) {
        let Resampler { segments, layout, outputs, parts, .. } = self.resampler;
        let (len, sums) = (segments.len, layout.sums.map(|part| self.sample(part, 0).cast_const()));
        // SAFETY: the sums have been made, and the caller has room for the outputs.
        unsafe {
            let source =
                parts.outputs(sums, len * layout.sum_pitch, self.sample(layout.combined, 0));
            let (whole, pitch) = (count / len, layout.sum_pitch as isize);
            outputs.copy_tile(Tile {
                target,
                target_strides: [len as isize, 1],
                source,
                source_strides: [1, pitch],
                rows: whole,
                columns: len,
            });
            let target = outputs.offset(target, (whole * len) as isize);
            outputs.pack(target, outputs.offset(source, whole as isize), pitch, count % len);
        }
    }
}
