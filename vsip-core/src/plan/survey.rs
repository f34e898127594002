//! Facts about each item that come from looking at what lies beneath it.

use super::{Graph, ItemId};
use crate::graph::Kind;

#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// Additions per element, down to the anchors. A shared operand counts once per path.
    pub(super) cost: u32,
    /// Nodes, counted likewise.
    pub(super) size: u32,
    /// An anchor whose kernel could compute this item in its output stage.
    pub(super) anchor: Option<ItemId>,
    /// Whether this is the item to store if that anchor cannot be fused with its readers.
    pub(super) spill: bool,
}

/// Whether `item` reads each element of `operand` at its own flat index.
pub(super) fn reads_in_step(graph: &Graph, item: ItemId, operand: ItemId) -> bool {
    let item = &graph.items[item];
    item.len() == graph.items[operand].len()
        && match &item.kind {
            Kind::Apply(_) | Kind::ApplyScalar { .. } | Kind::Cast | Kind::Check(_) => true,
            Kind::View(layout) => layout.is_contiguous(),
            Kind::Gather { .. } => operand != item.operands[0],
            _ => false,
        }
}

pub(super) fn survey(graph: &Graph) -> Vec<Facts> {
    let mut facts: Vec<Facts> = Vec::with_capacity(graph.items.len());
    let mut users = vec![Vec::new(); graph.items.len()];
    for (id, item) in graph.items.iter().enumerate() {
        let anchor = item.kind.is_anchor().then_some(id);
        let mut own = Facts { cost: item.kind.cost(), size: 1, anchor, spill: false };
        for &operand in &item.operands {
            if users[operand].last() == Some(&id) {
                continue;
            }
            users[operand].push(id);
            if anchor.is_none() {
                own.cost = own.cost.saturating_add(facts[operand].cost);
                own.size = own.size.saturating_add(facts[operand].size);
            }
            if reads_in_step(graph, id, operand) {
                own.anchor = own.anchor.or(facts[operand].anchor);
            }
        }
        facts.push(own);
    }
    for anchor in (0..facts.len()).filter(|&id| graph.items[id].kind.is_anchor()) {
        facts[narrowest_successor(graph, &users, anchor)].spill = true;
    }
    facts
}

/// Follows `anchor` up while each item has one user, and picks the last with the smallest elements:
/// the power of a complex signal, say, which halves the traffic.
fn narrowest_successor(graph: &Graph, users: &[Vec<ItemId>], anchor: ItemId) -> ItemId {
    let (mut current, mut best) = (anchor, anchor);
    while let [user] = users[current][..]
        && reads_in_step(graph, user, current)
    {
        current = user;
        let item = &graph.items[current];
        if item.kind.is_computed() && item.dtype.size() <= graph.items[best].dtype.size() {
            best = current;
        }
    }
    best
}
