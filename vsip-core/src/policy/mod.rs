//! Decides what is stored unasked, by cost: recomputing against storing, and planning against
//! running.
//!
//! It only looks at the graph and names nodes. [`run`](crate::run) asks it, and stores them.
//!
//! | Asked | By | About |
//! |---|---|---|
//! | As a node is built | [`growth`] | a graph too large to plan at once |
//! | | [`retention`] | pending nodes that keep much memory alive |
//! | Then, and before a new plan is made | [`loops`] | what a loop carries from pass to pass |
//! | Before an evaluation | [`reuse`] | nodes that were computed before |
//! | Before a write | [`writes`] | readers that would force a copy |
//! | Before a filter's next block | [`state_is_due`] | the state that the last one left |

pub(crate) mod growth;
pub(crate) mod loops;
pub(crate) mod retention;
pub(crate) mod reuse;
pub(crate) mod thresholds;
pub(crate) mod writes;

use crate::Context;
use crate::graph::{Kind, Node, Snapshot, WeakNode};
use thresholds::{HARMLESS_BYTES, MAX_EXPANSION, MAX_WAITING_WRITES};

/// Whether to try to store `node` unasked. After failures the tries thin out, so that a program
/// whose device keeps failing still builds its graph in about linear time.
pub(crate) fn is_worth_trying(node: &Node) -> bool {
    let backlog = node.summary().backlog();
    backlog as usize <= MAX_WAITING_WRITES || backlog.is_power_of_two()
}

/// Whether to store the state that a filter's last block left, so that it keeps no earlier block
/// alive. A state with a recipe of its own waits while its `producer` may still store it for
/// nothing.
pub(crate) fn state_is_due(state: &Node, producer: &WeakNode) -> bool {
    let may_store = |producer: Node| producer.kind().is_indivisible();
    state.is_pending()
        && (*state.kind() == Kind::Output || !producer.pending().is_some_and(may_store))
}

/// The most bytes to store only to save time. More than that, as in an outer product, was probably
/// never meant to be in memory.
fn affordable_bytes(snapshot: &Snapshot) -> usize {
    let data = snapshot.slots.iter().filter(|slot| slot.holds_data());
    let read = data.map(|slot| slot.node.bytes()).fold(0, usize::saturating_add);
    HARMLESS_BYTES
        .max(MAX_EXPANSION.saturating_mul(read))
        .max(spare_bytes(snapshot.slots[0].node.context()))
}

/// What may be stored on a guess that it will be read. That cannot be given back, so it stops once
/// the device holds as much as its pool would keep idle, or an eighth of its limit.
fn spare_bytes(context: &Context) -> usize {
    let share = context.properties.idle_capacity.min(context.pool.limit() / 8);
    share.saturating_sub(context.pool.usage().in_use)
}
