use std::iter::Sum;
use std::ops::Mul;

use vsip_core::primitive::{Primitive, Resample};
use vsip_core::{Element, Literal};

use crate::rig::{Builder, Data, Rig, complexes, doubles, floats};

crate::cases! {
    real_filters_of_any_shape => 16,
    long_signals_share_taps_and_samples => 16,
    extreme_factors => 3,
    other_types => 6,
    a_nan_reaches_only_its_own_sums => 4,
    a_stream_has_the_same_bits_however_it_is_cut => 8,
    with_64_bit_indices => 6,
}

#[derive(Clone, Copy, Debug)]
struct Rate {
    up: usize,
    down: usize,
    phase: usize,
}

/// One block of `x`, which is `[channels, len]`. Gives the outputs and the next history.
fn resample<X: Element, H: Element, Y: Element>(
    rig: &Rig,
    Rate { up, down, phase }: Rate,
    (channels, x): (usize, &[X]),
    branches: &[H],
    history: Option<&Data>,
) -> [Data; 2] {
    let (len, depth) = (x.len() / channels, branches.len() / up);
    let outputs = (len * up - phase).div_ceil(down);
    let primitive = Primitive::Resample(Resample {
        channels,
        len,
        outputs,
        up,
        down,
        depth,
        full_branches: up,
        phase: 0,
        sample_type: X::DTYPE,
        tap_type: H::DTYPE,
        branches: 1,
        history: history.map(|_| 4),
        next_history: Some(3),
    });
    let written = [rig.zeros::<Y>(channels * outputs), rig.zeros::<X>(channels * (depth - 1))];
    let read = [rig.upload(x), rig.upload(branches)];
    let buffers: Vec<&Data> = read.iter().chain(&written).chain(history).collect();
    let output = Builder::writing(2, &[Y::DTYPE], channels * outputs);
    let input = Builder::reading(X::DTYPE, 0, x.len());
    rig.run(primitive, input, output, &buffers, &[Literal::new(phase)]);
    written
}

/// Compares with the direct sum, at rest and in the middle of a stream.
fn check<X, H, Y>(rig: &Rig, (up, down): (usize, usize), channels: usize, branches: &[H], x: &[X])
where
    X: Element + Mul<H, Output = Y>,
    H: Element,
    Y: Element + Sum,
{
    let (len, depth) = (x.len() / channels, branches.len() / up);
    let earlier: Vec<X> = x.iter().rev().cycle().take(channels * (depth - 1)).copied().collect();
    for (history, phase) in [(None, 0), (Some(&earlier), down.min(len * up) - 1)] {
        let (mut expected, mut expected_history) = (Vec::<Y>::new(), Vec::new());
        // Without a GPU nothing is compared, and these sums are most of the work.
        let summed = if rig.computes { depth } else { 0 };
        for (channel, samples) in x.chunks(len).enumerate() {
            let past = |i| history.map_or(X::default(), |all| all[channel * (depth - 1) + i]);
            let line: Vec<X> = (0..depth - 1).map(past).chain(samples.iter().copied()).collect();
            expected.extend((phase..len * up).step_by(down).map(|t| {
                (0..summed).map(|m| line[t / up + m] * branches[t % up * depth + m]).sum::<Y>()
            }));
            expected_history.extend_from_slice(&line[len..]);
        }
        let (rate, history) = (Rate { up, down, phase }, history.map(|all| rig.upload(all)));
        let [y, next] = resample::<X, H, Y>(rig, rate, (channels, x), branches, history.as_ref());
        rig.expect(&y, &expected, (rate, channels, len, depth));
        rig.expect(&next, &expected_history, (rate, channels, len, depth));
    }
}

fn check_floats(rig: &Rig, ratio: (usize, usize), depth: usize, [channels, len]: [usize; 2]) {
    check(rig, ratio, channels, &floats(ratio.0 * depth, 1), &floats(channels * len, 2));
}

fn real_filters_of_any_shape(rig: &Rig) {
    for shape in [[1, 1], [1, 6554], [2, 900], [700, 5], [37, 100]] {
        for ratio in [(2, 1), (3, 2), (6, 4), (160, 147), (147, 800), (2, 10_001)] {
            for depth in [1, 2, 15, 25, 96, 513] {
                check_floats(rig, ratio, depth, shape);
            }
        }
    }
}

fn long_signals_share_taps_and_samples(rig: &Rig) {
    for (ratio, len) in [((2, 1), 260_001), ((3, 2), 160_000), ((160, 147), 260_000)] {
        check_floats(rig, ratio, 7, [1, len]);
        check_floats(rig, ratio, 25, [3, len / 3]);
    }
    check_floats(rig, (147, 800), 97, [1, 700_000]);
    check_floats(rig, (2, 3), 1030, [1, 20_000]);
    check_floats(rig, (5, 1), 3, [9000, 23]);
}

fn extreme_factors(rig: &Rig) {
    check_floats(rig, (4099, 4099), 1, [1, (1 << 20) + 5]);
    check_floats(rig, (1 << 24, (1 << 24) - 1), 1, [2, 3000]);
    check_floats(rig, (2, 1 << 24), 3, [3, 1000]);
    check_floats(rig, (50_000, 1), 2, [1, 3]);
}

fn other_types(rig: &Rig) {
    check(rig, (3, 2), 1, &floats(3 * 30, 3), &complexes::<f32>(90_001, 4));
    check(rig, (7, 5), 1, &complexes::<f32>(7 * 5, 3), &floats(9001, 4));
    check(rig, (2, 3), 50, &complexes::<f32>(2 * 50, 3), &complexes::<f32>(50 * 40, 4));
    check(rig, (2, 1), 1, &doubles(2 * 600, 3), &doubles(5000, 4));
    check(rig, (4, 1), 9, &complexes::<f64>(4 * 7, 3), &doubles(9 * 3000, 4));
    check(rig, (3, 70), 2, &complexes::<f64>(3 * 600, 3), &complexes::<f64>(2 * 5000, 4));
}

fn a_nan_reaches_only_its_own_sums(rig: &Rig) {
    let mut x = floats(60_000, 5);
    x.iter_mut().step_by(97).for_each(|x| *x = f32::NAN);
    for (ratio, depth) in [((2, 1), 5), ((3, 2), 27), ((5, 7), 50)] {
        check(rig, ratio, 1, &floats(ratio.0 * depth, 6), &x);
    }
}

fn a_stream_has_the_same_bits_however_it_is_cut(rig: &Rig) {
    let x: Vec<f32> = (0..200_000).map(|i| (i as f32).sin()).collect();
    for (up, down, depth) in [(2, 1, 50), (160, 147, 100), (3, 5, 700)] {
        let (mut rate, branches) = (Rate { up, down, phase: 0 }, &x[..up * depth]);
        let [whole, _] = resample::<f32, f32, f32>(rig, rate, (1, &x), branches, None);
        let (mut pieces, mut history) = (Vec::new(), None);
        for block in [&x[..21], &x[21..60], &x[60..4000], &x[4000..]] {
            let [y, next] =
                resample::<f32, f32, f32>(rig, rate, (1, block), branches, history.as_ref());
            pieces.extend(rig.download::<f32>(&y));
            rate.phase = (rate.phase + down - block.len() * up % down) % down;
            history = Some(next);
        }
        rig.expect(&whole, &pieces, rate);
    }
}

fn with_64_bit_indices(rig: &Rig) {
    other_types(&rig.widened());
}
