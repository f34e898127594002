//! The filter's fitted weights, from benches/fit_deblocker.py as docs/deblocking.md tells.
//!
//! The file has four sets of them in little-endian `f32`. A frame's are the first set, plus each other times one
//! measure of its damage, so one filter serves codecs of every kind.

use vsip::Result;
use vsip::prelude::*;

use super::Damage;
use super::cosine::SIDE;
use crate::levels::linear_step;

const FILE: &[u8; 4 * SETS * LEN] = include_bytes!("weights.f32");
const SETS: usize = 4;
const LEN: usize = 2 * HIDDEN * FREQUENCIES + HIDDEN * HIDDEN + 2 * HIDDEN + 6 * FREQUENCIES;
const FREQUENCIES: usize = SIDE * SIDE;
/// The units in each of the network's two hidden layers.
const HIDDEN: usize = 16;
/// The slope of their activation below 0.
const LEAK: f32 = 0.125;

/// All the sets, on one device.
pub struct Sets(Matrix<f32>);

/// The weights for one frame. The tables have a number for each frequency, and broadcast over blocks.
pub struct Weights {
    layers: [Layer; 3],
    /// What a coefficient's own size adds to its threshold.
    pub slopes: Tensor<f32>,
    /// On the codec's grid: the share of the change that is kept, and what is added to a coefficient that was sent.
    pub kept: Line,
    pub restored: Line,
}

/// For each frequency, a linear function of a coefficient's size.
pub struct Line {
    intercepts: Tensor<f32>,
    slopes: Tensor<f32>,
}

/// A fully connected layer.
struct Layer {
    /// `[outputs, inputs, 1]`.
    matrix: Tensor<f32>,
    bias: Matrix<f32>,
}

impl Sets {
    pub fn new() -> Result<Self> {
        let (numbers, _) = FILE.as_chunks();
        let number = |(set, k): (usize, usize)| f32::from_le_bytes(numbers[set * LEN + k]);
        Matrix::from_shape_fn((SETS, LEN), number).map(Self)
    }

    pub fn weights(&self, damage: Damage) -> Result<Weights> {
        let measures = [
            linear_step(damage.step.log2(), [3.0, 7.0]),
            linear_step(damage.frame_deficit, [0.0, 2.0]),
            // One frame with a high deficit is enough to show that the codec has no loop filter.
            linear_step(damage.clip_deficit.max(damage.frame_deficit), [0.0, 1.0]),
        ];
        let add = |sum: Vector<f32>, (set, measure): (usize, f32)| sum + self.0.row(set) * measure;
        let all = (1..).zip(measures).fold(self.0.row(0), add).evaluated()?;

        let mut end = 0;
        let mut take = |len: usize| {
            end += len;
            all.slice(s![end - len..end])
        };
        let layers = [(HIDDEN, FREQUENCIES), (HIDDEN, HIDDEN), (FREQUENCIES, HIDDEN)].map(
            |(outputs, inputs)| Layer {
                matrix: take(outputs * inputs).reshape((outputs, inputs, 1)),
                bias: take(outputs).reshape((outputs, 1)),
            },
        );
        let mut table = || take(FREQUENCIES).reshape((SIDE, SIDE, 1));
        let slopes = table();
        let [kept, restored] = [(); 2].map(|()| Line { intercepts: table(), slopes: table() });
        Ok(Weights { layers, slopes, kept, restored })
    }
}

impl Weights {
    /// The network's output for each frequency of each block, from the sizes of all its coefficients.
    pub fn network(&self, sizes: &Tensor<f32>) -> Result<Tensor<f32>> {
        let [hidden @ .., last] = &self.layers;
        let mut values = sizes.reshape((FREQUENCIES, sizes.dim().2));
        for layer in hidden {
            let sums = layer.apply(&values);
            values = sums.maximum(&sums * LEAK).evaluated()?;
        }
        Ok(last.apply(&values).evaluated()?.reshape(sizes.dim()))
    }
}

impl Line {
    pub fn at(&self, sizes: &Tensor<f32>) -> Tensor<f32> {
        sizes * &self.slopes + &self.intercepts
    }
}

impl Layer {
    /// Each column is one block's. It is no `matmul`, as that would bring in faer and need cuBLAS.
    fn apply(&self, inputs: &Matrix<f32>) -> Matrix<f32> {
        (&self.matrix * inputs).sum_axis(Axis(1)) + &self.bias
    }
}
