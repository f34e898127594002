//! An open device: a backend with its memory, its plans and its counters.

use std::ops::Deref;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use crate::backend::{Backend, Counters, Properties};
use crate::check::Checks;
use crate::graph::WeakNodes;
use crate::memory::{Pool, lock};
use crate::policy::retention::Watchlist;
use crate::run::{Claims, PlanCache};

/// The most that plans may take, and the most that a backend may keep for them, before both start afresh.
const MAX_PLAN_BYTES: usize = 32 << 20;
const MAX_BACKEND_BYTES: usize = 256 << 20;

/// A handle on a place that holds arrays and runs kernels: an open device, or the [host](Self::host_of) beside one.
/// Arrays can be combined only if theirs are of the [same device](Self::is_same_device).
#[derive(Clone)]
pub struct Context(Handle);

#[derive(Clone)]
enum Handle {
    Counted(Arc<Resources>),
    Lasting(&'static Resources),
}

/// What an open device has.
pub struct Resources {
    /// Runs the kernels.
    pub backend: Arc<dyn Backend>,
    /// Fixed facts about the backend.
    pub properties: Properties,
    /// Holds the memory.
    pub pool: Arc<Pool>,
    /// Running totals.
    pub counters: Counters,
    /// For a host context, the device that takes its arrays of `large_bytes` and more.
    main: Option<Context>,
    large_bytes: usize,
    pub(crate) plans: PlanCache,
    /// Whether each new plan is verified. It starts true in a debug build.
    pub verifies_plans: AtomicBool,
    pub(crate) checks: Checks,
    pub(crate) claims: Claims,
    pub(crate) watchlist: Mutex<Watchlist>,
    /// Small readers of pending nodes, which no write has yet traced to the arrays beneath them.
    pub(crate) untraced_readers: Mutex<WeakNodes>,
}

impl Context {
    /// Wraps `backend`, until the last handle is dropped. See [`Pool::new`] for `pooling`.
    pub fn new(backend: Arc<dyn Backend>, pooling: bool) -> Self {
        Self::open(backend, pooling, None, usize::MAX)
    }

    /// A context in which `backend` keeps the arrays of `device` that are below `large_bytes`.
    pub fn host_of(
        device: &Self,
        large_bytes: usize,
        backend: Arc<dyn Backend>,
        pooling: bool,
    ) -> Self {
        Self::open(backend, pooling, Some(device.main().clone()), large_bytes)
    }

    fn open(
        backend: Arc<dyn Backend>,
        pooling: bool,
        main: Option<Self>,
        large_bytes: usize,
    ) -> Self {
        Self(Handle::Counted(Arc::new(Resources {
            main,
            large_bytes,
            properties: backend.properties(),
            pool: Pool::new(backend.clone(), pooling),
            backend,
            counters: Counters::default(),
            plans: PlanCache::default(),
            verifies_plans: cfg!(debug_assertions).into(),
            checks: Checks::default(),
            claims: Claims::default(),
            watchlist: Mutex::default(),
            untraced_readers: Mutex::default(),
        })))
    }

    /// The device that a host context stands beside. Any other context is its own.
    #[inline]
    pub fn main(&self) -> &Self {
        self.main.as_ref().unwrap_or(self)
    }

    /// Whether their arrays can be combined.
    #[inline]
    pub fn is_same_device(&self, other: &Self) -> bool {
        self.main() == other.main()
    }

    /// Where a new array of this size belongs.
    #[inline]
    pub(crate) fn for_bytes(&self, bytes: usize) -> &Self {
        if bytes < self.large_bytes { self } else { self.main() }
    }

    /// Keeps the device open for good. Every node has a handle, and these need no counter for all
    /// threads to contend on.
    pub fn into_lasting(self) -> Self {
        // Leak checkers see that these are kept on purpose.
        static KEPT: Mutex<Vec<&'static Arc<Resources>>> = Mutex::new(Vec::new());
        let Handle::Counted(resources) = self.0 else { return self };
        let resources: &'static Arc<Resources> = Box::leak(Box::new(resources));
        lock(&KEPT).push(resources);
        Self(Handle::Lasting(resources))
    }
}

impl Resources {
    /// About how much memory its plans, code and tables take.
    pub fn cached_bytes(&self) -> usize {
        self.plans.bytes() + self.backend.cached_bytes() + self.pool.usage().tables
    }

    /// Frees all that it keeps only to save time.
    pub fn release_idle_memory(&self) {
        self.forget_plans();
        self.pool.trim();
        crate::tables::trim_heap();
    }

    /// Called before a plan is added.
    pub(crate) fn bound_caches(&self) {
        if self.plans.bytes() > MAX_PLAN_BYTES || self.backend.cached_bytes() > MAX_BACKEND_BYTES {
            self.forget_plans();
        }
    }

    fn forget_plans(&self) {
        self.plans.clear();
        self.backend.release_caches();
    }
}

impl Deref for Context {
    type Target = Resources;

    #[inline]
    fn deref(&self) -> &Resources {
        match &self.0 {
            Handle::Counted(resources) => resources,
            Handle::Lasting(resources) => resources,
        }
    }
}

impl PartialEq for Context {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<Resources>(&**self, &**other)
    }
}

impl Eq for Context {}
