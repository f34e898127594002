//! Run-time checks on data, such as that an index is in range, which do not make the host wait.
//!
//! A kernel that finds a bad value writes it to a `Report` in host memory, and continues with 0.
//! Every buffer that depends on that kernel carries the report's `Verdict`. Reading a buffer waits
//! for the device anyway, so the verdict is examined then.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};

use smallvec::SmallVec;

use crate::backend::{Address, StagingBuffer};
use crate::memory::{Buffer, lock};
use crate::{Resources, Result, fail};

/// How many reports are allocated at once. It is also how many verdicts may be open before the host
/// waits for them, which is more launches than a driver will queue.
const PAGE: usize = 4096;

/// An upper bound on a `u64`, and the error to report if the value reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Requirement {
    /// An index lies within a non-empty axis. A negative index has wrapped to a large `u64`.
    Index {
        /// The axis, for the message.
        axis: usize,
        /// Its length.
        len: usize,
    },
    /// The value is 0. Any other value is the position of an element that is out of order.
    Ascending {
        /// Whether equal neighbours are out of order too.
        is_strict: bool,
    },
}

impl Requirement {
    /// The smallest value that fails the check. It is never 0.
    pub(crate) fn bound(self) -> usize {
        match self {
            Self::Index { len, .. } => len,
            Self::Ascending { .. } => 1,
        }
    }

    fn judge(self, reported: u64) -> Result<()> {
        match self {
            _ if reported == 0 => Ok(()),
            Self::Index { axis, len } => fail!(
                Index,
                "index {} is outside axis {axis}, of length {len}: `gather_with` and `scatter_with` take a \
                 rule for such indices",
                reported.cast_signed()
            ),
            Self::Ascending { is_strict: true } => fail!(
                InvalidArgument,
                "a spline's places must rise strictly, and number {reported} is not above the one before"
            ),
            Self::Ascending { is_strict: false } => fail!(
                InvalidArgument,
                "the places to search must ascend, and number {reported} is not in order after the one before"
            ),
        }
    }
}

/// The outcome of one or more checks. It is *open* (unset) until the host knows that their kernels
/// have finished.
#[derive(Default)]
pub(crate) struct Verdict(OnceLock<Result<()>>);

/// The verdict that a buffer's elements depend on. It is empty if they are known to be good.
#[derive(Default)]
pub(crate) struct Taint {
    /// Every launch reads this flag, which is faster than taking the lock.
    is_set: AtomicBool,
    verdict: Mutex<Option<Arc<Verdict>>>,
}

impl Taint {
    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        self.is_set.load(Acquire)
    }

    #[inline]
    pub(crate) fn get(&self) -> Option<Arc<Verdict>> {
        if !self.is_set() {
            return None;
        }
        let mut verdict = lock(&self.verdict);
        if verdict.take_if(|verdict| verdict.0.get() == Some(&Ok(()))).is_some() {
            self.is_set.store(false, Release);
        }
        verdict.clone()
    }

    /// Only whoever writes the buffer may call this.
    #[inline]
    pub(crate) fn set(&self, verdict: Option<Arc<Verdict>>) {
        if verdict.is_some() {
            *lock(&self.verdict) = verdict;
            self.is_set.store(true, Release);
        }
    }
}

/// The reports of one device, and its open verdicts.
#[derive(Default)]
pub(crate) struct Checks(Mutex<State>);

#[derive(Default)]
struct State {
    /// The oldest is first. Each was added after its kernel was launched.
    open: VecDeque<(Arc<Verdict>, Grounds)>,
    /// Reports that hold 0.
    free: Vec<Address>,
    /// The staging buffers that hold the reports.
    staging_buffers: Vec<Box<dyn StagingBuffer>>,
    words: Vec<Vec<AtomicU64>>,
}

enum Grounds {
    Report(Address, Requirement),
    /// Earlier verdicts, which must all be good.
    All(SmallVec<[Arc<Verdict>; 2]>),
}

/// A `u64` that holds 0, for one launch to write a bad value to.
pub(crate) struct Report<'a> {
    device: &'a Resources,
    address: Address,
    requirement: Requirement,
}

impl Report<'_> {
    pub(crate) fn address(&self) -> Address {
        self.address
    }

    /// Call this after the launch. Returns its verdict, or `None` if it is already known to be
    /// good.
    pub(crate) fn into_verdict(self) -> Option<Arc<Verdict>> {
        let Self { device, address, requirement } = *std::mem::ManuallyDrop::new(self);
        if device.properties.shares_host_memory {
            // On this device a launch has finished by the time it returns.
            let error = lock(&device.checks.0).close(address, requirement).err()?;
            return Some(Arc::new(Verdict(Err(error).into())));
        }
        Some(device.open_verdict(Grounds::Report(address, requirement)))
    }
}

/// A failed launch may still have kernels running, so its report is queued like any other rather
/// than freed at once.
impl Drop for Report<'_> {
    fn drop(&mut self) {
        self.device.open_verdict(Grounds::Report(self.address, self.requirement));
    }
}

impl State {
    /// Reads a report whose kernel has finished, and frees it.
    fn close(&mut self, report: Address, requirement: Requirement) -> Result<()> {
        self.free.push(report);
        // SAFETY: the word is aligned, lives as long as `self`, and is only used atomically.
        requirement.judge(unsafe { AtomicU64::from_ptr(report as *mut u64) }.swap(0, Relaxed))
    }

    /// Closes the verdicts up to `last`, all of whose kernels have finished.
    fn settle(&mut self, last: &Verdict) -> Result<()> {
        loop {
            if let Some(outcome) = last.0.get() {
                return outcome.clone();
            }
            let (verdict, grounds) = self.open.pop_front().expect("an open verdict is listed");
            let outcome = match grounds {
                Grounds::Report(report, requirement) => self.close(report, requirement),
                Grounds::All(earlier) => earlier.iter().try_for_each(|each| self.settle(each)),
            };
            verdict.0.get_or_init(|| outcome);
        }
    }
}

impl Resources {
    pub(crate) fn open_report(&self, requirement: Requirement) -> Result<Report<'_>> {
        let mut state = lock(&self.checks.0);
        if state.free.is_empty() {
            let first = match self.backend.allocate_staging(PAGE * size_of::<u64>())? {
                Some(mut staging) => {
                    let first = staging.host() as Address;
                    state.staging_buffers.push(staging);
                    first
                }
                None => {
                    let words: Vec<_> = (0..PAGE).map(|_| AtomicU64::new(0)).collect();
                    let first = words.as_ptr() as Address;
                    state.words.push(words);
                    first
                }
            };
            state.free.extend((first..).step_by(size_of::<u64>()).take(PAGE));
        }
        let address = state.free.pop().expect("a page has just been added");
        Ok(Report { device: self, address, requirement })
    }

    /// Combines `verdicts` into one, which is good only if they all are.
    pub(crate) fn join_verdicts(
        &self,
        verdicts: impl Iterator<Item = Arc<Verdict>>,
    ) -> Option<Arc<Verdict>> {
        let mut open = SmallVec::<[Arc<Verdict>; 2]>::new();
        for verdict in verdicts {
            match verdict.0.get() {
                Some(Err(_)) => return Some(verdict),
                None if !open.iter().any(|known| Arc::ptr_eq(known, &verdict)) => {
                    open.push(verdict)
                }
                _ => {}
            }
        }
        if open.len() > 1 { Some(self.open_verdict(Grounds::All(open))) } else { open.pop() }
    }

    fn open_verdict(&self, grounds: Grounds) -> Arc<Verdict> {
        let verdict = Arc::<Verdict>::default();
        let mut state = lock(&self.checks.0);
        state.open.push_back((verdict.clone(), grounds));
        let is_full = state.open.len() >= PAGE;
        drop(state);
        if is_full {
            // The error is ignored here, because reading the results reports it.
            let _ = self.wait_for(&verdict);
        }
        verdict
    }

    fn wait_for(&self, verdict: &Verdict) -> Result<()> {
        if verdict.0.get().is_none() {
            self.backend.synchronize()?;
        }
        lock(&self.checks.0).settle(verdict)
    }

    /// Fails if `buffer` depends on a check that failed. It waits for the device if that is not yet known.
    #[inline]
    pub(crate) fn verify(&self, buffer: &Buffer) -> Result<()> {
        buffer.taint.get().map_or(Ok(()), |verdict| self.wait_for(&verdict))
    }

    /// Like [`verify`](Self::verify), once a download of `buffer` has ended, so that there is nothing to wait for.
    #[inline]
    pub(crate) fn verify_downloaded(&self, buffer: &Buffer) -> Result<()> {
        buffer.taint.get().map_or(Ok(()), |verdict| lock(&self.checks.0).settle(&verdict))
    }
}
