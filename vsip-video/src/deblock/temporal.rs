//! The filter across frames: a mean with the two neighbours, moved into place, and with a running mean of the earlier
//! frames, wherever they match.
//!
//! A moving scene falls on the codec's grid differently in each frame, so its errors differ too. In a still one the codec
//! repeats a block for many frames, so only frames from longer ago have other errors.

use vsip::Result;
use vsip::prelude::*;

/// The side of the square in which a match is judged.
const WINDOW: usize = 7;
const NEIGHBOUR: Weighting = Weighting { full: 0.7, in_window: 0.38, floor: 0.026 };
/// The running mean stands for many frames, and must match far better, since it is not moved.
const EARLIER: Weighting = Weighting { full: 1.9, in_window: 4.9, floor: 0.014 };
/// The share of the way to each frame that it goes.
const RATE: f32 = 0.1;
/// How much the squared difference at the sample, in thresholds, lessens a weight.
const AT_SAMPLE: f32 = 0.34;
/// Where there is no detail the window's mean has this weight too, which smooths the bands that blocks leave in a
/// gradient. It has a quarter of that where the detail is `FLAT`.
const SMOOTH_WEIGHT: f32 = 3.0;
const FLAT: f32 = 0.0025;
/// Interpolating at a fraction `t` between samples blurs. This times `t (1 - t)` of the Laplacian makes up for that.
const SHARPENING: f32 = 0.5;

struct Weighting {
    /// The weight of an exact match, beside the frame's own of 1.
    full: f32,
    /// How much the mean of the squared difference in the window, over that of the detail there, lessens it.
    in_window: f32,
    /// What is added to the detail, for the codec's noise.
    floor: f32,
}

/// The running mean of the `earlier` frames, if there are any, and of the next.
pub fn running_mean(earlier: Option<Matrix<f32>>, next: &Matrix<f32>) -> Result<Matrix<f32>> {
    earlier.map_or(Ok(next.clone()), |mean| ((next - &mean) * RATE + mean).evaluated())
}

/// Another frame's luma, and how far down and across each sample lies in it.
pub struct Neighbour<'a> {
    pub luma: &'a Matrix<f32>,
    pub motion: [Matrix<f32>; 2],
}

impl Neighbour<'_> {
    /// Its samples, moved into the place of a frame with this `laplacian`.
    fn moved(&self, laplacian: &Matrix<f32>) -> Matrix<f32> {
        let (Self { luma, motion: [down, across] }, (height, width)) = (self, self.luma.dim());
        let ramp = |len: usize| luma.device().scope(|| Vector::ramp(0.0_f32, 1.0, len));
        let blur = |shifts: &Matrix<f32>| {
            let fraction = shifts - shifts.floor();
            (1.0 - &fraction) * fraction
        };
        luma.bicubic(&(down + ramp(height).insert_axis(Axis(1))), &(across + ramp(width)))
            + (blur(down) + blur(across)) * laplacian * SHARPENING
    }
}

pub struct Blender {
    /// The means down and across the window.
    means: [Matrix<f32>; 2],
}

impl Blender {
    pub fn new() -> Result<Self> {
        let mean = |shape| Matrix::full(shape, (WINDOW as f32).recip()).evaluated();
        Ok(Self { means: [mean((WINDOW, 1))?, mean((1, WINDOW))?] })
    }

    /// The weighted mean of `plane`, its `neighbours` and the [`running_mean`] of the `earlier` frames.
    pub fn apply<'a>(
        &self,
        plane: &Matrix<f32>,
        neighbours: impl Iterator<Item = Neighbour<'a>>,
        earlier: Option<&Matrix<f32>>,
        threshold: f32,
    ) -> Result<Matrix<f32>> {
        let (height, width) = plane.dim();
        let padded =
            plane.pad(Axis(0), (2, 2), Pad::Edge).pad(Axis(1), (2, 2), Pad::Edge).evaluated()?;
        let at = |y: usize, x: usize| padded.slice(s![y..y + height, x..x + width]);
        let laplacian = |reach: usize| {
            let (near, far) = (2 - reach, 2 + reach);
            plane - (at(near, 2) + at(far, 2) + at(2, near) + at(2, far)) * 0.25
        };
        let fine = laplacian(1).evaluated()?;
        let detail = self.mean(laplacian(2).square())? / threshold.powi(2);

        let weight = SMOOTH_WEIGHT / (&detail / FLAT + 1.0).square();
        let smooth = self.mean(plane.clone())?;
        let (mut sum, mut weights) = ((smooth - plane) * &weight, weight + 1.0);
        let others = (neighbours.map(|neighbour| (neighbour.moved(&fine), NEIGHBOUR)))
            .chain(earlier.map(|mean| (mean.clone(), EARLIER)));
        for (other, Weighting { full, in_window, floor }) in others {
            let difference = (other - plane).evaluated()?;
            let mismatch = difference.square() * AT_SAMPLE
                + self.mean(difference.square())? * in_window / (&detail + floor);
            let weight = full / (mismatch / threshold.powi(2) + 1.0).square();
            (sum, weights) = (sum + difference * &weight, weights + weight);
        }
        Ok(plane + sum / weights)
    }

    fn mean(&self, plane: Matrix<f32>) -> Result<Matrix<f32>> {
        let ends = (Mode::Same, Pad::Edge);
        let mean = |plane: Matrix<f32>, taps| plane.try_convolve_2d(taps, ends, ends)?.evaluated();
        self.means.iter().try_fold(plane, mean)
    }
}
