//! cuFFT, for the transforms that are not generated.

use std::ffi::{c_int, c_longlong, c_void};
use std::ptr;
use std::sync::Arc;

use cudarc::driver::result;
use cudarc::driver::sys::{CUcontext, CUstream};
use vsip_core::backend::Address;
use vsip_core::memory::Pool;
use vsip_core::{DType, Result, fail};

use super::api;
use super::library::CUFFT;
use super::stream;
use crate::engine::Batch;

/// An allowance for a plan's code and small tables, whose size cuFFT does not tell.
const PLAN_BYTES: usize = 2 << 20;
/// cuFFT has no butterflies for larger primes, and turns such a transform into a convolution.
const MAX_RADIX: usize = 127;
/// The most points in one call, unless a line has more. That bounds the work area, and keeps clear
/// of the sizes at which cuFFT refuses lengths with large factors.
const MAX_POINTS: usize = 1 << 26;

const FORWARD: c_int = -1;
const C32_TO_C32: c_int = 0x29;
const C64_TO_C64: c_int = 0x69;
const ALLOCATION_FAILED: c_int = 2;
const MISSING_DEPENDENCY: c_int = 17;
const NVRTC_FAILED: c_int = 18;
const NVJITLINK_FAILED: c_int = 19;

type Handle = c_int;
type Sizes = *mut c_longlong;

api! {
    create = "cufftCreate"(*mut Handle);
    set_auto_allocation = "cufftSetAutoAllocation"(Handle, c_int);
    make_plan = "cufftMakePlanMany64"(
        Handle, c_int, Sizes, Sizes, c_longlong, c_longlong, Sizes, c_longlong, c_longlong, c_int,
        c_longlong, *mut usize
    );
    set_stream = "cufftSetStream"(Handle, CUstream);
    set_work_area = "cufftSetWorkArea"(Handle, *mut c_void);
    execute_c32 = "cufftExecC2C"(Handle, *mut c_void, *mut c_void, c_int);
    execute_c64 = "cufftExecZ2Z"(Handle, *mut c_void, *mut c_void, c_int);
    destroy = "cufftDestroy"(Handle);
}

/// The library, on one stream.
#[derive(Clone)]
pub struct Cufft {
    api: Arc<Api>,
    context: stream::Handle<CUcontext>,
    stream: stream::Handle<CUstream>,
}

/// One of the pool's tables. The pool holds the device, so the stream outlives it.
struct Plan {
    library: Cufft,
    handle: Handle,
    work_bytes: usize,
}

impl Cufft {
    /// The first cuFFT that a driver for CUDA `driver_major` can run.
    pub fn find(
        driver_major: i32,
        context: stream::Handle<CUcontext>,
        stream: stream::Handle<CUstream>,
    ) -> Result<Self> {
        let (_, api) = CUFFT.find(driver_major, Api::load)?;
        Ok(Self { api: Arc::new(api), context, stream })
    }

    /// Queues the forward transform of each line at `points`, in place. A plan serves one thread at
    /// a time.
    ///
    /// # Safety
    /// `points` holds the batch, the stream's context is current, and `pool` is its own.
    pub unsafe fn transform(
        &mut self,
        batch: Batch,
        points: Address,
        pool: &Arc<Pool>,
    ) -> Result<()> {
        let execute =
            if batch.dtype == DType::C32 { self.api.execute_c32 } else { self.api.execute_c64 };
        let lines_per_call = (MAX_POINTS / batch.len).max(1);
        for done in (0..batch.lines).step_by(lines_per_call) {
            let part = Batch { lines: lines_per_call.min(batch.lines - done), ..batch };
            let key = [part.dtype as usize, part.len, part.lines];
            // SAFETY: the caller vouches for the context.
            let plan = pool.table(key, plan_bytes(part), || unsafe { self.plan(part) })?;
            let Plan { handle, work_bytes, .. } = *plan;
            let work_area = (work_bytes > 0).then(|| pool.allocate(work_bytes)).transpose()?;
            let start = (points + done * batch.len * batch.dtype.size()) as *mut c_void;
            // SAFETY: the part lies within the batch, and the work area has the size that the plan
            // asked for. Its next user comes later on the same stream.
            unsafe {
                if let Some(area) = &work_area {
                    check((self.api.set_work_area)(handle, area.address() as *mut c_void), part)?;
                }
                check(execute(handle, start, start, FORWARD), part)?;
            }
        }
        Ok(())
    }

    /// # Safety
    /// The stream's context is current.
    unsafe fn plan(&self, batch: Batch) -> Result<Plan> {
        let kind = if batch.dtype == DType::C32 { C32_TO_C32 } else { C64_TO_C64 };
        let (len, lines) = (batch.len as c_longlong, batch.lines as c_longlong);
        let (api, dense, mut handle, mut shape) = (&self.api, ptr::null_mut(), 0, [len]);
        // SAFETY: each pointer is to what its call reads or writes, and the plan destroys the
        // handle.
        unsafe {
            check((api.create)(&raw mut handle), batch)?;
            let mut plan = Plan { library: self.clone(), handle, work_bytes: 0 };
            let (shape, work) = (shape.as_mut_ptr(), &raw mut plan.work_bytes);
            check((api.set_auto_allocation)(handle, 0), batch)?;
            let made =
                (api.make_plan)(handle, 1, shape, dense, 1, len, dense, 1, len, kind, lines, work);
            check(made, batch)?;
            check((api.set_stream)(handle, self.stream.0), batch).map(|()| plan)
        }
    }
}

impl Drop for Plan {
    fn drop(&mut self) {
        let Cufft { api, context, stream } = &self.library;
        // SAFETY: the stream is alive, and once it has drained nothing uses the plan. A lost
        // context has nothing to give back.
        unsafe {
            if result::ctx::set_current(context.0)
                .and_then(|()| result::stream::synchronize(stream.0))
                .is_ok()
            {
                (api.destroy)(self.handle);
            }
        }
    }
}

/// About what a plan keeps on the device. A convolution is up to four times as long, and keeps its
/// kernel too.
fn plan_bytes(Batch { dtype, len, .. }: Batch) -> usize {
    let remove = |mut rest: usize, factor: usize| {
        while rest.is_multiple_of(factor) {
            rest /= factor;
        }
        rest
    };
    let is_smooth = (2..=MAX_RADIX).fold(len, remove) == 1;
    PLAN_BYTES + len * dtype.size() * if is_smooth { 1 } else { 8 }
}

fn check(status: c_int, Batch { dtype, len, lines }: Batch) -> Result<()> {
    match status {
        0 => Ok(()),
        ALLOCATION_FAILED => {
            fail!(OutOfMemory, "out of memory in cuFFT, for {lines} lines of {len} {dtype}")
        }
        MISSING_DEPENDENCY | NVRTC_FAILED | NVJITLINK_FAILED => fail!(
            Unavailable,
            "cuFFT cannot build a kernel for lines of {len} {dtype} (status {status}): it needs \
             the NVRTC and nvJitLink of its own release on the library path"
        ),
        _ => fail!(Device, "cuFFT failed on {lines} lines of {len} {dtype} (status {status})"),
    }
}
