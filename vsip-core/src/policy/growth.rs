//! Keeps a pending graph small, in nodes and in kernel arguments.

use super::thresholds::MAX_GRAPH_SIZE;
use crate::graph::{Kind, Node, Operands, Snapshot};

#[inline]
pub(crate) fn may_be_too_large(node: &Node) -> bool {
    node.summary().size() > MAX_GRAPH_SIZE
}

/// The same, by an exact count.
pub(crate) fn is_too_large(node: &Node) -> bool {
    Snapshot::of([node]).recount();
    // A margin, or a graph that shares much would be recounted at every node.
    node.summary().size() > MAX_GRAPH_SIZE * 7 / 8
}

/// What to store, at or just beneath this new node, to bring its graph within the limit.
pub(crate) fn heavy_operands(node: &Node) -> Operands {
    if *node.kind() == Kind::Transfer {
        return smallvec::smallvec![node.clone()];
    }
    // The operands rather than this node, which may be a far larger broadcast of them.
    let operands = node.operands().into_iter().map(storable_part);
    operands.filter(|operand| operand.summary().size() > MAX_GRAPH_SIZE / 16).collect()
}

/// `node`, or its base if it is a view that repeats elements.
fn storable_part(node: Node) -> Node {
    match (node.kind(), node.operands().pop()) {
        (Kind::View(_), Some(base)) if base.len() < node.len() => base,
        _ => node,
    }
}
