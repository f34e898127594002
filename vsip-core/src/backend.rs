//! What a device must provide.

use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::kernel::Kernel;
use crate::memory::Pool;
use crate::{Literal, Result};

/// A byte address in a device's memory.
pub type Address = usize;

/// A device that holds memory and runs kernels. Its work takes effect in the order it was issued,
/// from whichever thread.
pub trait Backend: Send + Sync + 'static {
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

    /// Does the work that is common to all launches of `kernel`. The result is cached with the plan.
    fn prepare(&self, kernel: &Kernel) -> Result<Box<dyn Launcher>>;

    /// The code that would run `kernel` on well-aligned buffers, for people to read.
    fn source(&self, kernel: &Kernel) -> String;

    /// Waits for all the work issued so far.
    fn synchronize(&self) -> Result<()>;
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
    /// The address of each buffer. It may point into an allocation, so it is only sure to be aligned
    /// as the Rust element type is; a device that allocated it knows it to be a whole number of
    /// elements from the start. An access may reach either side of it.
    pub buffers: &'a [Address],
    /// The value of each scalar.
    pub scalars: &'a [Literal],
    /// Where scratch memory comes from. Dropping it when the launch has been issued is safe.
    pub pool: &'a Arc<Pool>,
    /// Where the backend counts its work.
    pub counters: &'a Counters,
}

/// Running totals for one device.
#[derive(Debug, Default)]
pub struct Counters {
    /// Kernels run. Counted by the caller of [`Launcher::launch`].
    pub launches: AtomicU64,
    /// Graphs planned, for want of a cached plan.
    pub plans: AtomicU64,
    /// Kernels compiled from source. Counted by the backend.
    pub compiles: AtomicU64,
    /// Kernels loaded from the disk cache. Counted by the backend.
    pub disk_hits: AtomicU64,
}
