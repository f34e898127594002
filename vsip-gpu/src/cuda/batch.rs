//! Queues launches, so that a sequence of kernels that has been seen before is issued as one CUDA
//! graph.
//!
//! Launches are held inside [`Batcher::during`], and unasked in a long run of small kernels. Any
//! other use of the stream, by any thread, first flushes the queue, so work always runs in the order
//! of the calls. Stream capture is never used.
//!
//! Only a kernel that has been launched before is held. So whatever the driver must allocate for it
//! is there, and a lack of that is an error of the call that can try again.

use std::cell::Cell;
use std::ptr;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use cudarc::driver::result::{self, DriverError};
use cudarc::driver::sys::{CUcontext, CUfunction, CUstream};
use rustc_hash::FxHashSet;
use vsip_core::memory::lock;

use super::graph::{self, GraphCache, Launches};
use super::stream::Handle;
use crate::engine::Grid;

/// The most launches in a graph.
const MAX_LAUNCHES: usize = 256;
/// A kernel of more blocks takes longer to run than to launch.
const MAX_SMALL_BLOCKS: u32 = 1024;
/// The small kernels that go out at once after any other use of the stream. So a short chain
/// starts without delay, and needs no timer.
const MIN_RUN: usize = 4;
/// A run is cut where its kernels start to repeat, once this many are held.
const MIN_LAUNCHES: usize = 16;
/// How long a launch may be held unasked.
const MAX_DELAY: Duration = Duration::from_micros(500);

thread_local! {
    /// The batcher that takes all of this thread's launches, or null. Every launch asks.
    static HOLDER: Cell<*const Batcher> = const { Cell::new(ptr::null()) };
}

/// The held launches of one stream, and its graphs.
pub struct Batcher(Arc<Mutex<State>>);

/// Some held launches have failed, and may never run.
pub struct Lost(pub DriverError);

struct State {
    context: Handle<CUcontext>,
    stream: Handle<CUstream>,
    held: Launches,
    graphs: GraphCache,
    /// The functions that have been launched.
    proven: FxHashSet<usize>,
    /// The small kernels in a row since the stream had another use.
    run: usize,
    /// Whether it may hold launches unasked.
    may_hold: bool,
    /// When the launches that are held unasked must go out.
    deadline: Option<Instant>,
    /// The thread that keeps the deadline, from the first that there is.
    timer: Option<JoinHandle<()>>,
    /// Whether that thread has to be woken for a new deadline.
    is_timer_idle: bool,
    failure: Option<DriverError>,
}

impl Batcher {
    /// # Safety
    /// `stream` is of `context`, and both live until [`close`](Self::close).
    pub unsafe fn new(context: Handle<CUcontext>, stream: Handle<CUstream>) -> Self {
        Self(Arc::new(Mutex::new(State {
            context,
            stream,
            held: Launches::default(),
            graphs: GraphCache::default(),
            proven: FxHashSet::default(),
            run: 0,
            may_hold: true,
            deadline: None,
            timer: None,
            is_timer_idle: false,
            failure: None,
        })))
    }

    /// Calls `work`, whose launches are held until the caller [flushes](Self::flush).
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

    /// Holds a launch, or issues it after those that are held. The inner error is its own.
    ///
    /// # Safety
    /// As for [`graph::launch`].
    #[inline]
    pub unsafe fn launch(
        &self,
        function: Handle<CUfunction>,
        grid: Grid,
        parameter: &[u8],
    ) -> Result<Result<(), DriverError>, Lost> {
        let mut state = lock(&self.0);
        let is_proven = state.proven.contains(&function.0.addr());
        let is_asked = is_proven && ptr::eq(HOLDER.get(), self);
        state.run = if is_proven && grid.blocks <= MAX_SMALL_BLOCKS { state.run + 1 } else { 0 };
        let is_held = is_asked || (state.may_hold && state.run > MIN_RUN);
        let repeats = state.held.len() >= MIN_LAUNCHES && state.held.starts_with(function);
        if !is_held || (repeats && !is_asked) || state.held.len() == MAX_LAUNCHES {
            // SAFETY: the caller has made the context current.
            unsafe { state.issue() }?;
        }
        if is_held && (is_asked || self.set_deadline(&mut state)) {
            state.held.push(function, grid, parameter);
            return Ok(Ok(()));
        }
        // SAFETY: the caller's promise is the same.
        let outcome = unsafe {
            state.issue()?;
            graph::launch(function, grid, parameter, state.stream.0)
        };
        if outcome.is_ok() && !is_proven {
            state.proven.insert(function.0.addr());
        }
        Ok(outcome)
    }

    /// Makes sure that what is held will go out with no later call, unless no thread can be started.
    fn set_deadline(&self, state: &mut State) -> bool {
        if state.timer.is_none() {
            let (shared, builder) =
                (self.0.clone(), thread::Builder::new().name("vsip-cuda".into()));
            state.timer = builder.spawn(move || keep_deadlines(&shared)).ok();
        }
        let Some(timer) = &state.timer else {
            state.may_hold = false;
            return false;
        };
        state.deadline.get_or_insert_with(|| Instant::now() + MAX_DELAY);
        if std::mem::take(&mut state.is_timer_idle) {
            timer.thread().unpark();
        }
        true
    }

    /// Issues what is held, before another use of the stream.
    ///
    /// # Safety
    /// The context is current.
    #[inline]
    pub unsafe fn flush(&self) -> Result<(), Lost> {
        let mut state = lock(&self.0);
        state.run = 0;
        // SAFETY: the caller's promise is the same.
        unsafe { state.issue() }
    }

    /// Holds no more launches unasked, since other code may now use the stream unseen.
    pub fn stop_holding(&self) {
        lock(&self.0).may_hold = false;
    }

    /// About what the graphs take.
    pub fn bytes(&self) -> usize {
        lock(&self.0).graphs.bytes()
    }

    /// Drops all that names a function.
    pub fn forget(&self) {
        let mut state = lock(&self.0);
        state.proven.clear();
        state.graphs = GraphCache::default();
    }

    /// Ends the timer's thread. What is still held never runs.
    pub fn close(&self) {
        let timer = lock(&self.0).timer.take();
        if let Some(timer) = timer {
            timer.thread().unpark();
            let _ = timer.join();
        }
    }
}

/// The timer's thread. It sleeps until the deadline that it last saw, so a busy stream seldom has to wake it.
fn keep_deadlines(shared: &Mutex<State>) {
    loop {
        let mut state = lock(shared);
        if state.timer.is_none() {
            return;
        }
        let wait =
            state.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if wait == Some(Duration::ZERO) {
            state.issue_overdue();
            continue;
        }
        state.is_timer_idle = wait.is_none();
        drop(state);
        wait.map_or_else(thread::park, thread::park_timeout);
    }
}

impl State {
    /// Issues what is held, as a graph if there is one. After a failure, every call fails.
    ///
    /// # Safety
    /// The context is current.
    #[inline]
    unsafe fn issue(&mut self) -> Result<(), Lost> {
        if self.held.len() > 0 {
            let (held, stream) = (&self.held, self.stream.0);
            // SAFETY: each launch was vouched for when it was held. A graph that fails has queued nothing.
            let outcome = unsafe {
                match self.graphs.graph_for(held).map(|graph| graph.launch(held, stream)) {
                    Some(Ok(())) => Ok(()),
                    _ => held.launch_each(stream),
                }
            };
            self.finish(outcome);
        }
        self.failure.map_or(Ok(()), |error| Err(Lost(error)))
    }

    /// The run has ended, or is too slow to gain from a graph. The next call reports a failure.
    fn issue_overdue(&mut self) {
        self.run = 0;
        // SAFETY: the context outlives the timer, and each launch was vouched for when it was held.
        let outcome = unsafe {
            result::ctx::set_current(self.context.0)
                .and_then(|()| self.held.launch_each(self.stream.0))
        };
        self.finish(outcome);
    }

    fn finish(&mut self, outcome: Result<(), DriverError>) {
        self.held.clear();
        self.deadline = None;
        self.failure = self.failure.or(outcome.err());
    }
}
