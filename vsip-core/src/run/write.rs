//! Writes into part of an array: in place when nobody else can tell, and otherwise into a copy.

use super::evaluate_all;
use super::schedule::{Job, run};
use crate::Result;
use crate::graph::{Destination, Kind, Node, Operands, Recipe, SMALL_BYTES, Snapshot};
use crate::layout::Layout;
use crate::policy::is_worth_trying;
use crate::policy::writes::{readers_to_store, views_to_undo};

impl Node {
    /// Writes in place if this handle can be made the only one. Otherwise the write waits for the
    /// next use of the array: the other holders are often temporaries of the caller's statement,
    /// and if they are gone by then, no copy is needed.
    pub(crate) fn write_or_defer(
        &mut self,
        destination: Destination,
        value: Self,
        indices: Option<Self>,
    ) {
        // A tape learns of a write only from its node.
        let is_done = !self.is_recorded()
            && !value.is_recorded()
            && is_worth_trying(self)
            && self.shed_holders(&value, indices.as_ref()).is_ok()
            && (self.is_exclusive() || self.bytes() < SMALL_BYTES)
            && self.write_now(&destination, &value, indices.as_ref()).is_ok();
        if !is_done {
            *self = self.deferred_write(destination, value, indices);
        }
    }

    /// The value that this node will have after a write, which is made when that is next used.
    pub(crate) fn deferred_write(
        &self,
        destination: Destination,
        value: Self,
        indices: Option<Self>,
    ) -> Self {
        let recipe = Recipe::Compute([self.clone(), value].into_iter().chain(indices).collect());
        let (context, shape) = (self.context().clone(), self.shape().into());
        Self::raw(context, Kind::Write(destination.into()), self.dtype(), shape, recipe)
    }

    /// Stores `value` in the memory that this node already has, for other code that has been lent it.
    ///
    /// # Safety
    /// Nothing relies on the old elements: no pending node reads them, `value` included, and no other thread.
    pub unsafe fn overwrite(&self, value: &Self) -> Result<()> {
        assert!(self.buffer().is_some() && self.context() == value.context());
        assert!(self.dtype() == value.dtype() && self.shape() == value.shape());
        let destination = &Destination::Region(Layout::dense(self.shape()));
        run(Job::Write { target: self, destination, value, indices: None })
    }

    /// On an error the value of `self` is unchanged.
    fn write_now(
        &mut self,
        destination: &Destination,
        value: &Self,
        indices: Option<&Self>,
    ) -> Result<()> {
        if !self.is_exclusive() {
            *self = self.copy()?;
        }
        run(Job::Write { target: self, destination, value, indices })
    }

    /// Stores this node, and evaluates the readers for which that is cheaper than copying it.
    fn shed_holders(&self, value: &Self, indices: Option<&Self>) -> Result<()> {
        if self.holders() > 1 && self.is_pending() && !self.kind().is_computed() {
            // A shared constant or view goes straight into the copy, and stays as it is for the
            // others.
            return Ok(());
        }
        if self.buffer().is_none() {
            evaluate_all(std::slice::from_ref(self))?;
        }
        for operand in indices.into_iter().chain([value]) {
            if self.holders() > 1 && operand.may_read(self) {
                evaluate_all(std::slice::from_ref(operand))?;
            }
        }
        self.store_readers(value.bytes())
    }

    fn store_readers(&self, written: usize) -> Result<()> {
        if self.holders() == 1 {
            return Ok(());
        }
        readers_to_store(self, written).chunks(1).try_for_each(evaluate_all)
    }

    /// Stores this node where no other can see it, by a copy if there is no cheaper way.
    pub(super) fn make_exclusive(&mut self) -> Result<()> {
        if self.holders() == 1 || self.kind().is_computed() || !self.is_pending() {
            evaluate_all(std::slice::from_ref(self))?;
        }
        self.store_readers(self.bytes())?;
        if !self.is_exclusive() {
            *self = self.copy()?;
        }
        Ok(())
    }

    pub(super) fn may_read(&self, other: &Self) -> bool {
        let snapshot = Snapshot::of([self]);
        !snapshot.materialisation_points.is_empty()
            || snapshot.slots.iter().any(|slot| slot.node.id() == other.id())
    }

    /// A stored copy that nothing else holds.
    fn copy(&self) -> Result<Self> {
        // Its readers have now cost a copy, so they may be stored again.
        self.with_readers(|readers| readers.spent = 0);
        self.stored_copy(Layout::dense(self.shape()))
    }

    fn stored_copy(&self, region: Layout) -> Result<Self> {
        let (context, shape) = (self.context().clone(), region.shape().into());
        let recipe = Recipe::Compute(smallvec::smallvec![self.clone()]);
        let copy = Self::raw(context, Kind::View(region.into()), self.dtype(), shape, recipe);
        evaluate_all(std::slice::from_ref(&copy)).map(|()| copy)
    }

    /// Stores a deferred write, which the caller has claimed, unless another thread has.
    pub(super) fn replay(&self, destination: &Destination) -> Result<()> {
        // The operands leave the node, so that the base may be theirs alone.
        let mut operands = Operands::new();
        self.swap_operands(&mut operands);
        let [base, value, indices @ ..] = &mut operands[..] else { return Ok(()) };
        let outcome = match destination {
            // Nothing is left of the base.
            Destination::Region(region)
                if region.element_count() == self.len() && region.is_contiguous() =>
            {
                value.stored_copy(Layout::dense(value.shape())).map(|copy| *base = copy)
            }
            _ => base
                .shed_holders(value, indices.first())
                .and_then(|()| self.take_over_views(base, destination))
                .and_then(|()| base.write_now(destination, value, indices.first())),
        };
        match outcome {
            Ok(()) => {
                let spent = base.with_readers(|readers| readers.spent);
                self.with_readers(|readers| readers.spent = spent);
                self.store(operands.swap_remove(0).into_buffer().expect("it has been written"));
            }
            Err(_) => self.swap_operands(&mut operands),
        }
        outcome
    }

    /// Frees the `base` of this deferred write of its views. They become views of an undo record: a
    /// write that puts the old elements back, which never runs if they are dropped unread.
    fn take_over_views(&self, base: &Self, destination: &Destination) -> Result<()> {
        let Destination::Region(region) = destination else { return Ok(()) };
        // Only beside a stored base has the value been stored too, so that it reads none of the
        // views.
        if base.holders() == 1 || base.buffer().is_none() {
            return Ok(());
        }
        let views = views_to_undo(base, region.element_count() * base.dtype().size());
        if views.is_empty() {
            return Ok(());
        }
        let overwritten = base.stored_copy(region.clone())?;
        let undo = self.deferred_write(destination.clone(), overwritten, None);
        views.iter().for_each(|view| view.replace_base(base, &undo));
        Ok(())
    }
}
