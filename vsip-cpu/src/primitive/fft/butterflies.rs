//! Small forward transforms in registers, one in each SIMD lane.
//!
//! Every function needs the vector's instruction set, and pointers that are valid for all its lanes.
#![allow(unsafe_op_in_unsafe_fn, reason = "each operation has that one condition")]

use std::f64::consts::FRAC_1_SQRT_2;
use std::marker::PhantomData;

use crate::math::Float;
use crate::shuffle::block_lanes;
use crate::vector::Vector;

/// The largest butterfly. With AVX-512 it just fills the registers.
pub const MAX_RADIX: usize = 16;

/// Repeats `$body` with a constant `$k` from 0 up to `$count`. The compiler would leave so long a loop rolled,
/// and its vectors in memory.
macro_rules! unrolled {
    ($k:ident in ..$count:expr => $body:expr) => {
        unrolled!(@ $k, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@ $k:ident, $count:expr, $body:expr, $($value:literal)+) => {{$(
        if const { $value < $count } {
            let $k: usize = $value;
            $body;
        }
    )+}};
}
pub(super) use unrolled;

/// A complex number in each lane, with the parts in separate vectors so that arithmetic needs no shuffles.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Points<T, V> {
    pub re: V,
    pub im: V,
    part: PhantomData<T>,
}

impl<T: Float, V: Vector<T>> Points<T, V> {
    #[inline(always)]
    pub fn new(re: V, im: V) -> Self {
        Self { re, im, part: PhantomData }
    }

    #[inline(always)]
    pub unsafe fn splat([re, im]: [T; 2]) -> Self {
        Self::new(V::splat(re), V::splat(im))
    }

    #[inline(always)]
    unsafe fn constant(re: f64, im: f64) -> Self {
        Self::splat([T::of(re), T::of(im)])
    }

    /// An array to be filled.
    #[inline(always)]
    pub unsafe fn zeros() -> [Self; MAX_RADIX] {
        [Self::constant(0.0, 0.0); MAX_RADIX]
    }

    /// Reads consecutive complex numbers, in the [order](crate::shuffle::pair_in_lane) that is quickest.
    #[inline(always)]
    pub unsafe fn load(source: *const [T; 2]) -> Self {
        let [re, im] = V::deinterleave_in_blocks(source.cast::<[V; 2]>().read_unaligned());
        Self::new(re, im)
    }

    #[inline(always)]
    pub unsafe fn store(self, target: *mut [T; 2]) {
        target.cast::<[V; 2]>().write_unaligned(V::interleave_in_blocks([self.re, self.im]));
    }

    /// Exchanges the parts. Doing so on both sides of a forward transform makes it an inverse.
    #[inline(always)]
    pub fn swapped_if(self, swaps: bool) -> Self {
        if swaps { Self::new(self.im, self.re) } else { self }
    }

    #[inline(always)]
    pub unsafe fn reversed(self) -> Self {
        Self::new(self.re.reversed(), self.im.reversed())
    }

    #[inline(always)]
    pub unsafe fn times(self, other: Self) -> Self {
        Self::new(
            self.im.deduct(other.im, self.re.times(other.re)),
            self.im.accumulate(other.re, self.re.times(other.im)),
        )
    }

    /// With each product rounded, as in a stage.
    #[inline(always)]
    pub unsafe fn times_unfused(self, other: Self) -> Self {
        Self::new(
            self.re.times(other.re).minus(self.im.times(other.im)),
            self.re.times(other.im).plus(self.im.times(other.re)),
        )
    }

    /// `[self + other, self - other]`
    #[inline(always)]
    unsafe fn plus_minus(self, other: Self) -> [Self; 2] {
        [
            Self::new(self.re.plus(other.re), self.im.plus(other.im)),
            Self::new(self.re.minus(other.re), self.im.minus(other.im)),
        ]
    }

    /// `[self - j other, self + j other]`
    #[inline(always)]
    unsafe fn minus_plus_j(self, other: Self) -> [Self; 2] {
        [
            Self::new(self.re.plus(other.im), self.im.minus(other.re)),
            Self::new(self.re.minus(other.im), self.im.plus(other.re)),
        ]
    }

    /// `self + other * factor`
    #[inline(always)]
    unsafe fn plus_scaled(self, other: Self, factor: f64) -> Self {
        let factor = V::splat(T::of(factor));
        Self::new(other.re.accumulate(factor, self.re), other.im.accumulate(factor, self.im))
    }

    #[inline(always)]
    unsafe fn scaled(self, factor: f64) -> Self {
        self.times_real(T::of(factor))
    }

    #[inline(always)]
    pub unsafe fn times_real(self, factor: T) -> Self {
        let factor = V::splat(factor);
        Self::new(self.re.times(factor), self.im.times(factor))
    }

    /// Times `exp(-2πj / 8)`.
    #[inline(always)]
    unsafe fn turned_an_eighth(self) -> Self {
        Self::new(self.re.plus(self.im), self.im.minus(self.re)).scaled(FRAC_1_SQRT_2)
    }

    #[inline(always)]
    unsafe fn radix_3([a, b, c]: [Self; 3]) -> [Self; 3] {
        const SIN_60: f64 = 0.8660254037844386;
        let [sum, difference] = b.plus_minus(c);
        let [first, second] = a.plus_scaled(sum, -0.5).minus_plus_j(difference.scaled(SIN_60));
        [a.plus_minus(sum)[0], first, second]
    }

    #[inline(always)]
    unsafe fn radix_4([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        Self::finish_radix_4(a.plus_minus(c), b.plus_minus(d))
    }

    /// From the sum and the difference of inputs 0 and 2, and of inputs 1 and 3.
    #[inline(always)]
    unsafe fn finish_radix_4(even: [Self; 2], odd: [Self; 2]) -> [Self; 4] {
        let ([y0, y2], [y1, y3]) = (even[0].plus_minus(odd[0]), even[1].minus_plus_j(odd[1]));
        [y0, y1, y2, y3]
    }

    #[inline(always)]
    unsafe fn radix_5([a, b, c, d, e]: [Self; 5]) -> [Self; 5] {
        const COS: [f64; 2] = [0.30901699437494745, -0.8090169943749475];
        const SIN: [f64; 2] = [0.9510565162951535, 0.5877852522924731];
        let ([outer, outer_gap], [inner, inner_gap]) = (b.plus_minus(e), c.plus_minus(d));
        let [y1, y4] = (a.plus_scaled(outer, COS[0]).plus_scaled(inner, COS[1]))
            .minus_plus_j(outer_gap.scaled(SIN[0]).plus_scaled(inner_gap, SIN[1]));
        let [y2, y3] = (a.plus_scaled(outer, COS[1]).plus_scaled(inner, COS[0]))
            .minus_plus_j(outer_gap.scaled(SIN[1]).plus_scaled(inner_gap, -SIN[0]));
        [a.plus_minus(outer.plus_minus(inner)[0])[0], y1, y2, y3, y4]
    }

    /// Two transforms of four, and a pass of radix 2.
    #[inline(always)]
    unsafe fn radix_8(x: [Self; 8]) -> [Self; 8] {
        let even = Self::radix_4([x[0], x[2], x[4], x[6]]);
        let odd = Self::radix_4([x[1], x[3], x[5], x[7]]);
        let [y0, y4] = even[0].plus_minus(odd[0]);
        let [y1, y5] = even[1].plus_minus(odd[1].turned_an_eighth());
        let [y2, y6] = even[2].minus_plus_j(odd[2]);
        let [y3, y7] = even[3].minus_plus_j(odd[3].turned_an_eighth());
        [y0, y1, y2, y3, y4, y5, y6, y7]
    }

    /// Two passes of radix 4. Factors of `-j` between them go into the sums.
    #[inline(always)]
    unsafe fn radix_16(x: [Self; 16]) -> [Self; 16] {
        const COS: f64 = 0.9238795325112867;
        const SIN: f64 = 0.3826834323650898;
        let (w1, w3) = (Self::constant(COS, -SIN), Self::constant(SIN, -COS));
        let a = Self::radix_4([x[0], x[4], x[8], x[12]]);
        let b = Self::radix_4([x[1], x[5], x[9], x[13]]);
        let c = Self::radix_4([x[2], x[6], x[10], x[14]]);
        let d = Self::radix_4([x[3], x[7], x[11], x[15]]);
        let [y0, y4, y8, y12] = Self::radix_4([a[0], b[0], c[0], d[0]]);
        let [y1, y5, y9, y13] =
            Self::radix_4([a[1], b[1].times(w1), c[1].turned_an_eighth(), d[1].times(w3)]);
        let [y2, y6, y10, y14] = Self::finish_radix_4(
            a[2].minus_plus_j(c[2]),
            b[2].turned_an_eighth().minus_plus_j(d[2].turned_an_eighth()),
        );
        let [y3, y7, y11, y15] = Self::finish_radix_4(
            a[3].minus_plus_j(c[3].turned_an_eighth()),
            b[3].times(w3).plus_minus(d[3].times(Self::constant(-COS, SIN))),
        );
        [y0, y1, y2, y3, y4, y5, y6, y7, y8, y9, y10, y11, y12, y13, y14, y15]
    }

    /// Exchanges the lanes with the first `LANES` of `x`. Each round moves one bit of the indices.
    #[inline(always)]
    pub unsafe fn transpose<const LANES: usize>(x: &mut [Self; MAX_RADIX]) {
        macro_rules! round {
            ($bit:expr, $shuffle:ident) => {
                unrolled!(k in ..LANES => if k & $bit == 0 {
                    let (low, high) = (x[k], x[k | $bit]);
                    let (re, im) = (V::$shuffle([low.re, high.re]), V::$shuffle([low.im, high.im]));
                    (x[k], x[k | $bit]) = (Self::new(re[0], im[0]), Self::new(re[1], im[1]));
                })
            };
        }
        let block = const { block_lanes::<T, V>() };
        unrolled!(r in ..block_lanes::<T, V>().ilog2() => round!(block >> (r + 1), interleave_in_blocks));
        unrolled!(r in ..(LANES / block_lanes::<T, V>()).ilog2() => round!(block << r, deinterleave_blocks));
    }

    /// Transforms the first `RADIX` of `x`.
    #[inline(always)]
    pub unsafe fn butterfly<const RADIX: usize>(x: &mut [Self; MAX_RADIX]) {
        macro_rules! by {
            ($radix:literal, $butterfly:ident) => {
                if const { RADIX == $radix } {
                    let first = x.first_chunk_mut::<$radix>().expect("no radix is larger");
                    *first = Self::$butterfly(*first);
                }
            };
        }
        if const { RADIX == 2 } {
            [x[0], x[1]] = x[0].plus_minus(x[1]);
        }
        by!(3, radix_3);
        by!(4, radix_4);
        by!(5, radix_5);
        by!(8, radix_8);
        by!(16, radix_16);
    }
}
