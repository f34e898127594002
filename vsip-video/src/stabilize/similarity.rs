//! Shifts, turns and zooms of the picture.
//!
//! A point is a complex number: luma rows down from the frame's centre are its imaginary part, and its real
//! part is in the same unit, so turns stay turns where samples are not square.

use std::ops::Mul;

use vsip::prelude::*;

use crate::Format;

pub type Point = Complex<f64>;

/// The map from `z` to `factor * z + shift`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    pub factor: Complex<f64>,
    pub shift: Point,
}

impl Similarity {
    pub const IDENTITY: Self = Self { factor: Complex::ONE, shift: Complex::ZERO };

    /// From the logarithm of its factor, which is how such maps are averaged.
    pub fn from_log(log_factor: Complex<f64>, shift: Point) -> Self {
        Self { factor: log_factor.exp(), shift }
    }

    pub fn apply(self, point: Point) -> Point {
        self.factor * point + self.shift
    }

    pub fn inverse(self) -> Self {
        Self { factor: self.factor.inv(), shift: -self.shift / self.factor }
    }

    /// Part of the way from the identity to itself.
    pub fn scaled(self, share: f64) -> Self {
        Self::from_log(self.factor.ln() * share, self.shift * share)
    }

    /// The furthest that it moves a point of the frame whose last corner is `corner`.
    pub fn reach(self, corner: Point) -> f64 {
        let corners = [corner, -corner, corner.conj(), -corner.conj()];
        corners.map(|point| (self.apply(point) - point).norm()).into_iter().fold(0.0, f64::max)
    }
}

impl Mul for Similarity {
    type Output = Self;

    /// Applies `first`, and then `self`.
    fn mul(self, first: Self) -> Self {
        Self { factor: self.factor * first.factor, shift: self.apply(first.shift) }
    }
}

/// Where the samples of a plane lie.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The rows and the columns.
    pub shape: (usize, usize),
    first: Point,
    /// The distances between columns and between rows.
    pub pitch: Point,
}

impl Grid {
    pub fn of_luma(format: &Format) -> Self {
        let (shape, pitch) =
            ((format.height, format.width), Point::new(format.sample_aspect(), 1.0));
        let last = Self { shape, first: Point::ZERO, pitch }
            .point(shape.0 as f64 - 1.0, shape.1 as f64 - 1.0);
        Self { shape, first: -last / 2.0, pitch }
    }

    pub fn of_chroma(format: &Format) -> Option<Self> {
        let grid = Self::of_luma(format).every(format.chroma.steps(), format.chroma_origin());
        Some(Self { shape: format.chroma_shape()?, ..grid })
    }

    /// The grid of the means of whole squares of `side` samples.
    pub fn shrunk(self, side: usize) -> Self {
        let middle = (side - 1) as f64 / 2.0;
        Self {
            shape: (self.shape.0 / side, self.shape.1 / side),
            ..self.every((side, side), (middle, middle))
        }
    }

    fn every(self, steps: (usize, usize), origin: (f64, f64)) -> Self {
        let pitch = Point::new(self.pitch.re * steps.1 as f64, self.pitch.im * steps.0 as f64);
        Self { first: self.point(origin.0, origin.1), pitch, ..self }
    }

    pub fn point(&self, row: f64, column: f64) -> Point {
        self.first + Point::new(column * self.pitch.re, row * self.pitch.im)
    }

    /// The row and the column of a point.
    pub fn position(&self, point: Point) -> [f64; 2] {
        let offset = point - self.first;
        [offset.im / self.pitch.im, offset.re / self.pitch.re]
    }

    /// The last sample.
    pub fn corner(&self) -> Point {
        self.point(self.shape.0 as f64 - 1.0, self.shape.1 as f64 - 1.0)
    }

    /// For the row and for the column that `map` takes a sample to: its value at the first sample, and what it
    /// gains with each row and with each column.
    pub fn affine(&self, map: Similarity) -> [[f64; 3]; 2] {
        let at = |row: f64, column: f64| self.position(map.apply(self.point(row, column)));
        let (start, below, beside) = (at(0.0, 0.0), at(1.0, 0.0), at(0.0, 1.0));
        [0, 1].map(|k| [start[k], below[k] - start[k], beside[k] - start[k]])
    }

    /// The row and the column that `map` takes each sample to.
    pub fn positions(&self, map: Similarity) -> [Matrix<f32>; 2] {
        self.affine(map).map(|terms| {
            let [start, down, across] = terms.map(|term| term as f32);
            Vector::ramp(start, down, self.shape.0).insert_axis(Axis(1))
                + Vector::ramp(0.0, across, self.shape.1)
        })
    }
}
