//! The chirp z-transform, by Bluestein's convolution.

use std::f64::consts::TAU;
use std::ops::Range;

use super::axes::{scaled, steps, weighted};
use super::band::check_sample_rate;
use crate::graph::Node;
use crate::op::Op;
use crate::operations::expressions::{add, number, select, slice, sub, unary, with_number};
use crate::operations::shapes;
use crate::operations::types::Class;
use crate::primitive::Transform;
use crate::{Complex, DType, Result, fail};

/// The natural logarithm of the greatest ratio between a chirp's magnitudes. Rounding errors grow by that ratio.
const MAX_GROWTH: f64 = 23.0;

/// The z-transform of `axis` at the `count` points `start / ratio^k`.
pub fn czt(
    signal: &Node,
    axis: usize,
    count: usize,
    ratio: Complex<f64>,
    start: Complex<f64>,
) -> Result<Node> {
    if !ratio.ln().is_finite() || !start.ln().is_finite() {
        fail!(
            InvalidArgument,
            "the ratio and the start must be finite and not 0, not {ratio} and {start}"
        );
    }
    on_spiral(signal, axis, count, ratio.ln(), start.ln())
}

/// The Fourier transform of `axis` at `count` even steps through `band`, whose end is left out.
pub fn zoom_fft(
    signal: &Node,
    axis: usize,
    count: usize,
    band: Range<f64>,
    sample_rate: f64,
) -> Result<Node> {
    check_sample_rate(sample_rate)?;
    let [first, width] =
        [band.start, band.end - band.start].map(|hertz| TAU * (hertz / sample_rate));
    if !first.is_finite() || !width.is_finite() {
        fail!(InvalidArgument, "the band must be finite, not {band:?}");
    }
    on_spiral(
        signal,
        axis,
        count,
        Complex::new(0.0, -width / count as f64),
        Complex::new(0.0, first),
    )
}

/// Takes the logarithms of the ratio and the start. Since `2 k t = k² + t² - (k - t)²`, the sums are a convolution
/// with a chirp, between two products with its reciprocal.
fn on_spiral(
    signal: &Node,
    axis: usize,
    count: usize,
    ratio: Complex<f64>,
    start: Complex<f64>,
) -> Result<Node> {
    Class::Sample.check(signal.dtype(), "the samples of a transform")?;
    let len = shapes::transformed(signal.shape(), Transform::Forward, axis, None)?[axis];
    if !(1..=(1 << 30) + 1 - len).contains(&count) {
        fail!(
            InvalidArgument,
            "{len} samples can give from 1 to {} points, not {count}",
            (1 << 30) + 1 - len
        );
    }
    // A ratio that was meant to be on the unit circle is off it by its rounding.
    let ratio = if ratio.re.abs() <= f64::EPSILON { Complex::new(0.0, ratio.im) } else { ratio };
    let longest = (len.max(count) - 1) as f64;
    let growth = ratio.re.abs() * longest * longest / 2.0;
    if growth > MAX_GROWTH {
        fail!(
            InvalidArgument,
            "a ratio of magnitude {} is too far from 1 for {len} samples and {count} points: rounding would swamp them",
            ratio.re.exp()
        );
    }
    let fits = |odd: usize| (len + count - 1).div_ceil(odd).next_power_of_two() * odd;
    let padded_len = fits(1).min(fits(3)).min(fits(5));
    // exp(square t² / 2 + linear t)
    let chirp = |times: &Node, square: Complex<f64>, linear: Complex<f64>| {
        let squares = unary(Op::Square, times)?;
        let part = |square: f64, linear: f64| {
            add(&scaled(&squares, square / 2.0)?, &scaled(times, linear)?)
        };
        Node::apply(
            Op::Polar,
            [unary(Op::Exp, &part(square.re, linear.re)?)?, part(square.im, linear.im)?],
        )
    };
    let times = |len: usize| steps(signal, 0.0, 1.0, len);
    // Negative lags wrap round. Those past the longest meet only zeros, or outputs that are dropped.
    let ahead = times(padded_len)?;
    let behind =
        with_number(Op::Minimum, &sub(&number(padded_len as f64, &ahead), &ahead)?, longest)?;
    let lags = select(&with_number(Op::Lt, &ahead, count as f64)?, &ahead, &behind)?;

    let dtype = if growth > 1.0 { DType::C64 } else { signal.dtype().complex() };
    let samples = signal.cast(if signal.dtype().is_complex() { dtype } else { dtype.real() });
    let response = chirp(&lags, -ratio, Complex::ZERO)?.cast(dtype).transform(
        Transform::Forward,
        0,
        padded_len,
    )?;
    let spectra = weighted(&samples, axis, &chirp(&times(len)?, ratio, -start)?)?.transform(
        Transform::Forward,
        axis,
        padded_len,
    )?;
    let sums = weighted(&spectra, axis, &scaled(&response, 1.0 / padded_len as f64)?)?.transform(
        Transform::Inverse,
        axis,
        padded_len,
    )?;
    let points = weighted(
        &slice(&sums, axis, 0..count)?,
        axis,
        &chirp(&times(count)?, ratio, Complex::ZERO)?,
    )?;
    Ok(points.cast(signal.dtype().complex()))
}
