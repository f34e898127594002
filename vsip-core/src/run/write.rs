//! Writes into part of an array: in place when nobody else can tell, and otherwise into a copy.

use std::sync::Arc;

use super::{evaluate_all, run};
use crate::graph::{Content, Data, Destination, Kind, Node, Operands, Snapshot};
use crate::kernel::Split;
use crate::layout::Layout;
use crate::memory::Buffer;
use crate::plan::Write;
use crate::{DType, Result};

impl Node {
    /// Replaces the elements that `select` picks, each at most once, by `value` broadcast to them.
    ///
    /// An error is about the arguments. If the device fails, the next read reports that.
    pub fn write(
        &mut self,
        select: impl FnOnce(Layout) -> Result<Layout>,
        value: Self,
    ) -> Result<()> {
        let region = select(Layout::dense(self.shape()))?;
        let value = self.conform(value, region.shape())?;
        if region.element_count() == self.len() && region.is_contiguous() {
            *self = value.reshape(self.shape())?;
        } else if !value.is_empty() {
            self.write_or_defer(Destination::Region(region), value, None);
        }
        Ok(())
    }

    /// The inverse of [`gather`](Self::gather). Places out of range are dropped, and of equal places
    /// the last wins.
    pub fn scatter(&mut self, axis: usize, places: &Self, value: Self) -> Result<()> {
        self.check_device(places)?;
        let value = self.conform(value, &self.shape_indexed_by(axis, places)?)?;
        if !value.is_empty() && !self.is_empty() {
            let destination = Destination::Places(Split::around(self.shape(), axis));
            self.write_or_defer(destination, value, Some(places.cast(DType::U64)));
        }
        Ok(())
    }

    fn conform(&self, value: Self, shape: &[usize]) -> Result<Self> {
        assert_eq!(value.dtype(), self.dtype());
        self.check_device(&value)?;
        if value.shape() == shape {
            Ok(value)
        } else {
            value.view(|layout| layout.broadcast(shape))
        }
    }

    fn write_or_defer(&mut self, destination: Destination, value: Self, places: Option<Self>) {
        if self.is_worth_trying() && self.write_now(&destination, &value, places.as_ref()).is_ok() {
            return;
        }
        let operands: Operands = [self.clone(), value].into_iter().chain(places).collect();
        let (kind, content) = (Kind::Write(destination), Content::Pending(operands));
        *self = Self::raw(self.context(), kind, self.dtype(), self.shape().into(), content);
    }

    /// On an error the value of `self` is unchanged.
    fn write_now(
        &mut self,
        destination: &Destination,
        value: &Self,
        places: Option<&Self>,
    ) -> Result<()> {
        let buffer = match self.exclusive_buffer() {
            Some(buffer) => buffer,
            None => self.make_exclusive(value, places)?,
        };
        self.write_into(&buffer, destination, value, places)
    }

    fn make_exclusive(&mut self, value: &Self, places: Option<&Self>) -> Result<Arc<Buffer>> {
        // A shared constant or view goes straight into the copy, and stays as it is for the others.
        if self.holders() == 1 || !self.is_pending() || self.kind().is_computed() {
            evaluate_all(std::slice::from_ref(self))?;
        }
        if self.holders() > 1 && !self.is_pending() {
            for operand in places.into_iter().chain([value]).filter(|operand| operand.reads(self)) {
                evaluate_all(std::slice::from_ref(operand))?;
            }
        }
        if self.holders() > 1 && !self.is_pending() {
            self.detach_small_readers()?;
        }
        if let Some(buffer) = self.exclusive_buffer() {
            return Ok(buffer);
        }
        let (copy, buffer) = self.copy()?;
        *self = copy;
        Ok(buffer)
    }

    fn reads(&self, other: &Self) -> bool {
        let snapshot = Snapshot::of([self]);
        !snapshot.blockers.is_empty()
            || snapshot.slots.iter().any(|slot| slot.node.id() == other.id())
    }

    /// A stored copy that nothing else holds, and its buffer.
    fn copy(&self) -> Result<(Self, Arc<Buffer>)> {
        let (kind, operands) =
            (Kind::View(Layout::dense(self.shape())), smallvec::smallvec![self.clone()]);
        let copy = Self::raw(
            self.context(),
            kind,
            self.dtype(),
            self.shape().into(),
            Content::Pending(operands),
        );
        evaluate_all(std::slice::from_ref(&copy))?;
        let Content::Stored(buffer) = copy.content() else {
            unreachable!("it has just been evaluated")
        };
        Ok((copy, buffer))
    }

    /// `buffer` is this node's, and nothing that `value` or `places` reads.
    fn write_into(
        &self,
        buffer: &Arc<Buffer>,
        destination: &Destination,
        value: &Self,
        places: Option<&Self>,
    ) -> Result<()> {
        run(self.context(), &|snapshot| {
            let (value, places) = (snapshot.add(value), places.map(|places| snapshot.add(places)));
            let target = snapshot.add_data(self.clone(), Data::Stored(buffer.clone()));
            let mut destination = destination.clone();
            let offset = match &mut destination {
                Destination::Region(layout) => std::mem::take(&mut layout.offset),
                Destination::Places(_) => 0,
            };
            snapshot.write = Some((Box::new(Write { target, destination, value, places }), offset));
        })
    }

    /// Stores a deferred write. Several threads may be at it, so it always works on a copy.
    pub(super) fn replay(
        &self,
        base: &Self,
        destination: &Destination,
        value: &Self,
        places: Option<&Self>,
    ) -> Result<()> {
        let (copy, mut buffer) = base.copy()?;
        copy.write_into(&buffer, destination, value, places)?;
        self.store(&mut buffer);
        Ok(())
    }
}
