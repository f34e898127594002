//! The way between this crate's types and `vsip-core`'s, for front ends that wrap arrays. Like `vsip-core`, it has no
//! stable interface.

use ndarray::Dimension;
use vsip_core::Context;
use vsip_core::graph::Node;
use vsip_core::layout::Edge;
use vsip_core::operations::Filter;
use vsip_core::operations::types::{check_rank, check_type};

pub use crate::array::{slice_all, to_slice};
use crate::signal::Fir;
use crate::{Array, Device, Element, Pad, Result};

/// The node that `array` is a handle on.
pub fn node<T, D>(array: &Array<T, D>) -> &Node {
    &array.node
}

/// A handle on `node`, if that has this type and rank.
pub fn array<T: Element, D: Dimension>(node: Node) -> Result<Array<T, D>> {
    check_type(node.dtype(), T::DTYPE, "the elements")?;
    D::NDIM.map_or(Ok(()), |rank| check_rank(node.shape(), rank))?;
    Ok(Array::wrap(node))
}

/// What `device` is a handle on.
pub fn context(device: &Device) -> &Context {
    &device.context
}

/// A handle on `context`.
pub fn device(context: Context) -> Device {
    Device { context }
}

/// `array` as a view of `base`, which refuses writes while `base` exists.
pub fn view_of<T: Element, D: Dimension, U, E>(
    array: Array<T, D>,
    base: &Array<U, E>,
) -> Array<T, D> {
    array.viewing(base)
}

/// A rule of padding, without its constant.
pub fn edge<T: Element>(rule: Pad<T>) -> Edge {
    rule.into_parts().0
}

/// The state of `fir`.
pub fn stream<T>(fir: &mut Fir<T>) -> &mut Filter {
    &mut fir.filter
}
