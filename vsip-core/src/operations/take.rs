//! Gathers in which each lane has indices of its own. A *lane* is the elements along one axis, at one index of
//! the others.

use super::expressions::{
    add, flatten, gather_in_range, ramp, select, slice, with_index, with_number,
};
use super::types::{Class, check_type};
use crate::graph::Node;
use crate::layout::{Edge, Split, broadcast_shapes, check_axis};
use crate::op::Op;
use crate::{DType, Literal, Result, Shape, fail};

/// Reads each lane along `axis` at the same lane of the integer `indices`. The other axes broadcast. An index
/// that is out of range fails the reads that depend on it.
pub fn take_along_axis(node: &Node, axis: usize, indices: &Node) -> Result<Node> {
    Class::Integer.check(indices.dtype(), "indices")?;
    let shape = shape_taken(node, axis, indices)?;
    if shape.contains(&0) {
        return Node::constant(node.context(), Literal::zero(node.dtype()), &shape);
    }
    Lanes::of(node, axis)?.at(&indices.checked_index(axis, node.indexable_len(axis)?)?)
}

/// Like [`take_along_axis`], with the axis extended indefinitely as by [`Node::pad`].
pub fn take_along_axis_with(
    node: &Node,
    axis: usize,
    indices: &Node,
    edge: Edge,
    fill: Literal,
) -> Result<Node> {
    Class::Integer.check(indices.dtype(), "indices")?;
    check_type(fill.dtype(), node.dtype(), "the value beyond the ends")?;
    let shape = shape_taken(node, axis, indices)?;
    if shape.contains(&0) || (node.is_empty() && edge == Edge::Constant) {
        return Node::constant(node.context(), fill, &shape);
    }
    let len = node.indexable_len(axis)?;
    let found = Lanes::of(node, axis)?.at(&indices.confined(len, edge)?)?;
    if edge != Edge::Constant {
        return Ok(found);
    }
    select(&with_index(Op::Lt, &indices.cast(DType::U64), len)?, &found, &node.scalar(fill))
}

/// The shape of what `indices` take from the lanes of `node`, unless the two do not fit.
pub(super) fn shape_taken(node: &Node, axis: usize, indices: &Node) -> Result<Shape> {
    node.check_device(indices)?;
    check_axis(node.shape(), axis)?;
    let mut lanes = Shape::from_slice(node.shape());
    lanes[axis] = 1;
    match broadcast_shapes(&lanes, indices.shape()) {
        Ok(shape) if indices.shape().len() == lanes.len() => Ok(shape),
        _ => fail!(
            Shape,
            "shape {:?} does not have a lane for each of shape {:?} along axis {axis}: they need the same number \
             of axes, and the others must broadcast",
            indices.shape(),
            node.shape()
        ),
    }
}

/// The signed type for flat indices into `len` elements, with room to overshoot.
pub(super) fn index_type(len: usize) -> DType {
    if len < 1 << 30 { DType::I32 } else { DType::I64 }
}

/// The lanes of an array that is not empty, ready to be read.
pub(super) struct Lanes {
    elements: Node,
    /// The flat index of each lane's first element.
    starts: Node,
    stride: usize,
}

impl Lanes {
    pub fn of(node: &Node, axis: usize) -> Result<Self> {
        let all = ramp(node, index_type(node.len()), node.len())?.reshape(node.shape())?;
        let stride = Split::around(node.shape(), axis).inner;
        Ok(Self { elements: flatten(node)?, starts: slice(&all, axis, 0..1)?, stride })
    }

    /// The elements at `indices` that are known to be in range.
    pub fn at(&self, indices: &Node) -> Result<Node> {
        let mut offsets = indices.cast(self.starts.dtype());
        if self.stride > 1 {
            offsets = with_number(Op::Mul, &offsets, self.stride as f64)?;
        }
        gather_in_range(&self.elements, 0, &add(&self.starts, &offsets)?)
    }
}

/// A view with `axis` moved to the end.
pub(super) fn with_axis_last(node: &Node, axis: usize) -> Result<Node> {
    check_axis(node.shape(), axis)?;
    let order: Shape = (0..node.shape().len()).filter(|&own| own != axis).chain([axis]).collect();
    node.view(|layout| layout.permute(&order))
}

/// A view with `axis` cut into runs of `len`, which divides it. They lie along the axis after it.
pub(super) fn in_runs(node: &Node, axis: usize, len: usize) -> Result<Node> {
    let mut shape = Shape::from_slice(node.shape());
    shape[axis] /= len;
    shape.insert(axis + 1, len);
    node.reshape(&shape)
}

/// A vector, shaped to broadcast along `axis` of `like`.
pub(super) fn lying_along(vector: &Node, like: &Node, axis: usize) -> Result<Node> {
    let mut shape = Shape::from_elem(1, like.shape().len() - axis);
    shape[0] = vector.len();
    vector.reshape(&shape)
}
