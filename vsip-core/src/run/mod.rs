//! Evaluation: takes a snapshot of the graph, finds its plan, and runs that on the device.
//!
//! `schedule` puts plans in order, `execute` runs the steps of one, and `unasked` stores what
//! the policy names.

mod cache;
mod claims;
mod execute;
mod explain;
mod read;
mod schedule;
mod share;
mod unasked;
mod write;

use std::cmp::Reverse;

use smallvec::SmallVec;

pub use cache::plans_made;
pub use explain::{Explanation, explain, is_elementwise};

pub(crate) use cache::PlanCache;
pub(crate) use claims::Claims;
pub(crate) use unasked::{admit, settle_state, settle_write, settled};

use crate::Result;
use crate::graph::Node;
use crate::policy::thresholds::MAX_ROOTS;
use schedule::{Job, run};

/// Evaluates `nodes` together, so that they share kernels and common subexpressions.
pub fn evaluate(nodes: &[&Node]) -> Result<()> {
    in_batches(nodes.iter().copied(), |roots| run(Job::Evaluate(roots)))
}

/// Gives each of `nodes` a dense buffer of its own.
pub(crate) fn evaluate_all(nodes: &[Node]) -> Result<()> {
    in_batches(nodes.iter(), |roots| run(Job::Store(roots)))
}

/// Calls `visit` with the roots of each plan, which are on one device.
#[inline]
fn in_batches<'a>(
    mut nodes: impl Iterator<Item = &'a Node>,
    mut visit: impl FnMut(&[&'a Node]) -> Result<()>,
) -> Result<()> {
    if nodes.size_hint().1 == Some(1) {
        let root = nodes.find(|node| !node.is_empty());
        return root.map_or(Ok(()), |root| root.check_untraced().and_then(|()| visit(&[root])));
    }
    let mut roots: SmallVec<[&Node; 4]> = nodes.filter(|node| !node.is_empty()).collect();
    roots.iter().try_for_each(|root| root.check_untraced())?;
    // The last root is placed first. If that is a reduction, its kernel can store the larger ones
    // on the side.
    roots.sort_by_key(|root| (std::ptr::from_ref(&**root.context()), Reverse(root.len())));
    let devices = roots.chunk_by(|left, right| left.context() == right.context());
    devices.flat_map(|roots| roots.chunks(MAX_ROOTS)).try_for_each(&mut visit)
}
