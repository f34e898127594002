//! Stores what a loop carries from one pass to the next, as a well-placed `eval` would.
//!
//! A graph of many passes takes longer to plan than to run, seldom repeats an earlier plan, and has
//! kernels that recompute earlier passes. So it is cut into passes, which all share one plan:
//!
//! 1. As a graph grows, [`period`] looks for a sequence of operations that repeats.
//! 2. The next pass is *watched* for the nodes that outlive it, since no one node need read all the loop's variables.
//! 3. [`cuts`] finds the best point of a pass at which to store them, and names them for the passes so far.
//! 4. The loop is then *followed*: the same nodes of each pass are stored as they are built, with no further search.

mod cuts;
mod period;

use std::cell::RefCell;

use super::thresholds::MIN_LOOP_GRAPH_SIZE;
use super::{is_worth_trying, spare_bytes};
use crate::graph::{History, Node, Snapshot, Time, WeakNodes};
use cuts::Cuts;
use period::Repetition;

/// The nodes to store together for each pass, the earliest first.
pub(crate) type Passes = Vec<Vec<Node>>;

thread_local! {
    static STATE: RefCell<State> = const { RefCell::new(State::Idle) };
}

enum State {
    Idle,
    /// This loop was better left alone. It is looked at again once it has run as long again.
    Resting(Repetition),
    Watching(Repetition, WeakNodes),
    Following(Follower),
}

/// Whether [`due`] should see this new node.
#[inline]
pub(crate) fn is_of_interest(node: &Node) -> bool {
    let summary = node.summary();
    summary.is_watched || (summary.has_doubled && summary.size() >= MIN_LOOP_GRAPH_SIZE)
}

/// What to store now that `node` has been built.
pub(crate) fn due(node: &Node) -> Passes {
    let advance = |state: &RefCell<State>| {
        History::with(|history| {
            let state = &mut *state.borrow_mut();
            let passes = state.advance(node, history);
            history.is_watched.set(matches!(state, State::Watching(..) | State::Following(_)));
            passes
        })
    };
    // That fails only while the thread is ending.
    STATE.try_with(advance).unwrap_or_default()
}

/// What to store before `roots` are planned. It is nothing if there is no loop, or if its passes
/// are better fused.
pub(crate) fn beneath(roots: &[&Node]) -> Passes {
    History::with(|history| find_cuts(roots, history))
        .map(|(cuts, snapshot)| cuts.nodes(&snapshot))
        .unwrap_or_default()
}

fn find_cuts(roots: &[&Node], history: &History) -> Option<(Cuts, Snapshot)> {
    let repetition = Repetition::beneath(history, roots)
        .filter(|_| roots.iter().copied().all(is_worth_trying))?;
    let snapshot = Snapshot::of(roots.iter().copied());
    Some((Cuts::of(&snapshot, repetition, history)?, snapshot))
}

impl State {
    fn advance(&mut self, node: &Node, history: &History) -> Passes {
        match self {
            Self::Resting(repetition) if repetition.has_barely_grown(history) => Passes::new(),
            Self::Idle | Self::Resting(_) => {
                let found = Repetition::beneath(history, &[node]);
                *self = found.map_or(Self::Idle, |repetition| {
                    Self::Watching(repetition, WeakNodes::default())
                });
                Passes::new()
            }
            Self::Watching(repetition, nodes) => {
                nodes.push(node);
                if history.now() < repetition.end + repetition.period {
                    return Passes::new();
                }
                let variables = std::mem::take(nodes).into_pending();
                *self = Self::Resting(*repetition);
                self.start_following(&variables, history).unwrap_or_default()
            }
            Self::Following(follower) => follower.next(node, history).unwrap_or_else(|| {
                *self = Self::Idle;
                Passes::new()
            }),
        }
    }

    fn start_following(&mut self, variables: &[Node], history: &History) -> Option<Passes> {
        let (cuts, snapshot) = find_cuts(&variables.iter().collect::<Vec<_>>(), history)?;
        let mut passes = cuts.nodes(&snapshot);
        let leads = passes.last()?.iter().map(|node| cuts.last - node.summary().built()).collect();
        let Cuts { period, last, keeps_all, .. } = cuts;
        let mut follower = Follower {
            period,
            next_cut: last + period,
            leads,
            keeps_all,
            nodes: WeakNodes::default(),
        };
        // The cuts lag behind the nodes that have been built, so the follower catches up.
        let mut later: Vec<&Node> = snapshot.slots.iter().map(|slot| &slot.node).collect();
        later.retain(|node| (last + 1..=history.now()).contains(&node.summary().built()));
        later.sort_by_key(|node| node.summary().built());
        passes.extend(later.into_iter().flat_map(|node| follower.take(node)));
        *self = Self::Following(follower);
        Some(passes)
    }
}

struct Follower {
    /// The nodes from one cut to the next.
    period: u64,
    next_cut: Time,
    /// How long before a cut each node to be stored is built.
    leads: Vec<u64>,
    /// As in [`Cuts`].
    keeps_all: bool,
    /// Those for the next cut that have been built.
    nodes: WeakNodes,
}

impl Follower {
    /// Like [`take`](Self::take), or `None` once the loop has ended or changed.
    fn next(&mut self, node: &Node, history: &History) -> Option<Passes> {
        let time = node.summary().built();
        let repeats = history.owns(time) && history.code(time) == history.code(time - self.period);
        let (last_cut, due) = (self.next_cut - self.period, repeats.then(|| self.take(node))?);
        for pass in &due {
            let carries = pass.iter().any(|node| node.summary().oldest() <= last_cut);
            let fits = |node: &Node| !self.keeps_all || node.bytes() <= spare_bytes(node.context());
            if !carries || !pass.iter().all(fits) {
                return None;
            }
        }
        Some(due)
    }

    /// What to store, if `node` ends a pass.
    #[inline]
    fn take(&mut self, node: &Node) -> Passes {
        let (time, mut due) = (node.summary().built(), Passes::new());
        while time >= self.next_cut {
            if time == self.next_cut && self.leads.contains(&0) {
                self.nodes.push(node);
            }
            due.push(std::mem::take(&mut self.nodes).into_pending());
            self.next_cut += self.period;
        }
        if self.leads.contains(&(self.next_cut - time)) {
            self.nodes.push(node);
        }
        due
    }
}
