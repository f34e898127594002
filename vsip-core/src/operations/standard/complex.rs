//! Complex functions with the values that C99 gives them at zeros, infinities and NaNs. The inverse ones follow Kahan's
//! "Branch cuts for complex elementary functions".

use std::f64::consts::{FRAC_PI_2, LOG2_E};

use crate::op::Term;

fn swap(z: Term) -> Term {
    z.im().complex(z.re())
}

/// The circular twin of an odd hyperbolic function.
pub(super) fn turned<'a>(z: Term<'a>, odd: fn(Term<'a>) -> Term<'a>) -> Term<'a> {
    swap(odd(swap(z)))
}

fn unit(angle: Term) -> [Term; 2] {
    [angle.expj().re(), angle.expj().im()]
}

/// Whether `z` is infinitely far along the real axis, with no angle to say which way the result points.
fn has_no_phase(z: Term) -> Term {
    z.re().is_infinite().and(z.im().is_finite().not())
}

pub(super) fn exp(z: Term) -> Term {
    let (size, y, [cosine, sine]) = (z.re().exp(), z.im(), unit(z.im()));
    let usual = (size * cosine).complex(y.is(0.0).select(y, size * sine));
    has_no_phase(z).select(size.complex(size * y.constant(0.0)), usual)
}

pub(super) fn exp_m1(z: Term) -> Term {
    let (x, y) = (z.re(), z.im());
    let (one, half_sine) = (x.constant(1.0), (y * x.constant(0.5)).sin());
    let small = x.exp_m1() * y.cos() - half_sine.square() * x.constant(2.0);
    x.abs().lt(one).select(small, exp(z).re() - one).complex(exp(z).im())
}

pub(super) fn ln_1p(z: Term) -> Term {
    let (x, y) = (z.re(), z.im());
    let (half, moved) = (x.constant(0.5), z.add_real(x.constant(1.0)).ln());
    let small = (x * (x + x.constant(2.0)) + y * y).ln_1p() * half;
    z.norm().lt(half).select(small, moved.re()).complex(moved.im())
}

pub(super) fn log2(z: Term) -> Term {
    z.ln().mul_real(z.re().constant(LOG2_E))
}

pub(super) fn sqrt(z: Term) -> Term {
    let (x, y) = (z.re(), z.im());
    let (infinity, faded) = (x.constant(f64::INFINITY), y * x.constant(0.0));
    let far =
        x.is(f64::INFINITY).select(x.complex(faded), faded.abs().complex(infinity.copysign(y)));
    y.is_infinite().select(infinity.complex(y), x.is_infinite().select(far, z.sqrt()))
}

pub(super) fn sinh(z: Term) -> Term {
    let (x, y, [cosine, sine]) = (z.re(), z.im(), unit(z.im()));
    let is_kept = x.is(0.0).or(x.is_infinite()).and(y.is_finite().not());
    is_kept.select(x, x.sinh() * cosine).complex(y.is(0.0).select(y, x.cosh() * sine))
}

pub(super) fn cosh(z: Term) -> Term {
    let (x, y, [cosine, sine]) = (z.re(), z.im(), unit(z.im()));
    let (im, on_an_axis) = (x.sinh() * sine, x.is(0.0).or(y.is(0.0)));
    let zero = y.is(0.0).select(y, x);
    has_no_phase(z)
        .select(x.abs(), x.cosh() * cosine)
        .complex(on_an_axis.and(im.is_nan()).select(zero, im))
}

pub(super) fn cos(z: Term) -> Term {
    cosh(swap(z).conj())
}

pub(super) fn tanh(z: Term) -> Term {
    let (x, y, usual) = (z.re(), z.im(), z.tanh());
    let near = x.is(0.0).select(x, usual.re()).complex(y.is(0.0).select(y, usual.im()));
    x.is_infinite().select(x.sign().complex(x.constant(0.0).copysign(y)), near)
}

/// `sqrt(1 - z)` and `sqrt(1 + z)`, on the sides of the cuts that the sign of a zero picks.
fn roots(z: Term) -> [Term; 2] {
    let one = z.re().constant(1.0);
    [(-z).add_real(one).sqrt(), z.add_real(one).sqrt()]
}

pub(super) fn asin(z: Term) -> Term {
    let (x, y, [less, more]) = (z.re(), z.im(), roots(z));
    let re = z.is_finite().select(x.atan2((less * more).re()), x.atan2(y.abs()));
    let im = z.is_finite().select((less.conj() * more).im().asinh(), z.norm().copysign(y));
    x.is(0.0).select(x, re).complex(im)
}

pub(super) fn acos(z: Term) -> Term {
    let (x, y, [less, more]) = (z.re(), z.im(), roots(z));
    let re = z.is_finite().select(less.re().atan2(more.re()) * x.constant(2.0), y.abs().atan2(x));
    let im = z.is_finite().select((more.conj() * less).im().asinh(), -z.norm().copysign(y));
    x.is(0.0).select(x.constant(FRAC_PI_2), re).complex(im)
}

pub(super) fn acosh(z: Term) -> Term {
    let angle = acos(z);
    angle.im().abs().complex(angle.re().copysign(z.im()))
}

pub(super) fn atanh(z: Term) -> Term {
    let (x, y, size) = (z.re().abs(), z.im(), z.norm());
    let number = |value| x.constant(value);
    let (less, more) = (number(1.0) - x, number(1.0) + x);
    // Beside the pole the squares would vanish.
    let by_pole = (more.hypot(y).ln() - less.hypot(y).ln()) * number(0.5);
    let usual = (number(4.0) * x / (less * less + y * y)).ln_1p() * number(0.25);
    let near = less.hypot(y).lt(number(0.5)).select(by_pole, usual);
    // Far out they would overflow, and the result is `1 / z` from the cut.
    let is_far = size.gt(number(1e17));
    let re = is_far.select(size.is_infinite().select(number(0.0), x / size / size), near);
    let far_im = y.is_nan().select(y, number(FRAC_PI_2).copysign(y));
    let im = is_far.select(far_im, (y + y).atan2(less * more - y * y) * number(0.5));
    x.is(0.0).select(x, re).copysign(z.re()).complex(im)
}

pub(super) fn sign(z: Term) -> Term {
    z.norm().is(0.0).select(z.constant(0.0), z.div_real(z.norm()))
}

pub(super) fn round(z: Term) -> Term {
    z.re().round_ties_even().complex(z.im().round_ties_even())
}
