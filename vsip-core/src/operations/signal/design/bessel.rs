//! The poles of a Bessel filter.

use std::f64::consts::{LN_2, PI};

use num_complex::Complex64;

use super::BesselNorm;
use super::solve::{bisect, solve};

/// Newton's method doubles the digits of guesses that start with two.
const NEWTON_STEPS: usize = 6;

/// Every pole, from the top of the left half plane down.
///
/// They are the roots of a reverse Bessel polynomial, whose coefficients lose a digit of them for every two
/// orders. But its differential equation gives `Σ 1 / (x[k] - x[j]) = 1 + order / x[k]` over the other roots, and
/// that system is well conditioned.
pub(super) fn poles(order: usize, norm: BesselNorm) -> Vec<Complex64> {
    let n = order as f64;
    let mut roots = Vec::from_iter((0..order).map(|k| guess(order, k)));
    for _ in 0..NEWTON_STEPS {
        let equation = |(k, &x): (usize, &Complex64)| {
            let mut row = vec![Complex64::ZERO; order + 1];
            (row[k], row[order]) = (n / (x * x), -1.0 - n / x);
            for j in (0..order).filter(|&j| j != k) {
                let term = (x - roots[j]).inv();
                row[j] = term * term;
                row[k] -= term * term;
                row[order] += term;
            }
            row
        };
        let steps = solve(roots.iter().enumerate().map(equation).collect());
        roots.iter_mut().zip(steps).for_each(|(root, step)| *root -= step);
    }
    let log_loss = |frequency: f64| -> f64 {
        roots.iter().map(|root| (1.0 - Complex64::I * frequency / root).norm_sqr().ln()).sum()
    };
    let edge = match norm {
        BesselNorm::Delay => 1.0,
        BesselNorm::Phase => (roots.iter().map(|root| root.norm().ln()).sum::<f64>() / n).exp(),
        BesselNorm::Magnitude => bisect(0.0, n + 1.0, |frequency| log_loss(frequency) > LN_2),
    };
    roots.iter().map(|root| root / edge).collect()
}

/// Root `k`, from Debye's expansion of the Bessel function `K` of order `order + 1/2`, which has the same roots.
fn guess(order: usize, k: usize) -> Complex64 {
    let degree = order as f64 + 0.5;
    let phase = PI * ((2 * k + 1) as f64 - order as f64) / (2.0 * degree);
    let mut w = Complex64::new(0.66 * phase.cos(), phase.sin());
    for _ in 0..2 * NEWTON_STEPS {
        let root = (1.0 + w * w).sqrt();
        w -= (root + (w / (1.0 + root)).ln() - Complex64::I * phase) * w / root;
    }
    -degree * w
}
