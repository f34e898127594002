//! What a device must provide.

use std::any::Any;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::kernel::Kernel;
use crate::memory::Pool;
use crate::primitive::FftLimits;
use crate::routine::Routine;
use crate::{Literal, Result};

/// A byte address in a device's memory.
pub type Address = usize;

/// The address of a buffer with no elements.
pub(crate) const NOWHERE: Address = 64;

/// A device that holds memory and runs kernels. Its work takes effect in the order it was issued,
/// from whichever thread.
///
/// # Safety
/// Safe code relies on what each method says. Above all, an allocation is valid and overlaps no other until it
/// is freed, its address is a host pointer if the properties say so, a download fills its target, and a launcher
/// fills its outputs with valid elements and writes nothing else.
pub unsafe trait Backend: Any + Send + Sync {
    /// Fixed facts about the device.
    fn properties(&self) -> Properties;

    /// Reserves `bytes` (never 0) of uninitialised memory, aligned to at least 64 bytes. Running
    /// out is an error of kind `OutOfMemory`.
    fn allocate(&self, bytes: usize) -> Result<Address>;

    /// Frees memory once the work issued so far no longer needs it.
    ///
    /// # Safety
    /// `address` came from `allocate(bytes)` and is not used again.
    unsafe fn free(&self, address: Address, bytes: usize);

    /// Copies from the host. `source` may be dropped as soon as this returns.
    ///
    /// # Safety
    /// `target` has room for `source`, and nothing else is using it.
    unsafe fn upload(&self, source: &[u8], target: Address) -> Result<()>;

    /// Waits for earlier work, then fills all of `target`.
    ///
    /// # Safety
    /// `source` holds `target.len()` initialised bytes.
    unsafe fn download(&self, source: Address, target: &mut [MaybeUninit<u8>]) -> Result<()>;

    /// Whether it can run a kernel of several phases, and should gain by that over running each as
    /// a kernel of its own. It is given no other such kernel.
    fn accepts(&self, _kernel: &Kernel) -> bool {
        false
    }

    /// Does the work that is common to all launches of `kernel`. The result is cached with the plan.
    fn prepare(&self, kernel: &Kernel) -> Result<Box<dyn Launcher>>;

    /// The code that would run `kernel` on well-aligned buffers, for people to read.
    fn source(&self, kernel: &Kernel) -> String;

    /// Waits for all the work issued so far.
    fn synchronize(&self) -> Result<()>;

    /// Like [`prepare`](Self::prepare), for a library routine or a user's operation.
    fn prepare_routine(&self, routine: &Routine) -> Result<Box<dyn Launcher>>;

    /// A pinned staging buffer of `bytes`, or `None` if plain copies are as fast on this device.
    fn allocate_staging(&self, _bytes: usize) -> Result<Option<Box<dyn StagingBuffer>>> {
        Ok(None)
    }

    /// Calls `work`, whose launches probably repeat those of an earlier call. The backend may delay
    /// them and issue them together, as long as no thread can observe the difference.
    fn batch(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        work()
    }

    /// Roughly how many bytes the backend caches outside the pool, such as compiled code.
    fn cached_bytes(&self) -> usize {
        0
    }

    /// Frees the cached items that no launcher still uses.
    fn release_caches(&self) {}
}

/// A host buffer, initially zero, whose copies to and from a device overlap the device's work. On a
/// GPU it is pinned memory. Dropping it waits for its copies.
///
/// # Safety
/// [`host`](Self::host) always returns the same memory, of the size that was allocated, which stays
/// valid until the buffer is dropped. The device's kernels can write it at that address. Otherwise
/// only a download writes it, and none is under way once `wait` has succeeded.
pub unsafe trait StagingBuffer: Send {
    /// The memory, aligned for any element. It may be used only while no copy is under way.
    fn host(&mut self) -> *mut u8;

    /// Makes the next copy wait for the work issued so far, and for none that is issued later.
    fn follow_earlier_work(&mut self) -> Result<()>;

    /// Starts a copy to the device. Work issued from now on waits for it.
    ///
    /// # Safety
    /// This buffer and `target` both hold `bytes`, and `follow_earlier_work` was called after all
    /// the work that uses `target` was issued.
    unsafe fn upload(&mut self, target: Address, bytes: usize) -> Result<()>;

    /// Starts a copy from the device.
    ///
    /// # Safety
    /// This buffer and `source` both hold `bytes`, `follow_earlier_work` was called after the work
    /// that wrote `source` was issued, and `source` does not change until the copy has been waited
    /// for.
    unsafe fn download(&mut self, source: Address, bytes: usize) -> Result<()>;

    /// Waits for the last copy.
    fn wait(&mut self) -> Result<()>;
}

/// Fixed facts about a device.
#[derive(Clone, Debug)]
pub struct Properties {
    /// The name that selects it, such as `cpu` or `cuda:0`.
    pub name: String,
    /// The hardware, for people to read.
    pub description: String,
    /// Whether addresses are host pointers, so that host data needs no copy.
    pub shares_host_memory: bool,
    /// The most bytes of unused buffers that the pool should keep.
    pub idle_capacity: usize,
    /// Whether convolution layers and matrix products accept `f16`. If not, their operands are
    /// converted to `f32`.
    pub multiplies_f16: bool,
    /// Whether a batch of products of a matrix and a vector is quicker as a reduction than by its
    /// library.
    pub reduces_vector_products: bool,
    /// With fewer lanes than this, a linear loop is quicker if its signals are cut into pieces that run side by side.
    pub busy_lanes: usize,
    /// The most elements that an epilogue should store one by one. A larger scattered view of a
    /// primitive's result is left to a second kernel.
    pub max_scattered_stores: usize,
    /// The cost model that chooses between a filter's direct sum and overlap-save.
    pub filter_costs: FilterCosts,
    /// `None` if it has a kernel for every Fourier transform.
    pub fft_limits: Option<FftLimits>,
}

/// A cost model for FIR filters. The unit of time is one real multiply-add of a long direct sum.
#[derive(Clone, Copy, Debug, Default)]
pub struct FilterCosts {
    /// The time for one complex point of a frame: both FFTs, and the accuracy guard's worst case.
    pub point: f64,
    /// The time to launch one more kernel.
    pub launch: f64,
    /// The number of real outputs that fills the device. A direct sum with fewer is no faster.
    pub min_outputs: usize,
    /// The number of FFT points that fills the device. Overlap-save with fewer is no faster.
    pub min_points: usize,
}

/// A kernel that is ready to run, on any number of threads at once.
pub trait Launcher: Send + Sync {
    /// Runs the kernel, or queues it. On an error no buffer has been written.
    ///
    /// # Safety
    /// The arguments match the kernel's `buffers` and `scalars`, every access of the kernel stays
    /// inside its buffer, and no buffer that it writes is otherwise in use, by this launch included.
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()>;
}

/// What changes from one launch of a kernel to the next.
pub struct Arguments<'a> {
    /// The address of each buffer. It may point into the middle of an allocation, so it is only
    /// guaranteed the alignment of the Rust element type. It is always a whole number of elements
    /// from the start of the allocation. An access may have a negative offset from it.
    pub buffers: &'a [Address],
    /// The value of each scalar.
    pub scalars: &'a [Literal],
    /// The pool for scratch memory. A scratch buffer may be dropped once the launch has been
    /// issued.
    pub pool: &'a Arc<Pool>,
    /// Where the backend counts its work.
    pub counters: &'a Counters,
}

/// Running totals for one device.
#[derive(Debug, Default)]
pub struct Counters {
    /// Kernels run. Counted by the caller of [`Launcher::launch`].
    pub launches: AtomicU64,
    /// Graphs that were planned because no cached plan matched.
    pub plans: AtomicU64,
    /// Kernels compiled from source. Counted by the backend.
    pub compiles: AtomicU64,
    /// Kernels loaded from the disk cache. Counted by the backend.
    pub disk_hits: AtomicU64,
    /// Staging buffers allocated.
    pub staging_buffers: AtomicU64,
    /// Arrays, or parts of them, that came from the host or went to it.
    pub transfers: AtomicU64,
}

impl Counters {
    #[inline]
    pub(crate) fn note_transfer(&self) {
        self.transfers.fetch_add(1, Relaxed);
    }
}
