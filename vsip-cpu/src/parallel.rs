//! When and how work is shared between threads. Work is counted in `f32` additions.

use std::any::Any;
use std::error::Error;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, Thread};

use vsip_core::Result;
use vsip_core::memory::{Pool, lock};

use crate::LINE;
use crate::scratch::Scratch;

/// The least work that repays waking another thread: some tens of microseconds.
const TASK_WORK: usize = 1 << 21;

/// More tasks than threads, so that a thread that is held up leaves its share to the others.
const TASKS_PER_THREAD: usize = 8;

/// Tasks that need more working memory than this take it from the pool, where it counts.
const LARGEST_SCRATCH: usize = 512 << 10;

/// The number of threads in the current pool. It is 1 if the system refused to start the global
/// pool, where rayon would panic.
fn threads() -> usize {
    static HAS_STARTED: OnceLock<bool> = OnceLock::new();
    // Only a failure to spawn has a source error. The other error means that the pool already
    // exists.
    let start = || {
        rayon::ThreadPoolBuilder::new()
            .build_global()
            .err()
            .is_none_or(|error| error.source().is_none())
    };
    if rayon::current_thread_index().is_some() || *HAS_STARTED.get_or_init(start) {
        rayon::current_num_threads()
    } else {
        1
    }
}

/// The most tasks that `work` repays.
#[inline]
pub fn worthwhile_tasks(work: usize) -> usize {
    work / TASK_WORK
}

/// Into how many tasks to cut `items` that take `work_each`.
#[inline]
pub fn task_count(items: usize, work_each: usize) -> usize {
    let worthwhile = worthwhile_tasks(items.saturating_mul(work_each)).min(items);
    // Asking for the number of threads starts rayon's pool, which small programs never need.
    if worthwhile < 2 {
        return 1;
    }
    match threads() {
        1 => 1,
        threads => worthwhile.min(threads * TASKS_PER_THREAD),
    }
}

/// How many threads `items` that take `work_each` can keep busy.
#[inline]
pub fn thread_count(items: usize, work_each: usize) -> usize {
    match task_count(items, work_each) {
        1 => 1,
        tasks => tasks.min(threads()),
    }
}

/// Calls `task` with its number and its share of `0..items`, for each of `tasks`.
#[inline]
pub fn run_tasks(tasks: usize, items: usize, task: impl Fn(usize, Range<usize>) + Sync) {
    if tasks == 1 { task(0, 0..items) } else { run_on_pool(tasks, items, &task) }
}

/// Calls `task` with ranges that together cover `0..items`.
#[inline]
pub fn for_each_range(items: usize, work_each: usize, task: impl Fn(Range<usize>) + Sync) {
    run_tasks(task_count(items, work_each), items, |_, range| task(range));
}

/// As [`for_each_range`], and lends each call `bytes` of its own, aligned to a cache line.
pub fn for_each_range_with_memory(
    items: usize,
    work_each: usize,
    (pool, bytes): (&Arc<Pool>, usize),
    task: impl Fn(Range<usize>, *mut u8) + Sync,
) -> Result<()> {
    if bytes <= LARGEST_SCRATCH {
        for_each_range(items, work_each, |range| task(range, Scratch::new(bytes).at(0)));
    } else {
        let (tasks, pitch) = (thread_count(items, work_each), bytes.next_multiple_of(LINE));
        let memory = pool.allocate(tasks * pitch)?;
        run_tasks(tasks, items, |number, range| {
            task(range, (memory.address() + number * pitch) as *mut u8);
        });
    }
    Ok(())
}

/// Makes a task of each item, begun in order, and gives their results in any order.
pub fn map<X: Send, Y: Send>(items: Vec<X>, task: impl Fn(X) -> Y + Sync) -> Vec<Y> {
    let (count, items, results) =
        (items.len(), Mutex::new(items.into_iter()), Mutex::new(Vec::new()));
    run_tasks(count.max(1), count, |_, _| {
        let item = lock(&items).next();
        let result = item.map(&task);
        lock(&results).extend(result);
    });
    std::mem::take(&mut lock(&results))
}

/// Runs both, side by side if a thread is free.
pub fn join(mut first: impl FnMut() + Send, mut second: impl FnMut() + Send) {
    let halves: [Mutex<&mut (dyn FnMut() + Send)>; 2] =
        [Mutex::new(&mut first), Mutex::new(&mut second)];
    run_on_pool(2, 2, &|number, _| lock(&halves[number])());
}

type Task<'a> = dyn Fn(usize, Range<usize>) + Sync + 'a;

/// How many times the caller spins, waiting for the last tasks, before it sleeps: some tens of
/// microseconds.
const SPINS: usize = 2000;

thread_local! {
    /// Each helper job that this thread has spawned holds a reference until it runs, so the count
    /// is that of pending helpers.
    static INVITATIONS: Arc<()> = Arc::default();
}

/// Tasks that the caller and its helpers take in turn.
struct Job {
    /// Valid only while some task is unfinished.
    task: *const Task<'static>,
    tasks: usize,
    items: usize,
    taken: AtomicUsize,
    finished: AtomicUsize,
    caller: Thread,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

// SAFETY: the pointer leads to a `Sync` closure, and the other fields are `Send`.
unsafe impl Send for Job {}
// SAFETY: likewise, and they are `Sync`.
unsafe impl Sync for Job {}

impl Job {
    fn work(&self) {
        let start = |number: usize| {
            number * (self.items / self.tasks) + number.min(self.items % self.tasks)
        };
        while let number = self.taken.fetch_add(1, Ordering::Relaxed)
            && number < self.tasks
        {
            // SAFETY: this task is unfinished, so the caller is still waiting, and lending the
            // closure.
            let task = unsafe { &*self.task };
            let run = AssertUnwindSafe(|| task(number, start(number)..start(number + 1)));
            if let Err(payload) = panic::catch_unwind(run) {
                *lock(&self.panic) = Some(payload);
            }
            if self.finished.fetch_add(1, Ordering::Release) + 1 == self.tasks {
                self.caller.unpark();
            }
        }
    }
}

/// Works through the tasks on this thread, with whichever of the pool's threads are free to help.
///
/// Rayon's own `join` and iterators run other jobs while they wait. One of the user's would then
/// start in the middle of an evaluation, and deadlock on a lock that the interrupted one holds.
fn run_on_pool(tasks: usize, items: usize, task: &Task<'_>) {
    // SAFETY: only the lifetime changes, and this function outlasts every use of the pointer.
    let task = unsafe { std::mem::transmute::<*const Task<'_>, *const Task<'static>>(task) };
    let (taken, finished, panic) = Default::default();
    let job =
        Arc::new(Job { task, tasks, items, taken, finished, caller: thread::current(), panic });
    let threads = threads();
    // A thread that is ending works alone.
    let _ = INVITATIONS.try_with(|invitations| {
        // In a busy pool helper jobs may not run for a long time, so their number is limited.
        let room = (4 * threads).saturating_sub(Arc::strong_count(invitations));
        for _ in 0..(threads.min(tasks) - 1).min(room) {
            let (job, invitation) = (job.clone(), invitations.clone());
            rayon::spawn(move || {
                drop(invitation);
                job.work();
            });
        }
    });
    job.work();
    let mut spins = 0;
    while job.finished.load(Ordering::Acquire) < tasks {
        spins += 1;
        if spins < SPINS { std::hint::spin_loop() } else { thread::park() }
    }
    if let Some(payload) = lock(&job.panic).take() {
        panic::resume_unwind(payload);
    }
}
