//! Counts, on the device, what compression leaves in a frame's luma.

use vsip::Result;
use vsip::prelude::*;

use super::borders::Borders;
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
/// A line has a straight edge of the scene if its mean step passes this many levels, plus this many times that of the
/// calmer line `NEAR` lines away.
const EDGE_LEVELS: f32 = 3.0;
const EDGE_OVER_NEAR: f32 = 4.0;
const NEAR: usize = 3;
/// It must also pass this many times the mean of every eighth line, since a codec leaves steps on all of those.
const EDGE_OVER_GRID: f32 = 1.5;
/// It is sharp if it passes this many levels, which a codec's steps in a flat picture do not, plus this many times
/// the steps of both lines beside it.
const SHARP_LEVELS: f32 = 16.0;
const SHARP_OVER_NEXT: f32 = 2.0;

pub struct Surveyor {
    width: usize,
    dct: Dct,
    /// The flat index of each sample of some blocks, spread evenly, of a grid at the origin.
    indices: Tensor<u32>,
    /// The first row and the first column of each of those blocks.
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
        let along =
            |axis: usize| Vector::from_shape_fn(count, |k| (position(k)[axis] * SIDE) as u32);
        Ok(Self {
            width,
            dct: Dct::new()?,
            indices: Tensor::from_shape_fn((SIDE, SIDE, count), index)?,
            positions: [along(0)?, along(1)?],
            bias: table(|v, u| if v + u < MIN_ORDER { BINS as f32 } else { 0.5 })?,
        })
    }

    /// The counts for [`read`]. They are of two grids: that at the origin, as in a clip that is not cropped, and that
    /// with the greatest jumps between samples. The borders stay on the device.
    pub fn count(&self, luma: &Matrix<u8>) -> Result<(Vector<u32>, Borders)> {
        let [rows, columns] = [0, 1].map(|axis| Lines::of(luma, axis));
        let [down, across] = [&rows, &columns].map(Lines::roughest_phase);
        let edges = [&rows, &columns].map(Lines::is_edge);
        let borders = [&edges[0] & rows.is_sharp(), &edges[1] & columns.is_sharp()];
        vsip::eval(&[&down, &across, &edges[0], &edges[1], &borders[0], &borders[1]])?;
        let start = &down * self.width as u32 + &across;
        let ramp = luma.device().scope(|| Vector::ramp(0_u32, 1, 4));
        let starts = (&ramp >> 1) * start + (&ramp & 1) * (OFFSET.0 * self.width + OFFSET.1) as u32;
        let indices = self.indices.insert_axis(Axis(2)) + starts.evaluated()?.insert_axis(Axis(1));

        let count = self.indices.dim().2;
        // An edge on the grid, as of a bar or a box, is only in the blocks that straddle it. It would pass for a dead zone.
        let [on_row, on_column] = [(0, &down), (1, &across)].map(|(axis, phase)| {
            let lines = ((&ramp >> 1) * phase).insert_axis(Axis(1)) + &self.positions[axis];
            edges[axis].gather(Axis(0), &lines)
        });
        let is_counted = (!(on_row | on_column)).cast::<u8>().evaluated()?;
        let blocks = luma.flatten().gather(Axis(0), &indices) * is_counted;
        let blocks = blocks.reshape((SIDE, SIDE, 4 * count));
        let coefficients = self.dct.forward(&blocks.cast().evaluated()?)?;
        let bins = (coefficients.abs().minimum((BINS - 1) as f32) + &self.bias).cast::<u8>();
        let bins = bins.evaluated()?.reshape((SIDE * SIDE, 4, count)).permute((1, 0, 2));
        let histograms = bins.reshape((4, SIDE * SIDE * count)).bincount_axis(Axis(1), BINS);
        let counts =
            concatenate(Axis(0), &[down, across, histograms.evaluated()?.flatten().cast()]);
        Ok((counts, Borders(borders)))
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

/// Sums along the lines between rows, or between columns, from the eighth on. Each is `[periods, SIDE]`.
struct Lines {
    /// Of twice the steps, less the slopes on their two sides.
    jumps: Matrix<i64>,
    /// The mean size of the steps.
    steps: Matrix<f32>,
}

impl Lines {
    fn of(luma: &Matrix<u8>, axis: usize) -> Self {
        // One more sample brings in the lines of the last whole block.
        let luma = luma.pad(Axis(axis), (0, 1), Pad::Edge);
        let periods = (luma.shape()[axis] - SIDE - 1) / SIDE;
        let [a, b, c, d] = [0, 1, 2, 3].map(|k| {
            let first = SIDE - 2 + k;
            luma.slice_axis(Axis(axis), first..first + periods * SIDE).cast::<i16>()
        });
        let steps = c - b;
        let [jumps, steps] = [(&steps * 3 + a - d).abs().minimum(MAX_JUMP), steps.abs()]
            .map(|sizes| sizes.sum_axis(Axis(1 - axis)).reshape((periods, SIDE)));
        Self { jumps, steps: steps.cast::<f32>() / luma.shape()[1 - axis] as f32 }
    }

    /// Which of every eight lines has the greatest jumps.
    fn roughest_phase(&self) -> Vector<u32> {
        self.jumps.sum_axis(Axis(0)).argmax().cast().reshape(1)
    }

    /// Whether each line has a straight edge of the scene.
    fn is_edge(&self) -> Vector<bool> {
        let steps = self.steps.flatten();
        let padded = steps.pad(Axis(0), (NEAR, NEAR), Pad::Edge);
        let near = padded.slice(s![..steps.len()]).minimum(padded.slice(s![2 * NEAR..]));
        let above_grid = self.steps.gt(self.steps.mean_axis(Axis(0)) * EDGE_OVER_GRID);
        steps.gt(near * EDGE_OVER_NEAR + EDGE_LEVELS) & above_grid.flatten()
    }

    /// Whether each line has a bold step that lies wholly on it.
    fn is_sharp(&self) -> Vector<bool> {
        let steps = self.steps.flatten();
        let padded = steps.pad(Axis(0), (1, 1), Pad::Constant(0.0));
        let next = padded.slice(s![..steps.len()]).maximum(padded.slice(s![2..]));
        steps.gt(next * SHARP_OVER_NEXT + SHARP_LEVELS)
    }
}
