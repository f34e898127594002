//! Transforms along the middle axis of a dense block of `[rows, len, columns]`.

use std::sync::Arc;

use rustfft::FftNum;
use vsip_core::memory::{Pool, room_for};
use vsip_core::primitive::Transform;
use vsip_core::{Complex, Element, Result};

use super::cooley_tukey::CooleyTukey;
use super::rows::{Rows, is_smooth};
use crate::LINE;
use crate::level::Level;
use crate::primitive::transposer::Transposer;
use crate::vector::Lane;

/// An allowance for what a transform takes besides its tables.
const PLAN_BYTES: usize = 4096;

/// `f32` or `f64`.
pub trait Precision: FftNum + Lane + Element {}

impl<T: FftNum + Lane + Element> Precision for T {}

pub struct Plan<T> {
    len: usize,
    method: Method<T>,
}

enum Method<T> {
    /// Columns are transposed into rows and back. Each side has its length and the size of its elements.
    Rows(Rows<T>, [(usize, usize, Transposer); 2]),
    Columns(CooleyTukey<T>),
}

impl<T: Precision> Plan<T> {
    /// The transform for an array with `inner` columns. The pool keeps it for later launches.
    pub fn of(
        transform: Transform,
        len: usize,
        inner: usize,
        level: Level,
        pool: &Pool,
    ) -> Result<Arc<Self>> {
        // A large factor makes it a convolution of up to three times the length, whose kernel is
        // kept too.
        let points = len.saturating_mul(if is_smooth(len) { 1 } else { 7 });
        let bytes = points.saturating_mul(size_of::<Complex<T>>()).saturating_add(PLAN_BYTES);
        let fills_lanes = !transform.is_real() && 2 * inner * size_of::<T>() > level.vector_bytes();
        pool.table([transform as usize, len, usize::from(fills_lanes)], bytes, || {
            // Planning aborts if it cannot allocate its tables, so the memory is first allocated and
            // freed as a test.
            std::hint::black_box(room_for::<Complex<T>>(points.saturating_mul(2))?);
            let columns = || CooleyTukey::for_columns(len, transform == Transform::Inverse, level);
            let method = fills_lanes.then(columns).flatten().map(Method::Columns);
            Ok(Self { len, method: method.unwrap_or_else(|| Self::by_rows(transform, len, level)) })
        })
    }

    fn by_rows(transform: Transform, len: usize, level: Level) -> Method<T> {
        let sides = [
            (transform.input_len(len), transform.input_type(T::DTYPE).size()),
            (transform.output_len(len), transform.output_type(T::DTYPE).size()),
        ];
        let sides = sides.map(|(len, size)| (len, size, Transposer::new(size, level)));
        Method::Rows(Rows::new(transform, len, level), sides)
    }

    /// Our own transform of rows, if that does the work.
    pub(super) fn own_rows(&self) -> Option<&CooleyTukey<T>> {
        if let Method::Rows(rows, _) = &self.method { rows.own() } else { None }
    }

    /// Whether its target and its scratch must be initialised.
    pub fn needs_zeros(&self) -> bool {
        matches!(&self.method, Method::Rows(rows, _) if rows.needs_zeros())
    }

    /// The scratch for a block of up to so many rows and columns.
    pub fn scratch_bytes(&self, [rows, columns]: [usize; 2]) -> usize {
        match &self.method {
            Method::Rows(fft, _) if columns == 1 => fft.scratch_bytes(rows),
            Method::Rows(fft, _) => {
                2 * self.block_bytes(rows * columns) + fft.scratch_bytes(rows * columns)
            }
            Method::Columns(fft) => 2 * fft.work_bytes(),
        }
    }

    fn block_bytes(&self, lines: usize) -> usize {
        (lines * self.len * size_of::<Complex<T>>()).next_multiple_of(LINE)
    }

    /// `is_uncached` says that the source or the target is part of an array that is too large for the cache.
    ///
    /// # Safety
    /// The source has the block, the target has room for its result elsewhere, and the scratch is aligned to a
    /// cache line and has [its size](Self::scratch_bytes). No other thread has the last two.
    pub unsafe fn run(
        &self,
        [rows, columns]: [usize; 2],
        source: *const u8,
        target: *mut u8,
        scratch: *mut u8,
        is_uncached: bool,
    ) {
        // SAFETY: each matrix lies in its block, and the scratch is divided as `scratch_bytes` counts it.
        unsafe {
            match &self.method {
                Method::Rows(fft, _) if columns == 1 => {
                    fft.run(rows, source, target, scratch, is_uncached)
                }
                Method::Rows(fft, [(len, size, before), (new_len, new_size, after)]) => {
                    let bytes = self.block_bytes(rows * columns);
                    let (lines, results) = (scratch, scratch.add(bytes));
                    for start in (0..rows).map(|row| row * len * columns * size) {
                        let matrix = (source.add(start).cast_mut(), columns);
                        before.run((lines.add(start), *len), matrix, [*len, columns]);
                    }
                    fft.run(rows * columns, lines, results, results.add(bytes), false);
                    for start in (0..rows).map(|row| row * new_len * columns * new_size) {
                        let matrix = (target.add(start), columns);
                        after.run(matrix, (results.add(start), *new_len), [columns, *new_len]);
                    }
                }
                Method::Columns(fft) => {
                    let (source, target) = (source.cast::<[T; 2]>(), target.cast::<[T; 2]>());
                    for start in (0..rows).map(|row| row * self.len * columns) {
                        fft.run_columns(source.add(start), target.add(start), columns, scratch);
                    }
                }
            }
        }
    }
}
