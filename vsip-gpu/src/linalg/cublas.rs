//! The functions of cuBLAS, with a handle for one stream.

use std::ffi::c_int;
use std::path::Path;

use cudarc::driver::sys::CUstream;
use vsip_core::backend::Address;
use vsip_core::{DType, Result, fail};

use super::typed::{Number, typed_api};
use crate::cuda::api;
use crate::cuda::library::CUBLAS;

const ALLOCATION_FAILED: c_int = 3;
/// The default, which has no TF32, and with the partial sums of `f16` products kept in `f32` too.
const FULL_PRECISION: c_int = 16;

type Handle = usize;
type Scale = *const Number;

api! {
    create = "cublasCreate_v2"(*mut Handle);
    set_stream = "cublasSetStream_v2"(Handle, CUstream);
    set_math_mode = "cublasSetMathMode"(Handle, c_int);
    multiply = "cublasGemmEx_64"(
        Handle, c_int, c_int, i64, i64, i64, Scale, Address, c_int, i64, Address, c_int, i64, Scale,
        Address, c_int, i64, c_int, c_int
    );
    multiply_batch = "cublasGemmStridedBatchedEx_64"(
        Handle, c_int, c_int, i64, i64, i64, Scale, Address, c_int, i64, i64, Address, c_int, i64, i64,
        Scale, Address, c_int, i64, i64, i64, c_int, c_int
    );
    destroy = "cublasDestroy_v2"(Handle);
}

typed_api! {
    substitute = "cublas?trsm_v2"(
        Handle, c_int, c_int, c_int, c_int, c_int, c_int, Scale, Address, c_int, Address, c_int
    );
    substitute_vector = "cublas?trsv_v2"(Handle, c_int, c_int, c_int, c_int, Address, c_int, Address, c_int);
    substitute_batch = "cublas?trsmBatched"(
        Handle, c_int, c_int, c_int, c_int, c_int, c_int, Scale, Address, c_int, Address, c_int, c_int
    );
    lu_batch = "cublas?getrfBatched"(Handle, c_int, Address, c_int, Address, Address, c_int);
    qr_batch = "cublas?geqrfBatched"(Handle, c_int, c_int, Address, c_int, Address, *mut c_int, c_int);
}

pub struct Cublas {
    pub handle: Handle,
    api: Api,
    typed: Vec<Typed>,
}

/// Evenly spaced column-major matrices, and what is done to them before they are multiplied.
#[derive(Clone, Copy)]
pub struct Factor {
    pub address: Address,
    pub operation: c_int,
    pub lead: usize,
    pub stride: usize,
}

impl Cublas {
    /// # Safety
    /// The context of `stream` is current, and both outlive this.
    pub unsafe fn open(driver_major: i32, stream: CUstream) -> Result<Self> {
        let load = |path: &Path| Ok((Api::load(path)?, Typed::load_all(path)?));
        let (_, (api, typed)) = CUBLAS.find(driver_major, load)?;
        let mut handle = 0;
        // SAFETY: the handle is used only between its creation and its destruction.
        unsafe {
            check((api.create)(&raw mut handle))?;
            check((api.set_stream)(handle, stream))
                .and_then(|()| check((api.set_math_mode)(handle, FULL_PRECISION)))
                .inspect_err(|_| _ = (api.destroy)(handle))?;
        }
        Ok(Self { handle, api, typed })
    }

    /// # Safety
    /// Its context is current, and its stream has drained.
    pub unsafe fn close(self) {
        // SAFETY: the handle is ours, and the caller vouches that it is idle.
        unsafe { (self.api.destroy)(self.handle) };
    }

    pub fn of(&self, dtype: DType) -> &Typed {
        Typed::of(&self.typed, dtype)
    }

    /// Queues `count` products of m x k and k x n, which go to dense columns at `target`.
    ///
    /// # Safety
    /// Its context is current, and the addresses hold those matrices.
    pub unsafe fn multiply(
        &self,
        dtype: DType,
        [m, k, n, count]: [usize; 4],
        [a, b]: [Factor; 2],
        target: Address,
    ) -> Result<()> {
        const SUMS_IN_F32: c_int = 68;
        const SUMS_IN_F64: c_int = 70;
        const ANY_ALGORITHM: c_int = -1;
        let scale_type = if dtype == DType::F16 { DType::F32 } else { dtype };
        let (one, zero) = (&Number::new(1.0, scale_type), &Number::new(0.0, scale_type));
        let sums = if dtype.real() == DType::F64 { SUMS_IN_F64 } else { SUMS_IN_F32 };
        let (code, [m, k, n, count]) =
            (super::typed::type_code(dtype), [m, k, n, count].map(|len| len as i64));
        let [lead_a, lead_b, stride_a, stride_b] =
            [a.lead, b.lead, a.stride, b.stride].map(|len| len as i64);
        // SAFETY: the caller vouches for the matrices, and the scales are read before this returns.
        #[rustfmt::skip]
        let status = unsafe {
            match count {
                1 => (self.api.multiply)(
                    self.handle, a.operation, b.operation, m, n, k, one, a.address, code, lead_a,
                    b.address, code, lead_b, zero, target, code, m, sums, ANY_ALGORITHM,
                ),
                _ => (self.api.multiply_batch)(
                    self.handle, a.operation, b.operation, m, n, k, one, a.address, code, lead_a, stride_a,
                    b.address, code, lead_b, stride_b, zero, target, code, m, m * n, count, sums,
                    ANY_ALGORITHM,
                ),
            }
        };
        check(status)
    }
}

pub fn check(status: c_int) -> Result<()> {
    match status {
        0 => Ok(()),
        ALLOCATION_FAILED => fail!(OutOfMemory, "out of memory in cuBLAS"),
        _ => fail!(Device, "cuBLAS failed with status {status}"),
    }
}
