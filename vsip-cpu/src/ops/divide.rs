//! Integer division, for which processors have no vector instruction.

use std::marker::PhantomData;

use vsip_core::op::Op;
use vsip_core::{DType, match_class};

use super::elementwise::{self, Body, Elementwise, Operands, Uniformity};
use crate::level::{Level, Routine};

/// The [`Uniformity`] of a divisor.
const DIVISOR: Uniformity = 0b10;

/// A quicker loop than the table's for a quotient or a remainder, if there is one.
pub fn body(op: Op, on: DType, uniform: Uniformity, level: Level) -> Option<Body> {
    let by_constant = |run| Body { run, scalars: DIVISOR };
    match (op, uniform) {
        (Op::Div, DIVISOR) => {
            match_class!(int, on, T => by_constant(level.compile::<ByConstant<T, false>>()))
        }
        (Op::Rem, DIVISOR) => {
            match_class!(int, on, T => by_constant(level.compile::<ByConstant<T, true>>()))
        }
        (Op::Div, _) if on == DType::I32 => Some(elementwise::body::<Quotient>(level, uniform)),
        _ => None,
    }
}

/// The table's `i32` division. That of `f64` is exact enough.
struct Quotient;

impl Elementwise for Quotient {
    type Inputs = (i32, i32);
    type Output = i32;
    const TAKES_SCALARS: bool = false;

    #[inline(always)]
    fn apply((x, y): (i32, i32)) -> i32 {
        // Dividing by 0 gives 0 and by -1 may wrap, and multiplying does the same.
        let (x, y) = if y == 0 || y == -1 { (x.wrapping_mul(y), 1) } else { (x, y) };
        // SAFETY: for any other divisor the quotient is finite, and in the range of `i32`.
        unsafe { (f64::from(x) / f64::from(y)).to_int_unchecked() }
    }
}

trait Divisor: Copy {
    /// A function that gives the table's quotient and remainder by this number.
    fn divider(self) -> impl Fn(Self) -> [Self; 2];
}

macro_rules! divisors {
    ($($unsigned:ident $signed:ident $double:ident),+) => {$(
        /// Granlund and Montgomery's multiplication by a reciprocal.
        impl Divisor for $unsigned {
            #[inline(always)]
            fn divider(self) -> impl Fn(Self) -> [Self; 2] {
                let (divisor, mask) = if self == 0 { (1, 0) } else { (self, Self::MAX) };
                let bits = Self::BITS - (divisor - 1).leading_zeros();
                let excess = (1 << bits) - $double::from(divisor);
                let factor = ((excess << Self::BITS) / $double::from(divisor) + 1) as Self;
                let (first, second) = (bits.min(1), bits.saturating_sub(1));
                move |x| {
                    let high = (($double::from(x) * $double::from(factor)) >> Self::BITS) as Self;
                    let quotient = (high + ((x - high) >> first)) >> second;
                    [quotient & mask, (x - quotient * divisor) & mask]
                }
            }
        }

        impl Divisor for $signed {
            #[inline(always)]
            fn divider(self) -> impl Fn(Self) -> [Self; 2] {
                let of_magnitudes = self.unsigned_abs().divider();
                move |x| {
                    let [quotient, remainder] = of_magnitudes(x.unsigned_abs());
                    let with_sign = |magnitude: $unsigned, like: Self| match like < 0 {
                        true => magnitude.cast_signed().wrapping_neg(),
                        false => magnitude.cast_signed(),
                    };
                    [with_sign(quotient, x ^ self), with_sign(remainder, x)]
                }
            }
        }
    )+};
}

divisors!(u8 i8 u16, u16 i16 u32, u32 i32 u64, u64 i64 u128);

struct ByConstant<T, const IS_REMAINDER: bool>(PhantomData<T>);

impl<T: Divisor, const IS_REMAINDER: bool> Routine for ByConstant<T, IS_REMAINDER> {
    type Arguments = Operands;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Operands { target, sources, len }: Operands) {
        // SAFETY: the first source and the target have `len` elements, and the second source has one.
        unsafe {
            let divide = sources[1].cast::<T>().read().divider();
            for index in 0..len {
                let both = divide(*sources[0].cast::<T>().add(index));
                *target.cast::<T>().add(index) = both[usize::from(IS_REMAINDER)];
            }
        }
    }
}
