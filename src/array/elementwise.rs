//! Elementwise methods: one for each row of the operation table, and casts and `select`.

use ndarray::{DimMax, Dimension};
use vsip_core::graph::Node;
use vsip_core::op::Op;
use vsip_core::operations::arithmetic::powi;
use vsip_core::{op_table, role_type};

use super::{Array, Operand, Value};
use crate::private::Private;
use crate::{CastTo, ComplexPart, Element, Field, Float, Integer, Number, Real, Result, or_panic};

// The class is a bound on each method rather than on its block, so that a misuse shows the class's advice.
macro_rules! method {
    ($doc:literal $op:ident $name:ident $operands:tt $result:ident []) => {};
    ($doc:literal $op:ident $name:ident ($x:ident: T) $result:ident [$class:ident]) => {
        impl<T: Element, D: Dimension> Array<T, D> {
            #[doc = $doc]
            pub fn $name(&self) -> Array<role_type!(T, $result), D>
            where
                T: $class,
                role_type!(T, $result): Element,
            {
                let result = Array::wrap(or_panic(Node::apply(Op::$op, [self.node.clone()])));
                // In NumPy and VSIPL++ the parts of a complex array are views of it.
                if matches!(Op::$op, Op::Re | Op::Im) { result.viewing(self) } else { result }
            }
        }
    };
    ($doc:literal $op:ident $name:ident ($x:ident: T, $y:ident: T) $result:ident [$class:ident, $try_name:ident]) => {
        method!($doc $op $name $try_name $class $result $x [$y: A after D] A);
    };
    ($doc:literal $op:ident $name:ident ($x:ident: T, $y:ident: T, $z:ident: T) $result:ident [$class:ident, $try_name:ident]) => {
        method!($doc $op $name $try_name $class $result $x [$y: A after D, $z: B after A::Dim] B);
    };
    (
        $doc:literal $op:ident $name:ident $try_name:ident $class:ident $result:ident $receiver:ident
        [$($operand:ident: $Type:ident after $Rank:ty),+] $Last:ident
    ) => {
        impl<T: Element, D: Dimension> Array<T, D> {
            #[doc = $doc]
            #[doc = concat!("\n`self` is `", stringify!($receiver), "`, and the operands broadcast together.")]
            #[track_caller]
            pub fn $name<$($Type),+>(&self, $($operand: $Type),+) -> Array<role_type!(T, $result), $Last::Dim>
            where
                T: $class,
                $($Type: Operand<T, $Rank, Elem = T>,)+
                role_type!(T, $result): Element,
            {
                or_panic(self.$try_name($($operand),+))
            }

            #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), "), returning the error.")]
            pub fn $try_name<$($Type),+>(&self, $($operand: $Type),+) -> Result<Array<role_type!(T, $result), $Last::Dim>>
            where
                T: $class,
                $($Type: Operand<T, $Rank, Elem = T>,)+
                role_type!(T, $result): Element,
            {
                self.node.apply_with(Op::$op, [$($operand.into_argument(Private)),+]).map(Array::wrap)
            }
        }
    };
}

macro_rules! methods {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt $arms:tt
    )+) => {
        $(method!($doc $op $name $operands $result $api);)+
    };
}

op_table!(methods);

impl<T: Element, D: Dimension> Array<T, D> {
    /// Converts each element as Rust's `as` does: integers wrap, and floats round to the nearest float
    /// or towards zero to an integer, saturating, with NaN as 0. Anything but zero is `true`, and
    /// conversions to and from `f16` go through `f32`.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// assert_eq!(Vector::from([-1.5_f32, 7.9, 300.0]).cast::<u8>().to_vec()?, [0, 7, 255]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn cast<U: Element>(&self) -> Array<U, D>
    where
        T: CastTo<U>,
    {
        Array::wrap(self.node.cast(U::DTYPE))
    }
}

impl<T: Number, D: Dimension> Array<T, D> {
    /// `self` to a whole power, by repeated squaring, which is far quicker than [`pow`](Self::pow). Each
    /// product rounds, and integers wrap.
    pub fn powi(&self, exponent: u32) -> Self {
        Self::wrap(or_panic(powi(&self.node, exponent)))
    }
}

/// The greatest of three ranks.
type Greatest<D, E, F> = <<D as DimMax<E>>::Output as DimMax<F>>::Output;

impl<D: Dimension> Array<bool, D> {
    /// `yes` where this mask is true, and `no` elsewhere. Both are computed everywhere.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Vector::from([-1.0_f32, 2.0, -3.0]);
    /// assert_eq!(x.gt(0.0).select(&x, 0.0).to_vec()?, [0.0, 2.0, 0.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "where")]
    #[track_caller]
    pub fn select<A, B>(&self, yes: A, no: B) -> Array<A::Item, Greatest<D, A::Rank, B::Rank>>
    where
        A: Value,
        B: Value<Item = A::Item>,
        D: DimMax<A::Rank, Output: DimMax<B::Rank>>,
    {
        or_panic(self.try_select(yes, no))
    }

    /// [`select`](Self::select), returning the error.
    #[allow(clippy::type_complexity)]
    pub fn try_select<A, B>(
        &self,
        yes: A,
        no: B,
    ) -> Result<Array<A::Item, Greatest<D, A::Rank, B::Rank>>>
    where
        A: Value,
        B: Value<Item = A::Item>,
        D: DimMax<A::Rank, Output: DimMax<B::Rank>>,
    {
        let [yes, no] = [yes.into_argument(Private), no.into_argument(Private)]
            .map(|arm| arm.into_node(&self.node));
        let operands = [self.node.clone(), yes, no];
        Node::apply(Op::Select, operands).map(Array::wrap)
    }
}

/// Calls the macro `$callback` for each elementwise method of [`Array`], so that a type that wraps an array can
/// have them all, later ones included. Each call is one of
///
/// ```text
/// "doc" name() -> Result where Class
/// "doc" name / try_name(y) -> Result where Class
/// "doc" name / try_name(y, z) -> Result where Class
/// ```
///
/// `Class` is the trait of this crate that the element type needs. `Result` is `T` for that type, `Real` for its
/// [parts](Element::Real), `Pair` for the complex type over it, or `bool`.
///
/// ```
/// let mut names = Vec::new();
/// macro_rules! list {
///     ($doc:literal $name:ident $($rest:tt)+) => { names.push(stringify!($name)); };
/// }
/// vsip::for_each_elementwise_method!(list);
/// assert!(names.contains(&"atan2"));
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! for_each_elementwise_method {
    ($callback:ident) => { $crate::__op_table!($crate::for_each_elementwise_method, [$callback]); };
    ([$callback:ident] $(
        #[doc = $doc:literal]
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt $arms:tt
    )+) => {
        $($crate::for_each_elementwise_method!($callback $doc $name $operands $result $api);)+
    };
    ($callback:ident $doc:literal $name:ident $operands:tt $result:ident []) => {};
    (
        $callback:ident $doc:literal $name:ident ($x:ident: T $(, $others:ident: T)*) $result:ident
        [$class:ident $(, $try_name:ident)?]
    ) => {
        $callback!($doc $name $(/ $try_name)? ($($others),*) -> $result where $class);
    };
}
