//! Long filters keep each output's own bound, whatever lies beside it.

use std::f64::consts::{PI, TAU};

use rayon::prelude::*;
use vsip::conformance::{runner, strategy};
use vsip::ndarray::{Array1, ArrayView1};
use vsip::prelude::*;
use vsip::signal::{Band, Method, Window, firwin};
use vsip::{CastTo, Promote, Sample};

use crate::{Outcome, noise};

type Wide = Complex<f64>;

/// The convolution of `x` with `taps`, for real numbers. ndarray's dot product is quick even unoptimised.
fn convolution(taps: &[f64], x: &[f64]) -> Vec<f64> {
    let reversed: Array1<f64> = taps.iter().rev().copied().collect();
    let output = |n: usize| {
        let (first, end) = ((n + 1).saturating_sub(taps.len()), x.len().min(n + 1));
        let start = taps.len() - 1 - (n - first);
        reversed.slice(s![start..start + end - first]).dot(&ArrayView1::from(&x[first..end]))
    };
    (0..x.len() + taps.len() - 1).into_par_iter().map(output).collect()
}

/// Holds each of `actual`, which is every `step`th output, to half of the direct sum's bound in `f32`.
#[track_caller]
fn assert_within_own_bounds(actual: &[Wide], taps: &[Wide], x: &[Wide], step: usize, case: &str) {
    let of = |tap: fn(&Wide) -> f64, sample: fn(&Wide) -> f64| {
        let [taps, x] =
            [(taps, tap), (x, sample)].map(|(all, part)| Vec::from_iter(all.iter().map(part)));
        let is_zero = |parts: &[f64]| parts.iter().all(|&part| part == 0.0);
        if is_zero(&taps) || is_zero(&x) {
            vec![0.0; taps.len() + x.len()]
        } else {
            convolution(&taps, &x)
        }
    };
    let [re, im]: [fn(&Wide) -> f64; 2] = [|z| z.re, |z| z.im];
    let (rr, ii, ri, ir) = (of(re, re), of(im, im), of(re, im), of(im, re));
    let sizes = of(|z| z.norm(), |z| z.norm());
    for (n, &actual) in (0..).step_by(step).zip(actual) {
        let exact = Wide::new(rr[n] - ii[n], ri[n] + ir[n]);
        let bound =
            taps.len() as f64 * f64::from(f32::EPSILON) * sizes[n].max(f32::MIN_POSITIVE.into());
        let agrees = if sizes[n].is_finite() {
            (actual - exact).norm() <= bound
        } else {
            !actual.is_finite()
        };
        assert!(agrees, "{case}: output {n} is {actual}, not within {bound} of {exact}");
    }
}

fn widened<T: Sample + CastTo<Wide>, D: vsip::Dimension>(array: &Array<T, D>) -> Vec<Wide> {
    array.cast::<Wide>().to_vec().unwrap()
}

/// Filters `x` in two blocks.
#[track_caller]
fn check<T, S>(taps: &Vector<T>, x: &Vector<S>, step: usize, case: &str) -> Outcome
where
    T: Sample + CastTo<Wide> + Promote<S, Output: Sample + CastTo<Wide>>,
    S: Sample + CastTo<Wide>,
{
    let (mut fir, cut) = (Fir::with_method(taps, step, Method::Guarded)?, x.len() / 7);
    let y = concatenate(Axis(0), &[fir.apply(&x.slice(s![..cut])), fir.apply(&x.slice(s![cut..]))]);
    assert_eq!(y.len(), x.len().div_ceil(step));
    assert_within_own_bounds(&widened(&y), &widened(taps), &widened(x), step, case);
    Ok(())
}

fn shaped(len: usize, value: impl Fn(f64) -> f64) -> Vector<f32> {
    (0..len).map(|k| value(k as f64) as f32).collect()
}

fn designs(count: usize) -> vsip::Result<Vec<(&'static str, Vector<f32>)>> {
    let m = count as f64;
    Ok(vec![
        ("noise", Vector::from(noise(count, 1))),
        ("a moving average", Vector::full(count, 1.0 / count as f32)),
        ("a low pass", firwin(count, Band::LowPass(0.1), Window::Blackman, 1.0)?),
        ("a narrow band", shaped(count, |k| (PI * k / m).sin().powi(2) * (TAU * 0.3127 * k).cos())),
        ("a delay", shaped(count, |k| f64::from(k == 100.0))),
    ])
}

#[test]
fn bursts_silence_and_bad_samples_spoil_no_other_output() {
    for (seed, count) in [(0, 129), (1, 300)] {
        for (name, taps) in designs(count).unwrap() {
            let cases = runner(seed, 2).run(&strategy::signal::<f32>(1..6000), |x| {
                check(&taps, &Vector::from(x), 1, name).unwrap();
                Ok(())
            });
            cases.unwrap();
        }
    }
}

#[test]
fn complex_numbers_and_decimation_are_guarded_too() {
    let real = Vector::from(noise(200, 1));
    let complex = Vector::from(noise(2 * 150, 2)).as_complex();
    let cases = runner(2, 3).run(&strategy::signal::<Complex<f32>>(1..4000), |z| {
        let z = Vector::from(z);
        check(&real, &z, 1, "real taps").unwrap();
        check(&complex, &z, 3, "all complex").unwrap();
        check(&complex, &z.re(), 7, "real samples").unwrap();
        check(&real, &z.im(), 2500, "few outputs").unwrap();
        Ok(())
    });
    cases.unwrap();
}

/// A strong tone's rounding errors gather in a few bins, and are worst where the filter passes those. The weak noise
/// after it is at levels on both sides of the guard's threshold.
#[test]
fn a_strong_tone_in_the_stop_band_leaves_its_weak_neighbours_accurate() -> Outcome {
    let (floor, taps) = (noise(4096, 3), designs(512)?.remove(3).1);
    for frequency in [0.0627, 0.1877, 0.3127 + 0.125, 0.5] {
        for level in [3e-3, 1e-2, 3e-2] {
            let swell = |k: f64| if k < 2400.0 { (PI * k / 2400.0).sin().powi(2) } else { 0.0 };
            let x = shaped(4096, |k| {
                swell(k) * (TAU * frequency * k).cos() + level * f64::from(floor[k as usize])
            });
            check(&taps, &x, 1, &format!("{frequency} above {level}"))?;
        }
    }
    Ok(())
}

#[test]
fn extreme_scales_neither_overflow_nor_vanish() -> Outcome {
    let (taps, x) = (Vector::from(noise(200, 1)), Vector::from(noise(3000, 2)));
    for (tap, sample) in
        [(1.0, 1e36), (1e36, 1.0), (1e-37, 1e30), (1e30, 1e-40), (1e-20, 1e-17), (0.0, 1.0)]
    {
        check(&(&taps * tap), &(&x * sample), 1, &format!("{tap} and {sample}"))?;
    }
    Ok(())
}

#[test]
fn a_moving_rms_is_never_nan_and_a_nan_never_comes_early() -> Outcome {
    for (count, method) in [
        (480, Method::Fastest),
        (480, Method::Guarded),
        (9000, Method::Fastest),
        (9000, Method::Guarded),
    ] {
        let fir = || Fir::with_method(&Vector::full(count, 1.0 / count as f32), 1, method);
        let burst =
            shaped(
                100_000,
                |k| if (20_000.0..24_000.0).contains(&k) { (0.1 * k).sin() } else { 0.0 },
            );
        let rms = fir()?.apply(&burst.square()).sqrt();
        assert_eq!(rms.gt(0.0).positions()?, Vector::ramp(20_000, 1, 3999 + count));
        assert_eq!(rms.eq(0.0).count().get()?, 100_000 - 3999 - count);

        let mut x = Vector::full(100_000, 1e-3_f32);
        x.set(30_000, 1e9);
        x.set(70_000, f32::NAN);
        let y = fir()?.apply(&x).evaluated()?;
        assert_eq!(y.is_nan().positions()?, Vector::ramp(70_000, 1, count));
        let weak = concatenate(
            Axis(0),
            &[y.slice(s![count..30_000]), y.slice(s![30_000 + count..70_000])],
        );
        assert!((weak / 1e-3 - 1.0).abs().max().get()? <= count as f32 * f32::EPSILON);
    }
    Ok(())
}

/// On a GPU these frames fit no block, in either precision.
#[test]
fn very_long_filters_are_guarded_in_both_precisions() -> Outcome {
    const COUNT: usize = 20_000;
    // Small integers keep every direct sum exact.
    let x = (Vector::from(noise(2 * 90_000, 1)) * 3.0).round().reshape((2, 90_000));
    let mut x = x * Vector::ramp(0, 1, 90_000).lt(40_000).cast::<f32>();
    x.set((1, 80_000), f32::INFINITY);
    let sums = x.is_finite().select(&x, 0.0).cast::<f64>().cumsum();
    let exact = (&sums - sums.pad(Axis(1), (COUNT, 0), Pad::Constant(0.0)).slice(s![.., ..90_000]))
        .slice(s![.., ..;3])
        .to_vec()?;
    let single =
        Fir::with_method(&Vector::<f32>::ones(COUNT), 3, Method::Guarded)?.apply(&x).cast::<f64>();
    let double =
        Fir::with_method(&Vector::<f64>::ones(COUNT), 3, Method::Guarded)?.apply(&x.cast::<f64>());
    for (actual, tolerance) in [(single, 1e-3), (double, 1e-11)] {
        for (place, (actual, exact)) in actual.to_vec()?.into_iter().zip(&exact).enumerate() {
            match (place / 30_000, place % 30_000 * 3) {
                (1, 80_000..) => assert_eq!(actual, f64::INFINITY),
                (_, 60_000..) => assert_eq!(actual, 0.0),
                _ => assert!((actual - exact).abs() < tolerance, "{actual} for {exact} at {place}"),
            }
        }
    }
    Ok(())
}

#[test]
fn taps_that_outnumber_the_samples_meet_only_the_samples() -> Outcome {
    // Summing the zeros too would take 10^12 multiplications.
    let decay = Vector::from(noise(1 << 20, 1)) * Vector::ramp(0.0_f32, -5e-5, 1 << 20).exp();
    let x = Vector::from([2.0_f32, 0.0, -1.0]);
    let shifted = |by| decay.pad(Axis(0), (by, 2 - by), Pad::Constant(0.0));
    assert_eq!(x.convolve(&decay, Mode::Full), shifted(0) * 2.0 - shifted(2));

    for (len, count) in [(40, 6000), (3000, 5000)] {
        let (x, taps) =
            (Vector::from(noise(len, 2)), Vector::from(noise(2 * count, 3)).as_complex());
        let rows = stack(Axis(0), &[&x, &x]);
        let full = rows.convolve(&taps, Mode::Full).evaluated()?;
        assert_within_own_bounds(&widened(&full.row(1)), &widened(&taps), &widened(&x), 1, "full");
        let (same, middle) = (rows.convolve(&taps, Mode::Same), (count - 1) / 2);
        assert!((same - full.slice(s![.., middle..middle + len])).norm().max().get()? < 1e-3);

        // A lone signal changes places with the taps.
        let lone = x.insert_axis(Axis(0));
        let full = lone.convolve(&taps, Mode::Full).evaluated()?;
        assert_eq!(full.shape(), [1, len + count - 1]);
        assert_within_own_bounds(&widened(&full), &widened(&taps), &widened(&x), 1, "lone");
        let same = lone.convolve(&taps, Mode::Same);
        assert!((same - full.slice(s![.., middle..middle + len])).norm().max().get()? < 1e-3);
    }
    Ok(())
}

/// Enough work for transforms on a GPU too, in frames that are mostly zeros.
#[test]
fn rows_with_far_more_taps_than_samples_are_guarded() -> Outcome {
    let (len, count) = (6000, 60_000);
    let taps = Vector::from(noise(count, 1)) * Vector::ramp(0.0_f32, -3e-4, count).exp() + 1e-9;
    let x = Vector::from(noise(len, 2));
    let full = x.broadcast((40, len)).convolve(&taps, Mode::Full);
    assert!(crate::long_filters::uses_transforms(&full.row(39)));
    let row = full.evaluated()?.row(39);
    assert_within_own_bounds(&widened(&row), &widened(&x), &widened(&taps), 1, "rows");
    Ok(())
}

#[test]
fn a_gather_after_a_filter_sees_only_the_final_outputs() -> Outcome {
    // Beside the spike the transforms' estimates are far out of range.
    let mut x = Vector::<f32>::ones(10_000);
    x.set(9_999, 1e12);
    let sums = Fir::with_method(&Vector::<f32>::ones(200), 1, Method::Guarded)?.apply(&x);
    let places = Vector::ramp(0, 1, 10_000).lt(9_999).select(sums.round().cast::<i32>(), 0);
    let counts = Vector::ramp(0, 1, 201).gather(Axis(0), &places);
    assert_eq!(counts.explain().kernel_count(), sums.explain().kernel_count() + 1);
    let counts = counts.to_vec()?;
    assert_eq!(counts[..9_999], Vec::from_iter((1..10_000).map(|count: i32| count.min(200))));
    Ok(())
}

#[test]
fn outputs_that_are_summed_again_are_added_to_their_target_once() -> Outcome {
    let mut x = Vector::<f32>::zeros(10_000);
    x.set(5_000, 1.0);
    let mut total = Vector::from(vec![2.0_f32; 10_000]).evaluated()?;
    total += Fir::with_method(&Vector::<f32>::ones(200), 1, Method::Guarded)?.apply(&x);
    let exact =
        Vector::from_iter((0..10_000).map(|k| 2.0 + f32::from((5_000..5_200).contains(&k))));
    approx::assert_abs_diff_eq!(total, exact, epsilon = 1e-5);
    Ok(())
}
