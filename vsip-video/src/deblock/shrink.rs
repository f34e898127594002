//! The filter within a frame: shrinkage of shifted cosine transforms, and then a correction on the codec's grid.

use vsip::Result;
use vsip::prelude::*;

use super::cosine::{Dct, SIDE, Shift, table};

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

    /// Filters [blocks](super::cosine) whose samples are in thresholds, and of which `pitch` make a row. The result
    /// starts `pitch + 1` blocks on, and as many at its end mean nothing. `alignment` is how far the samples were coded on this grid, from 0 to 1.
    pub fn apply(&self, blocks: &Tensor<f32>, pitch: usize, alignment: f32) -> Result<Tensor<f32>> {
        let (mut sums, mut weights) = (Vec::new(), Vec::new());
        for (down, across) in SHIFTS {
            let shifts =
                [Shift { samples: down, stride: pitch }, Shift { samples: across, stride: 1 }];
            let (samples, weight) = self.estimate(blocks, shifts)?;
            let undo = |x: &Tensor<f32>| shifts[0].undo(&shifts[1].undo(x, Axis(1)), Axis(0));
            let weight = &self.window * weight;
            let weighted = samples * &weight;
            vsip::eval(&[&weighted, &weight])?;
            sums.push(undo(&weighted));
            weights.push(undo(&weight));
        }
        let inner = blocks.slice_axis(Axis(2), pitch + 1..);
        let mean = total(sums) / total(weights);
        if alignment == 0.0 {
            return Ok(mean);
        }
        let change = mean - &inner;
        Ok(self.corrected(&change, &inner, alignment)? + inner)
    }

    /// The windowed samples of shifted blocks without their weak coefficients, and each block's weight.
    fn estimate(
        &self,
        blocks: &Tensor<f32>,
        shifts: [Shift; 2],
    ) -> Result<(Tensor<f32>, Vector<f32>)> {
        let coefficients = self.dct.forward(blocks, shifts)?;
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
        let (change, coded) = (
            self.dct.forward(change, Default::default())?,
            self.dct.forward(coded, Default::default())?,
        );
        let signed = (coded * &self.sent_scales).clamp(-1.0, 1.0);
        let sent = signed.square();
        let undone =
            &sent * (SENT_UNDONE + DROPPED_BOOST) + &self.is_mean * (MEAN_UNDONE + DROPPED_BOOST);
        let correction = &change * (DROPPED_BOOST - undone) + &signed * signed.abs() * SHRINKAGE;
        self.dct.inverse(&(change + correction * alignment))
    }
}

/// The sum of one array or more.
fn total<D: vsip::Dimension>(terms: impl IntoIterator<Item = Array<f32, D>>) -> Array<f32, D> {
    terms.into_iter().reduce(|sum, term| sum + term).expect("there is a term")
}
