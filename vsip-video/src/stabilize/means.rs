//! Running means of the frames' detail, in which that of an overlay persists.

use vsip::Result;
use vsip::prelude::*;

use super::bars::{Bars, is_within};
use super::pyramid::Pyramid;
use super::similarity::{Point, Similarity};

/// The weight of each new frame.
const RATE: f32 = 1.0 / 12.0;
/// An overlay's mean detail is this strong, and this many times its mean deviation.
const MIN_STRENGTH: f32 = 20.0;
const MIN_CONSTANCY: f32 = 1.2;
/// This much of it, and this share of it, is not explained by the moving scene.
const MIN_UNEXPLAINED: f32 = 15.0;
const MIN_UNEXPLAINED_SHARE: f32 = 0.6;
/// The fine samples along the picture's sides that are left out. The band-pass filter spreads a line over two more.
pub const MARGIN: usize = 4;

/// Running means at each fine sample.
pub struct Means {
    /// The last frame in them.
    pub frame: usize,
    /// Of the detail, moved along with the scene, so that overlays blur out of it.
    scene: Matrix<f32>,
    /// Of the detail in place, of its distance from that mean, and of its excess over the scene's.
    detail: Matrix<f32>,
    deviation: Matrix<f32>,
    unexplained: Matrix<f32>,
}

impl Means {
    pub fn new(frame: usize, detail: &Matrix<u8>) -> Self {
        let zeros = || Matrix::zeros(detail.dim());
        Self {
            frame,
            scene: centred(detail),
            detail: zeros(),
            deviation: zeros(),
            unexplained: zeros(),
        }
    }

    /// With the detail of the next frame, which `step` takes to the last if that is known. If there are `drifts`,
    /// the scene in each block moves by that much more.
    pub fn next(
        self,
        detail: &Matrix<u8>,
        step: Option<Similarity>,
        drifts: &[Point],
        pyramid: &Pyramid,
    ) -> Result<Self> {
        let detail = centred(detail);
        let expected = step.map_or(detail.clone(), |step| {
            let ([rows, columns], pitch) = (pyramid.fine.positions(step), pyramid.fine.pitch);
            if drifts.is_empty() {
                return self.scene.bicubic(&rows, &columns);
            }
            let down = enlarged(drifts.iter().map(|drift| drift.im / pitch.im), pyramid);
            let across = enlarged(drifts.iter().map(|drift| drift.re / pitch.re), pyramid);
            self.scene.bicubic(&(rows + down), &(columns + across))
        });
        let update = |mean: &Matrix<f32>, value: Matrix<f32>| mean + (value - mean) * RATE;
        let next = Self {
            frame: self.frame + 1,
            deviation: update(&self.deviation, (&detail - &self.detail).abs()),
            unexplained: update(&self.unexplained, &detail - &expected),
            scene: update(&expected, detail.clone()),
            detail: update(&self.detail, detail),
        };
        vsip::eval(&[&next.scene, &next.detail, &next.deviation, &next.unexplained])?;
        Ok(next)
    }

    /// The sign of the detail where it persists, and 0 elsewhere.
    pub fn template(&self, bars: Bars, pyramid: &Pyramid) -> Result<Matrix<i8>> {
        let (strength, sign) = (self.detail.abs(), self.detail.sign());
        let is_constant = strength.gt((&self.deviation * MIN_CONSTANCY).maximum(MIN_STRENGTH));
        let least = (strength * MIN_UNEXPLAINED_SHARE).maximum(MIN_UNEXPLAINED);
        let is_overlay = is_constant & (&self.unexplained * &sign).gt(least);

        // The edges of bars persist too, and so do faint lines along a frame's sides.
        (is_overlay & is_inside(bars, MARGIN, pyramid)).select(sign, 0.0).cast().evaluated()
    }
}

/// The value of its block at each fine sample.
fn enlarged(values: impl Iterator<Item = f64>, pyramid: &Pyramid) -> Matrix<f32> {
    let ((rows, columns), side) = (pyramid.fine.shape, pyramid.block_side());
    let (down, across) = (rows.div_ceil(side), columns.div_ceil(side));
    let blocks = Vector::from(values.map(|value| value as f32).collect::<Vec<_>>());
    let repeated = blocks.reshape((down, 1, across, 1)).broadcast((down, side, across, side));
    repeated.reshape((down * side, across * side)).slice(s![..rows, ..columns])
}

/// Whether each fine sample lies `margin` of them or more inside the picture.
pub fn is_inside(bars: Bars, margin: usize, pyramid: &Pyramid) -> Matrix<bool> {
    let (shape, step) = (pyramid.fine.shape, pyramid.fine.pitch.im as usize);
    let spans = bars.with_bleed().widened(margin * step).spans(&pyramid.luma, (step, step), shape);
    is_within(&spans, shape)
}

/// Detail about 0.
pub fn centred(detail: &Matrix<u8>) -> Matrix<f32> {
    detail.cast::<f32>() - 128.0
}
