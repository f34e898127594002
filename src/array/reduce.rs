//! Reductions. Each is lazy, and the expressions before and after it are fused into its kernel.

use std::borrow::Borrow;

use ndarray::{Axis, Dimension};
use vsip_core::operations::Reduction;
use vsip_core::operations::arithmetic::{dot, dot_axis, sad};

use super::{Array, HasAxes, Operand, Scalar, Vector};
use crate::private::Private;
use crate::{Element, Field, Number, Promote, Real, Result, or_panic};

/// A reduction of the whole array and of one axis, with `try_` forms for those that can fail.
macro_rules! reduction {
    (
        $(#[doc = $doc:literal])+
        impl[$($T:ident: $class:ident)?] $Elem:ty => $Out:ty:
        $whole:ident $(/ $try_whole:ident)?, $along:ident / $try_along:ident
        ($($argument:ident: $Argument:ty)?) = $reduction:expr
    ) => {
        impl<D: Dimension, $($T: Element)?> Array<$Elem, D> {
            $(#[doc = $doc])+
            #[track_caller]
            pub fn $whole(&self $(, $argument: $Argument)?) -> Scalar<$Out> where $($T: $class)? {
                Array::wrap(or_panic(self.node.reduce($reduction, None)))
            }
            $(
                #[doc = concat!("[`", stringify!($whole), "`](Self::", stringify!($whole), "), returning the error.")]
                pub fn $try_whole(&self) -> Result<Scalar<$Out>> where $Elem: Real {
                    self.node.reduce($reduction, None).map(Array::wrap)
                }
            )?
        }

        impl<D: HasAxes, $($T: Element)?> Array<$Elem, D> {
            #[doc = concat!("[`", stringify!($whole), "`](Self::", stringify!($whole), ") along one axis, which it removes.")]
            #[track_caller]
            pub fn $along(&self, axis: Axis $(, $argument: $Argument)?) -> Array<$Out, D::Smaller> where $($T: $class)? {
                or_panic(self.$try_along(axis $(, $argument)?))
            }

            #[doc = concat!("[`", stringify!($along), "`](Self::", stringify!($along), "), returning the error.")]
            pub fn $try_along(&self, axis: Axis $(, $argument: $Argument)?) -> Result<Array<$Out, D::Smaller>> where $($T: $class)? {
                self.node.reduce($reduction, Some(axis.0)).map(Array::wrap)
            }
        }
    };
}

reduction! {
    /// The sum, 0 if there are no elements. Floats are added in `f64` and rounded once. Integers are added
    /// in 64 bits, and give an `i64` or a `u64`.
    impl[T: Number] T => <T as Number>::Sum: sum, sum_axis / try_sum_axis() = Reduction::Sum
}
reduction! {
    /// The product, 1 if there are no elements. Floats are multiplied in `f64`, and only the result can overflow or
    /// underflow. Integers are multiplied in 64 bits, and give an `i64` or a `u64`.
    impl[T: Number] T => <T as Number>::Sum: product, product_axis / try_product_axis() = Reduction::Product
}
reduction! {
    /// The mean, NaN if there are no elements.
    impl[T: Field] T => T: mean, mean_axis / try_mean_axis() = Reduction::Mean
}
reduction! {
    /// The sum of squared distances from the mean, over the count less `ddof`: 0 for a population, 1 for
    /// a sample. NaN if that leaves nothing. It takes one pass, and a large mean does it no harm.
    impl[T: Field] T => T::Real: variance, variance_axis / try_variance_axis(ddof: usize) = Reduction::Variance(ddof)
}
reduction! {
    /// The least element, or NaN if there is one. Having no elements is an error. For the lesser of
    /// two operands, see [`minimum`](Self::minimum).
    impl[T: Real] T => T: min / try_min, min_axis / try_min_axis() = Reduction::Min
}
reduction! {
    /// The greatest element, or NaN if there is one. Having no elements is an error. For the greater
    /// of two operands, see [`maximum`](Self::maximum).
    impl[T: Real] T => T: max / try_max, max_axis / try_max_axis() = Reduction::Max
}
reduction! {
    /// The row-major position of the first NaN, or else of the first least element. Having no elements
    /// is an error.
    impl[T: Real] T => usize: argmin / try_argmin, argmin_axis / try_argmin_axis() = Reduction::ArgMin
}
reduction! {
    /// The row-major position of the first NaN, or else of the first greatest element. Having no
    /// elements is an error.
    impl[T: Real] T => usize: argmax / try_argmax, argmax_axis / try_argmax_axis() = Reduction::ArgMax
}
reduction! {
    /// Whether some element is true.
    impl[] bool => bool: any, any_axis / try_any_axis() = Reduction::Any
}
reduction! {
    /// Whether no element is false.
    impl[] bool => bool: all, all_axis / try_all_axis() = Reduction::All
}
reduction! {
    /// The number of true elements.
    impl[] bool => usize: count, count_axis / try_count_axis() = Reduction::Count
}

/// The type of a sum of products of `T` and `U`.
type Dot<T, U> = <<T as Promote<U>>::Output as Number>::Sum;

impl<T: Number> Vector<T> {
    /// The sum of products with a vector of the same length. Integers are widened to 64 bits before they are
    /// multiplied. Neither side is conjugated: write `a.dot(b.conj())` for that.
    #[track_caller]
    pub fn dot<U: Number>(&self, other: impl Borrow<Vector<U>>) -> Scalar<Dot<T, U>>
    where
        T: Promote<U, Output: Number>,
    {
        or_panic(self.try_dot(other))
    }

    /// [`dot`](Self::dot), returning the error.
    pub fn try_dot<U: Number>(&self, other: impl Borrow<Vector<U>>) -> Result<Scalar<Dot<T, U>>>
    where
        T: Promote<U, Output: Number>,
    {
        dot(&self.node, &other.borrow().node).map(Array::wrap)
    }
}

impl<T: Number, D: Dimension> Array<T, D> {
    /// The sums of products along `axis` of the shape that both sides broadcast to.
    #[track_caller]
    pub fn dot_axis<R: Operand<T, D, Elem: Number>>(
        &self,
        axis: Axis,
        other: R,
    ) -> Array<<R::Elem as Number>::Sum, Reduced<R::Dim>> {
        or_panic(self.try_dot_axis(axis, other))
    }

    /// [`dot_axis`](Self::dot_axis), returning the error.
    #[allow(clippy::type_complexity)]
    pub fn try_dot_axis<R: Operand<T, D, Elem: Number>>(
        &self,
        axis: Axis,
        other: R,
    ) -> Result<Array<<R::Elem as Number>::Sum, Reduced<R::Dim>>> {
        let other = other.into_argument(Private).into_node(&self.node);
        dot_axis(&self.node, &other, axis.0).map(Array::wrap)
    }
}

/// A rank with one axis removed.
type Reduced<D> = <D as Dimension>::Smaller;

impl<T: Real, D: Dimension> Array<T, D> {
    /// The sum of absolute differences. Integers give a `u64`, and nothing wraps on the way.
    #[track_caller]
    pub fn sad(&self, other: impl Operand<T, D, Elem = T>) -> Scalar<T::Total> {
        or_panic(self.try_sad(other))
    }

    /// [`sad`](Self::sad), returning the error.
    pub fn try_sad(&self, other: impl Operand<T, D, Elem = T>) -> Result<Scalar<T::Total>> {
        sad(&self.node, &self.node_like(other), None).map(Array::wrap)
    }

    /// [`sad`](Self::sad) along `axis` of the shape that both sides broadcast to.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let costs = Vector::from([5_u8, 1, 4, 2, 8]).frames(2, 1).sad_axis(Axis(1), Vector::from([4, 2]));
    /// assert_eq!(costs.to_vec()?, [2, 5, 0, 8]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn sad_axis<R: Operand<T, D, Elem = T>>(
        &self,
        axis: Axis,
        other: R,
    ) -> Array<T::Total, Reduced<R::Dim>> {
        or_panic(self.try_sad_axis(axis, other))
    }

    /// [`sad_axis`](Self::sad_axis), returning the error.
    pub fn try_sad_axis<R: Operand<T, D, Elem = T>>(
        &self,
        axis: Axis,
        other: R,
    ) -> Result<Array<T::Total, Reduced<R::Dim>>> {
        sad(&self.node, &self.node_like(other), Some(axis.0)).map(Array::wrap)
    }
}
