//! Cholesky, LU and QR, which work in place on a copy in their output, and the Toeplitz solve.

use std::ffi::c_int;

use vsip_core::{DType, Result};

use super::call::{Call, DeviceMatrices, MAX_MATRICES};
use super::kernels::Kernel;
use super::typed::{ADJOINT, LEFT, LOWER, PLAIN, TRANSPOSED};
use super::{cublas, cusolver};

/// One block factors a matrix of so many elements sooner than the library has made its launches.
const SMALL_ELEMENTS: usize = 4096;

/// Toeplitz systems take turns rather than have more working memory than this, in elements.
const MAX_TOEPLITZ_MEMORY: usize = 1 << 25;
/// Enough to fill any GPU.
const MAX_TOEPLITZ_WARPS: usize = 1 << 13;

impl Call<'_> {
    /// Copies an input to the first output, and gives its rows and columns.
    fn copy_to_output(&self, input: usize) -> Result<(DeviceMatrices, [c_int; 2])> {
        // SAFETY: in each of these tasks that output has the shape of that input.
        let copy = unsafe { self.pack_into(&self.input(input), self.output(0)) }?;
        let shape = copy.matrices.shape.map(|len| len as c_int);
        Ok((copy, shape))
    }

    pub fn cholesky(&self) -> Result<()> {
        let ((a, [n, _]), statuses) = (self.copy_to_output(0)?, self.integers(self.output(1), 1));
        if self.is_batched(n as usize) {
            let list = self.pointers(&a)?;
            // SAFETY: the list and the statuses have `len` more items.
            return self.with_cusolver(|library| unsafe {
                let (handle, factor) = (library.handle, library.of(self.dtype).cholesky_batch);
                self.parts(MAX_MATRICES).try_for_each(|(first, len)| {
                    cusolver::check(factor(
                        handle,
                        LOWER,
                        n,
                        list.at(first),
                        n,
                        statuses.at(first),
                        len,
                    ))
                })
            });
        }
        // SAFETY: each item of the batch has a matrix of this order and a status, and the room is
        // as asked.
        self.with_cusolver(|library| unsafe {
            let (handle, api) = (library.handle, library.of(self.dtype));
            let (room, len) =
                self.room(|len| (api.cholesky_room)(handle, LOWER, n, a.address, n, len))?;
            (0..self.count).try_for_each(|batch_index| {
                let (a, status) = (a.at(batch_index), statuses.at(batch_index));
                cusolver::check((api.cholesky)(handle, LOWER, n, a, n, room, len, status))
            })
        })
    }

    pub fn lu(&self) -> Result<()> {
        let (a, [n, _]) = self.copy_to_output(0)?;
        let (order, rows) = (n as usize, self.count * n as usize);
        let exchanges = self.integers(self.scratch(rows, DType::I32)?, order);
        // These statuses are not read, because the pivots are more informative.
        let unread = self.scratch(self.count.min(MAX_MATRICES), DType::I32)?;
        if self.is_batched(order) {
            let list = self.pointers(&a)?;
            // SAFETY: the list and the exchanges have `len` more items.
            self.with_cublas(|library| unsafe {
                let (handle, factor) = (library.handle, library.of(self.dtype).lu_batch);
                self.parts(MAX_MATRICES).try_for_each(|(first, len)| {
                    cublas::check(factor(
                        handle,
                        n,
                        list.at(first),
                        n,
                        exchanges.at(first),
                        unread,
                        len,
                    ))
                })
            })?;
        } else {
            // SAFETY: each item of the batch has a matrix of this order and its exchanges, and the
            // room is as asked.
            self.with_cusolver(|library| unsafe {
                let (handle, api) = (library.handle, library.of(self.dtype));
                let (room, _) = self.room(|len| (api.lu_room)(handle, n, n, a.address, n, len))?;
                (0..self.count).try_for_each(|batch_index| {
                    cusolver::check((api.lu)(
                        handle,
                        n,
                        n,
                        a.at(batch_index),
                        n,
                        room,
                        exchanges.at(batch_index),
                        unread,
                    ))
                })
            })?;
        }
        let fields = [exchanges.address, order, self.output(1), self.output(2), self.output(3)];
        // SAFETY: the orders have a number for each row, and the statuses one for each item of the
        // batch.
        unsafe { self.launch(Kernel::Reorder, &[], &fields, rows) }
    }

    pub fn qr(&self) -> Result<()> {
        let source = self.input(0);
        let [rows, columns] = source.matrices.shape;
        let kernel = Kernel::Householder { rows, columns };
        if self.fits(kernel)
            && (self.is_batched(rows.max(columns)) || rows * columns <= SMALL_ELEMENTS)
        {
            // SAFETY: each item of the batch has room for a matrix of this shape, and for its
            // scales.
            return unsafe {
                self.launch(kernel, &[&source], &[self.output(0), self.output(1)], self.count)
            };
        }
        let (a, [m, n]) = self.copy_to_output(0)?;
        let scales = self.dense(self.output(1), self.dtype, [m.min(n) as usize, 1]);
        self.triangularise(&a, &scales, [m, n])?;
        let [each, _] = scales.matrices.shape;
        // SAFETY: each matrix has this many reflectors, and a scale for each.
        unsafe { self.launch(Kernel::Rescale, &[&a], &[scales.address, each], self.count * each) }
    }

    fn triangularise(
        &self,
        a: &DeviceMatrices,
        scales: &DeviceMatrices,
        [m, n]: [c_int; 2],
    ) -> Result<()> {
        if self.is_batched(m.max(n) as usize) {
            let (a, scales) = (self.pointers(a)?, self.pointers(scales)?);
            // SAFETY: the lists have `len` more items. This function's own status is on the host.
            return self.with_cublas(|library| unsafe {
                let (handle, factor) = (library.handle, library.of(self.dtype).qr_batch);
                self.parts(MAX_MATRICES).try_for_each(|(first, len)| {
                    cublas::check(factor(
                        handle,
                        m,
                        n,
                        a.at(first),
                        m,
                        scales.at(first),
                        &mut 0,
                        len,
                    ))
                })
            });
        }
        let unread = self.scratch(1, DType::I32)?;
        // SAFETY: each item of the batch has a matrix of this shape and its scales, and the room is
        // as asked.
        self.with_cusolver(|library| unsafe {
            let (handle, api) = (library.handle, library.of(self.dtype));
            let (room, len) = self.room(|len| (api.qr_room)(handle, m, n, a.address, m, len))?;
            (0..self.count).try_for_each(|batch_index| {
                cusolver::check((api.qr)(
                    handle,
                    m,
                    n,
                    a.at(batch_index),
                    m,
                    scales.at(batch_index),
                    room,
                    len,
                    unread,
                ))
            })
        })
    }

    pub fn reflect(&self, is_adjoint: bool) -> Result<()> {
        let (reflectors, scales, (target, [m, n])) =
            (self.input(0), self.input(1), self.copy_to_output(2)?);
        if self.is_batched(m as usize) {
            let (fields, columns) =
                ([target.address, n as usize, is_adjoint.into()], self.count * n as usize);
            // SAFETY: the target has this many columns, each as long as a reflector.
            return unsafe {
                self.launch(Kernel::Reflect, &[&reflectors, &scales], &fields, columns)
            };
        }
        let turned = if self.dtype.is_complex() { ADJOINT } else { TRANSPOSED };
        let (form, k) =
            (if is_adjoint { turned } else { PLAIN }, scales.matrices.shape[0] as c_int);
        let unread = self.scratch(1, DType::I32)?;
        // SAFETY: the reflectors are dense columns of the target's height, and the room is as
        // asked.
        self.with_cusolver(|library| unsafe {
            let (handle, api) = (library.handle, library.of(self.dtype));
            let at = |batch_index| {
                [&reflectors, &scales, &target].map(|on_device| on_device.at(batch_index))
            };
            let [v, tau, c] = at(0);
            let (room, len) = self.room(|len| {
                (api.reflect_room)(handle, LEFT, form, m, n, k, v, m, tau, c, m, len)
            })?;
            (0..self.count).map(at).try_for_each(|[v, tau, c]| {
                cusolver::check((api.reflect)(
                    handle, LEFT, form, m, n, k, v, m, tau, c, m, room, len, unread,
                ))
            })
        })
    }

    pub fn toeplitz(&self) -> Result<()> {
        let (columns, sides) = (self.input(0), self.input(1));
        let [order, _] = columns.matrices.shape;
        // This block width minimises the working memory.
        let block_len = (2 * order).isqrt();
        let room = order * (3 + block_len + 2 * order.div_ceil(block_len));
        let warps = (MAX_TOEPLITZ_MEMORY / room).clamp(1, MAX_TOEPLITZ_WARPS).min(self.count);
        let [solutions, statuses, norms] = [0, 1, 2].map(|output| self.output(output));
        let memory = self.scratch(warps * room, self.dtype)?;
        let fields = [solutions, statuses, norms, memory, room, block_len, self.count];
        // SAFETY: each item of the batch has a solution, a status and a norm, and each warp has its
        // room.
        unsafe { self.launch(Kernel::Schur, &[&columns, &sides], &fields, warps) }
    }
}
