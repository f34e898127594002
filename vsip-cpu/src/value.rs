//! The table of operations on single elements, for code that builds no graph. Each has the bits that an
//! array's element has on this backend.
#![allow(non_local_definitions, reason = "a class of types exists only as an expression")]

use std::borrow::Borrow;
use std::marker::PhantomData;
use std::ops;

use libm::Libm;
use vsip_core::{Complex, DType, Element, complex_formulas, match_class, op_table, role_type};

use crate::math;
pub use crate::primitive::{SHORT_SUM, short_sum};

/// One element, with a method for each row of the table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Value<T> {
    /// The element.
    pub element: T,
    /// Roughly the additions that it took. The compiler knows that, so counting costs nothing.
    pub cost: usize,
}

impl<T> Value<T> {
    /// One that took no work.
    #[inline(always)]
    pub fn new(element: T) -> Self {
        Self { element, cost: 0 }
    }
}

macro_rules! arm {
    ($cost:literal, ($($name:ident: $role:ident),+), [formula($formula:expr)]) => {{
        #[allow(dead_code, non_camel_case_types, reason = "formulas name it as a module")]
        type complex = Formulas<<T as Element>::Real>;
        $formula
    }};
    ($cost:literal, ($($name:ident: $role:ident),+), [each($value:expr), $cuda:literal]) => {{
        let cost = $cost $(+ $name.cost)+;
        $(let $name = $name.element;)+
        Value { element: $value, cost }
    }};
    ($cost:literal, $operands:tt, [partial($quick:expr, $slow:expr), $cuda:literal]) => {
        arm!($cost, $operands, [each(Some($quick).filter(|quick| !quick.is_nan()).unwrap_or_else(|| $slow)), $cuda])
    };
}

macro_rules! implement {
    ($op:ident, $cost:literal, $class:ident, ($($name:ident: $role:ident),+) -> $result:ident, $body:tt) => {
        const _: Option<()> = match_class!($class, DType::Bool, T => {
            impl rows::$op for T {
                #[inline(always)]
                #[allow(clippy::useless_conversion, clippy::unnecessary_cast, reason = "it serves both precisions")]
                fn apply($($name: Value<role_type!(T, $role)>),+) -> Value<role_type!(T, $result)> {
                    arm!($cost, ($($name: $role),+), $body)
                }
            }
        });
    };
}

macro_rules! declare {
    ($doc:literal, $op:ident, ($($name:ident: $role:ident),+) -> $result:ident) => {
        #[doc = $doc]
        pub trait $op: Element {
            #[doc = $doc]
            fn apply($($name: Value<role_type!(Self, $role)>),+) -> Value<role_type!(Self, $result)>;
        }
    };
}

/// Only a row whose first operand is a `T` has a method.
macro_rules! method {
    ($doc:literal, $op:ident $method:ident, ($first:ident: T $(, $name:ident: $role:ident)*) -> $result:ident) => {
        impl<T: rows::$op> Value<T> {
            #[doc = $doc]
            #[inline(always)]
            #[allow(clippy::should_implement_trait, reason = "each row has a method of its own name")]
            pub fn $method(&self $(, $name: impl Borrow<Value<role_type!(T, $role)>>)*) -> Value<role_type!(T, $result)> {
                <T as rows::$op>::apply(*self $(, *$name.borrow())*)
            }
        }
    };
    ($($other:tt)+) => {};
}

macro_rules! define_rows {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt {
            $($class:ident: $body:tt, $bound:ident $limit:tt, $reference:expr;)+
        }
    )+) => {
        /// For each row, the types that it takes.
        pub mod rows {
            use super::{Element, Value, role_type};

            $(declare!($doc, $op, $operands -> $result);)+
        }

        $(
            method!($doc, $op $name, $operands -> $result);
            $(implement!($op, $cost, $class, $operands -> $result, $body);)+
        )+
    };
}

op_table!(define_rows);

struct Formulas<F>(PhantomData<F>);

impl Formulas<f32> {
    complex_formulas!(Value<Complex<f32>>, Value<f32>);
}

impl Formulas<f64> {
    complex_formulas!(Value<Complex<f64>>, Value<f64>);
}

impl Value<bool> {
    /// `x` if this is true, and otherwise `y`.
    #[inline(always)]
    pub fn select<T: rows::Select>(
        &self,
        x: impl Borrow<Value<T>>,
        y: impl Borrow<Value<T>>,
    ) -> Value<T> {
        T::apply(*self, *x.borrow(), *y.borrow())
    }
}

macro_rules! operators {
    ($($operator:ident $name:ident $row:ident),+) => {$(
        impl<T: rows::$row> ops::$operator for Value<T> {
            type Output = Self;

            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                T::apply(self, other)
            }
        }
    )+};
}

operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Rem);
operators!(BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);

impl<T: rows::Neg> ops::Neg for Value<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        T::apply(self)
    }
}

impl<T: rows::Not> ops::Not for Value<T> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        T::apply(self)
    }
}

/// A real operand `x` beside a complex one `z`, as `Node::binary` has them.
macro_rules! mixed_operators {
    ($($operator:ident $name:ident |$x:ident, $z:ident| $real_first:expr, $complex_first:expr;)+) => {$(
        const _: Option<()> = match_class!(float, DType::Bool, F => {
            impl ops::$operator<Value<Complex<F>>> for Value<F> {
                type Output = Value<Complex<F>>;

                #[inline(always)]
                fn $name(self, $z: Self::Output) -> Self::Output {
                    let $x = self;
                    $real_first
                }
            }

            impl ops::$operator<Value<F>> for Value<Complex<F>> {
                type Output = Self;

                #[inline(always)]
                fn $name(self, $x: Value<F>) -> Self {
                    let $z = self;
                    $complex_first
                }
            }
        });
    )+};
}

mixed_operators! {
    Add add |x, z| z.add_real(x), z.add_real(x);
    Sub sub |x, z| <Complex<F> as rows::RealSub>::apply(x, z), z.sub_real(x);
    Mul mul |x, z| z.mul_real(x), z.mul_real(x);
    Div div |x, z| x.cast::<Complex<F>>() / z, z.div_real(x);
}

/// Converts as `as` does. Any number but 0 is true.
pub trait CastFrom<X> {
    /// The conversion.
    fn cast_from(x: X) -> Self;
}

macro_rules! casts {
    ($($from:ident to $to:ident: |$x:ident| $value:expr;)+) => {$(
        const _: Option<Option<()>> = match_class!($from, DType::Bool, X => match_class!($to, DType::Bool, Y => {
            impl CastFrom<X> for Y {
                #[inline(always)]
                #[allow(clippy::unnecessary_cast, reason = "it serves every pair of types")]
                fn cast_from($x: X) -> Y {
                    $value
                }
            }
        }));
    )+};
}

casts! {
    real to real: |x| x as Y;
    bool to real: |x| u8::from(x) as Y;
    ordered to bool: |x| x != X::default();
    real to complex: |x| Y::new(x as _, 0.0);
    complex to complex: |x| Y::new(x.re as _, x.im as _);
}

impl<T: Copy> Value<T> {
    /// The same in another type.
    #[inline(always)]
    pub fn cast<U: CastFrom<T>>(&self) -> Value<U> {
        Value { element: U::cast_from(self.element), cost: self.cost + 1 }
    }

    /// A fixed value of this one's type.
    #[inline(always)]
    pub fn constant(&self, value: f64) -> Self
    where
        T: CastFrom<f64>,
    {
        Self::new(T::cast_from(value))
    }
}
