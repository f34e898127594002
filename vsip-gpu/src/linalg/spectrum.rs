//! Singular values and eigenvalues.

use std::ffi::c_int;
use std::ops::RangeInclusive;

use vsip_core::Result;

use super::call::{Call, DeviceMatrices};
use super::cusolver::{Cusolver, Recent, check};
use super::kernels::Kernel;
use super::typed::{LOWER, type_code};

/// The greatest orders for Jacobi's method. The library has no batched SVD to match it, but does
/// for eigenvalues.
const MAX_JACOBI_ROWS: usize = 128;
const MAX_HERMITIAN_ROWS: usize = 32;

/// The orders for which the library finds the eigenvalues of the augmented matrix faster than the
/// singular values of the original, which has half the order.
const BORDERED_ORDERS: RangeInclusive<usize> = 129..=4096;

/// The most matrices, and the most elements, in a batched search for eigenvalues. They bound its
/// working memory, which is large even for tiny matrices.
const MAX_EIGEN_MATRICES: usize = 1 << 10;
const MAX_EIGEN_ELEMENTS: usize = 1 << 24;

impl Call<'_> {
    /// The first two outputs.
    fn values_and_statuses(&self, order: usize) -> (DeviceMatrices, DeviceMatrices) {
        (
            self.dense(self.output(0), self.dtype.real(), [order, 1]),
            self.integers(self.output(1), 1),
        )
    }

    /// Runs `jacobi.cuh`, if it suits the matrices.
    fn by_jacobi(&self, is_hermitian: bool, has_vectors: bool) -> Option<Result<()>> {
        let source = self.input(0);
        let [order, _] = source.matrices.shape;
        let most = if is_hermitian { MAX_HERMITIAN_ROWS } else { MAX_JACOBI_ROWS };
        let kernel = Kernel::Jacobi { order, is_hermitian, has_vectors };
        let vectors = |output| if has_vectors { self.output(output) } else { 0 };
        let fields =
            [self.output(0), self.output(1), vectors(2), vectors(if is_hermitian { 2 } else { 3 })];
        // SAFETY: each item of the batch has its values, its status, and the square matrices that
        // the kernel writes.
        (order <= most && self.fits(kernel))
            .then(|| unsafe { self.launch(kernel, &[&source], &fields, self.count) })
    }

    pub fn svd(&self, has_vectors: bool) -> Result<()> {
        if !has_vectors && BORDERED_ORDERS.contains(&self.input(0).matrices.shape[0]) {
            return self.by_bordering();
        }
        self.by_jacobi(false, has_vectors).unwrap_or_else(|| self.svd_in_turn(has_vectors))
    }

    pub fn eigen(&self, has_vectors: bool) -> Result<()> {
        self.by_jacobi(true, has_vectors).unwrap_or_else(|| {
            let a = match has_vectors {
                // SAFETY: the vectors have the shape of the input.
                true => unsafe { self.pack_into(&self.input(0), self.output(2)) },
                false => self.pack(&self.input(0)),
            }?;
            self.eigen_by_library(&a, self.values_and_statuses(a.matrices.shape[0]), has_vectors)
        })
    }

    /// Singular values as eigenvalues: see `bordering.cuh`.
    fn by_bordering(&self) -> Result<()> {
        let (source, real) = (self.input(0), self.dtype.real());
        let [order, _] = source.matrices.shape;
        let ((values, statuses), side) = (self.values_and_statuses(order), 2 * order);
        let elements = self.count.saturating_mul(side * side);
        let bordered = self.dense(self.scratch(elements, self.dtype)?, self.dtype, [side; 2]);
        let pairs = self.dense(self.scratch(self.count * side, real)?, real, [side, 1]);
        // SAFETY: the target was sized for matrices of twice the order.
        unsafe { self.launch(Kernel::Border, &[&source], &[bordered.address], elements) }?;
        let fields = [pairs.address, order, values.address];
        self.eigen_by_library(&bordered, (pairs, statuses), false)?;
        // SAFETY: each item of the batch has `order` values, and twice as many eigenvalues.
        unsafe { self.launch(Kernel::HalveGaps, &[], &fields, self.count * order) }
    }

    fn svd_in_turn(&self, has_vectors: bool) -> Result<()> {
        let a = self.pack(&self.input(0))?;
        let shape @ [order, _] = a.matrices.shape;
        let ((values, statuses), n) = (self.values_and_statuses(order), order as c_int);
        // The library gives the adjoint of V.
        let [u, mut v] = match has_vectors {
            true => [self.output(2), self.scratch(self.count * order * order, self.dtype)?],
            false => [a.address; 2],
        }
        .map(|address| self.dense(address, self.dtype, shape));
        let at = |batch_index| {
            [&a, &values, &u, &v, &statuses].map(|on_device| on_device.at(batch_index))
        };
        let (job, reals) =
            (if has_vectors { b'A' } else { b'N' } as i8, self.scratch(5 * order, self.dtype)?);
        // SAFETY: each buffer that the job uses covers the whole batch, and the room is as asked.
        self.with_cusolver(|library| unsafe {
            let (handle, api) = (library.handle, library.of(self.dtype));
            let (room, len) = self.room(|len| (api.svd_room)(handle, n, n, len))?;
            (0..self.count).map(at).try_for_each(|[a, s, u, v, status]| {
                check((api.svd)(
                    handle, job, job, n, n, a, n, s, u, n, v, n, room, len, reals, status,
                ))
            })
        })?;
        if has_vectors {
            v.matrices.is_conjugated = true;
            // SAFETY: the output has a square matrix for each item of the batch.
            unsafe { self.pack_into(&v.transposed(), self.output(3)) }?;
        }
        Ok(())
    }

    /// Overwrites the dense matrices `a`: with their vectors, if those are wanted.
    fn eigen_by_library(
        &self,
        a: &DeviceMatrices,
        (values, statuses): (DeviceMatrices, DeviceMatrices),
        has_vectors: bool,
    ) -> Result<()> {
        let ([order, _], job) = (a.matrices.shape, c_int::from(has_vectors));
        let (n, operands) = (order as c_int, [a, &values, &statuses]);
        // SAFETY: each item of the batch has a dense matrix of this order.
        unsafe {
            self.launch(Kernel::Deflate, &[], &[a.address, order], self.count * order * order)
        }?;
        self.with_cusolver(|library| {
            if let Some(recent) = library.recent.as_ref().filter(|_| self.is_batched(order)) {
                return self.eigen_batch(library, recent, job, operands);
            }
            let (handle, api) = (library.handle, library.of(self.dtype));
            // SAFETY: each item of the batch has a matrix of this order, values and a status, and
            // the room is as asked.
            unsafe {
                let (room, len) = self.room(|len| {
                    (api.eigen_room)(handle, job, LOWER, n, a.address, n, values.address, len)
                })?;
                (0..self.count).try_for_each(|batch_index| {
                    let [a, w, status] = operands.map(|on_device| on_device.at(batch_index));
                    check((api.eigen)(handle, job, LOWER, n, a, n, w, room, len, status))
                })
            }
        })
    }

    fn eigen_batch(
        &self,
        library: &Cusolver,
        recent: &Recent,
        job: c_int,
        operands @ [matrices, ..]: [&DeviceMatrices; 3],
    ) -> Result<()> {
        let (&Cusolver { handle, options, .. }, [order, _]) = (library, matrices.matrices.shape);
        let n = order as i64;
        let (whole, part) = (type_code(self.dtype), type_code(self.dtype.real()));
        let most = (MAX_EIGEN_ELEMENTS / (order * order)).clamp(1, MAX_EIGEN_MATRICES);
        for (first, count) in self.parts(most) {
            let [a, w, status] = operands.map(|on_device| on_device.at(first));
            let (count, mut bytes, mut host_bytes) = (i64::from(count), 0, 0);
            // SAFETY: each buffer has `count` more items, and both rooms are as asked. The device's
            // is next used later on this stream, and the host's outlasts the work.
            unsafe {
                #[rustfmt::skip]
                check((recent.eigen_batch_room)(
                    handle, options, job, LOWER, n, whole, a, n, part, w, whole, &mut bytes, &mut host_bytes, count,
                ))?;
                let (room, mut host) = (self.arguments.pool.allocate(bytes)?, vec![0; host_bytes]);
                // Before cuSOLVER 11.7.3, the results are wrong unless this starts as zeros.
                self.clear(room.address(), bytes)?;
                #[rustfmt::skip]
                check((recent.eigen_batch)(
                    handle, options, job, LOWER, n, whole, a, n, part, w, whole, room.address(), bytes,
                    host.as_mut_ptr(), host_bytes, status, count,
                ))?;
                if host_bytes > 0 {
                    self.libraries.engine.target.synchronize()?;
                }
            }
        }
        Ok(())
    }
}
