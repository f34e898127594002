//! The filter within a frame: shrinkage of shifted cosine transforms, and then a correction on the codec's grid.

use vsip::prelude::*;
use vsip::{Ix4, Result};

use super::cosine::{Dct, SIDE, table};
use super::weights::Weights;
use crate::Component;

/// The rows and the columns by which blocks are moved off the codec's grid.
pub type Shifts = [(usize, usize); 3];
/// Frames take these in turn, so that in a still shot the mean across frames is one over nine shifts. The later are mirror
/// images of the first, which the weights suit as well. None is 4, since the luma's grid tells that of subsampled chroma
/// only to within 4.
pub const SHIFTS: [Shifts; 3] =
    [[(1, 3), (3, 6), (6, 1)], [(7, 5), (5, 2), (2, 7)], [(1, 5), (3, 2), (6, 7)]];
/// The weights of a block's rows, and of its columns. It is least sure of its edges.
const WINDOW: [f32; SIDE] = [0.35, 0.62, 0.87, 1.0, 1.0, 0.87, 0.62, 0.35];
/// A coefficient `c` has the size `|c| / (|c| + KNEE)`. That is below 1, so no picture can make the change large.
const KNEE: f32 = 0.25;
/// The bound on the logarithm of a block's weight.
const MAX_TRUST: f32 = 8.0;

/// How one group of planes is to be filtered.
#[derive(Clone, Copy)]
pub struct Treatment<'a> {
    /// The first row and column at which a block starts.
    pub grid: (usize, usize),
    pub shifts: Shifts,
    /// If the change is to be corrected on that grid: the quantiser's step, in thresholds.
    pub step: Option<f32>,
    /// In the planes' own levels.
    pub threshold: f32,
    pub weights: &'a Weights,
}

/// The filter's tables, on one device.
pub struct Shrinker {
    dct: Dct,
    window: Tensor<f32>,
    /// 0 for the mean, which is kept and has no size, and 1 for the rest.
    is_detail: Tensor<f32>,
}

impl Shrinker {
    pub fn new() -> Result<Self> {
        Ok(Self {
            dct: Dct::new()?,
            window: table(|row, column| WINDOW[row] * WINDOW[column])?,
            is_detail: table(|v, u| f32::from(v + u > 0))?,
        })
    }

    /// Filters an image of whole blocks. The result is [blocks](super::cosine) that start one down and one across, and
    /// those of its last two rows and columns are missing or mean nothing.
    pub fn apply<T: Component>(
        &self,
        image: &Matrix<T>,
        Treatment { shifts, threshold, weights: fitted, step, .. }: Treatment<'_>,
    ) -> Result<Tensor<f32>> {
        let (pitch, flat) = (image.dim().1 / SIDE, image.flatten().evaluated()?);
        let (rows, width) = (image.dim().0 / SIDE - 1, image.dim().1 as isize);
        let count = rows * pitch;
        let blocks = |(down, across): (usize, usize)| {
            let strides = [width, 1, SIDE as isize * width, SIDE as isize];
            flat.strided(down * pitch * SIDE + across, (SIDE, SIDE, rows, pitch), &strides)
        };
        let in_thresholds = |levels: Array<T, Ix4>| -> Result<Tensor<f32>> {
            let samples = (levels.cast::<f32>() * threshold.recip()).evaluated()?;
            Ok(samples.reshape((SIDE, SIDE, samples.len() / SIDE.pow(2))))
        };
        // On a GPU a launch takes longer than its work, and on the CPU more blocks would not stay in cache.
        let together = if image.device().is_cpu() { 1 } else { shifts.len() };
        let mut terms = [Vec::new(), Vec::new()];
        for shifts in shifts.chunks(together) {
            let shifted: Vec<_> = shifts.iter().copied().map(blocks).collect();
            let (samples, weights) =
                self.estimate(&in_thresholds(concatenate(Axis(2), &shifted))?, fitted)?;
            let weights = &self.window * weights;
            let weighted = samples * &weights;
            vsip::eval(&[&weighted, &weights])?;
            for (terms, all) in terms.iter_mut().zip([weighted, weights]) {
                terms.extend(shifts.iter().enumerate().map(|(k, &(down, across))| {
                    let own = all.slice_axis(Axis(2), k * count..(k + 1) * count);
                    unshifted(&unshifted(&own, Axis(1), across, 1), Axis(0), down, pitch)
                }));
            }
        }
        let [sums, weights] = terms.map(total);
        let mut result = sums / weights;
        if let Some(step) = step {
            let coded = in_thresholds(blocks((0, 0)))?.slice_axis(Axis(2), pitch + 1..);
            result = self.corrected(&(result - &coded), &coded, fitted, step)? + coded;
        }
        Ok(result * threshold)
    }

    /// The samples of blocks with each coefficient shrunk by its own soft threshold, and each block's weight.
    fn estimate(
        &self,
        blocks: &Tensor<f32>,
        fitted: &Weights,
    ) -> Result<(Tensor<f32>, Vector<f32>)> {
        let coefficients = self.dct.forward(blocks)?;
        let inverses = self.inverses(&coefficients);
        let sizes = coefficients.abs() * &inverses;
        vsip::eval(&[&coefficients, &sizes])?;
        let outputs = fitted.network(&sizes)?;
        // A threshold below 0 restores contrast that the codec took.
        let gains = (1.0 - (&outputs + sizes * &fitted.slopes) * inverses).maximum(0.0);
        // The mean needs no threshold, so its output tells how far the block is to be trusted.
        let trust = outputs.slice(s![0, 0, ..]).clamp(-MAX_TRUST, MAX_TRUST);
        Ok((self.dct.inverse(&(coefficients * gains))?, trust.exp().evaluated()?))
    }

    /// A coefficient that the codec sent is nearly right, so the change belongs mostly in those that it dropped.
    fn corrected(
        &self,
        change: &Tensor<f32>,
        coded: &Tensor<f32>,
        fitted: &Weights,
        step: f32,
    ) -> Result<Tensor<f32>> {
        let (change, coded) = (self.dct.forward(change)?, self.dct.forward(coded)?);
        let signed = self.inverses(&coded) * coded;
        let sizes = signed.abs();
        let change = change * fitted.kept.at(&sizes) + signed * fitted.restored.at(&sizes);
        // The quantiser moved no coefficient by more than a step.
        self.dct.inverse(&change.clamp(-step, step))
    }

    /// What turns the magnitudes of coefficients into their sizes.
    fn inverses(&self, coefficients: &Tensor<f32>) -> Tensor<f32> {
        &self.is_detail / (coefficients.abs() + KNEE)
    }
}

/// Puts the samples of blocks that were moved by `shift` along `axis` back in the grid's blocks. The next block along
/// that axis is `stride` on, and so many are lost at the start.
fn unshifted(blocks: &Tensor<f32>, axis: Axis, shift: usize, stride: usize) -> Tensor<f32> {
    let (edge, len) = (SIDE - shift, blocks.dim().2);
    let from_last = blocks.slice_axis(axis, edge..).slice_axis(Axis(2), ..len - stride);
    let own = blocks.slice_axis(axis, ..edge).slice_axis(Axis(2), stride..);
    concatenate(axis, &[from_last, own])
}

/// The sum of one array or more.
fn total<D: vsip::Dimension>(terms: impl IntoIterator<Item = Array<f32, D>>) -> Array<f32, D> {
    terms.into_iter().reduce(|sum, term| sum + term).expect("there is a term")
}
