//! Between light and the levels that the networks were trained on.

use vsip::Tensor;

use crate::Range;

/// The perceptually uniform curve is `A y`, then `B y^C + D`, and then `E ln(y + F) + G`.
#[allow(clippy::excessive_precision, reason = "they are as published")]
mod uniform {
    pub const A: f32 = 1_412.837_65;
    pub const B: f32 = 1.645_931_72;
    pub const C: f32 = 0.431_384_981;
    pub const D: f32 = -0.002_941_396_09;
    pub const E: f32 = 0.192_653_254;
    pub const F: f32 = 0.006_260_260_94;
    pub const G: f32 = 0.998_620_152;
    /// Where the pieces meet, as light and as levels.
    pub const LIGHTS: [f32; 2] = [1.579_457_6e-6, 0.032_208_763_1];
    pub const LEVELS: [f32; 2] = [0.002_231_517_11, 0.370_974_749];

    /// The level of the greatest `f16`, which the networks see as 1.
    pub fn top() -> f32 {
        E * (65504.0 + F).ln() + G
    }
}

/// What stands for infinite light after exposure. It is white on any display, yet a lone pixel of it is no
/// worse than a firefly.
const DAZZLING: f32 = 16.0;
/// More light than this counts as infinite, since renderers often store an overflow as the greatest float. The
/// networks go astray so far above their top level, and spread the harm across their whole field.
pub const BRIGHTEST: f32 = 1e12;

/// `image` within `low..=high`, with 0 for NaN.
pub fn confined(image: &Tensor<f32>, low: f32, high: f32) -> Tensor<f32> {
    image.is_nan().select(0.0, image.clamp(low, high))
}

/// The levels for light that has been exposed.
pub fn encode(light: &Tensor<f32>, range: Range) -> Tensor<f32> {
    use uniform::*;
    if range == Range::Ldr {
        let y = confined(light, 0.0, 1.0);
        return y.le(0.003_130_8).select(&y * 12.92, y.pow(1.0 / 2.4) * 1.055 - 0.055);
    }
    let y = light.gt(BRIGHTEST).select(DAZZLING, confined(light, 0.0, BRIGHTEST));
    let curved = y.le(LIGHTS[1]).select(y.pow(C) * B + D, (&y + F).ln() * E + G);
    y.le(LIGHTS[0]).select(&y * A, curved) / top()
}

/// The channels for an albedo.
pub fn encode_albedo(albedo: &Tensor<f32>) -> Tensor<f32> {
    confined(albedo, 0.0, 1.0)
}

/// The channels for normals.
pub fn encode_normal(normal: &Tensor<f32>) -> Tensor<f32> {
    confined(normal, -1.0, 1.0) * 0.5 + 0.5
}

/// Undoes [`encode`], for any levels.
pub fn decode(levels: &Tensor<f32>, range: Range) -> Tensor<f32> {
    use uniform::*;
    if range == Range::Ldr {
        let x = confined(levels, 0.0, 1.0);
        return x.le(0.040_45).select(&x / 12.92, ((&x + 0.055) / 1.055).pow(2.4)).minimum(1.0);
    }
    let x = confined(levels, 0.0, f32::MAX) * top();
    let curved = x.le(LEVELS[1]).select(((&x - D) / B).pow(1.0 / C), ((&x - G) / E).exp() - F);
    x.le(LEVELS[0]).select(&x / A, curved)
}
