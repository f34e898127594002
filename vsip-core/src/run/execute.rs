//! Binds a cached plan to a snapshot's buffers and scalars, and runs its steps.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::Prepared;
use crate::backend::{Address, Arguments, Launcher, NOWHERE};
use crate::check::{Report, Verdict};
use crate::graph::{Data, ItemId, Kind, Snapshot};
use crate::memory::Buffer;
use crate::plan::{Action, BufferSource, ScalarSource, Step};
use crate::primitive::Elements;
use crate::{Context, DType, Literal, Result};

/// The lists that an evaluation needs, kept from one to the next so that small ones allocate
/// little.
#[derive(Default)]
pub(super) struct Workspace {
    pub(super) snapshot: Snapshot,
    pub(super) key: Vec<usize>,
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

    /// Gives the device the snapshot's data that is still on the host.
    #[inline]
    pub(super) fn upload_host_data(&self) -> Result<()> {
        let waiting = self.snapshot.slots.iter().filter(|slot| slot.data == Data::Host);
        waiting.into_iter().try_for_each(|slot| {
            slot.node.host_data().map_or(Ok(()), |data| slot.node.upload(&data))
        })
    }

    /// Runs the snapshot's plan. After an error, every node is stored or as it was.
    pub(super) fn execute(&mut self, context: &Context, plan: &Prepared) -> Result<()> {
        // A transfer alone reads host data where it lies.
        if plan.steps.iter().any(|(_, launcher)| launcher.is_some()) {
            self.upload_host_data()?;
        }
        plan.fused.iter().for_each(|&item| self.snapshot.slots[item].node.count_evaluation());
        for (position, (step, launcher)) in plan.steps.iter().enumerate() {
            if let Some((previous, _)) = plan.steps[..position].last() {
                self.snapshot.release(&previous.releases);
            }
            if let Some(launcher) = launcher {
                self.launch(context, step, launcher.as_ref())?;
            } else if let Action::Transfer { source, target } = step.action {
                self.snapshot.slots[target].node.receive(&self.snapshot.slots[source].node)?;
            }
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
                (BufferSource::Empty(_), _) => NOWHERE,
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
        step.scalars.iter().for_each(|source| scalars.push(*snapshot.scalar(source)));
        if let Action::Call(item, _) = step.action
            && let Kind::Call(call) = snapshot.slots[item].node.kind()
        {
            scalars.extend(&call.scalars);
            for ((address, source), offset) in
                buffers.iter_mut().zip(&step.buffers).zip(&call.offsets)
            {
                *address += offset * snapshot.slots[source.item()].node.dtype().size();
            }
        }
        let (pool, counters) = (&context.pool, &context.counters);
        // SAFETY: the plan was made for a graph of exactly this structure, so types and sizes
        // match, and its accesses come from layouts that were checked against their bases. The
        // maker of a call has vouched for its arguments. What it writes is either newly allocated,
        // or a target whose only holder is waiting for this launch.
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
    /// Taints what `step` has written with the checks that it depends on: its own, and those of its
    /// inputs.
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
            BufferSource::Empty(_) => None,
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
            (BufferSource::ViewStart { view, .. }, _) => match self.slots[view].node.kind() {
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
    fn scalar<'a>(&'a self, source: &'a ScalarSource) -> &'a Literal {
        match source {
            ScalarSource::Fixed(literal) => literal,
            &ScalarSource::Item(item) => {
                self.slots[item].node.kind().scalar().expect("the plan found one there")
            }
        }
    }

    /// Lets go of items that no later step needs, so that a long plan frees its temporaries as it
    /// goes.
    fn release(&mut self, items: &[ItemId]) {
        let Some(&first) = items.first() else { return };
        let nothing = self.slots[first].node.scratch(Elements::new(DType::Bool, 1));
        for &item in items {
            (self.slots[item].node, self.slots[item].data) = (nothing.clone(), Data::Awaited);
        }
    }
}
