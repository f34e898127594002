//! What each operation must give, in plain scalar code that the backends do not use.

// The table's expressions are written once for a whole class of types.
#![allow(clippy::unnecessary_cast, clippy::useless_conversion)]

use half::f16;
use num_complex::Complex;
use vsip_core::graph::Reduction;
use vsip_core::op::Op;
use vsip_core::{DType, Literal, match_class, op_table};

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

/// What the sum of `elements` must be.
pub fn sum<T: crate::Number>(elements: &[T]) -> Expected {
    reduce(
        Reduction::Sum,
        T::DTYPE,
        &elements.iter().copied().map(Literal::new).collect::<Vec<_>>(),
    )
}

/// What an arm of the table says.
enum Verdict {
    Exact(Literal),
    Near { value: Wide, ulps: f64, scale: f64 },
}

#[rustfmt::skip]
macro_rules! role {
    (T) => { T };
    (Real) => { <T as Element>::Real };
    (Pair) => { Complex<T> };
    (bool) => { bool };
}

#[rustfmt::skip]
macro_rules! widened {
    (float, $literal:expr) => { widen($literal).re };
    (complex, $literal:expr) => { widen($literal) };
}

macro_rules! verdict {
    ($values:ident, $class:ident, ($($name:ident: $role:ident),+), $result:ident, exact(), $reference:expr) => {{
        let &[$($name),+] = $values else { unreachable!("the graph checks arity") };
        $(let $name: role!($role) = $name.get();)+
        Verdict::Exact(Literal::new::<role!($result)>($reference))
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
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt {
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

// The standard library computes these three from formulas that lose accuracy at one end or the other.

fn asinh(x: f64) -> f64 {
    let a = x.abs();
    let size =
        if a > 1e9 { a.ln() + 2_f64.ln() } else { (a + a * a / (1.0 + a.hypot(1.0))).ln_1p() };
    size.copysign(x)
}

fn acosh(x: f64) -> f64 {
    let t = x - 1.0;
    match x {
        ..1.0 => f64::NAN,
        1e9.. => x.ln() + 2_f64.ln(),
        _ => (t + (t * (x + 1.0)).sqrt()).ln_1p(),
    }
}

fn atanh(x: f64) -> f64 {
    let a = x.abs();
    if a > 1.0 { f64::NAN } else { (0.5 * (2.0 * a / (1.0 - a)).ln_1p()).copysign(x) }
}

fn philox(counter: u64, key: u64) -> u64 {
    let halves = |word: u64| [word as u32, (word >> 32) as u32];
    let (mut block, mut key) = ([halves(counter), [0, 0]].concat(), halves(key));
    for _ in 0..10 {
        let [low0, high0] = halves(0xD251_1F53 * u64::from(block[0]));
        let [low1, high1] = halves(0xCD9E_8D57 * u64::from(block[2]));
        block = vec![high1 ^ block[1] ^ key[0], low1, high0 ^ block[3] ^ key[1], low0];
        key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
    }
    u64::from(block[0]) + (u64::from(block[1]) << 32)
}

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
        Verdict::Near { value, ulps, scale } => {
            let mut parts =
                operands.iter().flat_map(|&operand| [widen(operand).re, widen(operand).im]);
            let promised = !result.is_complex()
                || (parts.all(|part| is_moderate(part, 1e15))
                    && is_moderate(value.norm(), 1e30)
                    && is_moderate(scale, 1e30));
            if promised {
                Expected::within_ulps(value, result, ulps, scale)
            } else {
                Expected::anything()
            }
        }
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

/// Neumaier's sum, which is all but exact.
fn exact_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let (sum, lost) = terms.fold((0.0_f64, 0.0), |(sum, lost), term| {
        let (large, small) = if sum.abs() >= term.abs() { (sum, term) } else { (term, sum) };
        (sum + term, lost + ((large - (sum + term)) + small))
    });
    if sum.is_finite() { sum + lost } else { sum }
}

pub(super) fn exact_complex_sum(terms: &[Wide]) -> Wide {
    Wide::new(exact_sum(terms.iter().map(|z| z.re)), exact_sum(terms.iter().map(|z| z.im)))
}

/// The sum of the magnitudes of the finite parts.
fn bulk(terms: &[Wide]) -> f64 {
    terms.iter().flat_map(|z| [z.re.abs(), z.im.abs()]).filter(|part| part.is_finite()).sum()
}

pub(super) fn reduced_type(reduction: Reduction, dtype: DType) -> DType {
    match reduction {
        Reduction::ArgMin | Reduction::ArgMax | Reduction::Count => DType::U64,
        Reduction::Variance(_) => dtype.real(),
        _ => dtype,
    }
}

pub(super) fn reduce(reduction: Reduction, dtype: DType, lane: &[Literal]) -> Expected {
    let wide: Vec<Wide> = lane.iter().copied().map(widen).collect();
    let trues = wide.iter().filter(|z| z.re != 0.0).count();
    let wrapped = |total: i128| Expected::literal(cast(Literal::new(total as u64), dtype));
    let integers = lane.iter().copied().map(integer);
    match reduction {
        Reduction::Any => Expected::exactly(trues > 0),
        Reduction::All => Expected::exactly(trues == lane.len()),
        Reduction::Count => Expected::exactly(trues),
        Reduction::Sum if dtype.is_integer() => wrapped(integers.sum()),
        Reduction::Product if dtype.is_integer() => wrapped(integers.fold(1, i128::wrapping_mul)),
        Reduction::Sum => scaled_sum(dtype, &wide, 1.0),
        Reduction::Mean if dtype.is_complex() && lane.is_empty() => {
            Expected::near(Wide::new(f64::NAN, f64::NAN), 0.0)
        }
        Reduction::Mean if lane.is_empty() => Expected::near(f64::NAN, 0.0),
        Reduction::Mean => scaled_sum(dtype, &wide, lane.len() as f64),
        Reduction::Product => product(dtype, &wide),
        Reduction::Variance(freedom) => variance(dtype, &wide, freedom),
        Reduction::Min | Reduction::Max => {
            let order = |a: &&Literal, b: &&Literal| match dtype.is_integer() {
                true => integer(**a).cmp(&integer(**b)),
                false => widen(**a).re.total_cmp(&widen(**b).re),
            };
            let least = reduction == Reduction::Min;
            let extreme = if least { lane.iter().min_by(order) } else { lane.iter().max_by(order) };
            let nan = lane.iter().find(|&&value| widen(value).is_nan());
            Expected::literal(*nan.or(extreme).expect("the lane is not empty"))
        }
        Reduction::ArgMin | Reduction::ArgMax => {
            let less = |a: usize, b: usize| match dtype.is_integer() {
                true => integer(lane[a]) < integer(lane[b]),
                false => wide[a].re < wide[b].re,
            };
            let beats = |a, b| if reduction == Reduction::ArgMin { less(a, b) } else { less(b, a) };
            let best =
                (0..lane.len()).fold(0, |best, next| if beats(next, best) { next } else { best });
            Expected::exactly(wide.iter().position(|z| z.is_nan()).unwrap_or(best))
        }
    }
}

/// Any order of additions in `f64`, then one rounding.
fn scaled_sum(dtype: DType, terms: &[Wide], divisor: f64) -> Expected {
    if !bulk(terms).is_finite() {
        return Expected::anything();
    }
    let value = exact_complex_sum(terms) / divisor;
    let accumulated = terms.len() as f64 * f64::EPSILON * bulk(terms) / divisor;
    Expected::within_ulps(value, dtype, 1.0, bulk(&[value])).plus(accumulated)
}

fn product(dtype: DType, factors: &[Wide]) -> Expected {
    let exponents = factors.iter().map(|z| z.norm().log2().abs()).filter(|e| e.is_finite());
    let finite = factors.iter().all(|z| z.norm().is_finite());
    if exponents.sum::<f64>() > 900.0 || (dtype.is_complex() && !finite) {
        // The order of the factors decides whether it overflows on the way.
        return Expected::anything();
    }
    let value: Wide = match dtype.is_complex() {
        true => factors.iter().product(),
        false => factors.iter().map(|z| z.re).product::<f64>().into(),
    };
    let accumulated = 4.0 * factors.len() as f64 * f64::EPSILON * bulk(&[value]);
    Expected::within_ulps(value, dtype, 1.0, bulk(&[value])).plus(accumulated)
}

fn variance(dtype: DType, terms: &[Wide], freedom: usize) -> Expected {
    let count = terms.len() as f64;
    if terms.len() <= freedom || terms.iter().any(|z| !z.is_finite()) {
        return Expected::near(f64::NAN, 0.0);
    }
    if bulk(terms) > 1e150 {
        return Expected::anything();
    }
    let mean = exact_complex_sum(terms) / count;
    let value = exact_sum(terms.iter().map(|z| (z - mean).norm_sqr())) / (count - freedom as f64);
    // The bound of a stable one-pass method, linear in the mean where the naive one is quadratic.
    let drift = 4.0 * count * f64::EPSILON * (value.sqrt() + mean.norm());
    let accumulated = drift * (value.sqrt() + drift) + count * f64::MIN_POSITIVE;
    Expected::within_ulps(value.into(), dtype, 1.0, value).plus(accumulated)
}
