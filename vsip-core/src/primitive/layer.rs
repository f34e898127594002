//! The 3 x 3 convolution of a neural network.

use std::fmt;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;

/// Convolves `fine` channels with 3 x 3 taps, and half-resolution `coarse` channels with 2 x 2
/// taps, and adds both to a bias. Both are zero beyond their edges.
///
/// The fused operand is the fine features, over `[batch, height, width, channels.fine]`. If there
/// are none, it is one number that is not read. The result is the `f32` sums over
/// `[batch, height, width, channels.outputs]`, or their 2 x 2 max pooling, which drops incomplete
/// squares and propagates NaN.
///
/// The output at `(2 i + v, 2 j + u)` has *phase* `2 v + u`. Each phase has its own coarse taps,
/// which start at the coarse pixel `(i + v - 1, j + u - 1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layer {
    /// The number of images.
    pub batch: usize,
    /// The rows of each, before any pooling. Even if there are coarse channels.
    pub height: usize,
    /// The columns, likewise.
    pub width: usize,
    /// The numbers of input and output channels.
    pub channels: Channels,
    /// Whether it applies max pooling. If so, it has no coarse channels.
    pub pools: bool,
    /// Of the features and the weights: `f32`, or on a GPU also `f16`.
    pub dtype: DType,
    /// The buffer of the weights, as [`Channels`] lays them out.
    pub weights: usize,
    /// The buffer of an `f32` for each output of each group.
    pub bias: usize,
    /// The buffer of the coarse features, dense.
    pub coarse: Option<usize>,
}

/// The channels of a layer, and the order of its weights.
///
/// Output channels are split into *groups* and input channels into *steps*, and the last of each is
/// padded with zeros. A *block* is the weights of one tap, for one step and one group. Each group
/// has five lists of blocks: one for each phase of the coarse taps, and then one for the fine taps.
/// Each list is ordered by step, then by the tap's column, and then by its row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Channels {
    /// The inputs that are upsampled.
    pub coarse: usize,
    /// The others.
    pub fine: usize,
    /// The sums for each pixel.
    pub outputs: usize,
}

impl Channels {
    /// The inputs in a step.
    pub const STEP: usize = 16;

    /// The outputs in a group.
    pub fn group(&self) -> usize {
        if self.outputs <= 16 { 16 } else { 32 }
    }

    /// The number of groups.
    pub fn groups(&self) -> usize {
        self.outputs.div_ceil(self.group())
    }

    /// Where a list of blocks starts: that of a phase, or with 4 the fine one.
    pub fn list_start(&self, group: usize, list: usize) -> usize {
        let len = |inputs: usize, taps| inputs.next_multiple_of(Self::STEP) * taps * self.group();
        (4 * group + list) * len(self.coarse, 4) + group * len(self.fine, 9)
    }

    /// The index of a weight in its block. `f32` weights are ordered by input and then by output.
    ///
    /// `f16` weights are in the fragment order of a tensor-core product's 32 threads, for two tiles
    /// of eight outputs at a time. Outputs are assigned to the tiles so that each thread's sums are
    /// adjacent channels.
    pub(crate) fn index_in_block(&self, dtype: DType, input: usize, output: usize) -> usize {
        if dtype == DType::F32 {
            return input * self.group() + output;
        }
        let share = self.group() / 4;
        let (tile, column) = (output % share / 2, output / share * 2 + output % 2);
        let thread = 4 * column + input % 8 / 2;
        ((tile / 2 * 32 + thread) * 2 + tile % 2) * 4 + input / 8 * 2 + input % 2
    }
}

impl Layer {
    /// The rows and the columns that it gives.
    pub fn output_size(&self) -> (usize, usize) {
        (self.height >> usize::from(self.pools), self.width >> usize::from(self.pools))
    }
}

impl Declare for Layer {
    fn declare(&self) -> Declaration {
        let Self { batch, channels, dtype, .. } = *self;
        let (pixels, (rows, columns)) = (batch * self.height * self.width, self.output_size());
        let required = [
            Operand::fused(dtype, (pixels * channels.fine).max(1)),
            Operand::whole(self.weights, dtype, channels.list_start(channels.groups(), 0)),
            Operand::whole(self.bias, DType::F32, channels.groups() * channels.group()),
        ];
        Declaration {
            operands: required
                .into_iter()
                .chain(Operand::optional(
                    self.coarse,
                    Elements::new(dtype, pixels / 4 * channels.coarse),
                ))
                .collect(),
            result: Elements::new(DType::F32, batch * rows * columns * channels.outputs),
            states: Default::default(),
            reports: Vec::new(),
            tile: Tile::Private,
            cost: 9 * channels.fine + 4 * channels.coarse,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { batch, height, width, channels, pools, dtype, .. } = self;
        write!(
            f,
            "{}layer over [{batch}, {height}, {width}]: {} upsampled and {} other {dtype} channels to {}",
            if *pools { "pooled " } else { "" },
            channels.coarse,
            channels.fine,
            channels.outputs
        )
    }
}
