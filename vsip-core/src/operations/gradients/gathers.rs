//! The adjoints of gathers, of writes and of bicubic interpolation.

use super::{Gradients, adjoint_of, only, sum, zeros_like};
use crate::graph::{Destination, Entry, Node};
use crate::layout::{Edge, Split};
use crate::op::Op;
use crate::operations::expressions::{
    add, binary, flatten, gather_in_range, mul, ramp, slice, with_index, with_number, zero_pad,
};
use crate::operations::interpolate::whole_and_fraction;
use crate::primitive::{Bicubic, Scatter};
use crate::{DType, Literal, Result};

/// The terms in each block of a segmented sum. Each level does this many times the work, on as many times fewer terms.
const BLOCK: usize = 8;

/// Adds `values`, which are `[outer, count, inner]`, into zeros of the shape `split` at `indices` that are in range.
///
/// A stable sort brings the terms of each sum together, so their order is fixed and there are no atomic additions.
pub(super) fn scatter_add(values: &Node, indices: &Node, split: Split) -> Result<Node> {
    let keys = flatten(indices)?.cast(if split.len >> 32 == 0 { DType::U32 } else { DType::U64 });
    let (order, shape) = (keys.sorting_indices(0)?, [split.outer, keys.len(), split.inner]);
    let keys = gather_in_range(&keys, 0, &order)?;
    let sums = running_sums(&keys, &gather_in_range(&values.reshape(&shape)?, 1, &order)?)?;
    let shape = [split.outer, split.len, split.inner];
    // The last running sum for an index is its total, and the last value wins.
    Ok(scattered(
        &Node::constant(sums.context(), Literal::zero(sums.dtype()), &shape)?,
        split,
        &keys,
        &sums,
    ))
}

/// Running sums along the middle of three axes, which start again wherever the sorted `keys` change. Nothing is subtracted,
/// so no sum is touched by the terms of another.
fn running_sums(keys: &Node, terms: &Node) -> Result<Node> {
    let &[outer, count, inner] = terms.shape() else { unreachable!("there are three axes") };
    let (width, blocks) = (BLOCK.min(count), count.div_ceil(BLOCK));
    let widths = (0, blocks * width - count);
    let keys = keys.pad(0, widths, Edge::Nearest, Literal::zero(keys.dtype()))?;
    let terms = zero_pad(terms, 1, widths)?.reshape(&[outer, blocks, 1, width, inner])?;
    let pairs = |op: Op, node: &Node, rows: usize| {
        binary(op, &node.reshape(&[rows, 1, width, 1])?, &node.reshape(&[rows, width, 1, 1])?)
    };
    let is_earlier = pairs(Op::Le, &ramp(&keys, DType::I32, width)?, 1)?;
    let mut sums =
        sum(&only(&terms, &binary(Op::And, &pairs(Op::Eq, &keys, blocks)?, &is_earlier)?)?, 3)?;
    if blocks > 1 {
        let keys = keys.reshape(&[blocks, width, 1])?;
        let last_keys = slice(&slice(&keys, 0, 0..blocks - 1)?, 1, width - 1..width)?;
        let last_sums =
            slice(&sums, 1, 0..blocks - 1)?.view(|layout| layout.index(2, width - 1))?;
        let carried = zero_pad(&running_sums(&flatten(&last_keys)?, &last_sums)?, 1, (1, 0))?;
        let continues = binary(Op::Eq, &keys, &zero_pad(&last_keys, 0, (1, 0))?)?;
        sums = add(&sums, &only(&carried.reshape(&[outer, blocks, 1, inner])?, &continues)?)?;
    }
    slice(&sums.reshape(&[outer, blocks * width, inner])?, 1, 0..count)
}

/// `base` after a write that waits for its next use.
fn written(base: &Node, destination: Destination, value: &Node, indices: Option<&Node>) -> Node {
    let is_beside = indices.into_iter().chain([value]).all(|node| node.context() == base.context());
    let moved = |node: &Node| if is_beside { node.clone() } else { node.on_main() };
    moved(base).deferred_write(destination, moved(value), indices.map(moved))
}

fn scattered(base: &Node, split: Split, indices: &Node, value: &Node) -> Node {
    let destination = Destination::Indices(Scatter { target: 0, split, count: indices.len() });
    written(base, destination, value, Some(&indices.cast(DType::U64)))
}

pub(super) fn write(entry: &Entry, destination: &Destination, g: &Node) -> Result<Gradients> {
    let zeros = zeros_like(&entry.operands[1])?;
    entry.each(|operand| match (operand, destination) {
        (0, _) => Ok(written(g, destination.clone(), &zeros, entry.operands.get(2))),
        (_, Destination::Region(region)) => g.region(region.clone()),
        (_, &Destination::Indices(Scatter { split, count, .. })) => {
            // Only the last value for each index was kept, and none that was out of range.
            let (indices, numbers) = (flatten(&entry.operands[2])?, ramp(g, DType::U64, count)?);
            let none = Node::constant(g.context(), Literal::zero(DType::U64), &[split.len])?;
            let kept = scattered(&none, Split { outer: 1, inner: 1, ..split }, &indices, &numbers);
            let is_last = binary(Op::Eq, &gather_in_range(&kept, 0, &indices)?, &numbers)?;
            let is_kept = binary(Op::And, &is_last, &with_index(Op::Lt, &indices, split.len)?)?;
            let found =
                gather_in_range(&g.reshape(&[split.outer, split.len, split.inner])?, 1, &indices)?;
            only(&found, &is_kept.reshape(&[count, 1])?)
        }
    })
}

/// For each tap, the coefficients of its weight from the cube of the fraction down.
const CATMULL_ROM: [[f32; 4]; 4] =
    [[-0.5, 1.0, -0.5, 0.0], [1.5, -2.5, 0.0, 1.0], [-1.5, 2.0, 0.5, 0.0], [0.5, -0.5, 0.0, 0.0]];

pub(super) fn bicubic(entry: &Entry, bicubic: Bicubic, g: &Node) -> Result<Gradients> {
    let Bicubic { batch, height, width, count, .. } = bicubic;
    let coefficients = Node::from_vec(g.context(), &[4, 4], CATMULL_ROM.concat())?;
    // The indices and the weights along one axis, as `[4, count]`.
    let taps = |positions: &Node, len: usize| -> Result<[Node; 2]> {
        let [whole, fraction] = whole_and_fraction(&flatten(positions)?, len, DType::F32)?;
        let offsets = with_number(Op::Sub, &ramp(g, DType::I64, 4)?, 1.0)?.reshape(&[4, 1])?;
        let indices = add(&whole.cast(DType::I64), &offsets)?.confined(len, Edge::Nearest)?;
        let weights = (1..4).try_fold(slice(&coefficients, 1, 0..1)?, |weights, k| {
            add(&mul(&weights, &fraction)?, &slice(&coefficients, 1, k..k + 1)?)
        });
        Ok([indices, weights?])
    };
    let needed: Vec<usize> = (0..3).filter(|&operand| entry.needs(operand)).collect();
    let at: Vec<&Node> = needed.iter().map(|&operand| &entry.operands[operand]).collect();
    let gradients = adjoint_of(&at, g, |variables| {
        let mut operands = entry.operands.clone();
        needed.iter().zip(variables).for_each(|(&k, variable)| operands[k] = variable.clone());
        let ([rows, down], [columns, across]) =
            (taps(&operands[0], height)?, taps(&operands[1], width)?);
        let starts = with_number(Op::Mul, &rows, width as f64)?.reshape(&[4, 1, count])?;
        let images = operands[2].reshape(&[batch, height * width])?;
        let samples = gather_in_range(&images, 1, &add(&starts, &columns)?)?.cast(DType::F32);
        sum(&mul(&sum(&mul(&samples, &across)?, 2)?, &down)?, 1)
    })?;
    let mut gradients = gradients.into_iter();
    entry.each(|_| Ok(gradients.next().expect("there is one for each that is needed")))
}
