//! The 8-point cosine transform, as array expressions on many blocks at once.
//!
//! Blocks are held as `[row in block, column in block, block]`, with the blocks of all rows and planes end to end.
//! Each step is then arithmetic between long rows.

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

    pub fn forward(&self, blocks: &Tensor<f32>) -> Result<Tensor<f32>> {
        Ok(pass(butterflies::forward, &pass(butterflies::forward, blocks)?)? * &self.factors)
    }

    pub fn inverse(&self, coefficients: &Tensor<f32>) -> Result<Tensor<f32>> {
        pass(
            butterflies::transposed,
            &pass(butterflies::transposed, &(coefficients * &self.factors))?,
        )
    }
}

/// Transforms axis 0 and swaps it with axis 1. The swap is pending, so the next expression fuses with it.
fn pass(transform: fn(&Eight) -> Eight, blocks: &Tensor<f32>) -> Result<Tensor<f32>> {
    let count = blocks.dim().2;
    let lines = blocks.reshape((SIDE, SIDE * count)).evaluated()?;
    let lines = transform(&from_fn(|k| lines.row(k)));
    vsip::eval(&[&lines.to_vec()])?;
    Ok(stack(Axis(1), &lines.map(|line| line.reshape((SIDE, count)))))
}
