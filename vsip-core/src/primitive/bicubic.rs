//! Interpolation of images.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;

/// Catmull-Rom interpolation of images at `count` positions. The positions' rows and columns are
/// the fused operands. The result is `f32`, over `[batch, count]`.
///
/// Each position is first clamped to the image, and so is each tap. For a fraction `t`, as `f32`,
/// the weights are `((1 - t/2) t - 1/2) t`, `(3t/2 - 5/2) t² + 1`, `((2 - 3t/2) t + 1/2) t` and
/// `(t/2 - 1/2) t²`. Products are added in order, along each row and then down, without fused
/// multiply-adds, so all backends agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bicubic {
    /// The number of images.
    pub batch: usize,
    /// The rows of each, up to [`LONGEST`](Self::LONGEST).
    pub height: usize,
    /// The columns, likewise.
    pub width: usize,
    /// The number of positions.
    pub count: usize,
    /// The type of their rows and columns: `f32` or `f64`.
    pub position_type: DType,
    /// The type of the samples: `u8`, `u16` or `f32`.
    pub sample_type: DType,
    /// The buffer of the images, dense.
    pub images: usize,
}

impl Bicubic {
    /// The most rows, and the most columns.
    pub const LONGEST: usize = 1 << 24;
}

impl Declare for Bicubic {
    fn declare(&self) -> Declaration {
        let coordinate = Operand::fused(self.position_type, self.count);
        let samples = self.batch * self.height * self.width;
        Declaration {
            operands: smallvec![
                coordinate,
                coordinate,
                Operand::whole(self.images, self.sample_type, samples)
            ],
            result: Elements::new(DType::F32, self.batch * self.count),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Private,
            cost: 64,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Bicubic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { batch, height, width, count, sample_type, .. } = self;
        write!(f, "bicubic of {sample_type} [{batch}, {height}, {width}] at {count} positions")
    }
}
