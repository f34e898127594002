//! What one element must be.

use half::f16;
use num_complex::Complex;
use vsip_core::{DType, Literal, match_class};

use crate::Element;

pub(super) type Wide = Complex<f64>;

/// What one element of a result must be.
#[derive(Clone, Copy, Debug)]
pub struct Expected(Claim);

#[derive(Clone, Copy, Debug)]
enum Claim {
    Exactly(Literal),
    Near { value: Wide, slack: f64 },
    NotFinite,
    Anything,
}

/// The limits of a floating-point type, or of a complex type's parts.
pub(super) struct Precision {
    pub(super) epsilon: f64,
    pub(super) least_normal: f64,
    pub(super) greatest: f64,
}

pub(super) fn precision(dtype: DType) -> Precision {
    let (epsilon, least_normal, greatest) = match dtype.real() {
        DType::F16 => (f16::EPSILON.into(), f16::MIN_POSITIVE.into(), f16::MAX.into()),
        DType::F32 => (f32::EPSILON.into(), f32::MIN_POSITIVE.into(), f32::MAX.into()),
        _ => (f64::EPSILON, f64::MIN_POSITIVE, f64::MAX),
    };
    Precision { epsilon, least_normal, greatest }
}

/// Any element as a complex `f64`, which holds all but large integers exactly.
pub(super) fn widen(literal: Literal) -> Wide {
    match literal.dtype() {
        DType::Bool => f64::from(literal.get::<bool>()).into(),
        DType::F16 => f64::from(literal.get::<f16>()).into(),
        DType::C32 => {
            let z = literal.get::<Complex<f32>>();
            Wide::new(z.re.into(), z.im.into())
        }
        DType::F32 => f64::from(literal.get::<f32>()).into(),
        DType::F64 => literal.get::<f64>().into(),
        DType::C64 => literal.get(),
        dtype => match_class!(int, dtype, T => literal.get::<T>() as f64)
            .expect("it is an integer")
            .into(),
    }
}

impl Expected {
    /// These bits, or any NaN in place of a NaN.
    pub fn exactly<T: Element>(value: T) -> Self {
        Self::literal(Literal::new(value))
    }

    /// At most `slack` from `value`. A NaN must be NaN, and a value beyond the type's range infinite.
    pub fn near(value: impl Into<Complex<f64>>, slack: f64) -> Self {
        Self(Claim::Near { value: value.into(), slack })
    }

    /// Any value: the input is outside the range in which a bound is promised.
    pub fn anything() -> Self {
        Self(Claim::Anything)
    }

    pub(super) fn literal(value: Literal) -> Self {
        Self(Claim::Exactly(value))
    }

    pub(super) fn not_finite() -> Self {
        Self(Claim::NotFinite)
    }

    /// Within `ulps` epsilons of `dtype`, relative to `scale` but no finer than its subnormal numbers.
    pub(super) fn within_ulps(value: Wide, dtype: DType, ulps: f64, scale: f64) -> Self {
        let Precision { epsilon, least_normal, .. } = precision(dtype);
        Self::near(value, ulps * epsilon * scale.max(least_normal))
    }

    /// The same, with `extra` more slack.
    pub(super) fn plus(self, extra: f64) -> Self {
        match self.0 {
            Claim::Near { value, slack } => Self::near(value, slack + extra),
            _ => self,
        }
    }

    /// Whether `actual` will do.
    pub fn admits<T: Element>(&self, actual: T) -> bool {
        self.admits_literal(Literal::new(actual))
    }

    pub(super) fn admits_literal(&self, actual: Literal) -> bool {
        let got = widen(actual);
        match self.0 {
            Claim::Exactly(value) if value.dtype() != actual.dtype() => false,
            Claim::Exactly(value) if !value.dtype().real().is_float() => value == actual,
            Claim::Exactly(value) => {
                let same =
                    |a: f64, b: f64| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
                same(got.re, widen(value).re) && same(got.im, widen(value).im)
            }
            Claim::Near { value, slack } => {
                let greatest = precision(actual.dtype()).greatest;
                let distance = |got: f64, want: f64| match (got, want) {
                    _ if got == want || (got.is_nan() && want.is_nan()) => 0.0,
                    _ if !want.is_finite() => f64::NAN,
                    _ if got.is_infinite() => (greatest - want * got.signum()).max(0.0),
                    _ => (got - want).abs(),
                };
                let error = distance(got.re, value.re).hypot(distance(got.im, value.im));
                error == 0.0 || error <= slack
            }
            Claim::NotFinite => !got.is_finite(),
            Claim::Anything => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_values_are_refused() {
        assert!(Expected::exactly(0.0_f32).admits(0.0_f32));
        assert!(!Expected::exactly(0.0_f32).admits(-0.0_f32));
        assert!(!Expected::exactly(u64::MAX).admits(u64::MAX - 1));
        assert!(Expected::exactly(f32::NAN).admits(-f32::NAN));
        assert!(Expected::near(1.0, 0.1).admits(1.05_f32));
        for wrong in [1.2, f32::NAN, f32::INFINITY] {
            assert!(!Expected::near(1.0, 0.1).admits(wrong));
        }
        assert!(Expected::near(1e60, 1.0).admits(f32::INFINITY));
        assert!(!Expected::near(1e60, 1.0).admits(f32::NEG_INFINITY));
        assert!(!Expected::near(f64::INFINITY, f64::INFINITY).admits(1.0_f32));
        assert!(!Expected::near(f64::NAN, 1.0).admits(1.0_f32));
    }
}
