//! Elementwise operations: the table, and what can be asked of it at run time.

mod complex;
pub mod reference;
mod table;
mod term;

pub use term::{Emit, Term};

use crate::{DType, match_class, op_table};

/// A row of the table.
#[derive(Debug)]
pub struct Row {
    /// The name of its method.
    pub name: &'static str,
    /// What it computes.
    pub doc: &'static str,
    /// The name and type of each operand.
    pub operands: &'static [(&'static str, Role)],
    /// The type of the result.
    pub result: Role,
    /// Roughly how many additions it takes as long as.
    pub cost: u32,
    /// Whether the result changes only in steps, so that no gradient passes through it.
    pub is_stepped: bool,
}

/// A type in a row's signature, in terms of the row's `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `T` itself.
    Same,
    /// The type of `T`'s parts.
    Real,
    /// The complex type whose parts are `T`.
    Pair,
    /// `bool`.
    Bool,
}

impl Role {
    /// The type when `T` is `on`.
    #[inline]
    pub fn of(self, on: DType) -> DType {
        match self {
            Self::Same => on,
            Self::Real => on.real(),
            Self::Pair => on.complex(),
            Self::Bool => DType::Bool,
        }
    }
}

/// How a row is computed for one class of types.
#[derive(Clone, Copy)]
pub struct Arm {
    /// The class, as the table spells it.
    pub class: &'static str,
    /// The computation.
    pub body: Body,
    /// How far from the true value it may be.
    pub bound: Bound,
}

/// The computation of an arm.
#[derive(Clone, Copy)]
pub enum Body {
    /// Each backend has code for it.
    Native {
        /// A CUDA expression in the operands' names.
        cuda: &'static str,
    },
    /// The planner expands it into other rows.
    Formula(for<'a> fn(&[Term<'a>]) -> Term<'a>),
}

/// How far a result may be from the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Not at all: it has the bits of the plain Rust expression, NaN payloads aside.
    Exact,
    /// This many times the type's epsilon, relative to the result's magnitude or to the given scale.
    Ulps(u32, Option<&'static str>),
}

/// The Rust type that a word of a row's signature stands for, where the row's `T` is `$T`.
#[rustfmt::skip]
#[macro_export]
macro_rules! role_type {
    ($T:ident, T) => { $T };
    ($T:ident, Real) => { <$T as $crate::Element>::Real };
    ($T:ident, Pair) => { $crate::Complex<$T> };
    ($T:ident, bool) => { bool };
}

#[rustfmt::skip]
macro_rules! role {
    (T) => { Role::Same };
    (Real) => { Role::Real };
    (Pair) => { Role::Pair };
    (bool) => { Role::Bool };
}

#[rustfmt::skip]
macro_rules! is_empty {
    ([]) => { true };
    ($column:tt) => { false };
}

macro_rules! signature {
    (($($name:ident: $role:ident),+)) => { &[$((stringify!($name), role!($role))),+] };
}

macro_rules! body {
    (($($name:ident: $role:ident),+) [formula($formula:expr)]) => {
        Body::Formula(|operands| {
            let &[$($name),+] = operands else { unreachable!("the graph checks arity") };
            $formula
        })
    };
    ($operands:tt [$kind:ident $cpu:tt, $cuda:literal]) => { Body::Native { cuda: $cuda } };
}

#[rustfmt::skip]
macro_rules! bound {
    (exact()) => { Bound::Exact };
    (ulps($count:literal)) => { Bound::Ulps($count, None) };
    (ulps($count:literal, $scale:expr)) => { Bound::Ulps($count, Some(stringify!($scale))) };
}

macro_rules! define_ops {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt {
            $($class:ident: $body:tt, $bound:ident $limit:tt, $reference:expr;)+
        }
    )+) => {
        /// Names a row of the table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $(#[doc = $doc] $op,)+
        }

        static ROWS: &[Row] = &[$(Row {
            name: stringify!($name),
            doc: $doc.trim_ascii(),
            operands: signature!($operands),
            result: role!($result),
            cost: $cost,
            is_stepped: is_empty!($derivative),
        }),+];

        impl Op {
            /// Every row, in the table's order.
            pub const ALL: &[Self] = &[$(Self::$op),+];

            /// The arm for `T = on`, if the row takes that type. `f16` has the arm of `f32`, unless
            /// the result would be a pair of them.
            pub fn arm(self, on: DType) -> Option<Arm> {
                let via_f32 = on == DType::F16 && self.row().result != Role::Pair;
                let on = if via_f32 { DType::F32 } else { on };
                match self {$(
                    Self::$op => {$(
                        if match_class!($class, on, T => ()).is_some() {
                            let (body, bound) = (body!($operands $body), bound!($bound $limit));
                            return Some(Arm { class: stringify!($class), body, bound });
                        }
                    )+}
                )+}
                None
            }
        }
    };
}

op_table!(define_ops);

impl Op {
    /// The row that this names.
    #[inline]
    pub fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The row's `T`, given the operands' types.
    #[inline]
    pub fn type_of(self, operands: impl IntoIterator<Item = DType>) -> DType {
        let mut typed = self.row().operands.iter().zip(operands);
        typed.find(|((_, role), _)| *role == Role::Same).expect("each row has an operand of T").1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the trait of `vsip` with this name holds for the type.
    fn is_in(class: &str, dtype: DType) -> bool {
        match class {
            "Element" => true,
            "Number" => dtype != DType::Bool,
            "Real" => dtype.is_integer() || dtype.is_float(),
            "Integer" => dtype.is_integer(),
            "Field" => dtype.is_float() || dtype.is_complex(),
            "Float" => dtype.is_float(),
            "ComplexPart" => matches!(dtype, DType::F32 | DType::F64),
            _ => panic!("this test does not know the class {class}"),
        }
    }

    macro_rules! classes {
        ($(
            #[doc = $doc:literal]
            $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal,
            [$($class:ident $(, $try_name:ident)?)?], $derivative:tt $arms:tt
        )+) => {
            const CLASSES: &[(Op, &str)] = &[$($((Op::$op, stringify!($class)),)?)+];
        };
    }

    op_table!(classes);

    #[test]
    fn each_method_has_an_arm_for_every_type_that_it_takes() {
        for &(op, class) in CLASSES {
            for dtype in DType::ALL.into_iter().filter(|&dtype| is_in(class, dtype)) {
                assert!(
                    op.arm(dtype).is_some(),
                    "{op:?} has no arm for {dtype}, which is a {class}"
                );
            }
        }
    }
}
