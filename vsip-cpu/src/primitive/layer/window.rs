//! A copy of the features under a tile of outputs, laid out as
//! `[steps, lines, columns, one step of channels]`. The pixels of a patch are then a fixed distance
//! apart, whatever the number of channels.

use vsip_core::primitive::Channels;

use super::sums::Terms;

const STEP: usize = Channels::STEP;

/// Where a tile starts in `[batch, height, width, channels]`.
#[derive(Clone, Copy)]
pub struct Corner {
    pub image: usize,
    pub top: usize,
    pub left: usize,
}

/// The sizes of some features, and of a window on them that reaches one pixel beyond its tile.
#[derive(Clone, Copy)]
pub struct FeatureWindow {
    pub height: usize,
    pub width: usize,
    pub channels: usize,
    pub lines: usize,
    pub columns: usize,
}

impl FeatureWindow {
    /// The samples that it holds.
    pub fn len(&self) -> usize {
        self.channels.next_multiple_of(STEP) * self.lines * self.columns
    }

    /// Fills `samples` for a tile. `read` gives the address of some features from their start and
    /// their number.
    ///
    /// # Safety
    /// Each address holds those features until the next call, apart from `samples`.
    pub unsafe fn fill(
        &self,
        samples: &mut [f32],
        Corner { image, top, left }: Corner,
        mut read: impl FnMut(usize, usize) -> *const f32,
    ) {
        if self.channels == 0 {
            return;
        }
        let (first, end) = (left.saturating_sub(1), self.width.min(left + self.columns - 1));
        let (pixels, _) = samples.as_chunks_mut::<STEP>();
        for line in 0..self.lines {
            let row = (top + line).checked_sub(1).filter(|&row| row < self.height);
            let features: &[f32] = row.map_or(&[], |row| {
                let start = ((image * self.height + row) * self.width + first) * self.channels;
                let len = (end - first) * self.channels;
                // SAFETY: the caller promises these features.
                unsafe { std::slice::from_raw_parts(read(start, len), len) }
            });
            for (step, plane) in pixels.chunks_exact_mut(self.lines * self.columns).enumerate() {
                let line = &mut plane[line * self.columns..][..self.columns];
                let (before, rest) = line.split_at_mut(first + 1 - left);
                let (inside, after) = rest.split_at_mut(features.len() / self.channels);
                before.iter_mut().chain(after).for_each(|pixel| *pixel = [0.0; STEP]);
                for (pixel, all) in inside.iter_mut().zip(features.chunks_exact(self.channels)) {
                    let rest = &all[step * STEP..];
                    match rest.first_chunk() {
                        Some(whole) => *pixel = *whole,
                        None => pixel[..rest.len()].copy_from_slice(rest),
                    }
                }
            }
        }
    }

    /// For a row of outputs whose first tap is at this line and column of `samples`.
    pub fn terms(
        &self,
        samples: &[f32],
        (line, column): (usize, usize),
        taps: usize,
        weights: *const f32,
    ) -> Terms {
        let line_pitch = self.columns * STEP;
        Terms {
            first: samples.as_ptr().wrapping_add(line * line_pitch + column * STEP),
            line_pitch,
            step_pitch: self.lines * line_pitch,
            channels: self.channels,
            taps,
            weights,
        }
    }
}
