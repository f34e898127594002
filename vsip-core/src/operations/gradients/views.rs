//! The adjoints of views, pads and joins. They are pads, views and sums, and so need no scatter.

use super::{Gradients, flip, sum};
use crate::Result;
use crate::graph::{Entry, Node};
use crate::layout::{Edge, Layout, Split};
use crate::operations::expressions::{add, flatten, slice, zero_pad};

/// Adds each element of `g` to its place, by `layout`, in a vector of `len`.
pub(super) fn view(g: &Node, layout: &Layout, len: usize) -> Result<Node> {
    let mut layout = layout.squeezed();
    let mut g = g.reshape(&layout.shape)?;
    for axis in 0..layout.shape.len() {
        if layout.strides[axis] < 0 {
            (g, layout) = (flip(&g, axis)?, layout.clone().slice(axis, 0, layout.shape[axis], -1)?);
        }
    }
    // Repeats along several axes in a row are one sum.
    let (shape, strides) = layout.runs().into_iter().unzip();
    layout = Layout { shape, strides, ..layout };
    g = g.reshape(&layout.shape)?;
    for axis in (0..layout.shape.len()).rev() {
        if layout.strides[axis] == 0 {
            (g, layout) = (sum(&g, axis)?, layout.index(axis, 0)?);
        }
    }
    let order = layout.memory_order();
    (g, layout) = (g.view(|own| own.permute(&order))?, layout.permute(&order)?);
    // From the innermost axis out, rows of `span` consecutive places are joined into longer ones.
    let mut span = 1;
    for (&count, &stride) in layout.shape.iter().zip(&layout.strides).rev() {
        g = overlap_add(&g.reshape(&[g.len() / (count * span), count, span])?, stride as usize)?;
        span = g.shape()[1];
    }
    let before = layout.offset as usize;
    zero_pad(&flatten(&g)?, 0, (before, len - before - span))
}

/// Adds up each signal's `[signals, count, width]` frames, which start every `hop` samples.
fn overlap_add(frames: &Node, hop: usize) -> Result<Node> {
    let &[signals, count, width] = frames.shape() else { unreachable!("frames have three axes") };
    let parts = width.div_ceil(hop);
    let mut hops = zero_pad(frames, 2, (0, parts * hop - width))?;
    if parts > 1 {
        // Part `j` of frame `i` goes to hop `i + j`, so the sums are along antidiagonals. Those are the columns of padded
        // rows that are taken to be one shorter.
        hops = hops.reshape(&[signals, count, parts, hop])?;
        if parts < count {
            hops = hops.view(|layout| layout.permute(&[0, 2, 1, 3]))?;
        }
        let (rows, columns) = (parts.min(count), parts + count - 1);
        let padded =
            zero_pad(&hops, 2, (0, rows))?.reshape(&[signals, rows * (columns + 1), hop])?;
        hops = sum(
            &slice(&padded, 1, 0..rows * columns)?.reshape(&[signals, rows, columns, hop])?,
            1,
        )?;
    }
    slice(&hops.reshape(&[signals, hops.len() / signals])?, 1, 0..(count - 1) * hop + width)
}

/// Adds each element of `g` to the one of `split` that a pad copied it from.
pub(super) fn pad(g: &Node, split: Split, before: usize, edge: Edge) -> Result<Node> {
    let Split { outer, len, inner } = split;
    let total = g.len() / (outer * inner);
    let g = g.reshape(&[outer, total, inner])?;
    let wrapped = |period: usize| {
        let first = (period - before % period) % period;
        let periods = (first + total).div_ceil(period);
        let padded = zero_pad(&g, 1, (first, periods * period - first - total))?;
        sum(&padded.reshape(&[outer, periods, period, inner])?, 1)
    };
    match edge {
        Edge::Wrap if total == len => g.roll(1, -(before as isize)),
        _ if total == len => Ok(g),
        Edge::Constant => slice(&g, 1, before..before + len),
        _ if len == 1 => sum(&g, 1),
        Edge::Nearest => {
            let end = |range| sum(&slice(&g, 1, range)?, 1)?.reshape(&[outer, 1, inner]);
            let (start, last) = (before + 1, before + len - 1);
            Node::concatenate(1, &[end(0..start)?, slice(&g, 1, start..last)?, end(last..total)?])
        }
        Edge::Wrap => wrapped(len),
        Edge::Mirror | Edge::Symmetric => {
            let unrepeated = usize::from(edge == Edge::Mirror);
            let period = wrapped(2 * (len - unrepeated))?;
            let back = flip(&slice(&period, 1, len..period.shape()[1])?, 1)?;
            add(&slice(&period, 1, 0..len)?, &zero_pad(&back, 1, (unrepeated, unrepeated))?)
        }
    }
}

pub(super) fn concatenate(entry: &Entry, axis: usize, g: &Node) -> Result<Gradients> {
    let start = |part: usize| entry.operands[..part].iter().map(|own| own.shape()[axis]).sum();
    entry.each(|part| slice(g, axis, start(part)..start(part + 1)))
}
