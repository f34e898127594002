//! Where arrays live and run.

mod builder;
mod choice;
mod unavailable;

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use vsip_core::Context;

pub use builder::DeviceBuilder;

use crate::Result;

/// The CPU or one GPU, with its memory pool and its caches. Clones are the same device.
///
/// New arrays go to [`Device::default`], an operation runs where its operands are, and
/// [`to_device`](crate::Array::to_device) moves an array.
///
/// | Variable | Meaning |
/// |---|---|
/// | `VSIP_DEVICE` | The default device: `auto` (if not set), `cpu`, `cuda` or `cuda:N` |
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
#[derive(Clone, PartialEq, Eq)]
pub struct Device {
    pub(crate) context: Context,
}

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
        &self.context.properties.name
    }

    /// Whether it is the CPU.
    pub fn is_cpu(&self) -> bool {
        self.context.properties.shares_host_memory
    }

    /// Waits for all the work that has been started on it. Pending arrays stay pending.
    pub fn synchronize(&self) -> Result<()> {
        self.context.backend.synchronize()
    }

    /// What it has done so far, on all threads.
    pub fn stats(&self) -> Stats {
        let (counters, usage) = (&self.context.counters, self.context.pool.usage());
        Stats {
            launches: counters.launches.load(Relaxed),
            transfers: counters.transfers.load(Relaxed),
            plans: counters.plans.load(Relaxed),
            compiles: counters.compiles.load(Relaxed),
            disk_hits: counters.disk_hits.load(Relaxed),
            buffers: usage.requests,
            allocations: usage.allocations,
            host_buffers: counters.staging_buffers.load(Relaxed),
            bytes_in_use: usage.in_use,
            peak_bytes: usage.peak,
            idle_bytes: usage.idle,
            cached_bytes: self.context.cached_bytes(),
        }
    }

    /// Starts [`Stats::peak_bytes`] again from what is in use now.
    pub fn reset_peak_bytes(&self) {
        self.context.pool.reset_peak();
    }

    /// Limits the bytes that it holds, or lifts the limit. An evaluation that needs more fails with
    /// [`OutOfMemory`](crate::ErrorKind::OutOfMemory), but only after idle memory and FFT tables have been
    /// given back. Plans and loaded kernels have bounds of their own, of 32 and 256 MiB.
    pub fn set_memory_limit(&self, bytes: Option<usize>) {
        self.context.pool.set_limit(bytes.unwrap_or(usize::MAX));
    }

    /// The limit on the bytes that it holds.
    pub fn memory_limit(&self) -> Option<usize> {
        Some(self.context.pool.limit()).filter(|&bytes| bytes != usize::MAX)
    }

    /// Gives the pool's idle memory back to the system, and empties the caches. Later work is planned again.
    pub fn release_idle_memory(&self) {
        self.context.release_idle_memory();
    }
}

/// Shows the name and the hardware.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.context.properties.description)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({})", self.name())
    }
}
