//! A lock and a write-once cell for what every statement touches. Atomic read-modify-write instructions are over a
//! third of a small statement's time, and these take fewer than the standard library's.

use std::cell::{Cell, UnsafeCell};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::Duration;

use spin::RelaxStrategy;
use spin::mutex::{SpinMutex, SpinMutexGuard};

const POLLS_PER_YIELD: u32 = 64;
const POLLS_PER_SLEEP: u32 = 4096;
const SLEEP: Duration = Duration::from_micros(50);

/// For data that is seldom held for long. Waiters poll, so unlocking is a plain store.
pub(crate) type SpinLock<T> = SpinMutex<T, Backoff>;
pub(crate) type SpinGuard<'a, T> = SpinMutexGuard<'a, T, Backoff>;

/// Spins, and now and then makes way for a holder that is not running.
pub(crate) struct Backoff;

impl RelaxStrategy for Backoff {
    #[cold]
    fn relax() {
        thread_local!(static POLLS: Cell<u32> = const { Cell::new(0) });
        let polls = POLLS.get().wrapping_add(1);
        POLLS.set(polls);
        if polls.is_multiple_of(POLLS_PER_SLEEP) {
            // Yielding would never let a holder of a lower priority run.
            std::thread::sleep(SLEEP);
        } else if polls.is_multiple_of(POLLS_PER_YIELD) {
            std::thread::yield_now();
        } else {
            std::hint::spin_loop();
        }
    }
}

/// Like a `OnceLock`, for an owner that already has a lock to keep writers apart.
pub(crate) struct WriteOnce<T> {
    is_set: AtomicBool,
    value: UnsafeCell<Option<T>>,
}

// SAFETY: the value is written once, before any thread may read it. Another thread may drop it.
unsafe impl<T: Send + Sync> Sync for WriteOnce<T> {}

impl<T> Default for WriteOnce<T> {
    #[inline(always)]
    fn default() -> Self {
        Self { is_set: AtomicBool::new(false), value: UnsafeCell::new(None) }
    }
}

impl<T> WriteOnce<T> {
    #[inline]
    pub(crate) fn get(&self) -> Option<&T> {
        // SAFETY: the flag follows the only write.
        self.is_set.load(Acquire).then(|| unsafe { (*self.value.get()).as_ref() })?
    }

    /// # Safety
    /// It is empty, and no other thread is setting it.
    #[inline]
    pub(crate) unsafe fn set(&self, value: T) {
        // SAFETY: nothing else writes, and nothing reads before the flag is set.
        unsafe { self.value.get().write(Some(value)) };
        self.is_set.store(true, Release);
    }

    pub(crate) fn take(&mut self) -> Option<T> {
        std::mem::take(self).value.into_inner()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_take_turns_and_one_sets_the_cell() {
        let (counts, first) = (SpinLock::new((0, 0)), WriteOnce::default());
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for turn in 0..5000 {
                        let mut counts = counts.lock();
                        if first.get().is_none() {
                            // SAFETY: every writer holds the lock.
                            unsafe { first.set(counts.0) };
                            counts.1 += 1;
                        }
                        let before = counts.0;
                        // The others then go through every way of waiting.
                        if turn % 1000 == 0 {
                            std::thread::sleep(Duration::from_millis(1));
                        }
                        counts.0 = before + 1;
                    }
                });
            }
        });
        assert_eq!((*counts.lock(), first.get()), ((20_000, 1), Some(&0)));
    }
}
