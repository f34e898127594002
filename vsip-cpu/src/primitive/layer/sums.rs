//! The multiply-add loop of a layer. Vectors hold outputs, and each sample is broadcast to them.

use vsip_core::primitive::Channels;

use crate::LINE;
use crate::vector::{Vector, VectorRoutine};

/// Every instruction set works on a number of pixels at once that divides this.
pub const PATCH: usize = 12;

/// Some features under a row of outputs, and their list of weights. Pitches are in samples.
#[derive(Clone, Copy)]
pub struct Terms {
    /// What the first tap of the first output meets. A pixel is one step of channels.
    pub first: *const f32,
    pub line_pitch: usize,
    pub step_pitch: usize,
    pub channels: usize,
    /// Along each axis.
    pub taps: usize,
    pub weights: *const f32,
}

/// One group of outputs for a row of pixels, which is rounded up to whole patches.
#[derive(Clone, Copy)]
pub struct Row {
    pub sums: *mut f32,
    pub sum_pitch: usize,
    pub pixels: usize,
    pub group: usize,
    pub bias: *const f32,
    /// The features with one pixel for each output.
    pub near: Terms,
    /// The features in which consecutive outputs start two pixels apart.
    pub spread: Option<Terms>,
}

pub struct Sums;

impl Sums {
    /// Makes the row in patches of `P` pixels and `N` vectors.
    #[inline(always)]
    unsafe fn compute_sums<V: Vector<f32>, const P: usize, const N: usize>(row: Row) {
        for output in (0..row.group).step_by(N * V::LANES) {
            for pixel in (0..row.pixels).step_by(P) {
                // SAFETY: the row has these outputs, and room for whole patches.
                unsafe {
                    let mut sums = [Self::load::<V, N>(row.bias.add(output)); P];
                    Self::add::<V, P, N, 1>(&mut sums, row.near, row.group, (pixel, output));
                    if let Some(spread) = row.spread {
                        Self::add::<V, P, N, 2>(&mut sums, spread, row.group, (pixel, output));
                    }
                    for (k, sums) in sums.into_iter().enumerate() {
                        let target = row.sums.add((pixel + k) * row.sum_pitch + output);
                        for (vector, sum) in sums.into_iter().enumerate() {
                            sum.store(target.add(vector * V::LANES));
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn load<V: Vector<f32>, const N: usize>(source: *const f32) -> [V; N] {
        // SAFETY: the caller promises these lanes.
        unsafe {
            let mut vectors = [V::splat(0.0); N];
            for (k, vector) in vectors.iter_mut().enumerate() {
                *vector = V::load(source.add(k * V::LANES));
            }
            vectors
        }
    }

    #[inline(always)]
    unsafe fn add<V: Vector<f32>, const P: usize, const N: usize, const STRIDE: usize>(
        sums: &mut [[V; N]; P],
        terms: Terms,
        group: usize,
        (pixel, output): (usize, usize),
    ) {
        const STEP: usize = Channels::STEP;
        let mut block = terms.weights.wrapping_add(output);
        for step in 0..terms.channels.div_ceil(STEP) {
            let inputs = STEP.min(terms.channels - step * STEP);
            for across in 0..terms.taps {
                for down in 0..terms.taps {
                    let line = step * terms.step_pitch + down * terms.line_pitch;
                    let samples = terms.first.wrapping_add(line + (STRIDE * pixel + across) * STEP);
                    for input in 0..inputs {
                        // SAFETY: the window has a pixel for each tap of each sum, and the list a
                        // block.
                        unsafe {
                            let weights = Self::load::<V, N>(block.add(input * group));
                            for (k, sums) in sums.iter_mut().enumerate() {
                                let sample = V::splat(*samples.add(STRIDE * k * STEP + input));
                                for (sum, weight) in sums.iter_mut().zip(weights) {
                                    *sum = weight.accumulate(sample, *sum);
                                }
                            }
                        }
                    }
                    block = block.wrapping_add(STEP * group);
                }
            }
        }
    }
}

impl VectorRoutine<f32> for Sums {
    type Arguments = Row;

    #[inline(always)]
    unsafe fn run<V: Vector<f32>>(row: Row) {
        // SAFETY: the caller's promise is the function's, and each shape of patch divides a group.
        unsafe {
            // The widest vectors come with twice as many registers.
            if const { size_of::<V>() < LINE } {
                Self::compute_sums::<V, { PATCH / 2 }, 2>(row);
            } else if row.group == V::LANES {
                Self::compute_sums::<V, PATCH, 1>(row);
            } else {
                Self::compute_sums::<V, PATCH, 2>(row);
            }
        }
    }
}
