//! Walks along a signal from many samples at once, each until a sample stops it.
//!
//! A walk tries a few samples. Those walks that have not stopped go on over blocks of samples, by their extremes, and
//! then over blocks of blocks. So a walk's cost grows as the logarithm of its length.
//!
//! A walk to the left uses *mirrored* indices, `!index`. They rise as it goes, and a shift gives a block's as it does
//! for plain ones. So walks in both directions share one list.

use crate::graph::Node;
use crate::layout::Edge;
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{add, binary, gather_in_range, select, sub, with_number};
use crate::operations::take::in_runs;
use crate::run::evaluate;
use crate::{Literal, Result};

const BLOCK_BITS: u32 = 3;
const BLOCK: usize = 1 << BLOCK_BITS;

/// The plain index for one that may be mirrored.
pub(super) fn unmirrored(indices: &Node) -> Result<Node> {
    binary(Op::Xor, indices, &signs(indices)?)
}

/// -1 for a mirrored index, and otherwise 0.
fn signs(indices: &Node) -> Result<Node> {
    with_number(Op::Shr, indices, (8 * indices.dtype().size() - 1) as f64)
}

/// The samples that a walk passes over. A NaN stops every walk.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passing {
    /// Those that do not exceed its level.
    NotAbove,
    /// Those that exceed it.
    Above,
    /// Those that are not below it.
    NotBelow,
}

/// Vectors with an element for each walk.
#[derive(Clone)]
pub(super) struct Walks {
    /// The index that it tries next, and in the end the one that stopped it.
    pub at: Node,
    /// The index at which it stops in any case.
    pub limit: Node,
    /// What samples are compared with, in its type.
    pub level: Node,
    /// If it is wanted, the least of its first value and of the samples passed.
    pub lowest: Option<Node>,
}

impl Walks {
    fn evaluated(self) -> Result<Self> {
        let all = [&self.at, &self.limit, &self.level].into_iter().chain(&self.lowest);
        evaluate(&all.collect::<Vec<_>>())?;
        Ok(self)
    }
}

/// The least and the greatest sample of each block, for every size of block that has been needed.
pub(super) struct Pyramid(Vec<[Node; 2]>);

impl Pyramid {
    pub fn new(samples: &Node) -> Self {
        Self(vec![[samples.clone(), samples.clone()]])
    }

    /// Takes each walk to its end.
    pub fn walk(&mut self, walks: Walks, passing: Passing) -> Result<Walks> {
        self.walk_over(0, walks, passing)
    }

    /// Indices are those of the blocks at `depth`.
    fn walk_over(&mut self, depth: usize, walks: Walks, passing: Passing) -> Result<Walks> {
        let (mut walks, is_going) = self.step(depth, walks, passing)?;
        evaluate(&[&walks.at, &is_going].into_iter().chain(&walks.lowest).collect::<Vec<_>>())?;
        let going = is_going.true_indices()?;
        if going.is_empty() {
            return Ok(walks);
        }
        let own = |node: &Node| gather_in_range(node, 0, &going);
        let shifted = |op: Op, indices: &Node| with_number(op, indices, BLOCK_BITS.into());
        // The first larger block may reach back, but only over what has been passed.
        let (limit, lowest) = (own(&walks.limit)?, walks.lowest.as_ref().map(own).transpose()?);
        let at = shifted(Op::Shr, &own(&walks.at)?)?;
        let coarse =
            Walks { at, limit: shifted(Op::Shr, &limit)?, level: own(&walks.level)?, lowest };
        self.grow_to(depth + 1)?;
        let coarse = self.walk_over(depth + 1, coarse.evaluated()?, passing)?;

        let within = Walks { at: shifted(Op::Shl, &coarse.at)?, limit, ..coarse };
        let (ended, _) = self.step(depth, within, passing)?;
        evaluate(&[&ended.at].into_iter().chain(&ended.lowest).collect::<Vec<_>>())?;
        walks.at.scatter_with(0, &going, ended.at, Edge::Constant)?;
        if let Some((all, ended)) = walks.lowest.as_mut().zip(ended.lowest) {
            all.scatter_with(0, &going, ended, Edge::Constant)?;
        }
        Ok(walks)
    }

    /// Takes each walk over up to `BLOCK` blocks, and says which of them passed all.
    fn step(&self, depth: usize, walks: Walks, passing: Passing) -> Result<(Walks, Node)> {
        let [least, greatest] = &self.0[depth];
        let (extremes, passes) = match passing {
            Passing::NotAbove => (greatest, Op::Le),
            Passing::Above => (least, Op::Gt),
            Passing::NotBelow => (least, Op::Ge),
        };
        let Walks { at: start, limit, level, mut lowest } = walks;
        let (signs, room) = (signs(&start)?, sub(&limit, &start)?);
        let (mut at, mut is_going) = (start.clone(), start.scalar(Literal::new(true)));
        for offset in 0..BLOCK {
            let indices = binary(Op::Xor, &with_number(Op::Add, &start, offset as f64)?, &signs)?;
            let extreme = gather_in_range(extremes, 0, &indices)?;
            let is_open = binary(Op::And, &is_going, &with_number(Op::Gt, &room, offset as f64)?)?;
            is_going =
                binary(Op::And, &is_open, &binary(passes, &extreme.cast(level.dtype()), &level)?)?;
            at = add(&at, &is_going.cast(at.dtype()))?;
            if let Some(lowest) = &mut lowest {
                let low = if depth == 0 { extreme } else { gather_in_range(least, 0, &indices)? };
                *lowest = select(
                    &binary(Op::And, &is_going, &binary(Op::Lt, &low, lowest)?)?,
                    &low,
                    lowest,
                )?;
            }
        }
        Ok((Walks { at, limit, level, lowest }, is_going))
    }

    fn grow_to(&mut self, depth: usize) -> Result<()> {
        if depth < self.0.len() {
            return Ok(());
        }
        let fold = |finer: &Node, reduction: Reduction| {
            let widths = (0, finer.len().next_multiple_of(BLOCK) - finer.len());
            let padded = finer.pad(0, widths, Edge::Nearest, Literal::zero(finer.dtype()))?;
            in_runs(&padded, 0, BLOCK)?.reduce(reduction, Some(1))
        };
        let [least, greatest] = &self.0[depth - 1];
        let extremes = [fold(least, Reduction::Min)?, fold(greatest, Reduction::Max)?];
        evaluate(&extremes.each_ref())?;
        self.0.push(extremes);
        Ok(())
    }
}
