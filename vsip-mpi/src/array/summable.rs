//! The types in which partial sums travel.

use vsip::{
    Array, Axis, Complex, Dimension, Field, Ix1, Number, Operand, Result, Scalar, Vector, f16,
};

/// Every [`Number`]. Partial sums of floats travel as `f64`, so that a sum is rounded once, as it is on one device.
pub trait Summable: Number {
    #[doc(hidden)]
    type Wide: Number<Sum = Self::Wide>;
    #[doc(hidden)]
    fn widen<D: Dimension>(array: &Array<Self, D>) -> Array<Self::Wide, D>;
    #[doc(hidden)]
    fn narrow<D: Dimension>(array: &Array<Self::Wide, D>) -> Array<Self::Sum, D>;
    /// Whether each partial product is a normal number, and so has lost nothing. Integers give `None`.
    #[doc(hidden)]
    fn are_normal<D: Dimension>(array: &Array<Self::Wide, D>) -> Option<Array<bool, D>>;
    /// A partial dot product, whose terms are of this type.
    #[doc(hidden)]
    fn dot<T: Number>(
        left: &Vector<T>,
        right: impl Operand<T, Ix1, Elem = Self, Dim = Ix1>,
    ) -> Result<Scalar<Self::Wide>>;
}

macro_rules! summable {
    ($($Type:ty),+ => $Wide:ty, $are_normal:expr, |$left:ident, $right:ident| $dot:expr) => {$(
        impl Summable for $Type {
            type Wide = $Wide;

            fn widen<D: Dimension>(array: &Array<Self, D>) -> Array<$Wide, D> {
                array.cast()
            }

            fn narrow<D: Dimension>(array: &Array<$Wide, D>) -> Array<Self::Sum, D> {
                array.cast()
            }

            fn are_normal<D: Dimension>(array: &Array<$Wide, D>) -> Option<Array<bool, D>> {
                $are_normal(array)
            }

            fn dot<T: Number>(
                $left: &Vector<T>,
                $right: impl Operand<T, Ix1, Elem = Self, Dim = Ix1>,
            ) -> Result<Scalar<$Wide>> {
                $dot
            }
        }
    )+};
}

summable! {
    i8, i16, i32, i64, u8, u16, u32, u64, usize => <Self as Number>::Sum,
    |_| None, |left, right| left.try_dot_axis(Axis(0), right)
}
summable! {
    f16, f32, f64 => f64,
    are_normal, |left, right| Ok(Self::widen(&left.try_mul(right)?).sum())
}
summable! {
    Complex<f32>, Complex<f64> => Complex<f64>,
    are_normal, |left, right| Ok(Self::widen(&left.try_mul(right)?).sum())
}

fn are_normal<T: Field<Part = f64>, D: Dimension>(array: &Array<T, D>) -> Option<Array<bool, D>> {
    Some(array.abs().ge(f64::MIN_POSITIVE) & array.is_finite())
}
