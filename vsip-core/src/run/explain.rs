//! Shows what an evaluation would run, without running it.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use super::in_batches;
use super::schedule::{Job, materialisation_points_beneath};
use crate::graph::{Data, Kind, Node, Snapshot};
use crate::plan::{Action, plan};
use crate::policy::reuse::keep_reused;
use crate::{Context, Result};

/// The steps that evaluating some arrays would take: kernels, calls of a library, writes and
/// transfers. Printing it shows each one's plan and code, in a form that is for people, and may
/// change with any release.
#[derive(Clone)]
#[must_use]
pub struct Explanation {
    steps: Vec<Entry>,
}

#[derive(Clone)]
enum Entry {
    Launch { device: String, plan: String, code: String },
    Transfer(String),
}

/// Plans `nodes` as [`evaluate`](super::evaluate) would.
pub fn explain<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Explanation {
    let mut dry_run = DryRun::default();
    let listed: Result<()> =
        in_batches(nodes.into_iter().filter(|node| !node.is_traced()), |roots| {
            dry_run.schedule(Job::Evaluate(roots));
            Ok(())
        });
    listed.expect("nothing has run");
    Explanation { steps: dry_run.steps }
}

/// Whether computing `node` runs no primitive and no call, which would work out all of its elements
/// however few are read.
pub fn is_elementwise(node: &Node) -> bool {
    !Snapshot::of([node]).slots.iter().any(|slot| slot.kind().is_indivisible())
}

/// Follows the scheduler, and notes the nodes that each step would store.
#[derive(Default)]
struct DryRun {
    steps: Vec<Entry>,
    stored: FxHashMap<usize, Node>,
    uploaded: FxHashSet<usize>,
}

impl DryRun {
    fn schedule(&mut self, job: Job<'_>) {
        let mut snapshot = Snapshot::default();
        job.list(&mut snapshot);
        let points = std::mem::take(&mut snapshot.materialisation_points);
        // The policy would take its nodes for ones that the program holds.
        drop(snapshot);
        self.materialise(points);
        for pass in job.loop_passes() {
            self.plan(Job::Store(&pass.iter().collect::<Vec<_>>()));
        }
        self.plan(job);
    }

    fn materialise(&mut self, mut stack: Vec<Node>) {
        while let Some(node) = stack.last().cloned() {
            let mut beneath = materialisation_points_beneath(&node);
            beneath.retain(|node| !self.stored.contains_key(&node.id()));
            if !beneath.is_empty() {
                stack.append(&mut beneath);
                continue;
            }
            stack.pop();
            match (node.kind(), &node.operands()[..]) {
                _ if self.stored.contains_key(&node.id()) => {}
                (Kind::Transfer, [source]) => self.plan(Job::Transfer { target: &node, source }),
                (Kind::Write(destination), [target, value, indices @ ..]) => {
                    let staged =
                        indices.iter().chain([value]).filter(|operand| operand.may_read(target));
                    [target]
                        .into_iter()
                        .chain(staged)
                        .for_each(|node| self.plan(Job::Store(&[node])));
                    self.plan(Job::Write { target, destination, value, indices: indices.first() });
                }
                _ => self.plan(Job::Store(&[&node])),
            }
            self.stored.insert(node.id(), node);
        }
    }

    fn plan(&mut self, job: Job<'_>) {
        let (mut seen, mut snapshot) = (Snapshot::default(), Snapshot::default());
        job.list(&mut seen);
        for slot in seen.slots.iter().filter(|slot| self.stored.contains_key(&slot.node.id())) {
            snapshot.add_data(slot.node.clone(), Data::Stored);
        }
        job.list(&mut snapshot);
        keep_reused(&mut snapshot);
        snapshot.add_further_outputs();
        let (context, graph) = (job.context(), snapshot.structure());
        let steps = plan(&graph, &context.properties, &|kernel| context.backend.accepts(kernel));
        if steps.iter().any(|step| !matches!(step.action, Action::Transfer { .. })) {
            self.upload(&snapshot, context);
        }
        for step in steps {
            self.steps.push(entry(&step.action, &snapshot, context));
            let outputs = step.outputs.iter().map(|&item| &snapshot.slots[item].node);
            self.stored.extend(outputs.map(|node| (node.id(), node.clone())));
        }
    }

    fn upload(&mut self, snapshot: &Snapshot, context: &Context) {
        let device = &context.properties;
        for slot in snapshot.slots.iter().filter(|slot| slot.data == Data::Host) {
            if !device.shares_host_memory && self.uploaded.insert(slot.node.id()) {
                self.steps.push(transfer(&slot.node, "the host"));
            }
        }
    }
}

fn entry(action: &Action, snapshot: &Snapshot, context: &Context) -> Entry {
    let device = context.properties.name.clone();
    let code = action.kernel().map(|kernel| context.backend.source(kernel)).unwrap_or_default();
    let plan = match action {
        Action::Kernel(kernel) => kernel.to_string(),
        Action::Write(kernel) => format!("write in place, or else into a copy, by a {kernel}"),
        Action::Call(_, routine) => format!("call {routine}\n"),
        Action::Transfer { target, .. } => return transfer(&snapshot.slots[*target].node, &device),
    };
    Entry::Launch { device, plan, code }
}

fn transfer(target: &Node, from: &str) -> Entry {
    let (dtype, shape, to) = (target.dtype(), target.shape(), &target.context().properties.name);
    Entry::Transfer(format!("transfer {dtype} {shape:?} from {from} to {to}"))
}

impl Explanation {
    /// The number of kernels. A write counts as one, and so does a call of a library or of a custom
    /// operation.
    pub fn kernel_count(&self) -> usize {
        self.plans().count()
    }

    /// The plan of each kernel, without its code.
    pub fn plans(&self) -> impl Iterator<Item = String> {
        self.steps.iter().filter_map(|step| match step {
            Entry::Launch { plan, .. } => Some(plan.clone()),
            Entry::Transfer(_) => None,
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.steps.is_empty() {
            writeln!(f, "nothing to compute")?;
        }
        let (count, mut number) = (self.kernel_count(), 0);
        for step in &self.steps {
            match step {
                Entry::Transfer(text) => writeln!(f, "{text}")?,
                Entry::Launch { device, plan, code } => {
                    number += 1;
                    write!(f, "kernel {number} of {count} on {device}: {plan}")?;
                    if !code.is_empty() {
                        writeln!(f, "  code")?;
                    }
                    code.lines()
                        .try_for_each(|line| writeln!(f, "{}", format!("    {line}").trim_end()))?;
                }
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
