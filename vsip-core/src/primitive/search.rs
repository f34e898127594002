//! Block matching.

use std::fmt;

use super::{Declaration, Declare, Elements, Operand, Tile};
use crate::DType;

/// Sums of absolute differences between the blocks of an image and shifted blocks of a reference.
///
/// The image, and any mask, are fused, over `[rows.len, columns.len]`. The sum for block `(i, j)` and shift
/// `(v, u)` takes each sample `(y, x)` of the block that lies in the image and is not masked out, and the
/// reference's sample nearest to `(y + v, x + u)` plus any guess.
///
/// The result is the `u32` sums over `[rows.blocks, columns.blocks,
/// rows.shifts, columns.shifts]`, or else each block's least [`key`](Self::key), over the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Search {
    /// The slower axis.
    pub rows: SearchAxis,
    /// The faster axis.
    pub columns: SearchAxis,
    /// Whether a `bool` for each sample says if it counts.
    pub is_masked: bool,
    /// Whether the result is each block's best key rather than all its sums.
    pub keeps_best: bool,
    /// The buffer of the reference: dense `u8`, of the image's shape.
    pub reference: usize,
    /// Buffers of an `i32` for each block, to add to its shifts along each axis.
    pub guesses: Option<[usize; 2]>,
}

/// The geometry of a block search along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SearchAxis {
    /// The number of samples.
    pub len: usize,
    /// The samples in a block, up to [`Search::LARGEST_SIDE`].
    pub side: usize,
    /// How far apart blocks start.
    pub step: usize,
    /// The number of blocks. The last starts in the image, and may overhang it.
    pub blocks: usize,
    /// The first shift. All lie in `-REACH..REACH`.
    pub first: i32,
    /// The number of shifts.
    pub shifts: usize,
}

impl Search {
    /// The longest side of a block.
    pub const LARGEST_SIDE: usize = 32;
    /// The bits of a key that hold each part of its shift, plus [`REACH`](Self::REACH).
    pub const SHIFT_BITS: u32 = 15;
    /// The bound on shifts.
    pub const REACH: i32 = 1 << (Self::SHIFT_BITS - 1);
    /// The lowest bit of a key's sum.
    pub const COST_BIT: u32 = 3 * Self::SHIFT_BITS + 1;

    /// Orders matches by their sum, then by `|down| + |across|`, then by `down`, and then by `across`.
    pub fn key(cost: u32, down: i32, across: i32) -> u64 {
        let field = |shift: i32| (shift + Self::REACH) as u64;
        let distance = u64::from(down.unsigned_abs() + across.unsigned_abs());
        let shift =
            (distance << Self::SHIFT_BITS | field(down)) << Self::SHIFT_BITS | field(across);
        u64::from(cost) << Self::COST_BIT | shift
    }

    /// The type of the outputs.
    pub fn output_type(&self) -> DType {
        if self.keeps_best { DType::U64 } else { DType::U32 }
    }
}

impl Declare for Search {
    fn declare(&self) -> Declaration {
        let Self { rows, columns, .. } = *self;
        let (samples, blocks) = (rows.len * columns.len, rows.blocks * columns.blocks);
        let (shifts, block) = (rows.shifts * columns.shifts, rows.side * columns.side);
        let (each, sums) = if self.keeps_best { (1, shifts) } else { (shifts, 1) };
        let image = Operand::fused(DType::U8, samples);
        let mask = self.is_masked.then(|| Operand::fused(DType::Bool, samples));
        let reference = Operand::whole(self.reference, DType::U8, samples);
        let guesses = self.guesses.into_iter().flatten();
        let guesses = guesses.map(|buffer| Operand::whole(buffer, DType::I32, blocks));
        Declaration {
            operands: [image].into_iter().chain(mask).chain([reference]).chain(guesses).collect(),
            result: Elements::new(self.output_type(), blocks * each),
            states: Default::default(),
            reports: Vec::new(),
            tile: Tile::Private,
            cost: sums * block / 4,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, columns, keeps_best, .. } = self;
        write!(
            f,
            "{} [{}, {}] blocks of {} x {} over {} x {} shifts",
            if *keeps_best { "best matches of" } else { "differences of" },
            rows.blocks,
            columns.blocks,
            rows.side,
            columns.side,
            rows.shifts,
            columns.shifts
        )
    }
}
