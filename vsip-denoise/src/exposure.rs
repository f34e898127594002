//! The factor that brings a picture's usual brightness to middle grey.

use vsip::prelude::*;

use crate::Frame;
use crate::curves::BRIGHTEST;

const MIDDLE_GREY: f64 = 0.18;
const LUMINANCE: [f32; 3] = [0.212_671, 0.715_160, 0.072_169];
/// The most rows and columns in a bin.
const BIN: usize = 16;
/// Bins that are no brighter than this are left out.
const DARKNESS: f64 = 1e-8;

/// Middle grey over the geometric mean of the luminance in bins of about 16 x 16 pixels, or 1 if all of them
/// are black. Samples that are negative, NaN or above 10^12 count as 0. It is lazy.
pub fn exposure(frame: &Frame) -> Scalar<f32> {
    let (color, (height, width, _)) = (&frame.color, frame.color.dim());
    let light = color.le(BRIGHTEST).select(color.relu(), 0.0);
    let [red, green, blue] =
        [0, 1, 2].map(|k| (light.index_axis(Axis(2), k) * LUMINANCE[k]).cast::<f64>());
    let [(rows, heights), (columns, widths)] = color.device().scope(|| [height, width].map(bands));

    let strips =
        (red + green + blue).gather_with(Axis(0), &rows, Pad::Constant(0.0)).sum_axis(Axis(1));
    let sums = strips.gather_with(Axis(1), &columns, Pad::Constant(0.0)).sum_axis(Axis(2));
    let means = sums / (heights.insert_axis(Axis(1)) * widths);
    let is_lit = means.gt(DARKNESS);
    let (logarithms, count) = (is_lit.select(means.ln(), 0.0).sum(), is_lit.count().cast::<f64>());
    count.gt(0.0).select((-logarithms / &count).exp() * MIDDLE_GREY, 1.0).cast()
}

/// Cuts a line into bands that are nearly equal. Gives the places in each, followed by some that are out of
/// range, and its length.
fn bands(len: usize) -> (Matrix<usize>, Vector<f64>) {
    let count = len.div_ceil(BIN);
    let [starts, ends] = [0, len].map(|first| Vector::ramp(first, len, count) / count);
    let places = starts.insert_axis(Axis(1)) + Vector::ramp(0, 1, BIN);
    (places.lt(ends.insert_axis(Axis(1))).select(&places, len), (ends - starts).cast())
}
