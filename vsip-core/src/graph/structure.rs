//! All that a plan depends on: a graph without its buffers, offsets or numbers.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::{Data, Destination, Kind, Slot, Snapshot};
use crate::{DType, Literal, Shape};

/// The position of a node in a snapshot, and in its structure.
pub(crate) type ItemId = usize;

#[derive(Debug)]
pub(crate) struct Structure {
    /// Operands come before their users.
    pub(crate) items: Vec<Item>,
    /// What must be stored.
    pub(crate) roots: Vec<ItemId>,
    pub(crate) write: Option<Box<Write>>,
}

/// A node. Whatever is stored appears as `Data`. A view of data has no offset, since it is bound to
/// the address of its first element.
#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) kind: Kind,
    pub(crate) dtype: DType,
    pub(crate) shape: Shape,
    pub(crate) operands: SmallVec<[ItemId; 3]>,
    /// The items that receive its outputs after the first.
    pub(crate) further_outputs: Vec<ItemId>,
}

/// A write into a buffer that nothing in the graph reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Write {
    pub(crate) target: ItemId,
    pub(crate) destination: Destination,
    pub(crate) value: ItemId,
    pub(crate) indices: Option<ItemId>,
}

impl Item {
    pub(crate) fn len(&self) -> usize {
        self.shape.iter().product()
    }
}

impl Snapshot {
    /// Whether `item` is a view of data. Its offset is then no part of the structure, so that every
    /// block of a stream and every row of a matrix share a plan.
    #[inline]
    fn is_view_of_data(&self, item: ItemId) -> bool {
        matches!(self.operands(item), &[base] if !matches!(self.slots[base].data, Data::Recipe))
    }

    pub(crate) fn structure(&self) -> Structure {
        let item = |(id, slot): (ItemId, &Slot)| {
            let mut kind = slot.kind().clone();
            match &mut kind {
                Kind::Constant(scalar) | Kind::ApplyScalar { scalar, .. } => {
                    *scalar = Literal::zero(scalar.dtype());
                }
                Kind::View(layout) if self.is_view_of_data(id) => layout.offset = 0,
                _ => {}
            }
            Item {
                kind,
                dtype: slot.node.dtype(),
                shape: Shape::from_slice(slot.node.shape()),
                operands: SmallVec::from_slice(self.operands(id)),
                further_outputs: Vec::new(),
            }
        };
        let mut items: Vec<Item> = self.slots.iter().enumerate().map(item).collect();
        for &(producer, output) in &self.further_outputs {
            items[producer].further_outputs.push(output);
        }
        let write = self.write.as_ref().map(|(write, _)| write.clone());
        Structure { items, roots: self.roots.clone(), write }
    }

    /// Writes numbers that are equal for two snapshots only if their
    /// [`structure`](Self::structure)s are.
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
                        Kind::View(_) if self.is_view_of_data(id) => 5,
                        _ => 6,
                    };
                    words.push(head(tag, operands.len() | shape.len() << 24));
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
        if self.write.is_some() || !self.further_outputs.is_empty() {
            (self.write.as_ref().map(|w| &w.0), &self.further_outputs).hash(&mut Words(words));
        }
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
