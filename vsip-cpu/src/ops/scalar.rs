//! The table's long routines as functions of single elements, for generated code to call.

use libm::Libm;
use vsip_core::op::Op;
use vsip_core::{DType, match_class, op_table};

use crate::math;

macro_rules! scalar_arm {
    ($on:ident, $class:ident, ($($name:ident: $role:ident),+) -> T, [partial($quick:expr, $slow:expr), $cuda:literal]) => {
        match_class!($class, $on, T => {
            #[allow(clippy::useless_conversion, clippy::unnecessary_cast, reason = "it serves both precisions")]
            extern "C" fn function($($name: T),+) -> T {
                let quick: T = $quick;
                if quick.is_nan() { $slow } else { quick }
            }
            function as *const ()
        })
    };
    ($($other:tt)+) => {
        None
    };
}

macro_rules! define_scalar_lookup {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt {
            $($class:ident: $body:tt, $bound:ident $limit:tt, $reference:expr;)+
        }
    )+) => {
        /// For a real `partial` arm, an `extern "C"` function of single elements that gives the bits of its loop.
        pub fn scalar_function(op: Op, on: DType) -> Option<*const ()> {
            match op {
                $(Op::$op => None$(.or(scalar_arm!(on, $class, $operands -> $result, $body)))+,)+
            }
        }
    };
}

op_table!(define_scalar_lookup);

/// Likewise, a function that takes an angle, and where to put its sine and then its cosine.
pub fn sin_cos_function(on: DType) -> *const () {
    let function = match_class!(float, on, T => {
        extern "C" fn function(x: T, both: &mut std::mem::MaybeUninit<[T; 2]>) {
            let turn = math::expj(x);
            let quick = [turn.im, turn.re];
            both.write(if quick[0].is_nan() { [Libm::<T>::sin(x), Libm::<T>::cos(x)] } else { quick });
        }
        function as *const ()
    });
    function.expect("only floats have a native sine")
}
