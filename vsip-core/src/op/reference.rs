//! The references of the table that the standard library lacks, or computes from formulas that lose accuracy at
//! one end or the other. Only tests use them.

#![allow(missing_docs, reason = "each is the row of its name")]

use std::f64::consts::{FRAC_2_SQRT_PI, PI};

use crate::Complex;

pub fn asinh(x: f64) -> f64 {
    let a = x.abs();
    let size =
        if a > 1e9 { a.ln() + 2_f64.ln() } else { (a + a * a / (1.0 + a.hypot(1.0))).ln_1p() };
    size.copysign(x)
}

pub fn acosh(x: f64) -> f64 {
    let t = x - 1.0;
    match x {
        ..1.0 => f64::NAN,
        1e9.. => x.ln() + 2_f64.ln(),
        _ => (t + (t * (x + 1.0)).sqrt()).ln_1p(),
    }
}

pub fn atanh(x: f64) -> f64 {
    let a = x.abs();
    if a > 1.0 { f64::NAN } else { (0.5 * (2.0 * a / (1.0 - a)).ln_1p()).copysign(x) }
}

/// `powc` gives 0 for zero to any power, and rounds the magnitude before it takes the logarithm.
pub fn complex_pow(x: Complex<f64>, y: Complex<f64>) -> Complex<f64> {
    if x == Complex::ZERO && y != Complex::ZERO && y.re <= 0.0 {
        return Complex::ONE / 0.0;
    }
    if (x.norm() - 1.0).abs() < 1e-3 && y.is_finite() {
        // Integers hold a part's leading 60 bits, whose square is then exact.
        let scale = 2_f64.powi(60);
        let [re, im] = [x.re, x.im].map(|part| ((part * scale) as i128, (part * scale).fract()));
        let rest = |(whole, fraction): (i128, f64)| fraction * (2.0 * whole as f64 + fraction);
        let excess = (re.0 * re.0 + im.0 * im.0 - (1 << 120)) as f64 + rest(re) + rest(im);
        return (y * Complex::new(0.5 * (excess / scale / scale).ln_1p(), x.arg())).exp();
    }
    x.powc(y)
}

/// Far from the imaginary axis `sinh` and `cosh` overflow, while their quotient is ±1.
pub fn complex_tanh(x: Complex<f64>) -> Complex<f64> {
    if x.re.abs() > 300.0 && x.im.is_finite() { x.re.signum().into() } else { x.sinh() / x.cosh() }
}

pub fn complex_tan(x: Complex<f64>) -> Complex<f64> {
    let turned = complex_tanh(Complex::new(-x.im, x.re));
    Complex::new(turned.im, -turned.re)
}

pub fn philox(counter: u64, key: u64) -> u64 {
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

/// By its series below 1, and by the continued fraction of its complement above.
pub fn erf(x: f64) -> f64 {
    let a = x.abs().clamp(0.0, 7.0);
    let size = if a < 1.0 {
        let nested = |sum: f64, n: u32| 1.0 / f64::from(2 * n + 1) - a * a / f64::from(n + 1) * sum;
        a * (FRAC_2_SQRT_PI * (0..24).rev().fold(0.0, nested))
    } else {
        let terms = 16 + (200.0 / (a * a)) as u32;
        let fraction = (1..=terms).rev().fold(a, |rest, n| a + f64::from(n) / 2.0 / rest);
        1.0 - FRAC_2_SQRT_PI / 2.0 * (-a * a).exp() / fraction
    };
    size.copysign(x)
}

pub fn sinc(x: f64) -> f64 {
    let a = x.abs();
    let folded = match a % 2.0 {
        rest @ ..0.5 => rest,
        rest @ ..1.5 => 1.0 - rest,
        rest => rest - 2.0,
    };
    if a < 1e-20 { 1.0 } else { (PI * folded).sin() / PI / a }
}
