//! What each operation must give, in plain scalar code that the backends do not use.

// The table's expressions are written once for a whole class of types.
#![allow(clippy::unnecessary_cast, clippy::useless_conversion)]

mod reduce;

use half::f16;
use num_complex::Complex;
use vsip_core::op::{Op, reference};
use vsip_core::{DType, Literal, match_class, op_table, role_type};

pub use reduce::sum;
pub(super) use reduce::{exact_complex_sum, reduce, reduced_type};

use super::expected::{Expected, Wide, widen};
use crate::Element;

/// What the elementwise operation called `name` in `docs/operations.md` must give, if it takes such
/// operands.
///
/// ```
/// use vsip::conformance::reference::operation;
/// assert!(operation("sin", &[0.5_f32]).unwrap().admits(0.479_425_55_f32));
/// assert!(operation("div", &[7_i32, 0]).unwrap().admits(0));
/// ```
pub fn operation<T: Element>(name: &str, operands: &[T]) -> Option<Expected> {
    let op = *Op::ALL.iter().find(|op| op.row().name == name)?;
    let types = op.row().operands.iter().map(|(_, role)| role.of(T::DTYPE));
    let fits = op.arm(T::DTYPE).is_some() && types.eq(operands.iter().map(|_| T::DTYPE));
    fits.then(|| apply(op, &operands.iter().copied().map(Literal::new).collect::<Vec<_>>()))
}

/// What an arm of the table says.
enum Verdict {
    Exact(Literal),
    Near { value: Wide, ulps: f64, scale: f64 },
}

/// Widens it, and quiets a signalling NaN. The C library's `hypot` and `pow` tell the two apart, and vsip does not.
fn quieted(literal: Literal) -> Wide {
    let quiet = |x: f64| if x.is_nan() { f64::NAN.copysign(x) } else { x };
    Wide::new(quiet(widen(literal).re), quiet(widen(literal).im))
}

#[rustfmt::skip]
macro_rules! widened {
    (float, $literal:expr) => { quieted($literal).re };
    (complex, $literal:expr) => { quieted($literal) };
}

macro_rules! verdict {
    ($values:ident, $class:ident, ($($name:ident: $role:ident),+), $result:ident, exact(), $reference:expr) => {{
        let &[$($name),+] = $values else { unreachable!("the graph checks arity") };
        $(let $name: role_type!(T, $role) = $name.get();)+
        Verdict::Exact(Literal::new::<role_type!(T, $result)>($reference))
    }};
    ($values:ident, $class:ident, ($($name:ident: $role:ident),+), $result:ident, ulps($ulps:literal $(, $scale:expr)?), $reference:expr) => {{
        let &[$($name),+] = $values else { unreachable!("the graph checks arity") };
        $(let $name = widened!($class, $name);)+
        let value = Wide::from($reference);
        let scale = [$($scale,)? value.norm()][0];
        Verdict::Near { value, ulps: f64::from($ulps), scale }
    }};
}

macro_rules! references {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt {
            $($class:ident: $body:tt, $bound:ident $limit:tt, $reference:expr;)+
        }
    )+) => {
        fn consult_table(op: Op, on: DType, values: &[Literal]) -> Option<Verdict> {
            match op {$(
                Op::$op => None$(.or_else(|| {
                    match_class!($class, on, T => verdict!(values, $class, $operands, $result, $bound $limit, $reference))
                }))+,
            )+}
        }
    };
}

op_table!(references);

/// Whether `x` is zero or within a factor of `range` of 1.
pub(super) fn is_moderate(x: f64, range: f64) -> bool {
    x == 0.0 || (1.0 / range..=range).contains(&x.abs())
}

pub(super) fn apply(op: Op, operands: &[Literal]) -> Expected {
    let on = op.type_of(operands.iter().map(Literal::dtype));
    let result = op.row().result.of(on);
    let unhalve = |dtype: DType| if dtype == DType::F16 { DType::F32 } else { dtype };
    let values: Vec<Literal> = operands.iter().map(|&v| cast(v, unhalve(v.dtype()))).collect();
    match consult_table(op, unhalve(on), &values).expect("the row takes this type") {
        Verdict::Exact(value) => Expected::literal(cast(value, result)),
        Verdict::Near { value, scale, .. } if result == DType::F16 => {
            Expected::within_ulps(value, result, 1.0, scale)
        }
        Verdict::Near { value, ulps, .. }
            if value.re == f64::INFINITY && matches!(op, Op::Abs | Op::Norm | Op::Hypot) =>
        {
            vast_magnitude(operands, ulps)
        }
        Verdict::Near { value, ulps, scale } => {
            let mut parts =
                operands.iter().flat_map(|&operand| [widen(operand).re, widen(operand).im]);
            let are_moderate = parts.all(|part| is_moderate(part, 1e15));
            let is_in_range = is_moderate(value.norm(), 1e30) && is_moderate(scale, 1e30);
            if !result.is_complex() || (are_moderate && is_in_range) {
                Expected::within_ulps(value, result, ulps, scale)
            } else if are_moderate && !value.is_finite() {
                Expected::not_finite()
            } else {
                Expected::anything()
            }
        }
    }
}

/// A magnitude that overflows the reference's own type, and so is found at half its size. The greatest finite
/// number will do only if it is within the bound of that.
fn vast_magnitude(operands: &[Literal], ulps: f64) -> Expected {
    let half = operands.iter().map(|&operand| (widen(operand) / 2.0).norm()).fold(0.0, f64::hypot);
    match ulps * f64::EPSILON * f64::MAX - 2.0 * (half - f64::MAX / 2.0) {
        slack @ 0.0.. => Expected::near(f64::MAX, slack),
        _ => Expected::near(f64::INFINITY, 0.0),
    }
}

/// The value of a row that is exact, on any type but `f16`.
pub(super) fn exact(op: Op, operands: &[Literal]) -> Literal {
    match consult_table(op, op.type_of(operands.iter().map(Literal::dtype)), operands) {
        Some(Verdict::Exact(value)) => value,
        _ => unreachable!("{op:?} has no exact value"),
    }
}

pub(super) fn cast(value: Literal, to: DType) -> Literal {
    let (from, wide) = (value.dtype(), widen(value));
    match (from, to) {
        _ if from == to => value,
        (_, DType::Bool) => Literal::new(wide.re != 0.0),
        (DType::Bool, _) => cast(Literal::new(u8::from(value.get::<bool>())), to),
        (DType::F16, _) => cast(Literal::new(value.get::<f16>().to_f32()), to),
        (_, DType::F16) => Literal::new(f16::from_f32(cast(value, DType::F32).get())),
        (DType::C64, _) => Literal::new(Complex::new(wide.re as f32, wide.im as f32)),
        (DType::C32, _) => Literal::new(wide),
        (_, DType::C32) => Literal::new(Complex::new(cast(value, DType::F32).get(), 0.0_f32)),
        (_, DType::C64) => Literal::new(Complex::new(cast(value, DType::F64).get(), 0.0_f64)),
        _ => match_class!(real, from, S => match_class!(real, to, T => Literal::new(value.get::<S>() as T)))
            .flatten()
            .expect("the rest are real"),
    }
}

pub(super) fn integer(value: Literal) -> i128 {
    match_class!(int, value.dtype(), T => i128::from(value.get::<T>())).expect("it is an integer")
}

#[cfg(test)]
mod tests {
    use super::operation;

    #[test]
    fn a_signalling_nan_is_like_any_other() {
        let nan = f64::from_bits(0x7ff0_0000_0000_0001);
        assert!(operation("hypot", &[f64::INFINITY, nan]).unwrap().admits(f64::INFINITY));
        assert!(operation("pow", &[1.0, nan]).unwrap().admits(1.0));
    }

    #[test]
    fn a_magnitude_may_stay_finite_only_within_its_bound() {
        let admits =
            |y: f64, result: f64| operation("hypot", &[f64::MAX, y]).unwrap().admits(result);
        // These exceed the greatest number by 1 and by 22 epsilons.
        let (barely, well) = (2.1e-8 * f64::MAX, 1e-7 * f64::MAX);
        assert!(admits(barely, f64::MAX) && admits(barely, f64::INFINITY));
        assert!(!admits(barely, f64::MAX * (1.0 - 5.0 * f64::EPSILON)));
        assert!(!admits(well, f64::MAX) && admits(well, f64::INFINITY));
        assert!(!admits(f64::INFINITY, f64::MAX) && admits(f64::INFINITY, f64::INFINITY));
    }
}
