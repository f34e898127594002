//! Small blocks of working memory, recycled by each thread so that a launch allocates nothing.

use std::cell::RefCell;
use std::mem;

use crate::LINE;

/// Blocks that a thread keeps: enough for the deepest tree of partial sums that is worth recycling.
const KEPT_BLOCKS: usize = 16;

#[repr(align(64))]
struct Line {
    _bytes: [u8; LINE],
}

thread_local! {
    static IDLE: RefCell<Vec<Vec<Line>>> = const { RefCell::new(Vec::new()) };
}

/// Uninitialised memory, aligned to a cache line.
pub struct Scratch {
    /// Only its spare capacity is used.
    block: Vec<Line>,
    start: *mut u8,
}

// SAFETY: the pointer leads into the block, which this owns.
unsafe impl Send for Scratch {}
// SAFETY: a shared reference gives only raw pointers, whose users answer for their accesses.
unsafe impl Sync for Scratch {}

impl Scratch {
    /// At least `bytes`. Sizes that grow with the data belong in the device's pool instead.
    #[inline]
    pub fn new(bytes: usize) -> Self {
        let idle = IDLE.try_with(|idle| idle.borrow_mut().pop());
        let mut block = idle.ok().flatten().unwrap_or_default();
        if block.capacity() * LINE < bytes {
            block = Vec::with_capacity(bytes.div_ceil(LINE));
        }
        Self { start: block.as_mut_ptr().cast(), block }
    }

    /// The address of byte `offset`.
    #[inline]
    pub fn at(&self, offset: usize) -> *mut u8 {
        self.start.wrapping_add(offset)
    }
}

impl Drop for Scratch {
    #[inline]
    fn drop(&mut self) {
        // While the thread is exiting its list may be gone, and then the block is simply freed.
        let _ = IDLE.try_with(|idle| {
            let mut idle = idle.borrow_mut();
            if idle.len() < KEPT_BLOCKS {
                idle.push(mem::take(&mut self.block));
            }
        });
    }
}
