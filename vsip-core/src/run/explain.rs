//! Shows what an evaluation would run, without running it.

use std::fmt;

use super::reuse::keep_reused;
use crate::graph::{Node, Snapshot};
use crate::kernel::Kernel;
use crate::plan::plan;

/// The kernels that evaluating some arrays would run. Printing it shows each one's plan and code, in a form that is
/// for people, and may change with any release.
#[derive(Clone)]
#[must_use]
pub struct Explanation {
    kernels: Vec<(String, Kernel, String)>,
    deferred: usize,
}

/// Plans `nodes` as [`evaluate`](super::evaluate) would.
pub fn explain<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Explanation {
    let wanted = |node: &&Node| !node.is_empty() && node.contiguous_base().is_none();
    let mut nodes: Vec<&Node> = super::smallest_last(nodes.into_iter().filter(wanted)).into_vec();
    let mut explanation = Explanation { kernels: Vec::new(), deferred: 0 };
    while let Some(&first) = nodes.first() {
        let (together, rest): (Vec<&Node>, _) =
            nodes.iter().partition(|node| first.check_device(node).is_ok());
        let mut snapshot = Snapshot::of(together);
        keep_reused(&mut snapshot);
        snapshot.add_companions();
        explanation.deferred += snapshot.blockers.len();
        for step in plan(&snapshot.graph()) {
            let context = first.context();
            let source = context.backend.source(&step.kernel);
            explanation.kernels.push((context.properties.name.clone(), step.kernel, source));
        }
        nodes = rest;
    }
    explanation
}

/// Whether computing `node` runs no anchor, which would work out all of its elements however few are read.
pub fn is_elementwise(node: &Node) -> bool {
    !Snapshot::of([node]).slots.iter().any(|slot| slot.kind().is_anchor())
}

impl Explanation {
    /// The number of kernels.
    pub fn kernel_count(&self) -> usize {
        self.kernels.len()
    }

    /// The plan of each kernel, without its code.
    pub fn plans(&self) -> impl Iterator<Item = String> {
        self.kernels.iter().map(|(_, kernel, _)| kernel.to_string())
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.deferred > 0 {
            writeln!(f, "first, {} transfers or deferred evaluations", self.deferred)?;
        } else if self.kernels.is_empty() {
            writeln!(f, "nothing to compute")?;
        }
        for (number, (device, kernel, source)) in (1..).zip(&self.kernels) {
            write!(f, "kernel {number} of {} on {device}: {kernel}", self.kernels.len())?;
            writeln!(f, "  code")?;
            source
                .lines()
                .try_for_each(|line| writeln!(f, "{}", format!("    {line}").trim_end()))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
