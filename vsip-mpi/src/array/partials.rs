//! Reduces each rank's part, and brings the results together. Every rank that combines them does so in the same
//! order, and so gets the same bits on the same kind of device.

use vsip::{Axis, Dimension, Element, IxDyn, Result};
use vsip_core::operations::{Reduction, shapes};

use super::{Distributed, Local};
use crate::layout::Layout;

impl<T: Element, D: Dimension> Distributed<T, D> {
    /// On every rank, a row for each part that has elements: the `len` numbers that `summary` gives for it.
    pub(super) fn summaries<U: Element, E: Dimension>(
        &self,
        len: usize,
        summary: impl FnOnce(&Local<T>) -> Result<vsip::Array<U, E>>,
    ) -> Result<vsip::Matrix<U>> {
        let one_each = (0..self.ndim()).fold(self.layout.clone(), one_index_a_part);
        let (parts, mut shape) = (one_each.shape.iter().product::<usize>(), one_each.shape);
        shape.push(len);
        let layout = Layout { shape, map: one_each.map.with_axis(self.ndim()) };
        let own_shape = layout.local_shape();
        let spread = Distributed::<U, IxDyn>::build(layout, || {
            summary(&self.part())?.try_reshape(own_shape)
        })?;
        spread.to_array()?.try_reshape((parts, len))
    }

    /// What `summary` gives along `axis` for each part of it. They replace that axis, on each of the
    /// ranks that shared it.
    pub(super) fn summaries_along<U: Element>(
        &self,
        axis: Axis,
        summary: impl FnOnce(&Local<T>) -> Result<Local<U>>,
    ) -> Result<Distributed<U, IxDyn>> {
        let layout = one_index_a_part(self.layout.clone(), axis.0);
        let spread = Distributed::build(layout, || summary(&self.part())?.try_insert_axis(axis))?;
        spread.try_redistribute(&spread.map().joined(axis.0))
    }

    /// Applies `reduce`, which ends in this `reduction` of `axis`, to an array in which that axis is whole.
    pub(super) fn reduce_whole_axis<U: Element, E: Dimension>(
        &self,
        axis: Axis,
        reduction: Reduction,
        reduce: impl FnOnce(&Local<T>) -> Result<Local<U>>,
    ) -> Result<Distributed<U, E>> {
        self.remove_axis(axis, &shapes::reduced(self.shape(), reduction, Some(axis.0))?, reduce)
    }

    /// Applies `reduce`, which removes the whole `axis` and leaves this `shape`.
    pub(super) fn remove_axis<U: Element, E: Dimension>(
        &self,
        axis: Axis,
        shape: &[usize],
        reduce: impl FnOnce(&Local<T>) -> Result<Local<U>>,
    ) -> Result<Distributed<U, E>> {
        let layout = Layout { shape: shape.to_vec(), map: self.map().without_axis(axis.0, 0) };
        Distributed::build(layout, || reduce(&self.part()))
    }
}

fn one_index_a_part(layout: Layout, axis: usize) -> Layout {
    let filled = layout.cut(axis).filled(layout.shape[axis]);
    layout.with_len(axis, filled).with_map(layout.map.dealt(axis, Some(1)))
}
