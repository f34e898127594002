//! A batch of random crops, which the device draws and varies by itself.

use std::ops::Range as Places;

use vsip::prelude::*;
use vsip::signal::Random;
use vsip::{Element, Ix4, Result};

use super::dataset::{CHANNELS, Dataset};
use crate::Range;
use crate::curves::{encode, encode_albedo, encode_normal};

/// The shares of the crops in which general weights see no guides, and an albedo alone.
const WITHOUT_GUIDES: f32 = 0.22;
const WITHOUT_NORMALS: f32 = 0.08;
/// The share that are clipped, as an LDR image is.
const CLIPPED: f32 = 0.08;
/// How far the exposure may change, and the balance of the colours.
const EXPOSURE_STOPS: f32 = 1.5;
const BALANCE_STOPS: f32 = 0.3;
/// The uniform numbers that a crop takes.
const DRAWS: usize = 20;

/// The images have the shape `[crops, pixels, channels]`.
pub struct Batch {
    pub inputs: Array<f32, Ix4>,
    /// As light.
    pub targets: Tensor<f32>,
    /// For each crop.
    pub is_clean: Vector<bool>,
}

/// For each crop and channel, as `[crops, 1, channels]`.
fn per_crop<T: Element>(values: &Matrix<T>) -> Tensor<T> {
    values.insert_axis(Axis(1))
}

/// A whole number below `end`.
fn below(
    uniform: Matrix<f32>,
    end: impl vsip::Operand<f64, vsip::Ix2, Elem = f64, Dim = vsip::Ix2>,
) -> Matrix<i64> {
    (uniform.cast::<f64>() * end).cast()
}

impl Dataset {
    /// `count` crops from some of the `examples`. Each is flipped and transposed at random, its channels are
    /// shuffled, and its exposure changes.
    pub(super) fn crops(
        &self,
        examples: &Places<usize>,
        count: usize,
        side: usize,
        seed: u64,
    ) -> Result<Batch> {
        let (inputs, is_general, curve) = self.purpose;
        let (uniform, mut used) =
            (Random::new(seed).uniform::<f32, _>((count, DRAWS)).evaluated()?, 0);
        let mut draw = |len: usize| {
            used += len;
            uniform.slice(s![.., used - len..used])
        };
        let example = below(draw(1), examples.len() as f64) + examples.start as i64;
        let [start, height, width, guides, is_clean] =
            self.columns.each_ref().map(|column| column.gather_with(Axis(0), &example, Pad::Edge));

        let last = side as i64 - 1;
        let [(top, down), (left, across)] =
            [(&height, width.clone()), (&width, Matrix::ones((count, 1)))].map(|(len, step)| {
                let (first, is_flipped) =
                    (below(draw(1), (len - last).cast::<f64>()), draw(1).lt(0.5));
                (is_flipped.select(&first + last, &first) * &step, is_flipped.select(-&step, &step))
            });
        let is_transposed = draw(1).lt(0.5);
        let steps = (is_transposed.select(&across, &down), is_transposed.select(&down, &across));
        let (row_step, column_step) = (steps.0 * CHANNELS as i64, steps.1 * CHANNELS as i64);
        let corner = (start + top + left) * CHANNELS as i64;
        // The offsets of the three channels of a colour, and of a normal, in any of their six orders.
        let [colors, axes] = [(); 2].map(|()| {
            (below(draw(1), 3.0) + (below(draw(1), 2.0) + 1) * Vector::ramp(0_i64, 1, 3)) % 3
                + &corner
        });
        let signs = draw(3).lt(0.5).select(-1.0_f32, 1.0);
        let stops = (draw(1) * 2.0 - 1.0) * EXPOSURE_STOPS + (draw(3) * 2.0 - 1.0) * BALANCE_STOPS;
        let gains = (stops * if curve == Range::Hdr { 1.0 } else { 0.0 }).exp2();
        let (mode, generality) = (draw(1), f32::from(is_general));
        let [has_albedo, has_normal] = [(1, WITHOUT_GUIDES), (2, WITHOUT_GUIDES + WITHOUT_NORMALS)]
            .map(|(needed, share)| guides.ge(needed) & mode.ge(share * generality));
        let is_clipped = draw(1).lt(if curve == Range::Hdr { CLIPPED * generality } else { 1.0 });
        let clip = if curve == Range::Hdr {
            (draw(1) * 3.0 - 1.0).exp2()
        } else {
            Matrix::ones((count, 1))
        };
        let (white, is_clean) = (is_clipped.select(clip, f32::MAX), is_clean.ne(0).flatten());
        vsip::eval(&[
            &row_step,
            &column_step,
            &colors,
            &axes,
            &signs,
            &gains,
            &has_albedo,
            &has_normal,
            &white,
            &is_clean,
        ])?;

        let ramp = Vector::ramp(0_i64, 1, side);
        let places =
            (row_step * &ramp).insert_axis(Axis(2)) + (column_step * &ramp).insert_axis(Axis(1));
        let image = |first: i64, order: &Matrix<i64>| {
            let indices = places.reshape((count, side * side, 1)) + per_crop(order) + first;
            self.pixels.gather_with(Axis(0), &indices, Pad::Edge).cast::<f32>()
        };
        let light = |first: i64| {
            (image(first, &colors) * per_crop(&gains)).relu().minimum(per_crop(&white))
        };
        let images = [
            encode(&light(0), curve),
            per_crop(&has_albedo).select(encode_albedo(&image(3, &colors)), 0.0),
            per_crop(&has_normal).select(encode_normal(&(image(6, &axes) * per_crop(&signs))), 0.0),
        ];
        let (images, targets) = (Vec::from(&images[..=inputs as usize]), light(9));
        // A join would compute each of its parts for every channel.
        vsip::eval(&[&images, &targets])?;
        let inputs = concatenate(Axis(2), &images).reshape((count, side, side, inputs.channels()));
        Ok(Batch { inputs, targets, is_clean })
    }
}
