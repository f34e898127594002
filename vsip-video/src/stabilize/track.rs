//! Measures how the blocks of each frame have moved since the last.
//!
//! A wide search on a small copy of the frame guesses each block's shift. A narrow one on a larger copy gives
//! the sums round that guess, between which the host finds the least. Both match band-passed detail. Blocks with
//! none, as in a blurred background, are matched by their shading in the small copy.

use vsip::image::BlockSearch;
use vsip::ndarray::Array2;
use vsip::prelude::*;
use vsip::stream::Outlet;
use vsip::{Ix1, Result};

use super::bars::{self, Bars};
use super::field::Field;
use super::means::centred;
use super::pyramid::{COARSE_BLOCK, Pyramid};
use super::results::{REACHES, Results};
use crate::downscale::halved;
use crate::{Component, Frame};

/// How far a block of the smaller copy is sought.
const COARSE_REACH: i32 = 24;
/// Detail of this many levels is half as strong as the strongest, so that faint texture counts too.
const HALF_STRENGTH: f32 = 4.0;
/// Overlays are sought in the detail of the colour where that is this strong, with this share of the luma's.
const MIN_COLOUR: [f32; 2] = [40.0, 0.5];

pub struct Tracker {
    pyramid: Pyramid,
    band_pass: Matrix<f32>,
    /// The last frame's fine and coarse detail, and its coarse copy.
    previous: Option<[Matrix<u8>; 3]>,
    /// The bars of the last frame that was received.
    bars: Option<Bars>,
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
        Self { pyramid, band_pass, previous: None, bars: None, results: Outlet::new() }
    }

    /// Starts to measure the motion from `frame` to the one before, if there was one. Gives the fine detail
    /// in which overlays are sought.
    pub fn send<T: Component>(&mut self, frame: &Frame<T>) -> Result<Matrix<u8>> {
        self.band_pass = self.band_pass.to_device(&frame.luma().device());
        let fine = halved(frame.luma_bytes(), self.pyramid.halvings[0])?;
        let shading = halved(fine.clone(), self.pyramid.halvings[1])?;
        let images: Vec<Matrix<f32>> =
            std::iter::once(fine.cast()).chain(self.colour(frame)).collect();
        let details = self.detail(stack(Axis(0), &images))?;
        let coarse = self.detail(shading.cast().insert_axis(Axis(0)))?;
        let [fine, coarse] = [&details, &coarse].map(|details| details.index_axis(Axis(0), 0));
        let Some([old_fine, old_coarse, old_shading]) =
            self.previous.replace([fine.clone(), coarse.clone(), shading.clone()])
        else {
            return Ok(merged(&details));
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
            (down * 0x1_0000 + (across & 0xffff)).flatten().cast(),
            shading.flatten().cast(),
            row_counts,
            column_counts,
        ];
        self.results.send(&vsip::try_concatenate(Axis(0), &parts)?)?;
        Ok(merged(&details))
    }

    /// The oldest result that has been started. Unless it `waits`, it leaves the latest on their way.
    pub fn receive(&mut self, waits: bool) -> Result<Option<(Field, Bars)>> {
        let results = if waits { self.results.receive()? } else { self.results.receive_due()? };
        Ok(results.map(|results| {
            let results = Results::split(results, &self.pyramid);
            let bars = Bars::find(results.counts);
            let lasting = bars.shared_with(self.bars.replace(bars).unwrap_or(bars));
            (results.field(lasting), bars)
        }))
    }

    /// Keeps the texture of images, about a level of 128, and drops their noise and their brightness, which may flicker.
    fn detail(&self, images: Tensor<f32>) -> Result<Tensor<u8>> {
        let ends = (Mode::Same, Pad::Edge);
        let band = images.try_convolve_2d(&self.band_pass, ends, ends)?;
        (&band * 127.0 / (band.abs() + 25.0 * 16.0 * HALF_STRENGTH) + 128.5).cast().evaluated()
    }

    /// A mix of the chroma planes at each fine sample. It tells every primary and secondary colour from grey.
    fn colour<T: Component>(&self, frame: &Frame<T>) -> Option<Matrix<f32>> {
        let (chroma, format) = (frame.chroma()?, frame.format());
        let ((rows, columns), (down, across)) = (self.pyramid.fine.shape, format.chroma.steps());
        // The nearest samples, as views, which cost no kernel.
        let pitch = 1_usize << self.pyramid.halvings[0];
        let skips = [down, across].map(|step| pitch.div_ceil(step) as isize);
        let times = [down, across].map(|step| step.div_ceil(pitch));
        let [blue, red] = [0, 1].map(|plane| {
            let plane = chroma.index_axis(Axis(0), plane).slice(s![..;skips[0], ..;skips[1]]);
            let (height, width) = plane.dim();
            let repeated =
                plane.reshape((height, 1, width, 1)).broadcast((height, times[0], width, times[1]));
            let plane = repeated
                .reshape((height * times[0], width * times[1]))
                .slice(s![..rows, ..columns]);
            (plane.cast::<u16>() >> (format.depth - 8) as u16).cast::<f32>()
        });
        Some(red - blue * 0.5)
    }
}

/// The luma's detail, with the bold edges of the colour's if there is that, since an overlay may be as bright as the scene.
fn merged(details: &Tensor<u8>) -> Matrix<u8> {
    let [luma, colour] = [0, details.dim().0 - 1].map(|k| details.index_axis(Axis(0), k));
    let least = centred(&luma).abs() * MIN_COLOUR[1] + MIN_COLOUR[0];
    centred(&colour).abs().gt(least).select(colour, luma)
}
