//! The gradient of a convolution layer's weights, on tensor cores.

use std::fmt;

use smallvec::smallvec;

use super::{Channels, Declaration, Declare, Elements, Operand, Tile};
use crate::DType;

/// `result[p, v, u, i, o]` is the `f32` sum of `features[b, y + v - 1, x + u - 1, i] * gradient[b, y, x, o]` over
/// part `p` of the pixels. The backend shares them out, in a way that depends only on these fields.
///
/// The features are the fused operand, and are zero beyond their edges. Both operands are `f16`, so only a
/// device that [multiplies it](crate::backend::Properties::multiplies_f16) is given one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WeightGradient {
    /// The number of images.
    pub batch: usize,
    /// The rows of each.
    pub height: usize,
    /// The columns of each.
    pub width: usize,
    /// The channels of the features.
    pub inputs: usize,
    /// The channels of the gradient.
    pub outputs: usize,
    /// The buffer of the gradient of the layer's sums, dense.
    pub gradient: usize,
}

impl WeightGradient {
    /// The number of parts is a multiple of this.
    pub const PARTS_TOGETHER: usize = 4;
    /// The blocks of 16 inputs by 16 outputs, in all parts, that keep a large GPU busy.
    const BUSY_BLOCKS: usize = 2048;
    /// With fewer pixels, a part would spend its time on storing its sums.
    const MIN_PIXELS: usize = 512;

    /// The number of parts.
    pub fn parts(&self) -> usize {
        let steps = |channels: usize| match channels.div_ceil(Channels::STEP) {
            1 => 1,
            several => several.next_multiple_of(2),
        };
        let wanted = Self::BUSY_BLOCKS / (steps(self.inputs) * steps(self.outputs));
        let most = self.pixels() / Self::MIN_PIXELS;
        (wanted.min(most) / Self::PARTS_TOGETHER).max(1) * Self::PARTS_TOGETHER
    }

    fn pixels(&self) -> usize {
        self.batch * self.height * self.width
    }
}

impl Declare for WeightGradient {
    fn declare(&self) -> Declaration {
        let Self { inputs, outputs, gradient, .. } = *self;
        Declaration {
            operands: smallvec![
                Operand::fused(DType::F16, self.pixels() * inputs),
                Operand::whole(gradient, DType::F16, self.pixels() * outputs),
            ],
            result: Elements::new(DType::F32, self.parts() * 9 * inputs * outputs),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Private,
            cost: self.pixels().div_ceil(self.parts()),
            gives_estimates: false,
        }
    }
}

impl fmt::Display for WeightGradient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { batch, height, width, inputs, outputs, .. } = self;
        write!(
            f,
            "weight gradient over [{batch}, {height}, {width}]: {inputs} channels to {outputs}"
        )
    }
}
