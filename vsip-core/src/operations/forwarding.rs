//! Writes that wait as long as they can, for a front end whose temporaries are parts of one
//! workspace.
//!
//! A read of the part just written takes the value itself, so a chain through it fuses. This is
//! store-to-load forwarding. A write that is overwritten unread is dropped.

use crate::graph::{Destination, Kind, Node};
use crate::layout::Layout;
use crate::policy::thresholds::MAX_WAITING_WRITES;
use crate::policy::writes::may_wait;
use crate::{Literal, Result, Shape, run};

impl Node {
    /// Like [`write_strided`](Self::write_strided), but it waits until something needs the memory
    /// under it.
    pub fn write_lazily(&mut self, region: Layout, value: Self) -> Result<()> {
        let value = self.conform(value, region.shape())?;
        let order = region.memory_order();
        let ordered = region.clone().permute(&order)?;
        let is_whole = ordered.element_count() == self.len();
        if value.is_empty()
            || value.context() != self.context()
            || !ordered.is_nested()
            || (is_whole && region.is_contiguous())
        {
            return self.write_strided(region, value);
        }
        if is_whole {
            *self = Self::constant(self.context(), Literal::zero(self.dtype()), self.shape())?;
        }
        let value =
            if order.is_sorted() { value } else { value.view(|own| own.permute(&order))? };
        let (mut base, mut kept) = (self.clone(), Vec::new());
        // Its holder and `base` are the only two, unless something has read through it.
        while base.holders() == 2
            && let Some((earlier, beneath, value)) = base.waiting_write()
            && (*earlier == ordered || !earlier.may_overlap(&ordered))
        {
            kept.extend((*earlier != ordered).then(|| (earlier.clone(), value)));
            base = beneath;
        }
        if !may_wait(&base, &value, kept.len()) {
            drop((base, kept));
            self.write_or_defer(Destination::Region(ordered), value, None);
            return Ok(());
        }
        *self =
            kept.into_iter().rev().chain([(ordered, value)]).fold(base, |base, (region, value)| {
                base.deferred_write(Destination::Region(region), value, None)
            });
        Ok(())
    }

    /// The elements at `region`, if they can be had without the write that this node waits for. If
    /// not, that is made.
    pub(super) fn forwarded(&self, region: &Layout) -> Option<Result<Self>> {
        let (written, base, value) = self.waiting_write()?;
        if !written.may_overlap(region) {
            // Only a short chain is followed, so that the recursion stays shallow.
            let is_short = self.summary().backlog() as usize <= MAX_WAITING_WRITES;
            return is_short.then(|| base.region(region.clone()));
        }
        if written == region {
            return Some(Ok(value));
        }
        let order = region.memory_order();
        let mut inverse: Shape = (0..order.len()).collect();
        inverse.sort_by_key(|&axis| order[axis]);
        if region.clone().permute(&order).is_ok_and(|ordered| ordered == *written) {
            return Some(value.view(|own| own.permute(&inverse)));
        }
        drop((base, value));
        run::settle_write(self);
        None
    }

    /// The region, the base and the value, if it is a write of a region that has not begun.
    fn waiting_write(&self) -> Option<(&Layout, Self, Self)> {
        let Kind::Write(destination) = self.kind() else { return None };
        let (Destination::Region(region), Ok([base, value])) =
            (&**destination, self.operands().into_inner())
        else {
            return None;
        };
        Some((region, base, value))
    }
}
