//! The tone curve, and how it is applied to colours.

use vsip::Result;
use vsip::prelude::*;

use super::histogram::LEVELS;
use crate::levels::{Levels, colour_differences};
use crate::{Component, Format, Frame};

/// The slope beyond the stretched range, which keeps what little lies there from being clipped.
const MIN_SLOPE: f32 = 0.125;
/// The width of each rounded corner, as a share of the range that is lacking at its end.
const KNEE: f32 = 0.3;

/// A straight line from the darkest level of a hazy picture to its lightest, with a toe and a shoulder.
pub struct Curve {
    /// The lightness that the picture lacks above black, in an array of one.
    low: Vector<f32>,
    /// And below white.
    high: Vector<f32>,
    strength: f32,
}

impl Curve {
    /// For a picture that lacks so many [`LEVELS`] at each end.
    pub fn new(lacking: &Vector<f32>, strength: f32) -> Self {
        let [low, high] = [0, 1].map(|end| lacking.slice(s![end..=end]) * LEVELS.recip());
        Self { low, high, strength }
    }

    /// What it adds to each lightness, which is 0 from black down and from white up.
    fn lift(&self, lightness: &Matrix<f32>) -> Matrix<f32> {
        let (Self { low, high, strength }, lightness) = (self, lightness.clamp(0.0, 1.0));
        let line = (&lightness - low) * (1.0 - low - high).recip();
        let toe = &lightness * MIN_SLOPE;
        let below_white = smooth_maximum(
            1.0 - smooth_maximum(line, &toe, low * KNEE),
            &(MIN_SLOPE - toe),
            high * KNEE,
        );
        (1.0 - below_white - lightness) * *strength
    }

    /// Scales the red, green and blue of each sample alike, as far as takes its luma along the curve or one of them
    /// to its greatest value. That keeps its hue and its saturation.
    pub fn apply<T: Component>(&self, frame: &Frame<T>) -> Result<Frame<T>> {
        let (format, luma) = (frame.format(), frame.luma());
        let levels = Levels::of(&format);
        let span = (levels.white - levels.black) * levels.unit;
        let tone = |samples: Matrix<f32>| -> Matrix<T> {
            levels.rounded(self.lift(&levels.lightness(&samples)) * span + samples)
        };
        // Looking a byte up takes a CPU a third of the time.
        let toned = match format.is_deep() {
            true => tone(luma.cast()),
            false => {
                tone(Vector::ramp(0.0, 1.0, 256).insert_axis(Axis(0))).row(0).gather(Axis(0), luma)
            }
        };
        let Some(chroma) = frame.chroma() else {
            return Frame::new(format, toned, None, frame.alpha().cloned());
        };

        let lightness = levels.lightness(&block_means(&format, luma));
        let colour = chroma.cast::<f32>() - levels.grey;
        let [red, green, blue] =
            colour_differences(&format, &[0, 1].map(|plane| colour.index_axis(Axis(0), plane)));
        let excess = green.maximum(red).maximum(blue) * (224.0 * levels.chroma_unit).recip();
        let above_black = lightness.maximum(span.recip());
        let room = (&above_black + &excess).recip().maximum(1.0);
        let gain = (self.lift(&lightness) / above_black + 1.0).minimum(room);
        let ceiling: Matrix<T> = levels.rounded(levels.white * levels.unit - excess * &gain * span);
        vsip::eval(&[&gain, &ceiling])?;

        let toned = toned.minimum(enlarged(&format, &ceiling).maximum(luma));
        let chroma = levels.rounded(colour * gain + levels.grey);
        Frame::new(format, toned, Some(chroma), frame.alpha().cloned())
    }
}

/// The greater of two lines, with a parabola where they are within `width` of each other.
fn smooth_maximum(one: Matrix<f32>, other: &Matrix<f32>, width: Vector<f32>) -> Matrix<f32> {
    let overlap = (&width - one.abs_diff(other)).maximum(0.0);
    one.maximum(other) + overlap.square() * (width * 4.0).maximum(1e-9).recip()
}

/// The mean of the luma that each chroma sample covers.
fn block_means<T: Component>(format: &Format, luma: &Matrix<T>) -> Matrix<f32> {
    let (down, across) = format.chroma.steps();
    let whole = [(0, down), (1, across)].iter().fold(luma.clone(), |luma, &(axis, step)| {
        let len = luma.shape()[axis];
        luma.pad(Axis(axis), (0, len.next_multiple_of(step) - len), Pad::Edge)
    });
    let corners = (0..down * across)
        .map(|corner| whole.slice(s![corner / across..;down, corner % across..;across]).cast());
    corners.reduce(|sum: Matrix<f32>, corner| sum + corner).expect("a block is not empty")
        * ((down * across) as f32).recip()
}

/// A plane of the chroma's size, with each sample repeated over the luma that it covers.
fn enlarged<T: Component>(format: &Format, plane: &Matrix<T>) -> Matrix<T> {
    let ((rows, columns), (down, across)) = (plane.dim(), format.chroma.steps());
    let blocks = plane.reshape((rows, 1, columns, 1)).broadcast((rows, down, columns, across));
    blocks.reshape((rows * down, columns * across)).slice(s![..format.height, ..format.width])
}
