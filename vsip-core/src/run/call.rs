//! Runs a routine, once its inputs are stored.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::Cache;
use super::evaluate_all;
use crate::backend::{Address, Arguments, Launcher, NOWHERE};
use crate::graph::{Call, Node};
use crate::memory::Buffer;
use crate::routine::Routine;
use crate::{Context, Result};

/// An allowance for a routine and its launcher, apart from any source text.
const ROUTINE_BYTES: usize = 4096;

pub(crate) type RoutineCache = Cache<Routine, dyn Launcher>;

fn prepare(context: &Context, routine: &Routine) -> Result<Arc<dyn Launcher>> {
    if let Some(launcher) = context.routines.get(routine) {
        return Ok(launcher);
    }
    context.bound_caches();
    let launcher: Arc<dyn Launcher> = context.backend.prepare_routine(routine)?.into();
    let text = match routine {
        Routine::Custom(custom) => custom.code.0.cuda.len(),
        Routine::Linalg(_) => 0,
    };
    // The launcher has a copy of the text.
    context.routines.insert(routine.clone(), launcher.clone(), ROUTINE_BYTES + 2 * text);
    Ok(launcher)
}

impl Node {
    /// Stores this output of `call`, and the others that are still wanted.
    pub(super) fn run_call(&self, call: &Call) -> Result<()> {
        let (context, inputs) = (self.context(), self.operands());
        if inputs.is_empty() {
            // Another thread has stored it, along with the output that it wanted.
            return Ok(());
        }
        evaluate_all(&inputs)?;
        let launcher = prepare(context, &call.routine)?;
        let allocate = |(dtype, shape): &(crate::DType, crate::Shape)| {
            context.pool.allocate(shape.iter().product::<usize>() * dtype.size())
        };
        let filled: Vec<Buffer> = call.outputs.iter().map(allocate).collect::<Result<_>>()?;
        let read = inputs.iter().zip(&call.offsets).map(|(node, at)| {
            node.buffer().map_or(NOWHERE, |buffer| buffer.address() + at * node.dtype().size())
        });
        let buffers: Vec<Address> = read.chain(filled.iter().map(Buffer::address)).collect();
        let (pool, counters) = (&context.pool, &context.counters);
        // SAFETY: the maker of the call has vouched for its arguments, and the outputs are new.
        unsafe {
            launcher.launch(&Arguments {
                buffers: &buffers,
                scalars: &call.scalars,
                pool,
                counters,
            })
        }?;
        counters.launches.fetch_add(1, Relaxed);

        let verdicts = inputs.iter().filter_map(|input| input.buffer()?.taint.get());
        let verdict = context.join_verdicts(verdicts);
        for (position, buffer) in filled.into_iter().enumerate() {
            buffer.taint.set(verdict.clone());
            if let Some(node) = call.output(position).filter(|node| !node.is_empty()) {
                node.store(buffer);
            }
        }
        Ok(())
    }
}
