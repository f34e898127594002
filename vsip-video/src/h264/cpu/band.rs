//! Predicts a band: one row of macroblocks.

use super::interpolate::{self, EXTRA_ROWS, LEAD};
use super::tiles::{Blend, TILE_WIDTH, Tiles};
use super::window::Window;
use crate::h264::packed::{AFTER_EDGE, BEFORE_EDGE, Entry, MARGIN, Packed};
use crate::h264::{BLOCK, MACROBLOCK, MOST_REFERENCES};

/// How many partitions ahead their references are fetched. Vectors defeat the processor's own guesses.
const LOOK_AHEAD: usize = 3;

/// What all the bands of a picture read.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub luma: &'a [u8],
    pub chroma: &'a [u16],
    /// A whole picture, if the motion has gaps.
    pub background: &'a [u8],
    pub motion: Packed<'a>,
    pub is_weighted: bool,
    pub width: usize,
    pub height: usize,
}

/// The samples of a band.
pub struct Band<'a> {
    number: usize,
    luma: &'a mut [u8],
    chroma: [&'a mut [u8]; 2],
}

impl<'a> Inputs<'a> {
    /// Cuts a picture's planes, which lie end to end.
    pub fn bands<'p>(&self, picture: &'p mut [u8]) -> impl Iterator<Item = Band<'p>> + use<'p> {
        let (area, len) = (self.width * self.height, self.width * MACROBLOCK);
        let (luma, chroma) = picture.split_at_mut(area);
        let (cb, cr) = chroma.split_at_mut(area / 4);
        let planes = luma.chunks_mut(len).zip(cb.chunks_mut(len / 4).zip(cr.chunks_mut(len / 4)));
        planes.enumerate().map(|(number, (luma, (cb, cr)))| Band { number, luma, chroma: [cb, cr] })
    }

    #[inline(always)]
    pub fn predict<S: Tiles>(&self, simd: S, band: &mut Band<'_>) {
        let columns = self.width / MACROBLOCK;
        let macroblocks = &self.motion.macroblocks[band.number * columns..][..columns];
        let (first, last) = (macroblocks[0], macroblocks[columns - 1]);
        for number in first.first as usize..last.first as usize + usize::from(last.count) {
            if let Some(later) = self.motion.entries.get(number + LOOK_AHEAD) {
                self.prefetch(simd, later);
            }
            let entry = &self.motion.entries[number];
            match entry.height {
                4 => self.partition::<S, 2, 1>(simd, entry, band),
                8 => self.partition::<S, 4, 2>(simd, entry, band),
                _ => self.partition::<S, 8, 4>(simd, entry, band),
            }
        }
        for (column, macroblock) in macroblocks.iter().enumerate() {
            let (left, side) = (column * MACROBLOCK, MACROBLOCK / BLOCK);
            match macroblock.gaps {
                0 => {}
                u16::MAX => self.copy_background::<MACROBLOCK>((left, 0), band),
                gaps => (0..side * side).filter(|place| gaps >> place & 1 != 0).for_each(|place| {
                    let corner = (left + place % side * BLOCK, place / side * BLOCK);
                    self.copy_background::<BLOCK>(corner, band);
                }),
            }
        }
    }

    /// Fills a square, whose corner is counted from the band's.
    fn copy_background<const SIDE: usize>(&self, (x, y): (usize, usize), band: &mut Band<'_>) {
        let (area, top) = (self.width * self.height, band.number * MACROBLOCK * self.width);
        let copy = |plane: &mut [u8], offset: usize, step: usize| {
            for row in y / step..(y + SIDE) / step {
                let (start, len) = (row * (self.width / step) + x / step, SIDE / step);
                plane[start..][..len].copy_from_slice(&self.background[offset + start..][..len]);
            }
        };
        copy(band.luma, top, 1);
        copy(band.chroma[0], area + top / 4, 2);
        copy(band.chroma[1], area + (area + top) / 4, 2);
    }

    /// Works in strips, of so many tiles of luma and of chroma. The narrowest partitions use half of one.
    #[inline(always)]
    fn partition<S: Tiles, const LUMA: usize, const CHROMA: usize>(
        &self,
        simd: S,
        entry: &Entry,
        band: &mut Band<'_>,
    ) {
        let (left, width) = (usize::from(entry.x), usize::from(entry.width));
        let count = entry.source_count();
        for x in (0..width.div_ceil(TILE_WIDTH)).map(|strip| left + strip * TILE_WIDTH) {
            let (mut luma, mut chroma) = ([[simd.zeros(); LUMA]; 2], [[simd.zeros(); CHROMA]; 2]);
            for side in 0..count {
                let (luma_window, chroma_window) = self.windows(entry, side, x, 2 * LUMA as u8);
                let [across, down] = entry.vectors[side];
                luma[side] = interpolate::luma(simd, luma_window, [across & 3, down & 3]);
                chroma[side] = interpolate::chroma(simd, chroma_window, [across & 7, down & 7]);
            }
            let luma = self.combine(simd, [&luma[0], &luma[count - 1]], entry, [0, 0]);
            let chroma = self.combine(simd, [&chroma[0], &chroma[count - 1]], entry, [1, 2]);
            let corner = (x, usize::from(entry.y) % MACROBLOCK);
            if width < TILE_WIDTH {
                self.store::<{ TILE_WIDTH / 2 }>(
                    luma.as_flattened(),
                    chroma.as_flattened(),
                    corner,
                    band,
                );
            } else {
                self.store::<TILE_WIDTH>(luma.as_flattened(), chroma.as_flattened(), corner, band);
            }
        }
    }

    #[inline(always)]
    fn prefetch<S: Tiles>(&self, simd: S, entry: &Entry) {
        for side in 0..entry.source_count() {
            let (luma, chroma) = self.windows(entry, side, entry.x.into(), entry.height);
            // The middle of a row is in the cache line that holds most of it.
            for row in 0..usize::from(entry.height + EXTRA_ROWS) {
                simd.prefetch(luma.row::<1>(row, TILE_WIDTH));
            }
            for row in 0..usize::from(entry.height / 2 + 1) {
                simd.prefetch(chroma.row::<1>(row, TILE_WIDTH / 2));
            }
        }
    }

    /// Where one of an entry's vectors leads, for its strip at column `x`.
    #[inline(always)]
    fn windows(
        &self,
        entry: &Entry,
        side: usize,
        x: usize,
        height: u8,
    ) -> (Window<'a, u8>, Window<'a, u16>) {
        let moved = |start: usize, quarters: i16, len: usize| {
            let place = start as i32 + i32::from(quarters >> 2);
            (place.max(-BEFORE_EDGE).min(len as i32 + AFTER_EDGE) + MARGIN as i32) as usize
        };
        let [across, down] = entry.vectors[side];
        let slot = usize::from(entry.sources[side]) % MOST_REFERENCES;
        let column = moved(x, across, self.width);
        let row = slot * (self.height + 2 * MARGIN) + moved(entry.y.into(), down, self.height);
        let pitch = (self.width + 2 * MARGIN) as u16;
        (
            Window::new(self.luma, pitch, (row - LEAD, column - LEAD), height + EXTRA_ROWS),
            Window::new(self.chroma, pitch / 2, (row / 2, column / 2), height / 2 + 1),
        )
    }

    /// The samples that two strips give, where the halves of a row belong to `planes`.
    #[inline(always)]
    fn combine<S: Tiles, const TILES: usize>(
        &self,
        simd: S,
        [first, second]: [&[S::Tile; TILES]; 2],
        entry: &Entry,
        planes: [usize; 2],
    ) -> [[[u8; TILE_WIDTH]; 2]; TILES] {
        let mut rows = [[[0; TILE_WIDTH]; 2]; TILES];
        if self.is_weighted {
            let halves = [self.blend(entry, planes[0]), self.blend(entry, planes[1])];
            for (number, rows) in rows.iter_mut().enumerate() {
                *rows = simd.narrow(simd.blend(first[number], second[number], halves));
            }
        } else {
            for (number, rows) in rows.iter_mut().enumerate() {
                *rows = simd.narrow(simd.mean(first[number], second[number]));
            }
        }
        rows
    }

    #[inline(always)]
    fn blend(&self, entry: &Entry, plane: usize) -> Blend {
        let table = self.motion.table;
        let [first, second] = [entry.sources[0] as usize, entry.sources[1] as usize];
        Blend::new(
            [table.weights[first][plane], table.weights[second][plane]],
            table.log2_denominators[plane.min(1)],
        )
    }

    #[inline(always)]
    fn store<const WIDTH: usize>(
        &self,
        luma: &[[u8; TILE_WIDTH]],
        chroma: &[[u8; TILE_WIDTH]],
        (x, y): (usize, usize),
        band: &mut Band<'_>,
    ) {
        for (row, samples) in luma.iter().enumerate() {
            let start = (y + row) * self.width + x;
            band.luma[start..start + WIDTH].copy_from_slice(&samples[..WIDTH]);
        }
        for (row, samples) in chroma.iter().enumerate() {
            let start = (y / 2 + row) * (self.width / 2) + x / 2;
            for (plane, half) in band.chroma.iter_mut().zip(samples.chunks_exact(TILE_WIDTH / 2)) {
                plane[start..start + WIDTH / 2].copy_from_slice(&half[..WIDTH / 2]);
            }
        }
    }
}
