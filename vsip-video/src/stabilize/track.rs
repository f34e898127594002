//! Measures how the blocks of each frame have moved since the last.
//!
//! A wide search on a small copy of the frame guesses each block's shift. A narrow one on a larger copy gives
//! the sums round that guess, between which the host finds the least. Both match band-passed detail. Blocks with
//! none, as in a blurred background, are matched by their shading in the small copy.

use std::ops::Range;

use vsip::image::BlockSearch;
use vsip::ndarray::{Array2, ArrayView1, ArrayView2};
use vsip::prelude::*;
use vsip::stream::Outlet;
use vsip::{Ix1, Result};

use super::bars::{self, Bars};
use super::field::{Field, Flow, background_prior};
use super::similarity::{Grid, Point};
use super::subpixel::{Minimum, Thresholds};
use crate::{Component, Format, Frame};

/// The most samples in the larger copy. More would add time, and no precision that shows.
const MAX_SAMPLES: usize = 600_000;
/// The side of a block of the smaller copy, and how far it is sought.
const COARSE_BLOCK: usize = 8;
const COARSE_REACH: i32 = 24;
/// How far the sums reach: of detail round the guess, and of shading round no shift and round the guess.
const REACHES: [i32; 3] = [4, 4, 2];
/// Detail of this many levels is half as strong as the strongest, so that faint texture counts too.
const HALF_STRENGTH: f32 = 4.0;
const DETAIL: Thresholds = Thresholds { max_ratio: 0.9, clear_slope: 7.0 };
const SHADING: Thresholds = Thresholds { max_ratio: 0.5, clear_slope: 0.5 };
/// Detail that is this certain is used without a look at the shading.
const CLEAR_DETAIL: f64 = 0.5;

/// The sizes at which a frame is examined.
#[derive(Clone, Copy)]
pub struct Pyramid {
    /// How often the frame is halved for the larger copy, and that for the smaller.
    halvings: [u32; 2],
    pub luma: Grid,
    pub fine: Grid,
    pub coarse: Grid,
}

impl Pyramid {
    pub fn of(format: &Format) -> Self {
        let (area, side) = (format.width * format.height, format.width.min(format.height));
        let fine = (0..).find(|k| area >> (2 * k) <= MAX_SAMPLES || side >> k < 2).unwrap_or(0);
        let coarse = u32::from(side >> fine >= 96) + u32::from(side >> fine >= 256);
        let luma = Grid::of_luma(format);
        Self {
            halvings: [fine, coarse],
            luma,
            fine: luma.shrunk(1 << fine),
            coarse: luma.shrunk(1 << (fine + coarse)),
        }
    }

    /// The side of a coarse sample, in fine ones.
    pub fn ratio(&self) -> usize {
        1 << self.halvings[1]
    }

    fn block_side(&self) -> usize {
        COARSE_BLOCK * self.ratio()
    }
}

pub struct Tracker {
    pyramid: Pyramid,
    band_pass: Matrix<f32>,
    /// The last frame's fine and coarse detail, and its coarse copy.
    previous: Option<[Matrix<u8>; 3]>,
    /// The bars of the last frame that was received.
    bars: Bars,
    /// All that is measured of a frame, end to end, so that it is one copy.
    results: Outlet<u32, Ix1>,
}

impl Tracker {
    /// The frames by which a result may be late, so that the device has work meanwhile.
    pub const LAG: usize = 2;

    pub fn new(pyramid: Pyramid) -> Self {
        // Whole taps make the sums exact, so every device gives the same.
        let binomial = [0.0, 1.0, 2.0, 1.0, 0.0];
        let tap = |(i, j): (usize, usize)| 25.0 * binomial[i] * binomial[j] - 16.0;
        let band_pass = Matrix::from(&Array2::from_shape_fn((5, 5), tap));
        Self { pyramid, band_pass, previous: None, bars: Bars::default(), results: Outlet::new() }
    }

    /// Starts to measure the motion from `frame` to the one before, if there was one. Gives its fine detail.
    pub fn send<T: Component>(&mut self, frame: &Frame<T>) -> Result<Matrix<u8>> {
        self.band_pass = self.band_pass.to_device(&frame.luma().device());
        let fine = halved(frame.luma_bytes(), self.pyramid.halvings[0])?;
        let shading = halved(fine.clone(), self.pyramid.halvings[1])?;
        let [fine, coarse] = [self.detail(&fine)?, self.detail(&shading)?];
        let Some([old_fine, old_coarse, old_shading]) =
            self.previous.replace([fine.clone(), coarse.clone(), shading.clone()])
        else {
            return Ok(fine);
        };
        let search = |side: usize, reach: i32| {
            BlockSearch::new((side, side), -reach..=reach, -reach..=reach)
        };
        let reach = -COARSE_REACH..COARSE_REACH;
        let wide = BlockSearch::new((COARSE_BLOCK, COARSE_BLOCK), reach.clone(), reach)?;
        let rough = wide.best(&coarse, &old_coarse)?;

        let narrow = search(self.pyramid.block_side(), REACHES[0])?;
        // Halving drops an odd row or column, and with it perhaps a sliver of a block.
        let ((rows, columns), found) = (narrow.grid(fine.dim()), rough.cost.dim());
        let [down, across] = [&rough.down, &rough.across].map(|shifts| {
            let shifts =
                (shifts * self.pyramid.ratio() as i32).pad(Axis(0), (0, rows - found.0), Pad::Edge);
            shifts.pad(Axis(1), (0, columns - found.1), Pad::Edge)
        });
        vsip::eval(&[&down, &across, &rough.down, &rough.across])?;
        let guided = search(COARSE_BLOCK, REACHES[2])?.around(&rough.down, &rough.across);
        let [row_counts, column_counts] = bars::counts(frame);
        let parts = vec![
            narrow.around(&down, &across).costs(&fine, &old_fine)?.flatten(),
            search(COARSE_BLOCK, REACHES[1])?.costs(&shading, &old_shading)?.flatten(),
            guided.costs(&shading, &old_shading)?.flatten(),
            down.flatten().cast(),
            across.flatten().cast(),
            row_counts,
            column_counts,
        ];
        self.results.send(&vsip::try_concatenate(Axis(0), &parts)?)?;
        Ok(fine)
    }

    /// The oldest result that has been started. Unless it `waits`, it leaves the latest on their way.
    pub fn receive(&mut self, waits: bool) -> Result<Option<(Field, Bars)>> {
        let results = if waits { self.results.receive()? } else { self.results.receive_due()? };
        Ok(results.map(|results| {
            let results = Results::split(results, &self.pyramid);
            let bars = Bars::find(results.counts);
            let lasting = bars.shared_with(std::mem::replace(&mut self.bars, bars));
            (results.field(lasting), bars)
        }))
    }

    /// Keeps the texture of an image, about a level of 128, and drops its noise and its brightness, which may flicker.
    fn detail(&self, image: &Matrix<u8>) -> Result<Matrix<u8>> {
        let ends = (Mode::Same, Pad::Edge);
        let band = image.cast::<f32>().try_convolve_2d(&self.band_pass, ends, ends)?;
        (&band * 127.0 / (band.abs() + 25.0 * 16.0 * HALF_STRENGTH) + 128.5).cast().evaluated()
    }
}

/// The means of whole squares of `2^times` samples.
fn halved(mut image: Matrix<u8>, times: u32) -> Result<Matrix<u8>> {
    for _ in 0..times {
        let (rows, columns) = (image.dim().0 / 2 * 2, image.dim().1 / 2 * 2);
        let part = |y: usize, x: usize| image.slice(s![y..rows;2, x..columns;2]).cast::<u16>();
        image =
            ((part(0, 0) + part(0, 1) + part(1, 0) + part(1, 1) + 2) >> 2).cast().evaluated()?;
    }
    Ok(image)
}

/// The parts of what [`Tracker::send`] sends.
struct Results<'a> {
    pyramid: &'a Pyramid,
    /// The rows and the columns of blocks in the fine copy, and in the coarse one.
    blocks: [(usize, usize); 2],
    costs: [&'a [u32]; 3],
    guesses: [&'a [u32]; 2],
    counts: [&'a [u32]; 2],
}

impl<'a> Results<'a> {
    fn split(all: ArrayView1<'a, u32>, pyramid: &'a Pyramid) -> Self {
        let mut rest = all.to_slice().expect("an outlet's blocks are contiguous");
        let mut take = |len: usize| rest.split_off(..len).expect("every part was sent");
        let blocks = [(pyramid.fine, pyramid.block_side()), (pyramid.coarse, COARSE_BLOCK)]
            .map(|(grid, side)| (grid.shape.0.div_ceil(side), grid.shape.1.div_ceil(side)));
        let [fine, coarse] = blocks.map(|(rows, columns)| rows * columns);
        let costs = [0, 1, 2]
            .map(|k| take([fine, coarse, coarse][k] * (2 * REACHES[k] as usize + 1).pow(2)));
        let guesses = [take(fine), take(fine)];
        let counts = [take(pyramid.luma.shape.0), take(pyramid.luma.shape.1)];
        Self { pyramid, blocks, costs, guesses, counts }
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
        let guess = self.guesses.map(|guesses| f64::from(guesses[i * fine.1 + j] as i32));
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
    fn field(&self, bars: Bars) -> Field {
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
            unit: grid.pitch.im,
        }
    }
}
