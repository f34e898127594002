use std::iter::Sum;
use std::ops::Mul;

use vsip_core::Element;
use vsip_core::primitive::{Fir, Primitive};

use crate::rig::{Builder, Data, Rig, complexes, doubles, floats};

crate::cases! {
    real_filters_of_any_shape => 4,
    other_types => 7,
    a_nan_reaches_only_its_own_sums => 3,
    a_stream_has_the_same_bits_however_it_is_cut => 3,
    with_64_bit_indices => 7,
}

/// One block of `x`, which is `[channels, len]`. Gives the outputs and the next history.
fn filter<X: Element, H: Element, Y: Element>(
    rig: &Rig,
    (channels, decimation, phase): (usize, usize, usize),
    taps: &[H],
    history: Option<&Data>,
    x: &[X],
) -> (Data, Data) {
    let fir = Fir {
        signal_len: None,
        channels,
        len: x.len() / channels,
        tap_count: taps.len(),
        decimation,
        phase,
        sample_type: X::DTYPE,
        tap_type: H::DTYPE,
        taps: 1,
        history: history.map(|_| 4),
        next_history: Some(3),
    };
    let outputs = channels * fir.outputs();
    let (y, next) = (rig.zeros::<Y>(outputs), rig.zeros::<X>(channels * (taps.len() - 1)));
    let (input, output) =
        (Builder::reading(X::DTYPE, 0, x.len()), Builder::writing(2, &[Y::DTYPE], outputs));
    let (x, taps) = (rig.upload(x), rig.upload(taps));
    let buffers: Vec<&Data> = [&x, &taps, &y, &next].into_iter().chain(history).collect();
    rig.run(Primitive::Fir(fir), input, output, &buffers, &[]);
    (y, next)
}

/// Compares with the direct sum, with and without history, from early and late first samples.
fn check<X, H, Y>(rig: &Rig, channels: usize, decimation: usize, taps: &[H], x: &[X])
where
    X: Element + Mul<H, Output = Y>,
    H: Element,
    Y: Element + Sum,
{
    let (len, kept) = (x.len() / channels, taps.len() - 1);
    let early = decimation.min(len) / 2;
    for (has_history, phase) in [(false, early), (true, early), (true, len / 3), (false, len - 1)] {
        let past = |i: usize| if has_history { x[i * 7 % x.len()] } else { X::default() };
        let history: Vec<X> = (0..channels * kept).map(past).collect();
        let (mut expected, mut expected_history) = (Vec::<Y>::new(), Vec::new());
        for (channel, samples) in x.chunks(len).enumerate() {
            let line = [&history[channel * kept..][..kept], samples].concat();
            let windows = line.windows(taps.len()).skip(phase).step_by(decimation);
            expected
                .extend(windows.map(|w| w.iter().rev().zip(taps).map(|(&x, &h)| x * h).sum::<Y>()));
            expected_history.extend_from_slice(&line[len..]);
        }
        let history = has_history.then(|| rig.upload(&history));
        let (y, next) =
            filter::<X, H, Y>(rig, (channels, decimation, phase), taps, history.as_ref(), x);
        let context = (channels, len, taps.len(), decimation, has_history, phase);
        rig.expect(&y, &expected, context);
        rig.expect(&next, &expected_history, context);
    }
}

fn real_filters_of_any_shape(rig: &Rig) {
    for (channels, len) in [(1, 1), (1, 4), (1, 3841), (2, 8000), (300, 5), (37, 200)] {
        for taps in [1, 2, 15, 16, 31, 128, 700] {
            for decimation in [1, 2, 3, 16, 17, 100, usize::MAX] {
                check(rig, channels, decimation, &floats(taps, 1), &floats(channels * len, 2));
            }
        }
    }
}

fn other_types(rig: &Rig) {
    check(rig, 1, 10, &floats(81, 3), &complexes::<f32>(9001, 4));
    check(rig, 1, 1, &complexes::<f32>(33, 3), &floats(9001, 4));
    check(rig, 50, 3, &complexes::<f32>(20, 3), &complexes::<f32>(50 * 40, 4));
    check(rig, 1, 1, &doubles(600, 3), &doubles(5000, 4));
    check(rig, 9, 1, &complexes::<f64>(7, 3), &doubles(9 * 100, 4));
    check(rig, 2, 7, &complexes::<f64>(600, 3), &complexes::<f64>(2 * 5000, 4));
}

fn a_nan_reaches_only_its_own_sums(rig: &Rig) {
    let mut x = floats(5000, 5);
    x.iter_mut().step_by(97).for_each(|x| *x = f32::NAN);
    for (taps, decimation) in [(1, 1), (14, 1), (16, 1), (10, 3), (2, 5), (35, 17)] {
        check(rig, 1, decimation, &floats(taps, 6), &x);
    }
}

fn a_stream_has_the_same_bits_however_it_is_cut(rig: &Rig) {
    let x: Vec<f32> = (0..12_000).map(|i| (i as f32).sin()).collect();
    for (taps, decimation) in [(&x[..100], 1), (&x[..600], 5), (&x[..90], 20)] {
        let (whole, _) = filter::<f32, f32, f32>(rig, (1, decimation, 0), taps, None, &x);
        let (mut pieces, mut history) = (Vec::new(), None);
        for cut in [0, 20, 60, 4000, 12_000].windows(2) {
            let block = &x[cut[0]..cut[1]];
            let (y, next) =
                filter::<f32, f32, f32>(rig, (1, decimation, 0), taps, history.as_ref(), block);
            pieces.extend(rig.download::<f32>(&y));
            history = Some(next);
        }
        rig.expect(&whole, &pieces, decimation);
    }
}

fn with_64_bit_indices(rig: &Rig) {
    other_types(&rig.widened());
}
