//! Window functions.

use std::f64::consts::PI;

use num_complex::Complex64;

use super::coefficients::to_node;
use super::design::{irfft, sinc, slepian};
use crate::graph::Node;
use crate::memory::{collect, room_for};
use crate::{Context, DType, Result, fail};

/// The longest window, since windows are computed on the host.
const MAX_LEN: usize = 1 << 28;
/// The longest Chebyshev window, whose rounding error grows as the square of its length.
const MAX_CHEBYSHEV_LEN: usize = 1 << 16;
/// The most cosines that a window sums.
const MAX_TERMS: usize = 64;

crate::window_enum! {
    /// A window function, as SciPy defines it. Values are computed on the host in `f64` and rounded once.
    pub enum WindowFunction;
}

impl WindowFunction {
    /// `len` values of the float type `dtype` that read the same from either end. A Chebyshev window needs a
    /// transform, which runs on `cpu` so that every device gets the same values.
    pub fn symmetric(
        self,
        context: &Context,
        cpu: &Context,
        dtype: DType,
        len: usize,
    ) -> Result<Node> {
        self.check(len)?;
        to_node(context, dtype, &[len], &self.values(cpu, len)?)
    }

    /// The [`symmetric`](Self::symmetric) window that is one longer, without its last value.
    pub fn periodic(
        self,
        context: &Context,
        cpu: &Context,
        dtype: DType,
        len: usize,
    ) -> Result<Node> {
        match self {
            Self::KaiserBesselDerived(_) => {
                fail!(InvalidArgument, "a Kaiser-Bessel derived window has no periodic form")
            }
            Self::Exponential { centre: Some(centre), decay } => {
                Self::Exponential { centre: None, decay }.check(len)?;
                if !centre.is_finite() {
                    fail!(
                        InvalidArgument,
                        "an exponential window's centre must be finite, not {centre}"
                    );
                }
                let value = |n: usize| (-(n as f64 - centre).abs() / decay).exp();
                return to_node(context, dtype, &[len], &collect((0..len).map(value))?);
            }
            _ => self.check(len)?,
        }
        let whole = self.values(cpu, if len > 1 { len + 1 } else { len })?;
        to_node(context, dtype, &[len], &whole[..len])
    }

    pub(super) fn check(self, len: usize) -> Result<()> {
        match self {
            Self::Kaiser(beta) | Self::KaiserBesselDerived(beta)
                if !(0.0..=700.0).contains(&beta) =>
            {
                fail!(InvalidArgument, "a Kaiser window's beta must be from 0 to 700, not {beta}")
            }
            Self::Chebyshev(decibels) if !(1.0..=300.0).contains(&decibels) => {
                fail!(
                    InvalidArgument,
                    "a Chebyshev window's attenuation must be from 1 to 300 dB, not {decibels}"
                )
            }
            Self::Chebyshev(_) if len > MAX_CHEBYSHEV_LEN => {
                fail!(
                    InvalidArgument,
                    "a Chebyshev window has at most {MAX_CHEBYSHEV_LEN} values, not {len}"
                )
            }
            Self::KaiserBesselDerived(_) if len % 2 == 1 => {
                fail!(
                    InvalidArgument,
                    "a Kaiser-Bessel derived window needs an even length, not {len}"
                )
            }
            Self::GeneralHamming(share) | Self::Tukey(share) if !(0.0..=1.0).contains(&share) => {
                fail!(InvalidArgument, "the parameter of a {self:?} window must be from 0 to 1")
            }
            Self::GeneralCosine(weights)
                if !(1..=MAX_TERMS).contains(&weights.len())
                    || !weights.iter().all(|it| it.is_finite()) =>
            {
                fail!(InvalidArgument, "a sum of cosines needs 1 to {MAX_TERMS} finite weights")
            }
            Self::Gaussian(size)
            | Self::GeneralGaussian { power: size, .. }
            | Self::GeneralGaussian { deviation: size, .. }
            | Self::Exponential { decay: size, .. }
                if !(size > 0.0 && size.is_finite()) =>
            {
                fail!(InvalidArgument, "a {self:?} window needs a positive number, not {size}")
            }
            Self::Exponential { centre: Some(_), .. } => {
                fail!(
                    InvalidArgument,
                    "an exponential window with a centre is not symmetric: take the periodic one"
                )
            }
            Self::Taylor { lobes, attenuation }
                if !(1..=MAX_TERMS).contains(&lobes) || !(1.0..=300.0).contains(&attenuation) =>
            {
                fail!(
                    InvalidArgument,
                    "a Taylor window has 1 to {MAX_TERMS} lobes at 1 to 300 dB, not {lobes} at {attenuation}"
                )
            }
            Self::Dpss(half_bandwidth) if len > 1 => slepian::check(len, half_bandwidth),
            _ if len > MAX_LEN => {
                fail!(InvalidArgument, "a window has at most 2^28 values, not {len}")
            }
            _ => Ok(()),
        }
    }

    /// The symmetric window. Its first half is mirrored, so that it is symmetric to the last bit.
    pub(super) fn values(self, cpu: &Context, len: usize) -> Result<Vec<f64>> {
        if len < 2 {
            return Ok(vec![1.0; len]);
        }
        // From -1 at the start to 0 in the middle.
        let positions = (0..len.div_ceil(2)).map(|n| 2.0 * n as f64 / (len - 1) as f64 - 1.0);
        // In samples from the middle.
        let distances = (0..len.div_ceil(2)).map(|n| (len - 1) as f64 / 2.0 - n as f64);
        let (mut values, half) = (room_for(len)?, len as f64 / 2.0);
        match self {
            Self::Rectangular | Self::Tukey(0.0) => values.extend(positions.map(|_| 1.0)),
            Self::Hann => values.extend(positions.map(cosines(&[0.5, 0.5]))),
            Self::Hamming => values.extend(positions.map(cosines(&[0.54, 0.46]))),
            Self::Blackman => values.extend(positions.map(cosines(&[0.42, 0.5, 0.08]))),
            Self::BlackmanHarris => values.extend(positions.map(cosines(&BLACKMAN_HARRIS))),
            Self::Nuttall => values.extend(positions.map(cosines(&NUTTALL))),
            Self::FlatTop => values.extend(positions.map(cosines(&FLAT_TOP))),
            Self::GeneralHamming(a) => values.extend(positions.map(cosines(&[a, 1.0 - a]))),
            Self::GeneralCosine(weights) => values.extend(positions.map(cosines(weights))),
            Self::Bartlett => values.extend(positions.map(|x| 1.0 + x)),
            Self::Triangular => values.extend(distances.map(|d| 1.0 - d / half.ceil())),
            Self::BartlettHann => {
                values.extend(positions.map(|x| 0.62 + 0.24 * x + 0.38 * (PI * x).cos()))
            }
            Self::Parzen => values.extend(distances.map(|d| d / half).map(|u| {
                if u < 0.5 { 1.0 - 6.0 * u * u * (1.0 - u) } else { 2.0 * (1.0 - u).powi(3) }
            })),
            Self::Bohman => values.extend(
                positions
                    .map(|x| PI * (1.0 + x))
                    .map(|angle| (angle.sin() - angle * angle.cos()) / PI),
            ),
            Self::Cosine => values.extend(distances.map(|d| (PI * d / len as f64).cos())),
            Self::Lanczos => values.extend(positions.map(sinc)),
            Self::Tukey(share) => values
                .extend(positions.map(|x| 0.5 - 0.5 * (PI * ((1.0 + x) / share).min(1.0)).cos())),
            Self::Gaussian(deviation) => {
                return Self::GeneralGaussian { power: 1.0, deviation }.values(cpu, len);
            }
            Self::GeneralGaussian { power, deviation } => {
                values.extend(distances.map(|d| (-0.5 * (d / deviation).powf(2.0 * power)).exp()))
            }
            Self::Exponential { decay, .. } => values.extend(distances.map(|d| (-d / decay).exp())),
            Self::KaiserBesselDerived(beta) => {
                let kaiser = Self::Kaiser(beta).values(cpu, len / 2 + 1)?;
                let (total, mut sum) = (kaiser.iter().sum::<f64>(), 0.0);
                values.extend(kaiser[..len / 2].iter().map(|value| {
                    sum += value;
                    (sum / total).sqrt()
                }))
            }
            Self::Taylor { lobes, attenuation } => values.extend(
                distances.map(|d| d / half).map(cosines(&taylor_weights(lobes, attenuation))),
            ),
            Self::Dpss(half_bandwidth) => {
                let sequence = slepian::sequence(len, half_bandwidth, 0);
                // An even length has its peak between two samples, and this estimates how far they fall short.
                let shortfall =
                    if len % 2 == 1 { 0.0 } else { half_bandwidth / (len * len) as f64 };
                let peak = sequence[len / 2] * (1.0 + shortfall);
                values.extend(sequence[..len.div_ceil(2)].iter().map(|value| value / peak))
            }
            Self::Kaiser(beta) => {
                let peak = bessel_i0(beta);
                values.extend(positions.map(|x| bessel_i0(beta * (1.0 - x * x).sqrt()) / peak))
            }
            Self::Chebyshev(decibels) => values.extend(chebyshev_half(cpu, len, decibels)?),
        }
        values.extend_from_within(..len / 2);
        values[len.div_ceil(2)..].reverse();
        Ok(values)
    }
}

const BLACKMAN_HARRIS: [f64; 4] = [0.35875, 0.48829, 0.14128, 0.01168];
const NUTTALL: [f64; 4] = [0.3635819, 0.4891775, 0.1365995, 0.0106411];
const FLAT_TOP: [f64; 5] = [0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368];

/// The sum of `weights[k] cos(k π x)`.
fn cosines(weights: &[f64]) -> impl Fn(f64) -> f64 {
    move |x| {
        let term = |(weight, k): (&f64, u8)| weight * (f64::from(k) * PI * x).cos();
        weights[1..].iter().zip(1..).map(term).fold(weights[0], |sum, term| sum + term)
    }
}

/// The weights of a Taylor window's cosines, which sum to 1. They are samples of a sinc whose first nulls have been
/// moved to those of a Chebyshev pattern.
fn taylor_weights(lobes: usize, attenuation: f64) -> Vec<f64> {
    let a = 10_f64.powf(attenuation / 20.0).acosh() / PI;
    let chebyshev_null = |n: usize| a.hypot(n as f64 - 0.5);
    let null = |n: usize| lobes as f64 * chebyshev_null(n) / chebyshev_null(lobes);
    let weight = |m: usize| {
        let factor = |null: f64| 1.0 - (m as f64 / null).powi(2);
        let moved = |n: usize| factor(null(n)) / if n == m { 1.0 } else { factor(n as f64) };
        (1..lobes).map(moved).product::<f64>()
            * if m > 0 && m.is_multiple_of(2) { -1.0 } else { 1.0 }
    };
    let sum: f64 = (0..lobes).map(weight).sum();
    (0..lobes).map(|m| weight(m) / sum).collect()
}

/// The modified Bessel function of order 0, by its power series, whose terms are all positive.
fn bessel_i0(x: f64) -> f64 {
    let (mut sum, mut term, mut k) = (1.0, 1.0, 0.0);
    while term > sum * f64::EPSILON {
        k += 1.0;
        term *= (x / (2.0 * k)).powi(2);
        sum += term;
    }
    sum
}

/// The inverse transform of a spectrum that is a Chebyshev polynomial, with a peak of 1.
fn chebyshev_half(cpu: &Context, len: usize, decibels: f64) -> Result<Vec<f64>> {
    let order = (len - 1) as f64;
    let scale = (10_f64.powf(decibels / 20.0).acosh() / order).cosh();
    let polynomial =
        |x: f64| if x > 1.0 { (order * x.acosh()).cosh() } else { (order * x.acos()).cos() };
    // The other bins mirror these, and an even length has nothing in the middle one.
    let bin = |k: usize| {
        let (angle, sign) =
            (PI * k as f64 / len as f64, if k.is_multiple_of(2) { 1.0 } else { -1.0 });
        // The phase moves the peak to the middle of the window.
        Complex64::from_polar(sign * polynomial(scale * angle.cos()), angle)
    };
    let spectrum: Vec<Complex64> = (0..len.div_ceil(2)).map(bin).collect();
    let half = &irfft(cpu, spectrum, len)?[..len.div_ceil(2)];
    let peak = half.iter().copied().fold(f64::MIN, f64::max);
    Ok(half.iter().map(|value| value / peak).collect())
}
