//! A CUDA device as a backend.

use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use vsip_core::Result;
use vsip_core::backend::{Address, Backend, Launcher, Properties, StagingBuffer};
use vsip_core::kernel::Kernel;
use vsip_core::routine::Routine;

use crate::cuda::device::Device;
use crate::cuda::nvrtc::Compiler;
use crate::cuda::pinned::PinnedBuffer;
use crate::cuda::stream::Stream;
use crate::custom;
use crate::engine::{Engine, Target};
use crate::linalg::Libraries;
use crate::primitive::{BUSY_LANES, Limits, accepts, fft_limits};

/// One stream in the primary context of an NVIDIA GPU, with the kernels compiled for it.
///
/// Several may be open at once, and each may be used from any thread. After a fault that loses the
/// context, every call fails.
pub struct Gpu {
    pub(crate) engine: Arc<Engine<Stream>>,
    libraries: Arc<Libraries>,
    properties: Properties,
}

impl Gpu {
    /// Opens the GPU numbered `ordinal`, keeping compiled kernels in `cache_dir` if there is one.
    ///
    /// It needs a driver and an NVRTC of CUDA 12 or 13. NVRTC is looked for in `VSIP_CUDA_PATH`,
    /// `CUDA_HOME`, `CUDA_PATH`, the system's library path, the toolkit's usual folders and pip's
    /// `nvidia` folders, and the first that suits the driver and the GPU is taken. Whatever is
    /// missing gives an error of kind `Unavailable` that says what to install. cuBLAS
    /// and cuSOLVER are looked for likewise, by the first call that needs each.
    pub fn open(ordinal: usize, cache_dir: Option<PathBuf>) -> Result<Self> {
        let device = Device::find(ordinal)?;
        let compiler = Compiler::find(device.architecture, Some(device.driver_major))?;
        let limits = Limits {
            shared_bytes: device.shared_bytes,
            multiprocessors: device.multiprocessors,
            ..Limits::of_architecture(device.architecture)
        };
        let properties = Properties {
            name: format!("cuda:{ordinal}"),
            description: format!("{device}, {compiler}"),
            shares_host_memory: false,
            idle_capacity: device.memory_bytes / 2,
            multiplies_f16: true,
            reduces_vector_products: true,
            busy_lanes: BUSY_LANES,
            max_scattered_stores: usize::MAX,
            filter_costs: limits.filter_costs(),
            fft_limits: Some(fft_limits(limits)),
        };
        let stream = thread::scope(|scope| {
            // Creating the context takes longer, and hides this. Without the thread, the first
            // kernel pays instead.
            let _ = thread::Builder::new().spawn_scoped(scope, || compiler.warm_up());
            Stream::new(&device)
        })?;
        let engine = Engine::new(stream, limits, compiler, cache_dir);
        Ok(Self { libraries: Libraries::new(engine.clone()), engine, properties })
    }
}

// SAFETY: memory is the driver's, and all work goes in order on one stream, which a download waits
// for.
unsafe impl Backend for Gpu {
    fn properties(&self) -> Properties {
        self.properties.clone()
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        self.engine.target.allocate(bytes)
    }

    unsafe fn free(&self, address: Address, _bytes: usize) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.engine.target.free(address) }
    }

    unsafe fn upload(&self, source: &[u8], target: Address) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.engine.target.upload(source, target) }
    }

    unsafe fn download(&self, source: Address, target: &mut [MaybeUninit<u8>]) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.engine.target.download(source, target) }
    }

    fn accepts(&self, kernel: &Kernel) -> bool {
        accepts(kernel, self.engine.limits)
    }

    fn prepare(&self, kernel: &Kernel) -> Result<Box<dyn Launcher>> {
        self.engine.prepare(kernel)
    }

    fn prepare_routine(&self, routine: &Routine) -> Result<Box<dyn Launcher>> {
        match routine {
            Routine::Linalg(linalg) => self.libraries.prepare(linalg),
            Routine::Custom(call) => custom::prepare(&self.engine, call),
        }
    }

    fn allocate_staging(&self, bytes: usize) -> Result<Option<Box<dyn StagingBuffer>>> {
        Ok(Some(Box::new(PinnedBuffer::open(&self.engine, bytes)?)))
    }

    fn batch(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        self.engine.target.batch(work)
    }

    fn cached_bytes(&self) -> usize {
        self.engine.code_bytes() + self.engine.target.batcher.bytes()
    }

    fn release_caches(&self) {
        self.engine.unload_idle_code();
    }

    fn source(&self, kernel: &Kernel) -> String {
        self.engine.source(kernel)
    }

    fn synchronize(&self) -> Result<()> {
        self.engine.target.synchronize()
    }
}
