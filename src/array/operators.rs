//! Operators, on owned and borrowed arrays and single elements, with their `try_` forms.

use std::ops;

use half::f16;
use ndarray::Dimension;
use num_complex::Complex;
use vsip_core::graph::Node;
use vsip_core::op::Op;
use vsip_core::operations::arithmetic::update;

use super::operand::sealed::IntoArgument;
use super::{Array, Operand, PartMut, Value};
use crate::private::Private;
use crate::{Bits, Element, Integer, Number, Real, Result, or_panic};

/// One operator. `$same` holds the result to the array's own type, for those that complex numbers lack.
macro_rules! operator {
    (
        $symbol:literal, $op:ident, $class:ident $(<$same:ident>)?,
        $Trait:ident::$name:ident, $try_name:ident,
        $Assign:ident::$assign:ident, $try_assign:ident,
        left $scalars:tt
    ) => {
        impl<T: $class, D: Dimension> Array<T, D> {
            #[doc = concat!("`self ", $symbol, " other`, returning the error.")]
            #[inline]
            pub fn $try_name<R>(&self, other: R) -> Result<Array<R::Elem, R::Dim>>
            where
                R: Operand<T, D $(, $same = T)?>,
            {
                Node::binary(Op::$op, self.into_argument(Private), other.into_argument(Private)).map(Array::wrap)
            }

            #[doc = concat!("`self ", $symbol, "= other`, returning the error.")]
            pub fn $try_assign(&mut self, other: impl Operand<T, D, Elem = T, Dim = D>) -> Result<()> {
                let node = self.node_mut()?;
                *node = update(Op::$op, node, other.into_argument(Private))?;
                Ok(())
            }
        }

        // Naming `Value` lets another crate put a type of its own on the right of an array.
        impl<T: $class, D: Dimension, R: Value + Operand<T, D $(, $same = T)?>> ops::$Trait<R> for &Array<T, D> {
            type Output = Array<R::Elem, R::Dim>;
            #[inline]
            #[track_caller]
            fn $name(self, other: R) -> Self::Output {
                or_panic(self.$try_name(other))
            }
        }

        impl<T: $class, D: Dimension, R: Value + Operand<T, D $(, $same = T)?>> ops::$Trait<R> for Array<T, D> {
            type Output = Array<R::Elem, R::Dim>;
            #[inline]
            #[track_caller]
            fn $name(self, other: R) -> Self::Output {
                Array::wrap(or_panic(Node::binary(Op::$op, self.into_argument(Private), other.into_argument(Private))))
            }
        }

        impl<T: $class, D: Dimension, R: Operand<T, D, Elem = T, Dim = D>> ops::$Assign<R> for Array<T, D> {
            #[track_caller]
            fn $assign(&mut self, other: R) {
                or_panic(self.$try_assign(other))
            }
        }

        impl<T: $class, D: Dimension, R: Operand<T, D, Elem = T, Dim = D>> ops::$Assign<R> for PartMut<'_, T, D> {
            #[track_caller]
            fn $assign(&mut self, other: R) {
                let mut part = self.to_array();
                or_panic(part.$try_assign(other));
                self.assign(part);
            }
        }

        scalars_on_the_left!($op, $Trait::$name, $scalars);
    };
}

/// A single element on the left. It is tied to the array's type, so a bare literal is inferred.
macro_rules! scalars_on_the_left {
    ($op:ident, $Trait:ident::$name:ident, [$($group:ident),+]) => {
        $(scalars_on_the_left!($op, $Trait::$name, $group);)+
    };
    ($op:ident, $Trait:ident::$name:ident, integers) => {
        scalars_on_the_left!($op, $Trait::$name, [i8, i16, i32, i64, u8, u16, u32, u64, usize]);
    };
    ($op:ident, $Trait:ident::$name:ident, fields) => {
        scalars_on_the_left!($op, $Trait::$name, f16);
        scalars_on_the_left!($op, $Trait::$name, [T: Element<Real = f32>] f32, T => T);
        scalars_on_the_left!($op, $Trait::$name, [T: Element<Real = f64>] f64, T => T);
        scalars_on_the_left!($op, $Trait::$name, [T: Element<Real = f32>] Complex<f32>, T => Self);
        scalars_on_the_left!($op, $Trait::$name, [T: Element<Real = f64>] Complex<f64>, T => Self);
    };
    ($op:ident, $Trait:ident::$name:ident, $scalar:ident) => {
        scalars_on_the_left!($op, $Trait::$name, [] $scalar, $scalar => $scalar);
    };
    ($op:ident, $Trait:ident::$name:ident, [$($generics:tt)*] $scalar:ty, $Elem:ty => $Out:ty) => {
        impl<D: Dimension, $($generics)*> ops::$Trait<&Array<$Elem, D>> for $scalar {
            type Output = Array<$Out, D>;
            #[inline]
            fn $name(self, array: &Array<$Elem, D>) -> Self::Output {
                ops::$Trait::$name(self, array.clone())
            }
        }

        impl<D: Dimension, $($generics)*> ops::$Trait<Array<$Elem, D>> for $scalar {
            type Output = Array<$Out, D>;
            #[inline]
            fn $name(self, array: Array<$Elem, D>) -> Self::Output {
                Array::wrap(or_panic(Node::binary(Op::$op, self.into_argument(Private), array.into_argument(Private))))
            }
        }
    };
}

operator!("+", Add, Number, Add::add, try_add, AddAssign::add_assign, try_add_assign, left [integers, fields]);
operator!("-", Sub, Number, Sub::sub, try_sub, SubAssign::sub_assign, try_sub_assign, left [integers, fields]);
operator!("*", Mul, Number, Mul::mul, try_mul, MulAssign::mul_assign, try_mul_assign, left [integers, fields]);
operator!("/", Div, Number, Div::div, try_div, DivAssign::div_assign, try_div_assign, left [integers, fields]);
operator!("%", Rem, Real<Elem>, Rem::rem, try_rem, RemAssign::rem_assign, try_rem_assign, left [integers, f16, f32, f64]);
operator!("&", And, Bits<Elem>, BitAnd::bitand, try_bitand, BitAndAssign::bitand_assign, try_bitand_assign, left [integers, bool]);
operator!("|", Or, Bits<Elem>, BitOr::bitor, try_bitor, BitOrAssign::bitor_assign, try_bitor_assign, left [integers, bool]);
operator!("^", Xor, Bits<Elem>, BitXor::bitxor, try_bitxor, BitXorAssign::bitxor_assign, try_bitxor_assign, left [integers, bool]);
operator!(
    "<<",
    Shl,
    Integer<Elem>,
    Shl::shl,
    try_shl,
    ShlAssign::shl_assign,
    try_shl_assign,
    left[integers]
);
operator!(
    ">>",
    Shr,
    Integer<Elem>,
    Shr::shr,
    try_shr,
    ShrAssign::shr_assign,
    try_shr_assign,
    left[integers]
);

macro_rules! unary_operator {
    ($Trait:ident::$name:ident, $class:ident) => {
        impl<T: $class, D: Dimension> ops::$Trait for Array<T, D> {
            type Output = Self;
            fn $name(self) -> Self {
                Self::wrap(or_panic(Node::apply(Op::$Trait, [self.node])))
            }
        }

        impl<T: $class, D: Dimension> ops::$Trait for &Array<T, D> {
            type Output = Array<T, D>;
            fn $name(self) -> Self::Output {
                ops::$Trait::$name(self.clone())
            }
        }
    };
}

unary_operator!(Neg::neg, Number);
unary_operator!(Not::not, Bits);
