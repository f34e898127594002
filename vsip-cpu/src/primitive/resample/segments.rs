//! How a resampler's outputs are cut into segments, and the working memory of a block of them.

use num_integer::gcd;
use vsip_core::primitive::Resample;

use crate::LINE;
use crate::primitive::fir::Memory;

/// One sample of each segment in a block: two of the widest vectors, which share each load of a
/// tap.
const ROW_BYTES: usize = 2 * LINE;

/// Short periods are repeated up to this many samples or outputs, which keeps a block in the L1
/// cache.
const USUAL_SEGMENT: usize = 96;

/// Longer channels would not stay in the L2 cache side by side.
const LONGEST_CHANNEL: usize = 4096;

/// Longer periods are taken in pieces of one lane.
const LONGEST_PERIOD: usize = 1 << 16;

/// Long periods and deep branches get fewer lanes, so that their samples take about this much at
/// most.
const MAX_WINDOW_BYTES: usize = 4 << 20;

/// A block is several whole channels, or consecutive segments of one.
#[derive(Clone, Copy)]
pub struct Segments {
    pub are_channels: bool,
    /// The most segments in a block.
    pub lanes: usize,
    /// The outputs in a segment. With several along a channel, it is a whole number of periods.
    pub len: usize,
    /// The samples that a segment may span, whatever its phase.
    pub span: usize,
    /// The samples from one segment's first to the next's, before they are transposed.
    pub hop: usize,
}

impl Segments {
    pub fn new(resample: &Resample) -> Self {
        let &Resample { channels, outputs, up, down, depth, .. } = resample;
        let (size, common) = (resample.sample_type.size(), gcd(up, down));
        let (period, longer_side) = (up / common, up.max(down) / common);
        let channel_len = outputs.max(resample.len);
        let max_lanes = (MAX_WINDOW_BYTES / ((depth + longer_side.min(channel_len)) * size))
            .clamp(1, ROW_BYTES / size);
        let (lanes, len) = if longer_side <= LONGEST_PERIOD && period < outputs {
            let periods = (USUAL_SEGMENT / longer_side).max(1);
            let len = period * periods.min(outputs.div_ceil(period * max_lanes));
            (max_lanes.min(outputs.div_ceil(len)), len)
        } else {
            (1, (LONGEST_CHANNEL * up / down).clamp(1, USUAL_SEGMENT).min(outputs))
        };
        let are_channels = channel_len <= LONGEST_CHANNEL
            && (channels.min(max_lanes) > lanes
                || (channels >= max_lanes && channel_len <= 4 * USUAL_SEGMENT));
        let (lanes, len) =
            if are_channels { (channels.min(max_lanes), outputs) } else { (lanes, len) };
        let span = ((len - 1) * down).div_ceil(up) + depth;
        Self {
            are_channels,
            lanes,
            len,
            span,
            hop: if are_channels { span } else { len * down / up },
        }
    }

    /// The channels in a block, and the outputs of each.
    pub fn block_shape(&self) -> (usize, usize) {
        if self.are_channels { (self.lanes, self.len) } else { (1, self.lanes * self.len) }
    }

    pub fn block_count(&self, channels: usize, outputs: usize) -> usize {
        let (height, width) = self.block_shape();
        channels.div_ceil(height) * outputs.div_ceil(width)
    }

    /// The samples from the first of so many segments to the end of the last.
    pub fn extent(&self, lanes: usize) -> usize {
        (lanes - 1) * self.hop + self.span
    }
}

/// Where the parts of a task's working memory start, in bytes.
pub struct ResampleScratchLayout {
    pub window: usize,
    pub transposed: usize,
    /// For each part of the taps.
    pub sums: [usize; 2],
    /// The sums from one output of a segment to the next: whole vectors.
    pub sum_pitch: usize,
    pub combined: usize,
    pub memory: Memory,
}

impl ResampleScratchLayout {
    pub fn new(resample: &Resample, segments: Segments) -> Self {
        let (size, Segments { lanes, len, span, .. }) = (resample.sample_type.size(), segments);
        let sum_pitch = lanes.next_multiple_of(LINE / size);
        let (sums, imaginary) = (len * sum_pitch, usize::from(resample.tap_type.is_complex()));
        let mut memory = Memory::default();
        Self {
            window: memory.take(segments.extent(lanes) * size),
            transposed: memory.take(lanes * span * size),
            sums: [1, imaginary].map(|count| memory.take(count * sums * size)),
            sum_pitch,
            combined: memory.take(imaginary * sums * resample.tap_type.size()),
            memory,
        }
    }
}
