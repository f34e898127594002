//! Decides which intermediates to keep because a second evaluation needs them.

use super::thresholds::{
    COSTLY, HARMLESS_BYTES, MAX_PARTIAL_EVALUATIONS, MIN_BROWSED_BYTES, MIN_BROWSED_RATIO,
};
use super::{affordable_bytes, spare_bytes};
use crate::graph::{Data, Kind, Node, Snapshot};

/// How much of an item an evaluation computes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    Part,
    Most,
}

/// Adds to the roots the topmost nodes that were computed before, are needed whole, and hold a
/// primitive, are costly, or extend a chain that was computed earlier still. Says whether there
/// were any.
#[inline]
pub(crate) fn keep_reused(snapshot: &mut Snapshot) -> bool {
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
        let own = slot.kind().cost().max(if slot.kind().is_indivisible() { COSTLY } else { 0 });
        costs.push(operands.clone().fold(own, |sum, &operand| sum.saturating_add(costs[operand])));
        let in_chain = operands.filter(|&&operand| 2 * len(operand) > len(id));
        ages.push(in_chain.fold(evaluations[id], |age, &operand| age.max(ages[operand])));
    }
    let largest = affordable_bytes(snapshot);

    let mut needs = vec![Need::Nothing; slots.len()];
    let written =
        snapshot.write.iter().flat_map(|(write, _)| write.indices.into_iter().chain([write.value]));
    snapshot.roots.iter().copied().chain(written).for_each(|item| needs[item] = Need::Most);
    let mut kept = Vec::new();
    for (id, slot) in slots.iter().enumerate().rev() {
        // A primitive computes all of its elements, however few are read.
        let is_whole = slot.kind().is_indivisible() && needs[id] == Need::Part;
        let (need, bytes) = (if is_whole { Need::Most } else { needs[id] }, slot.node.bytes());
        let keeps = match need {
            Need::Nothing => false,
            Need::Part => {
                let rounds = (evaluations[id] / MAX_PARTIAL_EVALUATIONS) as usize;
                bytes <= largest.min(rounds * HARMLESS_BYTES)
            }
            Need::Most => {
                let repays = costs[id] >= COSTLY || ages[id] > evaluations[id];
                evaluations[id] > 0 && repays && bytes <= largest
            }
        };
        if keeps {
            kept.extend((!snapshot.roots.contains(&id)).then_some(id));
            continue;
        }
        let selects = matches!(slot.kind(), Kind::View(_) | Kind::Gather { .. });
        for &operand in snapshot.operands(id) {
            let share =
                if selects && 2 * len(id) <= len(operand) { Need::Part } else { Need::Most };
            needs[operand] = needs[operand].max(need.min(share));
        }
    }
    snapshot.roots.extend(&kept);
    !kept.is_empty()
}

/// The array to store before the host reads `part`, if that is a few rows of it.
pub(crate) fn browsed(part: &Node) -> Option<Node> {
    let Kind::View(layout) = part.kind() else { return None };
    let whole = part.operands().pop().filter(|whole| {
        let is_small_part = part.len() <= whole.len() / MIN_BROWSED_RATIO && layout.is_contiguous();
        // The part and this function hold it, and the program too.
        is_small_part
            && whole.bytes() >= MIN_BROWSED_BYTES
            && whole.holders() > 2
            && whole.is_pending()
    })?;
    let snapshot = Snapshot::of([&whole]);
    let is_computed_whole = snapshot.slots.iter().any(|slot| {
        slot.data == Data::Recipe
            && slot.kind().is_indivisible()
            && slot.node.len() >= whole.len() / 2
    });
    (is_computed_whole && whole.bytes() <= spare_bytes(whole.context())).then_some(whole)
}
