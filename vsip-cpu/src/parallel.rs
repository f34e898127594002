//! When and how work is shared between threads. Work is counted in `f32` additions.

use std::ops::Range;

use rayon::prelude::*;

/// The least work that repays waking another thread: some tens of microseconds.
const TASK_WORK: usize = 1 << 21;

/// More tasks than threads, so that a thread that is held up leaves its share to the others.
const TASKS_PER_THREAD: usize = 8;

/// Into how many tasks to cut `items` that take `work_each`.
#[inline]
pub fn task_count(items: usize, work_each: usize) -> usize {
    let worthwhile = (items.saturating_mul(work_each) / TASK_WORK).min(items);
    // Asking for the number of threads starts rayon's pool, which small programs never need.
    if worthwhile < 2 {
        return 1;
    }
    match rayon::current_num_threads() {
        1 => 1,
        threads => worthwhile.min(threads * TASKS_PER_THREAD),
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

fn run_on_pool(tasks: usize, items: usize, task: &(dyn Fn(usize, Range<usize>) + Sync)) {
    let start = |number: usize| number * (items / tasks) + number.min(items % tasks);
    let numbers = (0..tasks).into_par_iter().with_max_len(1);
    numbers.for_each(|number| task(number, start(number)..start(number + 1)));
}
