//! The estimate of a condition number: see `condition.cuh`.

use std::ffi::c_int;

use vsip_core::Result;

use super::call::{Call, DeviceMatrices};
use super::cublas::check;
use super::kernels::Kernel;
use super::typed::{LOWER, PLAIN, UPPER};

/// One block solves with a matrix of so many rows sooner than the library has made its launches.
const SMALL_ORDER: usize = 256;

impl Call<'_> {
    pub fn condition(&self, is_lower: bool, is_unit: bool) -> Result<()> {
        let has_upper = self.input_count() > 1;
        let (first, upper) = (self.input(0), self.input(has_upper.into()));
        let [order, _] = first.matrices.shape;
        if self.is_batched(order) || order <= SMALL_ORDER {
            let fields = [self.output(0), is_lower.into(), is_unit.into(), has_upper.into()];
            // SAFETY: each item of the batch has a sum for each row.
            return unsafe {
                self.launch(Kernel::Condition { order }, &[&first, &upper], &fields, self.count)
            };
        }
        let factors = &[(first, is_lower, is_unit), (upper, false, false)][..self.input_count()];
        let probe = |is_first: bool| {
            let fields = [self.output(0), order, is_first.into()];
            // SAFETY: likewise.
            unsafe { self.launch(Kernel::Probe, &[], &fields, self.count * order) }
        };
        probe(true)?;
        for (factor, is_lower, is_unit) in factors.iter().rev() {
            let mut adjoint = factor.transposed();
            adjoint.matrices.is_conjugated ^= self.dtype.is_complex();
            self.substitute_output(adjoint, !is_lower, *is_unit)?;
        }
        probe(false)?;
        factors.iter().try_for_each(|(factor, is_lower, is_unit)| {
            self.substitute_output(factor.clone(), *is_lower, *is_unit)
        })
    }

    /// Solves in place for each vector of the output.
    fn substitute_output(
        &self,
        triangles: DeviceMatrices,
        is_lower: bool,
        is_unit: bool,
    ) -> Result<()> {
        let (triangles, operation, lead) = self.readable(triangles)?;
        let fill = if is_lower == (operation == PLAIN) { LOWER } else { UPPER };
        let [order, _] = triangles.matrices.shape;
        let vectors = self.dense(self.output(0), self.dtype, [order, 1]);
        let (unit, n, lead) = (c_int::from(is_unit), order as c_int, lead as c_int);
        self.with_cublas(|cublas| {
            let (handle, solve) = (cublas.handle, cublas.of(self.dtype).substitute_vector);
            (0..self.count).try_for_each(|batch_index| {
                let (a, x) = (triangles.at(batch_index), vectors.at(batch_index));
                // SAFETY: the matrix and the vector have this order.
                check(unsafe { solve(handle, fill, operation, unit, n, a, lead, x, 1) })
            })
        })
    }
}
