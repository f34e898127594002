//! Filters that pick one element of each neighbourhood by its rank.

use crate::graph::Node;
use crate::layout::{Edge, element_count};
use crate::operations::Reduction;
use crate::operations::shapes;
use crate::operations::types::{Class, check_type};
use crate::primitive::Statistic;
use crate::{DType, Literal, Result, Shape, fail};

/// Which element of each window a rank filter gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rank {
    /// The least, or NaN if there is one.
    Min,
    /// The greatest, or NaN if there is one.
    Max,
    /// The middle one, or the upper of two. NaNs count as the greatest.
    Median,
    /// The one that has so many before it in ascending order, with NaNs last.
    Nth(usize),
}

/// The `rank` in a window round each element. Along each axis it has one of the `sizes`, and starts half of that back.
pub fn rank_filter(
    signal: &Node,
    sizes: &[usize],
    rank: Rank,
    edge: Edge,
    fill: Literal,
) -> Result<Node> {
    Class::Real.check(signal.dtype(), "the samples of a rank filter")?;
    check_type(fill.dtype(), signal.dtype(), "the value beyond the ends")?;
    let (shape, area) = (signal.shape(), element_count(sizes)?);
    if sizes.len() != shape.len() || area == 0 {
        fail!(Shape, "a window of {sizes:?} needs a size above 0 for each axis of shape {shape:?}");
    }
    let index = if let Rank::Nth(index) = rank { index } else { area / 2 };
    if index >= area {
        fail!(InvalidArgument, "a window of {area} elements has no rank {index}");
    }
    if area == 1 || signal.is_empty() {
        return Ok(signal.clone());
    }
    let axes: Shape = (0..sizes.len()).filter(|&axis| sizes[axis] > 1).collect();
    let padded = |node: Node, axis: usize| {
        node.pad(axis, (sizes[axis] / 2, (sizes[axis] - 1) / 2), edge, fill)
    };
    if let Rank::Min | Rank::Max = rank {
        let extreme = if rank == Rank::Min { Reduction::Min } else { Reduction::Max };
        return axes.iter().rev().try_fold(signal.clone(), |node, &axis| {
            let frames = padded(node, axis)?.view(|layout| layout.frames(axis, sizes[axis], 1))?;
            frames.reduce(extreme, Some(axis + 1))
        });
    }
    shapes::sorted(&[area], 0)?;
    let keys = axes.iter().try_fold(signal.clone(), |node, &axis| padded(node, axis))?;
    let keys = keys.cast(if keys.dtype() == DType::F16 { DType::F32 } else { keys.dtype() });
    let windows = keys.view(|layout| {
        axes.iter().try_fold(layout, |layout, &axis| {
            // The axis within each frame goes last.
            let mut order: Shape = (0..=layout.shape().len()).collect();
            order[axis + 1..].rotate_left(1);
            layout.frames(axis, sizes[axis], 1)?.permute(&order)
        })
    })?;
    let rows = windows.reshape(&[shape, &[area]].concat())?;
    Ok(rows.rank(shape.len(), Statistic::Index(index))?.cast(signal.dtype()))
}
