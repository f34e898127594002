//! Binds a cached plan to a snapshot's buffers and scalars, and launches its kernels.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::backend::{Address, Arguments, Launcher};
use crate::graph::{Data, Kind, Node, Snapshot};
use crate::memory::{Buffer, lock};
use crate::plan::{BufferSource, ItemId, ScalarSource, Step, plan};
use crate::{Context, Literal, Result};

/// The most items, over all its graphs, that the cache holds before it starts afresh.
const CACHE_CAPACITY: usize = 1 << 15;

thread_local! {
    static PLANS_MADE: Cell<u64> = const { Cell::new(0) };
}

/// The graphs that this thread has planned, for want of a cached plan.
pub fn plans_made() -> u64 {
    PLANS_MADE.get()
}

struct Prepared {
    steps: Vec<(Step, Box<dyn Launcher>)>,
    /// The items that are computed without being stored.
    fused: Vec<ItemId>,
}

/// Plans by the structure of their graphs.
#[derive(Default)]
pub(crate) struct PlanCache(Mutex<Plans>);

#[derive(Default)]
struct Plans {
    by_key: FxHashMap<Box<[usize]>, Arc<Prepared>>,
    items: usize,
}

impl PlanCache {
    #[inline]
    fn get(&self, key: &[usize]) -> Option<Arc<Prepared>> {
        lock(&self.0).by_key.get(key).cloned()
    }

    #[cold]
    fn prepare(
        &self,
        context: &Context,
        snapshot: &Snapshot,
        key: &[usize],
    ) -> Result<Arc<Prepared>> {
        context.counters.plans.fetch_add(1, Relaxed);
        PLANS_MADE.set(PLANS_MADE.get() + 1);
        let (graph, mut steps) = (snapshot.graph(), Vec::new());
        let mut is_fused: Vec<bool> =
            graph.items.iter().map(|item| item.kind.is_computed()).collect();
        for step in plan(&graph) {
            step.outputs.iter().for_each(|&item| is_fused[item] = false);
            let launcher = context.backend.prepare(&step.kernel)?;
            steps.push((step, launcher));
        }
        let fused = (0..is_fused.len()).filter(|&item| is_fused[item]).collect();
        let prepared = Arc::new(Prepared { steps, fused });
        let mut plans = lock(&self.0);
        if plans.items > CACHE_CAPACITY {
            *plans = Plans::default();
        }
        plans.items += graph.items.len();
        plans.by_key.insert(key.into(), prepared.clone());
        Ok(prepared)
    }
}

/// The lists that an evaluation needs, kept from one to the next so that small ones allocate little.
#[derive(Default)]
pub(super) struct Workspace {
    pub(super) snapshot: Snapshot,
    key: Vec<usize>,
    outputs: Vec<Buffer>,
    buffers: Vec<Address>,
    scalars: Vec<Literal>,
}

impl Workspace {
    /// Lets go of every node and buffer.
    pub(super) fn clear(&mut self) {
        self.snapshot.clear();
        self.outputs.clear();
    }

    /// Runs the snapshot, which has no blockers. After an error, every node is stored or as it was.
    pub(super) fn execute(&mut self, context: &Context) -> Result<()> {
        let snapshot = &mut self.snapshot;
        for slot in snapshot.slots.iter().filter(|slot| slot.data == Data::Host) {
            if let Some(data) = slot.node.host_data() {
                slot.node.upload(&data)?;
            }
        }
        let is_stored = |&root: &ItemId| snapshot.slots[root].holds_data();
        if snapshot.write.is_none() && snapshot.roots.iter().all(is_stored) {
            return Ok(());
        }
        snapshot.add_companions();
        snapshot.write_key(&mut self.key);
        let prepared = match context.plans.get(&self.key) {
            Some(prepared) => prepared,
            None => context.plans.prepare(context, snapshot, &self.key)?,
        };
        prepared.fused.iter().for_each(|&item| snapshot.slots[item].node.count_evaluation());
        for (position, (step, launcher)) in prepared.steps.iter().enumerate() {
            if let Some((previous, _)) = prepared.steps[..position].last() {
                self.snapshot.release(&previous.releases);
            }
            self.launch(context, step, launcher.as_ref())?;
        }
        Ok(())
    }

    #[inline]
    fn launch(&mut self, context: &Context, step: &Step, launcher: &dyn Launcher) -> Result<()> {
        let Self { snapshot, outputs, buffers, scalars, .. } = self;
        for &item in &step.outputs {
            outputs.push(context.pool.allocate(snapshot.slots[item].node.bytes())?);
        }
        buffers.clear();
        buffers.extend(step.buffers.iter().map(|&source| {
            let output = step.outputs.iter().position(|&item| source == BufferSource::Dense(item));
            output.map_or_else(|| snapshot.address(source), |output| outputs[output].address())
        }));
        scalars.clear();
        scalars.extend(step.scalars.iter().map(|&source| snapshot.scalar(source)));
        let (pool, counters) = (&context.pool, &context.counters);
        // SAFETY: the plan was made for a graph of exactly this structure, so types and sizes match, and
        // its accesses come from layouts that were checked against their bases. What it writes is either
        // newly allocated or a target whose only holder is waiting for this call.
        unsafe { launcher.launch(&Arguments { buffers, scalars, pool, counters }) }?;
        counters.launches.fetch_add(1, Relaxed);
        for (&item, buffer) in step.outputs.iter().zip(outputs.drain(..)) {
            snapshot.slots[item].node.store(buffer);
        }
        Ok(())
    }
}

impl Snapshot {
    #[inline]
    fn address(&self, source: BufferSource) -> Address {
        let (node, offset) = self.place(source);
        node.buffer().expect("a plan stores before it reads").address().wrapping_add(offset)
    }

    /// A node, and an offset into its buffer in bytes, which wraps.
    #[inline]
    fn place(&self, source: BufferSource) -> (&Node, usize) {
        let (item, offset) = match (source, &self.write) {
            (BufferSource::Dense(item), _) => (item, 0),
            (BufferSource::Window { view, data }, _) => match self.slots[view].node.kind() {
                Kind::View(layout) => (data, layout.offset),
                _ => unreachable!("a window is a view"),
            },
            (BufferSource::Target(item), write) => {
                (item, write.as_ref().map_or(0, |write| write.1))
            }
        };
        let node = &self.slots[item].node;
        (node, (offset * node.dtype().size() as isize).cast_unsigned())
    }

    #[inline]
    fn scalar(&self, source: ScalarSource) -> Literal {
        match source {
            ScalarSource::Fixed(literal) => literal,
            ScalarSource::Item(item) => {
                *self.slots[item].node.kind().scalar().expect("the plan found one there")
            }
        }
    }

    /// Lets go of items that no later kernel needs, so that a long plan frees its temporaries as it goes.
    fn release(&mut self, items: &[ItemId]) {
        let Some(&first) = items.first() else { return };
        let nothing = self.slots[first].node.scalar(Literal::new(false));
        for &item in items {
            (self.slots[item].node, self.slots[item].data) = (nothing.clone(), Data::Awaited);
        }
    }
}
