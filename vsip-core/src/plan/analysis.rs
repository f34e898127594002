//! A bottom-up analysis of the graph: each item's cost and size, and the primitive that it could be
//! fused after.

use crate::graph::{ItemId, Kind, Structure};

#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// The cost per element in additions, down to the nearest primitives. A shared operand counts
    /// once per path.
    pub(super) cost: u32,
    /// The number of nodes, counted in the same way.
    pub(super) size: u32,
    /// A primitive whose kernel could compute this item in its epilogue. Of several it is the last,
    /// since that may read the others.
    pub(super) primitive: Option<ItemId>,
    /// Whether it is the item to store if that primitive cannot be fused with its readers.
    pub(super) is_narrowest: bool,
}

/// Whether `item` reads each element of `operand` at its own flat index.
pub(super) fn reads_in_step(graph: &Structure, item: ItemId, operand: ItemId) -> bool {
    let item = &graph.items[item];
    item.len() == graph.items[operand].len()
        && match &item.kind {
            Kind::Apply(_) | Kind::ApplyScalar { .. } | Kind::Cast | Kind::Check(_) => true,
            Kind::ShortFold { .. } => true,
            Kind::View(layout) => layout.is_contiguous(),
            Kind::Gather { .. } => operand != item.operands[0],
            _ => false,
        }
}

pub(super) fn analyse(graph: &Structure) -> Vec<Facts> {
    let mut facts: Vec<Facts> = Vec::with_capacity(graph.items.len());
    let mut users = vec![Vec::new(); graph.items.len()];
    for (id, item) in graph.items.iter().enumerate() {
        let primitive = matches!(item.kind, Kind::Primitive(_)).then_some(id);
        let is_leaf = item.kind.is_indivisible() || item.kind == Kind::Output;
        let cost = if is_leaf { 1 } else { item.kind.cost() };
        let mut own = Facts { cost, size: 1, primitive, is_narrowest: false };
        let copies = item.kind.unrolling();
        for &operand in &item.operands {
            if users[operand].last() == Some(&id) {
                continue;
            }
            users[operand].push(id);
            if !is_leaf {
                own.cost = own.cost.saturating_add(facts[operand].cost.saturating_mul(copies));
                own.size = own.size.saturating_add(facts[operand].size.saturating_mul(copies));
            }
            if reads_in_step(graph, id, operand) {
                own.primitive = own.primitive.max(facts[operand].primitive);
            }
        }
        facts.push(own);
    }
    for primitive in
        (0..facts.len()).filter(|&id| matches!(graph.items[id].kind, Kind::Primitive(_)))
    {
        facts[narrowest_successor(graph, &users, primitive)].is_narrowest = true;
    }
    facts
}

/// Follows the chain of single users from `primitive`, and picks the last item with the smallest
/// element type. Storing the power of a complex signal, for example, halves the memory traffic.
fn narrowest_successor(graph: &Structure, users: &[Vec<ItemId>], primitive: ItemId) -> ItemId {
    let (mut current, mut best) = (primitive, primitive);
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
