//! Keeps a forked child away from the driver, whose state does not survive a fork.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use vsip_core::{Result, fail};

static HAS_STARTED: AtomicBool = AtomicBool::new(false);
static IS_INHERITED: AtomicBool = AtomicBool::new(false);

/// To be called in a child, after a fork. If the parent had started the driver, each use of a GPU fails from now on.
pub fn note_fork() {
    IS_INHERITED.store(HAS_STARTED.load(Relaxed), Relaxed);
}

/// Fails if the driver was started before a [fork](note_fork).
#[inline]
pub fn check_unforked() -> Result<()> {
    if IS_INHERITED.load(Relaxed) {
        fail!(
            Unavailable,
            "this process cannot use a GPU, since it was forked after its parent had started CUDA: work on the CPU, \
             or start it by `spawn` or `forkserver`"
        );
    }
    Ok(())
}

pub(super) fn note_start() -> Result<()> {
    HAS_STARTED.store(true, Relaxed);
    check_unforked()
}
