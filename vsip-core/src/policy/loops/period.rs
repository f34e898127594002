//! Finds where a thread's history repeats.

use crate::graph::{Data, History, Node, Snapshot, Time};
use crate::policy::thresholds::{LONG_LOOP_PASSES, MIN_PASSES};

/// From `start` to `end`, inclusive, the same `period` operations were built again and again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Repetition {
    pub(super) start: Time,
    pub(super) end: Time,
    pub(super) period: u64,
}

impl Repetition {
    /// That of the pending nodes beneath `roots`, as far as this thread has built them.
    pub(super) fn beneath(history: &History, roots: &[&Node]) -> Option<Self> {
        let summaries = roots.iter().map(|root| root.summary());
        let own = summaries
            .filter(|summary| history.owns(summary.built()) && history.owns(summary.oldest()));
        let oldest = own.clone().map(|summary| summary.oldest()).min()?;
        Self::find(history, oldest, own.map(|summary| summary.built()).max()?)
    }

    /// The longest that has at least two passes within `oldest..=newest`. It may end before
    /// `newest`, as a loop does before the code that reads its result.
    fn find(history: &History, oldest: Time, newest: Time) -> Option<Self> {
        let first = history.start();
        let oldest = oldest.max(first);
        let span = (newest + 1).checked_sub(oldest)?;
        let probe = newest - span / 4;
        let mut best: Option<Self> = None;
        for period in 1..=span / 3 {
            let repeats = |time: &Time| history.code(*time) == history.code(time - period);
            if !repeats(&probe) || best.is_some_and(|best| best.explains(period)) {
                continue;
            }
            // Further back than this, it could change no decision.
            let earliest = first.max(probe.saturating_sub(span.max(LONG_LOOP_PASSES * period)));
            let start =
                (earliest + period..probe).rev().take_while(repeats).last().unwrap_or(probe)
                    - period;
            let end = (probe + 1..=newest).take_while(repeats).last().unwrap_or(probe);
            let found = Self { start, end, period };
            let is_loop = found.passes() >= MIN_PASSES && end + 1 >= start.max(oldest) + 2 * period;
            if is_loop && best.is_none_or(|best| found.len() > best.len()) {
                best = Some(found);
            }
        }
        best
    }

    fn len(self) -> u64 {
        self.end + 1 - self.start
    }

    /// The same, with passes as long as those of the graph in `snapshot`. Channels that are updated
    /// in turn repeat the operations more often than each repeats its own.
    pub(super) fn of_channel(self, snapshot: &Snapshot) -> Self {
        let pending = snapshot.slots.iter().filter(|slot| slot.data == Data::Recipe);
        let times = pending.map(|slot| slot.node.summary().built());
        let times = times.filter(|time| (self.start..=self.end).contains(time));
        let last = times.clone().max().unwrap_or(0);
        let gaps = times.map(|time| last - time);
        let gap = gaps.filter(|&gap| gap > 0 && gap.is_multiple_of(self.period)).min();
        self.with_period(gap.unwrap_or(self.period))
    }

    /// The same with a longer period, if that is a multiple of its own and it has two such passes.
    pub(super) fn with_period(self, period: u64) -> Self {
        let fits = period.is_multiple_of(self.period) && 2 * period <= self.len();
        if fits { Self { period, ..self } } else { self }
    }

    pub(super) fn passes(self) -> u64 {
        self.len() / self.period
    }

    /// Whether a repetition with this `period` could only be the same one.
    fn explains(self, period: u64) -> bool {
        period.is_multiple_of(self.period) && period + self.period <= self.len()
    }
}
