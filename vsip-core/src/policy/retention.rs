//! Keeps pending nodes from holding much more memory than their results would take, as when a loop
//! accumulates blocks, or collects each block's sum, and reads nothing until the end.

use super::thresholds::{MAX_RETAINED_BYTES, MAX_RETAINED_RATIO};
use crate::graph::{Data, Node, SMALL_BYTES, Slot, Snapshot, WeakNodes, bytes_made};
use crate::memory::lock;

/// The nodes of one device that may hold much more than their size.
#[derive(Default)]
pub(crate) struct Watchlist {
    nodes: WeakNodes,
    /// [`bytes_made`] at the last sweep. Only as that grows can there be more to free.
    swept_at: usize,
}

#[inline]
pub(crate) fn may_hold_much(node: &Node) -> bool {
    node.summary().bytes() > MAX_RETAINED_RATIO.saturating_mul(node.bytes()).max(SMALL_BYTES)
}

/// Watches this new node. Now and then it gives the earlier ones that should be stored, the
/// earliest first.
pub(crate) fn watch(node: &Node) -> Vec<Node> {
    let (context, made) = (node.context(), bytes_made());
    let allowance = MAX_RETAINED_BYTES.min(context.pool.limit() / 8);
    let mut watchlist = lock(&context.watchlist);
    // A long list is swept less often, which keeps the time linear.
    let interval = allowance.max(watchlist.nodes.len() * SMALL_BYTES / 8);
    if made.wrapping_sub(watchlist.swept_at) <= interval {
        watchlist.nodes.push(node);
        return Vec::new();
    }
    watchlist.swept_at = made;
    let due = std::mem::take(&mut watchlist.nodes);
    drop(watchlist);
    let watched = due.into_pending();
    let chosen = worth_storing(&watched, allowance);
    let mut watchlist = lock(&context.watchlist);
    watched.iter().chain([node]).for_each(|node| watchlist.nodes.push(node));
    chosen
}

/// Those of `watched` that are larger to keep than to store, the earliest first; or none, if
/// they all hold no more than `allowance` that the program has let go of.
fn worth_storing(watched: &[Node], allowance: usize) -> Vec<Node> {
    let snapshot = Snapshot::of(watched);
    let orphaned = |slot: &Slot| match slot.data {
        _ if !slot.is_orphan() => 0,
        Data::Recipe => 0,
        // The walk stops at a transfer or a deferred write, but what lies beneath is held all the
        // same.
        Data::Awaited => slot.node.summary().bytes(),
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
