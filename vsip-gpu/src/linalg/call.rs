//! One launch of a linear algebra routine: its buffers, its scratch memory, and its access to the
//! libraries.

use std::cell::RefCell;
use std::ffi::c_int;
use std::sync::Mutex;

use cudarc::driver::result::memset_d8_async;
use cudarc::driver::sys::CUstream;
use vsip_core::backend::{Address, Arguments};
use vsip_core::linalg::{Linalg, Matrices};
use vsip_core::memory::{Buffer, lock};
use vsip_core::{DType, Error, Result, fail};

use super::Libraries;
use super::cublas::Cublas;
use super::cusolver::{self, Cusolver};

/// The most matrices in one batched call. Some routines put the batch along an axis of the grid
/// that holds 65,535.
pub const MAX_MATRICES: usize = 1 << 15;

/// A batched routine gives each matrix one block or a few, while an unbatched one gives it the
/// whole GPU. Batching is faster if the batch has a matrix for every this many rows.
const ROWS_PER_MATRIX: usize = 64;

/// Matrices in the device's memory.
#[derive(Clone)]
pub struct DeviceMatrices {
    pub address: Address,
    pub matrices: Matrices,
    element_bytes: usize,
}

impl DeviceMatrices {
    /// The address of the matrix at `batch_index`.
    pub fn at(&self, batch_index: usize) -> Address {
        self.address
            .wrapping_add_signed(self.matrices.start(batch_index) * self.element_bytes as isize)
    }

    pub fn transposed(&self) -> Self {
        Self { matrices: self.matrices.transposed(), ..*self }
    }
}

/// A running launch. The caller has promised that its arguments are valid, so its methods are safe
/// to call for its own task.
pub struct Call<'a> {
    pub libraries: &'a Libraries,
    pub arguments: &'a Arguments<'a>,
    pub dtype: DType,
    pub count: usize,
    linalg: &'a Linalg,
    scratch: RefCell<Vec<Buffer>>,
}

impl<'a> Call<'a> {
    /// # Safety
    /// The arguments are the inputs and the outputs that `linalg` describes.
    pub unsafe fn new(
        libraries: &'a Libraries,
        linalg: &'a Linalg,
        arguments: &'a Arguments<'a>,
    ) -> Self {
        let (dtype, count) = (linalg.dtype, linalg.count);
        Self { libraries, arguments, dtype, count, linalg, scratch: RefCell::default() }
    }

    pub fn input(&self, input: usize) -> DeviceMatrices {
        let (address, matrices) =
            (self.arguments.buffers[input], self.linalg.inputs[input].clone());
        DeviceMatrices { address, matrices, element_bytes: self.dtype.size() }
    }

    pub fn input_count(&self) -> usize {
        self.linalg.inputs.len()
    }

    pub fn output(&self, output: usize) -> Address {
        self.arguments.buffers[self.input_count() + output]
    }

    /// A column-major matrix of `dtype` for each item of the batch, end to end.
    pub fn dense(&self, address: Address, dtype: DType, shape: [usize; 2]) -> DeviceMatrices {
        let runs = [(self.count, (shape[0] * shape[1]) as isize)][..].into();
        let matrices =
            Matrices { shape, strides: [1, shape[0] as isize], is_conjugated: false, runs };
        DeviceMatrices { address, matrices, element_bytes: dtype.size() }
    }

    /// A list of `len` 32-bit integers for each item of the batch.
    pub fn integers(&self, address: Address, len: usize) -> DeviceMatrices {
        self.dense(address, DType::I32, [len, 1])
    }

    /// Memory that lasts until the launch has been issued.
    pub fn scratch(&self, len: usize, dtype: DType) -> Result<Address> {
        let buffer = self.arguments.pool.allocate(len.saturating_mul(dtype.size()))?;
        let address = buffer.address();
        self.scratch.borrow_mut().push(buffer);
        Ok(address)
    }

    /// Queues the zeroing of so many `bytes`.
    ///
    /// # Safety
    /// They are the caller's to write.
    pub unsafe fn clear(&self, address: Address, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for the range.
        let clear = |stream| unsafe { memset_d8_async(address as u64, 0, bytes, stream) };
        self.libraries.engine.target.with_raw("clearing memory", clear)
    }

    /// The working memory that a function of cuSOLVER asks for, and its length.
    pub fn room(&self, ask: impl FnOnce(*mut c_int) -> c_int) -> Result<(Address, c_int)> {
        let mut len = 0;
        let status = ask(&raw mut len);
        // Some functions refuse a length that overflows, and others let it wrap.
        if status == cusolver::INVALID_VALUE || len < 0 {
            fail!(OutOfMemory, "out of memory: cuSOLVER needs room for over 2^31 elements");
        }
        cusolver::check(status)?;
        Ok((self.scratch(len as usize, self.dtype)?, len))
    }

    /// Whether a batched routine suits matrices with this many rows.
    pub fn is_batched(&self, rows: usize) -> bool {
        self.count > 1 && rows <= ROWS_PER_MATRIX * self.count
    }

    /// The first index and the length of each part of the batch, of at most `most` matrices.
    pub fn parts(&self, most: usize) -> impl Iterator<Item = (usize, c_int)> {
        (0..self.count)
            .step_by(most)
            .map(move |first| (first, most.min(self.count - first) as c_int))
    }

    pub fn with_cublas(&self, calls: impl FnOnce(&Cublas) -> Result<()>) -> Result<()> {
        self.with_library(&self.libraries.cublas, Cublas::open, calls)
    }

    pub fn with_cusolver(&self, calls: impl FnOnce(&Cusolver) -> Result<()>) -> Result<()> {
        self.with_library(&self.libraries.cusolver, Cusolver::open, calls)
    }

    /// Runs `calls` with the context current, after this launch's own kernels. `calls` must not
    /// launch any of our kernels.
    fn with_library<L>(
        &self,
        slot: &Mutex<Option<L>>,
        open: unsafe fn(i32, CUstream) -> Result<L>,
        calls: impl FnOnce(&L) -> Result<()>,
    ) -> Result<()> {
        let (stream, mut slot) = (&self.libraries.engine.target, lock(slot));
        let run = |raw| match &mut *slot {
            Some(library) => calls(library),
            // SAFETY: the context is current, and the libraries are closed before the stream goes.
            None => calls(slot.insert(unsafe { open(stream.driver_major, raw) }?)),
        };
        stream.with_raw("doing linear algebra", |raw| Ok(run(raw)))?.map_err(|error| {
            let Linalg { task, dtype, count, inputs } = self.linalg;
            let message = format!("{error} ({task:?} of {count} x {:?} {dtype})", inputs[0].shape);
            stream.diagnose(Error::new(error.kind(), message))
        })
    }
}
