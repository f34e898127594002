//! Stores what the [policy](crate::policy) names. A node that fails stays pending, and its next
//! read reports why.

use super::evaluate_all;
use crate::graph::{Node, Snapshot, WeakNode};
use crate::policy::{self, growth, is_worth_trying, loops, retention, reuse};

/// Shows a new node to the policy.
#[inline]
pub(crate) fn admit(node: &Node) {
    if loops::is_of_interest(node) {
        let passes = loops::due(node);
        if !passes.is_empty() {
            store_passes(passes);
        }
    }
    if growth::may_be_too_large(node) {
        bound_growth(node);
    }
    if retention::may_hold_much(node) {
        retention::watch(node).into_iter().for_each(|node| _ = try_to_store(&[node]));
    }
}

#[cold]
fn bound_growth(node: &Node) {
    if !growth::is_too_large(node) {
        return;
    }
    store_passes(loops::outgrown(node));
    if !growth::is_too_large(node) {
        return;
    }
    let heavy = growth::heavy_operands(node);
    if !try_to_store(&heavy) {
        // The graph must stop growing all the same.
        heavy.iter().filter(|node| node.is_pending()).for_each(Node::make_materialisation_point);
    }
    Snapshot::of([node]).recount();
}

/// Lets go of each pass as it stores it, so that the next can free it.
pub(super) fn store_passes(passes: loops::Passes) {
    for pass in passes {
        if !try_to_store(&pass) {
            return;
        }
        pass.iter().for_each(|node| node.summary().mark_carried());
    }
}

/// Called before a filter's next block, with the state that `producer` left.
pub(crate) fn settle_state(state: &Node, producer: &WeakNode) {
    if policy::state_is_due(state, producer) {
        try_to_store(std::slice::from_ref(state));
    }
}

/// Called when a lazy write can wait no longer.
pub(crate) fn settle_write(written: &Node) {
    try_to_store(std::slice::from_ref(written));
}

/// Called with a node that several kernels will each read several times over, perhaps in different plans.
pub(crate) fn settled(shared: Node) -> Node {
    try_to_store(std::slice::from_ref(&shared));
    shared
}

/// Called before the host reads a pending node.
pub(super) fn prepare_read(node: &Node) {
    reuse::browsed(node).into_iter().for_each(|whole| _ = try_to_store(&[whole]));
}

fn try_to_store(nodes: &[Node]) -> bool {
    nodes.iter().all(is_worth_trying) && evaluate_all(nodes).is_ok()
}
