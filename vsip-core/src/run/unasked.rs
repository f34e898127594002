//! Stores what the [policy](crate::policy) names. A node that fails stays pending, and its next read reports why.

use super::evaluate_all;
use crate::graph::{Node, Snapshot, WeakNode};
use crate::policy::{self, growth, is_worth_trying, loops, retention, reuse};

/// Shows a new node to the policy.
#[inline]
pub(crate) fn admit(node: &Node) {
    if loops::is_of_interest(node) {
        cut_loop(&loops::variables(node));
    }
    if growth::may_be_too_large(node) {
        bound_growth(node);
    }
    if retention::may_hold_much(node) {
        retention::watch(node).into_iter().for_each(|node| _ = try_to_store(&[node]));
    }
}

fn cut_loop(roots: &[Node]) {
    if store_passes(loops::passes(&roots.iter().collect::<Vec<_>>())) {
        Snapshot::of(roots).recount();
    }
}

#[cold]
fn bound_growth(node: &Node) {
    cut_loop(std::slice::from_ref(node));
    let heavy = growth::cut(node);
    if heavy.is_empty() {
        return;
    }
    if !try_to_store(&heavy) {
        // The graph must stop growing all the same.
        heavy.iter().filter(|node| node.is_pending()).for_each(Node::make_boundary);
    }
    Snapshot::of([node]).recount();
}

/// Lets go of each pass as it stores it, so that the next can free it. Says whether there were any.
pub(super) fn store_passes(passes: Vec<Vec<Node>>) -> bool {
    passes.into_iter().take_while(|pass| try_to_store(pass)).count() > 0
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

/// Called before the host reads a pending node.
pub(super) fn prepare_read(node: &Node) {
    reuse::browsed(node).into_iter().for_each(|whole| _ = try_to_store(&[whole]));
}

fn try_to_store(nodes: &[Node]) -> bool {
    nodes.iter().all(is_worth_trying) && evaluate_all(nodes).is_ok()
}
