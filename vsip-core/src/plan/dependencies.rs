//! Which of a kernel's buffers each of its results depends on, so that a failed check spoils no other result.

use rustc_hash::FxHashSet;

use super::place::Placement;
use super::{BufferSource, Graph, ItemId};
use crate::graph::Kind;

/// For each output of group `id`, then each state that it stores on the side, and then its write: the places in
/// `buffers` of what that is computed from.
pub(super) fn dependencies(
    graph: &Graph,
    placement: &Placement,
    id: usize,
    buffers: &[BufferSource],
) -> Vec<Vec<usize>> {
    let group = &placement.groups[id];
    let outputs = group.outputs.iter().map(|&output| vec![output]);
    let states = group.anchors.iter().filter_map(|&filter| state_sources(graph, filter));
    let write = graph.write.iter().filter(|_| group.writes);
    let write =
        write.map(|write| [write.target, write.value].into_iter().chain(write.places).collect());
    let arguments = |mut stack: Vec<ItemId>| {
        let mut reached = FxHashSet::default();
        while let Some(item) = stack.pop() {
            if reached.insert(item) && placement.homes[item].is_none_or(|home| home.group == id) {
                stack.extend(&graph.items[item].operands);
            }
        }
        (0..buffers.len()).filter(|&argument| reached.contains(&buffers[argument].item())).collect()
    };
    outputs.chain(states).chain(write).map(arguments).collect()
}

/// What the state that `filter` stores is made from. A FIR filter forgets all before a long enough block.
fn state_sources(graph: &Graph, filter: ItemId) -> Option<Vec<ItemId>> {
    let filter = &graph.items[filter];
    let (state, block) = (&graph.items[filter.companion?], &graph.items[filter.operands[0]]);
    let forgets = filter.kind != Kind::Iir && block.len() >= state.len();
    Some(if forgets { vec![filter.operands[0]] } else { filter.operands.to_vec() })
}
