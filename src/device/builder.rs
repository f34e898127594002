//! Parses device names, and opens devices.

use std::path::PathBuf;
use std::sync::Arc;

use vsip_core::backend::Backend;
use vsip_core::{Context, fail};

use super::Device;
use crate::Result;

/// Below this size, the CPU has a simple result before a GPU could launch a kernel and copy its result back.
pub(super) const LARGE_BYTES: usize = 512 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name {
    Auto,
    Cpu,
    Cuda(usize),
}

impl Name {
    pub(super) fn parse(text: &str) -> Result<Self> {
        Ok(match text.trim().to_ascii_lowercase().as_str() {
            "auto" => Self::Auto,
            "cpu" => Self::Cpu,
            "cuda" => Self::Cuda(0),
            other => match other.strip_prefix("cuda:").map(str::parse) {
                Some(Ok(ordinal)) => Self::Cuda(ordinal),
                _ => fail!(
                    InvalidArgument,
                    "{text:?} is not a device: the names are auto, cpu, cuda and cuda:N"
                ),
            },
        })
    }
}

/// The value of an environment variable, unless it is missing or blank.
pub(super) fn setting(variable: &str) -> Option<String> {
    let value = std::env::var_os(variable)?.to_string_lossy().trim().to_owned();
    Some(value).filter(|value| !value.is_empty())
}

/// Opens a device with a pool, caches and counters of its own. Its arrays mix with others only through
/// [`to_device`](crate::Array::to_device), even on the same hardware.
///
/// ```
/// # use vsip::prelude::*;
/// let device = Device::builder("cpu").memory_limit(1 << 20).open()?;
/// let big = device.scope(|| Vector::<f32>::ones(1 << 20));
/// assert_eq!(big.eval().unwrap_err().kind(), vsip::ErrorKind::OutOfMemory);
/// assert_eq!(big.sum().get()?, 1_048_576.0);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct DeviceBuilder {
    name: String,
    pooling: Option<bool>,
    memory_limit: Option<usize>,
    large_bytes: Option<usize>,
    cache_dir: Option<PathBuf>,
    jit: bool,
}

impl Device {
    /// Starts to open a device of its own, by any name that `VSIP_DEVICE` takes.
    pub fn builder(name: &str) -> DeviceBuilder {
        let cache_dir = vsip_gpu::default_cache_dir();
        DeviceBuilder {
            name: name.to_owned(),
            pooling: None,
            memory_limit: None,
            large_bytes: None,
            cache_dir,
            jit: true,
        }
    }
}

impl DeviceBuilder {
    /// Whether buffers are recycled. They are, unless `VSIP_POOLING` is `off`.
    pub fn pooling(self, pooling: bool) -> Self {
        Self { pooling: Some(pooling), ..self }
    }

    /// See [`Device::set_memory_limit`].
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self { memory_limit: Some(bytes), ..self }
    }

    /// Keeps arrays below this size on the host, with the operations that involve no others. It is 512 KiB if
    /// `auto` finds a GPU, and otherwise 0. With `cpu`, a second context stands for the host, which tests the
    /// moves between them.
    pub fn large_bytes(self, bytes: usize) -> Self {
        Self { large_bytes: Some(bytes), ..self }
    }

    /// Where compiled kernels are kept between runs, or `None` for nowhere.
    pub fn cache_dir(self, cache_dir: Option<PathBuf>) -> Self {
        Self { cache_dir, ..self }
    }

    /// Whether the CPU may compile the step of a [`Recurrence`](crate::Recurrence) to machine code, as it does by
    /// default. If not, an interpreter gives the same bits.
    pub fn jit(self, jit: bool) -> Self {
        Self { jit, ..self }
    }

    /// Opens it. If it is missing, the error says what to install.
    pub fn open(self) -> Result<Device> {
        let (name, usual) = match Name::parse(&self.name)? {
            Name::Auto if Device::auto().is_cpu() => (Name::Cpu, 0),
            Name::Auto => (Name::parse(Device::auto().name())?, LARGE_BYTES),
            name => (name, 0),
        };
        let pooling = self.pooling.map_or_else(pooling_from_environment, Ok)?;
        let backend: Arc<dyn Backend> = match name {
            Name::Cuda(ordinal) => Arc::new(vsip_gpu::Gpu::open(ordinal, self.cache_dir)?),
            Name::Auto | Name::Cpu => Arc::new(vsip_cpu::Cpu::new().with_jit(self.jit)),
        };
        let device = Device { context: Context::new(backend, pooling) };
        let device = device.with_host(self.large_bytes.unwrap_or(usual), pooling, self.jit);
        device.set_memory_limit(self.memory_limit);
        Ok(device)
    }
}

impl Device {
    /// The same device, with the arrays below `large_bytes` on the host.
    pub(super) fn with_host(&self, large_bytes: usize, pooling: bool, jit: bool) -> Self {
        let cpu = Arc::new(vsip_cpu::Cpu::new().with_jit(jit));
        let context = match large_bytes {
            0 => self.context.main().clone(),
            _ => Context::host_of(&self.context, large_bytes, cpu, pooling),
        };
        Self { context }
    }
}

pub(super) fn pooling_from_environment() -> Result<bool> {
    match setting("VSIP_POOLING").map(|value| value.to_ascii_lowercase()).as_deref() {
        None | Some("on" | "1" | "true") => Ok(true),
        Some("off" | "0" | "false") => Ok(false),
        Some(other) => fail!(InvalidArgument, "VSIP_POOLING is {other:?}, and must be on or off"),
    }
}
