//! What each thread has built lately. A loop shows there as a sequence of operations that repeats.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Kind;
use crate::DType;

/// A count in the low bits, and in the others the thread that counted. Only times of one thread can
/// be compared.
pub(crate) type Time = u64;

const COUNT_BITS: u32 = 40;

/// Folds a length into the 18 bits that a code has for it.
const PRIME: usize = 262_139;

thread_local! {
    static HISTORY: History = {
        static THREADS: AtomicU64 = AtomicU64::new(1);
        let start = THREADS.fetch_add(1, Relaxed) << COUNT_BITS;
        History { now: start.into(), size: start.into(), is_watched: false.into(), codes: [const { Cell::new(0) }; History::LEN] }
    };
}

pub(crate) struct History {
    /// Counts nodes.
    now: Cell<Time>,
    /// Counts their [sizes](super::summary::Summary).
    pub(super) size: Cell<Time>,
    /// Whether the policy wants to see each new node.
    pub(crate) is_watched: Cell<bool>,
    /// A ring, with the operation and the type of each recent node. Lengths are left out, since a
    /// loop may change them, except those of primitives: the layers of a network are no loop.
    codes: [Cell<u32>; Self::LEN],
}

impl History {
    /// The nodes that it remembers.
    pub(crate) const LEN: usize = 1024;

    #[inline(always)]
    pub(crate) fn with<R>(reader: impl FnOnce(&Self) -> R) -> R {
        HISTORY.with(reader)
    }

    /// The time of the last node.
    pub(crate) fn now(&self) -> Time {
        self.now.get()
    }

    /// Whether this thread counted `time`.
    #[inline]
    pub(crate) fn owns(&self, time: Time) -> bool {
        time >> COUNT_BITS == self.now.get() >> COUNT_BITS
    }

    /// The time of the oldest node that it remembers.
    pub(crate) fn start(&self) -> Time {
        let first = (self.now() >> COUNT_BITS << COUNT_BITS) + 1;
        first.max(self.now() + 1 - Self::LEN as Time)
    }

    /// What was built at `time`, which is from [`start`](Self::start) to [`now`](Self::now).
    #[inline]
    pub(crate) fn code(&self, time: Time) -> u32 {
        self.codes[time as usize % Self::LEN].get()
    }

    /// Adds a node, and gives its time.
    #[inline]
    pub(super) fn record(&self, kind: &Kind, dtype: DType, len: usize) -> Time {
        let operation = match *kind {
            Kind::Apply(op) => 0x100 | op as u32,
            Kind::ApplyScalar { op, .. } => 0x200 | op as u32,
            Kind::View(_) => 1,
            Kind::Pad { .. } => 2,
            Kind::Concatenate { .. } => 3,
            Kind::Gather { .. } => 4,
            Kind::Primitive(_) => ((len % PRIME) as u32) << 10 | 5,
            Kind::Call(_) => ((len % PRIME) as u32) << 10 | 6,
            Kind::ShortFold { .. } => 7,
            _ => 8,
        };
        let time = self.now.get() + 1;
        self.now.set(time);
        self.codes[time as usize % Self::LEN].set(operation << 4 | dtype as u32);
        time
    }
}
