//! Turns the sums that the device sends for a frame into the motion of its blocks.

use std::ops::Range;

use vsip::ndarray::{ArrayView1, ArrayView2};

use super::bars::Bars;
use super::field::{Field, Flow, background_prior};
use super::pyramid::{COARSE_BLOCK, Pyramid};
use super::rim::Shading;
use super::similarity::Point;
use super::subpixel::{Minimum, Thresholds};

/// How far the sums reach: of detail round the guess, and of shading round no shift and round the guess.
pub const REACHES: [i32; 3] = [4, 4, 2];
const DETAIL: Thresholds = Thresholds { max_ratio: 0.9, clear_slope: 7.0 };
const SHADING: Thresholds = Thresholds { max_ratio: 0.5, clear_slope: 0.5 };
/// Detail that is this certain is used without a look at the shading.
const CLEAR_DETAIL: f64 = 0.5;

/// The parts of what [`Tracker::send`](super::track::Tracker::send) sends.
pub struct Results<'a> {
    pyramid: &'a Pyramid,
    /// The rows and the columns of blocks in the fine copy, and in the coarse one.
    blocks: [(usize, usize); 2],
    costs: [&'a [u32]; 3],
    /// The shift down in the high half of each, and that across in the low half.
    guesses: &'a [u32],
    shading: &'a [u32],
    pub counts: [&'a [u32]; 2],
}

impl<'a> Results<'a> {
    pub fn split(all: ArrayView1<'a, u32>, pyramid: &'a Pyramid) -> Self {
        let mut rest = all.to_slice().expect("an outlet's blocks are contiguous");
        let mut take = |len: usize| rest.split_off(..len).expect("every part was sent");
        let blocks = [(pyramid.fine, pyramid.block_side()), (pyramid.coarse, COARSE_BLOCK)]
            .map(|(grid, side)| (grid.shape.0.div_ceil(side), grid.shape.1.div_ceil(side)));
        let [fine, coarse] = blocks.map(|(rows, columns)| rows * columns);
        let costs = [0, 1, 2]
            .map(|k| take([fine, coarse, coarse][k] * (2 * REACHES[k] as usize + 1).pow(2)));
        let (guesses, shading) =
            (take(fine), take(pyramid.coarse.shape.0 * pyramid.coarse.shape.1));
        let counts = [take(pyramid.luma.shape.0), take(pyramid.luma.shape.1)];
        Self { pyramid, blocks, costs, guesses, shading, counts }
    }

    /// The square of sums of one block, from one of the three searches.
    fn sums(&self, search: usize, block: usize) -> ArrayView2<'a, u32> {
        let side = 2 * REACHES[search] as usize + 1;
        ArrayView2::from_shape((side, side), &self.costs[search][block * side * side..])
            .expect("every block was sent")
    }

    /// A block's shift in fine samples, and whether it is that of its shading.
    fn shift(&self, (i, j): (usize, usize)) -> Option<(Minimum, bool)> {
        let [fine, coarse] = self.blocks;
        let guess = [16, 0].map(|bit| f64::from((self.guesses[i * fine.1 + j] >> bit) as i16));
        let minimum = |search: usize, block: usize, guess: [f64; 2]| {
            let (scale, side, thresholds) = match search {
                0 => (1, self.pyramid.block_side(), DETAIL),
                _ => (self.pyramid.ratio(), COARSE_BLOCK, SHADING),
            };
            let found = Minimum::of(self.sums(search, block), side * side, thresholds)?;
            let shift = |k: usize| {
                guess[k] + (found.position[k] - f64::from(REACHES[search])) * scale as f64
            };
            Some(Minimum { position: [0, 1].map(shift), ..found })
        };
        let detail = minimum(0, i * fine.1 + j, guess);
        let certainty = detail.as_ref().map_or(0.0, |detail| detail.certainty[0]);
        if certainty < CLEAR_DETAIL && i < coarse.0 && j < coarse.1 {
            // With so little detail the guess may be noise, so it must match far better than a short shift does.
            let block = i * coarse.1 + j;
            let [near, far] =
                [1, 2].map(|search| self.sums(search, block).fold(u32::MAX, |a, &b| a.min(b)));
            let shading =
                if 2 * far < near { minimum(2, block, guess) } else { minimum(1, block, [0.0; 2]) };
            if let Some(shading) = shading.filter(|shading| shading.certainty[0] > certainty) {
                return Some((shading, true));
            }
        }
        detail.map(|detail| (detail, false))
    }

    /// The flows of the blocks that lie between the bars, whose edges would seem to be a still background.
    pub fn field(&self, bars: Bars) -> Field {
        let (grid, side, (rows, columns)) =
            (self.pyramid.fine, self.pyramid.block_side(), self.blocks[0]);
        let pitch = side << self.pyramid.halvings[0];
        let [down, across] =
            bars.with_bleed().spans(&self.pyramid.luma, (pitch, pitch), (rows, columns));
        let middle = |block: usize, len: usize| {
            (block * side + len.min((block + 1) * side) - 1) as f64 / 2.0
        };
        let flow = |(i, j): (usize, usize)| {
            let (Minimum { position: shift, normal, certainty }, is_shading) =
                self.shift((i, j))?;
            let normal = Point::new(normal.re / grid.pitch.re, normal.im / grid.pitch.im);
            let (row, column) = (middle(i, grid.shape.0), middle(j, grid.shape.1));
            let (to_row, to_column) = (row + shift[0], column + shift[1]);
            let cell =
                |position: f64, count: usize| ((position / side as f64) as usize).min(count - 1);
            let share = |block: usize, span: &Range<usize>, len: usize| {
                let last = (span.end as f64).min(len as f64 / side as f64) - 1.0;
                ((block - span.start) as f64 / (last - span.start as f64).max(1.0)).min(1.0)
            };
            let in_picture =
                Point::new(share(j, &across, grid.shape.1), share(i, &down, grid.shape.0));
            Some(Flow {
                from: grid.point(row, column),
                to: grid.point(to_row, to_column),
                normal: normal / normal.norm(),
                certainty,
                unit: grid.pitch.im * if is_shading { 2.0 } else { 1.0 },
                in_picture,
                prior: background_prior(in_picture),
                block: i * columns + j,
                origin: cell(to_row, rows) * columns + cell(to_column, columns),
            })
        };
        let blocks = down.clone().flat_map(|i| across.clone().map(move |j| (i, j)));
        Field {
            flows: blocks.filter_map(flow).collect(),
            blocks: rows * columns,
            columns,
            unit: grid.pitch.im,
            shading: self.shading(bars),
        }
    }

    fn shading(&self, bars: Bars) -> Shading {
        let (grid, pitch) = (self.pyramid.coarse, self.pyramid.coarse.pitch.im as usize);
        let [rows, columns] =
            bars.with_bleed().spans(&self.pyramid.luma, (pitch, pitch), grid.shape);
        let corners = [(columns.start, rows.start), (columns.end - 1, rows.end - 1)]
            .map(|(column, row)| Point::new(column as f64, row as f64));
        Shading { levels: self.shading.iter().map(|&level| level as u8).collect(), grid, corners }
    }
}
