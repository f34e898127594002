//! The routines whose output can be made a tile at a time.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;

use vsip_core::Result;
use vsip_dense::{Dense, Job, MatMut, Triangle, Work};

use super::Call;
use crate::parallel;

/// The side of a tile of a product: enough to repay the packing of its operands.
const TILE: usize = 512;

/// The right-hand sides that are worked on together.
const SIDES: usize = 256;

/// Cuts each matrix of the one output into tiles.
struct Tiling {
    shape: [usize; 2],
    strides: [usize; 2],
    tile: [usize; 2],
}

/// A part of the matrix at `batch_index`.
struct Tile<'a, T> {
    batch_index: usize,
    rows: Range<usize>,
    columns: Range<usize>,
    target: MatMut<'a, T>,
}

impl Tiling {
    fn counts(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.shape[axis].div_ceil(self.tile[axis]))
    }

    fn total<T>(&self, call: &Call<'_, T>) -> usize {
        call.linalg.count * self.counts()[0] * self.counts()[1]
    }

    /// # Safety
    /// These are the output's matrices, `number` is below the total, and nothing else has that
    /// tile.
    unsafe fn tile<'a, T: Dense>(&self, call: &Call<'a, T>, number: usize) -> Tile<'a, T> {
        let ([down, across], [row_step, column_step]) = (self.counts(), self.strides);
        let range = |axis: usize, index: usize| {
            index * self.tile[axis]..self.shape[axis].min((index + 1) * self.tile[axis])
        };
        let batch_index = number / (down * across);
        let (rows, columns) = (range(0, number / across % down), range(1, number % across));
        let first = batch_index * self.shape[0] * self.shape[1]
            + rows.start * row_step
            + columns.start * column_step;
        // SAFETY: the caller vouches for the tile, and every job writes its target before reading
        // it.
        let target = unsafe {
            let (first, steps) =
                (call.output::<T>(0).add(first), self.strides.map(|step| step as isize));
            MatMut::from_raw_parts_mut(first, rows.len(), columns.len(), steps[0], steps[1])
        };
        Tile { batch_index, rows, columns, target }
    }
}

impl<T: Dense> Call<'_, T> {
    pub(super) fn product(&self) -> Result<()> {
        let ([rows, inner], [_, columns]) = (self.shape(0), self.shape(1));
        let tile = [rows.min(TILE), columns.min(TILE)];
        let tiling = Tiling { shape: [rows, columns], strides: [columns, 1], tile };
        let work = self.work([tile[0], tile[1], inner]);
        let bytes = T::bytes_for(Work::Product { shape: tile, terms: inner });
        self.for_each_range(tiling.total(self), work, bytes, |numbers, memory| {
            for number in numbers {
                // SAFETY: the product is row-major, and each number comes once.
                let Tile { batch_index, rows, columns, target } =
                    unsafe { tiling.tile(self, number) };
                let (mut left, mut right) =
                    (self.input(0, batch_index), self.input(1, batch_index));
                left.0 = left.0.subrows(rows.start, rows.len());
                right.0 = right.0.subcols(columns.start, columns.len());
                T::run(Job::Product { left, right, product: target }, memory);
            }
        })
    }

    pub(super) fn substitute(&self, is_lower: bool, is_unit: bool) {
        let shape @ [order, sides] = self.shape(1);
        let tiling = Tiling { shape, strides: [sides, 1], tile: [order, sides.min(SIDES)] };
        let work = self.work([order, order, tiling.tile[1]]);
        parallel::for_each_range(tiling.total(self), work, |numbers| {
            for number in numbers {
                // SAFETY: the solutions are row-major, and each number comes once.
                let mut tile = unsafe { tiling.tile(self, number) };
                self.copy_columns(1, &mut tile);
                let triangle =
                    Triangle { matrix: self.input(0, tile.batch_index), is_lower, is_unit };
                T::run(Job::Substitute { triangle, sides: tile.target }, &mut []);
            }
        });
    }

    pub(super) fn reflect(&self, is_adjoint: bool) -> Result<()> {
        let ([count, _], shape @ [rows, columns]) = (self.shape(1), self.shape(2));
        let tiling = Tiling { shape, strides: [1, rows], tile: [rows, columns.min(SIDES)] };
        let bytes = T::bytes_for(Work::Reflections { rows, columns: tiling.tile[1] });
        let work = self.work([rows, count, tiling.tile[1]]);
        self.for_each_range(tiling.total(self), work, bytes, |numbers, memory| {
            for number in numbers {
                // SAFETY: the product is column-major, and each number comes once.
                let mut tile = unsafe { tiling.tile(self, number) };
                self.copy_columns(2, &mut tile);
                let (reflectors, target) = (self.input(0, tile.batch_index).0, tile.target);
                // SAFETY: the scales of one matrix are consecutive.
                let scales = unsafe {
                    slice::from_raw_parts(self.input(1, tile.batch_index).0.as_ptr(), count)
                };
                T::run(Job::Reflect { reflectors, scales, is_adjoint, target }, memory);
            }
        })
    }

    /// Divides `total` tiles, each costing `work`, among threads, and lends each thread `bytes` of
    /// memory.
    fn for_each_range(
        &self,
        total: usize,
        work: usize,
        bytes: usize,
        job: impl Fn(Range<usize>, &mut [MaybeUninit<u8>]) + Sync,
    ) -> Result<()> {
        let memory = (self.arguments.pool, bytes);
        parallel::for_each_range_with_memory(total, work, memory, |numbers, memory| {
            // SAFETY: this many bytes are lent to this call.
            job(numbers, unsafe { slice::from_raw_parts_mut(memory.cast(), bytes) });
        })
    }

    /// Fills a tile of whole columns from an input.
    fn copy_columns(&self, input: usize, tile: &mut Tile<'_, T>) {
        let (matrix, conj) = self.input(input, tile.batch_index);
        let source = (matrix.subcols(tile.columns.start, tile.columns.len()), conj);
        T::run(Job::Copy { source, target: tile.target.as_mut() }, &mut []);
    }
}
