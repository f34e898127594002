//! How far a network's levels are from their targets. Both have the shape `[crops, pixels, 3]`.

use vsip::prelude::*;

use super::crops::Batch;
use crate::Range;
use crate::curves::{decode, encode};

/// The weight of the error on a display, beside that of the levels.
const DISPLAY_WEIGHT: f32 = 0.5;
/// Light below this counts as dark in a relative error.
const DARK: f32 = 0.05;
/// The most that one firefly in a noisy target may pull, as a multiple of the result.
const MAX_RELATIVE_ERROR: f32 = 1000.0;
/// Brings a relative error to about the size of the other losses' gradients.
const RELATIVE_WEIGHT: f32 = 0.5;

/// The mean of each crop.
fn means(values: &Tensor<f32>) -> Vector<f32> {
    values.reshape((values.dim().0, values.dim().1 * 3)).mean_axis(Axis(1))
}

/// The light for some levels. Beyond 1.5 the curve is so steep that its gradient could overflow.
fn light(levels: &Tensor<f32>, curve: Range) -> Tensor<f32> {
    decode(&levels.minimum(1.5), curve)
}

/// The root mean square error of each crop on an sRGB display.
pub fn display_errors(levels: &Tensor<f32>, targets: &Tensor<f32>, curve: Range) -> Vector<f32> {
    let errors = encode(&light(levels, curve), Range::Ldr) - encode(targets, Range::Ldr);
    (means(&errors.square()) + 1e-8).sqrt()
}

/// The mean over the crops.
///
/// Against a clean target it is the absolute error of the levels, which reaches every brightness, and the error on a
/// display. Against a noisy one those would find a median, which is too dark. There the gradient is the error of the
/// light over the result, whose mean is 0 where the result is the mean of the targets, as in Lehtinen's Noise2Noise.
pub fn loss(levels: &Tensor<f32>, batch: &Batch, curve: Range) -> Scalar<f32> {
    let Batch { targets, is_clean, .. } = batch;
    let absolute = means(&(levels - encode(targets, curve)).abs());
    let clean = absolute + display_errors(levels, targets, curve) * DISPLAY_WEIGHT;

    let (held, result) = (levels.detach(), light(&levels.detach(), curve));
    let relative = ((&result - targets) / (result + DARK)).maximum(-MAX_RELATIVE_ERROR);
    let noisy = means(&(levels - held + relative).square()) * RELATIVE_WEIGHT;
    is_clean.select(clean, noisy).mean()
}
