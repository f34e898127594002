//! Tracks pending nodes that are much smaller than what they read, such as a row or a sum.
//!
//! Evaluating one is the cheap way to make it let go of a large array: when that array is about to be
//! written, or when nothing else holds it any more. Other readers need no tracking, because copying or
//! keeping the array costs about what they would.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use super::growth::retention_budget;
use super::node::Inner;
use super::{Node, Snapshot};
use crate::memory::lock;
use crate::run::evaluate_all;
use crate::{Context, Result};

/// Arrays below this size are not worth the bookkeeping.
const SMALL_BYTES: usize = 4096;
/// The most readers that are registered between sweeps.
const SWEEP_INTERVAL: usize = 256;

/// The small readers on one device.
#[derive(Default)]
pub(crate) struct Watchlist {
    fresh: Vec<Weak<Inner>>,
    /// The most that the fresh ones keep alive.
    fresh_bytes: usize,
    /// Survivors of earlier sweeps, which are looked at again a few at a time.
    old: VecDeque<Weak<Inner>>,
}

fn pending(weak: &Weak<Inner>) -> Option<Node> {
    weak.upgrade().map(Node).filter(Node::is_pending)
}

impl Node {
    /// Registers this new node with the larger arrays beneath it, and with its device.
    pub(super) fn register_as_small_reader(&self) {
        let Some(source) = self.operands().into_iter().next() else { return };
        if source.bytes() < SMALL_BYTES {
            return;
        }
        for slot in &Snapshot::of([&source]).slots {
            let may_be_written = slot.holds_data() || slot.node.id() == source.id();
            if may_be_written && slot.node.bytes() > self.bytes() {
                let readers = &mut slot.node.state().small_readers;
                if readers.len() == readers.capacity() {
                    readers.retain(|reader| reader.strong_count() > 0);
                    readers.reserve(readers.len());
                }
                readers.push(Arc::downgrade(&self.0));
            }
        }
        sweep_if_due(self.context());
        let mut watchlist = lock(&self.context().watchlist);
        watchlist.fresh.push(Arc::downgrade(&self.0));
        watchlist.fresh_bytes = watchlist.fresh_bytes.saturating_add(self.retained_bytes());
    }

    /// Evaluates this node's small readers, unless copying it would move fewer bytes.
    pub(crate) fn detach_small_readers(&self) -> Result<()> {
        let registered = std::mem::take(&mut self.state().small_readers);
        let readers: Vec<Node> = registered.iter().filter_map(pending).collect();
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

/// Evaluates the readers that alone keep larger arrays alive, as when a loop collects each block's sum.
fn sweep_if_due(context: &Context) {
    let mut watchlist = lock(&context.watchlist);
    if watchlist.fresh.len() < SWEEP_INTERVAL && watchlist.fresh_bytes <= retention_budget(context)
    {
        return;
    }
    let revisited = watchlist.old.len().min(2 * watchlist.fresh.len());
    let mut due: Vec<Weak<Inner>> = watchlist.old.drain(..revisited).collect();
    due.append(&mut watchlist.fresh);
    watchlist.fresh_bytes = 0;
    drop(watchlist);

    let readers: Vec<Node> = due.iter().filter_map(pending).collect();
    for reader in pinning_orphans(&readers) {
        // A reader that fails stays pending, and its next read reports why.
        let _ = reader.is_worth_trying() && evaluate_all(std::slice::from_ref(&reader)).is_ok();
    }
    let survivors = readers.iter().filter(|reader| reader.is_pending());
    let survivors: Vec<Weak<Inner>> = survivors.map(|reader| Arc::downgrade(&reader.0)).collect();
    lock(&context.watchlist).old.extend(survivors);
}

/// Those of `readers` that reach an array which only they hold, if storing them would save memory.
fn pinning_orphans(readers: &[Node]) -> Vec<Node> {
    let snapshot = Snapshot::of(readers);
    let mut pins = Vec::with_capacity(snapshot.slots.len());
    let mut orphaned = 0;
    for slot in &snapshot.slots {
        let orphan = slot.holds_data() && slot.is_orphan();
        orphaned += if orphan { slot.node.bytes() } else { 0 };
        let reaches_one = snapshot.operands(pins.len()).iter().any(|&source| pins[source]);
        pins.push(orphan || reaches_one);
    }
    let pinning = snapshot.roots.iter().filter(|&&root| pins[root]);
    let pinning: Vec<Node> = pinning.map(|&root| snapshot.slots[root].node.clone()).collect();
    let needed = pinning.iter().map(Node::bytes).fold(0, usize::saturating_add);
    if needed < orphaned { pinning } else { Vec::new() }
}
