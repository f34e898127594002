//! Runs a routine, once its inputs are stored.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::evaluate_all;
use crate::backend::{Address, Arguments, Launcher, NOWHERE};
use crate::graph::{Call, Node};
use crate::memory::{Buffer, lock};
use crate::routine::Routine;
use crate::{Context, Result};

/// The most routines that the cache holds before it starts afresh.
const CACHE_CAPACITY: usize = 1024;

#[derive(Default)]
pub(crate) struct RoutineCache(Mutex<FxHashMap<Routine, Arc<dyn Launcher>>>);

impl RoutineCache {
    fn prepare(&self, context: &Context, routine: &Routine) -> Result<Arc<dyn Launcher>> {
        if let Some(launcher) = lock(&self.0).get(routine) {
            return Ok(launcher.clone());
        }
        let launcher: Arc<dyn Launcher> = context.backend.prepare_routine(routine)?.into();
        let mut launchers = lock(&self.0);
        if launchers.len() >= CACHE_CAPACITY {
            launchers.clear();
        }
        Ok(launchers.entry(routine.clone()).or_insert(launcher).clone())
    }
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
        let launcher = context.routines.prepare(context, &call.routine)?;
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

        for (position, buffer) in filled.into_iter().enumerate() {
            if let Some(node) = call.output(position).filter(|node| !node.is_empty()) {
                node.store(buffer);
            }
        }
        Ok(())
    }
}
