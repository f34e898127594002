//! Computes the offsets of an access, for programs that use them as values.

use std::marker::PhantomData;

use vsip_core::DType;

use super::walk::{Spacing, Strip, Walk};
use crate::level::{Compiled, Level, Routine};

/// A program's index type.
pub trait Index: Copy + PartialEq {
    /// Keeps the low bits.
    fn narrow(value: isize) -> Self;
    fn widen(self) -> isize;
    /// Wraps on overflow.
    fn plus(self, other: Self) -> Self;
}

macro_rules! indices {
    ($($type:ty),+) => {$(
        impl Index for $type {
            #[inline(always)]
            fn narrow(value: isize) -> Self {
                value as Self
            }
            #[inline(always)]
            fn widen(self) -> isize {
                self as isize
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )+};
}

indices!(i32, i64);

/// Writes offsets in one integer type of 32 or 64 bits.
#[derive(Clone, Copy)]
pub struct Indexer {
    is_wide: bool,
    ramp: Compiled<Ramp>,
}

/// Room for `len` evenly spaced indices.
#[derive(Clone, Copy)]
struct Ramp {
    target: *mut u8,
    first: isize,
    stride: isize,
    len: usize,
}

impl Indexer {
    pub fn new(dtype: DType, level: Level) -> Self {
        let is_wide = dtype.size() == 8;
        let ramp =
            if is_wide { level.compile::<Count<i64>>() } else { level.compile::<Count<i32>>() };
        Self { is_wide, ramp }
    }

    /// Fills `target` with the walk's offsets over a strip, or with `[start, step]` with `start + step * offset`, which wraps.
    ///
    /// # Safety
    /// The target has room for the strip, and `affine` leads to numbers of its type.
    pub unsafe fn write(
        &self,
        target: *mut u8,
        walk: &Walk,
        affine: Option<[*const u8; 2]>,
        strip: Strip,
    ) {
        // SAFETY: the caller's promise, in the type that `ramp` was built for.
        unsafe {
            if self.is_wide {
                self.write_as(target.cast::<i64>(), walk, affine, strip);
            } else {
                self.write_as(target.cast::<i32>(), walk, affine, strip);
            }
        }
    }

    unsafe fn write_as<I: Index>(
        &self,
        target: *mut I,
        walk: &Walk,
        affine: Option<[*const u8; 2]>,
        strip: Strip,
    ) {
        // SAFETY: the caller promises these numbers.
        let read = |number: *const u8| unsafe { number.cast::<I>().read().widen() };
        let [start, step] = affine.map_or([0, 1], |numbers| numbers.map(read));
        let value = |offset: isize| start.wrapping_add(step.wrapping_mul(offset));
        // SAFETY: each run is part of the strip.
        walk.for_each_run(strip, |run| unsafe {
            let target = target.add(run.position);
            match run.spacing {
                Spacing::Stride(stride) => {
                    (self.ramp)(&Ramp {
                        target: target.cast(),
                        first: value(run.offset),
                        stride: step.wrapping_mul(stride),
                        len: run.len,
                    });
                }
                Spacing::Table(offsets) => {
                    for (index, offset) in offsets.iter().enumerate() {
                        target.add(index).write(I::narrow(value(run.offset + offset)));
                    }
                }
            }
        });
    }
}

struct Count<I>(PhantomData<I>);

impl<I: Index> Routine for Count<I> {
    type Arguments = Ramp;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Ramp { target, first, stride, len }: Ramp) {
        let mut value = I::narrow(first);
        for index in 0..len {
            // SAFETY: the target has room for `len` indices.
            unsafe { target.cast::<I>().add(index).write(value) };
            value = value.plus(I::narrow(stride));
        }
    }
}
