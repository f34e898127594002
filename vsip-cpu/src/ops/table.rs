//! A loop for each native arm of the operation table.

use libm::Libm;
use vsip_core::op::Op;
use vsip_core::{Complex, DType, Element, match_class, op_table, role_type};

use super::divide;
use super::elementwise::{self, Body, Elementwise, Partial, Uniformity};
use crate::level::Level;
use crate::math;

/// Scalar forms of every row for every type would triple the time to build this crate.
const fn takes_scalars(on: DType, operands: usize) -> bool {
    on.is_float() || (operands == 2 && matches!(on, DType::I32 | DType::C32))
}

macro_rules! elementwise {
    ($T:ident, ($($name:ident: $role:ident),+) -> $result:ident, $value:expr) => {
        struct Arm;

        impl Elementwise for Arm {
            type Inputs = ($(role_type!($T, $role),)+);
            type Output = role_type!($T, $result);
            const TAKES_SCALARS: bool = takes_scalars($T::DTYPE, [$(stringify!($name)),+].len());

            #[inline(always)]
            fn apply(($($name,)+): Self::Inputs) -> Self::Output {
                $value
            }
        }
    };
}

macro_rules! arm {
    ($request:ident, $class:ident, $operands:tt -> $result:ident, [formula $formula:tt]) => {
        None
    };
    ($request:ident, $class:ident, $operands:tt -> $result:ident, [each($value:expr), $cuda:literal]) => {
        match_class!($class, $request.on, T => {
            elementwise!(T, $operands -> $result, $value);
            elementwise::body::<Arm>($request.level, $request.uniform)
        })
    };
    (
        $request:ident, $class:ident, ($($name:ident: $role:ident),+) -> $result:ident,
        [partial($quick:expr, $slow:expr), $cuda:literal]
    ) => {
        match_class!($class, $request.on, T => {
            elementwise!(T, ($($name: $role),+) -> $result, $quick);

            impl Partial for Arm {
                #[inline(always)]
                fn is_nan(output: Self::Output) -> bool {
                    output.is_nan()
                }

                #[allow(clippy::useless_conversion, clippy::unnecessary_cast, reason = "it serves both precisions")]
                fn apply_slowly(($($name,)+): Self::Inputs) -> Self::Output {
                    $slow
                }
            }

            elementwise::completed::<Arm>($request.level)
        })
    };
}

#[derive(Clone, Copy)]
struct Request {
    on: DType,
    level: Level,
    uniform: Uniformity,
}

macro_rules! define_lookup {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt {
            $($class:ident: $body:tt, $bound:ident $limit:tt, $reference:expr;)+
        }
    )+) => {
        fn lookup(op: Op, request: Request) -> Option<Body> {
            match op {
                $(Op::$op => None$(.or_else(|| arm!(request, $class, $operands -> $result, $body)))+,)+
            }
        }
    };
}

op_table!(define_lookup);

/// The loop of `op` for `T = on`.
pub fn apply(op: Op, on: DType, uniform: Uniformity, level: Level) -> Body {
    divide::body(op, on, uniform, level)
        .or_else(|| lookup(op, Request { on, level, uniform }))
        .expect("the planner expands formulas")
}
