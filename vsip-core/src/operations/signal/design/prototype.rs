//! The analogue low-pass prototypes of the classical filters, and their moves to other bands.

use std::f64::consts::{FRAC_PI_2, LN_10};

use num_complex::Complex64;

use super::bessel;
use super::elliptic::Modulus;
use crate::operations::signal::Band;
use crate::{Result, fail};

pub(super) const MAX_ORDER: usize = 256;

/// A classical family of recursive filters. Ripples and attenuations are in decibels, from 1e-9 to 300.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum IirFamily {
    /// The flattest pass band. It is 3 dB down at an edge.
    Butterworth,
    /// Equal ripples in the pass band, which ends at an edge.
    Chebyshev1 {
        /// How far the pass band falls below 1.
        ripple: f64,
    },
    /// Equal ripples in the stop band, which starts at an edge.
    Chebyshev2 {
        /// How far the stop band stays below 1.
        attenuation: f64,
    },
    /// Equal ripples in both bands, and the narrowest transition. The pass band ends at an edge.
    Elliptic {
        /// How far the pass band falls below 1.
        ripple: f64,
        /// How far the stop band stays below 1.
        attenuation: f64,
    },
    /// The flattest group delay, which a digital filter keeps up to about a quarter of the sample rate.
    Bessel(BesselNorm),
}

/// What the edge of a Bessel filter marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BesselNorm {
    /// The stop band has the asymptote of a Butterworth filter with that edge, as in SciPy and MATLAB.
    #[default]
    Phase,
    /// The group delay is the reciprocal of the edge's angular frequency.
    Delay,
    /// The gain is 3 dB down.
    Magnitude,
}

/// A pole, and the zero that is nearest to it. Each stands for its conjugate too, unless the pole is real.
#[derive(Clone, Copy)]
pub(super) struct Factor {
    pub pole: Complex64,
    /// `None` is at infinity.
    pub zero: Option<Complex64>,
}

/// A low-pass filter with its edge at 1 radian a second.
pub(super) struct Prototype {
    /// From the sharpest to the bluntest.
    pub factors: Vec<Factor>,
    /// The gain at zero frequency.
    pub gain: f64,
}

/// The ε for which `1 + ε²` is so many decibels.
pub(super) fn epsilon(decibels: f64, what: &str) -> Result<f64> {
    if !(1e-9..=300.0).contains(&decibels) {
        fail!(InvalidArgument, "the {what} must be from 1e-9 to 300 dB, not {decibels}");
    }
    Ok((decibels * LN_10 / 10.0).exp_m1().sqrt())
}

/// The [`epsilon`] of the pass band, and that of the stop band.
pub(super) fn epsilons(ripple: f64, attenuation: f64) -> Result<(f64, f64)> {
    let both = (epsilon(ripple, "ripple")?, epsilon(attenuation, "attenuation")?);
    if both.0 >= both.1 {
        fail!(
            InvalidArgument,
            "the attenuation of {attenuation} dB must exceed the ripple of {ripple} dB"
        );
    }
    Ok(both)
}

impl IirFamily {
    pub(super) fn prototype(self, order: usize) -> Result<Prototype> {
        if !(1..=MAX_ORDER).contains(&order) {
            fail!(InvalidArgument, "the order must be from 1 to {MAX_ORDER}, not {order}");
        }
        let (n, j) = (order as f64, Complex64::I);
        // In quarter periods of the cosine, or of the elliptic function that takes its place.
        let place = |k: usize| (2 * k + 1) as f64 / n;
        let factors = |factor: &dyn Fn(usize) -> (Complex64, Option<Complex64>)| {
            Vec::from_iter((0..order.div_ceil(2)).map(|k| match factor(k) {
                (pole, _) if 2 * k + 1 == order => Factor { pole: pole.re.into(), zero: None },
                (pole, zero) => Factor { pole, zero },
            }))
        };
        let chebyshev = |k: usize, inverse_epsilon: f64| {
            j * Complex64::new(FRAC_PI_2 * place(k), -inverse_epsilon.asinh() / n).cos()
        };
        // An even order starts at the bottom of a ripple.
        let trough = |epsilon: f64| if order % 2 == 1 { 1.0 } else { epsilon.hypot(1.0).recip() };
        let (factors, gain) = match self {
            Self::Butterworth => {
                (factors(&|k| (j * Complex64::cis(FRAC_PI_2 * place(k)), None)), 1.0)
            }
            Self::Chebyshev1 { ripple } => {
                let pass = epsilon(ripple, "ripple")?;
                (factors(&|k| (chebyshev(k, 1.0 / pass), None)), trough(pass))
            }
            Self::Chebyshev2 { attenuation } => {
                let stop = epsilon(attenuation, "attenuation")?;
                let zero = |k| j / (FRAC_PI_2 * place(k)).cos();
                (factors(&|k| (chebyshev(k, stop).inv().conj(), Some(zero(k)))), 1.0)
            }
            Self::Elliptic { ripple, attenuation } => {
                let (pass, stop) = epsilons(ripple, attenuation)?;
                let discrimination = Modulus::new(pass / stop);
                let selectivity = Modulus::with_period_ratio(discrimination.period_ratio() / n);
                let shift = discrimination.inverse_imaginary_sn(1.0 / pass) / n;
                let pole = |k| j * selectivity.cd(Complex64::new(place(k), -shift));
                let zero = |k| j / (selectivity.k * selectivity.cd(place(k).into()).re);
                let factors = factors(&|k| (pole(k), Some(zero(k))));
                if !factors.iter().all(|factor| factor.pole.re < -1e-13 * factor.pole.norm()) {
                    fail!(
                        InvalidArgument,
                        "{self:?} of order {order} has a transition too narrow for f64: lower the order"
                    );
                }
                (factors, trough(pass))
            }
            Self::Bessel(norm) => {
                let poles = bessel::poles(order, norm);
                (factors(&|k| (poles[k], None)), 1.0)
            }
        };
        Ok(Prototype { factors, gain })
    }
}

/// What a finite root of a low-pass prototype becomes in an analogue `band`: one root, or two with the larger first.
pub(super) fn images(root: Complex64, band: Band) -> Vec<Complex64> {
    let split = |root: Complex64, low: f64, high: f64| {
        let half = root * (high - low) / 2.0;
        let spread = (half * half - low * high).sqrt();
        if half.im == 0.0 && spread.re == 0.0 {
            return vec![half + spread, half - spread];
        }
        // The other is found by division, as a difference would cancel in a wide band.
        let larger = if (half.conj() * spread).re < 0.0 { half - spread } else { half + spread };
        vec![larger, low * high / larger]
    };
    match band {
        Band::LowPass(edge) => vec![edge * root],
        Band::HighPass(edge) => vec![edge / root],
        Band::BandPass(low, high) => split(root, low, high),
        Band::BandStop(low, high) => split(root.inv(), low, high),
    }
}
