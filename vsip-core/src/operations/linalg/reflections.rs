//! Householder's QR as a backend gives it: with any phases on R's diagonal, and Q as reflections.
//!
//! A tall matrix is factored by blocks of rows, and then the stack of their Rs likewise, which is known as TSQR. Its
//! sums stay short, so rounding errors hardly grow with the rows, and nor does a library's working memory.

use super::nodes::{self, axis, resized};
use super::scaling::Scaling;
use crate::Result;
use crate::graph::Node;
use crate::layout::broadcast_shapes;
use crate::linalg::{Task, split_matrices};
use crate::op::Op;
use crate::operations::expressions::widened;

/// With more rows than this for each column, a matrix is factored in `f64`. A fit to so many samples averages their
/// errors far below the error of a single rounding in a reflection.
const MAX_NARROW_ASPECT: usize = 1024;
/// Fewer blocks are not worth a second factorisation.
const MIN_BLOCKS: usize = 4;

/// The rows of a block. Narrow ones fit a GPU's shared memory, and wider ones are slow unless they are long.
fn block_rows(columns: usize) -> usize {
    if columns <= 32 { 256 } else { (8 * columns).max(1 << 16) }
}

/// The factorisation of scaled columns, perhaps in a wider type.
#[derive(Clone)]
pub struct Reflections {
    /// Those of the blocks, from the matrix's own on, each with the number of blocks.
    levels: Vec<(Packed, usize)>,
    last: Packed,
    pub scaling: Scaling,
}

impl Reflections {
    pub fn of(matrices: &Node) -> Result<Self> {
        let ((_, [rows, columns]), dtype) = (split_matrices(matrices.shape())?, matrices.dtype());
        let dtype = if rows > MAX_NARROW_ASPECT * columns { widened(dtype) } else { dtype };
        let (scaling, height) = (Scaling::of_columns(matrices)?, block_rows(columns));
        let (mut rest, mut levels) = (scaling.apply(&matrices.cast(dtype))?, Vec::new());
        while !rest.is_empty() && row_count(&rest) >= MIN_BLOCKS * height {
            let count = row_count(&rest) / height;
            let [whole, extra] = split(&rest, count * height)?;
            let blocks = Packed::of(&into_blocks(&whole, count)?)?;
            rest = stacked(&from_blocks(&blocks.r()?)?, &extra)?;
            levels.push((blocks, count));
        }
        Ok(Self { levels, last: Packed::of(&rest)?, scaling })
    }

    /// The thin R of the scaled columns.
    pub fn r(&self) -> Result<Node> {
        self.last.r()
    }

    /// The full Q, or its adjoint, times `matrices`, which may be on any device. Each backend has its own kind of
    /// reflector, so the work is done where these were made.
    pub fn apply(&self, is_adjoint: bool, matrices: &Node) -> Result<Node> {
        let near = matrices.transfer(self.last.scales.context()).cast(self.last.scales.dtype());
        Ok(self.apply_from(0, is_adjoint, &near)?.transfer(matrices.context()))
    }

    /// The adjoint of a level puts the rows that the next one works on first, and then the rest of each block.
    fn apply_from(&self, level: usize, is_adjoint: bool, matrices: &Node) -> Result<Node> {
        let Some(&(ref blocks, count)) = self.levels.get(level) else {
            return self.last.apply(is_adjoint, matrices);
        };
        let (_, [columns, height]) = split_matrices(blocks.packed.shape())?;
        let next = |matrices: &Node| self.apply_from(level + 1, is_adjoint, matrices);
        if is_adjoint {
            let [whole, extra] = split(matrices, count * height)?;
            let [tops, rests] = split(&blocks.apply(true, &into_blocks(&whole, count)?)?, columns)?;
            stacked(&next(&stacked(&from_blocks(&tops)?, &extra)?)?, &from_blocks(&rests)?)
        } else {
            let [passed, rests] =
                split(matrices, row_count(matrices) - count * (height - columns))?;
            let [tops, extra] = split(&next(&passed)?, count * columns)?;
            let whole = stacked(&into_blocks(&tops, count)?, &into_blocks(&rests, count)?)?;
            stacked(&from_blocks(&blocks.apply(false, &whole)?)?, &extra)
        }
    }
}

/// The outputs of `Task::Qr`.
#[derive(Clone)]
struct Packed {
    /// The transposes of R with the reflectors below it.
    packed: Node,
    scales: Node,
}

impl Packed {
    fn of(matrices: &Node) -> Result<Self> {
        Task::Qr.call(&[matrices]).map(|[packed, scales]| Self { packed, scales })
    }

    fn r(&self) -> Result<Node> {
        let rows = self.scales.shape()[axis(&self.scales, 1)];
        nodes::masked(&resized(&self.packed.transposes()?, 2, rows, 0.0)?, Op::Ge, 0)
    }

    fn apply(&self, is_adjoint: bool, matrices: &Node) -> Result<Node> {
        let (reflectors, scales) = (self.packed.transposes()?, self.scales.transposes()?);
        let [product] = Task::Reflect { is_adjoint }.call(&[&reflectors, &scales, matrices])?;
        let product = product.transposes()?;
        // With no reflections Q is the identity, and the call has given only the shape.
        if scales.is_empty() {
            matrices.view(|layout| layout.broadcast(product.shape()))
        } else {
            Ok(product)
        }
    }
}

fn row_count(matrices: &Node) -> usize {
    matrices.shape()[axis(matrices, 2)]
}

/// The rows before `row`, and the others.
fn split(matrices: &Node, row: usize) -> Result<[Node; 2]> {
    let part = |start, end| matrices.view(|layout| layout.slice(axis(matrices, 2), start, end, 1));
    Ok([part(0, row)?, part(row, row_count(matrices))?])
}

/// One above the other. Their batches broadcast.
fn stacked(upper: &Node, lower: &Node) -> Result<Node> {
    let batch =
        broadcast_shapes(split_matrices(upper.shape())?.0, split_matrices(lower.shape())?.0)?;
    let spread = |part: &Node| {
        let shape = [&batch[..], &split_matrices(part.shape())?.1].concat();
        part.view(|layout| layout.broadcast(&shape))
    };
    Node::concatenate(batch.len(), &[spread(upper)?, spread(lower)?])
}

/// With the rows cut into `count` blocks, along a new last axis of the batch.
fn into_blocks(matrices: &Node, count: usize) -> Result<Node> {
    let (batch, [rows, columns]) = split_matrices(matrices.shape())?;
    matrices.reshape(&[batch, &[count, rows / count, columns]].concat())
}

/// The reverse of [`into_blocks`].
fn from_blocks(blocks: &Node) -> Result<Node> {
    let [ref batch @ .., count, rows, columns] = *blocks.shape() else {
        unreachable!("blocks have three axes")
    };
    blocks.reshape(&[batch, &[count * rows, columns]].concat())
}
