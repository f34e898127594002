//! The filter across frames: a mean with the two neighbours, moved into place, wherever they match.
//!
//! A moving scene falls on the codec's grid differently in each frame, so its errors differ too.

use vsip::Result;
use vsip::prelude::*;

/// The side of the square in which a match is judged.
const WINDOW: usize = 7;
/// The weight of a neighbour that matches exactly, beside the frame's own of 1.
const WEIGHT: f32 = 0.7;
/// What lessens it: the squared difference at the sample, in thresholds, and its mean in the window over that of the
/// detail there. A floor under the detail stands for the codec's noise.
const AT_SAMPLE: f32 = 0.34;
const IN_WINDOW: f32 = 0.38;
const DETAIL_FLOOR: f32 = 0.026;
/// Where there is no detail the window's mean has this weight too, which smooths the bands that blocks leave in a
/// gradient. It has a quarter of that where the detail is `FLAT`.
const SMOOTH_WEIGHT: f32 = 3.0;
const FLAT: f32 = 0.0025;

/// Samples of `plane` that are this far down and across.
pub fn moved(plane: &Matrix<f32>, [down, across]: [Matrix<f32>; 2]) -> Matrix<f32> {
    let ramp = |len: usize| plane.device().scope(|| Vector::ramp(0.0_f32, 1.0, len));
    plane.bicubic(
        &(down + ramp(plane.dim().0).insert_axis(Axis(1))),
        &(across + ramp(plane.dim().1)),
    )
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

    /// The weighted mean of `plane` and its `neighbours`, which have been [`moved`] into its place.
    pub fn apply(
        &self,
        plane: &Matrix<f32>,
        neighbours: Vec<Matrix<f32>>,
        threshold: f32,
    ) -> Result<Matrix<f32>> {
        let (height, width) = plane.dim();
        let padded =
            plane.pad(Axis(0), (2, 2), Pad::Edge).pad(Axis(1), (2, 2), Pad::Edge).evaluated()?;
        let at = |y: usize, x: usize| padded.slice(s![y..y + height, x..x + width]);
        let laplacian = plane - (at(0, 2) + at(4, 2) + at(2, 0) + at(2, 4)) * 0.25;
        let detail = self.mean(laplacian.square())? / threshold.powi(2);

        let weight = SMOOTH_WEIGHT / (&detail / FLAT + 1.0).square();
        let smooth = self.mean(plane.clone())?;
        let (mut sum, mut weights) = ((smooth - plane) * &weight, weight + 1.0);
        for neighbour in neighbours {
            let difference = (neighbour - plane).evaluated()?;
            let mismatch = difference.square() * AT_SAMPLE
                + self.mean(difference.square())? * IN_WINDOW / (&detail + DETAIL_FLOOR);
            let weight = WEIGHT / (mismatch / threshold.powi(2) + 1.0).square();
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
