//! Shares a block's threads among the lines of a phase's transforms.

use vsip_core::kernel::Phase;
use vsip_core::layout::Split;

use super::Slots;
use crate::primitive::fft::{self, Chain, Line, Passes};

pub struct Transforms<'a> {
    pub chain: Chain<'a>,
    pub passes: Passes,
    /// The team that they have alone.
    team: usize,
    pub lines_per_slot: usize,
    /// Its slots for each of the block's.
    rate: usize,
    /// The blocks that share a slot's lines.
    cluster: usize,
}

impl<'a> Transforms<'a> {
    /// `None` if the phase has none.
    pub fn of(phase: &'a Phase, Slots { count, rate }: Slots, cluster: usize) -> Option<Self> {
        let chain = Chain::of(phase)?;
        let (Split { outer, inner, .. }, (passes, team)) =
            (chain.first.split, Passes::of(chain.first));
        Some(Self { chain, passes, team, lines_per_slot: outer / count * inner, rate, cluster })
    }

    /// Those of a block.
    pub fn lines(&self, slots: usize) -> usize {
        slots.saturating_mul(self.rate).saturating_mul(self.lines_per_slot).div_ceil(self.cluster)
    }

    /// A line of a block of this size, unless its threads cannot hold their points. Some teams may
    /// have no line.
    pub fn line(&self, slots: usize, threads: usize) -> Option<Line> {
        let largest = threads / self.lines(slots);
        let teams = (1..=largest).filter(|&team| threads.is_multiple_of(team));
        let team = teams.min_by_key(|&team| self.passes.points_per_thread(team))?;
        let is_strided = self.chain.first.split.inner > 1;
        self.passes.suits(team).then(|| Line::new(&self.passes, team, is_strided))
    }
}

/// The share of the threads' registers that hold points. It is lowered a little for very small
/// blocks, and for threads that hold more than they would alone.
pub fn busy_share(all: &[Option<Transforms<'_>>], slots: usize, threads: usize) -> Option<f64> {
    let (mut used, mut held) = (0.0, 0.0);
    for transforms @ Transforms { passes, team, .. } in all.iter().flatten() {
        let line = transforms.line(slots, threads)?;
        let is_crowded = line.points_per_thread > passes.points_per_thread(*team).max(16);
        used += (transforms.lines(slots) * passes.line_len()) as f64;
        held += (threads * line.points_per_thread) as f64 * if is_crowded { 1.1 } else { 1.0 };
    }
    Some(used / held * if threads < fft::MIN_THREADS { 0.85 } else { 1.0 })
}
