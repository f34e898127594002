//! Keeps streams out of a step. Its closure runs once, so they would not move on from step to step.

use std::cell::Cell;

use crate::graph::Node;
use crate::{Result, fail};

thread_local! {
    static IS_TRACING: Cell<bool> = const { Cell::new(false) };
}

/// Fails within the closure of a step, where a generator would give every step the same numbers.
pub(crate) fn check_not_tracing(generator: &str) -> Result<()> {
    if IS_TRACING.get() {
        fail!(
            InvalidArgument,
            "a step cannot draw from {generator}, since its closure runs only once: draw the numbers outside, \
             and give them as an input"
        );
    }
    Ok(())
}

/// Fails for an array of a step, which would stay in the state of a filter that takes blocks.
pub(crate) fn check_block(block: &Node, filter: &str) -> Result<()> {
    if block.is_traced() {
        fail!(InvalidArgument, "a step cannot run {filter}: keep the past samples in its state");
    }
    Ok(())
}

pub(super) fn tracing<R>(closure: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_TRACING.set(self.0);
        }
    }
    let _restore = Restore(IS_TRACING.replace(true));
    closure()
}
