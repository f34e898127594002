//! The functions of cuSOLVER, with a handle for one stream.

use std::ffi::c_int;
use std::path::Path;

use cudarc::driver::sys::CUstream;
use vsip_core::backend::Address;
use vsip_core::{DType, Result, fail};

use super::typed::typed_api;
use crate::cuda::api;
use crate::cuda::library::{CUBLAS, CUSOLVER, probe};

const ALLOCATION_FAILED: c_int = 2;
pub const INVALID_VALUE: c_int = 3;

type Handle = usize;
/// Where a function says how many elements of working memory another needs.
type Room = *mut c_int;

api! {
    create = "cusolverDnCreate"(*mut Handle);
    create_options = "cusolverDnCreateParams"(*mut Handle);
    set_stream = "cusolverDnSetStream"(Handle, CUstream);
    destroy_options = "cusolverDnDestroyParams"(Handle);
    destroy = "cusolverDnDestroy"(Handle);
}

typed_api! {
    cholesky_room = "cusolverDn?potrf_bufferSize"(Handle, c_int, c_int, Address, c_int, Room);
    cholesky = "cusolverDn?potrf"(Handle, c_int, c_int, Address, c_int, Address, c_int, Address);
    cholesky_batch = "cusolverDn?potrfBatched"(Handle, c_int, c_int, Address, c_int, Address, c_int);
    lu_room = "cusolverDn?getrf_bufferSize"(Handle, c_int, c_int, Address, c_int, Room);
    lu = "cusolverDn?getrf"(Handle, c_int, c_int, Address, c_int, Address, Address, Address);
    qr_room = "cusolverDn?geqrf_bufferSize"(Handle, c_int, c_int, Address, c_int, Room);
    qr = "cusolverDn?geqrf"(Handle, c_int, c_int, Address, c_int, Address, Address, c_int, Address);
    reflect_room = "cusolverDn?ormqr_bufferSize" | "cusolverDn?unmqr_bufferSize"(
        Handle, c_int, c_int, c_int, c_int, c_int, Address, c_int, Address, Address, c_int, Room
    );
    reflect = "cusolverDn?ormqr" | "cusolverDn?unmqr"(
        Handle, c_int, c_int, c_int, c_int, c_int, Address, c_int, Address, Address, c_int, Address, c_int,
        Address
    );
    svd_room = "cusolverDn?gesvd_bufferSize"(Handle, c_int, c_int, Room);
    svd = "cusolverDn?gesvd"(
        Handle, i8, i8, c_int, c_int, Address, c_int, Address, Address, c_int, Address, c_int, Address,
        c_int, Address, Address
    );
    eigen_room = "cusolverDn?syevd_bufferSize" | "cusolverDn?heevd_bufferSize"(
        Handle, c_int, c_int, c_int, Address, c_int, Address, Room
    );
    eigen = "cusolverDn?syevd" | "cusolverDn?heevd"(
        Handle, c_int, c_int, c_int, Address, c_int, Address, Address, c_int, Address
    );
}

/// The functions that came with CUDA 12.6.2.
pub struct Recent {
    #[allow(clippy::type_complexity)]
    pub eigen_batch_room: unsafe extern "C" fn(
        Handle,
        Handle,
        c_int,
        c_int,
        i64,
        c_int,
        Address,
        i64,
        c_int,
        Address,
        c_int,
        *mut usize,
        *mut usize,
        i64,
    ) -> c_int,
    #[allow(clippy::type_complexity)]
    pub eigen_batch: unsafe extern "C" fn(
        Handle,
        Handle,
        c_int,
        c_int,
        i64,
        c_int,
        Address,
        i64,
        c_int,
        Address,
        c_int,
        Address,
        usize,
        *mut u8,
        usize,
        Address,
        i64,
    ) -> c_int,
}

impl Recent {
    fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: the library is loaded for good already, and its header declares these signatures.
        unsafe {
            let library = libloading::Library::new(path)?;
            Ok(Self {
                eigen_batch_room: *library.get("cusolverDnXsyevBatched_bufferSize")?,
                eigen_batch: *library.get("cusolverDnXsyevBatched")?,
            })
        }
    }
}

pub struct Cusolver {
    pub handle: Handle,
    /// The default settings of the generic functions.
    pub options: Handle,
    pub recent: Option<Recent>,
    api: Api,
    typed: Vec<Typed>,
}

impl Cusolver {
    /// # Safety
    /// The context of `stream` is current, and both outlive this.
    pub unsafe fn open(driver_major: i32, stream: CUstream) -> Result<Self> {
        // It needs cuBLAS, which may be where the system's loader would not look.
        CUBLAS.find(driver_major, probe)?;
        let load = |path: &Path| Ok((Api::load(path)?, Typed::load_all(path)?));
        let (path, (api, typed)) = CUSOLVER.find(driver_major, load)?;
        let recent = Recent::load(&path).ok();
        let mut library = Self { handle: 0, options: 0, recent, api, typed };
        // SAFETY: each handle is written by its creation, and used only after that.
        unsafe {
            let Self { handle, options, api, .. } = &mut library;
            let started = check((api.create)(handle))
                .and_then(|()| check((api.set_stream)(*handle, stream)))
                .and_then(|()| check((api.create_options)(options)));
            if let Err(error) = started {
                library.close();
                return Err(error);
            }
        }
        Ok(library)
    }

    /// # Safety
    /// Its context is current, and none of its work is queued.
    pub unsafe fn close(self) {
        let Self { handle, options, api, .. } = self;
        let owned = [(options, api.destroy_options), (handle, api.destroy)];
        for (handle, destroy) in owned.into_iter().filter(|(handle, _)| *handle != 0) {
            // SAFETY: the handle is ours, and the caller vouches that it is idle.
            unsafe { destroy(handle) };
        }
    }

    pub fn of(&self, dtype: DType) -> &Typed {
        Typed::of(&self.typed, dtype)
    }
}

pub fn check(status: c_int) -> Result<()> {
    match status {
        0 => Ok(()),
        ALLOCATION_FAILED => fail!(OutOfMemory, "out of memory in cuSOLVER"),
        _ => fail!(Device, "cuSOLVER failed with status {status}"),
    }
}
