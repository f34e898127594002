//! The table that turns hues near those of skin towards them.

use std::ops::RangeInclusive;

use vsip::ndarray::{Array4, aview1, s};
use vsip::{Complex, Result};

use super::SkinTable;

use crate::levels::linear_step;

const LAYERS: usize = 17;
const POINTS: usize = 129;

/// Dark skin is redder: from one lightness to another, the range gains this many degrees at its low end.
const REDDER: ([f32; 2], f32) = ([0.375, 0.25], 12.0);
/// Very light skin is yellower, and the high end gains likewise.
const YELLOWER: ([f32; 2], f32) = ([0.79, 0.905], 17.0);

/// The share of its distance from the range that a near hue is turned. The rest keeps hues in their order.
const PULL: f32 = 0.92;
/// The distances in degrees at which the turn is greatest, and at which it has faded out.
const REACH: [f32; 2] = [14.0, 45.0];
/// The levels from grey over which the turn fades in.
const GREYISH: [f32; 2] = [3.0, 7.0];
/// The levels from grey over which it fades out, as no skin is so vivid.
const VIVID: [f32; 2] = [34.0, 56.0];

impl SkinTable {
    /// The hues of mid-toned skin that [`SkinTable::default`] leaves alone, in degrees from +Cb towards +Cr.
    pub const HUES: RangeInclusive<f64> = 110.0..=150.0;

    /// A table that turns near hues towards a range of them between 90 and 180 degrees.
    pub fn towards(hues: RangeInclusive<f64>) -> Result<Self> {
        let (low, high) = hues.into_inner();
        if !(90.0 <= low && low <= high && high <= 180.0) {
            fail!(
                InvalidArgument,
                "the hues of skin rise from 90 degrees to at most 180, not from {low} to {high}"
            );
        }
        let mut shifts = Array4::zeros((LAYERS, POINTS, POINTS, 2));
        let level = |point: usize| (256 * point / (POINTS - 1)) as f32 - 128.0;
        for (row, column) in vsip::ndarray::indices((POINTS, POINTS)) {
            let colour = Complex::new(level(row), level(column));
            let weight = fade(colour.norm(), GREYISH) * (1.0 - fade(colour.norm(), VIVID));
            for layer in (0..LAYERS).take_while(|_| weight > 0.0) {
                let gained = |(span, degrees)| {
                    degrees * linear_step(layer as f32 / (LAYERS - 1) as f32, span)
                };
                let range = [low as f32 - gained(REDDER), high as f32 + gained(YELLOWER)];
                let shift =
                    colour * (Complex::cis((weight * turn(colour, range)).to_radians()) - 1.0);
                shifts.slice_mut(s![layer, row, column, ..]).assign(&aview1(&[shift.re, shift.im]));
            }
        }
        Ok(Self(shifts))
    }
}

impl Default for SkinTable {
    fn default() -> Self {
        Self::towards(Self::HUES).expect("those hues are allowed")
    }
}

/// The degrees by which a colour is turned towards a range of hues.
fn turn(colour: Complex<f32>, [low, high]: [f32; 2]) -> f32 {
    let hue = colour.arg().to_degrees().rem_euclid(360.0);
    let way = hue.clamp(low, high) - hue;
    PULL * way.clamp(-REACH[0], REACH[0]) * (1.0 - fade(way.abs(), REACH))
}

/// [`linear_step`], with no corners.
fn fade(value: f32, span: [f32; 2]) -> f32 {
    let progress = linear_step(value, span);
    progress * progress * (3.0 - 2.0 * progress)
}
