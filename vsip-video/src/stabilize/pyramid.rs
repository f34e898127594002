//! The two reduced copies of a frame in which motion is measured.

use super::similarity::Grid;
use crate::Format;

/// The most samples in the larger copy. More would add time, and no precision that shows.
const MAX_SAMPLES: usize = 600_000;
/// The side of a block of the smaller copy.
pub const COARSE_BLOCK: usize = 8;

/// The sizes at which a frame is examined.
#[derive(Clone, Copy)]
pub struct Pyramid {
    /// How often the frame is halved for the larger copy, and that for the smaller.
    pub halvings: [u32; 2],
    pub luma: Grid,
    pub fine: Grid,
    pub coarse: Grid,
}

impl Pyramid {
    pub fn of(format: &Format) -> Self {
        let (area, side) = (format.width * format.height, format.width.min(format.height));
        let fine = (0..).find(|k| area >> (2 * k) <= MAX_SAMPLES || side >> k < 2).unwrap_or(0);
        let coarse = u32::from(side >> fine >= 96) + u32::from(side >> fine >= 256);
        let luma = Grid::of_luma(format);
        Self {
            halvings: [fine, coarse],
            luma,
            fine: luma.shrunk(1 << fine),
            coarse: luma.shrunk(1 << (fine + coarse)),
        }
    }

    /// The side of a coarse sample, in fine ones.
    pub fn ratio(&self) -> usize {
        1 << self.halvings[1]
    }

    /// In fine samples.
    pub fn block_side(&self) -> usize {
        COARSE_BLOCK * self.ratio()
    }
}
