//! Each real `partial` arm against the table's reference and bound, on every instruction set.

use std::f64::consts::{FRAC_PI_2, LN_2};

use vsip_core::op::{Op, reference};
use vsip_core::op_table;
use vsip_core::{Complex, DType, Element};

use super::Float;
use crate::level::Level;
use crate::ops::{self, Operands};

struct Case {
    op: Op,
    ulps: f64,
    reference: fn(&[f64]) -> f64,
}

macro_rules! case {
    (T $op:ident ($($name:ident: $role:ident),+) [partial $bodies:tt, $cuda:literal] ($ulps:literal) $reference:expr) => {
        Some(Case {
            op: Op::$op,
            ulps: $ulps.into(),
            reference: |operands| {
                let &[$($name),+, ..] = operands else { unreachable!("two operands are given") };
                $reference
            },
        })
    };
    (T $op:ident $operands:tt [partial $($rest:tt)+] $($more:tt)+) => {
        compile_error!("this sweep takes only bounds that are relative to the result")
    };
    ($($other:tt)+) => { None };
}

macro_rules! define_cases {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident $operands:tt -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt {
            $($class:ident: $body:tt, $bound:ident $limit:tt, $reference:expr;)+
        }
    )+) => {
        fn cases() -> impl Iterator<Item = Case> {
            [$($(case!($result $op $operands $body $limit $reference),)+)+].into_iter().flatten()
        }
    };
}

op_table!(define_cases);

fn run<T: Element>(op: Op, level: Level, [x, y]: [&[T]; 2]) -> Vec<T> {
    let mut results = vec![T::default(); x.len()];
    let sources = [x.as_ptr().cast(), y.as_ptr().cast(), std::ptr::null()];
    let operands = Operands { target: results.as_mut_ptr().cast(), sources, len: y.len() };
    assert_eq!(x.len(), y.len());
    // SAFETY: the operands and the results are this many `T`.
    unsafe { (ops::apply(op, T::DTYPE, 0, level).run)(&operands) };
    results
}

fn same<T: Float>(x: T, y: T) -> bool {
    x.to_bits() == y.to_bits() || (x.widen().is_nan() && y.widen().is_nan())
}

/// The error in epsilons of the true value, or of the least normal number if that is larger.
fn error<T: Float>(actual: T, expected: f64) -> f64 {
    if same(actual, T::of(expected)) {
        0.0
    } else if expected == 0.0 || !expected.is_finite() || actual.widen().is_nan() {
        f64::INFINITY
    } else {
        let scale = expected.abs().max(T::MIN_POSITIVE.widen());
        (actual.widen() - expected).abs() / scale * (1_u64 << T::FRACTION_BITS) as f64
    }
}

fn special_values<T: Float>() -> Vec<T> {
    let (tiny, huge) = (T::MIN_POSITIVE.widen(), T::MAX.widen());
    let least = T::from_bits(1.into()).widen();
    let ends = [0.0, least, 2.0 * least, 5.0 * least, tiny, tiny.sqrt(), huge.sqrt(), huge];
    let plain = [0.5, 1.0, 2.0, 3.0, 10.0, huge.ln(), huge.ln() + 0.5, f64::INFINITY, f64::NAN];
    ends.into_iter().chain(plain).flat_map(|x| [T::of(x), T::of(-x)]).collect()
}

/// Evenly spread fractions, in an order that `step` chooses.
fn fractions(step: f64) -> impl Iterator<Item = f64> {
    (0..30_000).map(move |k| (f64::from(k) * step).fract())
}

/// Dense at each scale where a routine changes its method, and spread over all exponents.
fn sweep<T: Float>(step: f64) -> Vec<T> {
    let (low, high) = (T::from_bits(1.into()).widen().log2(), T::MAX.widen().log2());
    let signed = |(k, x): (usize, f64)| if (k as f64 * step).fract() < 0.5 { x } else { -x };
    let spans = [1.0, 4.0, 40.0, 160.0, 1100.0, 4e7];
    let dense = spans.into_iter().flat_map(|span| fractions(step).map(move |x| x * span));
    let spread = fractions(step).map(|x| (low + x * (high - low)).exp2());
    let near_one = fractions(step).flat_map(|x| [-1.0, 1.0].map(|s| 1.0 + s * (-52.0 * x).exp2()));
    let turns = fractions(step).map(|x| (33.0 * x).exp2().round() * FRAC_PI_2);
    dense.chain(spread).chain(near_one).chain(turns).enumerate().map(signed).map(T::of).collect()
}

fn check_every_routine<T: Float + Element>() {
    let (mut x, mut y) = (sweep::<T>(LN_2), sweep::<T>(FRAC_PI_2));
    for first in special_values::<T>() {
        for second in special_values::<T>() {
            x.push(first);
            y.push(second);
        }
    }
    for Case { op, ulps, reference } in cases() {
        let best = run(op, Level::best(), [&x, &y]);
        for ((&x, &y), &actual) in x.iter().zip(&y).zip(&best) {
            let expected = reference(&[x.widen(), y.widen()]);
            let error = error(actual, expected);
            assert!(error <= ulps, "{op:?}({x:?}, {y:?}) is {actual:?}, not {expected:?}: {error}");
        }
        for level in Level::available() {
            // Short strips move every element to another lane or into a tail.
            let strips = x.chunks(83).zip(y.chunks(83));
            let results = strips.flat_map(|(x, y)| run(op, level, [x, y]));
            assert!(results.zip(&best).all(|(x, &y)| same(x, y)), "{op:?} differs with {level}");
        }
    }
}

#[test]
fn f32_routines_keep_their_bounds_and_their_bits() {
    check_every_routine::<f32>();
}

#[test]
fn f64_routines_keep_their_bounds_and_their_bits() {
    check_every_routine::<f64>();
}

fn check_exact_values<T: Float + Element>() {
    let apply = |op, x: f64, y: f64| run(op, Level::best(), [&[T::of(x)], &[T::of(y)]])[0].widen();
    for k in 0..=10 {
        let (exponent, two, ten) = (f64::from(k), f64::from(1 << k), 10_u64.pow(k) as f64);
        assert_eq!(apply(Op::Log10, ten, 0.0), exponent);
        assert_eq!(apply(Op::Log2, two, 0.0), exponent);
        assert_eq!(apply(Op::Exp2, exponent, 0.0), two);
        assert_eq!(apply(Op::Pow, 10.0, exponent), ten);
    }
    assert_eq!(apply(Op::Hypot, 3.0, 4.0), 5.0);
    assert_eq!(apply(Op::Sin, FRAC_PI_2, 0.0), 1.0);
    for op in [Op::Exp, Op::Cos, Op::Cosh] {
        assert_eq!(apply(op, 0.0, 0.0), 1.0);
    }
}

#[test]
fn round_results_are_exact() {
    check_exact_values::<f32>();
    check_exact_values::<f64>();
}

#[test]
fn expj_has_the_bits_of_the_cosine_and_the_sine() {
    let x = [sweep::<f32>(LN_2), special_values()].concat();
    for level in Level::available() {
        let mut turns = vec![Complex::<f32>::ZERO; x.len()];
        let (target, sources) = (turns.as_mut_ptr().cast(), [x.as_ptr().cast(); 3]);
        // SAFETY: the operand and the results have this many elements, of the row's types.
        unsafe {
            (ops::apply(Op::Expj, DType::F32, 0, level).run)(&Operands {
                target,
                sources,
                len: x.len(),
            })
        };
        let [cosines, sines] = [Op::Cos, Op::Sin].map(|op| run(op, level, [&x, &x]));
        assert!((0..x.len()).all(|k| same(turns[k].re, cosines[k]) && same(turns[k].im, sines[k])));
    }
}
