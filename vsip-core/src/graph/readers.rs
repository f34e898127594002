//! Tracks the pending readers of an array that are much smaller than it, such as a row or a sum.
//!
//! Evaluating those is the cheap way to have the array to oneself, for a write. Other readers need no
//! tracking, because copying the array costs about what they would.

use super::retention::SMALL_BYTES;
use super::{Node, Snapshot};
use crate::Result;
use crate::run::evaluate_all;

impl Node {
    /// Registers this new node with the larger arrays beneath it.
    pub(super) fn register_as_small_reader(&self) {
        let Some(source) = self.operands().into_iter().next() else { return };
        if source.bytes() < SMALL_BYTES {
            return;
        }
        for slot in &Snapshot::of([&source]).slots {
            let may_be_written = slot.data != super::Data::Recipe || slot.node.id() == source.id();
            if may_be_written && slot.node.bytes() > self.bytes() {
                slot.node.state().small_readers.push(self);
            }
        }
    }

    /// Evaluates this node's small readers, unless copying it would move fewer bytes.
    pub(crate) fn detach_small_readers(&self) -> Result<()> {
        let registered = std::mem::take(&mut self.state().small_readers);
        let mut readers = registered.into_pending();
        // One that waits for a boundary may be waiting for the very write that this is for.
        readers.retain(|reader| Snapshot::of([reader]).blockers.is_empty());
        let traffic = |reader: &Node| match reader.operands().first() {
            Some(source) if reader.kind().is_anchor() => source.bytes().min(self.bytes()),
            _ => 2 * reader.bytes(),
        };
        if readers.iter().map(traffic).fold(0, usize::saturating_add) >= 2 * self.bytes() {
            return Ok(());
        }
        readers.chunks(1).try_for_each(evaluate_all)
    }
}
