//! Lists the pending part of a graph, operands first.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{ItemId, Kind, Node, Recipe, Write};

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
    /// The nodes that other plans must store before this one can run. They appear as data.
    pub(crate) materialisation_points: Vec<Node>,
    /// Each item with several outputs, beside each of those after the first.
    pub(super) further_outputs: Vec<(ItemId, ItemId)>,
    /// The operands of all the slots, end to end.
    operands: Vec<ItemId>,
    /// The item of each node after the first few.
    index: FxHashMap<usize, ItemId>,
    /// The work lists of a walk.
    waiting: Vec<Node>,
    entered: Vec<Entered>,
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
    /// To be filled by other means: an earlier plan, or the step of the node whose further output
    /// it is.
    Awaited,
    /// To be uploaded.
    Host,
    Stored,
}

/// A node that a walk will list once its operands are finished.
struct Entered {
    node: Node,
    operand_count: usize,
    /// How many nodes were waiting before its operands.
    waiting_before: usize,
}

/// `Vec::push` builds its item on the stack in case the list must grow, and the processor stalls on the copy.
#[inline(always)]
fn push_in_place<T>(list: &mut Vec<T>, make: impl FnOnce() -> T) {
    list.reserve(1);
    list.spare_capacity_mut()[0].write(make());
    // SAFETY: that item has just been written.
    unsafe { list.set_len(list.len() + 1) };
}

impl Slot {
    pub(crate) fn holds_data(&self) -> bool {
        matches!(self.data, Data::Host | Data::Stored)
    }

    /// Whether only the graph and the snapshot hold the node. An awaited one is listed twice.
    pub(crate) fn is_orphan(&self) -> bool {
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
        self.materialisation_points.clear();
        self.further_outputs.clear();
        self.operands.clear();
        self.index.clear();
    }

    /// Adds `node` to what must be stored. It does not wait for itself, even if it failed before.
    #[inline]
    pub(crate) fn add_root(&mut self, node: &Node) {
        let item = self.walk(node, !node.kind().is_materialisation_point());
        self.roots.push(item);
    }

    /// Makes a pending transfer the root. The rest of the graph is then on the device of its
    /// source.
    pub(crate) fn add_transfer(&mut self, node: &Node) {
        let item = self.walk(node, true);
        self.roots.push(item);
    }

    /// Adds `node`, to be read.
    pub(crate) fn add(&mut self, node: &Node) -> ItemId {
        self.walk(node, false)
    }

    /// Adds a node whose elements the plan does not have to compute.
    #[inline(always)]
    pub(crate) fn add_data(&mut self, node: Node, data: Data) -> ItemId {
        self.push(node, data, 0..0)
    }

    /// Finds the nodes that receive the further outputs of its primitives and calls. An output that
    /// nothing wants any more, or that this graph computes from a recipe of its own, goes to a
    /// scratch node.
    pub(crate) fn add_further_outputs(&mut self) {
        for producer in 0..self.slots.len() {
            if !self.slots[producer].kind().is_indivisible() {
                continue;
            }
            for (elements, output) in self.slots[producer].node.further_outputs() {
                let found = output.pending().map(|output| (self.find(&output), output));
                let item = match found {
                    Some((None, output)) => self.add_data(output, Data::Awaited),
                    Some((Some(item), _)) if *self.slots[item].kind() == Kind::Output => item,
                    _ => self.add_data(self.slots[producer].node.scratch(elements), Data::Awaited),
                };
                self.further_outputs.push((producer, item));
            }
        }
    }

    #[inline]
    pub(crate) fn operands(&self, item: ItemId) -> &[ItemId] {
        let Range { start, end } = self.slots[item].operands;
        &self.operands[start as usize..end as usize]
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

    fn walk(&mut self, root: &Node, mut is_entered: bool) -> ItemId {
        self.waiting.push(root.clone());
        loop {
            let is_due = |entered: &mut Entered| entered.waiting_before == self.waiting.len();
            let Some(Entered { node, operand_count: count, .. }) = self.entered.pop_if(is_due)
            else {
                let Some(node) = self.waiting.pop() else { break };
                self.enter(node, std::mem::take(&mut is_entered));
                continue;
            };
            let (start, first) = (self.operands.len(), self.finished.len() - count);
            let source = self.slots[self.finished[first]].data;
            if source != Data::Recipe && matches!(node.kind(), Kind::Output) {
                // It is stored by the same step as its producer, and just before.
                self.finished[first] = self.add_data(node, source);
                continue;
            }
            self.finished[first..].iter().for_each(|&operand| self.operands.push(operand));
            self.finished[first] =
                self.push(node, Data::Recipe, start as u32..(start + count) as u32);
            self.finished.truncate(first + 1);
        }
        self.finished.pop().expect("the root finishes last")
    }

    /// Finishes `node`, or else queues its operands.
    #[inline(always)]
    fn enter(&mut self, node: Node, is_entered: bool) {
        // Held by the walk and one parent alone, it cannot have been seen before.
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
                Recipe::Compute(operands) if is_entered || !state.must_materialise => {
                    let (waiting_before, operand_count) = (self.waiting.len(), operands.len());
                    operands.iter().rev().for_each(|operand| self.waiting.push(operand.clone()));
                    drop(state);
                    let entered = || Entered { node, operand_count, waiting_before };
                    return push_in_place(&mut self.entered, entered);
                }
                Recipe::Compute(_) => {
                    self.materialisation_points.push(node.clone());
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
        if item == FEW {
            self.index.reserve(8 * FEW);
        }
        if item >= FEW {
            self.index.insert(node.id(), item);
        }
        push_in_place(&mut self.slots, || Slot { node, data, operands, edges: 1 });
        item
    }
}
