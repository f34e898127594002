//! One rectangle of a picture, and where it comes from.

use std::fmt;

use super::{BLOCK, MACROBLOCK, MOST_REFERENCES};
use crate::Format;

/// A vector into a reference frame. It may point anywhere: a frame's edges repeat for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    /// The frame's slot in the [`Predictor`](super::Predictor).
    pub reference: usize,
    /// Rightwards, in quarters of a luma sample.
    pub x: i16,
    /// Downwards, likewise.
    pub y: i16,
}

/// A rectangle of 16 x 16, 16 x 8, 8 x 16, 8 x 8, 8 x 4, 4 x 8 or 4 x 4 luma samples, with its chroma.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Partition {
    /// Its first column, a multiple of its width.
    pub x: usize,
    /// Its first row, a multiple of its height.
    pub y: usize,
    /// In luma samples.
    pub width: usize,
    /// Likewise.
    pub height: usize,
    /// For list 0 and for list 1. With both it is bi-predicted, and with neither it is a [gap](super::Gaps).
    pub motion: [Option<Motion>; 2],
}

pub(super) const SHAPES: [(usize, usize); 7] =
    [(16, 16), (16, 8), (8, 16), (8, 8), (8, 4), (4, 8), (4, 4)];

/// The blocks along a side of a macroblock.
const BLOCKS_ACROSS: usize = MACROBLOCK / BLOCK;

impl Partition {
    /// Why it cannot be in a picture of `format`, as the end of a sentence.
    pub(super) fn fault(&self, format: Format) -> Option<String> {
        let &Self { x, y, width, height, motion } = self;
        Some(if !SHAPES.contains(&(width, height)) {
            "is not 16 x 16, 16 x 8, 8 x 16, 8 x 8, 8 x 4, 4 x 8 or 4 x 4".to_owned()
        } else if x >= format.width || y >= format.height {
            format!("lies outside the {} x {} picture", format.width, format.height)
        } else if x & (width - 1) != 0 || y & (height - 1) != 0 {
            format!("is misplaced: x must be a multiple of {width}, and y of {height}")
        } else {
            let Motion { reference, .. } =
                motion.into_iter().flatten().find(|motion| motion.reference >= MOST_REFERENCES)?;
            format!(
                "uses reference {reference}, but references are numbered below {MOST_REFERENCES}"
            )
        })
    }

    /// Its macroblock's number, in raster order.
    pub(super) fn macroblock(&self, format: Format) -> usize {
        self.y / MACROBLOCK * (format.width / MACROBLOCK) + self.x / MACROBLOCK
    }

    /// Four bits for each block of its macroblock, in raster order: 1 if it covers the block, or else 0.
    pub(super) fn blocks(&self) -> u64 {
        let row = 0x1111 >> (4 * (BLOCKS_ACROSS - self.width / BLOCK));
        let rows = 0x0001_0001_0001_0001 >> (16 * (BLOCKS_ACROSS - self.height / BLOCK));
        let first = self.y % MACROBLOCK / BLOCK * BLOCKS_ACROSS + self.x % MACROBLOCK / BLOCK;
        (row * rows) << (4 * first)
    }
}

/// What [`Partition::blocks`] gives for a whole macroblock.
pub(super) const ALL_BLOCKS: u64 = 0x1111_1111_1111_1111;

/// The column and the row of the first of a macroblock's `blocks`.
pub(super) fn first_block(blocks: u64, macroblock: usize, format: Format) -> (usize, usize) {
    let (block, across) = (blocks.trailing_zeros() as usize / 4, format.width / MACROBLOCK);
    (
        macroblock % across * MACROBLOCK + block % BLOCKS_ACROSS * BLOCK,
        macroblock / across * MACROBLOCK + block / BLOCKS_ACROSS * BLOCK,
    )
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {} at ({}, {})", self.width, self.height, self.x, self.y)
    }
}
