//! Blocks of working memory, recycled so that a launch allocates nothing: small ones by each
//! thread, and large ones by the process.

use std::cell::RefCell;
use std::mem;
use std::sync::Mutex;

use vsip_core::memory::lock;

use crate::LINE;

/// Blocks that a thread keeps: enough for the deepest tree of partial sums that is worth recycling.
const KEPT_BLOCKS: usize = 16;
/// Larger blocks are not kept by a thread, where nothing could count them or free them.
const MAX_SMALL_BYTES: usize = 256 << 10;
/// The most that the idle large blocks take together.
const MAX_IDLE_BYTES: usize = 128 << 20;

static LARGE: Mutex<Vec<Vec<Line>>> = Mutex::new(Vec::new());

fn total_bytes(blocks: &[Vec<Line>]) -> usize {
    blocks.iter().map(|block| block.capacity() * LINE).sum()
}

/// What the idle large blocks take.
pub fn idle_bytes() -> usize {
    total_bytes(&lock(&LARGE))
}

/// Frees the idle large blocks.
pub fn release() {
    lock(&LARGE).clear();
}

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
        let idle = match bytes {
            ..=MAX_SMALL_BYTES => IDLE.try_with(|idle| idle.borrow_mut().pop()).ok().flatten(),
            _ => lock(&LARGE).pop(),
        };
        let mut block = idle.unwrap_or_default();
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
        let bytes = self.block.capacity() * LINE;
        if bytes > MAX_SMALL_BYTES {
            let mut idle = lock(&LARGE);
            if total_bytes(&idle) + bytes <= MAX_IDLE_BYTES {
                idle.push(mem::take(&mut self.block));
            }
            return;
        }
        // While the thread is exiting its list may be gone, and then the block is simply freed.
        let _ = IDLE.try_with(|idle| {
            let mut idle = idle.borrow_mut();
            if idle.len() < KEPT_BLOCKS {
                idle.push(mem::take(&mut self.block));
            }
        });
    }
}
