//! FIR design by least squares.

use std::f64::consts::{PI, TAU};

use super::linear_phase::{check_len, per_sample};
use super::solve::solve;
use super::{FirBand, FirKind, sinc};
use crate::Result;

/// The time grows as the cube of the length.
const MAX_LEN: usize = 4097;

/// The `len` symmetric taps with the least integral of the weighted square of the error over `bands`.
pub fn firls(len: usize, bands: &[FirBand], sample_rate: f64) -> Result<Vec<f64>> {
    check_len(len, MAX_LEN)?;
    let bands = per_sample(bands, sample_rate)?;
    let last = bands[bands.len() - 1];
    FirKind::Symmetric.check_gain(len, last.edges[1], last.gains[1])?;
    // Of the weight times a straight line times cos(2π f t), over all the bands.
    let integral = |t: f64, line: fn(&FirBand) -> [f64; 2]| -> f64 {
        let over = |band: &FirBand| {
            let ([low, high], [first, last]) = (band.edges, line(band));
            let (width, angle) = (high - low, PI * (low + high) * t);
            let odd_part =
                if t == 0.0 { 0.0 } else { ((PI * width * t).cos() - sinc(width * t)) / (TAU * t) };
            band.weight
                * (first.midpoint(last) * width * sinc(width * t) * angle.cos()
                    + (last - first) * odd_part * angle.sin())
        };
        bands.iter().map(over).sum()
    };
    let moments = Vec::from_iter((0..len).map(|lag| integral(lag as f64, |_| [1.0; 2])));
    // The normal equations for the first half of the taps, of which a middle one counts half.
    let half = len.div_ceil(2);
    let equation = |i: usize| {
        let mut row =
            Vec::from_iter((0..half).map(|j| moments[i.abs_diff(j)] + moments[len - 1 - i - j]));
        // Wide gaps between bands make them singular to rounding. This picks the solution of least energy.
        row[i] += 16.0 * f64::EPSILON * moments[0];
        row.push(integral((len - 1) as f64 / 2.0 - i as f64, |band| band.gains));
        row
    };
    let mut taps = vec![0.0; len];
    for (n, value) in solve((0..half).map(equation).collect()).into_iter().enumerate() {
        taps[n] += value;
        taps[len - 1 - n] += value;
    }
    Ok(taps)
}
