//! Butterworth design, by the bilinear transform.

use std::cmp::Reverse;
use std::f64::consts::PI;

use num_complex::Complex64;

use super::Band;
use super::coefficients::{round_to, to_node};
use crate::graph::Node;
use crate::{Context, DType, Result, fail};

const MAX_ORDER: usize = 256;
/// How far rounding may move the gain at any frequency, which in the pass band is 0.09 dB.
const TOLERANCE: f64 = 0.01;

/// A Butterworth filter as second-order sections of the float type `dtype`: one row of `b0, b1, b2, 1, a1, a2` each.
/// It is an error if rounding to that type moves the gain.
pub fn butterworth(
    context: &Context,
    dtype: DType,
    order: usize,
    band: Band,
    sample_rate: f64,
) -> Result<Node> {
    if !(1..=MAX_ORDER).contains(&order) {
        fail!(InvalidArgument, "the order must be from 1 to {MAX_ORDER}, not {order}");
    }
    let band_per_sample = band.per_sample(sample_rate)?;
    // One of each conjugate pair of the analogue prototype, and its real pole if the order is odd.
    let mut poles: Vec<usize> = (0..order.div_ceil(2)).collect();
    // With their bits reversed, the first few are always spread evenly round the arc.
    poles.sort_by_key(|k| Reverse(k.reverse_bits()));
    let prototype = poles.into_iter().map(|k| {
        let is_real = 2 * k + 1 == order;
        let angle = PI * (order + 2 * k + 1) as f64 / (2 * order) as f64;
        if is_real { -Complex64::ONE } else { Complex64::cis(angle) }
    });
    let sections: Vec<Section> =
        prototype.flat_map(|pole| sections_of(pole, band_per_sample)).collect();
    let rows: Vec<[f64; 6]> = sections.iter().map(|section| section.coefficients(dtype)).collect();
    if !is_faithful(&sections, &rows) {
        let wide: Vec<[f64; 6]> =
            sections.iter().map(|section| section.coefficients(DType::F64)).collect();
        let advice =
            if is_faithful(&sections, &wide) { "design it in f64" } else { "decimate first" };
        fail!(
            InvalidArgument,
            "{band:?} is too narrow for {dtype} sections at a sample rate of {sample_rate}: {advice}"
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
        let wanted: f64 = sections.iter().map(|section| section.gain(z)).product();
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
    /// Where on the unit circle the gain is 1.
    unity: Complex64,
}

impl Section {
    /// The exact gain at `z`.
    fn gain(&self, z: Complex64) -> f64 {
        let size = |[p, q]: [Complex64; 2]| {
            ((z - p) / (self.unity - p) * (z - q) / (self.unity - q)).norm()
        };
        size(self.zeros) / size(self.poles)
    }

    /// As `dtype` holds them. The gain is set after the poles have been rounded, so that it stays 1.
    fn coefficients(&self, dtype: DType) -> [f64; 6] {
        let held = |value: f64| round_to(dtype, value);
        let expand = |[p, q]: [Complex64; 2]| [1.0, -(p + q).re, (p * q).re];
        let (b, a) = (expand(self.zeros), expand(self.poles).map(held));
        let gain = held(magnitude(&a, self.unity) / magnitude(&b, self.unity));
        [gain, held(gain * b[1]), held(gain * b[2]), a[0], a[1], a[2]]
    }
}

/// What a prototype pole, with its conjugate, becomes in `band`.
fn sections_of(pole: Complex64, band: Band) -> Vec<Section> {
    let (one, is_real) = (Complex64::ONE, pole.im == 0.0);
    let warp = |edge: f64| (PI * edge).tan();
    let bilinear = |s: Complex64| (one + s) / (one - s);
    let pair = |z: Complex64| [z, z.conj()];
    match band {
        Band::LowPass(edge) | Band::HighPass(edge) => {
            // The prototype is its own reciprocal, so only the zeros tell the two apart.
            let unity = if matches!(band, Band::LowPass(_)) { one } else { -one };
            let roots = |z: Complex64| if is_real { [z, Complex64::ZERO] } else { pair(z) };
            vec![Section { zeros: roots(-unity), poles: roots(bilinear(warp(edge) * pole)), unity }]
        }
        Band::BandPass(low, high) | Band::BandStop(low, high) => {
            let centre = (warp(low) * warp(high)).sqrt();
            let middle = bilinear(Complex64::I * centre);
            let (zeros, unity) = if matches!(band, Band::BandPass(..)) {
                ([one, -one], middle)
            } else {
                (pair(middle), one)
            };
            let scaled = pole * (warp(high) - warp(low)) / 2.0;
            let spread = (scaled * scaled - centre * centre).sqrt();
            let poles = [scaled + spread, scaled - spread].map(bilinear);
            let pairs = if is_real { vec![poles] } else { poles.map(pair).to_vec() };
            pairs.into_iter().map(|poles| Section { zeros, poles, unity }).collect()
        }
    }
}
