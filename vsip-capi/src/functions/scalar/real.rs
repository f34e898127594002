//! Functions of real numbers, as `math.h` has them.

use crate::prelude::*;

/// The sine, the cosine and the tangent, of radians.
#[family("{sin,cos,tan}_{f,d}")]
fn circular(x: F) -> F {
    [F::sin, F::cos, F::tan][CHOICE](x)
}

/// The inverse sine, cosine and tangent.
#[family("{asin,acos,atan}_{f,d}")]
fn inverse_circular(x: F) -> F {
    [F::asin, F::acos, F::atan][CHOICE](x)
}

/// The hyperbolic sine, cosine and tangent.
#[family("{sinh,cosh,tanh}_{f,d}")]
fn hyperbolic(x: F) -> F {
    [F::sinh, F::cosh, F::tanh][CHOICE](x)
}

/// The angle of the point `(x, y)`, from -pi to pi.
#[family("atan2_{f,d}")]
fn atan2(y: F, x: F) -> F {
    y.atan2(x)
}

/// `e` or 10 to the power `x`.
#[family("{exp,exp10}_{f,d}")]
fn exponential(x: F) -> F {
    [F::exp, |x| F::powf(10.0, x)][CHOICE](x)
}

/// The logarithm to base `e` or 10.
#[family("{log,log10}_{f,d}")]
fn logarithm(x: F) -> F {
    [F::ln, F::log10][CHOICE](x)
}

/// `x` to the power `y`.
#[family("pow_{f,d}")]
fn power(x: F, y: F) -> F {
    x.powf(y)
}

/// `sqrt(x)` and `1 / sqrt(x)`.
#[family("{sqrt,rsqrt}_{f,d}")]
fn root(x: F) -> F {
    [F::sqrt, |x: F| x.sqrt().recip()][CHOICE](x)
}

/// `sqrt(x * x + y * y)`, with no overflow on the way.
#[family("hypot_{f,d}")]
fn hypot(x: F, y: F) -> F {
    x.hypot(y)
}

/// The absolute value.
#[family("mag_{f,d,i}")]
fn magnitude(x: F) -> F {
    value(x).abs().element
}

/// Rounds down or up.
#[family("{floor,ceil}_{f,d}")]
fn round(x: F) -> F {
    [F::floor, F::ceil][CHOICE](x)
}

/// The remainder of `x / y`, with the sign of `x`.
#[family("fmod_{f,d}")]
fn remainder(x: F, y: F) -> F {
    x % y
}

/// `x > y ? x : y` and `x < y ? x : y`.
#[family("{max,min}_{f,d,i}")]
fn extreme(x: F, y: F) -> F {
    if [x > y, x < y][CHOICE] { x } else { y }
}
