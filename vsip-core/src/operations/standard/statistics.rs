//! Reductions over any set of axes.

use super::convert;
use crate::graph::Node;
use crate::layout::check_axis;
use crate::operations::Reduction;
use crate::{DType, Result, Shape, fail};

/// Reduces `axes`, or else all of them. They stay with a length of 1 if `keeps_axes`. Means of integers are `f64`,
/// and counts and indices `i64`.
pub fn reduce(
    node: &Node,
    reduction: Reduction,
    axes: Option<&[usize]>,
    keeps_axes: bool,
) -> Result<Node> {
    use Reduction::*;
    let (dtype, shape) = (node.dtype(), node.shape());
    let source = match reduction {
        Any | All | Count => convert(node, DType::Bool)?,
        Sum | Product if dtype == DType::Bool => node.cast(DType::I64),
        Mean | Variance(_) if !dtype.real().is_float() => node.cast(DType::F64),
        Min | Max | ArgMin | ArgMax if dtype.is_complex() => {
            fail!(Type, "complex numbers have no order: compare their `abs` or their `real` parts")
        }
        _ => node.clone(),
    };
    let mut result = match axes {
        None => source.reduce(reduction, None),
        Some(&[axis]) => source.reduce(reduction, Some(axis)),
        Some(axes) => merged(&source, axes).and_then(|(node, axis)| node.reduce(reduction, axis)),
    }?;
    if matches!(reduction, ArgMin | ArgMax | Count) {
        result = result.cast(DType::I64);
    }
    if !keeps_axes {
        return Ok(result);
    }
    let len = |axis| if axes.is_none_or(|axes| axes.contains(&axis)) { 1 } else { shape[axis] };
    result.reshape(&(0..shape.len()).map(len).collect::<Shape>())
}

/// A view in which `axes` have become one, at the place of the first, and that axis unless it is the only one.
fn merged(node: &Node, axes: &[usize]) -> Result<(Node, Option<usize>)> {
    let shape = node.shape();
    axes.iter().try_for_each(|&axis| check_axis(shape, axis))?;
    let (reduced, kept): (Shape, Shape) = (0..shape.len()).partition(|axis| axes.contains(axis));
    if reduced.len() != axes.len() {
        fail!(InvalidArgument, "the axes {axes:?} repeat");
    }
    if kept.is_empty() {
        return Ok((node.clone(), None));
    }
    let place = reduced.first().map_or(0, |&first| first);
    let order = [&kept[..place], &reduced, &kept[place..]].concat();
    let mut lens: Shape = kept.iter().map(|&axis| shape[axis]).collect();
    lens.insert(place, reduced.iter().map(|&axis| shape[axis]).product());
    Ok((node.view(|layout| layout.permute(&order))?.reshape(&lens)?, Some(place)))
}
