//! Block matching by sums of absolute differences.

use std::ops::{Bound, RangeBounds};

use ndarray::Ix4;
use vsip_core::fail;
use vsip_core::graph::Node;
use vsip_core::primitive::{Search, SearchAxis};

use crate::{Array, Matrix, Result};

/// Compares each block of an image with shifted blocks of a reference, by the sum of absolute differences.
///
/// A block at `(y, x)` with shift `(v, u)` meets the reference at `(y + v, x + u)`. Beyond the reference's
/// edges its nearest sample stands in. Blocks that overhang the image count only the samples that it has.
/// Every device gives the same integers.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::image::BlockSearch;
/// let reference = Matrix::from_shape_fn((32, 32), |(y, x)| ((y * y + 3 * x * x + x * y) % 251) as u8)?;
/// let moved = reference.roll(Axis(0), 2).roll(Axis(1), -3);
///
/// let matches = BlockSearch::new((8, 8), -4..=4, -4..=4)?.best(&moved, &reference)?;
/// let block = (1, 1);
/// assert_eq!((matches.down.get(block)?, matches.across.get(block)?), (-2, 3));
/// assert_eq!(matches.cost.get(block)?, 0);
/// # Ok::<(), vsip::Error>(())
/// ```
#[doc(alias = "motion", alias = "sad")]
#[derive(Clone, Debug)]
pub struct BlockSearch {
    /// Without the lengths and the blocks, which come with an image.
    axes: [SearchAxis; 2],
    mask: Option<Matrix<bool>>,
    guesses: Option<[Matrix<i32>; 2]>,
}

/// The best shift of each block. Evaluate the parts that you want [together](crate::eval), and they are one
/// kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Matches {
    /// The shift in rows, with any guess included.
    pub down: Matrix<i32>,
    /// The shift in columns, likewise.
    pub across: Matrix<i32>,
    /// The sum of absolute differences there.
    pub cost: Matrix<u32>,
}

impl BlockSearch {
    /// A search for blocks of `(rows, columns)`, each from 4 to 32, over all pairs of the shifts `down` and
    /// `across`. Those may be any ranges within `-16384..16384`. The blocks lie side by side.
    pub fn new(
        block: (usize, usize),
        down: impl RangeBounds<i32>,
        across: impl RangeBounds<i32>,
    ) -> Result<Self> {
        if [block.0, block.1].iter().any(|side| !(4..=Search::LARGEST_SIDE).contains(side)) {
            fail!(InvalidArgument, "a block has from 4 to 32 rows and columns, not {block:?}");
        }
        let axes = [search_axis(block.0, &down)?, search_axis(block.1, &across)?];
        Ok(Self { axes, mask: None, guesses: None })
    }

    /// Starts a block every `(rows, columns)`, so that they overlap or leave gaps.
    pub fn step(mut self, step: (usize, usize)) -> Result<Self> {
        if step.0 == 0 || step.1 == 0 {
            fail!(InvalidArgument, "blocks are at least one sample apart, not {step:?}");
        }
        (self.axes[0].step, self.axes[1].step) = step;
        Ok(self)
    }

    /// Counts only the samples of the image where `mask`, of its shape, is true.
    #[must_use]
    pub fn mask(self, mask: &Matrix<bool>) -> Self {
        Self { mask: Some(mask.clone()), ..self }
    }

    /// Adds a guess for each block to all its shifts, as when a coarser search is refined.
    #[must_use]
    pub fn around(self, down: &Matrix<i32>, across: &Matrix<i32>) -> Self {
        Self { guesses: Some([down.clone(), across.clone()]), ..self }
    }

    /// The rows and the columns of blocks in an image of this shape: as many as it takes to reach its edges.
    pub fn grid(&self, shape: (usize, usize)) -> (usize, usize) {
        let [rows, columns] = self.axes_for(shape);
        (rows.blocks, columns.blocks)
    }

    /// Every sum, as `[block row, block column, shift down, shift across]`. Expressions on either side of it
    /// fuse with it, except that the reference is stored first.
    pub fn costs(&self, image: &Matrix<u8>, reference: &Matrix<u8>) -> Result<Array<u32, Ix4>> {
        self.node(image, reference, false).map(Array::wrap)
    }

    /// The shift with the least sum for each block, found without storing the sums.
    ///
    /// Of equal sums the shortest shift wins, by `|down| + |across|` without any guess, so a flat block stays
    /// where it is. Of those, the least `down` wins, and then the least `across`.
    pub fn best(&self, image: &Matrix<u8>, reference: &Matrix<u8>) -> Result<Matches> {
        let keys = Matrix::<u64>::wrap(self.node(image, reference, true)?);
        let shift = |axis: usize, bit: u32| {
            let field = (&keys >> u64::from(bit)).cast::<i32>() & (2 * Search::REACH - 1);
            let shift = field - Search::REACH;
            self.guesses.as_ref().map_or(shift.clone(), |guesses| shift + &guesses[axis])
        };
        let cost = (&keys >> u64::from(Search::COST_BIT)).cast();
        Ok(Matches { down: shift(0, Search::SHIFT_BITS), across: shift(1, 0), cost })
    }

    fn axes_for(&self, (height, width): (usize, usize)) -> [SearchAxis; 2] {
        [(self.axes[0], height), (self.axes[1], width)].map(|(search_axis, len)| {
            let step = search_axis.step.min(len.max(1));
            let to_reach_edge = len.saturating_sub(search_axis.side).div_ceil(step) + 1;
            SearchAxis { len, step, blocks: to_reach_edge.min(len.div_ceil(step)), ..search_axis }
        })
    }

    fn node(&self, image: &Matrix<u8>, reference: &Matrix<u8>, keeps_best: bool) -> Result<Node> {
        let mask = self.mask.as_ref().map(|mask| &mask.node);
        let guesses = self.guesses.as_ref().map(|[down, across]| [&down.node, &across.node]);
        image.node.search(&reference.node, self.axes_for(image.dim()), mask, guesses, keeps_best)
    }
}

fn search_axis(side: usize, shifts: &impl RangeBounds<i32>) -> Result<SearchAxis> {
    let bound = |bound: Bound<&i32>, included: i64, excluded: i64| match bound {
        Bound::Included(&shift) => Some(i64::from(shift) + included),
        Bound::Excluded(&shift) => Some(i64::from(shift) + excluded),
        Bound::Unbounded => None,
    };
    let Some((first, end)) = bound(shifts.start_bound(), 0, 1).zip(bound(shifts.end_bound(), 1, 0))
    else {
        fail!(InvalidArgument, "a range of shifts needs both its ends");
    };
    let reach = i64::from(Search::REACH);
    if first >= end || first < -reach || end > reach {
        fail!(
            InvalidArgument,
            "shifts are one or more within {:?}, not {:?}",
            -reach..reach,
            first..end
        );
    }
    Ok(SearchAxis {
        len: 0,
        side,
        step: side,
        blocks: 0,
        first: first as i32,
        shifts: (end - first) as usize,
    })
}
