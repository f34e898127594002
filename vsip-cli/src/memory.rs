//! Notes when the system refuses memory, so that the abort which may follow can become an error.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);

pub fn has_run_out() -> bool {
    HAS_RUN_OUT.load(SeqCst)
}

/// It cannot end the command itself, since many callers recover from a refusal, or name its cause.
struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

fn noted(address: *mut u8) -> *mut u8 {
    if address.is_null() {
        HAS_RUN_OUT.store(true, SeqCst);
    }
    address
}

// SAFETY: every call goes to the system's allocator unchanged, and so does its result.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is the same.
        noted(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is the same.
        noted(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise is the same.
        noted(unsafe { System.realloc(address, layout, size) })
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise is the same.
        unsafe { System.dealloc(address, layout) }
    }
}
