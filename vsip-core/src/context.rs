//! An open device: a backend with its memory, its plans and its counters.

use std::sync::{Arc, Mutex};

use crate::backend::{Backend, Counters, Properties};
use crate::graph::Watchlist;
use crate::memory::Pool;
use crate::run::PlanCache;

/// An open device. Arrays can be combined only if they have the same one.
pub struct Context {
    /// Runs the kernels.
    pub backend: Arc<dyn Backend>,
    /// Fixed facts about the backend.
    pub properties: Properties,
    /// Holds the memory.
    pub pool: Arc<Pool>,
    /// Running totals.
    pub counters: Counters,
    pub(crate) plans: PlanCache,
    pub(crate) watchlist: Mutex<Watchlist>,
}

impl Context {
    /// Wraps `backend`. See [`Pool::new`] for `pooling`.
    pub fn new(backend: Arc<dyn Backend>, pooling: bool) -> Arc<Self> {
        Arc::new(Self {
            properties: backend.properties(),
            pool: Pool::new(backend.clone(), pooling),
            backend,
            counters: Counters::default(),
            plans: PlanCache::default(),
            watchlist: Mutex::default(),
        })
    }
}
