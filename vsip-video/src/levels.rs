//! What the filters that change levels and colours share.

use vsip::prelude::*;
use vsip::{Dimension, Result};

use crate::{ColorMatrix, Component, Format, Range, Transfer};

/// How a format's samples relate to the levels of 8-bit video.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    /// The samples to one 8-bit level of the same range.
    pub unit: f32,
    /// In those levels.
    pub black: f32,
    /// Likewise.
    pub white: f32,
    /// The chroma sample that has no colour.
    pub grey: f32,
    /// The chroma samples to one 8-bit level of limited range.
    pub chroma_unit: f32,
    peak: f32,
}

impl Levels {
    pub fn of(format: &Format) -> Self {
        let (scale, peak) = ((1 << (format.depth - 8)) as f32, format.peak() as f32);
        let (unit, black, white, chroma_unit) = match format.range {
            Range::Limited => (scale, 16.0, 235.0, scale),
            Range::Full => (peak / 255.0, 0.0, 255.0, peak / 224.0),
        };
        Self { unit, black, white, grey: 128.0 * scale, chroma_unit, peak }
    }

    /// Luma samples, as 0 for black and 1 for white.
    pub fn lightness<D: Dimension>(&self, luma: &Array<f32, D>) -> Array<f32, D> {
        (luma - self.black * self.unit) * ((self.white - self.black) * self.unit).recip()
    }

    /// Chroma samples, as 8-bit levels of limited range away from grey.
    pub fn colourfulness<D: Dimension>(&self, chroma: &Array<f32, D>) -> Array<f32, D> {
        (chroma - self.grey) * self.chroma_unit.recip()
    }

    /// The nearest samples that the format has.
    pub fn rounded<T: Component, D: Dimension>(&self, samples: Array<f32, D>) -> Array<T, D> {
        (samples + 0.5).clamp(0.0, self.peak).cast()
    }
}

/// How far red, green and blue are above the luma, in the units of Cb and Cr.
pub fn colour_differences<D: Dimension>(
    format: &Format,
    [cb, cr]: &[Array<f32, D>; 2],
) -> [Array<f32, D>; 3] {
    let (red, blue): (f32, f32) = match format.matrix {
        ColorMatrix::Bt2020 => (0.2627, 0.0593),
        ColorMatrix::Bt709 => (0.2126, 0.0722),
        // As players guess.
        ColorMatrix::Unspecified if format.height > 576 => (0.2126, 0.0722),
        ColorMatrix::Bt601 | ColorMatrix::Unspecified => (0.299, 0.114),
    };
    let (redder, bluer) = (cr * (2.0 * (1.0 - red)), cb * (2.0 * (1.0 - blue)));
    let green = red + blue - 1.0;
    let greener = &redder * (red / green) + &bluer * (blue / green);
    [redder, greener, bluer]
}

/// 0 as far as `start` and 1 from `end` on, which may be the lower.
pub fn linear_step(value: f32, [start, end]: [f32; 2]) -> f32 {
    ((value - start) / (end - start)).clamp(0.0, 1.0)
}

/// [`linear_step`], on an array.
pub fn progress<D: Dimension>(values: &Array<f32, D>, [start, end]: [f32; 2]) -> Array<f32, D> {
    ((values - start) * (end - start).recip()).clamp(0.0, 1.0)
}

/// The least of the results of tests, each of which is from 0 to 1.
pub fn all_of(tests: impl IntoIterator<Item = Vector<f32>>) -> Vector<f32> {
    tests.into_iter().reduce(|least, test| least.minimum(test)).expect("there is a test")
}

/// Fails for HDR, whose levels and colours `task` would take for those of SDR.
pub fn refuse_hdr(format: &Format, task: &str) -> Result<()> {
    let name = match format.transfer {
        Transfer::Sdr => return Ok(()),
        Transfer::Pq => "PQ",
        Transfer::Hlg => "HLG",
    };
    fail!(
        InvalidArgument,
        "the frames are {name} HDR, and {task} is for SDR only: leave it out, or tone-map them first"
    );
}

pub fn check_strength(strength: f64) -> Result<()> {
    if !(0.0..=1.0).contains(&strength) {
        fail!(InvalidArgument, "the strength is from 0 to 1, not {strength}");
    }
    Ok(())
}
