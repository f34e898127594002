//! cuFFT, for the transforms that are not generated.

use std::ffi::{c_int, c_longlong, c_void};
use std::ptr;
use std::sync::Arc;

use cudarc::driver::result;
use cudarc::driver::sys::CUstream;
use vsip_core::backend::Address;
use vsip_core::memory::Pool;
use vsip_core::{DType, ErrorKind, Result, fail};

use super::api;
use super::library::CUFFT;
use crate::engine::Batch;

/// Each plan keeps tables on the device, outside the pool.
const MOST_PLANS: usize = 16;
/// The most points in one call, unless a line has more. That bounds the work area, and keeps clear
/// of the sizes at which cuFFT refuses lengths with large factors.
const MOST_POINTS: usize = 1 << 26;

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

/// The library, with the plans of one stream. A plan serves one thread at a time.
pub struct Cufft {
    api: Api,
    /// The most recently used is last.
    plans: Vec<Plan>,
}

#[derive(Clone, Copy)]
struct Plan {
    batch: Batch,
    handle: Handle,
    work_bytes: usize,
}

impl Cufft {
    /// The first cuFFT that a driver for CUDA `driver_major` can run.
    pub fn find(driver_major: i32) -> Result<Self> {
        CUFFT.find(driver_major, Api::load).map(|(_, api)| Self { api, plans: Vec::new() })
    }

    /// Queues the forward transform of each line at `points`, in place.
    ///
    /// # Safety
    /// `points` holds the batch. `stream` is the same in every call, its context is current, and
    /// `pool` is its own.
    pub unsafe fn transform(
        &mut self,
        stream: CUstream,
        batch: Batch,
        points: Address,
        pool: &Arc<Pool>,
    ) -> Result<()> {
        let execute =
            if batch.dtype == DType::C32 { self.api.execute_c32 } else { self.api.execute_c64 };
        let lines_per_call = (MOST_POINTS / batch.len).max(1);
        for done in (0..batch.lines).step_by(lines_per_call) {
            let part = Batch { lines: lines_per_call.min(batch.lines - done), ..batch };
            // SAFETY: the caller vouches for the stream.
            let Plan { handle, work_bytes, .. } = unsafe { self.plan(stream, part) }?;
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

    /// Destroys the plans.
    ///
    /// # Safety
    /// Their context is current, and their stream has drained.
    pub unsafe fn close(self) {
        for plan in self.plans {
            // SAFETY: the plan is ours, and the caller vouches that it is idle.
            unsafe { (self.api.destroy)(plan.handle) };
        }
    }

    /// # Safety
    /// As for `transform`.
    unsafe fn plan(&mut self, stream: CUstream, batch: Batch) -> Result<Plan> {
        let plan = match self.plans.iter().position(|plan| plan.batch == batch) {
            Some(place) => self.plans.remove(place),
            // SAFETY: the caller vouches for the stream.
            None => unsafe {
                self.keep_plans(stream, MOST_PLANS - 1)?;
                match self.make_plan(stream, batch) {
                    Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                        self.keep_plans(stream, 0)?;
                        self.make_plan(stream, batch)
                    }
                    made => made,
                }?
            },
        };
        self.plans.push(plan);
        Ok(plan)
    }

    /// Destroys all but the `most` latest plans.
    ///
    /// # Safety
    /// As for `transform`.
    unsafe fn keep_plans(&mut self, stream: CUstream, most: usize) -> Result<()> {
        let excess = self.plans.len().saturating_sub(most);
        if excess > 0 {
            // SAFETY: the caller vouches for the stream.
            let drained = unsafe { result::stream::synchronize(stream) };
            drained.or_else(|error| {
                fail!(Device, "the GPU failed before a cuFFT call: {:?}", error.0)
            })?;
        }
        for plan in self.plans.drain(..excess) {
            // SAFETY: the plan is ours, and its stream has drained.
            unsafe { (self.api.destroy)(plan.handle) };
        }
        Ok(())
    }

    /// # Safety
    /// As for `transform`.
    unsafe fn make_plan(&self, stream: CUstream, batch: Batch) -> Result<Plan> {
        let kind = if batch.dtype == DType::C32 { C32_TO_C32 } else { C64_TO_C64 };
        let (len, lines) = (batch.len as c_longlong, batch.lines as c_longlong);
        let (api, dense) = (&self.api, ptr::null_mut());
        let (mut handle, mut shape, mut work_bytes) = (0, [len], 0);
        // SAFETY: each pointer is to what its call reads or writes, and the handle is used only
        // between its creation and its destruction.
        unsafe {
            check((api.create)(&raw mut handle), batch)?;
            let (shape, work) = (shape.as_mut_ptr(), &raw mut work_bytes);
            let make = || {
                (api.make_plan)(handle, 1, shape, dense, 1, len, dense, 1, len, kind, lines, work)
            };
            check((api.set_auto_allocation)(handle, 0), batch)
                .and_then(|()| check(make(), batch))
                .and_then(|()| check((api.set_stream)(handle, stream), batch))
                .inspect_err(|_| _ = (api.destroy)(handle))?;
        }
        Ok(Plan { batch, handle, work_bytes })
    }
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
