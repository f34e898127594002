//! The CPU backend of `vsip`. Applications use the `vsip` crate instead.
//!
//! Each prologue and epilogue is compiled into a list of steps over *strips*: runs of elements
//! short enough for all intermediate values to stay in the L1 cache. A step is one SIMD loop, built
//! for the best instruction set that the processor has. A primitive reads strips from its prologue
//! and writes strips through its epilogue, on several threads if there is enough work.

mod access;
mod custom;
mod level;
#[cfg(feature = "linalg")]
mod linalg;
mod math;
mod ops;
mod parallel;
mod primitive;
mod program;
mod scratch;
mod shuffle;
#[cfg(test)]
mod tests;
pub mod value;
mod vector;

use std::alloc::{self, Layout};
use std::mem::MaybeUninit;
use std::ptr;

use vsip_core::backend::{Address, Backend, Launcher, Properties};
use vsip_core::kernel::Kernel;
use vsip_core::routine::Routine;
use vsip_core::{Result, fail};

use level::Level;

/// The bytes in a cache line, and in the widest vector.
const LINE: usize = 64;

/// Enough to recycle the buffers of large arrays, whose page faults cost more than most kernels.
const IDLE_CAPACITY: usize = 1 << 30;

/// This many elements are stored one by one in about the time that a second kernel would take.
const MAX_SCATTERED_STORES: usize = 8192;

/// The host processor as a device.
///
/// Large kernels run on the current rayon pool, so `ThreadPool::install` or `RAYON_NUM_THREADS`
/// sets the number of threads. Results do not depend on it.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    level: Level,
}

impl Cpu {
    /// Uses the best instruction set that this processor has.
    pub fn new() -> Self {
        Self { level: Level::best() }
    }

    /// Whether it may generate machine code, as it does by default with the `jit` feature.
    pub fn with_jit(self, allows_jit: bool) -> Self {
        Self { level: self.level.with_jit(allows_jit) }
    }
}

impl Default for Cpu {
    fn default() -> Self {
        Self::new()
    }
}

// SAFETY: memory is the global allocator's, and each launcher has finished its kernel when it
// returns.
unsafe impl Backend for Cpu {
    fn properties(&self) -> Properties {
        Properties {
            name: "cpu".to_owned(),
            description: format!("{} processor with {}", std::env::consts::ARCH, self.level),
            shares_host_memory: true,
            idle_capacity: IDLE_CAPACITY,
            multiplies_f16: false,
            reduces_vector_products: false,
            busy_lanes: 1,
            max_scattered_stores: MAX_SCATTERED_STORES,
            filter_costs: primitive::filter_costs(self.level),
            fft_limits: None,
        }
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        let address = Layout::from_size_align(bytes.max(1), LINE)
            // SAFETY: the size is not zero.
            .map_or(ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) });
        if address.is_null() {
            fail!(OutOfMemory, "out of memory on cpu: the system refused {bytes} bytes");
        }
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(address, bytes);
        Ok(address as Address)
    }

    unsafe fn free(&self, address: Address, bytes: usize) {
        // SAFETY: `allocate` checked this layout and allocated the address with it.
        unsafe {
            let layout = Layout::from_size_align_unchecked(bytes.max(1), LINE);
            alloc::dealloc(address as *mut u8, layout);
        }
    }

    unsafe fn upload(&self, source: &[u8], target: Address) -> Result<()> {
        // SAFETY: the caller promises room at `target`, which nothing else is using.
        unsafe { ptr::copy_nonoverlapping(source.as_ptr(), target as *mut u8, source.len()) };
        Ok(())
    }

    unsafe fn download(&self, source: Address, target: &mut [MaybeUninit<u8>]) -> Result<()> {
        // SAFETY: the caller promises this many bytes at `source`, and `target` is exclusive.
        unsafe { ptr::copy_nonoverlapping(source as *const _, target.as_mut_ptr(), target.len()) };
        Ok(())
    }

    fn accepts(&self, kernel: &Kernel) -> bool {
        kernel.tiling.as_ref().is_some_and(|tiling| primitive::accepts(kernel, tiling, self.level))
    }

    fn prepare(&self, kernel: &Kernel) -> Result<Box<dyn Launcher>> {
        Ok(primitive::compile(kernel, self.level))
    }

    fn prepare_routine(&self, routine: &Routine) -> Result<Box<dyn Launcher>> {
        match routine {
            #[cfg(feature = "linalg")]
            Routine::Linalg(linalg) => linalg::prepare(linalg),
            #[cfg(not(feature = "linalg"))]
            Routine::Linalg(_) => fail!(Unavailable, "linear algebra needs the `linalg` feature"),
            Routine::Custom(call) => Ok(Box::new(custom::Body(call.clone()))),
        }
    }

    fn source(&self, kernel: &Kernel) -> String {
        primitive::compile(kernel, self.level).to_string()
    }

    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn cached_bytes(&self) -> usize {
        scratch::idle_bytes()
    }

    fn release_caches(&self) {
        scratch::release();
    }
}

/// Faulting in small pages takes several times as long as filling them. Linux may refuse,
/// harmlessly.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the range lies within the allocation, and this advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
    }
}
