//! Recursive filters as second-order sections, by the bilinear transform.

use std::cmp::Reverse;
use std::f64::consts::PI;

use num_complex::Complex64;

use super::IirFamily;
use super::prototype::{Factor, images};
use crate::graph::Node;
use crate::operations::signal::band::{Band, edge_per_sample};
use crate::operations::signal::coefficients::{round_to, to_node};
use crate::{Context, DType, Result, fail};

/// How far rounding may move the gain at any frequency, which in the pass band is 0.09 dB.
const TOLERANCE: f64 = 0.01;

/// [`iirfilter`] of the Butterworth family.
pub fn butterworth(
    context: &Context,
    dtype: DType,
    order: usize,
    band: Band,
    sample_rate: f64,
) -> Result<Node> {
    iirfilter(context, dtype, order, band, IirFamily::Butterworth, sample_rate)
}

/// A filter as second-order sections of the float type `dtype`: one row of `b0, b1, b2, 1, a1, a2` each.
/// It is an error if rounding to that type moves the gain.
pub fn iirfilter(
    context: &Context,
    dtype: DType,
    order: usize,
    band: Band,
    family: IirFamily,
    sample_rate: f64,
) -> Result<Node> {
    let prototype = family.prototype(order)?;
    let warped = band.per_sample(sample_rate)?.map(|edge| (PI * edge).tan());
    let mut factors = Vec::from_iter(prototype.factors.into_iter().enumerate());
    // With their bits reversed, the first few are always spread evenly from sharp to blunt.
    factors.sort_by_key(|(k, _)| Reverse(k.reverse_bits()));
    let mut sections =
        Vec::from_iter(factors.into_iter().flat_map(|(_, factor)| sections_of(factor, warped)));
    sections[0].gain = prototype.gain;
    to_rows(context, dtype, &sections, &format!("{band:?}"), sample_rate)
}

/// One section that removes `frequency`, and is 3 dB down over a width of `frequency / quality`.
pub fn iirnotch(
    context: &Context,
    dtype: DType,
    frequency: f64,
    quality: f64,
    sample_rate: f64,
) -> Result<Node> {
    resonator(context, dtype, Band::BandStop, frequency, quality, sample_rate)
}

/// One section that passes `frequency`, and is within 3 dB over a width of `frequency / quality`.
pub fn iirpeak(
    context: &Context,
    dtype: DType,
    frequency: f64,
    quality: f64,
    sample_rate: f64,
) -> Result<Node> {
    resonator(context, dtype, Band::BandPass, frequency, quality, sample_rate)
}

/// The first-order Butterworth filter whose `band` has this centre and width.
fn resonator(
    context: &Context,
    dtype: DType,
    band: fn(f64, f64) -> Band,
    frequency: f64,
    quality: f64,
    sample_rate: f64,
) -> Result<Node> {
    let cycles = edge_per_sample(frequency, sample_rate, "the frequency")?;
    if !(quality > 2.0 * cycles && quality.is_finite()) {
        fail!(
            InvalidArgument,
            "the quality factor must be above {}, for a width under half the sample rate, not {quality}",
            2.0 * cycles
        );
    }
    let centre = (PI * cycles).tan();
    let half_width = (PI * cycles / quality).tan() * (1.0 + centre * centre) / 2.0;
    let high = centre.hypot(half_width) + half_width;
    let factor = Factor { pole: -Complex64::ONE, zero: None };
    let mut sections = sections_of(factor, band(centre * centre / high, high));
    // A notch has unit gain at both ends, and rounding disturbs the farther one less.
    if sections[0].reference == Complex64::ONE && cycles < 0.25 {
        sections[0].reference = -Complex64::ONE;
    }
    let what = format!("a quality factor of {quality} at {frequency}");
    to_rows(context, dtype, &sections, &what, sample_rate)
}

/// The coefficients of `sections`, unless rounding spoils them. `what` names the filter in that error.
fn to_rows(
    context: &Context,
    dtype: DType,
    sections: &[Section],
    what: &str,
    sample_rate: f64,
) -> Result<Node> {
    let rounded =
        |dtype| Vec::from_iter(sections.iter().map(|section| section.coefficients(dtype)));
    let rows = rounded(dtype);
    if !is_faithful(sections, &rows) {
        let advice = if is_faithful(sections, &rounded(DType::F64)) {
            "design it in f64"
        } else {
            "decimate first, or ask for a blunter filter"
        };
        fail!(
            InvalidArgument,
            "{what} is too narrow for {dtype} sections at a sample rate of {sample_rate}: {advice}"
        );
    }
    to_node(context, dtype, &[rows.len(), 6], rows.as_flattened())
}

/// Whether `rows` are stable, and have the gain of `sections` around each pole and zero, where rounding matters most.
fn is_faithful(sections: &[Section], rows: &[[f64; 6]]) -> bool {
    let is_stable = |&[.., a1, a2]: &[f64; 6]| a2 < 1.0 && a1.abs() < 1.0 + a2;
    let around = |root: Complex64| {
        [-2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0]
            .map(|step| Complex64::cis(root.arg() + step * (1.0 - root.norm())))
    };
    let agrees = |z: Complex64| {
        let wanted: f64 = sections.iter().map(|section| section.gain_at(z)).product();
        let given: f64 =
            rows.iter().map(|row| magnitude(&row[..3], z) / magnitude(&row[3..], z)).product();
        (given - wanted).abs() <= TOLERANCE
    };
    let roots =
        sections.iter().flat_map(|section| section.poles.into_iter().chain([section.zeros[0]]));
    rows.iter().all(is_stable) && roots.flat_map(around).all(agrees)
}

/// The magnitude of a polynomial, whose leading coefficient comes first.
fn magnitude(coefficients: &[f64], z: Complex64) -> f64 {
    coefficients.iter().fold(Complex64::ZERO, |sum, coefficient| sum * z + coefficient).norm()
}

/// Poles and zeros in z: conjugate or real pairs, with a first-order section's second ones at the origin.
struct Section {
    zeros: [Complex64; 2],
    poles: [Complex64; 2],
    /// Where on the unit circle it has `gain`.
    reference: Complex64,
    gain: f64,
}

impl Section {
    /// The exact gain at `z`.
    fn gain_at(&self, z: Complex64) -> f64 {
        let size = |[p, q]: [Complex64; 2]| {
            ((z - p) / (self.reference - p) * (z - q) / (self.reference - q)).norm()
        };
        self.gain * size(self.zeros) / size(self.poles)
    }

    /// As `dtype` holds them. The gain is set after the poles have been rounded, so that it stays as it was.
    fn coefficients(&self, dtype: DType) -> [f64; 6] {
        let held = |value: f64| round_to(dtype, value);
        let expand = |[p, q]: [Complex64; 2]| [1.0, -(p + q).re, (p * q).re];
        let (b, a) = (expand(self.zeros), expand(self.poles).map(held));
        let gain = held(self.gain * magnitude(&a, self.reference) / magnitude(&b, self.reference));
        [gain, held(gain * b[1]), held(gain * b[2]), a[0], a[1], a[2]]
    }
}

/// What a factor of the prototype becomes in `band`, whose edges are warped.
fn sections_of(Factor { pole, zero }: Factor, band: Band) -> Vec<Section> {
    let one = Complex64::ONE;
    let bilinear = |s: Complex64| (one + s) / (one - s);
    let mapped = |root| Vec::from_iter(images(root, band).into_iter().map(bilinear));
    let pair = |z: Complex64| [z, z.conj()];
    let centre = |low: f64, high: f64| bilinear(Complex64::I * (low * high).sqrt());
    // Where the prototype's zero frequency goes, and where its infinite one does.
    let (reference, infinity) = match band {
        Band::LowPass(_) => (one, [-one; 2]),
        Band::HighPass(_) => (-one, [one; 2]),
        Band::BandPass(low, high) => (centre(low, high), [one, -one]),
        Band::BandStop(low, high) => (one, pair(centre(low, high))),
    };
    let section = |zeros, poles| Section { zeros, poles, reference, gain: 1.0 };
    let (poles, zeros) = (mapped(pole), zero.map(mapped));
    match poles[..] {
        [only] if pole.im == 0.0 => {
            vec![section([infinity[0], Complex64::ZERO], [only, Complex64::ZERO])]
        }
        [first, second] if pole.im == 0.0 => vec![section(infinity, [first, second])],
        _ => {
            let zeros = |k: usize| zeros.as_ref().map_or(infinity, |zeros| pair(zeros[k]));
            poles.iter().enumerate().map(|(k, &pole)| section(zeros(k), pair(pole))).collect()
        }
    }
}
