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
#[inline]
pub(super) fn keep_reused(snapshot: &mut Snapshot) -> bool {
    snapshot.slots.iter().any(|slot| slot.node.evaluations() > 0) && choose(snapshot)
}

fn choose(snapshot: &mut Snapshot) -> bool {
    let slots = &snapshot.slots;
    let evaluations: Vec<u32> = slots.iter().map(|slot| slot.node.evaluations()).collect();
    let len = |item: usize| slots[item].node.len();
    let mut costs: Vec<u32> = Vec::with_capacity(slots.len());
    // The most evaluations of anything at or beneath each item.
    let mut ages: Vec<u32> = Vec::with_capacity(slots.len());
    for (id, slot) in slots.iter().enumerate() {
        let operands = snapshot.operands(id).iter();
        let own = if slot.kind().is_anchor() { COSTLY } else { slot.kind().cost() };
        costs.push(operands.clone().fold(own, |sum, &operand| sum.saturating_add(costs[operand])));
        let in_chain = operands.filter(|&&operand| len(operand) >= len(id));
        ages.push(in_chain.fold(evaluations[id], |age, &operand| age.max(ages[operand])));
    }
    let data: usize = slots.iter().filter(|s| s.holds_data()).map(|slot| slot.node.bytes()).sum();
    let largest = HARMLESS_BYTES.max(MOST_EXPANSION.saturating_mul(data));

    let mut needed_whole = vec![false; slots.len()];
    let written =
        snapshot.write.iter().flat_map(|(write, _)| write.places.into_iter().chain([write.value]));
    snapshot.roots.iter().copied().chain(written).for_each(|item| needed_whole[item] = true);
    let mut kept = Vec::new();
    for (id, slot) in slots.iter().enumerate().rev() {
        if !needed_whole[id] {
            continue;
        }
        let repays = costs[id] >= COSTLY || ages[id] > evaluations[id];
        if evaluations[id] > 0 && repays && slot.node.bytes() <= largest {
            kept.extend((!snapshot.roots.contains(&id)).then_some(id));
            continue;
        }
        let selects = matches!(slot.kind(), Kind::View(_) | Kind::Gather { .. });
        for &operand in snapshot.operands(id) {
            needed_whole[operand] |= !selects || len(id) >= len(operand);
        }
    }
    snapshot.roots.extend(&kept);
    !kept.is_empty()
}
