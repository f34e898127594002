//! Evaluation: takes a snapshot of the graph, finds its plan, and runs that on the device.

mod cache;
mod call;
mod claims;
mod execute;
mod explain;
mod read;
mod reuse;
mod share;
mod write;

use std::cell::Cell;
use std::cmp::Reverse;

use smallvec::SmallVec;

pub(crate) use call::RoutineCache;
pub(crate) use claims::Claims;
pub(crate) use execute::PlanCache;
use execute::Workspace;
pub use execute::plans_made;
pub use explain::{Explanation, explain, is_elementwise};

use crate::graph::{Data, Kind, Node, Snapshot};
use crate::routine::Routine;
use crate::{Context, ErrorKind, Result};

/// Below this size it is cheaper for two threads to compute one node than to agree on who does.
const CLAIMED_BYTES: usize = 1 << 20;

thread_local! {
    /// Taken for the length of an evaluation, so that of a boundary beneath it makes its own.
    static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

/// Evaluates `nodes` together, so that they share kernels and common subexpressions.
pub fn evaluate(nodes: &[&Node]) -> Result<()> {
    let nodes = &smallest_last(nodes.iter().copied());
    for (position, first) in nodes.iter().enumerate() {
        let context = first.context();
        let is_here = |node: &&&Node| node.context() == context;
        if nodes[..position].iter().any(|node| is_here(&node)) {
            continue;
        }
        run(context, &|snapshot| {
            for &node in nodes.iter().filter(is_here).filter(|node| !node.is_empty()) {
                // A run of consecutive stored elements is as good as stored.
                snapshot.add_root(node.contiguous_base().as_ref().map_or(node, |(base, _)| base));
            }
        })?;
    }
    Ok(())
}

/// The last root is placed first. If that is a reduction, its kernel can store the larger ones on the side.
#[inline]
fn smallest_last<'a>(roots: impl Iterator<Item = &'a Node>) -> SmallVec<[&'a Node; 4]> {
    let mut roots: SmallVec<[&Node; 4]> = roots.collect();
    roots.sort_by_key(|root| Reverse(root.len()));
    roots
}

/// Gives each of `nodes`, which are on one device, a dense buffer of its own.
pub(crate) fn evaluate_all(nodes: &[Node]) -> Result<()> {
    let Some(first) = nodes.first() else { return Ok(()) };
    let nodes = smallest_last(nodes.iter());
    run(first.context(), &|snapshot| {
        nodes.iter().filter(|node| !node.is_empty()).for_each(|node| snapshot.add_root(node));
    })
}

/// Runs the graph that `fill` puts in an empty snapshot.
fn run(context: &Context, fill: &dyn Fn(&mut Snapshot)) -> Result<()> {
    let mut workspace = WORKSPACE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let outcome = run_in(&mut workspace, context, fill);
    workspace.clear();
    // This fails only while the thread is ending, when there is no next evaluation to serve.
    let _ = WORKSPACE.try_with(|kept| kept.set(Some(workspace)));
    outcome
}

fn run_in(
    workspace: &mut Workspace,
    context: &Context,
    fill: &dyn Fn(&mut Snapshot),
) -> Result<()> {
    let mut may_keep_extras = true;
    loop {
        workspace.clear();
        let snapshot = &mut workspace.snapshot;
        fill(snapshot);
        if !snapshot.blockers.is_empty() {
            let blockers = std::mem::take(&mut snapshot.blockers);
            snapshot.clear();
            resolve(blockers)?;
            continue;
        }
        let keeps_extras = may_keep_extras && reuse::keep_reused(snapshot);
        let roots = snapshot.roots.iter().map(|&root| &snapshot.slots[root]);
        let large =
            roots.filter(|slot| slot.node.bytes() >= CLAIMED_BYTES && slot.data == Data::Recipe);
        let Some(_claim) = context.claims.take(large.map(|slot| &slot.node)) else { continue };
        match workspace.execute(context) {
            // Storing for later is only an economy, and must never be why a program fails.
            Err(error) if keeps_extras && error.kind() == ErrorKind::OutOfMemory => {
                may_keep_extras = false
            }
            outcome => return outcome,
        }
    }
}

/// Stores each boundary, after the boundaries beneath it.
fn resolve(mut stack: Vec<Node>) -> Result<()> {
    while let Some(node) = stack.last().cloned() {
        let Some(claim) = node.context().claims.take([&node].into_iter()) else { continue };
        let mut beneath = Snapshot::default();
        node.operands().iter().for_each(|operand| _ = beneath.add(operand));
        if !beneath.blockers.is_empty() {
            stack.append(&mut beneath.blockers);
            continue;
        }
        drop((beneath, stack.pop()));
        match node.kind() {
            _ if !node.is_pending() => {}
            Kind::Transfer => node.receive(&node.operands()[0])?,
            Kind::Call(call) => {
                // A user's code may wait inside rayon, and pick up a job that needs this very node.
                let _claim = matches!(call.0.routine, Routine::Linalg(_)).then_some(claim);
                node.run_call(&call.0)?;
            }
            Kind::IirState => node.run_cascade()?,
            Kind::Write(destination) => node.replay(destination)?,
            _ => {
                drop(claim);
                evaluate_all(std::slice::from_ref(&node))?;
            }
        }
    }
    Ok(())
}
