//! Keeps pending nodes from holding much more memory than their results would take, as when a loop
//! accumulates blocks, or collects each block's sum, and reads nothing until the end.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use super::node::Inner;
use super::{Data, Node, Slot, Snapshot};
use crate::Context;
use crate::memory::lock;
use crate::run::evaluate_all;

/// Arrays below this size are not worth any bookkeeping.
pub(crate) const SMALL_BYTES: usize = 4096;
/// A node is watched if it reads more than this many times its own bytes.
const MOST_RATIO: usize = 3;

/// The bytes of all the arrays made so far, on any device, since one device's nodes can hold another's.
/// Only as it grows can there be more to free.
static BYTES_MADE: AtomicUsize = AtomicUsize::new(0);

#[inline]
pub(super) fn note_bytes_made(bytes: usize) {
    if bytes >= SMALL_BYTES {
        BYTES_MADE.fetch_add(bytes, Relaxed);
    }
}

/// How much memory pending nodes may keep alive after the program has let go of it.
fn budget(context: &Context) -> usize {
    (context.pool.limit() / 4).min(512 << 20)
}

/// Nodes, for as long as they are alive.
#[derive(Default)]
pub(super) struct WeakNodes(Vec<Weak<Inner>>);

impl WeakNodes {
    pub(super) fn push(&mut self, node: &Node) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|node| node.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        self.0.push(Arc::downgrade(&node.0));
    }

    pub(super) fn into_pending(self) -> Vec<Node> {
        self.0.iter().filter_map(Weak::upgrade).map(Node).filter(Node::is_pending).collect()
    }
}

/// The nodes of one device that may hold much more than their size.
#[derive(Default)]
pub(crate) struct Watchlist {
    nodes: WeakNodes,
    /// `BYTES_MADE` at the last sweep.
    swept_at: usize,
}

impl Node {
    /// Watches this new node if it may hold much, and now and then sweeps the earlier ones.
    #[inline]
    pub(super) fn bound_retention(&self) {
        if self.retained_bytes() > MOST_RATIO.saturating_mul(self.bytes()).max(SMALL_BYTES) {
            self.watch();
        }
    }

    fn watch(&self) {
        let (context, made) = (self.context(), BYTES_MADE.load(Relaxed));
        let mut watchlist = lock(&context.watchlist);
        // A long list is swept less often, which keeps the time linear.
        let interval = (budget(context) / 2).max(watchlist.nodes.0.len() * SMALL_BYTES / 8);
        if made.wrapping_sub(watchlist.swept_at) <= interval {
            return watchlist.nodes.push(self);
        }
        let due = std::mem::replace(
            &mut *watchlist,
            Watchlist { swept_at: made, ..Watchlist::default() },
        );
        drop(watchlist);
        let watched = due.nodes.into_pending();
        for node in worth_storing(&watched, budget(context) / 2) {
            // A node that fails stays pending, and its next read reports why.
            let _ = node.is_worth_trying() && evaluate_all(std::slice::from_ref(&node)).is_ok();
        }
        let mut watchlist = lock(&context.watchlist);
        watched.iter().chain([self]).for_each(|node| watchlist.nodes.push(node));
    }
}

/// Those of `watched` that are larger to keep than to store, the earliest first; or none, if
/// they all hold no more than `allowance` that the program has let go of.
fn worth_storing(watched: &[Node], allowance: usize) -> Vec<Node> {
    let snapshot = Snapshot::of(watched);
    let orphaned = |slot: &Slot| match slot.data {
        _ if !slot.is_orphan() => 0,
        Data::Recipe => 0,
        // The walk stops at a transfer or a deferred write, but what lies beneath is held all the same.
        Data::Awaited => slot.node.retained_bytes(),
        Data::Host | Data::Stored => slot.node.bytes(),
    };
    if snapshot.slots.iter().map(orphaned).fold(0, usize::saturating_add) <= allowance {
        return Vec::new();
    }
    let mut held: Vec<usize> = Vec::with_capacity(snapshot.slots.len());
    for (item, slot) in snapshot.slots.iter().enumerate() {
        let beneath = snapshot.operands(item).iter().map(|&operand| held[operand]);
        held.push(beneath.fold(orphaned(slot), usize::saturating_add));
    }
    let mut is_watched = vec![false; held.len()];
    snapshot.roots.iter().for_each(|&root| is_watched[root] = true);
    // Storing a node frees what only it needs, so nothing there has to be stored.
    let (mut covered, mut chosen) = (vec![false; held.len()], Vec::new());
    for (item, slot) in snapshot.slots.iter().enumerate().rev() {
        let goes_anyway = covered[item] && slot.is_orphan();
        let stores = is_watched[item] && !goes_anyway && held[item] > slot.node.bytes();
        chosen.extend(stores.then(|| slot.node.clone()));
        snapshot
            .operands(item)
            .iter()
            .for_each(|&operand| covered[operand] |= stores || goes_anyway);
    }
    chosen.reverse();
    chosen
}
