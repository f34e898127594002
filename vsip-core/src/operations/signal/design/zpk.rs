//! A filter as its zeros, poles and gain.

use num_complex::Complex64;

use super::IirFamily;
use super::prototype::images;
use crate::operations::signal::band::{Band, analog_edge, check_sample_rate};
use crate::{Result, fail};

/// How far from exact a conjugate or a real root may be, as a share of its size.
const CONJUGATE_TOLERANCE: f64 = 1e-9;

/// The function `gain · Π(x - zero) / Π(x - pole)`, of `z` for a digital filter, or of `s` for an analogue one.
#[derive(Clone, Debug, PartialEq)]
pub struct Zpk {
    /// The roots of the numerator.
    pub zeros: Vec<Complex64>,
    /// The roots of the denominator.
    pub poles: Vec<Complex64>,
    /// The ratio of their leading coefficients.
    pub gain: f64,
}

impl Zpk {
    /// An analogue filter of `order`, from 1 to 256, whose edges are in radians a second. `Band::LowPass(1.0)` gives
    /// the family's prototype.
    pub fn analog(order: usize, band: Band, family: IirFamily) -> Result<Self> {
        let prototype = family.prototype(order)?;
        let mut zpk = Self { zeros: Vec::new(), poles: Vec::new(), gain: prototype.gain };
        for factor in prototype.factors {
            let count = if factor.pole.im == 0.0 { 1 } else { 2 };
            zpk.poles.extend(&[factor.pole, factor.pole.conj()][..count]);
            zpk.zeros.extend(factor.zero.into_iter().flat_map(|zero| [zero, zero.conj()]));
        }
        zpk.gain /= zpk.unscaled_at(0.0);
        zpk.to_band(band)
    }

    /// Moves an analogue low-pass filter with an edge at 1 to `band`, in radians a second.
    pub fn to_band(&self, band: Band) -> Result<Self> {
        let (band, excess) = (band.checked(analog_edge)?, self.excess()?);
        let origin = Complex64::ZERO;
        let is_inverted = matches!(band, Band::HighPass(_) | Band::BandStop(..));
        if is_inverted && self.zeros.iter().chain(&self.poles).any(|&root| root == origin) {
            fail!(InvalidArgument, "a low-pass filter with a root at 0 cannot become {band:?}");
        }
        // What each zero at infinity becomes, and what the gain is multiplied by.
        let (infinity, scale) = match band {
            Band::LowPass(edge) => (vec![], edge.powi(excess as i32)),
            Band::HighPass(_) => (vec![origin], self.unscaled_at(0.0)),
            Band::BandPass(low, high) => (vec![origin], (high - low).powi(excess as i32)),
            Band::BandStop(low, high) => {
                let centre = Complex64::I * (low * high).sqrt();
                (vec![centre, -centre], self.unscaled_at(0.0))
            }
        };
        self.mapped(|root| images(root, band), &infinity.repeat(excess), scale)
    }

    /// The digital filter that the bilinear transform makes of an analogue one. An angular frequency `ω` moves to
    /// `sample_rate / π · atan(ω / (2 sample_rate))`.
    pub fn bilinear(&self, sample_rate: f64) -> Result<Self> {
        check_sample_rate(sample_rate)?;
        let twice = 2.0 * sample_rate;
        let mut digital =
            self.mapped(|s| vec![(twice + s) / (twice - s)], &[], self.unscaled_at(twice))?;
        // Zeros and poles at infinity move to half the sample rate.
        let order = self.zeros.len().max(self.poles.len());
        digital.zeros.resize(order, -Complex64::ONE);
        digital.poles.resize(order, -Complex64::ONE);
        Ok(digital)
    }

    fn mapped(
        &self,
        map: impl Fn(Complex64) -> Vec<Complex64>,
        more_zeros: &[Complex64],
        scale: f64,
    ) -> Result<Self> {
        let all = |roots: &[Complex64]| Vec::from_iter(roots.iter().copied().flat_map(&map));
        let zeros = [&all(&self.zeros), more_zeros].concat();
        let zpk = Self { zeros, poles: all(&self.poles), gain: self.gain * scale };
        zpk.check()?;
        if self.gain != 0.0 { zpk.with_gain_in_range() } else { Ok(zpk) }
    }

    /// The zeros at infinity.
    fn excess(&self) -> Result<usize> {
        let (zeros, poles) = (self.zeros.len(), self.poles.len());
        if zeros > poles {
            fail!(
                InvalidArgument,
                "a filter to transform may have no more zeros than poles, and has {zeros} and {poles}"
            );
        }
        Ok(poles - zeros)
    }

    /// The value at a real `x`, without the gain. Zeros and poles take turns, to stay in range.
    fn unscaled_at(&self, x: f64) -> f64 {
        let factor =
            |roots: &[Complex64], k: usize| roots.get(k).map_or(Complex64::ONE, |root| x - root);
        let count = self.zeros.len().max(self.poles.len());
        (0..count)
            .map(|k| factor(&self.zeros, k) / factor(&self.poles, k))
            .product::<Complex64>()
            .re
    }

    pub(super) fn check(&self) -> Result<()> {
        if !self.zeros.iter().chain(&self.poles).all(|root| root.is_finite()) {
            fail!(InvalidArgument, "a filter's zeros and poles must be finite");
        }
        Ok(())
    }

    pub(super) fn with_gain_in_range(self) -> Result<Self> {
        if !self.gain.is_normal() {
            let poles = self.poles.len();
            fail!(
                InvalidArgument,
                "the gain of these {poles} poles is beyond the range of f64: keep them as sections"
            );
        }
        Ok(self)
    }

    /// Second-order sections of a digital filter that has no more zeros than poles. The poles nearest to the unit
    /// circle take their nearest zeros first, and come last. The first section has the gain.
    pub(super) fn sections(&self) -> Result<Vec<[f64; 6]>> {
        let (mut zeros, mut poles) =
            (one_of_each_pair(&self.zeros)?, one_of_each_pair(&self.poles)?);
        // Each missing zero is a delay.
        let infinity = Complex64::from(f64::INFINITY);
        zeros.extend(vec![infinity; self.excess()?]);
        let spare = if self.poles.is_empty() { 2 } else { self.poles.len() % 2 };
        for roots in [&mut zeros, &mut poles] {
            roots.extend(vec![Complex64::ZERO; spare]);
        }
        let expand = |[p, q]: [Complex64; 2]| match (p == infinity, q == infinity) {
            (true, _) => [0.0, 0.0, 1.0],
            (_, true) => [0.0, 1.0, -p.re],
            _ => [1.0, -(p + q).re, (p * q).re],
        };
        let mut rows = Vec::new();
        while !poles.is_empty() {
            let pair = take_pair(&mut poles, |pole| (1.0 - pole.norm()).abs());
            let ([b0, b1, b2], [a0, a1, a2]) =
                (expand(take_pair(&mut zeros, |zero| (zero - pair[0]).norm())), expand(pair));
            rows.push([b0, b1, b2, a0, a1, a2]);
        }
        rows.reverse();
        rows[0][..3].iter_mut().for_each(|value| *value *= self.gain);
        Ok(rows)
    }
}

/// The real roots, and the upper one of each conjugate pair.
fn one_of_each_pair(roots: &[Complex64]) -> Result<Vec<Complex64>> {
    let (mut left, mut kept) = (roots.to_vec(), Vec::new());
    while let Some(root) = left.pop() {
        let tolerance = CONJUGATE_TOLERANCE * root.norm();
        if root.im.abs() <= tolerance {
            kept.push(root.re.into());
            continue;
        }
        let distance = |other: Complex64| (other - root.conj()).norm();
        if take_nearest(&mut left, distance, |other| distance(other) <= tolerance).is_none() {
            fail!(InvalidArgument, "sections are real, and the root {root} has no conjugate");
        }
        kept.push(Complex64::new(root.re, root.im.abs()));
    }
    Ok(kept)
}

/// Removes the nearest root, and gives it with its conjugate, or with the next nearest real root.
fn take_pair(roots: &mut Vec<Complex64>, distance: impl Fn(Complex64) -> f64) -> [Complex64; 2] {
    let first = take_nearest(roots, &distance, |_| true).expect("zeros and poles are as many");
    if first.im != 0.0 {
        return [first, first.conj()];
    }
    [
        first,
        take_nearest(roots, &distance, |root| root.im == 0.0)
            .expect("real roots are even in number"),
    ]
}

fn take_nearest(
    roots: &mut Vec<Complex64>,
    distance: impl Fn(Complex64) -> f64,
    is_allowed: impl Fn(Complex64) -> bool,
) -> Option<Complex64> {
    let allowed = roots.iter().enumerate().filter(|it| is_allowed(*it.1));
    let (nearest, _) =
        allowed.map(|(k, &root)| (k, distance(root))).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(roots.swap_remove(nearest))
}
