//! The scheduler. It turns a job into plans, and runs each after those that it waits for.

use std::cell::Cell;

use super::cache;
use super::execute::Workspace;
use crate::graph::{Data, Destination, Kind, Node, Snapshot, Write};
use crate::policy::{loops, reuse};
use crate::routine::Routine;
use crate::{Context, ErrorKind, Result};

/// Below this size it is cheaper for two threads to compute one node than to agree on who does.
const CLAIMED_BYTES: usize = 1 << 20;

thread_local! {
    /// Taken for the length of an evaluation, so one within it makes its own.
    static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

/// What one plan is for.
#[derive(Clone, Copy)]
pub(super) enum Job<'a> {
    /// To store these nodes, except any that is a run of elements that are stored anyway.
    Evaluate(&'a [&'a Node]),
    /// To give each a buffer of its own.
    Store(&'a [&'a Node]),
    /// To compute this transfer's source, and copy it across.
    Transfer { target: &'a Node, source: &'a Node },
    /// To change a stored array that nothing else can see.
    Write {
        target: &'a Node,
        destination: &'a Destination,
        value: &'a Node,
        indices: Option<&'a Node>,
    },
}

impl<'a> Job<'a> {
    /// The device that runs its kernels.
    pub(super) fn context(self) -> &'a Context {
        match self {
            Self::Evaluate(roots) | Self::Store(roots) => roots[0].context(),
            Self::Transfer { source: node, .. } | Self::Write { target: node, .. } => {
                node.context()
            }
        }
    }

    /// Adds its graph to `snapshot`.
    #[inline]
    pub(super) fn list(self, snapshot: &mut Snapshot) {
        match self {
            Self::Evaluate(roots) => roots.iter().for_each(|&root| {
                snapshot.add_root(holder(root).as_ref().unwrap_or(root));
            }),
            Self::Store(roots) => roots.iter().for_each(|root| snapshot.add_root(root)),
            Self::Transfer { target, .. } => snapshot.add_transfer(target),
            Self::Write { target, destination, value, indices } => {
                let (value, indices) =
                    (snapshot.add(value), indices.map(|node| snapshot.add(node)));
                let target = snapshot.add_data(target.clone(), Data::Stored);
                let mut destination = destination.clone();
                let offset = match &mut destination {
                    Destination::Region(layout) => std::mem::take(&mut layout.offset),
                    Destination::Indices(_) => 0,
                };
                snapshot.write =
                    Some((Box::new(Write { target, destination, value, indices }), offset));
            }
        }
    }

    /// What to store first for each pass of a loop, so that the job's own plan is short.
    pub(super) fn loop_passes(self) -> loops::Passes {
        match self {
            Self::Evaluate(roots) | Self::Store(roots) => loops::beneath(roots),
            Self::Transfer { source: root, .. } | Self::Write { value: root, .. } => {
                loops::beneath(&[root])
            }
        }
    }
}

/// The base of a view of consecutive elements, if it is stored or a call will fill it whole.
#[inline]
fn holder(view: &Node) -> Option<Node> {
    let Kind::View(layout) = view.kind() else { return None };
    let base = view.operands().pop().filter(|_| layout.is_contiguous())?;
    (matches!(base.kind(), Kind::Call(_) | Kind::Output) || !base.is_pending()).then_some(base)
}

pub(super) fn run(job: Job<'_>) -> Result<()> {
    let mut workspace = WORKSPACE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let outcome = run_in(&mut workspace, job);
    workspace.clear();
    // This fails only while the thread is ending, when there is no next evaluation to serve.
    let _ = WORKSPACE.try_with(|kept| kept.set(Some(workspace)));
    outcome
}

fn run_in(workspace: &mut Workspace, job: Job<'_>) -> Result<()> {
    let (context, mut may_keep_extras, mut may_have_loop) = (job.context(), true, true);
    loop {
        workspace.clear();
        let snapshot = &mut workspace.snapshot;
        job.list(snapshot);
        if !snapshot.materialisation_points.is_empty() {
            let points = std::mem::take(&mut snapshot.materialisation_points);
            snapshot.clear();
            materialise(points)?;
            continue;
        }
        if snapshot.write.is_none()
            && snapshot.roots.iter().all(|&root| snapshot.slots[root].holds_data())
        {
            return workspace.upload_host_data();
        }
        let keeps_extras = may_keep_extras && reuse::keep_reused(snapshot);
        snapshot.add_further_outputs();
        snapshot.write_key(&mut workspace.key);
        let plan = context.plans.get(&workspace.key);
        // A graph that has a plan has no loop to cut, which spares nearly all evaluations the
        // search.
        if plan.is_none() && std::mem::take(&mut may_have_loop) {
            workspace.clear();
            super::unasked::store_passes(job.loop_passes());
            continue;
        }
        let mut _claim = None;
        if claimed(snapshot).next().is_some() {
            let Some(claim) = context.claims.take(claimed(snapshot)) else { continue };
            _claim = Some(claim);
        }
        let plan = plan.map_or_else(|| cache::prepare(context, snapshot, &workspace.key), Ok);
        match plan.and_then(|plan| workspace.execute(context, &plan)) {
            // Storing for later is only an economy, and must never be why a program fails.
            Err(error) if keeps_extras && error.kind() == ErrorKind::OutOfMemory => {
                may_keep_extras = false
            }
            outcome => return outcome,
        }
    }
}

/// The roots that other threads should wait for rather than compute.
#[inline]
fn claimed(snapshot: &Snapshot) -> impl Iterator<Item = &Node> {
    // A user's code may wait inside rayon, and pick up a job that needs those very nodes.
    let runs_users_code = || {
        let is_custom = |kind: &Kind| matches!(kind, Kind::Call(call) if matches!(call.routine, Routine::Custom(_)));
        snapshot.slots.iter().any(|slot| is_custom(slot.kind()))
    };
    let roots = snapshot.roots.iter().map(|&root| &snapshot.slots[root]);
    let large =
        roots.filter(|slot| slot.node.bytes() >= CLAIMED_BYTES && slot.data == Data::Recipe);
    large.filter(move |_| !runs_users_code()).map(|slot| &slot.node)
}

/// Stores each of these materialisation points, after those beneath it.
fn materialise(mut stack: Vec<Node>) -> Result<()> {
    while let Some(node) = stack.last().cloned() {
        // A write gives up its operands while it runs, so only the thread that has claimed it may
        // look at them.
        let Some(claim) = node.context().claims.take([&node].into_iter()) else { continue };
        let mut beneath = materialisation_points_beneath(&node);
        if !beneath.is_empty() {
            stack.append(&mut beneath);
            continue;
        }
        stack.pop();
        if let Kind::Write(destination) = node.kind() {
            node.replay(destination)?;
            continue;
        }
        drop(claim);
        match (node.kind(), node.operands().first()) {
            (Kind::Transfer, Some(source)) => run(Job::Transfer { target: &node, source })?,
            _ => run(Job::Store(&[&node]))?,
        }
    }
    Ok(())
}

/// The nearest ones that `node` waits for.
pub(super) fn materialisation_points_beneath(node: &Node) -> Vec<Node> {
    let mut beneath = Snapshot::default();
    node.operands().iter().for_each(|operand| _ = beneath.add(operand));
    beneath.materialisation_points
}
