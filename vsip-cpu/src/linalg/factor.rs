//! The routines that take a whole matrix at a time.

use std::mem::MaybeUninit;
use std::slice;

use vsip_core::Result;
use vsip_dense::{Dense, Job, MatMut, Triangle, Work};

use super::{Call, columns_of};
use crate::parallel;

/// How many times slower a factorisation's steps are than a product's, roughly.
const SLOWNESS: usize = 4;

/// Makes a job of a matrix, its values, and its matrices of vectors.
type SpectrumJob<T, Part> =
    for<'a> fn(MatMut<'a, T>, &'a mut [Part], &'a mut [MatMut<'a, T>]) -> Job<'a, T>;

impl<T: Dense> Call<'_, T> {
    pub(super) fn cholesky(&self) -> Result<()> {
        let [order, _] = self.shape(0);
        // SAFETY: these are the task's outputs, and each batch index comes once.
        self.for_each_matrix(Work::Cholesky { order }, |batch_index, _, memory| unsafe {
            let mut matrix = columns_of(self.part(0, batch_index, order * order), order);
            self.copy(0, batch_index, matrix.as_mut());
            self.part(1, batch_index, 1)[0] = T::run(Job::Cholesky { matrix }, memory);
        })
    }

    pub(super) fn lu(&self) -> Result<()> {
        let [rows, _] = self.shape(0);
        // SAFETY: these are the task's outputs, and each batch index comes once.
        self.for_each_matrix(Work::Lu { order: rows }, |batch_index, _, memory| unsafe {
            let mut matrix = columns_of(self.part(0, batch_index, rows * rows), rows);
            self.copy(0, batch_index, matrix.as_mut());
            let (order, inverse) =
                (self.part(1, batch_index, rows), self.part(2, batch_index, rows));
            self.part(3, batch_index, 1)[0] = T::run(Job::Lu { matrix, order, inverse }, memory);
        })
    }

    pub(super) fn qr(&self) -> Result<()> {
        let [rows, columns] = self.shape(0);
        // SAFETY: these are the task's outputs, and each batch index comes once.
        self.for_each_matrix(Work::Reflections { rows, columns }, |batch_index, _, memory| unsafe {
            let mut matrix = columns_of(self.part(0, batch_index, rows * columns), rows);
            self.copy(0, batch_index, matrix.as_mut());
            T::run(
                Job::Qr { matrix, scales: self.part(1, batch_index, rows.min(columns)) },
                memory,
            );
        })
    }

    pub(super) fn condition(&self, is_lower: bool, is_unit: bool) {
        let ([order, _], count) = (self.shape(0), self.linalg.inputs.len());
        let work = self.work([order, order, SLOWNESS * count]);
        parallel::for_each_range(self.linalg.count, work, |batch_indices| {
            for batch_index in batch_indices {
                let first = Triangle { matrix: self.input(0, batch_index), is_lower, is_unit };
                let matrix = self.input(count - 1, batch_index);
                let factors =
                    &[first, Triangle { matrix, is_lower: false, is_unit: false }][..count];
                // SAFETY: this is the task's output, and each batch index comes once.
                let sums = unsafe { self.part(0, batch_index, order) };
                T::run(Job::Condition { factors, sums }, &mut []);
            }
        });
    }

    pub(super) fn svd(&self, has_vectors: bool) -> Result<()> {
        self.spectrum(2 * usize::from(has_vectors), |matrix, values, vectors| Job::Svd {
            matrix,
            values,
            vectors,
        })
    }

    pub(super) fn eigen(&self, has_vectors: bool) -> Result<()> {
        self.spectrum(has_vectors.into(), |matrix, values, vectors| Job::Eigen {
            matrix,
            values,
            vectors,
        })
    }

    /// Runs a `job` whose outputs are values, a status, and `count` matrices of vectors.
    fn spectrum(&self, count: usize, job: SpectrumJob<T, T::Part>) -> Result<()> {
        let [order, _] = self.shape(0);
        // SAFETY: these are the task's outputs, and each batch index comes once.
        self.for_each_matrix(
            Work::Spectrum { order, vectors: count },
            |batch_index, copy, memory| unsafe {
                let mut vectors = [0, 1].map(|which| match which < count {
                    true => columns_of(self.part(2 + which, batch_index, order * order), order),
                    false => columns_of(&mut [], order),
                });
                let job = job(
                    columns_of(copy, order),
                    self.part(0, batch_index, order),
                    &mut vectors[..count],
                );
                self.part(1, batch_index, 1)[0] = T::run(job, memory);
            },
        )
    }

    pub(super) fn toeplitz(&self) -> Result<()> {
        let [order, _] = self.shape(0);
        // SAFETY: these are the task's outputs, and each batch index comes once.
        self.for_each_matrix(Work::Toeplitz { order }, |batch_index, column, memory| unsafe {
            let side = self.part(0, batch_index, order);
            self.copy(1, batch_index, columns_of(side, order));
            let inverse_norm = &mut self.part(2, batch_index, 1)[0];
            self.part(1, batch_index, 1)[0] =
                T::run(Job::Toeplitz { column, side, inverse_norm }, memory);
        })
    }

    /// Calls `job` for each item of the batch. It gets the batch index, a column-major copy of the
    /// first input (unless the work is done in an output), and working memory.
    fn for_each_matrix(
        &self,
        work: Work,
        job: impl Fn(usize, &mut [T], &mut [MaybeUninit<u8>]) + Sync,
    ) -> Result<()> {
        let [rows, columns] = self.shape(0);
        let (copied, depth) = match work {
            Work::Spectrum { .. } => (rows * columns, SLOWNESS * rows),
            Work::Toeplitz { .. } => (rows, SLOWNESS * rows),
            _ => (0, rows.min(columns)),
        };
        let (bytes, work) = (T::bytes_for(work), self.work([rows, columns, SLOWNESS * depth]));
        let memory = (self.arguments.pool, copied * size_of::<T>() + bytes);
        parallel::for_each_range_with_memory(
            self.linalg.count,
            work,
            memory,
            |batch_indices, memory| {
                // SAFETY: the memory is aligned, lent to this call, and has room for both. Zeros are
                // numbers.
                let (copy, memory) = unsafe {
                    let copy = memory.cast::<T>();
                    copy.write_bytes(0, copied);
                    let rest = slice::from_raw_parts_mut(copy.add(copied).cast(), bytes);
                    (slice::from_raw_parts_mut(copy, copied), rest)
                };
                for batch_index in batch_indices {
                    if copied > 0 {
                        self.copy(0, batch_index, columns_of(copy, rows));
                    }
                    job(batch_index, copy, memory);
                }
            },
        )
    }
}
