//! Where arrays live and run.

mod builder;
mod choice;
mod unavailable;

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use vsip_core::Context;
use vsip_core::backend::Counters;

pub use builder::DeviceBuilder;

use crate::Result;

/// The CPU or one GPU, with its memory pool and its caches. Clones are the same device.
///
/// New arrays go to [`Device::default`], an operation runs where its operands are, and
/// [`to_device`](crate::Array::to_device) moves an array.
///
/// Where `auto` finds a GPU, it keeps small arrays on the host, and computes there what involves no others. They
/// are arrays of that GPU all the same: they mix with its others, and their [`device`](crate::Array::device) equals it.
///
/// | Variable | Meaning |
/// |---|---|
/// | `VSIP_DEVICE` | The default device: `auto` (if not set), `cpu`, `cuda` or `cuda:N` |
/// | `VSIP_LARGE_BYTES` | The default device's [`large_bytes`](DeviceBuilder::large_bytes) |
/// | `VSIP_CUDA_PATH` | A folder to search first for NVRTC and the other CUDA libraries |
/// | `VSIP_CACHE_DIR` | Where compiled kernels are kept |
/// | `VSIP_POOLING` | `off` gives each buffer an allocation of its own, for memory checkers |
/// | `RAYON_NUM_THREADS` | The CPU's threads. It uses whichever rayon pool is current |
///
/// ```
/// # use vsip::prelude::*;
/// let device = Device::builder("auto").open()?;
/// let x = device.scope(|| Vector::ramp(0.0_f32, 1.0, 1000));
/// (x.sin() * 2.0).sum().eval()?;
/// assert_eq!(device.stats().launches, 1);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Device {
    /// Where its small arrays go.
    pub(crate) context: Context,
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.context.is_same_device(&other.context)
    }
}

impl Eq for Device {}

/// What a device has done since it was opened, and the memory that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Kernels run. Copies to and from the host are not kernels.
    pub launches: u64,
    /// Arrays, or parts of them, that came from the host or went to it, not counting a stream's blocks.
    pub transfers: u64,
    /// Graphs planned, because none of the same structure and shapes had been.
    pub plans: u64,
    /// Kernels compiled from source. The CPU compiles none.
    pub compiles: u64,
    /// Kernels loaded from the disk cache.
    pub disk_hits: u64,
    /// Buffers handed out, recycled ones included.
    pub buffers: u64,
    /// Buffers that had to come from the system.
    pub allocations: u64,
    /// Host buffers that streams have taken, which are pinned for a GPU.
    pub host_buffers: u64,
    /// Bytes held by arrays.
    pub bytes_in_use: usize,
    /// The most bytes that were in use at once, since it was opened or [the peak was reset](Device::reset_peak_bytes).
    pub peak_bytes: usize,
    /// Bytes that the pool keeps for reuse.
    pub idle_bytes: usize,
    /// About how many bytes its caches take: plans, loaded kernels, FFT tables and working memory.
    pub cached_bytes: usize,
}

impl Device {
    /// Its name: `cpu` or `cuda:N`.
    pub fn name(&self) -> &str {
        &self.context.main().properties.name
    }

    /// Whether it is the CPU.
    pub fn is_cpu(&self) -> bool {
        self.context.main().properties.shares_host_memory
    }

    /// The same device, as if it had been named: its new arrays of every size go to it, and none to the host.
    pub fn without_host(&self) -> Self {
        Self { context: self.context.main().clone() }
    }

    /// Waits for all the work that has been started on it. Pending arrays stay pending.
    pub fn synchronize(&self) -> Result<()> {
        self.context.main().backend.synchronize()
    }

    /// What it has done so far, on all threads. The work on small arrays that it keeps on the host is included.
    pub fn stats(&self) -> Stats {
        let count = |counter: fn(&Counters) -> &AtomicU64| {
            self.contexts().map(|context| counter(&context.counters).load(Relaxed)).sum()
        };
        let usages = || self.contexts().map(|context| context.pool.usage());
        Stats {
            launches: count(|counters| &counters.launches),
            transfers: self.context.main().counters.transfers.load(Relaxed),
            plans: count(|counters| &counters.plans),
            compiles: count(|counters| &counters.compiles),
            disk_hits: count(|counters| &counters.disk_hits),
            buffers: usages().map(|usage| usage.requests).sum(),
            allocations: usages().map(|usage| usage.allocations).sum(),
            host_buffers: count(|counters| &counters.staging_buffers),
            bytes_in_use: usages().map(|usage| usage.in_use).sum(),
            peak_bytes: usages().map(|usage| usage.peak).sum(),
            idle_bytes: usages().map(|usage| usage.idle).sum(),
            cached_bytes: self.contexts().map(|context| context.cached_bytes()).sum(),
        }
    }

    /// Starts [`Stats::peak_bytes`] again from what is in use now.
    pub fn reset_peak_bytes(&self) {
        self.contexts().for_each(|context| context.pool.reset_peak());
    }

    /// Limits the bytes that it holds, or lifts the limit. An evaluation that needs more fails with
    /// [`OutOfMemory`](crate::ErrorKind::OutOfMemory), but only after idle memory and FFT tables have been
    /// given back. Plans and loaded kernels have bounds of their own, of 32 and 256 MiB. Small arrays
    /// that it keeps on the host have a limit of the same size.
    pub fn set_memory_limit(&self, bytes: Option<usize>) {
        self.contexts().for_each(|context| context.pool.set_limit(bytes.unwrap_or(usize::MAX)));
    }

    /// The limit on the bytes that it holds.
    pub fn memory_limit(&self) -> Option<usize> {
        Some(self.context.main().pool.limit()).filter(|&bytes| bytes != usize::MAX)
    }

    /// Gives the pool's idle memory back to the system, and empties the caches. Later work is planned again.
    pub fn release_idle_memory(&self) {
        self.contexts().for_each(|context| context.release_idle_memory());
    }

    /// The main one, and the host's if it has one.
    fn contexts(&self) -> impl Iterator<Item = &Context> {
        let main = self.context.main();
        [main].into_iter().chain(Some(&self.context).filter(|&own| own != main))
    }
}

/// Shows the name and the hardware.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.context.main().properties.description)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({})", self.name())
    }
}
