//! What filters and transforms must give, by their defining sums.

use ndarray::{ArrayD, Axis, Dimension};
use vsip_core::DType;
use vsip_core::operations::{Border, Method, Mode};
use vsip_core::primitive::Transform;

use super::expected::{Expected, Wide, precision, widen};
use super::graph::{Design, Id, Statement};
use super::model::{Values, by_lanes, extended};
use super::reference::{exact_complex_sum, is_moderate};
use vsip_core::Literal;

/// The outputs for the last of `blocks`.
pub(super) fn filter(
    statement: &Statement,
    design: &Design,
    blocks: &[Id],
    values: &[Values],
) -> ArrayD<Expected> {
    let (dtype, axis) = (statement.dtype, statement.shape.len() - 1);
    let views: Vec<_> = blocks.iter().map(|&block| values[block].view()).collect();
    let stream = ndarray::concatenate(Axis(axis), &views).expect("blocks share their channels");
    by_lanes(statement, &stream, axis, |lane| {
        let samples: Vec<Wide> = lane.iter().copied().map(widen).collect();
        let (taps, up, down, method) = match *design {
            Design::Iir(ref sections) => {
                return recursion(dtype, sections, &samples)
                    .split_off(lane.len() - statement.shape[axis]);
            }
            Design::Fir { taps, up, down, method } => (taps, up, down, method),
        };
        let taps: Vec<Wide> = values[taps].iter().copied().map(widen).collect();
        let (end, sum) =
            ((lane.len() * up).div_ceil(down), Sum::new(dtype, method, &taps, &samples));
        let output = |j: usize| {
            let (newest, branch) = (j * down / up, j * down % up);
            let sample =
                |delay: usize| newest.checked_sub(delay).map_or(Wide::ZERO, |then| samples[then]);
            let branch = taps.iter().skip(branch).step_by(up);
            sum.of(branch.enumerate().map(|(delay, &tap)| (tap, sample(delay))))
        };
        (end - statement.shape[axis]..end).map(output).collect()
    })
}

/// Each section by its difference equation, which is not the form that the backends use.
fn recursion(dtype: DType, sections: &[[f64; 6]], samples: &[Wide]) -> Vec<Expected> {
    let (mut signal, mut gain) = (samples.to_vec(), 1.0);
    for &[b0, b1, b2, a0, a1, a2] in sections {
        let (mut x, mut y) = ([Wide::ZERO; 2], [Wide::ZERO; 2]);
        for sample in &mut signal {
            let output = (b0 * *sample + b1 * x[0] + b2 * x[1] - a1 * y[0] - a2 * y[1]) / a0;
            (x, y, *sample) = ([*sample, x[0]], [output, y[0]], output);
        }
        // The poles that are drawn lie within 0.7, so their impulse response sums to less than 12.
        gain *= 12.0 * (b0.abs() + b1.abs() + b2.abs()) / a0.abs();
    }
    let (mut strongest, mut is_spoiled) = (0.0_f64, false);
    let expected = |(sample, output): (&Wide, Wide)| {
        (strongest, is_spoiled) =
            (strongest.max(sample.l1_norm()), is_spoiled || !sample.is_finite());
        match strongest * gain {
            _ if is_spoiled => Expected::not_finite(),
            1e290.. => Expected::anything(),
            size => Expected::within_ulps(output, dtype, 1.0, output.l1_norm())
                .plus(64.0 * f64::EPSILON * size + 1e-250),
        }
    };
    samples.iter().zip(signal).map(expected).collect()
}

pub(super) fn convolve(
    statement: &Statement,
    [source, taps]: [&Values; 2],
    borders: &[Border],
    method: Method,
) -> ArrayD<Expected> {
    let first_axis = source.ndim() - borders.len();
    // Padding adds fewer samples at each end than there are taps, and none is stronger than these.
    let strongest = source.iter().chain([&borders[0].fill]).map(|&value| widen(value).l1_norm());
    let padding = Wide::from(strongest.max_by(f64::total_cmp).unwrap_or(0.0));
    let everything: Vec<Wide> =
        source.iter().copied().map(widen).chain(vec![padding; 2 * taps.len()]).collect();
    let tap_values: Vec<Wide> = taps.iter().copied().map(widen).collect();
    let sum = Sum::new(statement.dtype, method, &tap_values, &everything);
    let zero = Literal::zero(borders[0].fill.dtype());
    ArrayD::from_shape_fn(&statement.shape[..], |at| {
        let sample = |tap: &[usize]| {
            let mut from = at.clone();
            for (own, border) in borders.iter().enumerate().rev() {
                let (axis, count) = (first_axis + own, taps.shape()[own]);
                let skipped = match border.mode {
                    Mode::Full => 0,
                    Mode::Same => (count - 1) / 2,
                    Mode::Valid => count - 1,
                };
                let place = (at[axis] + skipped) as isize - tap[own] as isize;
                match extended(place, source.shape()[axis], border.edge) {
                    Some(place) => from[axis] = place,
                    None if borders.len() == 1 && border.fill == zero => return None,
                    None => return Some(border.fill),
                }
            }
            Some(source[from])
        };
        let term =
            |(tap, &value): (ndarray::IxDyn, _)| Some((widen(value), widen(sample(tap.slice())?)));
        sum.of(taps.indexed_iter().filter_map(term))
    })
}

/// How a filter adds its products, which decides the error that it may have.
enum Sum {
    Direct(DType),
    /// Relative to the norms of all the taps and all the samples.
    ByTransforms {
        dtype: DType,
        norms: [f64; 2],
    },
}

impl Sum {
    fn new(dtype: DType, method: Method, taps: &[Wide], samples: &[Wide]) -> Self {
        let norm =
            |values: &[Wide]| values.iter().fold(0.0, |norm: f64, z| norm.hypot(z.l1_norm()));
        if method == Method::OverlapSave {
            Self::ByTransforms { dtype, norms: [norm(taps), norm(samples)] }
        } else {
            Self::Direct(dtype)
        }
    }

    fn of(&self, pairs: impl Iterator<Item = (Wide, Wide)>) -> Expected {
        let pairs: Vec<_> = pairs.collect();
        match *self {
            Self::Direct(dtype) => dot(dtype, &pairs),
            Self::ByTransforms { dtype, norms }
                if norms.iter().all(|&norm| is_moderate(norm, 1e12)) =>
            {
                let products: Vec<Wide> = pairs.iter().map(|(tap, sample)| tap * sample).collect();
                Expected::within_ulps(exact_complex_sum(&products), dtype, 8.0, norms[0] * norms[1])
            }
            Self::ByTransforms { .. } => Expected::anything(),
        }
    }
}

/// One output of a filter, from each tap and the sample that it meets.
fn dot(dtype: DType, pairs: &[(Wide, Wide)]) -> Expected {
    if pairs.iter().any(|(tap, sample)| !tap.is_finite() || !sample.is_finite()) {
        return Expected::not_finite();
    }
    let size: f64 = pairs.iter().map(|(tap, sample)| tap.l1_norm() * sample.l1_norm()).sum();
    if size.is_nan() || size > precision(dtype).greatest / 2.0 {
        return Expected::anything();
    }
    let products: Vec<Wide> = pairs.iter().map(|(tap, sample)| tap * sample).collect();
    Expected::within_ulps(exact_complex_sum(&products), dtype, 2.0 * pairs.len() as f64 + 2.0, size)
}

/// An unscaled transform of `lane`, cut or padded to fit, by the direct sum.
pub(super) fn fourier(
    transform: Transform,
    dtype: DType,
    len: usize,
    lane: &[Wide],
) -> Vec<Expected> {
    let given = |t: usize| lane.get(t).copied().unwrap_or_default();
    let input = |t: usize| match transform {
        Transform::RealInverse if t == 0 || 2 * t == len => given(t).re.into(),
        Transform::RealInverse if 2 * t > len => given(len - t).conj(),
        _ => given(t),
    };
    let inputs: Vec<Wide> = (0..len).map(input).collect();
    let is_forward = matches!(transform, Transform::Forward | Transform::RealForward);
    let turn = if is_forward { -std::f64::consts::TAU } else { std::f64::consts::TAU } / len as f64;
    let roots: Vec<Wide> = (0..len).map(|k| Wide::cis(turn * k as f64)).collect();
    // The norm of the whole output, by Parseval's theorem.
    let norm = (len as f64).sqrt() * inputs.iter().fold(0.0, |norm: f64, z| norm.hypot(z.norm()));
    let promised = inputs.iter().all(|z| z.is_finite()) && is_moderate(norm, 1e30);
    let output = |k: usize| {
        let terms: Vec<Wide> =
            inputs.iter().enumerate().map(|(t, z)| z * roots[k * t % len]).collect();
        let sum = exact_complex_sum(&terms);
        Expected::within_ulps(
            if dtype.is_complex() { sum } else { sum.re.into() },
            dtype,
            8.0,
            norm,
        )
    };
    (0..transform.output_len(len))
        .map(|k| if promised { output(k) } else { Expected::anything() })
        .collect()
}
