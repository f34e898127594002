//! A device that runs out of memory when it is told to.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use vsip_core::backend::{Address, Backend, Launcher, Properties, StagingBuffer};
use vsip_core::kernel::Kernel;
use vsip_core::memory::lock;
use vsip_core::primitive::FftLimits;
use vsip_core::routine::Routine;
use vsip_core::{Context, fail};

use crate::{Device, Result};

/// A device of its own, with no pooling, that refuses the allocations of your choice.
///
/// ```
/// # use vsip::prelude::*;
/// let scarce = vsip::conformance::Scarce::new(&Device::cpu());
/// let x = scarce.device().scope(|| Vector::ramp(0, 1, 100) * 2);
/// scarce.refuse(0..1);
/// assert_eq!(x.eval().unwrap_err().kind(), vsip::ErrorKind::OutOfMemory);
/// assert_eq!((scarce.relent(), x.get(99)?), (1, 198));
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Debug)]
pub struct Scarce {
    device: Device,
    orders: Arc<Mutex<Orders>>,
}

#[derive(Debug, Default)]
struct Orders {
    refused: Range<usize>,
    requests: usize,
    refusals: usize,
}

impl Scarce {
    /// On the hardware of `like`, whose compiled kernels it shares.
    pub fn new(like: &Device) -> Self {
        Self::with_properties(like, like.context.main().backend.properties())
    }

    /// One that also has kernels only for the shortest Fourier transforms. It builds the others from
    /// them, as a GPU does for long ones. Like a GPU, it also cuts the signal of a linear loop into pieces.
    pub fn with_short_transforms(like: &Device) -> Self {
        let fft_limits = Some(FftLimits { line_bytes: 512, butterfly_bytes: 80 });
        Self::with_properties(
            like,
            Properties { fft_limits, busy_lanes: 2048, ..like.context.main().backend.properties() },
        )
    }

    fn with_properties(like: &Device, properties: Properties) -> Self {
        let (inner, orders) =
            (like.context.main().backend.clone(), Arc::<Mutex<Orders>>::default());
        let backend = Refusing { inner, properties, orders: orders.clone() };
        Self { device: Device { context: Context::new(Arc::new(backend), false) }, orders }
    }

    /// Where to make arrays.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Refuses these allocations, counted from 0 for the next one. A stream's host buffers count too.
    pub fn refuse(&self, allocations: Range<usize>) {
        *lock(&self.orders) = Orders { refused: allocations, ..Orders::default() };
    }

    /// Stops refusing, and gives the number that it has refused since it was told to.
    pub fn relent(&self) -> usize {
        std::mem::take(&mut *lock(&self.orders)).refusals
    }
}

struct Refusing {
    inner: Arc<dyn Backend>,
    properties: Properties,
    orders: Arc<Mutex<Orders>>,
}

impl Refusing {
    fn ask(&self, bytes: usize) -> Result<()> {
        let orders = &mut *lock(&self.orders);
        orders.requests += 1;
        if orders.refused.contains(&(orders.requests - 1)) {
            orders.refusals += 1;
            fail!(OutOfMemory, "out of memory: {bytes} bytes were refused on purpose");
        }
        Ok(())
    }
}

// SAFETY: each call either fails or is that of the inner backend.
unsafe impl Backend for Refusing {
    fn properties(&self) -> Properties {
        self.properties.clone()
    }

    fn allocate(&self, bytes: usize) -> Result<Address> {
        self.ask(bytes).and_then(|()| self.inner.allocate(bytes))
    }

    fn allocate_staging(&self, bytes: usize) -> Result<Option<Box<dyn StagingBuffer>>> {
        self.ask(bytes).and_then(|()| self.inner.allocate_staging(bytes))
    }

    unsafe fn free(&self, address: Address, bytes: usize) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.inner.free(address, bytes) }
    }

    unsafe fn upload(&self, source: &[u8], target: Address) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.inner.upload(source, target) }
    }

    unsafe fn download(&self, source: Address, target: &mut [MaybeUninit<u8>]) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.inner.download(source, target) }
    }

    fn accepts(&self, kernel: &Kernel) -> bool {
        self.inner.accepts(kernel)
    }

    fn prepare(&self, kernel: &Kernel) -> Result<Box<dyn Launcher>> {
        self.inner.prepare(kernel)
    }

    fn prepare_routine(&self, routine: &Routine) -> Result<Box<dyn Launcher>> {
        self.inner.prepare_routine(routine)
    }

    fn source(&self, kernel: &Kernel) -> String {
        self.inner.source(kernel)
    }

    fn synchronize(&self) -> Result<()> {
        self.inner.synchronize()
    }

    fn cached_bytes(&self) -> usize {
        self.inner.cached_bytes()
    }

    fn release_caches(&self) {
        self.inner.release_caches();
    }

    fn batch(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        self.inner.batch(work)
    }
}
