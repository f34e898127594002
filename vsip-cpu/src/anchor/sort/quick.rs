//! Quicksort. Each partition copies a span between the words' home and a second buffer, and the short
//! spans that are left wait until there are enough of like length to fill the lanes of a network.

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
#[derive(Clone, Copy)]
pub struct Span<W> {
    /// Where they are, and the same place in the other buffer.
    words: *mut W,
    other: *mut W,
    /// The one of those two where they must end.
    home: *mut W,
    pub len: usize,
    /// The partitions that may still be made, which bounds the time that bad pivots can take.
    depth: u32,
}

// SAFETY: a span stands for the only access to its words.
unsafe impl<W> Send for Span<W> {}
// SAFETY: a shared one gives only raw pointers, whose users answer for their accesses.
unsafe impl<W> Sync for Span<W> {}

impl<W: Word> Span<W> {
    pub fn new(home: *mut W, other: *mut W, len: usize) -> Self {
        Self { words: home, other, home, len, depth: 2 * len.ilog2() }
    }

    pub fn can_be_split(&self) -> bool {
        self.len > LEAF && self.depth > 0
    }

    /// The two sides of a partition.
    fn halves(self, below: usize) -> [Self; 2] {
        let side = |skipped: usize, len| Self {
            words: self.other.wrapping_add(skipped),
            other: self.words.wrapping_add(skipped),
            home: self.home.wrapping_add(skipped),
            len,
            depth: self.depth - 1,
        };
        [side(0, below), side(below, self.len - below)]
    }

    unsafe fn go_home(self) {
        if self.words != self.home {
            // SAFETY: the span is in the other buffer.
            unsafe { self.home.copy_from_nonoverlapping(self.words, self.len) };
        }
    }

    /// A median of medians, of three to the power of `rounds` evenly spread words.
    unsafe fn pivot(first: *const W, len: usize, rounds: u32) -> W {
        // SAFETY: each third is within the words, and not empty.
        let [a, b, c] = [0, 1, 2].map(|third| unsafe {
            let first = first.add(third * (len / 3));
            if rounds > 1 { Self::pivot(first, len / 3, rounds - 1) } else { *first.add(len / 6) }
        });
        a.min(b).max(a.max(b).min(c))
    }
}

/// The loops for one type of word. The safety condition of its methods is that nothing else uses the
/// spans, in either buffer.
pub struct Quicksort<W> {
    pub lanes: Lanes<W>,
    partition: Partition<W>,
    /// Whether vectors can compare the words. Without that the standard sort is faster.
    pub is_vectorised: bool,
}

impl<W: Word> Quicksort<W> {
    pub fn new(level: Level) -> Self {
        let is_vectorised = size_of::<W>() <= size_of::<u64>();
        Self { lanes: Lanes::new(level), partition: partition::for_level(level), is_vectorised }
    }

    /// Partitions a span that can be split, and gives what is left to sort.
    pub unsafe fn split(&self, span: Span<W>) -> [Span<W>; 2] {
        // SAFETY: the span has its length in both buffers, and enough words for the pivot's rounds.
        unsafe {
            let pivot = Span::pivot(span.words, span.len, (span.len.ilog2() / 3).min(5));
            let below = (self.partition)(span.other, span.words, span.len, pivot);
            if below > 0 {
                return span.halves(below);
            }
            // The pivot is the least word, so those that equal it are in order once they come first.
            let equal = pivot
                .next()
                .map_or(span.len, |next| (self.partition)(span.other, span.words, span.len, next));
            let [equal, greater] = span.halves(equal);
            equal.go_home();
            [Span { len: 0, ..equal }, greater]
        }
    }

    /// Leaves each span sorted, at home.
    pub unsafe fn sort(&self, spans: impl Iterator<Item = Span<W>>) {
        let mut waiting: [SmallVec<[Span<W>; 16]>; LEAF / GRAIN] = Default::default();
        let (memory, mut stack) = (Scratch::new(2 * LEAF * LINE), SmallVec::<[_; 64]>::new());
        for span in spans {
            stack.push(span);
            while let Some(span) = stack.pop() {
                // SAFETY: the spans that come of a span are disjoint parts of it.
                unsafe {
                    if self.is_vectorised && span.can_be_split() {
                        let [low, high] = self.split(span);
                        stack.push(high);
                        stack.push(low);
                    } else if self.is_vectorised && (2..=LEAF).contains(&span.len) {
                        let leaves = &mut waiting[(span.len - 1) / GRAIN];
                        leaves.push(span);
                        if leaves.len() == Lanes::<W>::COUNT {
                            self.sort_leaves(leaves, &memory);
                            leaves.clear();
                        }
                    } else {
                        span.go_home();
                        slice::from_raw_parts_mut(span.home, span.len).sort_unstable();
                    }
                }
            }
        }
        for leaves in waiting.iter().filter(|leaves| !leaves.is_empty()) {
            // SAFETY: these spans have been left alone since they were made.
            unsafe { self.sort_leaves(leaves, &memory) };
        }
    }

    /// Sorts up to a leaf for each lane, all of which pad to the same length.
    unsafe fn sort_leaves(&self, leaves: &[Span<W>], memory: &Scratch) {
        let (rows, spare) = (memory.at(0).cast::<W>(), memory.at(LEAF * LINE).cast());
        let len = leaves[0].len.next_multiple_of(GRAIN);
        // SAFETY: each half of the memory has a cache line for each place in the longest leaf.
        unsafe {
            for (number, leaf) in leaves.iter().enumerate() {
                let row = rows.add(number * len);
                row.add(len - GRAIN).cast::<[W; GRAIN]>().write([W::MAX; GRAIN]);
                row.copy_from_nonoverlapping(leaf.words, leaf.len);
            }
            self.lanes.sort(&NETWORKS[len / GRAIN - 1], rows, leaves.len(), spare);
            for (number, leaf) in leaves.iter().enumerate() {
                leaf.home.copy_from_nonoverlapping(rows.add(number * len), leaf.len);
            }
        }
    }
}
