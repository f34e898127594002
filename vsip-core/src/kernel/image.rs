//! The anchors that read an image at places of their own choosing.

use crate::DType;

/// Sums of absolute differences between the blocks of an image and shifted blocks of a reference.
///
/// The input stage is the image, over `[rows.len, columns.len]`. The sum for block `(i, j)` and shift
/// `(v, u)` takes each sample `(y, x)` of the block that lies in the image and is not masked out, and the
/// reference's sample nearest to `(y + v, x + u)` plus any guess.
///
/// [`Source::Anchor`](super::Source::Anchor) 0 is the `u32` sums over `[rows.blocks, columns.blocks,
/// rows.shifts, columns.shifts]`, or else each block's least [`key`](Self::key), over the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Search {
    /// The slower axis.
    pub rows: Course,
    /// The faster axis.
    pub columns: Course,
    /// Whether the input is `u16` and not `u8`: `0xff00` plus a sample that counts, and otherwise 0.
    pub is_masked: bool,
    /// Whether it gives keys.
    pub keeps_best: bool,
    /// The buffer of the reference: dense `u8`, of the image's shape.
    pub reference: usize,
    /// Buffers of an `i32` for each block, to add to its shifts along each axis.
    pub guesses: Option<[usize; 2]>,
}

/// The blocks and the shifts of a search along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Course {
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

    /// The type of the input.
    pub fn input_type(&self) -> DType {
        if self.is_masked { DType::U16 } else { DType::U8 }
    }

    /// The type of the outputs.
    pub fn output_type(&self) -> DType {
        if self.keeps_best { DType::U64 } else { DType::U32 }
    }
}

/// Catmull-Rom interpolation of images, at the `count` positions that the input stage gives as `c32` or `c64`: a
/// row and then a column. [`Source::Anchor`](super::Source::Anchor) 0 is `f32`, over `[batch, count]`.
///
/// A position is first brought into the image, and so is each tap. For a fraction `t`, as `f32`, the weights are
/// `((1 - t/2) t - 1/2) t`, `(3t/2 - 5/2) t² + 1`, `((2 - 3t/2) t + 1/2) t` and `(t/2 - 1/2) t²`. Products
/// are added in order, along each row and then down, with nothing fused, so all backends agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bicubic {
    /// The number of images.
    pub batch: usize,
    /// The rows of each, up to [`LONGEST`](Self::LONGEST).
    pub height: usize,
    /// The columns, likewise.
    pub width: usize,
    /// The number of positions.
    pub count: usize,
    /// The type of the samples: `u8`, `u16` or `f32`.
    pub sample_type: DType,
    /// The buffer of the images, dense.
    pub images: usize,
}

impl Bicubic {
    /// The most rows, and the most columns.
    pub const LONGEST: usize = 1 << 24;
}
