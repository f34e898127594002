//! Binds a cached plan to a snapshot's buffers and scalars, and launches its kernels.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::Cache;
use crate::backend::{Address, Arguments, Launcher};
use crate::check::{Report, Verdict};
use crate::graph::{Data, Kind, Snapshot};
use crate::memory::Buffer;
use crate::plan::{BufferSource, ItemId, ScalarSource, Step, plan};
use crate::{Context, Literal, Result};

/// Allowances for a kernel and for each of its instructions, in a plan and in its launcher together.
const KERNEL_BYTES: usize = 4096;
const INSTRUCTION_BYTES: usize = 512;

thread_local! {
    static PLANS_MADE: Cell<u64> = const { Cell::new(0) };
}

/// The graphs that this thread has planned, for want of a cached plan.
pub fn plans_made() -> u64 {
    PLANS_MADE.get()
}

pub(crate) struct Prepared {
    steps: Vec<(Step, Box<dyn Launcher>)>,
    /// The items that are computed without being stored.
    fused: Vec<ItemId>,
}

/// Plans by the structure of their graphs.
pub(crate) type PlanCache = Cache<Box<[usize]>, Prepared>;

#[cold]
fn prepare(context: &Context, snapshot: &Snapshot, key: &[usize]) -> Result<Arc<Prepared>> {
    context.counters.plans.fetch_add(1, Relaxed);
    PLANS_MADE.set(PLANS_MADE.get() + 1);
    context.bound_caches();
    let (graph, mut steps, mut bytes) = (snapshot.graph(), Vec::new(), 3 * size_of_val(key));
    let mut is_fused: Vec<bool> = graph.items.iter().map(|item| item.kind.is_computed()).collect();
    for step in plan(&graph) {
        step.outputs.iter().for_each(|&item| is_fused[item] = false);
        let instructions = step.kernel.stages().map(|stage| stage.program.instructions.len());
        bytes += KERNEL_BYTES + INSTRUCTION_BYTES * instructions.sum::<usize>();
        let launcher = context.backend.prepare(&step.kernel)?;
        steps.push((step, launcher));
    }
    let fused = (0..is_fused.len()).filter(|&item| is_fused[item]).collect();
    let prepared = Arc::new(Prepared { steps, fused });
    context.plans.insert(key.into(), prepared.clone(), bytes);
    Ok(prepared)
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
        let prepared = match context.plans.get(&self.key[..]) {
            Some(prepared) => prepared,
            None => prepare(context, snapshot, &self.key)?,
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
        let (mut reports, mut is_tainted) = (Vec::new(), false);
        buffers.clear();
        for &source in &step.buffers {
            let output = step.outputs.iter().position(|&item| source == BufferSource::Dense(item));
            buffers.push(match (source, output) {
                (_, Some(output)) => outputs[output].address(),
                (BufferSource::Report(_, requirement), _) => {
                    reports.push(context.open_report(requirement)?);
                    reports[reports.len() - 1].address()
                }
                _ => {
                    let (buffer, offset) = snapshot.place(source);
                    is_tainted |= buffer.taint.is_set();
                    buffer.address().wrapping_add(offset)
                }
            });
        }
        scalars.clear();
        scalars.extend(step.scalars.iter().map(|&source| snapshot.scalar(source)));
        let (pool, counters) = (&context.pool, &context.counters);
        // SAFETY: the plan was made for a graph of exactly this structure, so types and sizes match, and
        // its accesses come from layouts that were checked against their bases. What it writes is either
        // newly allocated or a target whose only holder is waiting for this call.
        unsafe { launcher.launch(&Arguments { buffers, scalars, pool, counters }) }?;
        counters.launches.fetch_add(1, Relaxed);
        if is_tainted || !reports.is_empty() {
            snapshot.pass_on_verdicts(context, step, reports, outputs);
        }
        for (&item, buffer) in step.outputs.iter().zip(outputs.drain(..)) {
            snapshot.slots[item].node.store(buffer);
        }
        Ok(())
    }
}

impl Snapshot {
    /// Taints what `step` has written with the checks that it depends on: its own, and those of its inputs.
    fn pass_on_verdicts(
        &self,
        context: &Context,
        step: &Step,
        reports: Vec<Report<'_>>,
        outputs: &[Buffer],
    ) {
        let mut reports = reports.into_iter();
        let verdict = |&source: &BufferSource| match source {
            BufferSource::Report(..) => reports.next().and_then(Report::into_verdict),
            BufferSource::Dense(item) if step.outputs.contains(&item) => None,
            _ => self.place(source).0.taint.get(),
        };
        let verdicts: Vec<Option<Arc<Verdict>>> = step.buffers.iter().map(verdict).collect();
        let target = step.buffers.iter().filter(|source| matches!(source, BufferSource::Target(_)));
        let written = outputs.iter().chain(target.map(|&source| self.place(source).0));
        for (buffer, arguments) in written.zip(&step.dependencies) {
            let own = arguments.iter().filter_map(|&argument| verdicts[argument].clone());
            buffer.taint.set(context.join_verdicts(own));
        }
    }

    /// A stored buffer, and an offset into it in bytes, which wraps.
    #[inline]
    fn place(&self, source: BufferSource) -> (&Buffer, usize) {
        let offset = match (source, &self.write) {
            (BufferSource::Window { view, .. }, _) => match self.slots[view].node.kind() {
                Kind::View(layout) => layout.offset,
                _ => unreachable!("a window is a view"),
            },
            (BufferSource::Target(_), Some(write)) => write.1,
            _ => 0,
        };
        let node = &self.slots[source.item()].node;
        let buffer = node.buffer().expect("a plan stores before it reads");
        (buffer, (offset * node.dtype().size() as isize).cast_unsigned())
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
