//! Decides which intermediates to keep because a second evaluation needs them.

use crate::graph::{Kind, Snapshot};

/// Additions per element from which computing a node again costs more than storing it.
const COSTLY: u32 = 32;
/// A node may be kept if it is this small, or at most `MOST_EXPANSION` times the data that the graph
/// reads. Anything larger, such as an outer product, was probably never meant to be in memory.
const HARMLESS_BYTES: usize = 64 << 20;
const MOST_EXPANSION: usize = 8;

/// Adds to the roots the topmost nodes that were computed before, are needed whole, and hold an anchor,
/// are costly, or extend a chain that was computed earlier still. Says whether there were any.
pub(super) fn keep_reused(snapshot: &mut Snapshot) -> bool {
    let Snapshot { graph, slots, .. } = snapshot;
    if slots.iter().all(|slot| slot.evaluations == 0) {
        return false;
    }
    let items = &graph.items;
    let mut costs: Vec<u32> = Vec::with_capacity(items.len());
    // The most evaluations of anything at or beneath each item.
    let mut ages: Vec<u32> = Vec::with_capacity(items.len());
    for (item, slot) in items.iter().zip(slots.iter()) {
        let own = if item.kind.is_anchor() { COSTLY } else { item.kind.cost() };
        costs.push(
            item.operands.iter().fold(own, |sum, &operand| sum.saturating_add(costs[operand])),
        );
        let in_chain = item.operands.iter().filter(|&&operand| items[operand].len() >= item.len());
        ages.push(in_chain.fold(slot.evaluations, |age, &operand| age.max(ages[operand])));
    }
    let data: usize = slots.iter().filter(|s| s.holds_data()).map(|slot| slot.node.bytes()).sum();
    let largest = HARMLESS_BYTES.max(MOST_EXPANSION.saturating_mul(data));

    let mut needed_whole = vec![false; items.len()];
    let written =
        graph.write.iter().flat_map(|write| write.places.into_iter().chain([write.value]));
    graph.roots.iter().copied().chain(written).for_each(|item| needed_whole[item] = true);
    let asked_for = graph.roots.len();
    for (id, (item, slot)) in items.iter().zip(slots.iter()).enumerate().rev() {
        if !needed_whole[id] {
            continue;
        }
        let repays = costs[id] >= COSTLY || ages[id] > slot.evaluations;
        if slot.evaluations > 0 && repays && slot.node.bytes() <= largest {
            if !graph.roots.contains(&id) {
                graph.roots.push(id);
            }
            continue;
        }
        let selects = matches!(item.kind, Kind::View(_) | Kind::Gather { .. });
        for &operand in &item.operands {
            needed_whole[operand] |= !selects || item.len() >= items[operand].len();
        }
    }
    graph.roots.len() > asked_for
}
