//! Queues launches, so that a sequence of kernels that has been seen before is issued as one CUDA
//! graph.
//!
//! Any other use of the stream, by any thread, first flushes the queue, so work always runs in the
//! order of the calls. Stream capture is never used.

use std::cell::Cell;
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use cudarc::driver::result::DriverError;
use cudarc::driver::sys::{CUfunction, CUstream};
use vsip_core::memory::lock;

use super::graph::{Graph, Launches};
use super::stream::Handle;
use crate::engine::Grid;

/// The most launches in a graph.
const MAX_LAUNCHES: usize = 256;
/// The most lists of kernels that are remembered.
const MAX_SEQUENCES: usize = 16;
/// The graphs kept for one sequence. A filter's state alternates between buffers, and a graph for
/// each of them saves updating nodes.
const MAX_VARIANTS: usize = 4;

thread_local! {
    /// The batcher that takes this thread's launches, or null. Every launch asks.
    static HOLDER: Cell<*const Batcher> = const { Cell::new(ptr::null()) };
}

/// The held launches of one stream, and its graphs.
#[derive(Default)]
pub struct Batcher {
    has_launches: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    held: Launches,
    /// The most recently used is last.
    sequences: Vec<Sequence>,
}

/// A list of kernels that has been issued before.
struct Sequence {
    first: Launches,
    variants: Vec<Graph>,
}

impl Batcher {
    /// Calls `work`, during which this thread is to [`hold`](Self::hold) its launches.
    pub fn during<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Restore(*const Batcher);
        impl Drop for Restore {
            fn drop(&mut self) {
                HOLDER.set(self.0);
            }
        }
        let _restore = Restore(HOLDER.replace(self));
        work()
    }

    #[inline]
    pub fn is_holding(&self) -> bool {
        ptr::eq(HOLDER.get(), self)
    }

    /// Adds a launch, and says whether there are now enough to issue.
    pub fn hold(&self, function: Handle<CUfunction>, grid: Grid, parameter: &[u8]) -> bool {
        let held = &mut lock(&self.state).held;
        held.push(function, grid, parameter);
        self.has_launches.store(true, Release);
        held.len() >= MAX_LAUNCHES
    }

    /// Issues what is held. After an error some of it may never run.
    ///
    /// # Safety
    /// `stream` is the same in every call, its context is current, and each held launch is sound.
    #[inline]
    pub unsafe fn flush(&self, stream: CUstream) -> Result<(), DriverError> {
        if !self.has_launches.load(Acquire) {
            return Ok(());
        }
        let mut state = lock(&self.state);
        // SAFETY: the caller's promise is the same.
        let outcome = unsafe { state.issue(stream) };
        state.held.clear();
        // Cleared only now, so that no other thread's work can be issued ahead of these launches.
        self.has_launches.store(false, Release);
        outcome
    }

    /// About what the graphs take.
    pub fn bytes(&self) -> usize {
        let state = lock(&self.state);
        state.sequences.iter().flat_map(|sequence| &sequence.variants).map(Graph::bytes).sum()
    }

    /// Drops the graphs.
    pub fn forget(&self) {
        lock(&self.state).sequences.clear();
    }
}

impl State {
    /// # Safety
    /// As for [`Batcher::flush`].
    unsafe fn issue(&mut self, stream: CUstream) -> Result<(), DriverError> {
        let Self { held, sequences } = self;
        let graph = if held.len() > 1 { graph_for(held, sequences) } else { None };
        // SAFETY: the caller vouches for the stream and for the launches.
        unsafe {
            match graph {
                Some(graph) => graph.launch(held, stream),
                None => held.launch_each(stream),
            }
        }
    }
}

/// The graph that needs the fewest updates to run `launches`. There is none the first time that a
/// sequence is seen, since building a graph takes far longer than launching its kernels. There is
/// also none if the driver cannot build it.
fn graph_for<'a>(launches: &Launches, sequences: &'a mut Vec<Sequence>) -> Option<&'a mut Graph> {
    let Some(known) = sequences.iter().position(|known| known.first.has_kernels_of(launches))
    else {
        sequences.drain(..sequences.len().saturating_sub(MAX_SEQUENCES - 1));
        sequences.push(Sequence { first: launches.clone(), variants: Vec::new() });
        return None;
    };
    sequences[known..].rotate_left(1);
    let variants = &mut sequences.last_mut()?.variants;
    let changes = variants.iter().map(|graph| graph.changes_for(launches));
    match changes.enumerate().min_by_key(|&(_, changes)| changes) {
        Some((nearest, changes)) if changes == 0 || variants.len() == MAX_VARIANTS => {
            variants.get_mut(nearest)
        }
        _ => {
            variants.push(Graph::new(launches).ok()?);
            variants.last_mut()
        }
    }
}
