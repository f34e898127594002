//! SIMD vectors, for the loops that keep many values in registers. The compiler vectorises simpler
//! loops by itself, but would spill these.

use std::marker::PhantomData;

use crate::LINE;
use crate::level::Routine;
use crate::math::Float;
use crate::shuffle::Shuffle;

/// Some lanes of `T`. All methods must be `#[inline(always)]`.
///
/// Their safety condition is that the processor has the vector's instruction set, and that pointers
/// are valid for all its lanes, aligned or not.
pub trait Vector<T>: Shuffle {
    const LANES: usize = size_of::<Self>() / size_of::<T>();

    unsafe fn splat(value: T) -> Self;
    unsafe fn plus(self, other: Self) -> Self;
    unsafe fn minus(self, other: Self) -> Self;
    unsafe fn times(self, other: Self) -> Self;
    /// `self * factor + sum`, with one rounding if the instruction set can.
    unsafe fn accumulate(self, factor: Self, sum: Self) -> Self;
    /// `sum - self * factor`, likewise.
    unsafe fn deduct(self, factor: Self, sum: Self) -> Self;
    /// The bits that are set in both.
    unsafe fn masked(self, mask: Self) -> Self;

    /// The mask that keeps the first `count` lanes, or all if there are fewer.
    #[inline(always)]
    unsafe fn first_lanes(count: usize) -> Self {
        static EDGE: [[u8; LINE]; 2] = [[u8::MAX; LINE], [0; LINE]];
        let start = LINE - count.min(Self::LANES) * size_of::<T>();
        // SAFETY: no vector is longer than a line, and any bits are floats.
        unsafe { Self::load(EDGE.as_ptr().byte_add(start).cast()) }
    }

    #[inline(always)]
    unsafe fn load(source: *const T) -> Self {
        // SAFETY: the caller promises these lanes.
        unsafe { source.cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, target: *mut T) {
        // SAFETY: the caller promises room for these lanes.
        unsafe { target.cast::<Self>().write_unaligned(self) }
    }
}

/// A float, with its vectors of 16, 32 and 64 bytes.
pub trait Lane: Float {
    type Narrow: Vector<Self>;
    type Medium: Vector<Self>;
    type Wide: Vector<Self>;
}

/// A routine that is written in terms of vectors.
pub trait VectorRoutine<T> {
    /// As for [`Routine`].
    type Arguments: Copy;

    /// As for [`Routine`], and `V` is of the processor's instruction set.
    unsafe fn run<V: Vector<T>>(arguments: Self::Arguments);
}

/// Gives `R` the widest vector of each level.
pub struct WithVectors<T, R>(PhantomData<(T, R)>);

impl<T: Lane, R: VectorRoutine<T>> Routine for WithVectors<T, R> {
    type Arguments = R::Arguments;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(arguments: R::Arguments) {
        // SAFETY: this build is only called where its level is available.
        unsafe {
            if const { VECTOR_BYTES == 64 } {
                R::run::<T::Wide>(arguments);
            } else if const { VECTOR_BYTES == 32 } {
                R::run::<T::Medium>(arguments);
            } else {
                R::run::<T::Narrow>(arguments);
            }
        }
    }
}

impl<T: Float, const N: usize> Vector<T> for [T; N] {
    #[inline(always)]
    unsafe fn splat(value: T) -> Self {
        [value; N]
    }
    #[inline(always)]
    unsafe fn plus(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] + other[lane])
    }
    #[inline(always)]
    unsafe fn minus(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] - other[lane])
    }
    #[inline(always)]
    unsafe fn times(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] * other[lane])
    }
    #[inline(always)]
    unsafe fn accumulate(self, factor: Self, sum: Self) -> Self {
        std::array::from_fn(|lane| {
            let (x, y, sum) = (self[lane], factor[lane], sum[lane]);
            if cfg!(target_arch = "aarch64") { x.mul_add(y, sum) } else { x * y + sum }
        })
    }
    #[inline(always)]
    unsafe fn deduct(self, factor: Self, sum: Self) -> Self {
        // SAFETY: arrays need no instruction set.
        unsafe { self.map(|x| -x).accumulate(factor, sum) }
    }
    #[inline(always)]
    unsafe fn masked(self, mask: Self) -> Self {
        std::array::from_fn(|lane| T::from_bits(self[lane].to_bits() & mask[lane].to_bits()))
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod portable {
    use super::Lane;

    impl Lane for f32 {
        type Narrow = [f32; 4];
        type Medium = Self::Narrow;
        type Wide = Self::Narrow;
    }

    impl Lane for f64 {
        type Narrow = [f64; 2];
        type Medium = Self::Narrow;
        type Wide = Self::Narrow;
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Lane, Vector};

    macro_rules! vectors {
        ($($vector:ident of $lane:ident: $splat:ident $add:ident $sub:ident $mul:ident $fma:ident $fnma:ident $and:ident;)+) => {$(
            impl Vector<$lane> for $vector {
                vectors!(@ splat(value: $lane) $splat);
                vectors!(@ plus(self: Self, other: Self) $add);
                vectors!(@ minus(self: Self, other: Self) $sub);
                vectors!(@ times(self: Self, other: Self) $mul);
                vectors!(@ accumulate(self: Self, factor: Self, sum: Self) $fma);
                vectors!(@ deduct(self: Self, factor: Self, sum: Self) $fnma);
                vectors!(@ masked(self: Self, mask: Self) $and);
            }
        )+};
        (@ $method:ident($($operand:ident: $type:ty),+) $intrinsic:ident) => {
            #[inline(always)]
            unsafe fn $method($($operand: $type),+) -> Self {
                // SAFETY: the caller promises the instruction set.
                unsafe { $intrinsic($($operand),+) }
            }
        };
    }

    vectors! {
        __m256 of f32: _mm256_set1_ps _mm256_add_ps _mm256_sub_ps _mm256_mul_ps _mm256_fmadd_ps _mm256_fnmadd_ps _mm256_and_ps;
        __m256d of f64: _mm256_set1_pd _mm256_add_pd _mm256_sub_pd _mm256_mul_pd _mm256_fmadd_pd _mm256_fnmadd_pd _mm256_and_pd;
        __m512 of f32: _mm512_set1_ps _mm512_add_ps _mm512_sub_ps _mm512_mul_ps _mm512_fmadd_ps _mm512_fnmadd_ps _mm512_and_ps;
        __m512d of f64: _mm512_set1_pd _mm512_add_pd _mm512_sub_pd _mm512_mul_pd _mm512_fmadd_pd _mm512_fnmadd_pd _mm512_and_pd;
    }

    impl Lane for f32 {
        type Narrow = [f32; 4];
        type Medium = __m256;
        type Wide = __m512;
    }

    impl Lane for f64 {
        type Narrow = [f64; 2];
        type Medium = __m256d;
        type Wide = __m512d;
    }
}
