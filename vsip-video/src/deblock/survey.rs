//! Counts, on the device, what compression leaves in a frame's luma.

use vsip::Result;
use vsip::prelude::*;

use super::cosine::{Dct, SIDE, table};
use crate::Format;

/// The magnitudes of a coefficient that are counted. The last bin has all that are greater.
pub const BINS: usize = 128;
/// Frequencies down and across that add up to this or more are counted. A codec drops those first, and a scene's
/// own edges sway them least.
const MIN_ORDER: usize = 5;
/// The rows and the columns by which the blocks for comparison are off the grid.
const OFFSET: (usize, usize) = (3, 5);
/// The shortest side in which a grid can be told from chance.
const MIN_SIDE: usize = 32;
/// The most blocks of a grid that are counted. More would add time, and no certainty that matters.
const MAX_BLOCKS: usize = 2048;
/// A jump counts for no more than this, so that a few edges in the scene cannot outweigh the many of blocks.
const MAX_JUMP: i16 = 8;
/// The levels by which a line of a letterbox bar may vary after compression.
const BAR_NOISE: i16 = 3;

pub struct Surveyor {
    width: usize,
    dct: Dct,
    /// The flat index of each sample of some blocks, spread evenly, of a grid at the origin.
    indices: Tensor<u32>,
    /// The row and the column of each of those blocks, as indices into [`clear_of_bars`].
    positions: [Vector<u32>; 2],
    /// Added to the magnitudes. It rounds them, and puts the low frequencies beyond every bin.
    bias: Tensor<f32>,
}

/// How many coefficients have each magnitude, in the blocks of one grid and in blocks that straddle them.
pub struct Survey<'a> {
    pub grid: (usize, usize),
    pub on_grid: &'a [u32],
    pub off_grid: &'a [u32],
}

impl Surveyor {
    pub fn can_judge(format: &Format) -> bool {
        format.width.min(format.height) >= MIN_SIDE
    }

    /// For frames that it [can judge](Self::can_judge).
    pub fn new(&Format { width, height, .. }: &Format) -> Result<Self> {
        let [rows, columns] = [height, width].map(|len| len / SIDE - 2);
        let count = MAX_BLOCKS.min(rows * columns);
        let position = |block: usize| {
            let block = block * rows * columns / count;
            [block / columns, block % columns]
        };
        let index = |(row, column, block): (usize, usize, usize)| {
            let [down, across] = position(block);
            ((down * SIDE + row) * width + across * SIDE + column) as u32
        };
        let along = |axis: usize| {
            Vector::from_shape_fn(count, |k| (position(k)[axis] + axis * (height / SIDE)) as u32)
        };
        Ok(Self {
            width,
            dct: Dct::new()?,
            indices: Tensor::from_shape_fn((SIDE, SIDE, count), index)?,
            positions: [along(0)?, along(1)?],
            bias: table(|v, u| if v + u < MIN_ORDER { BINS as f32 } else { 0.5 })?,
        })
    }

    /// The counts for [`read`]. They are of two grids: that at the origin, as in a clip that is not cropped, and that
    /// with the greatest jumps between samples.
    pub fn count(&self, luma: &Matrix<u8>) -> Result<Vector<u32>> {
        let [down, across] = [0, 1].map(|axis| jumps(luma, axis).argmax().cast::<u32>().reshape(1));
        vsip::eval(&[&down, &across])?;
        let start = &down * self.width as u32 + &across;
        let grid = concatenate(Axis(0), &[down, across]);
        let ramp = luma.device().scope(|| Vector::ramp(0_u32, 1, 4));
        let starts = (&ramp >> 1) * start + (&ramp & 1) * (OFFSET.0 * self.width + OFFSET.1) as u32;
        let indices = self.indices.insert_axis(Axis(2)) + starts.evaluated()?.insert_axis(Axis(1));

        let count = self.indices.dim().2;
        // A bar's edge on the grid is only in the blocks that straddle it, and would pass for a wide dead zone.
        let clear = clear_of_bars(luma).evaluated()?;
        let [down, across] = self.positions.each_ref().map(|first| {
            let [a, b, c] = [0_u32, 1, 2].map(|k| clear.gather(Axis(0), &(first + k)));
            a & b & c
        });
        let is_counted = (down & across).cast::<u8>().evaluated()?;
        let blocks = luma.flatten().gather(Axis(0), &indices) * is_counted;
        let blocks = blocks.reshape((SIDE, SIDE, 4 * count));
        let coefficients = self.dct.forward(&blocks.cast().evaluated()?)?;
        let bins = (coefficients.abs().minimum((BINS - 1) as f32) + &self.bias).cast::<u8>();
        let bins = bins.evaluated()?.reshape((SIDE * SIDE, 4, count)).permute((1, 0, 2));
        let histograms = bins.reshape((4, SIDE * SIDE * count)).bincount_axis(Axis(1), BINS);
        Ok(concatenate(Axis(0), &[grid, histograms.evaluated()?.flatten().cast()]))
    }
}

/// The surveys of one or two grids.
pub fn read(counts: &[u32]) -> impl Iterator<Item = Survey<'_>> {
    let grids = [(0, 0), (counts[0] as usize, counts[1] as usize)];
    let survey = |(grid, counts): (_, _)| {
        let (on_grid, off_grid) = <[u32]>::split_at(counts, BINS);
        Survey { grid, on_grid, off_grid }
    };
    let distinct = 1 + usize::from(grids[0] != grids[1]);
    grids.into_iter().zip(counts[2..].chunks(2 * BINS)).map(survey).take(distinct)
}

/// For each row of blocks, and then each column, whether it has no line of a bar.
fn clear_of_bars(luma: &Matrix<u8>) -> Vector<bool> {
    let lines = concatenate(Axis(0), &[0, 1].map(|axis| unlike_a_bar(luma, axis)));
    lines.reshape((lines.len() / SIDE, SIDE)).min_axis(Axis(1)).gt(BAR_NOISE)
}

/// How far each line in the whole blocks along `axis` is from being flat, at the level of the first line or the last.
fn unlike_a_bar(luma: &Matrix<u8>, axis: usize) -> Vector<i16> {
    let lines = luma.shape()[axis];
    let [low, high] =
        [luma.min_axis(Axis(1 - axis)), luma.max_axis(Axis(1 - axis))].map(|x| x.cast::<i16>());
    let [from_first, from_last] = [0, lines - 1].map(|k| (&high - high.slice(s![k..k + 1])).abs());
    (&high - low).maximum(from_first.minimum(from_last)).slice(s![..lines / SIDE * SIDE])
}

/// Twice the steps along `axis`, less the slopes on their two sides, added up for each of every eight positions.
fn jumps(luma: &Matrix<u8>, axis: usize) -> Vector<u64> {
    let periods = (luma.shape()[axis] - SIDE - 1) / SIDE;
    let [a, b, c, d] = [0, 1, 2, 3].map(|k| {
        let first = SIDE - 2 + k;
        luma.slice_axis(Axis(axis), first..first + periods * SIDE).cast::<i16>()
    });
    let jumps = ((c - b) * 3 + a - d).abs().minimum(MAX_JUMP);
    jumps.sum_axis(Axis(1 - axis)).reshape((periods, SIDE)).sum_axis(Axis(0)).cast()
}
