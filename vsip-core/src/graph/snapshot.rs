//! Lists the pending part of a graph, operands first, and derives its structure as plain data.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Kind, Node, Recipe};
use crate::plan::{Graph, Item, ItemId, Write};
use crate::{Literal, Shape};

/// Up to this many nodes, a linear search beats a hash map.
const FEW: usize = 32;

/// A graph at one moment. Other threads may store its nodes meanwhile, which changes no value.
///
/// Every evaluation takes one, so it keeps to flat lists that can be used again.
#[derive(Default)]
pub(crate) struct Snapshot {
    pub(crate) slots: Vec<Slot>,
    /// What must be stored.
    pub(crate) roots: Vec<ItemId>,
    /// A write, whose region starts at the given offset.
    pub(crate) write: Option<(Box<Write>, isize)>,
    /// Boundaries, which must be stored before the graph can run. They appear as data.
    pub(crate) blockers: Vec<Node>,
    /// Pairs of a filter and the item that receives its next history.
    companions: Vec<(ItemId, ItemId)>,
    /// The operands of all the slots, end to end.
    operands: Vec<ItemId>,
    /// The item of each node after the first few.
    index: FxHashMap<usize, ItemId>,
    /// The work lists of a walk.
    tasks: Vec<Task>,
    finished: Vec<ItemId>,
}

pub(crate) struct Slot {
    pub(crate) node: Node,
    pub(crate) data: Data,
    operands: Range<u32>,
    /// How many references to it lie within the graph.
    edges: u32,
}

/// Where the elements of a slot come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Data {
    /// To be computed from its operands.
    Recipe,
    /// To be filled by other means: a blocker or a companion.
    Awaited,
    /// To be uploaded.
    Host,
    Stored,
}

/// A node to enter, or to leave once its operands are finished.
struct Task {
    node: Node,
    /// The number of operands, when leaving. Only a node that has some is left.
    finished_operands: usize,
}

impl Slot {
    pub(crate) fn holds_data(&self) -> bool {
        matches!(self.data, Data::Host | Data::Stored)
    }

    /// Whether only the graph and the snapshot hold the node. A blocker is listed twice.
    pub(super) fn is_orphan(&self) -> bool {
        self.node.holders() <= self.edges as usize + 1 + usize::from(self.data == Data::Awaited)
    }

    /// The node's kind, or `Data` once it has no recipe.
    #[inline]
    pub(crate) fn kind(&self) -> &Kind {
        if matches!(self.data, Data::Recipe) { self.node.kind() } else { &Kind::Data }
    }
}

impl Snapshot {
    /// Everything beneath `roots` that is not yet stored.
    pub(crate) fn of<'a>(roots: impl IntoIterator<Item = &'a Node>) -> Self {
        let mut snapshot = Self::default();
        roots.into_iter().for_each(|root| snapshot.add_root(root));
        snapshot
    }

    /// Lets go of every node, but keeps the lists' memory.
    pub(crate) fn clear(&mut self) {
        self.slots.clear();
        self.roots.clear();
        self.write = None;
        self.blockers.clear();
        self.companions.clear();
        self.operands.clear();
        self.index.clear();
    }

    /// Adds `node` to what must be stored. A cut at the node itself does not block it.
    #[inline]
    pub(crate) fn add_root(&mut self, node: &Node) {
        let item = self.walk(node, !node.kind().is_boundary());
        self.roots.push(item);
    }

    /// Adds `node`, to be read.
    pub(crate) fn add(&mut self, node: &Node) -> ItemId {
        self.walk(node, false)
    }

    /// Adds a node whose elements the plan does not have to compute.
    #[inline]
    pub(crate) fn add_data(&mut self, node: Node, data: Data) -> ItemId {
        self.push(node, data, 0..0)
    }

    /// Adds the histories that the filters' kernels can store on the side.
    pub(crate) fn add_companions(&mut self) {
        for filter in 0..self.slots.len() {
            if !self.slots[filter].kind().carries_state() {
                continue;
            }
            let companion = self.slots[filter].node.state().companion.clone();
            if let Some(history) = companion.and_then(|weak| weak.upgrade()).map(Node)
                && history.is_pending()
                && self.find(&history).is_none()
            {
                let history = self.add_data(history, Data::Awaited);
                self.companions.push((filter, history));
            }
        }
    }

    #[inline]
    pub(crate) fn operands(&self, item: ItemId) -> &[ItemId] {
        let Range { start, end } = self.slots[item].operands;
        &self.operands[start as usize..end as usize]
    }

    /// Whether `item` is a view of data. Its offset is then no part of the structure, so that every
    /// block of a stream and every row of a matrix share a plan.
    #[inline]
    fn is_window(&self, item: ItemId) -> bool {
        matches!(self.operands(item), &[base] if !matches!(self.slots[base].data, Data::Recipe))
    }

    /// All that a plan depends on.
    pub(crate) fn graph(&self) -> Graph {
        let item = |(id, slot): (ItemId, &Slot)| {
            let mut kind = slot.kind().clone();
            match &mut kind {
                Kind::Constant(scalar) | Kind::ApplyScalar { scalar, .. } => {
                    *scalar = Literal::zero(scalar.dtype());
                }
                Kind::View(layout) if self.is_window(id) => layout.offset = 0,
                _ => {}
            }
            Item {
                kind,
                dtype: slot.node.dtype(),
                shape: Shape::from_slice(slot.node.shape()),
                operands: SmallVec::from_slice(self.operands(id)),
                companion: self.companions.iter().find(|pair| pair.0 == id).map(|pair| pair.1),
            }
        };
        let (items, write) = (self.slots.iter().enumerate().map(item), self.write.as_ref());
        Graph {
            items: items.collect(),
            roots: self.roots.clone(),
            write: write.map(|w| w.0.clone()),
            is_for_cpu: self
                .slots
                .first()
                .is_some_and(|slot| slot.node.context().properties.shares_host_memory),
        }
    }

    /// Writes numbers that are equal for two snapshots only if their [`graph`](Self::graph)s are.
    pub(crate) fn write_key(&self, words: &mut Vec<usize>) {
        words.clear();
        words.push(self.slots.len());
        for (id, slot) in self.slots.iter().enumerate() {
            let (shape, operands) = (slot.node.shape(), self.operands(id));
            let head =
                |tag: usize, detail: usize| tag | (slot.node.dtype() as usize) << 4 | detail << 8;
            // The commonest kinds take one word each: their operands settle their shapes.
            match (slot.kind(), operands) {
                (&Kind::ApplyScalar { op, scalar_first, .. }, &[source]) => {
                    words.push(head(usize::from(scalar_first), op as usize | source << 12));
                }
                (&Kind::Apply(op), &[left, right]) if id < 1 << 22 => {
                    words.push(head(2, op as usize | left << 12 | right << 34));
                }
                (kind, _) => {
                    let tag = match kind {
                        Kind::Data => 3,
                        Kind::Constant(_) => 4,
                        Kind::View(_) if self.is_window(id) => 5,
                        _ => 6,
                    };
                    words.push(head(tag, operands.len() | shape.len() << 8));
                    shape.iter().chain(operands).for_each(|&word| words.push(word));
                    match (tag, kind) {
                        (5, Kind::View(view)) => view.strides.hash(&mut Words(words)),
                        (6, _) => kind.hash(&mut Words(words)),
                        _ => {}
                    }
                }
            }
        }
        words.push(self.roots.len());
        self.roots.iter().for_each(|&root| words.push(root));
        if self.write.is_some() || !self.companions.is_empty() {
            (self.write.as_ref().map(|w| &w.0), &self.companions).hash(&mut Words(words));
        }
    }

    #[inline]
    fn find(&self, node: &Node) -> Option<ItemId> {
        let few = self.slots.iter().take(FEW).position(|slot| slot.node.id() == node.id());
        if few.is_some() || self.slots.len() <= FEW {
            few
        } else {
            self.index.get(&node.id()).copied()
        }
    }

    fn walk(&mut self, root: &Node, mut passes_cuts: bool) -> ItemId {
        self.tasks.push(Task { node: root.clone(), finished_operands: 0 });
        while let Some(Task { node, finished_operands: count }) = self.tasks.pop() {
            if count == 0 {
                self.enter(node, std::mem::take(&mut passes_cuts));
                continue;
            }
            let (start, first) = (self.operands.len(), self.finished.len() - count);
            self.finished[first..].iter().for_each(|&operand| self.operands.push(operand));
            self.finished[first] =
                self.push(node, Data::Recipe, start as u32..(start + count) as u32);
            self.finished.truncate(first + 1);
        }
        self.finished.pop().expect("the root finishes last")
    }

    /// Finishes `node`, or else queues its operands.
    #[inline(always)]
    fn enter(&mut self, node: Node, passes_cuts: bool) {
        // Held by this task and one parent alone, it cannot have been seen before.
        if node.holders() > 2
            && let Some(item) = self.find(&node)
        {
            self.slots[item].edges += 1;
            return self.finished.push(item);
        }
        let data = if node.buffer().is_some() {
            Data::Stored
        } else if let Kind::Constant(_) = node.kind() {
            Data::Recipe
        } else {
            let state = node.state();
            match &state.recipe {
                Recipe::Compute(operands) if passes_cuts || !state.boundary => {
                    let (first, finished_operands) = (self.tasks.len(), operands.len());
                    let task =
                        |operand: &Node| Task { node: operand.clone(), finished_operands: 0 };
                    self.tasks.extend(operands.iter().map(task));
                    drop(state);
                    self.tasks.push(Task { node, finished_operands });
                    return self.tasks[first..].reverse();
                }
                Recipe::Compute(_) => {
                    self.blockers.push(node.clone());
                    Data::Awaited
                }
                Recipe::Upload(_) => Data::Host,
                Recipe::Done => Data::Stored,
            }
        };
        let item = self.add_data(node, data);
        self.finished.push(item);
    }

    #[inline(always)]
    fn push(&mut self, node: Node, data: Data, operands: Range<u32>) -> ItemId {
        let item = self.slots.len();
        if item >= FEW {
            self.index.insert(node.id(), item);
        }
        self.slots.push(Slot { node, data, operands, edges: 1 });
        item
    }
}

/// Records what a value would feed a hasher, which for derived types identifies it.
struct Words<'a>(&'a mut Vec<usize>);

impl Hasher for Words<'_> {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(
            bytes.chunks(8).map(|chunk| {
                chunk.iter().rev().fold(0, |word, &byte| word << 8 | usize::from(byte))
            }),
        );
    }

    fn write_usize(&mut self, word: usize) {
        self.0.push(word);
    }

    fn finish(&self) -> u64 {
        unreachable!("the words are the result")
    }
}
