//! How a filter's outputs are cut into blocks, and the working memory of one block.

use vsip_core::primitive::Fir;

use super::Memory;
use super::sums::PADDING;
use crate::LINE;

/// Above this decimation, deinterleaving the samples into phases costs more than dot products do.
const LARGEST_SLIDING_DECIMATION: usize = 4;

/// The new samples in a window, unless the filter is long: it and its sums stay in the L1 cache.
const WINDOW_BYTES: usize = 8 << 10;

/// The most outputs in a block.
const LONGEST_BLOCK: usize = 4096;

/// The most sums that [`Sliding`](super::sums::Sliding) makes at once. It is slow on fewer.
pub const SLIDING_BATCH: usize = 128;

/// A block is part of one channel, or the whole of several short ones. Their windows are then laid
/// end to end and filtered as one, and the sums that straddle two of them are thrown away.
#[derive(Clone, Copy)]
pub struct Blocking {
    pub is_sliding: bool,
    /// The most channels in a block.
    pub channels: usize,
    /// The most outputs of each.
    pub len: usize,
    /// The number of sums from one channel's first to the next's.
    pub spacing: usize,
}

/// The samples that so many consecutive outputs span.
pub fn window_len(fir: &Fir, outputs: usize) -> usize {
    (outputs - 1) * fir.decimation + fir.tap_count
}

impl Blocking {
    pub fn new(fir: &Fir) -> Self {
        let is_sliding = fir.decimation <= LARGEST_SLIDING_DECIMATION;
        // Neighbouring windows overlap by the taps, which should stay a small part of them.
        let new_samples = (WINDOW_BYTES / fir.sample_type.size()).max(2 * fir.tap_count);
        let longest = (new_samples / fir.decimation).clamp(1, LONGEST_BLOCK);
        let longest = if is_sliding { longest.next_multiple_of(SLIDING_BATCH) } else { longest };
        let len = longest.min(fir.outputs());
        let spacing = window_len(fir, len).div_ceil(fir.decimation);
        let is_short = is_sliding && len < SLIDING_BATCH && spacing <= SLIDING_BATCH.max(2 * len);
        let channels = if is_short { (longest / spacing).clamp(1, fir.channels) } else { 1 };
        Self { is_sliding, channels, len, spacing }
    }

    /// The number of blocks along a channel.
    pub fn along(&self, fir: &Fir) -> usize {
        fir.outputs().div_ceil(self.len)
    }

    /// The number of blocks in all.
    pub fn count(&self, fir: &Fir) -> usize {
        fir.channels.div_ceil(self.channels) * self.along(fir)
    }

    /// The sums that a block makes for `len` outputs of each of `channels`.
    pub fn sum_count(&self, channels: usize, len: usize) -> usize {
        (channels - 1) * self.spacing + len
    }
}

/// Where the parts of a task's working memory start, in bytes. Pairs are for the parts of the taps.
pub struct FirScratchLayout {
    pub taps: [usize; 2],
    pub window: usize,
    pub phases: usize,
    /// From one phase to the next.
    pub pitch: usize,
    pub sums: [usize; 2],
    pub memory: Memory,
}

impl FirScratchLayout {
    pub fn new(fir: &Fir, blocking: Blocking) -> Self {
        let size = fir.sample_type.size();
        let sum_count = blocking.sum_count(blocking.channels, blocking.len);
        let window_len = window_len(fir, sum_count);
        let pitch = (window_len.div_ceil(fir.decimation) * size + PADDING).next_multiple_of(LINE);
        let phases = if blocking.is_sliding && fir.decimation > 1 { fir.decimation } else { 0 };
        let imaginary = usize::from(fir.tap_type.is_complex());
        let mut memory = Memory::default();
        Self {
            taps: [1, imaginary].map(|count| memory.take(count * fir.tap_count * size)),
            window: memory.take(window_len * size),
            phases: memory.take(phases * pitch),
            pitch,
            sums: [1, imaginary].map(|count| memory.take(count * sum_count * size)),
            memory,
        }
    }
}
