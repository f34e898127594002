//! The filter within a frame: shrinkage of shifted cosine transforms, and then a correction on the codec's grid.

use vsip::prelude::*;
use vsip::{Ix4, Result};

use super::cosine::{Dct, SIDE, table};
use crate::Component;

/// The rows and the columns by which blocks are moved off the codec's grid. All are odd, since the luma's grid
/// tells that of subsampled chroma only to within a few whole pairs.
const SHIFTS: [(usize, usize); 4] = [(1, 3), (3, 7), (5, 1), (7, 5)];
/// The weights of a block's rows, and of its columns. It is least sure of its edges.
const WINDOW: [f32; SIDE] = [0.35, 0.62, 0.87, 1.0, 1.0, 0.87, 0.62, 0.35];

/// A coefficient's gain is made of its own power and its four neighbours', in thresholds, less a floor.
const OWN: f32 = 0.4;
const NEIGHBOUR: f32 = 0.24;
const FLOOR: f32 = 0.05;

/// The share of the change that is undone in a block's mean and in another coefficient that the codec sent, and the
/// share that is added to it in one that the codec dropped.
const MEAN_UNDONE: f32 = 0.79;
const SENT_UNDONE: f32 = 0.33;
const DROPPED_BOOST: f32 = 0.08;
/// What shrinkage takes from a coefficient that was sent, in thresholds.
const SHRINKAGE: f32 = 0.12;

/// The filter's tables, on one device.
pub struct Shrinker {
    dct: Dct,
    window: Tensor<f32>,
    /// Codecs are coarser at high frequencies, so a coefficient counts for less there. The mean counts for nothing.
    scales: Tensor<f32>,
    /// The mean's is so low that it is always kept.
    floors: Tensor<f32>,
    /// They drop a high frequency sooner, so less of one shows that it was sent.
    sent_scales: Tensor<f32>,
    is_mean: Tensor<f32>,
}

impl Shrinker {
    pub fn new() -> Result<Self> {
        let by_order = |mean: f32, other: fn(i32) -> f32| {
            table(|v, u| if v + u == 0 { mean } else { other((v + u) as i32) })
        };
        Ok(Self {
            dct: Dct::new()?,
            window: table(|row, column| WINDOW[row] * WINDOW[column])?,
            scales: by_order(0.0, |order| 1.03_f32.powi(4 - order))?,
            floors: by_order(-1.0, |_| FLOOR)?,
            sent_scales: by_order(0.0, |order| 1.04_f32.powi(order))?,
            is_mean: by_order(1.0, |_| 0.0)?,
        })
    }

    /// Filters an image of whole blocks. The result is [blocks](super::cosine) that start one down and one across, and
    /// those of its last two rows and columns are missing or mean nothing.
    pub fn apply<T: Component>(
        &self,
        image: &Matrix<T>,
        threshold: f32,
        alignment: f32,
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
        let together = if image.device().is_cpu() { 1 } else { SHIFTS.len() };
        let mut terms = [Vec::new(), Vec::new()];
        for shifts in SHIFTS.chunks(together) {
            let shifted: Vec<_> = shifts.iter().copied().map(blocks).collect();
            let (samples, weights) =
                self.estimate(&in_thresholds(concatenate(Axis(2), &shifted))?)?;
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
        if alignment > 0.0 {
            let coded = in_thresholds(blocks((0, 0)))?.slice_axis(Axis(2), pitch + 1..);
            result = self.corrected(&(result - &coded), &coded, alignment)? + coded;
        }
        Ok(result * threshold)
    }

    /// The samples of blocks without their weak coefficients, and each block's weight.
    fn estimate(&self, blocks: &Tensor<f32>) -> Result<(Tensor<f32>, Vector<f32>)> {
        let coefficients = self.dct.forward(blocks)?;
        let powers = (&coefficients * &self.scales).square();
        vsip::eval(&[&coefficients, &powers])?;
        // An edge in the scene raises a run of frequencies, and a block's edge or a ripple scattered ones.
        let neighbours = [Axis(0), Axis(1)].into_iter().flat_map(|axis| {
            let padded = powers.pad(axis, (1, 1), Pad::Constant(0.0));
            [padded.slice_axis(axis, ..SIDE), padded.slice_axis(axis, 2..)]
        });
        let gains = (&powers * OWN + total(neighbours) * NEIGHBOUR - &self.floors).clamp(0.0, 1.0);
        let gains = gains.evaluated()?;
        let kept = coefficients * &gains;
        // Blocks that kept few coefficients ring least.
        let counts = total((0..SIDE).map(|k| gains.index_axis(Axis(0), k))).evaluated()?;
        let weights =
            (total((0..SIDE).map(|k| counts.row(k))) + 1.5).square().recip().evaluated()?;
        Ok((self.dct.inverse(&kept)?, weights))
    }

    /// A coefficient that the codec sent is nearly right, so the change belongs mostly in those that it dropped.
    fn corrected(
        &self,
        change: &Tensor<f32>,
        coded: &Tensor<f32>,
        alignment: f32,
    ) -> Result<Tensor<f32>> {
        let (change, coded) = (self.dct.forward(change)?, self.dct.forward(coded)?);
        let signed = (coded * &self.sent_scales).clamp(-1.0, 1.0);
        let sent = signed.square();
        let undone =
            &sent * (SENT_UNDONE + DROPPED_BOOST) + &self.is_mean * (MEAN_UNDONE + DROPPED_BOOST);
        let correction = &change * (DROPPED_BOOST - undone) + &signed * signed.abs() * SHRINKAGE;
        self.dct.inverse(&(change + correction * alignment))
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
