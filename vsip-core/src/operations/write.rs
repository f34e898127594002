//! Builds writes into part of an array.

use super::types::check_type;
use crate::graph::{Destination, Node};
use crate::layout::{Edge, Layout, Split};
use crate::primitive::Scatter;
use crate::{DType, Literal, Result, fail};

impl Node {
    /// Replaces the elements that `select` picks by `value`, broadcast to their shape. The
    /// selection must not overlap itself, so that no two threads write one element.
    ///
    /// An error here is about the arguments. A device failure is reported by the next read.
    pub fn write(
        &mut self,
        select: impl FnOnce(Layout) -> Result<Layout>,
        value: Self,
    ) -> Result<()> {
        let region = select(Layout::dense(self.shape()))?;
        assert!(region.fits(self.len()), "a region lies outside its array");
        if region.element_count() > 0 && !region.is_nested() {
            fail!(InvalidArgument, "a region whose axes interleave may hold an element twice");
        }
        let value = self.conform(value, region.shape())?;
        if region.element_count() == self.len() && region.is_contiguous() {
            *self = value.reshape(self.shape())?;
        } else if !value.is_empty() {
            self.write_to(Destination::Region(region), value, None)?;
        }
        Ok(())
    }

    /// Like [`write`](Self::write), for any layout within this node. Where elements repeat, the last wins.
    pub fn write_strided(&mut self, region: Layout, value: Self) -> Result<()> {
        let value = self.conform(value, region.shape())?;
        if region.is_nested() {
            // In memory order the stores coalesce, and a transpose of the whole needs no kernel.
            let order = region.memory_order();
            let value =
                if order.is_sorted() { value } else { value.view(|own| own.permute(&order))? };
            return self.write(|_| region.permute(&order), value);
        }
        let (zero, one) = (Literal::new(0_u64), Literal::new(1_u64));
        let indices = Self::ramp(self.context(), zero, one, self.len())?.region(region)?;
        let whole = Split { outer: 1, len: self.len(), inner: 1 };
        self.scatter_at(whole, indices, value)
    }

    /// The inverse of [`gather`](Self::gather). If an index repeats, the last value wins. An index
    /// that is out of range fails later reads of this node.
    pub fn scatter(&mut self, axis: usize, indices: &Self, value: Self) -> Result<()> {
        let value = self.conform(value, &self.shape_indexed_by(axis, indices)?)?;
        if !value.is_empty() {
            self.scatter_at(
                Split::around(self.shape(), axis),
                indices.checked_index(axis, self.indexable_len(axis)?)?,
                value,
            )?;
        }
        Ok(())
    }

    /// The inverse of [`gather_with`](Self::gather_with). A constant edge drops the values that are out of range.
    pub fn scatter_with(
        &mut self,
        axis: usize,
        indices: &Self,
        value: Self,
        edge: Edge,
    ) -> Result<()> {
        let value = self.conform(value, &self.shape_indexed_by(axis, indices)?)?;
        match edge {
            _ if value.is_empty() => Ok(()),
            Edge::Constant if self.is_empty() => Ok(()),
            Edge::Constant => {
                self.scatter_at(Split::around(self.shape(), axis), indices.clone(), value)
            }
            _ => self.scatter_at(
                Split::around(self.shape(), axis),
                indices.confined(self.indexable_len(axis)?, edge)?,
                value,
            ),
        }
    }

    pub(super) fn scatter_at(&mut self, split: Split, indices: Self, value: Self) -> Result<()> {
        let destination = Destination::Indices(Scatter { target: 0, split, count: indices.len() });
        self.write_to(destination, value, Some(indices.cast(DType::U64)))
    }

    fn write_to(
        &mut self,
        destination: Destination,
        value: Self,
        indices: Option<Self>,
    ) -> Result<()> {
        if [&*self, &value].into_iter().chain(&indices).any(Self::is_traced) {
            *self = self.written_in_step(destination, &value, indices)?;
        } else if [&value].into_iter().chain(&indices).all(|node| node.context() == self.context())
        {
            self.write_or_defer(destination, value, indices);
        } else {
            *self = self.on_main();
            self.write_or_defer(destination, value.on_main(), indices.as_ref().map(Self::on_main));
        }
        Ok(())
    }

    pub(super) fn conform(&self, value: Self, shape: &[usize]) -> Result<Self> {
        check_type(value.dtype(), self.dtype(), "the value written")?;
        self.check_device(&value)?;
        let is_beside = value.context() == self.context();
        let value = if is_beside { value } else { value.transfer(self.context()) };
        if value.shape() == shape {
            Ok(value)
        } else {
            value.view(|layout| layout.broadcast(shape))
        }
    }
}
