//! One element at a time, by the `libm` crate, which gives the same bits on every platform.

macro_rules! scalar_functions {
    ($($name:ident($($operand:ident),+): $single:path, $double:path;)+) => {
        /// Each `strip` routine of the table, for all arguments.
        pub trait Scalar: Copy {
            $(fn $name($($operand: Self),+) -> Self;)+
        }

        impl Scalar for f32 {
            $(fn $name($($operand: Self),+) -> Self { $single($($operand),+) })+
        }

        impl Scalar for f64 {
            $(fn $name($($operand: Self),+) -> Self { $double($($operand),+) })+
        }
    };
}

scalar_functions! {
    hypot(x, y): libm::hypotf, libm::hypot;
    exp(x): libm::expf, libm::exp;
    exp2(x): libm::exp2f, libm::exp2;
    exp10(x): libm::exp10f, libm::exp10;
    exp_m1(x): libm::expm1f, libm::expm1;
    ln(x): libm::logf, libm::log;
    log2(x): libm::log2f, libm::log2;
    log10(x): libm::log10f, libm::log10;
    ln_1p(x): libm::log1pf, libm::log1p;
    pow(x, y): libm::powf, libm::pow;
    sin(x): libm::sinf, libm::sin;
    cos(x): libm::cosf, libm::cos;
    tan(x): libm::tanf, libm::tan;
    asin(x): libm::asinf, libm::asin;
    acos(x): libm::acosf, libm::acos;
    atan(x): libm::atanf, libm::atan;
    atan2(y, x): libm::atan2f, libm::atan2;
    sinh(x): libm::sinhf, libm::sinh;
    cosh(x): libm::coshf, libm::cosh;
    tanh(x): libm::tanhf, libm::tanh;
    asinh(x): libm::asinhf, libm::asinh;
    acosh(x): acoshf, acosh;
    atanh(x): libm::atanhf, libm::atanh;
}

// `libm` gives finite results for some large negative arguments.
fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

fn acoshf(x: f32) -> f32 {
    acosh(x.into()) as f32
}
