//! Writes into part of an array: in place when nobody else can tell, and otherwise into a copy.

use super::{evaluate_all, run};
use crate::graph::{Data, Destination, Edge, Kind, Node, Operands, Recipe, SMALL_BYTES, Snapshot};
use crate::kernel::Split;
use crate::layout::Layout;
use crate::plan::Write;
use crate::{DType, Literal, Result, fail};

impl Node {
    /// Replaces the elements that `select` picks by `value` broadcast to them. Their axes must nest, so that
    /// no two threads write one element.
    ///
    /// An error is about the arguments. If the device fails, the next read reports that.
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
            self.write_or_defer(Destination::Region(region), value, None);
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
        let places = Self::ramp(self.context(), zero, one, self.len())?.region(region)?;
        let whole = Split { outer: 1, len: self.len(), inner: 1 };
        self.write_or_defer(Destination::Places(whole), value, Some(places));
        Ok(())
    }

    /// The inverse of [`gather`](Self::gather). Of equal places the last wins, and one that is out of range fails
    /// the later reads of this node.
    pub fn scatter(&mut self, axis: usize, places: &Self, value: Self) -> Result<()> {
        let value = self.conform(value, &self.shape_indexed_by(axis, places)?)?;
        if !value.is_empty() {
            self.scatter_at(axis, places.checked_index(axis, self.indexable_len(axis)?)?, value);
        }
        Ok(())
    }

    /// The inverse of [`gather_with`](Self::gather_with). A constant edge drops the values that are out of range.
    pub fn scatter_with(
        &mut self,
        axis: usize,
        places: &Self,
        value: Self,
        edge: Edge,
    ) -> Result<()> {
        let value = self.conform(value, &self.shape_indexed_by(axis, places)?)?;
        match edge {
            _ if value.is_empty() => {}
            Edge::Constant if self.is_empty() => {}
            Edge::Constant => self.scatter_at(axis, places.clone(), value),
            _ => self.scatter_at(axis, places.confined(self.indexable_len(axis)?, edge)?, value),
        }
        Ok(())
    }

    fn scatter_at(&mut self, axis: usize, places: Self, value: Self) {
        let destination = Destination::Places(Split::around(self.shape(), axis));
        self.write_or_defer(destination, value, Some(places.cast(DType::U64)));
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

    /// Writes in place if this handle can be made the only one. Otherwise the write waits for the next
    /// use of the array: the other holders are often temporaries of the caller's statement, and if they
    /// are gone by then, no copy is needed.
    fn write_or_defer(&mut self, destination: Destination, value: Self, places: Option<Self>) {
        let is_done = self.is_worth_trying()
            && self.shed_holders(&value, places.as_ref()).is_ok()
            && (self.is_exclusive() || self.bytes() < SMALL_BYTES)
            && self.write_now(&destination, &value, places.as_ref()).is_ok();
        if !is_done {
            let operands: Operands = [self.clone(), value].into_iter().chain(places).collect();
            *self = self.like(Kind::Write(destination.into()), operands);
        }
    }

    /// A pending node of this one's type and shape, which nothing tracks.
    fn like(&self, kind: Kind, operands: Operands) -> Self {
        let (context, shape) = (self.context().clone(), self.shape().into());
        Self::raw(context, kind, self.dtype(), shape, Recipe::Compute(operands))
    }

    /// On an error the value of `self` is unchanged.
    fn write_now(
        &mut self,
        destination: &Destination,
        value: &Self,
        places: Option<&Self>,
    ) -> Result<()> {
        if !self.is_exclusive() {
            *self = self.copy()?;
        }
        self.write_in_place(destination, value, places)
    }

    /// Stores this node, and evaluates the readers for which that is cheaper than copying it.
    fn shed_holders(&self, value: &Self, places: Option<&Self>) -> Result<()> {
        if self.holders() > 1 && self.is_pending() && !self.kind().is_computed() {
            // A shared constant or view goes straight into the copy, and stays as it is for the others.
            return Ok(());
        }
        if self.buffer().is_none() {
            evaluate_all(std::slice::from_ref(self))?;
        }
        for operand in places.into_iter().chain([value]) {
            if self.holders() > 1 && operand.may_read(self) {
                evaluate_all(std::slice::from_ref(operand))?;
            }
        }
        if self.holders() > 1 { self.detach_small_readers() } else { Ok(()) }
    }

    /// Stores this node where no other can see it, by a copy if there is no cheaper way.
    pub(super) fn make_exclusive(&mut self) -> Result<()> {
        if self.holders() == 1 || self.kind().is_computed() || !self.is_pending() {
            evaluate_all(std::slice::from_ref(self))?;
        }
        if self.holders() > 1 {
            self.detach_small_readers()?;
        }
        if !self.is_exclusive() {
            *self = self.copy()?;
        }
        Ok(())
    }

    fn may_read(&self, other: &Self) -> bool {
        let snapshot = Snapshot::of([self]);
        !snapshot.blockers.is_empty()
            || snapshot.slots.iter().any(|slot| slot.node.id() == other.id())
    }

    /// A stored copy that nothing else holds.
    fn copy(&self) -> Result<Self> {
        let whole = Kind::View(Layout::dense(self.shape()).into());
        let copy = self.like(whole, smallvec::smallvec![self.clone()]);
        evaluate_all(std::slice::from_ref(&copy)).map(|()| copy)
    }

    /// This handle is the only one, so neither `value` nor `places` reads the buffer.
    fn write_in_place(
        &self,
        destination: &Destination,
        value: &Self,
        places: Option<&Self>,
    ) -> Result<()> {
        run(self.context(), &|snapshot| {
            let (value, places) = (snapshot.add(value), places.map(|places| snapshot.add(places)));
            let target = snapshot.add_data(self.clone(), Data::Stored);
            let mut destination = destination.clone();
            let offset = match &mut destination {
                Destination::Region(layout) => std::mem::take(&mut layout.offset),
                Destination::Places(_) => 0,
            };
            snapshot.write = Some((Box::new(Write { target, destination, value, places }), offset));
        })
    }

    /// Stores a deferred write, which the caller has claimed.
    pub(super) fn replay(&self, destination: &Destination) -> Result<()> {
        // The operands leave the node, so that the base may be theirs alone.
        let mut operands = Operands::new();
        self.swap_operands(&mut operands);
        let [base, value, places @ ..] = &mut operands[..] else {
            unreachable!("a write has operands")
        };
        let outcome = base
            .shed_holders(value, places.first())
            .and_then(|()| base.write_now(destination, value, places.first()));
        match outcome {
            Ok(()) => {
                self.store(operands.swap_remove(0).into_buffer().expect("it has been written"))
            }
            Err(_) => self.swap_operands(&mut operands),
        }
        outcome
    }
}
