//! Butterworth design, by the bilinear transform.

use std::cmp::Reverse;
use std::f64::consts::PI;

use num_complex::Complex64;
use vsip_core::fail;

use super::{Band, rounded};
use crate::{Float, Matrix, Result};

const HIGHEST_ORDER: usize = 256;

/// A Butterworth filter as second-order sections: one row of `b0, b1, b2, 1, a1, a2` each, as in SciPy.
/// It is 3 dB down at each edge. `order` is from 1 to 256, and a band with two edges has twice as many poles.
///
/// The response is that of SciPy's `butter`. Each section has unit gain where the filter has, so that no
/// coefficient of a high order vanishes in `f32`. Sharp and blunt sections take turns, so that no run of
/// them amplifies rounding errors.
///
/// ```
/// use vsip::signal::{Band, butterworth};
/// let sections = butterworth::<f64>(5, Band::LowPass(1e3), 48e3)?;
/// assert_eq!(sections.shape(), [3, 6]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn butterworth<T: Float>(order: usize, band: Band, sample_rate: f64) -> Result<Matrix<T>> {
    if !(1..=HIGHEST_ORDER).contains(&order) {
        fail!(InvalidArgument, "the order must be from 1 to {HIGHEST_ORDER}, not {order}");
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
    let sections = prototype.flat_map(|pole| sections_of(pole, band_per_sample));
    let rows: Vec<f64> = sections.flat_map(|section| section.coefficients()).collect();
    if !rows.iter().all(|coefficient| coefficient.is_finite()) {
        fail!(
            InvalidArgument,
            "{band:?} is too narrow to design at a sample rate of {sample_rate}"
        );
    }
    Matrix::from_shape_vec((rows.len() / 6, 6), rounded(&rows)?)
}

/// Poles and zeros in z: conjugate or real pairs, with a first-order section's second ones at the origin.
struct Section {
    zeros: [Complex64; 2],
    poles: [Complex64; 2],
    /// Where on the unit circle the gain is 1.
    unity: Complex64,
}

impl Section {
    fn coefficients(&self) -> [f64; 6] {
        let size = |[p, q]: [Complex64; 2]| ((self.unity - p) * (self.unity - q)).norm();
        let expand = |[p, q]: [Complex64; 2]| (-(p + q).re, (p * q).re);
        let (gain, (b1, b2), (a1, a2)) =
            (size(self.poles) / size(self.zeros), expand(self.zeros), expand(self.poles));
        [gain, gain * b1, gain * b2, 1.0, a1, a2]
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
