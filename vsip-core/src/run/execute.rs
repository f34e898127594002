//! Binds a cached plan to a snapshot's buffers and scalars, and launches its kernels.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::backend::{Address, Arguments, Launcher};
use crate::graph::{Kind, Node, Slot, Snapshot};
use crate::memory::{Buffer, lock};
use crate::plan::{BufferSource, Graph, ScalarSource, Step, plan};
use crate::{Context, Literal, Result};

/// The most items, over all its graphs, that the cache holds before it starts afresh.
const CACHE_CAPACITY: usize = 1 << 15;

struct Prepared {
    steps: Vec<(Step, Box<dyn Launcher>)>,
    /// Whether some step stores each item.
    is_output: Vec<bool>,
}

/// Plans by the structure of their graphs.
#[derive(Default)]
pub(crate) struct PlanCache(Mutex<(FxHashMap<Graph, Arc<Prepared>>, usize)>);

impl PlanCache {
    fn get(&self, context: &Context, graph: &Graph) -> Result<Arc<Prepared>> {
        if let Some(prepared) = lock(&self.0).0.get(graph) {
            return Ok(prepared.clone());
        }
        context.counters.plans.fetch_add(1, Relaxed);
        let (mut steps, mut is_output) = (Vec::new(), vec![false; graph.items.len()]);
        for step in plan(graph) {
            step.outputs.iter().for_each(|&item| is_output[item] = true);
            let launcher = context.backend.prepare(&step.kernel)?;
            steps.push((step, launcher));
        }
        let prepared = Arc::new(Prepared { steps, is_output });
        let (plans, items) = &mut *lock(&self.0);
        if *items > CACHE_CAPACITY {
            plans.clear();
            *items = 0;
        }
        *items += graph.items.len();
        plans.insert(graph.clone(), prepared.clone());
        Ok(prepared)
    }
}

/// What an item is bound to while a plan runs. It holds no more than the remaining steps need, so that
/// each temporary is freed as soon as its last reader has run.
#[derive(Default)]
struct Binding {
    /// The node to store into.
    output: Option<Node>,
    dense: Option<Arc<Buffer>>,
    window: Option<(Arc<Buffer>, Address)>,
    scalar: Option<Literal>,
}

/// Runs a snapshot that has no blockers. After an error, every node is either stored or as it was.
pub(super) fn execute(mut snapshot: Snapshot) -> Result<()> {
    let Some(first) = snapshot.slots.first() else { return Ok(()) };
    let context = first.node.context().clone();
    for slot in &mut snapshot.slots {
        if let Some(data) = slot.host.take() {
            slot.buffer = Some(slot.node.store(Arc::new(context.pool.upload(&data)?)));
        }
    }
    let Snapshot { graph, slots, .. } = &snapshot;
    if graph.write.is_none() && graph.roots.iter().all(|&root| slots[root].holds_data()) {
        return Ok(());
    }
    snapshot.add_companions();
    let prepared = context.plans.get(&context, &snapshot.graph)?;
    let mut bindings = bind(snapshot.slots, &prepared.is_output);
    for (step, launcher) in &prepared.steps {
        launch(&context, step, launcher.as_ref(), &mut bindings)?;
    }
    Ok(())
}

fn bind(slots: Vec<Slot>, is_output: &[bool]) -> SmallVec<[Binding; 8]> {
    let mut bindings = SmallVec::<[Binding; 8]>::with_capacity(slots.len());
    for (Slot { node, buffer, window, .. }, &is_output) in slots.into_iter().zip(is_output) {
        let window = window.map(|(data, offset)| {
            // A write's target is a window on itself.
            let base = bindings.get(data).map_or(&buffer, |data| &data.dense);
            let base = base.clone().expect("data is stored before it is read");
            let address = base.address().wrapping_add_signed(offset * node.dtype().size() as isize);
            (base, address)
        });
        let scalar = if let Kind::Constant(value) = node.kind() { Some(*value) } else { None };
        if !is_output && buffer.is_none() && node.kind().is_computed() {
            node.count_evaluation();
        }
        bindings.push(Binding { output: is_output.then_some(node), dense: buffer, window, scalar });
    }
    bindings
}

fn launch(
    context: &Context,
    step: &Step,
    launcher: &dyn Launcher,
    bindings: &mut [Binding],
) -> Result<()> {
    const BOUND: &str = "a plan binds each argument before it is used";
    for &item in &step.outputs {
        let bytes = bindings[item].output.as_ref().expect(BOUND).bytes();
        bindings[item].dense = Some(Arc::new(context.pool.allocate(bytes)?));
    }
    let address = |source: &BufferSource| match *source {
        BufferSource::Dense(item) => bindings[item].dense.as_ref().expect(BOUND).address(),
        BufferSource::Window(item) => bindings[item].window.as_ref().expect(BOUND).1,
    };
    let scalar = |source: &ScalarSource| match *source {
        ScalarSource::Item(item) => bindings[item].scalar.expect(BOUND),
        ScalarSource::Fixed(literal) => literal,
    };
    let buffers: SmallVec<[Address; 8]> = step.buffers.iter().map(address).collect();
    let scalars: SmallVec<[Literal; 8]> = step.scalars.iter().map(scalar).collect();
    let (pool, counters) = (&context.pool, &context.counters);
    // SAFETY: the plan was made for a graph of exactly this structure, so types and sizes match, and
    // its accesses come from layouts that were checked against their bases. What it writes is either
    // newly allocated or a target whose only holder is waiting for this call.
    unsafe {
        launcher.launch(&Arguments { buffers: &buffers, scalars: &scalars, pool, counters })
    }?;
    counters.launches.fetch_add(1, Relaxed);
    for &item in &step.outputs {
        let binding = &mut bindings[item];
        binding.output.take().expect(BOUND).store(binding.dense.clone().expect(BOUND));
    }
    for &item in &step.releases {
        (bindings[item].dense, bindings[item].window) = (None, None);
    }
    Ok(())
}
