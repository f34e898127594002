//! Copies the pending part of a graph into plain data, apart from the values that it is bound to.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Content, Kind, Node, Operands};
use crate::Literal;
use crate::memory::{Buffer, HostData};
use crate::plan::{Graph, Item, ItemId};

/// Up to this many nodes, a linear search beats a hash map.
const FEW: usize = 16;

/// A graph at one moment. Other threads may store its nodes meanwhile, which changes no value.
#[derive(Default)]
pub(crate) struct Snapshot {
    /// The structure: all that a plan depends on.
    pub(crate) graph: Graph,
    /// What each item stands for.
    pub(crate) slots: Vec<Slot>,
    /// Boundaries, which must be stored before the graph can run. They appear as data.
    pub(crate) blockers: Vec<Node>,
    index: FxHashMap<usize, ItemId>,
}

pub(crate) struct Slot {
    pub(crate) node: Node,
    pub(crate) host: Option<Arc<HostData>>,
    pub(crate) buffer: Option<Arc<Buffer>>,
    /// For a view of data, the data's item and the view's offset. The offset is left out of the
    /// structure so that every block of a stream and every row of a matrix share one plan.
    pub(crate) window: Option<(ItemId, isize)>,
    /// How often it has been computed without being stored.
    pub(crate) evaluations: u32,
    /// How many references to it lie within the graph.
    edges: usize,
}

/// A node whose operands are being visited.
struct Visit {
    node: Node,
    evaluations: u32,
    /// Last first.
    unvisited: Operands,
    visited: SmallVec<[ItemId; 3]>,
}

impl Slot {
    #[inline]
    pub(crate) fn new(node: Node) -> Self {
        Self { node, host: None, buffer: None, window: None, evaluations: 0, edges: 1 }
    }

    pub(crate) fn holds_data(&self) -> bool {
        self.host.is_some() || self.buffer.is_some()
    }

    /// Whether only the graph and this slot hold the node.
    pub(super) fn is_orphan(&self) -> bool {
        self.node.holders() <= self.edges + 1
    }
}

impl Snapshot {
    /// Everything beneath `roots` that is not yet stored, operands first.
    pub(crate) fn of<'a>(roots: impl IntoIterator<Item = &'a Node>) -> Self {
        let mut snapshot = Self::default();
        snapshot.slots.reserve(8);
        snapshot.graph.items.reserve(8);
        for root in roots {
            let item = snapshot.add(root, true);
            snapshot.graph.roots.push(item);
        }
        snapshot
    }

    /// Adds `node` and what it needs. If it is `wanted`, then a cut at the node itself does not block.
    pub(crate) fn add(&mut self, node: &Node, wanted: bool) -> ItemId {
        let mut stack = SmallVec::<[Visit; 4]>::new();
        let mut finished = self.enter(node.clone(), wanted, &mut stack);
        while let Some(visit) = stack.last_mut() {
            visit.visited.extend(finished);
            finished = match visit.unvisited.pop() {
                Some(operand) => self.enter(operand, false, &mut stack),
                None => stack.pop().map(|visit| self.leave(visit)),
            };
        }
        finished.expect("the node itself finishes last")
    }

    /// Adds the histories that the filters' kernels can store on the side.
    pub(crate) fn add_companions(&mut self) {
        for filter in 0..self.slots.len() {
            if !matches!(self.graph.items[filter].kind, Kind::Fir { .. }) {
                continue;
            }
            let companion = self.slots[filter].node.state().companion.clone();
            let Some(history) = companion.and_then(|weak| weak.upgrade()).map(Node) else {
                continue;
            };
            if history.is_pending() && self.find(&history).is_none() {
                self.graph.items[filter].companion = Some(self.add_data(Slot::new(history)));
            }
        }
    }

    /// Adds a buffer that the plan does not have to compute.
    #[inline]
    pub(crate) fn add_data(&mut self, slot: Slot) -> ItemId {
        self.push(Kind::Data, SmallVec::new(), slot)
    }

    /// The items that `item` reads, the data beneath a window included.
    pub(crate) fn sources(&self, item: ItemId) -> &[ItemId] {
        match &self.slots[item].window {
            Some((data, _)) => std::slice::from_ref(data),
            None => &self.graph.items[item].operands,
        }
    }

    #[inline]
    fn find(&self, node: &Node) -> Option<ItemId> {
        let few = self.slots.iter().take(FEW).position(|slot| slot.node.id() == node.id());
        few.or_else(|| self.index.get(&node.id()).copied())
    }

    /// Gives the item of `node`, or else starts to visit its operands.
    #[inline]
    fn enter(
        &mut self,
        node: Node,
        wanted: bool,
        stack: &mut SmallVec<[Visit; 4]>,
    ) -> Option<ItemId> {
        if let Some(item) = self.find(&node) {
            self.slots[item].edges += 1;
            return Some(item);
        }
        let state = node.state();
        let (content, evaluations, boundary) =
            (state.content.clone(), state.evaluations, state.boundary);
        drop(state);
        let plannable = !matches!(node.kind(), Kind::Write(_) | Kind::Transfer);
        let slot = match content {
            Content::Pending(mut unvisited) if !boundary || (wanted && plannable) => {
                unvisited.reverse();
                stack.push(Visit { node, evaluations, unvisited, visited: SmallVec::new() });
                return None;
            }
            Content::Pending(_) => {
                self.blockers.push(node.clone());
                Slot::new(node)
            }
            Content::Host(data) => Slot { host: Some(data), ..Slot::new(node) },
            Content::Stored(buffer) => Slot { buffer: Some(buffer), ..Slot::new(node) },
        };
        Some(self.add_data(slot))
    }

    #[inline]
    fn leave(&mut self, visit: Visit) -> ItemId {
        let (mut kind, mut operands) = (visit.node.kind().clone(), visit.visited);
        let mut slot = Slot { evaluations: visit.evaluations, ..Slot::new(visit.node) };
        match &mut kind {
            Kind::Constant(value) => *value = Literal::zero(value.dtype()),
            Kind::View(layout) if self.graph.items[operands[0]].kind == Kind::Data => {
                slot.window = operands.pop().map(|data| (data, std::mem::take(&mut layout.offset)));
            }
            _ => {}
        }
        self.push(kind, operands, slot)
    }

    #[inline]
    fn push(&mut self, kind: Kind, operands: SmallVec<[ItemId; 3]>, slot: Slot) -> ItemId {
        let (item, node) = (self.slots.len(), &slot.node);
        if item >= FEW {
            self.index.insert(node.id(), item);
        }
        let (dtype, shape) = (node.dtype(), crate::Shape::from_slice(node.shape()));
        self.graph.items.push(Item { kind, dtype, shape, operands, companion: None });
        self.slots.push(slot);
        item
    }
}
