//! The routines that take a whole matrix at a time.

use std::mem::MaybeUninit;
use std::slice;

use vsip_core::Result;
use vsip_dense::{Dense, Job, MatRef, Work};

use super::{Call, columns_of};
use crate::parallel;

/// How many times slower a factorisation's steps are than a product's, roughly.
const SLOWNESS: usize = 4;

impl<T: Dense> Call<'_, T> {
    pub(super) fn cholesky(&self) -> Result<()> {
        let [order, _] = self.shape(0);
        // SAFETY: these are the task's outputs, and each place comes once.
        self.for_each_place(Work::Cholesky { order }, |place, _, memory| unsafe {
            let mut matrix = columns_of(self.part(0, place, order * order), order);
            self.copy(0, place, matrix.as_mut());
            self.part(1, place, 1)[0] = T::run(Job::Cholesky { matrix }, memory);
        })
    }

    pub(super) fn lu(&self) -> Result<()> {
        let [rows, _] = self.shape(0);
        // SAFETY: these are the task's outputs, and each place comes once.
        self.for_each_place(Work::Lu { order: rows }, |place, _, memory| unsafe {
            let mut matrix = columns_of(self.part(0, place, rows * rows), rows);
            self.copy(0, place, matrix.as_mut());
            let (order, inverse) = (self.part(1, place, rows), self.part(2, place, rows));
            self.part(3, place, 1)[0] = T::run(Job::Lu { matrix, order, inverse }, memory);
        })
    }

    pub(super) fn qr(&self) -> Result<()> {
        let [rows, columns] = self.shape(0);
        // SAFETY: these are the task's outputs, and each place comes once.
        self.for_each_place(Work::Reflections { rows, columns }, |place, _, memory| unsafe {
            let mut matrix = columns_of(self.part(0, place, rows * columns), rows);
            self.copy(0, place, matrix.as_mut());
            T::run(Job::Qr { matrix, scales: self.part(1, place, rows.min(columns)) }, memory);
        })
    }

    pub(super) fn svd(&self, has_vectors: bool) -> Result<()> {
        let [order, _] = self.shape(0);
        // SAFETY: these are the task's outputs, and each place comes once.
        self.for_each_place(Work::Svd { order, has_vectors }, |place, copy, memory| unsafe {
            let matrix = MatRef::from_column_major_slice(copy, order, order);
            let square = |output| columns_of(self.part(output, place, order * order), order);
            let (values, vectors) =
                (self.part(0, place, order), has_vectors.then(|| [2, 3].map(square)));
            self.part(1, place, 1)[0] = T::run(Job::Svd { matrix, values, vectors }, memory);
        })
    }

    pub(super) fn eigen(&self, has_vectors: bool) -> Result<()> {
        let [order, _] = self.shape(0);
        // SAFETY: these are the task's outputs, and each place comes once.
        self.for_each_place(Work::Eigen { order, has_vectors }, |place, copy, memory| unsafe {
            let matrix = MatRef::from_column_major_slice(copy, order, order);
            let vectors =
                has_vectors.then(|| columns_of(self.part(2, place, order * order), order));
            let values = self.part(0, place, order);
            self.part(1, place, 1)[0] = T::run(Job::Eigen { matrix, values, vectors }, memory);
        })
    }

    pub(super) fn toeplitz(&self) -> Result<()> {
        let [order, _] = self.shape(0);
        // SAFETY: these are the task's outputs, and each place comes once.
        self.for_each_place(Work::Toeplitz { order }, |place, column, memory| unsafe {
            let side = self.part(0, place, order);
            self.copy(1, place, columns_of(side, order));
            self.part(1, place, 1)[0] = T::run(Job::Toeplitz { column, side }, memory);
        })
    }

    /// Calls `job` with each place, a column-major copy of the first input if the work is not done in an
    /// output, and working memory.
    fn for_each_place(
        &self,
        work: Work,
        job: impl Fn(usize, &[T], &mut [MaybeUninit<u8>]) + Sync,
    ) -> Result<()> {
        let [rows, columns] = self.shape(0);
        let (copied, depth) = match work {
            Work::Svd { .. } | Work::Eigen { .. } => (rows * columns, SLOWNESS * rows),
            Work::Toeplitz { .. } => (rows, SLOWNESS * rows),
            _ => (0, rows.min(columns)),
        };
        let (bytes, work) = (T::bytes_for(work), self.work([rows, columns, SLOWNESS * depth]));
        let memory = (self.arguments.pool, copied * size_of::<T>() + bytes);
        parallel::for_each_range_with_memory(self.linalg.count, work, memory, |places, memory| {
            // SAFETY: the memory is aligned, lent to this call, and has room for both. Zeros are numbers.
            let (copy, memory) = unsafe {
                let copy = memory.cast::<T>();
                copy.write_bytes(0, copied);
                let rest = slice::from_raw_parts_mut(copy.add(copied).cast(), bytes);
                (slice::from_raw_parts_mut(copy, copied), rest)
            };
            for place in places {
                if copied > 0 {
                    self.copy(0, place, columns_of(copy, rows));
                }
                job(place, copy, memory);
            }
        })
    }
}
