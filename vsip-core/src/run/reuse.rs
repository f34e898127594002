//! Decides which intermediates to keep because a second evaluation needs them.

use crate::graph::{Kind, Snapshot};

/// Additions per element from which computing a node again costs more than storing it.
const COSTLY: u32 = 32;
/// After this many evaluations of its parts, a harmless node is stored whatever it costs: each part is
/// planned on its own, which takes longer than most kernels.
const MOST_PARTIAL_EVALUATIONS: u32 = 4;
/// A node may be kept if it is this small, or at most `MOST_EXPANSION` times the data that the graph
/// reads. Anything larger, such as an outer product, was probably never meant to be in memory.
const HARMLESS_BYTES: usize = 64 << 20;
const MOST_EXPANSION: usize = 8;

/// How much of an item an evaluation computes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    Part,
    Most,
}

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
        let in_chain = operands.filter(|&&operand| 2 * len(operand) > len(id));
        ages.push(in_chain.fold(evaluations[id], |age, &operand| age.max(ages[operand])));
    }
    let data: usize = slots.iter().filter(|s| s.holds_data()).map(|slot| slot.node.bytes()).sum();
    let largest = HARMLESS_BYTES.max(MOST_EXPANSION.saturating_mul(data));

    let mut needs = vec![Need::Nothing; slots.len()];
    let written =
        snapshot.write.iter().flat_map(|(write, _)| write.places.into_iter().chain([write.value]));
    snapshot.roots.iter().copied().chain(written).for_each(|item| needs[item] = Need::Most);
    let mut kept = Vec::new();
    for (id, slot) in slots.iter().enumerate().rev() {
        // An anchor computes all of its elements, however few are read.
        let is_whole = slot.kind().is_anchor() && needs[id] == Need::Part;
        let (need, bytes) = (if is_whole { Need::Most } else { needs[id] }, slot.node.bytes());
        let keeps = match need {
            Need::Nothing => false,
            Need::Part => evaluations[id] >= MOST_PARTIAL_EVALUATIONS && bytes <= HARMLESS_BYTES,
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
