//! A stream in a GPU's primary context, with its memory and its code.

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::sync::{Mutex, OnceLock};

use cudarc::driver::result::{self, DriverError, stream::StreamKind};
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use cudarc::driver::sys::CUpointer_attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
use cudarc::driver::sys::{
    CUcontext, CUdevice, CUfunction, CUmodule, CUresult, CUstream, cuPointerGetAttributes,
};
use vsip_core::backend::Address;
use vsip_core::memory::lock;
use vsip_core::{Error, ErrorKind, Result};

use super::batch::{Batcher, Lost};
use super::device::{Device, cannot_start};
use super::shortage;
use crate::engine::{Grid, Target};

/// A pointer that only the driver follows.
#[derive(Clone, Copy, PartialEq)]
pub struct Handle<T>(pub T);

// SAFETY: the driver lets any thread use any of its objects.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as above, and it does its own locking.
unsafe impl<T> Sync for Handle<T> {}

/// Whether the driver knows this host memory. A context must be current.
fn is_pinned(memory: &[u8]) -> Result<bool, DriverError> {
    let (mut name, mut kind) = (CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 0_u32);
    let mut value = (&raw mut kind).cast();
    // SAFETY: the value has the type of its attribute. An unknown address leaves it 0, and is no
    // error.
    unsafe { cuPointerGetAttributes(1, &mut name, &mut value, memory.as_ptr() as u64) }.result()?;
    Ok(kind != 0)
}

pub struct Stream {
    pub ordinal: usize,
    device: CUdevice,
    context: Handle<CUcontext>,
    stream: Handle<CUstream>,
    /// Shared by all staging buffers, so their copies end in the order that they were started.
    pub uploads: Handle<CUstream>,
    pub downloads: Handle<CUstream>,
    /// Loaded for this stream alone, since a reduction keeps its counters in its module.
    modules: Mutex<Vec<Handle<CUmodule>>>,
    pub batcher: Batcher,
    /// Loaded on first use.
    pub driver_major: i32,
    waits_for_uploads: bool,
    /// The fault that ended its use.
    lost: OnceLock<Error>,
}

impl Stream {
    pub fn new(device: &Device) -> Result<Self> {
        // SAFETY: the handle came from the driver.
        let context =
            unsafe { result::primary_ctx::retain(device.handle) }.map_err(cannot_start)?;
        let create = || result::stream::create(StreamKind::NonBlocking).map(Handle);
        // SAFETY: the context has just been retained.
        let [stream, uploads, downloads] = unsafe { result::ctx::set_current(context) }
            .and_then(|()| Ok([create()?, create()?, create()?]))
            .map_err(|error| {
                // SAFETY: this undoes the retain above.
                let _ = unsafe { result::primary_ctx::release(device.handle) };
                cannot_start(error)
            })?;
        Ok(Self {
            ordinal: device.ordinal,
            device: device.handle,
            context: Handle(context),
            stream,
            uploads,
            downloads,
            modules: Mutex::default(),
            // SAFETY: `drop` closes it before it gives up either.
            batcher: unsafe { Batcher::new(Handle(context), stream) },
            driver_major: device.driver_major,
            waits_for_uploads: device.reads_pageable_memory,
            lost: OnceLock::new(),
        })
    }

    pub fn allocate(&self, bytes: usize) -> Result<Address> {
        use CUresult::{CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY};
        // SAFETY: the memory is handed on as uninitialised.
        let address = self.call("allocating", || match unsafe { result::malloc_sync(bytes) } {
            // This is how a size beyond the address space comes back.
            Err(DriverError(CUDA_ERROR_INVALID_VALUE)) => {
                Err(DriverError(CUDA_ERROR_OUT_OF_MEMORY))
            }
            outcome => outcome,
        });
        address.map(|address| address as Address).map_err(|error| match error.kind() {
            kind @ ErrorKind::OutOfMemory => {
                Error::new(kind, format!("{bytes} bytes are needed: {error}"))
            }
            _ => error,
        })
    }

    /// # Safety
    /// `address` came from `allocate`, and no later work uses it.
    pub unsafe fn free(&self, address: Address) {
        // After the context is lost there is nothing to free, and the next call reports the loss.
        let _ = self.synchronize().and_then(|()| {
            // SAFETY: earlier work has finished, and the caller vouches for later work.
            self.call("freeing memory", || unsafe { result::free_sync(address as u64) })
        });
    }

    /// # Safety
    /// `source` holds `target.len()` bytes.
    pub unsafe fn download(&self, source: Address, target: &mut [MaybeUninit<u8>]) -> Result<()> {
        // SAFETY: the caller vouches for the source, and the copy ends before the borrow does.
        self.with_raw("downloading", |_| unsafe {
            if !target.is_empty() {
                result::memcpy_dtoh_async(target, source as u64, self.stream.0)?;
            }
            result::stream::synchronize(self.stream.0)
        })
    }

    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: the stream lives as long as `self`.
        self.with_raw("waiting", |stream| unsafe { result::stream::synchronize(stream) })
    }

    /// As [`Backend::batch`](vsip_core::backend::Backend::batch).
    pub fn batch(&self, work: &mut dyn FnMut() -> Result<()>) -> Result<()> {
        self.batcher.during(work).and(self.flush())
    }

    fn flush(&self) -> Result<()> {
        self.with_raw("launching kernels", |_| Ok(()))
    }

    /// The cause of a library's failure. Its status may hide a lost context or a full GPU, which
    /// the driver shows.
    #[cold]
    pub fn diagnose(&self, error: Error) -> Error {
        match self.synchronize().and_then(|()| self.call("measuring memory", result::mem_get_info))
        {
            Ok((free_bytes, _)) => shortage::blame(error, free_bytes),
            Err(fault) => fault,
        }
    }

    /// Like [`call`](Self::call), for calls that queue work on the stream, after any that is held
    /// back.
    #[inline]
    pub fn with_raw<T>(
        &self,
        doing: &str,
        calls: impl FnOnce(CUstream) -> Result<T, DriverError>,
    ) -> Result<T> {
        // SAFETY: `call_batcher` sets the context.
        self.call_batcher(doing, || unsafe { self.batcher.flush() }.map(|()| calls(self.stream.0)))
    }

    /// Like [`call`](Self::call), for calls that may also issue what is held.
    #[inline]
    fn call_batcher<T>(
        &self,
        doing: &str,
        calls: impl FnOnce() -> Result<Result<T, DriverError>, Lost>,
    ) -> Result<T> {
        self.call(doing, || match calls() {
            Ok(outcome) => outcome.map(Ok),
            Err(Lost(error)) => Ok(Err(self.give_up(error))),
        })?
    }

    /// Marks the stream as lost. Arrays already depend on the queued launches, so after one fails
    /// no result can be trusted.
    #[cold]
    fn give_up(&self, error: DriverError) -> Error {
        let cause = self.explain("launching a batch of kernels", error);
        let message = format!("{cause}. The device cannot be used again");
        self.lost.get_or_init(|| Error::new(ErrorKind::Device, message)).clone()
    }

    /// Runs driver calls in our context, whichever thread this is.
    #[inline]
    pub fn call<T>(
        &self,
        doing: &str,
        calls: impl FnOnce() -> Result<T, DriverError>,
    ) -> Result<T> {
        super::fork::check_unforked()?;
        if let Some(fault) = self.lost.get() {
            return Err(fault.clone());
        }
        // SAFETY: the context is retained for as long as `self` lives.
        let outcome = unsafe { result::ctx::set_current(self.context.0) }.and_then(|()| calls());
        outcome.map_err(|error| self.explain(doing, error))
    }

    #[cold]
    fn explain(&self, doing: &str, error: DriverError) -> Error {
        let cause = error.error_string().unwrap_or_default().to_string_lossy();
        let message =
            format!("cuda:{} failed while {doing}: {cause} ({:?})", self.ordinal, error.0);
        if error.0 == CUresult::CUDA_ERROR_OUT_OF_MEMORY {
            Error::new(ErrorKind::OutOfMemory, message)
        } else if loses_context(error.0) {
            let message = format!("{message}. The context is lost until the process restarts");
            self.lost.get_or_init(|| Error::new(ErrorKind::Device, message)).clone()
        } else {
            Error::new(ErrorKind::Device, message)
        }
    }
}

impl Target for Stream {
    type Module = Handle<CUmodule>;
    type Function = Handle<CUfunction>;

    fn load(
        &self,
        cubin: &[u8],
        names: &[String],
        shared_bytes: usize,
    ) -> Result<(Self::Module, Vec<Self::Function>)> {
        self.call("loading a kernel", || {
            // SAFETY: the image is NVRTC's output, fresh or with its checksum verified.
            let module = unsafe { result::module::load_data(cubin.as_ptr().cast()) }?;
            lock(&self.modules).push(Handle(module));
            let find = |name: &String| {
                let name = CString::new(name.as_str()).expect("an identifier has no NUL");
                // SAFETY: the module is loaded.
                unsafe {
                    let function = result::module::get_function(module, name)?;
                    if shared_bytes > 0 {
                        let limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
                        result::function::set_function_attribute(
                            function,
                            limit,
                            shared_bytes as i32,
                        )?;
                    }
                    Ok(Handle(function))
                }
            };
            Ok((Handle(module), names.iter().map(find).collect::<Result<_, _>>()?))
        })
    }

    unsafe fn unload(&self, modules: Vec<Self::Module>) {
        // After the context is lost there is nothing to unload, and the next call reports the loss.
        let _ = self.synchronize().and_then(|()| {
            // Graphs name functions too.
            self.batcher.forget();
            lock(&self.modules).retain(|module| !modules.contains(module));
            // SAFETY: their earlier launches have finished, and the caller vouches for later ones.
            let unload = |module: &Self::Module| unsafe { result::module::unload(module.0) };
            self.call("unloading kernels", || modules.iter().try_for_each(unload))
        });
    }

    unsafe fn upload(&self, source: &[u8], target: Address) -> Result<()> {
        // SAFETY: the caller vouches for the target. The driver has staged a pageable source by
        // the time it returns, unless the GPU can read it in place, and then we wait.
        self.with_raw("uploading", |_| unsafe {
            if source.is_empty() {
                return Ok(());
            }
            result::memcpy_htod_async(target as u64, source, self.stream.0)?;
            let is_read_in_place = self.waits_for_uploads || is_pinned(source)?;
            if is_read_in_place { result::stream::synchronize(self.stream.0) } else { Ok(()) }
        })
    }

    #[inline]
    unsafe fn launch(&self, function: &Self::Function, grid: Grid, parameter: &[u8]) -> Result<()> {
        // SAFETY: the caller vouches for the kernel, and `call_batcher` sets the context.
        self.call_batcher("launching a kernel", || unsafe {
            self.batcher.launch(*function, grid, parameter)
        })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.batcher.close();
        // SAFETY: these handles are ours, and nothing uses them once the stream has drained. There
        // is nobody left to tell of a failure.
        unsafe {
            if result::ctx::set_current(self.context.0).is_ok() {
                let _ = result::stream::synchronize(self.stream.0);
                self.batcher.forget();
                for module in lock(&self.modules).drain(..) {
                    let _ = result::module::unload(module.0);
                }
                for stream in [self.stream, self.uploads, self.downloads] {
                    let _ = result::stream::destroy(stream.0);
                }
            }
            let _ = result::primary_ctx::release(self.device);
        }
    }
}

/// Whether the driver documents `code` as leaving the context unusable.
fn loses_context(code: CUresult) -> bool {
    use CUresult::*;
    matches!(
        code,
        CUDA_ERROR_ILLEGAL_ADDRESS
            | CUDA_ERROR_MISALIGNED_ADDRESS
            | CUDA_ERROR_INVALID_ADDRESS_SPACE
            | CUDA_ERROR_ILLEGAL_INSTRUCTION
            | CUDA_ERROR_INVALID_PC
            | CUDA_ERROR_HARDWARE_STACK_ERROR
            | CUDA_ERROR_ASSERT
            | CUDA_ERROR_LAUNCH_FAILED
            | CUDA_ERROR_LAUNCH_TIMEOUT
            | CUDA_ERROR_TENSOR_MEMORY_LEAK
            | CUDA_ERROR_ECC_UNCORRECTABLE
            | CUDA_ERROR_CONTAINED
            | CUDA_ERROR_EXTERNAL_DEVICE
            | CUDA_ERROR_MPS_CLIENT_TERMINATED
            | CUDA_ERROR_CONTEXT_IS_DESTROYED
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs a GPU"]
    fn on_a_gpu_a_lost_context_fails_every_later_call() {
        let stream = Stream::new(&Device::find(0).unwrap()).unwrap();
        let fail_with = |code| stream.call("testing", || Err::<(), _>(DriverError(code)));
        assert!(fail_with(CUresult::CUDA_ERROR_INVALID_VALUE).is_err());
        assert_eq!(stream.synchronize(), Ok(()));

        let fault = fail_with(CUresult::CUDA_ERROR_ILLEGAL_ADDRESS).unwrap_err();
        assert_eq!(fault.kind(), ErrorKind::Device);
        assert_eq!(stream.synchronize(), Err(fault.clone()));
        assert_eq!(stream.allocate(1), Err(fault));
    }
}
