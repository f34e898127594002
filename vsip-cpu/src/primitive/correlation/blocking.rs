//! How a correlation's outputs are cut into blocks, and the working memory of one block.

use std::ops::Range;

use vsip_core::primitive::Correlation;

use super::sums::PATCH_ROWS;
use crate::LINE;
use crate::primitive::fir::Memory;

/// The ring should stay in the L2 cache, but its rows are within these widths.
const RING_BYTES: usize = 256 << 10;
const NARROWEST_BAND_BYTES: usize = 4 * LINE;
const WIDEST_BAND_BYTES: usize = 8 << 10;

/// Images are interleaved if their rows are shorter than this, and they are small with their edges.
const SHORT_ROW: usize = 48;
const SMALL_IMAGE: usize = 4096;

/// Short rows are processed this many at a time, and go through the epilogue together.
const SHORT_ROWS_TOGETHER: usize = 64;

/// The outputs of a block: a few rows of a band of one image, or the whole of several.
#[derive(Clone, Copy)]
pub struct Blocking {
    pub images: usize,
    pub rows: usize,
    pub columns: usize,
}

impl Blocking {
    pub fn new(correlation: &Correlation) -> Self {
        let (size, Correlation { batch, rows, columns, .. }) =
            (correlation.sample_type.size(), *correlation);
        let [height, width] =
            [rows, columns].map(|axis| axis.len.max(axis.outputs + axis.taps - 1));
        let images = LINE / size;
        if batch >= images
            && columns.outputs < SHORT_ROW
            && height.saturating_mul(width) <= SMALL_IMAGE
        {
            return Self { images, rows: rows.outputs, columns: columns.outputs };
        }
        if columns.outputs < SHORT_ROW {
            return Self {
                images: 1,
                rows: rows.outputs.min(SHORT_ROWS_TOGETHER),
                columns: columns.outputs,
            };
        }
        let widest = (RING_BYTES / rows.taps).clamp(NARROWEST_BAND_BYTES, WIDEST_BAND_BYTES) / size;
        let even = columns.outputs.div_ceil(columns.outputs.div_ceil(widest));
        let band = even.next_multiple_of(NARROWEST_BAND_BYTES / size).min(columns.outputs);
        Self { images: 1, rows: rows.outputs.min(PATCH_ROWS), columns: band }
    }

    /// Whether the outputs of a block are consecutive, and in rows too short to be stored one by
    /// one.
    pub fn has_short_rows(&self, correlation: &Correlation) -> bool {
        self.columns < SHORT_ROW && self.columns == correlation.columns.outputs
    }

    /// The number of blocks down a band, of bands across an image, and of groups of images.
    pub fn counts(&self, correlation: &Correlation) -> [usize; 3] {
        [
            correlation.rows.outputs.div_ceil(self.rows),
            correlation.columns.outputs.div_ceil(self.columns),
            correlation.batch.div_ceil(self.images),
        ]
    }

    /// The images, the rows and the columns of a block of `batch` images. Blocks are numbered down
    /// each band in turn.
    pub fn block(
        &self,
        correlation: &Correlation,
        batch: usize,
        number: usize,
    ) -> (Range<usize>, Range<usize>, Range<usize>) {
        let [down, across, _] = self.counts(correlation);
        let piece =
            |number: usize, len: usize, end: usize| number * len..end.min((number + 1) * len);
        (
            piece(number / down / across, self.images, batch),
            piece(number % down, self.rows, correlation.rows.outputs),
            piece(number / down % across, self.columns, correlation.columns.outputs),
        )
    }
}

/// Where the parts of a task's working memory start, and the pitches of their rows, in bytes.
pub struct CorrelationScratchLayout {
    /// Short rows end to end: first the samples of interleaved images, and later the outputs.
    pub packed: usize,
    pub interleaved: usize,
    pub ring: usize,
    pub ring_rows: usize,
    pub ring_pitch: usize,
    /// For each part of the taps.
    pub sums: [usize; 2],
    pub sum_pitch: usize,
    pub combined: usize,
    pub memory: Memory,
}

impl CorrelationScratchLayout {
    pub fn new(correlation: &Correlation, blocking: Blocking) -> Self {
        let Correlation { rows, columns, sample_type, tap_type, .. } = *correlation;
        let (cell, is_interleaved) = (blocking.images * sample_type.size(), blocking.images > 1);
        let sum_pitch = (blocking.columns * cell).next_multiple_of(LINE);
        // An odd number of cache lines spreads a column over the sets of the cache.
        let ring_pitch = ((sum_pitch + (columns.taps - 1) * cell).div_ceil(LINE) | 1) * LINE;
        let (ring_rows, sums) = (blocking.rows + rows.taps - 1, blocking.rows * sum_pitch);
        let samples = if is_interleaved { rows.len * columns.len * cell } else { 0 };
        let outputs = if blocking.has_short_rows(correlation) { 2 * sums } else { 0 };
        let (imaginary, mut memory) = (usize::from(tap_type.is_complex()), Memory::default());
        Self {
            packed: memory.take(samples.max(outputs)),
            interleaved: memory.take(samples),
            ring: memory.take(ring_rows * ring_pitch),
            ring_rows,
            ring_pitch,
            sums: [1, imaginary].map(|count| memory.take(count * sums)),
            sum_pitch,
            combined: memory.take(imaginary * 2 * sums),
            memory,
        }
    }
}
