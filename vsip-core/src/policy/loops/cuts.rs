//! Chooses where to cut a loop's graph, and whether to.
//!
//! A *cut* is a time in the thread's history. The nodes that were built by then and are read later
//! are *live* across it. Of the cuts within one pass, the one with the fewest live bytes is taken.

use std::cmp::Reverse;

use super::Passes;
use super::period::Repetition;
use crate::graph::{Data, History, ItemId, Kind, Snapshot, Time};
use crate::policy::thresholds::{
    CACHED_PASS_BYTES, LONG_LOOP_PASSES, MAX_CACHED_RUN_COST, MAX_FUSED_PASS_COST,
    MIN_CHAIN_PASSES, QUICK_PASS_BYTES,
};
use crate::policy::{affordable_bytes, spare_bytes};

/// Evenly spaced cuts.
pub(super) struct Cuts {
    /// The nodes from one to the next, which may be several passes.
    pub(super) period: u64,
    pub(super) last: Time,
    /// Whether the program keeps what each of them stores, so that memory grows.
    pub(super) keeps_all: bool,
    /// The items that first become live at each, the earliest first.
    live: Vec<Vec<ItemId>>,
}

impl Cuts {
    /// `None` if one plan of all the passes is quicker, and the graph is not `too_large` for one.
    pub(super) fn of(
        snapshot: &Snapshot,
        repetition: Repetition,
        history: &History,
        too_large: bool,
    ) -> Option<Self> {
        let graph = Loop::new(snapshot, repetition, history);
        graph.cuts(graph.best_cut(history)?, too_large)
    }

    pub(super) fn nodes(&self, snapshot: &Snapshot) -> Passes {
        let nodes = |items: &Vec<ItemId>| {
            items.iter().map(|&item| snapshot.slots[item].node.clone()).collect()
        };
        self.live.iter().map(nodes).collect()
    }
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
    /// Those of a view or a pad count for its base too.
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
                Kind::Pad { .. } => (built, own.readers.max(1)),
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

    /// The best cut in the last pass but one. Later ones would miss readers that have not been
    /// built yet.
    fn best_cut(&self, history: &History) -> Option<Time> {
        let Repetition { end, period, .. } = self.repetition;
        let first = end + 1 - 2 * period;
        let mut totals = vec![Live::default(); period as usize];
        for (item, life) in self.candidates() {
            let is_pad = matches!(self.snapshot.slots[item].kind(), Kind::Pad { .. });
            for cut in life.built.max(first)..life.last_read.min(first + period) {
                let total = &mut totals[(cut - first) as usize];
                total.bytes = total.bytes.saturating_add(self.bytes(item));
                total.count += 1;
                total.readers += life.readers;
                total.pads += u32::from(is_pad);
            }
        }
        let cost = |&(cut, Live { bytes, count, readers, pads }): &(Time, Live)| {
            // Coarse sizes and the operations break ties, so that the same point of the pass is
            // taken every time.
            let coarse_bytes = (bytes as f32).to_bits() >> 21;
            (coarse_bytes, count, Reverse(readers), pads, history.code(cut), history.code(cut + 1))
        };
        // If nothing is live across some cut, the passes are independent.
        (first..)
            .zip(totals)
            .min_by_key(cost)
            .filter(|(_, live)| live.count > 0)
            .map(|(cut, _)| cut)
    }

    /// The items that first become live at each cut, for cuts `period` apart that end with `last`.
    fn live_sets(&self, last: Time, period: u64) -> Vec<Vec<ItemId>> {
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

    fn cuts(&self, last: Time, too_large: bool) -> Option<Cuts> {
        let period = self.repetition.period;
        let passes = self.live_sets(last, period);
        let (carried, total) = (passes.last()?, |items: &Vec<ItemId>| {
            items.iter().map(|&item| self.bytes(item)).fold(0, usize::saturating_add)
        });
        let pass = self.pass_after(last, carried);
        if pass.bytes <= CACHED_PASS_BYTES && self.is_kept(last) {
            let kept = passes.iter().map(total).fold(0, usize::saturating_add);
            let fits = kept <= spare_bytes(self.snapshot.slots[carried[0]].node.context());
            if fits {
                return Some(Cuts { period, last, keeps_all: true, live: passes });
            }
        }
        if total(carried) > affordable_bytes(self.snapshot) {
            return None;
        }
        // Fused, each reader would compute all the earlier passes again.
        let is_shared = carried.iter().any(|&item| self.lives[item].readers > 1);
        let is_quick = pass.bytes <= QUICK_PASS_BYTES;
        if pass.ends_a_kernel && !is_shared && self.repetition.passes() < MIN_CHAIN_PASSES {
            return None;
        }
        if (pass.reindexes && is_shared) || (pass.ends_a_kernel && is_quick) {
            return Some(Cuts { period, last, keeps_all: false, live: passes });
        }
        let is_long = pass.has_primitives && self.repetition.passes() >= LONG_LOOP_PASSES;
        let fused = if is_quick && (pass.reindexes || is_long) {
            MAX_FUSED_PASS_COST / pass.cost.max(1)
        } else if !too_large {
            return None;
        } else if pass.bytes <= CACHED_PASS_BYTES {
            MAX_CACHED_RUN_COST / pass.cost.max(1)
        } else {
            u32::MAX
        };
        // Whole runs of fused passes, from the first on, so that all have one plan. A run leaves the
        // graph room for its last passes, and the history room to compare it with the one before.
        let longest = if too_large { passes.len() * 3 / 4 } else { usize::MAX };
        let fused =
            u64::from(fused).min(longest as u64).min((History::LEN as u64 - 1) / period).max(1);
        let (last, period) = (last - passes.len() as u64 % fused * period, fused * period);
        Some(Cuts { period, last, keeps_all: false, live: self.live_sets(last, period) })
    }

    /// Whether the program holds a node of each pass up to `last`, or something that reads one. It
    /// will read those, and each would be computed from the start.
    fn is_kept(&self, last: Time) -> bool {
        let mut is_held: Vec<bool> = Vec::new();
        for (item, life) in self.candidates().filter(|(_, life)| life.built <= last) {
            let passes_before = ((last - life.built) / self.repetition.period) as usize;
            is_held.resize(is_held.len().max(passes_before + 1), false);
            is_held[passes_before] |= !self.snapshot.slots[item].is_orphan();
        }
        // The earliest may be only the end of a pass.
        is_held.pop();
        self.repetition.passes() >= MIN_CHAIN_PASSES
            && is_held.len() > 1
            && !is_held.contains(&false)
    }

    fn pass_after(&self, cut: Time, carried: &[ItemId]) -> Pass {
        let (mut follows, mut pass) = (vec![false; self.lives.len()], Pass::default());
        carried.iter().for_each(|&item| follows[item] = true);
        for (item, life) in self.lives.iter().enumerate() {
            let (slot, operands) = (&self.snapshot.slots[item], self.snapshot.operands(item));
            follows[item] |= operands.iter().any(|&operand| follows[operand]);
            if !(cut + 1..=cut + self.repetition.period).contains(&life.built) {
                continue;
            }
            let reindexes = match slot.kind() {
                Kind::View(layout) => {
                    !layout.is_contiguous()
                        || slot.node.len() != self.snapshot.slots[operands[0]].node.len()
                }
                Kind::Gather { .. } => follows[operands[0]],
                Kind::Pad { .. } | Kind::Concatenate { .. } | Kind::ShortFold { .. } => true,
                kind => kind.is_indivisible(),
            };
            pass.reindexes |= follows[item] && reindexes;
            pass.ends_a_kernel |= follows[item] && slot.kind().is_indivisible();
            pass.has_primitives |= slot.kind().is_indivisible();
            pass.cost += if slot.kind().is_indivisible() { 4 } else { slot.kind().cost() };
            pass.bytes = pass.bytes.max(slot.node.bytes());
        }
        pass
    }
}

/// The totals of the nodes that are live across a cut.
#[derive(Clone, Copy, Default)]
struct Live {
    bytes: usize,
    count: u32,
    readers: u32,
    /// A pass more often starts with a pad than ends with one. A cut within a pass needs further plans,
    /// for the first and the last.
    pads: u32,
}

/// What one pass does.
#[derive(Default)]
struct Pass {
    /// Whether an element of its result depends on carried elements at other indices.
    reindexes: bool,
    /// Whether it does so through a primitive or a call, so that little could fuse across passes.
    ends_a_kernel: bool,
    has_primitives: bool,
    /// The additions that it gives a kernel for each element.
    cost: u32,
    /// Of its largest array.
    bytes: usize,
}
