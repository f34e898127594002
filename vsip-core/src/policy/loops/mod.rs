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

use super::thresholds::{MIN_LOOP_GRAPH_SIZE, NODES_PER_SEARCHED_NODE};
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
    /// There is no search until then.
    Resting(Time),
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
    update(|state, history| state.advance(node, history))
}

/// What to store because the graph of this new node is too large, if that is for a loop. The loop is
/// then followed in runs of whole passes, which share a plan.
pub(crate) fn outgrown(node: &Node) -> Passes {
    update(|state, history| {
        let (snapshot, repetition) = find(&[node], history)?;
        let cuts = Cuts::of(&snapshot, repetition.of_channel(&snapshot), history, true)?;
        state.follow(cuts, &snapshot, history)
    })
}

/// What to store before `roots` are planned. It is nothing if there is no loop, or if its passes
/// are better fused.
pub(crate) fn beneath(roots: &[&Node]) -> Passes {
    let passes = |history: &History| {
        let (snapshot, repetition) = find(roots, history)?;
        Some(
            Cuts::of(&snapshot, repetition.of_channel(&snapshot), history, false)?.nodes(&snapshot),
        )
    };
    History::with(passes).unwrap_or_default()
}

fn find(roots: &[&Node], history: &History) -> Option<(Snapshot, Repetition)> {
    let repetition = Repetition::beneath(history, roots)?;
    roots
        .iter()
        .copied()
        .all(is_worth_trying)
        .then(|| (Snapshot::of(roots.iter().copied()), repetition))
}

#[inline]
fn update(change: impl FnOnce(&mut State, &History) -> Option<Passes>) -> Passes {
    let changed = |state: &RefCell<State>| {
        History::with(|history| {
            let state = &mut *state.borrow_mut();
            let passes = change(state, history);
            history.is_watched.set(matches!(state, State::Watching(..) | State::Following(_)));
            passes
        })
    };
    // That fails only while the thread is ending.
    STATE.try_with(changed).ok().flatten().unwrap_or_default()
}

impl State {
    fn advance(&mut self, node: &Node, history: &History) -> Option<Passes> {
        match self {
            Self::Resting(end) if history.now() < *end => None,
            Self::Idle | Self::Resting(_) => {
                *self = find(&[node], history).map_or(Self::Idle, |(snapshot, repetition)| {
                    Self::Watching(repetition.of_channel(&snapshot), WeakNodes::default())
                });
                None
            }
            &mut Self::Watching(watched, ref mut nodes) => {
                nodes.push(node);
                if history.now() < watched.end + watched.period {
                    return None;
                }
                let variables = std::mem::take(nodes).into_pending();
                *self = Self::Idle;
                let (snapshot, repetition) = find(&variables.iter().collect::<Vec<_>>(), history)?;
                let rest = NODES_PER_SEARCHED_NODE * snapshot.slots.len() as u64;
                *self = Self::Resting(history.now() + rest);
                let cuts =
                    Cuts::of(&snapshot, repetition.with_period(watched.period), history, false)?;
                self.follow(cuts, &snapshot, history)
            }
            Self::Following(follower) => follower.next(node, history).or_else(|| {
                *self = Self::Idle;
                None
            }),
        }
    }

    /// Gives the passes so far.
    fn follow(&mut self, cuts: Cuts, snapshot: &Snapshot, history: &History) -> Option<Passes> {
        let mut passes = cuts.nodes(snapshot);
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
