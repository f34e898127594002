//! Linear algebra: shares the matrices of a batch, or tiles of them, between threads.
//!
//! Each piece is one sequential job, and pieces are cut by shape alone, so that results do not
//! depend on the number of threads.

mod factor;
mod tiles;

use std::marker::PhantomData;
use std::slice;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::linalg::{Linalg, Task};
use vsip_core::{Complex, DType, Result};
use vsip_dense::{Conj, Dense, Job, MatMut, MatRef, Operand};

pub fn prepare(linalg: &Linalg) -> Result<Box<dyn Launcher>> {
    let linalg = linalg.clone();
    Ok(match linalg.dtype {
        DType::F32 => Box::new(Typed::<f32>(linalg, PhantomData)),
        DType::F64 => Box::new(Typed::<f64>(linalg, PhantomData)),
        DType::C32 => Box::new(Typed::<Complex<f32>>(linalg, PhantomData)),
        DType::C64 => Box::new(Typed::<Complex<f64>>(linalg, PhantomData)),
        other => unreachable!("the host has no linear algebra in {other}"),
    })
}

struct Typed<T>(Linalg, PhantomData<T>);

impl<T: Dense> Launcher for Typed<T> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let call = Call::<T> { linalg: &self.0, arguments, marker: PhantomData };
        match self.0.task {
            Task::Product => call.product()?,
            Task::Substitute { is_lower, is_unit } => call.substitute(is_lower, is_unit),
            Task::Condition { is_lower, is_unit } => call.condition(is_lower, is_unit),
            Task::Reflect { is_adjoint } => call.reflect(is_adjoint)?,
            Task::Cholesky => call.cholesky()?,
            Task::Lu => call.lu()?,
            Task::Qr => call.qr()?,
            Task::Svd { has_vectors } => call.svd(has_vectors)?,
            Task::Eigen { has_vectors } => call.eigen(has_vectors)?,
            Task::Toeplitz => call.toeplitz()?,
        }
        Ok(())
    }
}

/// A running launch, whose arguments the caller has promised are valid.
struct Call<'a, T> {
    linalg: &'a Linalg,
    arguments: &'a Arguments<'a>,
    marker: PhantomData<T>,
}

impl<'a, T: Dense> Call<'a, T> {
    fn shape(&self, input: usize) -> [usize; 2] {
        self.linalg.inputs[input].shape
    }

    /// The matrix of an input at `batch_index`.
    fn input(&self, input: usize, batch_index: usize) -> Operand<'a, T> {
        let matrices = &self.linalg.inputs[input];
        let ([rows, columns], [down, across]) = (matrices.shape, matrices.strides);
        let first = self.arguments.buffers[input] as *const T;
        // SAFETY: every batch index wraps round to a matrix inside the input, which nothing is
        // writing.
        let matrix = unsafe {
            MatRef::from_raw_parts(
                first.offset(matrices.start(batch_index)),
                rows,
                columns,
                down,
                across,
            )
        };
        (matrix, if matrices.is_conjugated { Conj::Yes } else { Conj::No })
    }

    /// Fills `target` with the matrix of an input.
    fn copy(&self, input: usize, batch_index: usize, target: MatMut<'_, T>) {
        T::run(Job::Copy { source: self.input(input, batch_index), target }, &mut []);
    }

    fn output<U>(&self, output: usize) -> *mut U {
        self.arguments.buffers[self.linalg.inputs.len() + output] as *mut U
    }

    /// The part of an output for `batch_index`, zeroed.
    ///
    /// # Safety
    /// The output has `len` numbers of type `U` for each item of the batch, and nothing else is
    /// using these.
    unsafe fn part<U>(&self, output: usize, batch_index: usize, len: usize) -> &'a mut [U] {
        // SAFETY: the caller vouches for the range, and zero bytes are a number.
        unsafe {
            let first = self.output::<U>(output).add(batch_index * len);
            first.write_bytes(0, len);
            slice::from_raw_parts_mut(first, len)
        }
    }

    /// The work of this many multiplications and additions, in the units of `parallel`.
    fn work(&self, sizes: [usize; 3]) -> usize {
        const CALL: usize = 1000;
        let weight = size_of::<T>() / 4 * if self.linalg.dtype.is_complex() { 2 } else { 1 };
        sizes.into_iter().fold(weight, usize::saturating_mul).saturating_add(CALL)
    }
}

/// A column-major matrix.
fn columns_of<T>(elements: &mut [T], rows: usize) -> MatMut<'_, T> {
    let columns = elements.len() / rows;
    MatMut::from_column_major_slice_mut(elements, rows, columns)
}
