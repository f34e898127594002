//! Leaves a forked child with no lock held, and with a device that it can use.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use pyo3::prelude::*;

crate::exports!(before_fork, after_fork);

static WORKING: AtomicUsize = AtomicUsize::new(0);

/// Delays forks while a thread may hold the engine's locks and not the GIL.
pub struct Working(());

impl Working {
    #[inline]
    pub fn start(_attached: Python) -> Self {
        WORKING.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for Working {
    #[inline]
    fn drop(&mut self) {
        WORKING.fetch_sub(1, Ordering::Release);
    }
}

/// Waits for the other threads' evaluations. It keeps the GIL, so that no more start.
#[pyfunction]
fn before_fork() {
    while WORKING.load(Ordering::Acquire) > 0 {
        std::thread::sleep(Duration::from_micros(100));
    }
}

#[pyfunction]
fn after_fork() {
    vsip_gpu::note_fork();
    if vsip_gpu::check_unforked().is_err() {
        vsip::Device::cpu().make_default();
    }
}
