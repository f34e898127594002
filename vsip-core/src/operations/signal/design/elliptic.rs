//! Jacobi's elliptic functions, by Landen's transformation.

use std::f64::consts::{FRAC_PI_2, PI};

use num_complex::Complex64;

/// An elliptic modulus. It keeps its complement too, since a sharp filter's modulus is 1 to many digits.
#[derive(Clone, Copy)]
pub(super) struct Modulus {
    pub k: f64,
    complement: f64,
}

impl Modulus {
    pub fn new(k: f64) -> Self {
        Self { k, complement: ((1.0 - k) * (1.0 + k)).sqrt() }
    }

    /// The modulus with this [`period_ratio`](Self::period_ratio), by theta series.
    pub fn with_period_ratio(ratio: f64) -> Self {
        if ratio < 1.0 {
            return Self::with_period_ratio(1.0 / ratio).complementary();
        }
        // The nome is at most exp(-π), so the terms beyond these are under 1e-30.
        let theta = |offset: f64, sign: f64| -> f64 {
            let term =
                |n: i32| sign.powi(n) * (-PI * ratio * (f64::from(n) + offset).powi(2)).exp();
            (-5..=5).map(term).sum()
        };
        let over_theta_3 = |value: f64| (value / theta(0.0, 1.0)).powi(2);
        Self { k: over_theta_3(theta(0.5, 1.0)), complement: over_theta_3(theta(0.0, -1.0)) }
    }

    fn complementary(self) -> Self {
        Self { k: self.complement, complement: self.k }
    }

    /// This modulus, and then the descending Landen sequence until it vanishes.
    fn descent(self) -> Vec<f64> {
        let next = |&Self { k, complement }: &Self| {
            let sum = 1.0 + complement;
            (k > 1e-150)
                .then(|| Self { k: (k / sum).powi(2), complement: 2.0 * complement.sqrt() / sum })
        };
        // Only a modulus of exactly 1 takes more steps.
        std::iter::successors(Some(self), next).take(32).map(|modulus| modulus.k).collect()
    }

    /// `K' / K`, the ratio of the quarter periods.
    pub fn period_ratio(self) -> f64 {
        let period = |of: Self| of.descent()[1..].iter().map(|k| 1.0 + k).product::<f64>();
        period(self.complementary()) / period(self)
    }

    /// `cd(u K)`.
    pub fn cd(self, u: Complex64) -> Complex64 {
        let ascend = |w: Complex64, k: &f64| (1.0 + k) * w / (1.0 + k * w * w);
        self.descent()[1..].iter().rev().fold((u * FRAC_PI_2).cos(), ascend)
    }

    /// The `v` for which `sn(j v K) = j y`.
    pub fn inverse_imaginary_sn(self, y: f64) -> f64 {
        let descend = |y: f64, k: &[f64]| 2.0 * y / ((1.0 + k[1]) * (1.0 + (k[0] * y).hypot(1.0)));
        self.descent().windows(2).fold(y, descend).asinh() / FRAC_PI_2
    }
}
