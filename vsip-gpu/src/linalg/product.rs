//! Products and triangular solves, which read views in place where cuBLAS can.

use std::ffi::c_int;

use num_integer::gcd;
use vsip_core::Result;
use vsip_core::linalg::Matrices;

use super::call::{Call, DeviceMatrices, MAX_MATRICES};
use super::cublas::{Factor, check};
use super::typed::{ADJOINT, LOWER, Number, PLAIN, RIGHT, TRANSPOSED, UPPER};

/// With fewer multiplications than this, a call costs more than copying its operands would.
const MIN_WORK: usize = 1 << 24;

/// The operation and the leading dimension by which cuBLAS can read these, if there are any.
fn reading(matrices: &Matrices) -> Option<(c_int, usize)> {
    let lead_of = |Matrices { shape: [rows, columns], strides: [down, across], .. }: &Matrices| {
        let lead =
            if *columns == 1 { *rows } else { c_int::try_from(*across).ok()?.try_into().ok()? };
        ((*rows == 1 || *down == 1) && lead >= *rows).then_some(lead)
    };
    let turned = if matrices.is_conjugated { ADJOINT } else { TRANSPOSED };
    let plain = lead_of(matrices).filter(|_| !matrices.is_conjugated).map(|lead| (PLAIN, lead));
    let either = plain.or_else(|| lead_of(&matrices.transposed()).map(|lead| (turned, lead)));
    either.filter(|_| matrices.runs.iter().all(|run| run.1 >= 0))
}

impl Call<'_> {
    /// The matrices or a copy of them, with how cuBLAS can read those.
    pub fn readable(
        &self,
        mut on_device: DeviceMatrices,
    ) -> Result<(DeviceMatrices, c_int, usize)> {
        if reading(&on_device.matrices).is_none() {
            on_device = self.pack_distinct(&on_device)?;
        }
        let (operation, lead) =
            reading(&on_device.matrices).unwrap_or((PLAIN, on_device.matrices.shape[0]));
        Ok((on_device, operation, lead))
    }

    pub fn product(&self) -> Result<()> {
        let mut operands = [1, 0].map(|input| self.input(input).transposed());
        let [[m, k], [_, n]] = [0, 1].map(|side| operands[side].matrices.shape);
        // One call takes a run of the batch in which both operands are evenly spaced.
        let last_run =
            |on_device: &DeviceMatrices| on_device.matrices.runs.last().copied().unwrap_or((1, 0));
        let run_len_of = |[a, b]: &[DeviceMatrices; 2]| gcd(last_run(a).0, last_run(b).0);
        if [m, k, n].into_iter().fold(run_len_of(&operands), usize::saturating_mul) < MIN_WORK {
            for operand in operands.iter_mut().filter(|operand| operand.matrices.runs.len() > 1) {
                *operand = self.pack(operand)?;
            }
        }
        let (run_len, target) =
            (run_len_of(&operands), self.dense(self.output(0), self.dtype, [m, n]));
        let [a, b] = operands.map(|operand| self.readable(operand));
        let operands = [a?, b?];
        self.with_cublas(|cublas| {
            let mut first = 0;
            while first < self.count {
                let len = MAX_MATRICES.min(run_len - first % run_len);
                let factors = operands.each_ref().map(|&(ref on_device, operation, lead)| Factor {
                    address: on_device.at(first),
                    operation,
                    lead,
                    stride: last_run(on_device).1 as usize,
                });
                // SAFETY: these items are in one run, and the output has a product for each.
                unsafe { cublas.multiply(self.dtype, [m, k, n, len], factors, target.at(first)) }?;
                first += len;
            }
            Ok(())
        })
    }

    /// Solves Xᵀ Aᵀ = Bᵀ, which leaves X row-major.
    pub fn substitute(&self, is_lower: bool, is_unit: bool) -> Result<()> {
        // SAFETY: the output has the shape of the sides.
        let solutions = unsafe { self.pack_into(&self.input(1).transposed(), self.output(0)) }?;
        let (triangles, operation, lead) = self.readable(self.input(0).transposed())?;
        let fill = if is_lower == (operation == PLAIN) { UPPER } else { LOWER };
        let [sides, order] = solutions.matrices.shape.map(|len| len as c_int);
        let (one, unit, lead) =
            (&Number::new(1.0, self.dtype), c_int::from(is_unit), lead as c_int);
        if self.is_batched(order as usize) {
            let (triangles, solutions) = (self.pointers(&triangles)?, self.pointers(&solutions)?);
            return self.with_cublas(|cublas| {
                let (handle, solve) = (cublas.handle, cublas.of(self.dtype).substitute_batch);
                self.parts(MAX_MATRICES).try_for_each(|(first, len)| {
                    let (a, b) = (triangles.at(first), solutions.at(first));
                    // SAFETY: the lists have `len` more matrices of these sizes.
                    check(unsafe {
                        solve(
                            handle, RIGHT, fill, operation, unit, sides, order, one, a, lead, b,
                            sides, len,
                        )
                    })
                })
            });
        }
        self.with_cublas(|cublas| {
            let (handle, solve) = (cublas.handle, cublas.of(self.dtype).substitute);
            (0..self.count).try_for_each(|batch_index| {
                let (a, b) = (triangles.at(batch_index), solutions.at(batch_index));
                // SAFETY: the matrices have these sizes.
                check(unsafe {
                    solve(
                        handle, RIGHT, fill, operation, unit, sides, order, one, a, lead, b, sides,
                    )
                })
            })
        })
    }
}
