//! Quicksort. Short spans are not partitioned further. They are queued until there are enough of
//! similar length to fill the SIMD lanes of a sorting network.

use std::slice;
use std::sync::LazyLock;

use smallvec::SmallVec;

use super::keys::Word;
use super::network::{Lanes, Network};
use super::partition::{self, Partition};
use crate::LINE;
use crate::level::Level;
use crate::scratch::Scratch;

/// The longest span that is not partitioned.
pub const LEAF: usize = 128;

/// Leaves are padded to a multiple of this.
const GRAIN: usize = 16;

static NETWORKS: LazyLock<[Network; LEAF / GRAIN]> =
    LazyLock::new(|| std::array::from_fn(|class| Network::new((class + 1) * GRAIN)));

/// Words that belong together in the sorted order.
pub struct Span<'a, W> {
    pub words: &'a mut [W],
    /// Where they start in their row.
    start: usize,
    /// The partitions that may still be made, which bounds the time that bad pivots can take.
    depth: u32,
}

impl<'a, W: Word> Span<'a, W> {
    pub fn new(words: &'a mut [W]) -> Self {
        let depth = 2 * words.len().ilog2();
        // Times and positions are often in order already, and other rows fail this test at once.
        Self { depth, start: 0, words: if words.is_sorted() { &mut [] } else { words } }
    }

    pub fn can_be_split(&self) -> bool {
        self.words.len() > LEAF && self.depth > 0
    }
}

/// A median of medians, of three to the power of `rounds` evenly spread words.
fn pivot<W: Word>(words: &[W], rounds: u32) -> W {
    let len = words.len() / 3;
    let of = |third: usize| match rounds {
        1 => words[third * len + len / 2],
        _ => pivot(&words[third * len..][..len], rounds - 1),
    };
    let (a, b, c) = (of(0), of(1), of(2));
    a.min(b).max(a.max(b).min(c))
}

/// The loops for one type of word.
pub struct Quicksort<W> {
    pub lanes: Lanes<W>,
    partition: Partition<W>,
    /// Whether vectors can compare the words. Without that the standard sort is faster for a whole
    /// row.
    pub is_vectorised: bool,
    /// The positions in a row that must be correct, or `None` if all must.
    needed: Option<[usize; 3]>,
}

impl<W: Word> Quicksort<W> {
    pub fn new(needed: Option<[usize; 3]>, level: Level) -> Self {
        let is_vectorised = size_of::<W>() <= level.widest_minimum();
        Self {
            lanes: Lanes::new(level),
            partition: partition::for_level(level),
            is_vectorised,
            needed,
        }
    }

    /// Partitions a span that can be split, and gives what is left to sort.
    pub fn split<'a>(&self, Span { words, start, depth }: Span<'a, W>) -> [Span<'a, W>; 2] {
        let pivot = pivot(words, (words.len().ilog2() / 3).min(5));
        // SAFETY: the partition was chosen for a level that the processor has.
        let partition = |words: &mut [W], pivot| unsafe { (self.partition)(words, pivot) };
        let (end, below) = (start + words.len(), partition(words, pivot));
        let (low, mut high) = words.split_at_mut(below);
        if below == 0 {
            // The pivot is the least word, so those that equal it are in order once they come
            // first.
            let equal = pivot.next().map_or(high.len(), |next| partition(high, next));
            high = &mut high[equal..];
        }
        [(start, low), (end - high.len(), high)].map(|(start, words)| {
            let holds = |position: &usize| (start..start + words.len()).contains(position);
            let is_needed = self.needed.is_none_or(|positions| positions.iter().any(holds));
            Span { words: if is_needed { words } else { &mut [] }, start, depth: depth - 1 }
        })
    }

    pub fn sort<'a>(&self, spans: impl IntoIterator<Item = Span<'a, W>>) {
        let mut waiting: [SmallVec<[&mut [W]; 16]>; LEAF / GRAIN] = Default::default();
        let mut stack = SmallVec::<[_; 64]>::new();
        for span in spans {
            stack.push(span);
            while let Some(span) = stack.pop() {
                if (self.is_vectorised || self.needed.is_some()) && span.can_be_split() {
                    let [low, high] = self.split(span);
                    stack.push(high);
                    stack.push(low);
                } else if self.is_vectorised && (2..=LEAF).contains(&span.words.len()) {
                    let leaves = &mut waiting[(span.words.len() - 1) / GRAIN];
                    leaves.push(span.words);
                    if leaves.len() == Lanes::<W>::COUNT {
                        self.sort_leaves(leaves);
                        leaves.clear();
                    }
                } else {
                    span.words.sort_unstable();
                }
            }
        }
        waiting
            .iter_mut()
            .filter(|leaves| !leaves.is_empty())
            .for_each(|leaves| self.sort_leaves(leaves));
    }

    /// Sorts up to a leaf for each lane, all of which pad to the same length.
    fn sort_leaves(&self, leaves: &mut [&mut [W]]) {
        let (memory, len) =
            (Scratch::new(2 * LEAF * LINE), leaves[0].len().next_multiple_of(GRAIN));
        let (rows, spare) = (memory.at(0).cast::<W>(), memory.at(LEAF * LINE).cast());
        // SAFETY: each half of the memory has a cache line for each position in the longest leaf.
        unsafe {
            for (number, leaf) in leaves.iter().enumerate() {
                let row = rows.add(number * len);
                row.add(len - GRAIN).cast::<[W; GRAIN]>().write([W::MAX; GRAIN]);
                row.copy_from_nonoverlapping(leaf.as_ptr(), leaf.len());
            }
            self.lanes.sort(&NETWORKS[len / GRAIN - 1], rows, leaves.len(), spare);
            for (number, leaf) in leaves.iter_mut().enumerate() {
                leaf.copy_from_slice(slice::from_raw_parts(rows.add(number * len), leaf.len()));
            }
        }
    }
}
