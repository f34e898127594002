//! The motion of a frame's blocks.

use super::rim::Shading;
use super::similarity::{Point, Similarity};

/// A movement by this share of a sample may be an error of measurement.
pub const NOISE: f64 = 0.25;

/// Where the middle of a block was in the frame before.
pub struct Flow {
    pub from: Point,
    pub to: Point,
    /// The direction, of length 1, in which `to` is best known.
    pub normal: Point,
    /// How well it is known that way and at right angles, from 0 to 1. An edge says nothing along itself.
    pub certainty: [f64; 2],
    /// The length that its errors scale with: a fine sample, or more if only its shading was matched.
    pub unit: f64,
    /// Where it lies between the bars, from 0 for the top left block to 1 + j for the bottom right.
    pub in_picture: Point,
    /// The [`background_prior`] there.
    pub prior: f64,
    /// The numbers of the block, and of the block of the frame before that `to` lies in.
    pub block: usize,
    pub origin: usize,
}

impl Flow {
    /// The part of a movement that this block can show.
    pub fn visible(&self, movement: Point) -> Point {
        let turned = movement * self.normal.conj();
        Point::new(turned.re, turned.im * (self.certainty[1] / self.certainty[0]).sqrt())
            * self.normal
    }

    /// How far `motion` misses it, squared, in the directions that are known.
    pub fn miss(&self, motion: Similarity) -> f64 {
        let error = (motion.apply(self.from) - self.to) * self.normal.conj();
        error.re * error.re + error.im * error.im * self.certainty[1] / self.certainty[0]
    }

    /// The square of a movement that may be an error of measurement.
    pub fn noise(&self) -> f64 {
        (NOISE * self.unit).powi(2)
    }

    /// From 0 to 1, how surely it moved. A block that stays in place may be an overlay, or noise from compression.
    pub fn mobility(&self) -> f64 {
        let step = self.visible(self.to - self.from).norm_sqr();
        step / (step + self.noise())
    }

    pub fn vote(&self) -> f64 {
        (self.certainty[0] + self.certainty[1]) / 2.0
    }
}

/// The blocks of a frame that have been found.
pub struct Field {
    pub flows: Vec<Flow>,
    /// How many it has, and how many to a row.
    pub blocks: usize,
    pub columns: usize,
    /// The size of a fine sample.
    pub unit: f64,
    pub shading: Shading,
}

/// How likely a part of the picture is to be background, up to 1. Subjects and captions are mostly in the middle and
/// at the bottom.
pub fn background_prior(in_picture: Point) -> f64 {
    let outwards = (2.0 * in_picture.re - 1.0).abs().max(1.0 - 2.0 * in_picture.im);
    0.2 + 0.8 * outwards * outwards
}
