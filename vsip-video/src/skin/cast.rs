//! Whether the skin in a frame is plainly too red or too yellow, and turning it back.
//!
//! No colour is skin alone: a face that is too yellow has the colour of sand. So a frame is corrected only if its
//! colours that could be skin are off as a whole, and are shaded and shaped as a face is. Each pair of limits is
//! where a test fails and where it passes. Every result is a pair: for a red cast, and for a yellow one.

use vsip::ndarray::Array2;
use vsip::prelude::*;

use crate::levels::{Levels, all_of, progress};
use crate::scene::{Planes, Samples, gradient};
use crate::{Component, Format};

/// The hues between which the faces in photographs lie.
const EDGES: [f32; 2] = [109.0, 146.0];
/// The way out of that range at each edge.
const OUTWARDS: [f32; 2] = [-1.0, 1.0];
/// The degrees beyond an edge up to which a colour may be skin with a cast.
const REACH: f32 = 40.0;
/// How many degrees inside its edge a face is brought.
const INSIDE: f32 = 14.0;
const MAX_TURN: f32 = 40.0;

/// The off colours are on average this many degrees beyond their edge. Rosy faces, wood and sand are nearer.
const PLAINLY_OFF: [f32; 2] = [8.5, 11.5];
/// They cover this share of the frame.
const LARGE: [f32; 2] = [0.008, 0.014];
/// Right skin covers under this share of what they do. Otherwise they are lips, hair, clothes or a background.
const NO_RIGHT_SKIN: [f32; 2] = [0.35, 0.2];
/// So do colours that are further off, into which the colours of plants run on.
const NOTHING_BEYOND: [f32; 2] = [0.36, 0.24];
/// This share of them is smooth. Leaves and stones are not.
const SMOOTH: [f32; 2] = [0.27, 0.34];
/// The standard deviation of their lightness is this share of its mean, however dark they are. That of paint is less.
const SHADED: [f32; 2] = [0.05, 0.08];
/// They are on average within this many levels of grey. Flowers and dyes are further.
const MUTED: [f32; 2] = [42.0, 38.0];
/// Their density at the frame's top and sides, over that in all of it, times the square of their width over their
/// height, is under this. Faces are upright or clear of the edges, while ground, sky and walls run across the frame.
const BOUNDED: [f32; 2] = [1.1, 0.9];
/// Added to that density, so that black bars do not hide a wide band.
const MIN_DENSITY: f32 = 0.05;
/// The share of the frame's width or height that each of those edges takes.
const RIM: f32 = 0.05;

/// A sample is smooth if its neighbours below and to the right differ by under this share of its lightness, in all.
const EVEN: [f32; 2] = [0.2, 0.1];
/// Those neighbours are about this share of the frame's side away.
const NEIGHBOUR: f64 = 1.0 / 400.0;

/// A colour is turned only if its levels from grey, over its lightness, are this many.
const NOT_PALE: [f32; 2] = [12.0, 24.0];
/// And if its levels from grey are fewer than this.
const NOT_VIVID: [f32; 2] = [68.0, 52.0];

/// Where each sample lies. They are stored once, or every frame would take more kernels.
pub struct Places {
    /// From -0.5 at the top to 0.5 at the bottom.
    down: Matrix<f32>,
    across: Matrix<f32>,
    /// Nonzero at the top and the sides, with a mean of 1.
    rim: Matrix<f32>,
}

impl Places {
    pub fn new(samples: &Samples) -> Self {
        let shape = samples.lightness.dim();
        let place = |index: usize, len: usize| (index as f32 + 0.5) / len as f32 - 0.5;
        let down = Array2::from_shape_fn(shape, |(row, _)| place(row, shape.0));
        let across = Array2::from_shape_fn(shape, |(_, column)| place(column, shape.1));
        let rim = Array2::from_shape_fn(shape, |at| {
            let is_rim = down[at] < RIM - 0.5 || across[at].abs() > 0.5 - RIM;
            f32::from(is_rim) / (1.0 - (1.0 - RIM) * (1.0 - 2.0 * RIM))
        });
        Self { down: Matrix::from(&down), across: Matrix::from(&across), rim: Matrix::from(&rim) }
    }
}

/// From 0 to 1, how surely the frame has each cast; and the degrees that would undo it.
pub fn measure<T: Component>(
    format: &Format,
    planes: &Planes<T>,
    samples: &Samples,
    places: &Places,
) -> (Vector<f32>, Vector<f32>) {
    let Samples { lightness, colour: [cb, cr], .. } = samples;
    let distance = (cb.square() + cr.square()).sqrt();
    // Cream, concrete and white fur are paler than skin, for their lightness.
    let like_skin = progress(&(&distance - (lightness * 25.0).maximum(13.0)), [-2.0, 2.0])
        * progress(&(&distance - (lightness * 100.0 + 12.0).minimum(52.0)), [2.0, -2.0])
        * progress(lightness, [0.88, 0.82]);
    let smooth = &like_skin * progress(&roughness(format, planes, lightness), EVEN);

    let beyond = beyond_edges(&hue(cb, cr));
    let band = |from: f32, to: f32| {
        progress(&beyond, [from - 2.0, from + 2.0]) * progress(&beyond, [to + 2.0, to - 2.0])
    };
    let count = lightness.len();
    let share = |weights: Tensor<f32>| weights.reshape((2, count)).mean_axis(Axis(1));
    let off = band(2.0, REACH) * &smooth;
    let area = share(off.clone());
    let against_area = |weights: Tensor<f32>| share(weights) / area.maximum(1e-9);
    let degrees = against_area(&off * &beyond);
    let variance = |values: &Matrix<f32>| {
        (against_area(&off * values.square()) - against_area(&off * values).square()).maximum(1e-9)
    };
    let density = against_area(&off * &places.rim);
    let frame_aspect = (format.width as f64 * format.sample_aspect() / format.height as f64) as f32;
    let squared_aspect = variance(&places.across) / variance(&places.down) * frame_aspect.powi(2);

    let tests = [
        progress(&degrees, PLAINLY_OFF),
        progress(&area, LARGE),
        progress(&against_area(band(EDGES[0] - EDGES[1], -5.0) * &smooth), NO_RIGHT_SKIN),
        progress(&against_area(band(REACH, REACH + 30.0) * &smooth), NOTHING_BEYOND),
        progress(&(&area / share(band(2.0, REACH) * like_skin).maximum(1e-9)), SMOOTH),
        progress(
            &(variance(lightness).sqrt() / against_area(&off * lightness).maximum(1e-3)),
            SHADED,
        ),
        progress(&against_area(&off * distance), MUTED),
        progress(&((density + MIN_DENSITY) * squared_aspect), BOUNDED),
    ];
    (all_of(tests), (degrees + INSIDE).minimum(MAX_TURN))
}

/// Turns the colours near each cast back by its `degrees`. The turn fades out slowly enough to keep hues in order.
pub fn undo<T: Component>(format: &Format, planes: &Planes<T>, degrees: &Vector<f32>) -> Tensor<T> {
    let (levels, (down, across)) = (Levels::of(format), format.chroma.steps());
    let lightness = levels.lightness(&planes[0].slice(s![0, ..;down, ..;across]).cast());
    let colour = planes[1].cast::<f32>() - levels.grey;
    let [cb, cr] = [0, 1].map(|plane| colour.index_axis(Axis(0), plane));
    let distance = (cb.square() + cr.square()).sqrt() * levels.chroma_unit.recip();
    let hue = hue(&cb, &cr);
    let [red, yellow] = [0, 1].map(|side| {
        let beyond = (&hue - EDGES[side]) * OUTWARDS[side];
        progress(&beyond, [-1.25 * MAX_TURN, 0.0])
            * progress(&beyond, [REACH + 25.0, REACH])
            * degrees.slice(s![side..=side])
    });
    let weight =
        progress(&(&distance / lightness.maximum(0.3)), NOT_PALE) * progress(&distance, NOT_VIVID);
    let angle = (red - yellow) * weight * 1_f32.to_radians();
    let turned = colour.slice(s![..;-1, .., ..]) * Vector::ramp(-1.0, 2.0, 2).reshape((2, 1, 1));
    levels.rounded(colour * angle.cos() + turned * angle.sin() + levels.grey)
}

/// In degrees from +Cb towards +Cr. It wraps round opposite skin.
fn hue(cb: &Matrix<f32>, cr: &Matrix<f32>) -> Matrix<f32> {
    (-cb - cr).atan2(cr - cb) * 1_f32.to_degrees() + 135.0
}

/// How many degrees each hue is beyond the red edge, and beyond the yellow one.
fn beyond_edges(hue: &Matrix<f32>) -> Tensor<f32> {
    let pair = |[red, yellow]: [f32; 2]| Vector::ramp(red, yellow - red, 2).reshape((2, 1, 1));
    (hue - pair(EDGES)) * pair(OUTWARDS)
}

fn roughness<T: Component>(
    format: &Format,
    planes: &Planes<T>,
    lightness: &Matrix<f32>,
) -> Matrix<f32> {
    let gap = (((format.width * format.height) as f64).sqrt() * NEIGHBOUR).ceil() as usize;
    let whole = Levels::of(format).lightness(&planes[0].index_axis(Axis(0), 0).cast());
    let step = Samples::step(format);
    gradient(&whole, gap).slice(s![..;step, ..;step]) / lightness.maximum(0.05)
}
