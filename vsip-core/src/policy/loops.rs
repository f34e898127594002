//! Stores what a loop carries from one pass to the next, as a well-placed `eval` would.
//!
//! A graph of many passes takes longer to plan than to run, seldom repeats an earlier plan, and has kernels that
//! recompute earlier passes. So it is cut into passes, which all share one plan. A *cut* is a time in the thread's
//! history, and the nodes that were built by then and read later are *live* across it. Of the cuts within one pass, the
//! one with the fewest live bytes is taken.

use std::cmp::Reverse;

use super::period::Repetition;
use super::thresholds::{MIN_KEPT_PASSES, QUICK_PASS_BYTES};
use super::{affordable_bytes, spare_bytes};
use crate::graph::{Data, History, ItemId, Kind, Node, Snapshot, Time};

/// What to store for each pass of a loop beneath `root`, the earliest first. It is nothing if there is no loop, or if
/// its passes are better fused.
pub(crate) fn passes(root: &Node) -> Vec<Vec<Node>> {
    History::with(|history| {
        let (oldest, newest) = (root.summary().oldest(), root.summary().built());
        if !history.owns(newest) || !history.owns(oldest) {
            return None;
        }
        let repetition = Repetition::find(history, oldest, newest)?;
        let snapshot = Snapshot::of([root]);
        let graph = Loop::new(&snapshot, repetition, history);
        let last_cut = graph.best_cut(history)?;
        let passes = graph.live_sets(last_cut);
        let nodes = |pass: &Vec<ItemId>| {
            pass.iter().map(|&item| snapshot.slots[item].node.clone()).collect()
        };
        graph.repays_cutting(last_cut, &passes).then(|| passes.iter().map(nodes).collect())
    })
    .unwrap_or_default()
}

struct Loop<'a> {
    snapshot: &'a Snapshot,
    repetition: Repetition,
    /// For each item.
    lives: Vec<Life>,
}

#[derive(Clone, Copy, Default)]
struct Life {
    /// When it was built, if it is a pending node of the loop, and otherwise 0.
    built: Time,
    /// When its last reader was built. A view is never stored, so its readers count for its base.
    last_read: Time,
    readers: u32,
}

impl<'a> Loop<'a> {
    fn new(snapshot: &'a Snapshot, repetition: Repetition, history: &History) -> Self {
        let mut lives = vec![Life::default(); snapshot.slots.len()];
        for (item, slot) in snapshot.slots.iter().enumerate().rev() {
            let built = slot.node.summary().built();
            if slot.data != Data::Recipe || !history.owns(built) || built < repetition.start {
                continue;
            }
            lives[item].built = built;
            let own = lives[item];
            let (read, readers) = match slot.kind() {
                Kind::View(_) => (own.last_read.max(built), own.readers.max(1)),
                _ => (built, 1),
            };
            for &operand in snapshot.operands(item) {
                lives[operand].last_read = lives[operand].last_read.max(read);
                lives[operand].readers += readers;
            }
        }
        Self { snapshot, repetition, lives }
    }

    /// The items that could be stored.
    fn candidates(&self) -> impl Iterator<Item = (ItemId, Life)> {
        let lives = self.lives.iter().copied().enumerate();
        lives.filter(|(item, life)| {
            life.built > 0 && self.snapshot.slots[*item].kind().is_computed()
        })
    }

    fn bytes(&self, item: ItemId) -> usize {
        self.snapshot.slots[item].node.bytes()
    }

    /// The best cut in the last pass but one. Later ones would miss readers that have not been built yet.
    fn best_cut(&self, history: &History) -> Option<Time> {
        let Repetition { end, period, .. } = self.repetition;
        let first = end + 1 - 2 * period;
        // The bytes, the number and the readers of the nodes that are live across each cut.
        let mut totals = vec![(0_usize, 0_u32, 0_u32); period as usize];
        for (item, life) in self.candidates() {
            for cut in life.built.max(first)..life.last_read.min(first + period) {
                let total = &mut totals[(cut - first) as usize];
                *total =
                    (total.0.saturating_add(self.bytes(item)), total.1 + 1, total.2 + life.readers);
            }
        }
        let cost = |&(cut, (bytes, count, readers)): &(Time, (usize, u32, u32))| {
            // Coarse sizes and the operations break ties, so that the same point of the pass is taken every time.
            let coarse_bytes = (bytes as f32).to_bits() >> 21;
            (coarse_bytes, count, Reverse(readers), history.code(cut), history.code(cut + 1))
        };
        (first..).zip(totals).filter(|(_, total)| total.1 > 0).min_by_key(cost).map(|(cut, _)| cut)
    }

    /// The items that first become live at each cut, for cuts a pass apart that end with `last`.
    fn live_sets(&self, last: Time) -> Vec<Vec<ItemId>> {
        let period = self.repetition.period;
        let mut sets: Vec<Vec<ItemId>> = Vec::new();
        for (item, life) in self.candidates().filter(|(_, life)| life.built <= last) {
            let passes_before = (last - life.built) / period;
            if life.last_read > last - passes_before * period {
                sets.resize(sets.len().max(passes_before as usize + 1), Vec::new());
                sets[passes_before as usize].push(item);
            }
        }
        sets.retain(|set| !set.is_empty());
        sets.reverse();
        // The order of the roots is part of a plan's key.
        sets.iter_mut().for_each(|set| set.sort_by_key(|&item| self.lives[item].built));
        sets
    }

    fn repays_cutting(&self, last_cut: Time, passes: &[Vec<ItemId>]) -> bool {
        let Some(carried) = passes.last() else { return false };
        let total = |items: &mut dyn Iterator<Item = &ItemId>| {
            items.map(|&item| self.bytes(item)).fold(0, usize::saturating_add)
        };
        if self.is_kept(passes) {
            return total(&mut passes.iter().flatten()) <= spare_bytes(self.snapshot);
        }
        let pass = self.pass_after(last_cut, carried);
        // Fused, each reader would compute all the earlier passes again.
        let recomputes = pass.reindexes && carried.iter().any(|&item| self.lives[item].readers > 1);
        let is_quick = (pass.reindexes || pass.has_primitives) && pass.bytes <= QUICK_PASS_BYTES;
        (recomputes || is_quick) && total(&mut carried.iter()) <= affordable_bytes(self.snapshot)
    }

    /// Whether the program holds the result of every pass. It will read them, and each would be computed from the start.
    fn is_kept(&self, passes: &[Vec<ItemId>]) -> bool {
        let is_held = |pass: &Vec<ItemId>| match pass[..] {
            [item] | [item, _] => !self.snapshot.slots[item].is_orphan(),
            _ => false,
        };
        self.repetition.passes() >= MIN_KEPT_PASSES
            && passes.len() > 1
            && passes.iter().all(is_held)
    }

    fn pass_after(&self, cut: Time, carried: &[ItemId]) -> Pass {
        let mut follows = vec![false; self.lives.len()];
        carried.iter().for_each(|&item| follows[item] = true);
        let mut pass = Pass::default();
        for (item, life) in self.lives.iter().enumerate() {
            if !(cut + 1..=cut + self.repetition.period).contains(&life.built) {
                continue;
            }
            let (slot, operands) = (&self.snapshot.slots[item], self.snapshot.operands(item));
            follows[item] = operands.iter().any(|&operand| follows[operand]);
            let reindexes = match slot.kind() {
                Kind::View(layout) => {
                    !layout.is_contiguous()
                        || slot.node.len() != self.snapshot.slots[operands[0]].node.len()
                }
                Kind::Gather { .. } => follows[operands[0]],
                Kind::Pad { .. } | Kind::Concatenate { .. } => true,
                kind => kind.is_indivisible(),
            };
            pass.reindexes |= follows[item] && reindexes;
            pass.has_primitives |= slot.kind().is_indivisible();
            pass.bytes = pass.bytes.max(slot.node.bytes());
        }
        pass
    }
}

/// What one pass does.
#[derive(Default)]
struct Pass {
    /// Whether an element of its result depends on carried elements at other indices.
    reindexes: bool,
    has_primitives: bool,
    /// Of its largest array.
    bytes: usize,
}
