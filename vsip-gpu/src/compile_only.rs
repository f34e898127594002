//! A backend that checks generated code where there is no GPU.

use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use vsip_core::backend::{Address, Backend, Launcher, Properties};
use vsip_core::kernel::Kernel;
use vsip_core::routine::Routine;
use vsip_core::{Result, fail};

use crate::cuda::nvrtc::Compiler;
use crate::custom;
use crate::engine::{Engine, Grid, Target};
use crate::primitive::{BUSY_LANES, Limits, accepts, fft_limits};

/// Generates and compiles exactly what a [`Gpu`](crate::Gpu) would, but holds no memory and runs
/// nothing: every download gives zeros. It needs NVRTC, and no driver.
pub struct CompileOnly {
    engine: Arc<Engine<Nowhere>>,
    next_address: AtomicUsize,
}

const ALIGNMENT: usize = 256;

impl CompileOnly {
    /// Compiles for `architecture`, such as 75 for `sm_75`.
    pub fn new(architecture: u32) -> Result<Self> {
        let limits = Limits::of_architecture(architecture);
        let engine = Engine::new(Nowhere, limits, Compiler::find(architecture, None)?, None);
        Ok(Self { engine, next_address: AtomicUsize::new(1 << 40) })
    }
}

// SAFETY: its addresses are not said to be the host's, so only it could follow them. Zeros are
// valid elements.
unsafe impl Backend for CompileOnly {
    fn properties(&self) -> Properties {
        Properties {
            name: "compile-only".into(),
            description: self.engine.compiler().to_string(),
            shares_host_memory: false,
            idle_capacity: 0,
            multiplies_f16: true,
            reduces_vector_products: true,
            busy_lanes: BUSY_LANES,
            max_scattered_stores: usize::MAX,
            filter_costs: self.engine.limits.filter_costs(),
            fft_limits: Some(fft_limits(self.engine.limits)),
        }
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        Ok(self.next_address.fetch_add(bytes.div_ceil(ALIGNMENT).wrapping_mul(ALIGNMENT), Relaxed))
    }

    unsafe fn free(&self, _address: Address, _bytes: usize) {}

    unsafe fn upload(&self, _source: &[u8], _target: Address) -> Result<()> {
        Ok(())
    }

    unsafe fn download(&self, _source: Address, target: &mut [MaybeUninit<u8>]) -> Result<()> {
        target.fill(MaybeUninit::new(0));
        Ok(())
    }

    fn accepts(&self, kernel: &Kernel) -> bool {
        accepts(kernel, self.engine.limits)
    }

    fn prepare(&self, kernel: &Kernel) -> Result<Box<dyn Launcher>> {
        self.engine.prepare(kernel)
    }

    fn prepare_routine(&self, routine: &Routine) -> Result<Box<dyn Launcher>> {
        match routine {
            Routine::Custom(call) => custom::prepare(&self.engine, call),
            Routine::Linalg(_) => fail!(Unavailable, "linear algebra needs a GPU"),
        }
    }

    fn source(&self, kernel: &Kernel) -> String {
        self.engine.source(kernel)
    }

    fn synchronize(&self) -> Result<()> {
        Ok(())
    }

    fn cached_bytes(&self) -> usize {
        self.engine.code_bytes()
    }

    fn release_caches(&self) {
        self.engine.unload_idle_code();
    }
}

/// A target that accepts any code and runs none.
struct Nowhere;

impl Target for Nowhere {
    type Module = ();
    type Function = ();

    fn load(&self, _cubin: &[u8], names: &[String], _shared: usize) -> Result<((), Vec<()>)> {
        Ok(((), vec![(); names.len()]))
    }

    unsafe fn unload(&self, _modules: Vec<()>) {}

    unsafe fn upload(&self, _source: &[u8], _target: Address) -> Result<()> {
        Ok(())
    }

    unsafe fn launch(&self, _function: &(), _grid: Grid, _parameter: &[u8]) -> Result<()> {
        Ok(())
    }
}
