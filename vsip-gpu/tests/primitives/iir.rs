//! The sections have whole coefficients and their poles on the unit circle, so the arithmetic is
//! exact in any order, and no mistake in a state dies away.

use std::iter::successors;

use vsip_core::DType::{self, C32, C64, F32, F64};
use vsip_core::primitive::{Iir, Primitive};
use vsip_core::{Complex, Element};

use crate::rig::{Builder, Rig, small_numbers};

crate::cases! {
    channels_of_any_length => 3,
    of_every_type => 4,
    a_nan_reaches_no_earlier_output_and_no_other_channel => 2,
    with_64_bit_indices => 3,
}

const SECTIONS: [[f64; 5]; Iir::MAX_SECTIONS] = [
    [2.0, 1.0, -1.0, -1.0, 1.0],
    [1.0, 3.0, 1.0, 0.0, 1.0],
    [1.0, -2.0, 2.0, -1.0, 0.0],
    [-1.0, 1.0, 2.0, 1.0, 1.0],
    [1.0, 2.0, 3.0, 0.0, 0.0],
    [3.0, 0.0, 1.0, 1.0, 0.0],
    [1.0, 1.0, -3.0, -1.0, 1.0],
    [2.0, -1.0, 1.0, 0.0, 1.0],
];

/// One sample through as many sections as `state` has pairs.
fn step(state: &mut [f64], mut x: f64) -> f64 {
    for (state, [b0, b1, b2, a1, a2]) in state.chunks_mut(2).zip(SECTIONS) {
        let y = b0 * x + state[0];
        (state[0], state[1], x) = (b1 * x - a1 * y + state[1], b2 * x - a2 * y, y);
    }
    x
}

fn state_powers(order: usize) -> Vec<f64> {
    let entries = || (0..order * order).map(|at| (at / order, at % order));
    let one_step = entries().map(|(row, column)| {
        let mut state: Vec<f64> = (0..order).map(|k| f64::from(k == column)).collect();
        step(&mut state, 0.0);
        state[row]
    });
    let squared = |m: &Vec<f64>| {
        let entry = |(i, j)| (0..order).map(|k| m[i * order + k] * m[k * order + j]).sum::<f64>();
        Some(entries().map(entry).collect())
    };
    successors(Some(one_step.collect()), squared).take(Iir::STATE_POWER_COUNT).flatten().collect()
}

/// Filters `x`, which has a `Complex` for every sample and leaves it to `sample` to narrow that.
fn check<T: Element, Wide: Element>(
    rig: &Rig,
    x: &[Complex<f64>],
    (channels, sections): (usize, usize),
    sample: fn(Complex<f64>) -> T,
    wide: fn(Complex<f64>) -> Wide,
) {
    let (len, order) = (x.len() / channels, 2 * sections);
    let samples = |x: &[Complex<f64>]| x.iter().copied().map(sample).collect::<Vec<_>>();
    let wides = |x: &[Complex<f64>]| x.iter().copied().map(wide).collect::<Vec<_>>();
    let has_state = len % 2 == 1;
    let mut state = numbers(channels * order, 3);
    let (y, next_state) = (rig.allocate(T::DTYPE, x.len()), rig.allocate(Wide::DTYPE, state.len()));
    let iir = Iir {
        channels,
        len,
        sections,
        sample_type: T::DTYPE,
        coefficients: 2,
        state_powers: 3,
        state: has_state.then_some(4),
        next_state: Some(5),
    };
    let (coefficients, state_powers) =
        (rig.upload(&SECTIONS[..sections].concat()), rig.upload(&state_powers(order)));
    rig.run(
        Primitive::Iir(iir),
        Builder::reading(T::DTYPE, 0, x.len()),
        Builder::writing(1, &[T::DTYPE], x.len()),
        &[
            &rig.upload(&samples(x)),
            &y,
            &coefficients,
            &state_powers,
            &rig.upload(&wides(&state)),
            &next_state,
        ],
        &[],
    );

    if !has_state {
        state.fill(Complex::default());
    }
    let mut expected = Vec::new();
    for (x, state) in x.chunks(len).zip(state.chunks_mut(order)) {
        let (mut re, mut im): (Vec<f64>, Vec<f64>) = state.iter().map(|z| (z.re, z.im)).unzip();
        expected.extend(x.iter().map(|x| Complex::new(step(&mut re, x.re), step(&mut im, x.im))));
        (0..order).for_each(|k| state[k] = Complex::new(re[k], im[k]));
    }
    rig.expect(&y, &samples(&expected), iir);
    rig.expect(&next_state, &wides(&state), iir);
}

fn numbers(len: usize, seed: u64) -> Vec<Complex<f64>> {
    let parts = small_numbers(len, seed).zip(small_numbers(len, seed + 1));
    parts.map(|(re, im)| Complex::new(re.into(), im.into())).collect()
}

fn check_as(rig: &Rig, dtype: DType, x: &[Complex<f64>], shape: (usize, usize)) {
    match dtype {
        F32 => check(rig, x, shape, |z| z.re as f32, |z| z.re),
        F64 => check(rig, x, shape, |z| z.re, |z| z.re),
        C32 => check(rig, x, shape, |z| Complex::new(z.re as f32, z.im as f32), |z| z),
        _ => check(rig, x, shape, |z| z, |z| z),
    }
}

fn channels_of_any_length(rig: &Rig) {
    for (channels, len, sections) in [
        (1, 1, 1),
        (1100, 15, 8),
        (1024, 2100, 1),
        (300, 16, 2),
        (300, 17, 3),
        (19, 512, 4),
        (19, 513, 4),
        (2, 4096, 1),
        (1, 6554, 1),
        (3, 16_383, 8),
        (130, 8193, 2),
        (1, 16_385, 8),
        (3, 65_536, 4),
        (40, 50_001, 1),
        (1, 1_100_001, 3),
    ] {
        check_as(rig, F32, &numbers(channels * len, 1), (channels, sections));
    }
}

fn of_every_type(rig: &Rig) {
    for dtype in [F64, C32, C64] {
        for (channels, len) in [(70, 7), (9, 301), (2, 5000), (2, 40_001)] {
            check_as(rig, dtype, &numbers(channels * len, 1), (channels, 8));
        }
    }
}

fn a_nan_reaches_no_earlier_output_and_no_other_channel(rig: &Rig) {
    for len in [5, 100, 6000, 50_000] {
        let mut x = numbers(3 * len, 1);
        x[len + len / 2].re = f64::NAN;
        check_as(rig, F32, &x, (3, 3));
    }
}

fn with_64_bit_indices(rig: &Rig) {
    channels_of_any_length(&rig.widened());
}
