//! The taps of a Savitzky-Golay filter.

use crate::{Result, fail};

const MAX_LEN: usize = 1 << 18;
const MAX_DEGREE: usize = 64;

/// Taps that fit a polynomial of `degree` to `len` samples `spacing` apart, and give its `derivative` at `position`.
///
/// `position` counts from the earliest sample, and is the middle by default. The taps are for a convolution, as
/// those of SciPy's `savgol_coeffs` are, so the first multiplies the latest sample.
pub fn savitzky_golay(
    len: usize,
    degree: usize,
    derivative: usize,
    spacing: f64,
    position: Option<f64>,
) -> Result<Vec<f64>> {
    if len > MAX_LEN || degree > MAX_DEGREE {
        fail!(
            InvalidArgument,
            "a Savitzky-Golay filter has at most {MAX_LEN} taps and degree {MAX_DEGREE}, not {len} and {degree}"
        );
    }
    if degree >= len {
        fail!(InvalidArgument, "a polynomial of degree {degree} needs more than {len} samples");
    }
    if !spacing.is_normal() {
        fail!(
            InvalidArgument,
            "the spacing of the samples must be finite and not 0, not {spacing}"
        );
    }
    let middle = (len - 1) as f64 / 2.0;
    let position = position.unwrap_or(middle);
    if !(0.0..len as f64).contains(&position) {
        fail!(InvalidArgument, "the position must be at least 0 and below {len}, not {position}");
    }
    let mut taps = vec![0.0; len];
    if derivative > degree {
        return Ok(taps);
    }
    // Powers are too ill conditioned, so the fit is in polynomials that are orthonormal over the samples. Each is
    // held as its samples, and then its derivatives at the position.
    let dot = |p: &[f64], q: &[f64]| p[..len].iter().zip(q).map(|(p, q)| p * q).sum::<f64>();
    let mut basis: Vec<Vec<f64>> = Vec::new();
    let mut next = [vec![1.0; len + 1], vec![0.0; derivative]].concat();
    for _ in 0..=degree {
        // The second pass removes what rounding left of the earlier ones.
        for earlier in basis.iter().chain(&basis) {
            let share = dot(&next, earlier);
            next.iter_mut().zip(earlier).for_each(|(value, earlier)| *value -= share * earlier);
        }
        let norm = dot(&next, &next).sqrt();
        let mut this = Vec::from_iter(next.iter().map(|value| value / norm));
        if position.fract() == 0.0 {
            this[len] = this[position as usize];
        }
        let (samples, derivatives) = this.split_at(len);
        let weight = derivatives[derivative] / spacing.powi(derivative as i32);
        taps.iter_mut().rev().zip(samples).for_each(|(tap, sample)| *tap += weight * sample);
        // The product with the distance from the middle, and Leibniz's rule for its derivatives.
        let lower = |d: usize| if d == 0 { 0.0 } else { d as f64 * derivatives[d - 1] };
        next = Vec::from_iter(samples.iter().enumerate().map(|(n, q)| (n as f64 - middle) * q));
        next.extend((0..=derivative).map(|d| (position - middle) * derivatives[d] + lower(d)));
        basis.push(this);
    }
    Ok(taps)
}
