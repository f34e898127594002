//! One thread's share of a filter's launch.

use std::ops::Range;
use std::ptr;

use vsip_core::backend::Arguments;
use vsip_core::primitive::Fir;

use super::blocking::window_len;
use super::sums::{Block, PADDING};
use super::{Filter, Signal, Stream};
use crate::access::Tile;
use crate::program::Writer;

/// Some outputs of some channels, which are consecutive in the result.
pub struct Part {
    pub channels: Range<usize>,
    pub outputs: Range<usize>,
    pub saves_history: bool,
}

/// Filters parts that are no larger than blocks, and that follow each other in the result.
///
/// # Safety
/// As for `launch`; no other thread has these parts, or the layout's memory at `memory`.
pub unsafe fn run(
    filter: &Filter,
    arguments: &Arguments<'_>,
    parts: impl Iterator<Item = Part>,
    memory: *mut u8,
) {
    let Filter { fir, blocking, epilogue, .. } = filter;
    let (mut parts, size) = (parts.peekable(), fir.output_type().size());
    let Some(first) = parts.peek() else { return };
    let start = first.channels.start * fir.outputs() + first.outputs.start;
    // SAFETY: the parts' outputs are consecutive, and all are written before more are reserved.
    unsafe {
        let mut task = Task::new(filter, arguments, memory);
        let capacity = blocking.channels * blocking.len;
        let mut writer = Writer::new(epilogue, arguments, (1, size), capacity, start);
        let mut stored = writer.plain_elements().map(|result| result.wrapping_add(start * size));
        for Part { channels, outputs, saves_history } in parts {
            let count = channels.len() * outputs.len();
            let target = stored.unwrap_or_else(|| {
                let position = writer.reserve(count);
                writer.target(0, position, size)
            });
            task.filter(channels, outputs, saves_history, target);
            stored = stored.map(|target| target.add(count * size));
        }
        writer.flush();
    }
}

/// Takes direct sums on one thread.
pub struct Task<'a> {
    filter: &'a Filter,
    arguments: &'a Arguments<'a>,
    memory: *mut u8,
    pub signal: Signal<'a>,
}

impl<'a> Task<'a> {
    /// # Safety
    /// The arguments are as `launch` requires, and no other thread has the layout's memory at
    /// `memory`.
    pub unsafe fn new(filter: &'a Filter, arguments: &'a Arguments<'a>, memory: *mut u8) -> Self {
        let Fir { len, tap_count, history, next_history, .. } = filter.fir;
        let (size, may_read_ahead) = (filter.samples.size(), !filter.is_phase);
        let stream =
            Stream { size, len, kept: tap_count - 1, history, next_history, may_read_ahead };
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            let signal = Signal::new(stream, &filter.prologue, arguments);
            let task = Self { filter, arguments, memory, signal };
            task.reverse_taps();
            task
        }
    }

    /// Writes these outputs of each of `channels` to `target`, and saves their history if asked.
    ///
    /// # Safety
    /// They exist, are no more than a block, and fit the target. No other thread saves these
    /// channels.
    pub unsafe fn filter(
        &mut self,
        channels: Range<usize>,
        outputs: Range<usize>,
        saves_history: bool,
        target: *mut u8,
    ) {
        let Filter { fir, blocking, .. } = self.filter;
        let (count, len) = (channels.len(), outputs.len());
        let size = fir.output_type().size();
        let Some(taps) = self.taps_for(count, &outputs) else {
            let (middle, half) = (channels.start + count / 2, outputs.start + len / 2);
            let (earlier, later) = match count {
                1 => ((channels.clone(), outputs.start..half), (channels, half..outputs.end)),
                _ => ((channels.start..middle, outputs.clone()), (middle..channels.end, outputs)),
            };
            // SAFETY: the two halves have the same outputs between them, in the same order.
            return unsafe {
                let rest = target.add(earlier.0.len() * earlier.1.len() * size);
                self.filter(earlier.0, earlier.1, saves_history, target);
                self.filter(later.0, later.1, saves_history, rest);
            };
        };
        // Sliding sums are written in whole vectors.
        let fits = !blocking.is_sliding || (len * size).is_multiple_of(PADDING);
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            let window = self.window(channels, outputs, &taps, saves_history);
            if count == 1 && self.filter.parts.tap == 1 && fits {
                return self.sum(window, len, &taps, &[target]);
            }
            let sums = self.filter.layout.sums.map(|offset| self.at(offset));
            self.sum(window, blocking.sum_count(count, len), &taps, &sums[..self.filter.parts.tap]);
            for number in 0..count {
                let target = target.add(number * len * size);
                self.copy_outputs(number * blocking.spacing, len, target);
            }
        }
    }
}

impl Task<'_> {
    fn at(&self, offset: usize) -> *mut u8 {
        self.memory.wrapping_add(offset)
    }

    /// The address of a sample in a buffer or in the working memory.
    fn sample(&self, first: *const u8, index: usize) -> *mut u8 {
        self.filter.samples.offset(first, index as isize)
    }

    fn buffer(&self, buffer: usize) -> *const u8 {
        self.arguments.buffers[buffer] as *const u8
    }

    /// The taps to sum for these outputs of so many channels, counted from that of the oldest
    /// sample. There are none if a tap that is not finite would meet the zeros beyond a
    /// convolution's ends.
    fn taps_for(&self, channels: usize, outputs: &Range<usize>) -> Option<Range<usize>> {
        let fir = &self.filter.fir;
        let Some(signal_len) = fir.signal_len else { return Some(0..fir.tap_count) };
        let [first, last] = [outputs.start, outputs.end - 1].map(|output| {
            let (oldest, time) = (fir.tap_count - 1, fir.phase + output);
            oldest.saturating_sub(time)..fir.tap_count.min(oldest + signal_len - time)
        });
        let suits = |taps: &Range<usize>| {
            (taps.start..first.start).chain(last.end..taps.end).all(|tap| self.is_finite(tap))
        };
        let [all, met] = [0..fir.tap_count, last.start..first.end];
        match channels {
            // The taps fix the order of the sum, and a kernel of several phases has other blocks.
            1 if fir.is_short() => Some(all).filter(suits).or((first == last).then_some(met)),
            1 => Some(met).filter(suits),
            _ => Some(all).filter(suits),
        }
    }

    fn is_finite(&self, tap: usize) -> bool {
        let Filter { fir, parts, .. } = self.filter;
        let (taps, first) = (self.buffer(fir.taps), (fir.tap_count - 1 - tap) * parts.tap);
        // SAFETY: the buffer has `tap_count` taps, whose parts are of this size.
        (first..first + parts.tap).all(|part| unsafe {
            match parts.real_size {
                4 => taps.cast::<f32>().add(part).read().is_finite(),
                _ => taps.cast::<f64>().add(part).read().is_finite(),
            }
        })
    }

    /// Lays out each part of the taps as [`Block`] wants it.
    unsafe fn reverse_taps(&self) {
        let &Filter { fir, reals, ref layout, blocking, parts, .. } = self.filter;
        let (count, copies) = (fir.tap_count, if blocking.is_sliding { 1 } else { parts.sample });
        for part in 0..parts.tap {
            let target = self.at(layout.taps[part]);
            let last = ((count - 1) * parts.tap + part) as isize;
            // SAFETY: the buffer has `count` taps, and the layout has room for as many samples and
            // the padding.
            unsafe {
                reals.copy_tile(Tile {
                    target,
                    target_strides: [copies as isize, 1],
                    source: reals.offset(self.buffer(fir.taps), last),
                    source_strides: [-(parts.tap as isize), 0],
                    rows: count,
                    columns: copies,
                });
                reals.offset(target, (count * copies) as isize).write_bytes(0, PADDING);
            }
        }
    }

    /// The samples that `taps` meet for these outputs.
    unsafe fn window(
        &mut self,
        channels: Range<usize>,
        outputs: Range<usize>,
        taps: &Range<usize>,
        saves_history: bool,
    ) -> *const u8 {
        let Filter { fir, blocking, layout, .. } = self.filter;
        let start = fir.phase + outputs.start * fir.decimation + taps.start;
        let len = window_len(fir, outputs.len()) - (fir.tap_count - taps.len());
        if channels.len() == 1
            && !saves_history
            && let Some(samples) =
                self.signal.in_place(channels.start, start, window_len(fir, outputs.len()))
        {
            return samples;
        }
        for (number, channel) in channels.enumerate() {
            let window =
                self.sample(self.at(layout.window), number * blocking.spacing * fir.decimation);
            // SAFETY: the layout has room for each channel's window and for padding, which also
            // covers the gap before the next channel's. Only this block writes this channel's
            // history.
            unsafe {
                self.signal.read(channel, start, len, window);
                self.sample(window, len).write_bytes(0, PADDING);
                if saves_history {
                    self.signal.save_history(channel);
                }
            }
        }
        self.at(layout.window)
    }

    /// The first `len` samples of the window, laid out as [`Block`] wants them.
    unsafe fn deinterleave_phases(&self, window: *const u8, len: usize) -> *const u8 {
        let Filter { fir, samples, layout, blocking, .. } = self.filter;
        if !blocking.is_sliding || fir.decimation == 1 {
            return window;
        }
        for phase in 0..fir.decimation.min(len) {
            let target = self.at(layout.phases + phase * layout.pitch);
            let count = (len - phase).div_ceil(fir.decimation);
            // SAFETY: the window has been filled, and each phase has room for its share and
            // padding.
            unsafe {
                samples.pack(target, self.sample(window, phase), fir.decimation as isize, count);
                self.sample(target, count).write_bytes(0, PADDING);
            }
        }
        self.at(layout.phases)
    }

    /// Makes `count` sums from the window at each of `targets`, one for each part of the taps.
    unsafe fn sum(
        &self,
        window: *const u8,
        count: usize,
        taps: &Range<usize>,
        targets: &[*mut u8],
    ) {
        let Filter { fir, layout, reals, .. } = self.filter;
        // SAFETY: the window has been filled for these sums, and the layout is padded as they
        // require.
        unsafe {
            let samples = self.deinterleave_phases(window, window_len(fir, count));
            for (part, &sums) in targets.iter().enumerate() {
                (self.filter.sum)(&Block {
                    sums,
                    outputs: count,
                    parts: self.filter.parts.sample,
                    samples,
                    pitch: layout.pitch / reals.size(),
                    taps: reals.offset(self.at(layout.taps[part]), taps.start as isize),
                    tap_count: taps.len(),
                    decimation: fir.decimation,
                });
            }
        }
    }

    /// Turns `len` sums, from `first` on, into outputs.
    unsafe fn copy_outputs(&self, first: usize, len: usize, target: *mut u8) {
        let filter = self.filter;
        let sums =
            filter.layout.sums.map(|offset| self.sample(self.at(offset), first).cast_const());
        // SAFETY: the caller has made these sums, and has room for the outputs.
        unsafe {
            let outputs = filter.parts.outputs(sums, len, target);
            if outputs != target {
                ptr::copy_nonoverlapping(outputs, target, len * filter.samples.size());
            }
        }
    }
}
