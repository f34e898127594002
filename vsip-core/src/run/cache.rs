//! A device's plans, ready to launch, by the structure of their graphs.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use crate::backend::Launcher;
use crate::graph::{ItemId, Snapshot};
use crate::kernel::Kernel;
use crate::plan::{Action, Step, plan_for};
use crate::routine::Routine;
use crate::sync::SpinLock;
use crate::{Context, Result};

/// Allowances for a step and for each of its instructions, in a plan and in its launcher together.
const STEP_BYTES: usize = 4096;
const INSTRUCTION_BYTES: usize = 512;

thread_local! {
    static PLANS_MADE: Cell<u64> = const { Cell::new(0) };
}

/// The graphs that this thread has planned, for want of a cached plan.
pub fn plans_made() -> u64 {
    PLANS_MADE.get()
}

pub(super) struct Prepared {
    /// A transfer has no launcher.
    pub(super) steps: Vec<(Step, Option<Box<dyn Launcher>>)>,
    /// The items that are computed without being stored.
    pub(super) fused: Vec<ItemId>,
}

#[derive(Default)]
pub(crate) struct PlanCache(SpinLock<Plans>);

#[derive(Default)]
struct Plans {
    by_key: FxHashMap<Box<[usize]>, Arc<Prepared>>,
    bytes: usize,
}

impl PlanCache {
    #[inline]
    pub(super) fn get(&self, key: &[usize]) -> Option<Arc<Prepared>> {
        self.0.lock().by_key.get(key).cloned()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.lock().bytes
    }

    pub(crate) fn clear(&self) {
        // Dropped outside the lock, since a user's operation may own arrays.
        let plans = std::mem::take(&mut *self.0.lock());
        drop(plans);
    }
}

/// Plans `snapshot`, has the backend prepare each step, and keeps the result under `key`.
#[cold]
pub(super) fn prepare(
    context: &Context,
    snapshot: &Snapshot,
    key: &[usize],
) -> Result<Arc<Prepared>> {
    context.counters.plans.fetch_add(1, Relaxed);
    PLANS_MADE.set(PLANS_MADE.get() + 1);
    context.bound_caches();
    let (graph, mut steps, mut bytes) = (snapshot.structure(), Vec::new(), 3 * size_of_val(key));
    let planned = plan_for(context, &graph, &|kernel| context.backend.accepts(kernel));
    let mut is_fused: Vec<bool> = graph.items.iter().map(|item| item.kind.is_computed()).collect();
    for step in planned {
        step.outputs.iter().for_each(|&item| is_fused[item] = false);
        bytes += STEP_BYTES + code_bytes(&step.action);
        let launcher = match &step.action {
            Action::Kernel(kernel) | Action::Write(kernel) => {
                Some(context.backend.prepare(kernel)?)
            }
            Action::Call(_, routine) => Some(context.backend.prepare_routine(routine)?),
            Action::Transfer { .. } => None,
        };
        steps.push((step, launcher));
    }
    let fused = (0..is_fused.len()).filter(|&item| is_fused[item]).collect();
    let prepared = Arc::new(Prepared { steps, fused });
    let mut plans = context.plans.0.lock();
    if !plans.by_key.contains_key(key) {
        plans.by_key.insert(key.into(), prepared.clone());
        plans.bytes += bytes;
    }
    Ok(prepared)
}

fn code_bytes(action: &Action) -> usize {
    match action {
        // The launcher has a copy of the text.
        Action::Call(_, Routine::Custom(custom)) => 2 * custom.code.0.cuda.len(),
        _ => INSTRUCTION_BYTES * action.kernel().map_or(0, Kernel::instruction_count),
    }
}
