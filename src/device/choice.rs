//! The shared devices, and which of them new arrays go to.

use std::cell::RefCell;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use vsip_core::fail;
use vsip_core::memory::lock;

use super::Device;
use super::builder::{LARGE_BYTES, Name, pooling_from_environment, setting};
use super::unavailable::unavailable;
use crate::{Error, Result};

/// What [`Device::make_default`] chose.
static CHOSEN: RwLock<Option<Device>> = RwLock::new(None);

thread_local! {
    /// The innermost [`Device::scope`].
    static SCOPED: RefCell<Option<Device>> = const { RefCell::new(None) };
}

/// What `VSIP_DEVICE` asks for.
fn from_environment() -> &'static Device {
    static DEVICE: OnceLock<Device> = OnceLock::new();
    DEVICE.get_or_init(|| {
        let name = setting("VSIP_DEVICE").unwrap_or_else(|| "auto".to_owned());
        Device::named(&name)
            .map_err(|error| Error::new(error.kind(), format!("VSIP_DEVICE={name}: {error}")))
            .and_then(with_large_bytes_from_environment)
            .unwrap_or_else(|error| unavailable(&name, error))
    })
}

fn with_large_bytes_from_environment(device: Device) -> Result<Device> {
    let Some(text) = setting("VSIP_LARGE_BYTES") else { return Ok(device) };
    let Ok(large_bytes) = text.parse() else {
        fail!(InvalidArgument, "VSIP_LARGE_BYTES is {text:?}, and must be a number of bytes")
    };
    with_lasting_host(&device, large_bytes)
}

fn with_lasting_host(device: &Device, large_bytes: usize) -> Result<Device> {
    let device = device.with_host(large_bytes, pooling_from_environment()?, true);
    Ok(Device { context: device.context.into_lasting() })
}

fn open_for_good(name: &str) -> Result<Device> {
    Ok(Device { context: Device::builder(name).open()?.context.into_lasting() })
}

fn automatic() -> &'static (Device, String) {
    static CHOICE: OnceLock<(Device, String)> = OnceLock::new();
    CHOICE.get_or_init(|| match Device::cuda(0) {
        Ok(gpu) => (gpu.clone(), format!("chose {gpu}, the first GPU")),
        Err(why) => (Device::cpu(), format!("chose the CPU, as no GPU is usable: {why}")),
    })
}

impl Device {
    /// The CPU.
    pub fn cpu() -> Self {
        static CPU: OnceLock<Device> = OnceLock::new();
        CPU.get_or_init(|| open_for_good("cpu").unwrap_or_else(|error| unavailable("cpu", error)))
            .clone()
    }

    /// An NVIDIA GPU, counting from 0. If it is missing, the error says what to install.
    pub fn cuda(ordinal: usize) -> Result<Self> {
        static OPEN: Mutex<Vec<(usize, Device)>> = Mutex::new(Vec::new());
        let mut open = lock(&OPEN);
        if let Some((_, device)) = open.iter().find(|(known, _)| *known == ordinal) {
            return Ok(device.clone());
        }
        let device = open_for_good(&format!("cuda:{ordinal}"))?;
        open.push((ordinal, device.clone()));
        Ok(device)
    }

    /// How many GPUs there are for [`cuda`](Self::cuda), or 0 with no driver. It opens none of them.
    pub fn cuda_count() -> usize {
        vsip_gpu::gpu_count()
    }

    /// The first GPU if it is usable, and otherwise the CPU. It takes arrays of every size, whereas
    /// [`named("auto")`](Self::named) keeps the small ones on the host.
    pub fn auto() -> Self {
        automatic().0.clone()
    }

    /// What [`auto`](Self::auto) chose and why, with what to install if that was the CPU.
    pub fn auto_reason() -> &'static str {
        &automatic().1
    }

    /// The device called `auto`, `cpu`, `cuda` or `cuda:N`. There is no fallback if it is missing.
    pub fn named(name: &str) -> Result<Self> {
        static AUTO: OnceLock<Result<Device>> = OnceLock::new();
        match Name::parse(name)? {
            Name::Auto if Self::auto().is_cpu() => Ok(Self::auto()),
            Name::Auto => {
                AUTO.get_or_init(|| with_lasting_host(&Self::auto(), LARGE_BYTES)).clone()
            }
            Name::Cpu => Ok(Self::cpu()),
            Name::Cuda(ordinal) => Self::cuda(ordinal),
        }
    }

    /// [`Device::default`], or the error if it cannot be used.
    pub fn try_default() -> Result<Self> {
        let device = Self::default();
        device.synchronize().map(|()| device)
    }

    /// Makes this the default device of all threads, in place of the one that `VSIP_DEVICE` names.
    pub fn make_default(&self) {
        *CHOSEN.write().unwrap_or_else(PoisonError::into_inner) = Some(self.clone());
    }

    /// Makes this the default device of the calling thread while `body` runs.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Device::cpu().scope(|| Vector::from([1, 2]));
    /// assert_eq!((x + 1).device(), Device::cpu());
    /// ```
    pub fn scope<R>(&self, body: impl FnOnce() -> R) -> R {
        struct Restore(Option<Device>);
        impl Drop for Restore {
            fn drop(&mut self) {
                SCOPED.set(self.0.take());
            }
        }
        let _restore = Restore(SCOPED.replace(Some(self.clone())));
        body()
    }
}

impl Default for Device {
    /// Where new arrays go: the innermost [`scope`](Self::scope), or else the device given to
    /// [`make_default`](Self::make_default), or else the one that `VSIP_DEVICE` names.
    ///
    /// If that last one is missing there is no fallback. Arrays can still be built, and every evaluation
    /// returns the error that [`try_default`](Self::try_default) gives at once.
    fn default() -> Self {
        let scoped = SCOPED.try_with(|scoped| scoped.borrow().clone()).ok().flatten();
        scoped
            .or_else(|| CHOSEN.read().unwrap_or_else(PoisonError::into_inner).clone())
            .unwrap_or_else(|| from_environment().clone())
    }
}
