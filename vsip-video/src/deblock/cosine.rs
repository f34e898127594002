//! The 8-point cosine transform, as array expressions on many blocks at once.
//!
//! Blocks are held as `[row in block, column in block, block]`, with the blocks of all rows and planes end to end.
//! Each step is then arithmetic between long rows, and a shift of the grid is another choice of them.

use std::array::from_fn;
use std::f32::consts::PI;

use vsip::Result;
use vsip::prelude::*;

use super::butterflies::{self, Eight};

/// The side of a block.
pub const SIDE: usize = 8;

/// The orthonormal basis.
fn basis(frequency: usize, index: usize) -> f32 {
    let norm = if frequency == 0 { 0.125_f32.sqrt() } else { 0.5 };
    norm * (PI * (frequency * (2 * index + 1)) as f32 / 16.0).cos()
}

/// A number for each sample or frequency of a block, which broadcasts over the blocks.
pub fn table(entry: impl Fn(usize, usize) -> f32) -> Result<Tensor<f32>> {
    Tensor::from_shape_fn((SIDE, SIDE, 1), |(down, across, _)| entry(down, across))
}

/// How far blocks are moved along one axis, and how many blocks on the next one along that axis is.
#[derive(Clone, Copy, Default)]
pub struct Shift {
    pub samples: usize,
    pub stride: usize,
}

impl Shift {
    /// Puts the samples of moved blocks back in the grid's blocks, from block `stride` on.
    pub fn undo(self, blocks: &Tensor<f32>, axis: Axis) -> Tensor<f32> {
        let (edge, len) = (SIDE - self.samples, blocks.dim().2);
        let from_last = blocks.slice_axis(axis, edge..).slice_axis(Axis(2), ..len - self.stride);
        let own = blocks.slice_axis(axis, ..edge).slice_axis(Axis(2), self.stride..);
        concatenate(axis, &[from_last, own])
    }
}

/// The two-dimensional transform, on one device.
pub struct Dct {
    /// What the butterflies leave out of the basis.
    factors: Tensor<f32>,
}

impl Dct {
    pub fn new() -> Result<Self> {
        let factor = |frequency: usize| basis(frequency.min(SIDE - frequency), 0);
        Ok(Self { factors: table(|v, u| factor(v) * factor(u))? })
    }

    /// The coefficients of blocks that are moved down and across. Blocks that would pass the last mean nothing.
    pub fn forward(&self, blocks: &Tensor<f32>, [down, across]: [Shift; 2]) -> Result<Tensor<f32>> {
        let half = pass(butterflies::forward, blocks, down)?;
        Ok(pass(butterflies::forward, &half, across)? * &self.factors)
    }

    pub fn inverse(&self, coefficients: &Tensor<f32>) -> Result<Tensor<f32>> {
        let half =
            pass(butterflies::transposed, &(coefficients * &self.factors), Shift::default())?;
        pass(butterflies::transposed, &half, Shift::default())
    }
}

/// Transforms axis 0 and swaps it with axis 1. The swap is pending, so the next expression fuses with it.
fn pass(transform: fn(&Eight) -> Eight, blocks: &Tensor<f32>, shift: Shift) -> Result<Tensor<f32>> {
    // The CPU reads flat arrays fastest.
    let (flat, count) = (blocks.flatten().evaluated()?, blocks.dim().2);
    let len = SIDE * count;
    let lines = transform(&from_fn(|k| {
        let index = k + shift.samples;
        let first = index % SIDE * len + index / SIDE * shift.stride;
        flat.slice(s![first..first + len])
    }));
    vsip::eval(&[&lines.to_vec()])?;
    Ok(stack(Axis(1), &lines.map(|line| line.reshape((SIDE, count)))))
}
