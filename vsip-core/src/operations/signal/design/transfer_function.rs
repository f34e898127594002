//! A filter's transfer function: its forms, and its response.

use std::f64::consts::TAU;

use num_complex::Complex64;

use super::{Zpk, read_complex, roots};
use crate::graph::Node;
use crate::memory::collect;
use crate::operations::Cascade;
use crate::operations::signal::band::check_sample_rate;
use crate::{Result, fail};

/// Ordering roots, pairing them and multiplying them out take the square of their number.
const MAX_ROOTS: usize = 4096;

/// The leading coefficient comes first.
type Polynomial = Vec<Complex64>;

/// A product of ratios of polynomials in `z`, or in `s` if it is analogue. It keeps the factors that it was given,
/// since multiplying them out loses accuracy.
#[derive(Clone, Debug, PartialEq)]
pub struct TransferFunction {
    /// Each numerator with its denominator, which are as long as each other.
    factors: Vec<[Polynomial; 2]>,
    is_analog: bool,
}

impl TransferFunction {
    /// The ratio of two polynomials. A digital one's coefficients are of `z^0, z^-1` and so on. An analogue one's are
    /// of descending powers of `s`.
    pub fn new(numerator: Polynomial, denominator: Polynomial, is_analog: bool) -> Result<Self> {
        if numerator.is_empty()
            || !numerator.iter().chain(&denominator).all(|value| value.is_finite())
        {
            fail!(
                InvalidArgument,
                "a filter needs at least one coefficient, and all must be finite"
            );
        }
        let first = denominator.iter().position(is_used);
        if first.is_none() || (first != Some(0) && !is_analog) {
            fail!(InvalidArgument, "the first coefficient of a denominator must not be 0");
        }
        let len = numerator.len().max(denominator.len());
        let padded = |mut polynomial: Polynomial| {
            let added = len - polynomial.len();
            polynomial.resize(len, Complex64::ZERO);
            polynomial.rotate_right(if is_analog { added } else { 0 });
            polynomial
        };
        Ok(Self { factors: vec![[padded(numerator), padded(denominator)]], is_analog })
    }

    /// A digital filter, from rows of `b0, b1, b2, a0, a1, a2`.
    pub fn from_sections(sections: &Node) -> Result<Self> {
        Cascade::check_shape(sections.shape())?;
        let mut factors = Vec::new();
        for row in read_complex(sections, "a filter's sections")?.chunks(6) {
            factors.extend(Self::new(row[..3].to_vec(), row[3..].to_vec(), false)?.factors);
        }
        Ok(Self { factors, is_analog: false })
    }

    /// A filter from its roots. A digital one with more zeros than poles is delayed until it is causal.
    pub fn from_zpk(zpk: &Zpk, is_analog: bool) -> Result<Self> {
        let count = zpk.zeros.len().max(zpk.poles.len());
        check_root_count(count)?;
        zpk.check()?;
        let (one, zero) = (Complex64::ONE, Complex64::ZERO);
        let mut whole = Self::new(vec![zpk.gain.into()], vec![one], is_analog)?;
        let (zeros, poles) = (leja_order(&zpk.zeros), leja_order(&zpk.poles));
        let no_pole = if is_analog { [zero, one] } else { [one, zero] };
        for k in 0..count {
            let linear =
                |roots: &[Complex64], none| roots.get(k).map_or(none, |root| [one, -root]).to_vec();
            whole.factors.push([linear(&zeros, [zero, one]), linear(&poles, no_pole)]);
        }
        Ok(whole)
    }

    /// The numerator and the denominator, as [`new`](Self::new) takes them, with a first denominator coefficient of 1.
    /// They must be real.
    pub fn coefficients(&self) -> Result<[Vec<f64>; 2]> {
        let [numerator, denominator] = [0, 1].map(|side| {
            let product = self
                .factors
                .iter()
                .fold(vec![Complex64::ONE], |p, factor| multiply(&p, &factor[side]));
            let kept = match self.is_analog {
                true => {
                    product.iter().position(is_used).unwrap_or(product.len() - 1)..product.len()
                }
                false => 0..product.iter().rposition(is_used).unwrap_or(0) + 1,
            };
            product[kept].to_vec()
        });
        let real = |polynomial: &Polynomial| {
            let scaled = Vec::from_iter(polynomial.iter().map(|value| value.fdiv(denominator[0])));
            if !is_real(&scaled) {
                fail!(
                    InvalidArgument,
                    "the filter's coefficients are not real, or are beyond the range of f64"
                );
            }
            Ok(scaled.iter().map(|value| value.re).collect())
        };
        Ok([real(&numerator)?, real(&denominator)?])
    }

    /// Its zeros, poles and gain.
    pub fn zpk(&self) -> Result<Zpk> {
        let (mut zeros, mut poles, mut gain) = (Vec::new(), Vec::new(), Complex64::ONE);
        let leading =
            |polynomial: &Polynomial| polynomial.iter().copied().find(is_used).unwrap_or_default();
        for [numerator, denominator] in &self.factors {
            zeros.extend(roots(numerator)?);
            poles.extend(roots(denominator)?);
            gain *= leading(numerator).fdiv(leading(denominator));
        }
        let zpk = Zpk { zeros, poles, gain: gain.re };
        if gain.is_finite() && !is_real(&[gain]) {
            fail!(InvalidArgument, "the filter's gain is {gain}, which is not real");
        }
        let is_zero = self.factors.iter().any(|factor| !factor[0].iter().any(is_used));
        if is_zero { Ok(zpk) } else { zpk.with_gain_in_range() }
    }

    /// A digital filter as rows of `b0, b1, b2, 1, a1, a2`.
    pub fn sections(&self) -> Result<Vec<[f64; 6]>> {
        if self.is_analog {
            fail!(
                InvalidArgument,
                "an analogue filter has no sections: take its bilinear transform first"
            );
        }
        let is_section = |[b, a]: &[Polynomial; 2]| b.len() == 3 && is_real(b) && is_real(a);
        if self.factors.iter().all(is_section) {
            let row = |[b, a]: &[Polynomial; 2]| {
                [b[0], b[1], b[2], a[0], a[1], a[2]].map(|it| it.re / a[0].re)
            };
            return Ok(self.factors.iter().map(row).collect());
        }
        check_root_count(self.factors.iter().map(|factor| factor[0].len() - 1).sum())?;
        self.zpk()?.sections()
    }

    /// The complex gain at each frequency. A digital filter needs a sample rate. An analogue one has none, and takes
    /// radians a second.
    pub fn response(
        &self,
        frequencies: &[f64],
        sample_rate: Option<f64>,
    ) -> Result<Vec<Complex64>> {
        let response = |x: Complex64| {
            self.factors.iter().map(|[b, a]| evaluate(b, x).0.fdiv(evaluate(a, x).0)).product()
        };
        collect(self.points(frequencies, sample_rate)?.map(response))
    }

    /// A digital filter's group delay at each frequency, in samples.
    pub fn group_delay(&self, frequencies: &[f64], sample_rate: f64) -> Result<Vec<f64>> {
        let points = self.points(frequencies, Some(sample_rate))?;
        let mut delays = vec![0.0; frequencies.len()];
        for (polynomial, sign) in
            self.factors.iter().flat_map(|factor| factor.iter().zip([-1.0, 1.0]))
        {
            let constant = linear_phase_slope(polynomial);
            for (delay, z) in delays.iter_mut().zip(points.clone()) {
                let slope = constant.unwrap_or_else(|| {
                    let (value, derivative) = evaluate(polynomial, z);
                    (z * derivative).fdiv(value).re
                });
                *delay += sign * slope;
            }
        }
        Ok(delays)
    }

    /// The `z` or the `s` of each frequency.
    fn points(
        &self,
        frequencies: &[f64],
        sample_rate: Option<f64>,
    ) -> Result<impl ExactSizeIterator<Item = Complex64> + Clone> {
        if sample_rate.is_none() != self.is_analog {
            fail!(
                InvalidArgument,
                "a digital filter needs a sample rate, and an analogue one has none"
            );
        }
        sample_rate.map(check_sample_rate).transpose()?;
        Ok(frequencies.iter().map(move |frequency| match sample_rate {
            Some(rate) => Complex64::cis(TAU * (frequency / rate)),
            None => Complex64::new(0.0, *frequency),
        }))
    }
}

fn check_root_count(count: usize) -> Result<()> {
    if count > MAX_ROOTS {
        fail!(
            InvalidArgument,
            "a filter may have at most {MAX_ROOTS} zeros and as many poles, not {count}"
        );
    }
    Ok(())
}

fn is_used(coefficient: &Complex64) -> bool {
    *coefficient != Complex64::ZERO
}

/// Whether the imaginary parts are only rounding errors.
fn is_real(polynomial: &[Complex64]) -> bool {
    let size = polynomial.iter().map(|value| value.norm()).fold(0.0, f64::max);
    polynomial.iter().all(|value| value.is_finite() && value.im.abs() <= 1e-9 * size)
}

fn multiply(p: &[Complex64], q: &[Complex64]) -> Polynomial {
    let mut product = vec![Complex64::ZERO; p.len() + q.len() - 1];
    for (k, p) in p.iter().enumerate() {
        product[k..].iter_mut().zip(q).for_each(|(sum, q)| *sum += p * q);
    }
    product
}

/// The value and the derivative, by Horner's rule.
fn evaluate(polynomial: &[Complex64], x: Complex64) -> (Complex64, Complex64) {
    let step = |(value, derivative), coefficient| (value * x + coefficient, derivative * x + value);
    polynomial.iter().fold((Complex64::ZERO, Complex64::ZERO), step)
}

/// The slope of the phase round the unit circle, if the coefficients mirror each other and so make it constant. At such
/// a polynomial's zeros, the general formula is 0 / 0.
fn linear_phase_slope(polynomial: &[Complex64]) -> Option<f64> {
    let (first, last) =
        (polynomial.iter().position(is_used)?, polynomial.iter().rposition(is_used)?);
    let used = &polynomial[first..=last];
    let pairs = used.iter().zip(used.iter().rev());
    let (peak, mirror) = pairs.clone().max_by(|a, b| a.0.norm().total_cmp(&b.0.norm()))?;
    let turn = Complex64::cis(peak.arg() + mirror.arg());
    let tolerance = 8.0 * f64::EPSILON * peak.norm();
    let is_mirrored = pairs.into_iter().all(|(a, b)| (a - turn * b.conj()).norm() <= tolerance);
    is_mirrored.then(|| (polynomial.len() - 1) as f64 - (first + last) as f64 / 2.0)
}

/// Each root is the farthest from those before it, which keeps the coefficients of every partial product small.
fn leja_order(roots: &[Complex64]) -> Vec<Complex64> {
    let (mut left, mut ordered) =
        (Vec::from_iter(roots.iter().map(|&root| (root, 0.0_f64))), Vec::new());
    while let Some(farthest) = (0..left.len()).max_by(|&a, &b| left[a].1.total_cmp(&left[b].1)) {
        let (chosen, _) = left.swap_remove(farthest);
        left.iter_mut()
            .for_each(|(root, score)| *score += (*root - chosen).norm().max(f64::EPSILON).ln());
        ordered.push(chosen);
    }
    ordered
}
