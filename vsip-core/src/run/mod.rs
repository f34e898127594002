//! Evaluation: takes a snapshot of the graph, finds its plan, and runs that on the device.

mod execute;
mod explain;
mod read;
mod reuse;
mod write;

use std::sync::Arc;

pub(crate) use execute::PlanCache;
pub use explain::{Explanation, explain};

use crate::graph::{Kind, Node, Snapshot};
use crate::{ErrorKind, Result};

/// Evaluates `nodes` together, so that they share kernels and common subexpressions.
pub fn evaluate<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Result<()> {
    // A run of consecutive stored elements is as good as stored.
    let stand_in =
        |node: &Node| node.contiguous_base().map_or_else(|| node.clone(), |(base, _)| base);
    let mut nodes: smallvec::SmallVec<[Node; 4]> = nodes.into_iter().map(stand_in).collect();
    while let Some(first) = nodes.first() {
        if nodes.iter().all(|node| Arc::ptr_eq(node.context(), first.context())) {
            return evaluate_all(&nodes);
        }
        let (together, rest): (Vec<Node>, Vec<Node>) =
            nodes.iter().cloned().partition(|node| Arc::ptr_eq(node.context(), first.context()));
        evaluate_all(&together)?;
        nodes = rest.into();
    }
    Ok(())
}

/// Gives each of `nodes`, which are on one device, a dense buffer of its own.
pub(crate) fn evaluate_all(nodes: &[Node]) -> Result<()> {
    run(&|| Snapshot::of(nodes.iter().filter(|node| !node.is_empty())))
}

/// Runs the graph that `take` makes a snapshot of.
fn run(take: &dyn Fn() -> Snapshot) -> Result<()> {
    let mut snapshot = take();
    while !snapshot.blockers.is_empty() {
        let blockers = std::mem::take(&mut snapshot.blockers);
        drop(snapshot);
        resolve(blockers)?;
        snapshot = take();
    }
    let keeps_extras = reuse::keep_reused(&mut snapshot);
    match execute::execute(snapshot) {
        // Storing for later is only an economy, and must never be why a program fails.
        Err(error) if keeps_extras && error.kind() == ErrorKind::OutOfMemory => {
            execute::execute(take())
        }
        outcome => outcome,
    }
}

/// Stores each boundary, after the boundaries beneath it.
fn resolve(mut stack: Vec<Node>) -> Result<()> {
    while let Some(node) = stack.pop() {
        let operands = node.operands();
        let mut beneath = Snapshot::default();
        operands.iter().for_each(|operand| _ = beneath.add(operand, false));
        if !beneath.blockers.is_empty() {
            stack.push(node);
            stack.append(&mut beneath.blockers);
            continue;
        }
        drop(beneath);
        match (node.kind(), &operands[..]) {
            (_, []) => {}
            (Kind::Transfer, [source]) => node.receive(source)?,
            (Kind::Write(destination), [base, value, places @ ..]) => {
                node.replay(base, destination, value, places.first())?;
            }
            _ => {
                drop(operands);
                evaluate_all(std::slice::from_ref(&node))?;
            }
        }
    }
    Ok(())
}
