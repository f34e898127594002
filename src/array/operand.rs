//! What can stand beside an array in an operation.

use ndarray::{DimMax, Dimension, Ix0};
use num_complex::Complex;
use vsip_core::Literal;
use vsip_core::graph::Node;
use vsip_core::operations::Argument;

use super::Array;
use crate::private::Private;
use crate::{ComplexPart, Element, Promote};

/// An array, a reference to one, or a single element.
#[diagnostic::on_unimplemented(message = "`{Self}` is neither an array nor an element of one")]
pub trait Value: sealed::IntoArgument {
    /// Its element type.
    type Item: Element;
    /// Its rank.
    type Rank: Dimension;

    /// It as an array. A single element becomes a [`Scalar`](crate::Scalar) on the default device.
    fn into_array(self) -> Array<Self::Item, Self::Rank>;
}

pub(super) mod sealed {
    use super::{Argument, Private};

    pub trait IntoArgument {
        fn into_argument(self, _: Private) -> Argument;
    }
}

impl<T: Element> sealed::IntoArgument for T {
    #[inline]
    fn into_argument(self, _: Private) -> Argument {
        Argument::Scalar(Literal::new(self))
    }
}

impl<T, D> sealed::IntoArgument for Array<T, D> {
    #[inline]
    fn into_argument(self, _: Private) -> Argument {
        Argument::Node(self.node)
    }
}

impl<T, D> sealed::IntoArgument for &Array<T, D> {
    #[inline]
    fn into_argument(self, _: Private) -> Argument {
        Argument::Node(self.node.clone())
    }
}

impl<T: Element> Value for T {
    type Item = T;
    type Rank = Ix0;

    fn into_array(self) -> Array<T, Ix0> {
        Array::new(self)
    }
}

impl<T: Element, D: Dimension> Value for Array<T, D> {
    type Item = T;
    type Rank = D;

    fn into_array(self) -> Self {
        self
    }
}

impl<T: Element, D: Dimension> Value for &Array<T, D> {
    type Item = T;
    type Rank = D;

    fn into_array(self) -> Array<T, D> {
        self.clone()
    }
}

/// A [`Value`] that combines with an `Array<T, D>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be combined with an array of `{T}`",
    note = "both sides need one element type, or a float and its complex form: convert with `cast`"
)]
pub trait Operand<T, D>: Value {
    /// The element type of the result: complex if either side is.
    type Elem: Element;
    /// The rank of the result: the greater of the two.
    type Dim: Dimension;
}

// Single elements have an impl for each pairing rather than one over `Promote`, so that a bare literal
// has just one candidate and takes the array's precision.
impl<T: Element, D: Dimension> Operand<T, D> for T {
    type Elem = T;
    type Dim = D;
}

impl<F: ComplexPart, D: Dimension> Operand<Complex<F>, D> for F
where
    Complex<F>: Element,
{
    type Elem = Complex<F>;
    type Dim = D;
}

impl<F: ComplexPart, D: Dimension> Operand<F, D> for Complex<F>
where
    Complex<F>: Element,
{
    type Elem = Complex<F>;
    type Dim = D;
}

impl<T: Promote<U>, D: DimMax<E>, U: Element, E: Dimension> Operand<T, D> for Array<U, E> {
    type Elem = T::Output;
    type Dim = D::Output;
}

impl<T: Promote<U>, D: DimMax<E>, U: Element, E: Dimension> Operand<T, D> for &Array<U, E> {
    type Elem = T::Output;
    type Dim = D::Output;
}

impl<T: Element, D: Dimension> Array<T, D> {
    /// `value` as a node of this array's type, which may make a real value complex.
    pub(super) fn node_like(&self, value: impl Value) -> Node {
        value.into_argument(Private).into_node(&self.node).cast(T::DTYPE)
    }
}
