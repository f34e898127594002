//! The host's heap, which is counted, and can be made to refuse large blocks.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use vsip::ErrorKind;
use vsip::layers::Conv;
use vsip::prelude::*;
use vsip::signal::{Band, Window, firwin};

use crate::{Outcome, alone, noise};

static IN_USE: AtomicUsize = AtomicUsize::new(0);
/// How many more large blocks it gives.
static LARGE_LEFT: AtomicUsize = AtomicUsize::new(usize::MAX);
const LARGE_BYTES: usize = 4 << 20;

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: the system's allocator does the work, and null is a lawful answer.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let take_one = || LARGE_LEFT.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1));
        if layout.size() >= LARGE_BYTES && take_one().is_err() {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promise is the same.
        let block = unsafe { System.alloc(layout) };
        IN_USE.fetch_add(if block.is_null() { 0 } else { layout.size() }, Relaxed);
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        IN_USE.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promise is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

pub fn bytes_in_use() -> usize {
    IN_USE.load(Relaxed)
}

/// Whether `job` passes with only this many large blocks to be had. If not, it must report the lack.
fn passes_with(blocks: usize, job: impl Fn() -> Outcome) -> bool {
    let device = Device::builder("cpu").pooling(false).open().unwrap();
    LARGE_LEFT.store(blocks, Relaxed);
    let outcome = device.scope(job);
    LARGE_LEFT.store(usize::MAX, Relaxed);
    outcome.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}")).is_ok()
}

/// Runs `job` with more and more large blocks. It must need some, and pass in the end.
fn starve(name: &str, job: impl Fn() -> Outcome) {
    let needed = (0..16).find(|&blocks| passes_with(blocks, &job));
    assert!(needed.is_some_and(|blocks| blocks > 0), "{name} needed {needed:?} large blocks");
}

#[test]
fn a_host_with_no_room_is_an_error_and_no_abort() {
    const LEN: usize = 1 << 20;
    let _alone = alone();
    let (x, ones) = (|| noise(LEN, 1), vsip::ndarray::arr0(1.0_f32));
    starve("reading", || x().to_vec().map(drop));
    starve("a broadcast ndarray", || Vector::from_ndarray(&ones.broadcast(LEN).unwrap()).map(drop));
    starve("a window", || Window::Hann.periodic::<f32>(LEN).map(drop));
    starve("a design", || firwin::<f32>(LEN, Band::LowPass(0.1), Window::Hann, 1.0).map(drop));
    starve("a sort", || x().argsort().eval());
    starve("a running sum", || x().cumsum().eval());
    starve("a mask", || x().gt(-1.0).positions()?.eval());
    starve("a layer", || Conv::<f32>::new(&noise((352, 352, 3, 3), 1), &noise(352, 2)).map(drop));
    // rustfft's own tables cannot fail, so they must not be reached while there is no room.
    assert!(!passes_with(0, || x().fft().eval()));
}

#[test]
fn caches_are_counted_bounded_and_released() -> Outcome {
    const LIMIT: usize = 8 << 20;
    let _alone = alone();
    let device = Device::builder("cpu").memory_limit(LIMIT).open()?;
    let x = device.scope(|| noise(50_000, 1).evaluated())?;
    // The threads' own small blocks come first.
    x.fft().eval()?;
    device.release_idle_memory();
    let before = bytes_in_use();
    for len in 40_000..40_030 {
        x.slice(s![..len]).rfft().eval()?;
        let (stats, heap) = (device.stats(), bytes_in_use().saturating_sub(before));
        assert!(
            heap <= stats.idle_bytes + stats.cached_bytes + (1 << 20),
            "{heap} bytes with {stats:?}"
        );
        assert!(
            stats.bytes_in_use + stats.idle_bytes + stats.cached_bytes < LIMIT + (1 << 20),
            "{stats:?}"
        );
    }
    // Tables give way to arrays.
    device.scope(|| Vector::<u8>::ones(7 << 20).eval())?;
    assert!(device.stats().cached_bytes < 1 << 20);

    let mut most = 0;
    for len in 1..12_000 {
        (x.slice(s![..len]) + 1.0).slice(s![..;100]).eval()?;
        most = most.max(device.stats().cached_bytes);
    }
    let (stats, heap) = (device.stats(), bytes_in_use().saturating_sub(before));
    assert!(
        (30 << 20..34 << 20).contains(&most)
            && heap <= stats.idle_bytes + stats.cached_bytes + (1 << 20),
        "{most}, and {heap} bytes with {stats:?}"
    );
    device.release_idle_memory();
    assert!(device.stats().cached_bytes == 0 && bytes_in_use() < before + (1 << 20));
    Ok(())
}
