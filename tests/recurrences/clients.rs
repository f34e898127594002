//! The loops of `vsip::signal`, on scenes whose answers are known and against the textbooks' plain forms.

use std::f64::consts::{PI, TAU};

use vsip::prelude::*;
use vsip::signal::{AdaptiveFilter, Agc, Pll, SymbolTiming, Viterbi};

use crate::{Outcome, assert_refused, noise};

type C = Complex<f64>;

fn complex(len: usize, seed: u64) -> Vec<C> {
    noise(2 * len, seed).chunks(2).map(|parts| C::new(parts[0].into(), parts[1].into())).collect()
}

#[track_caller]
fn assert_close(actual: &[C], expected: &[C], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    let far =
        actual.iter().zip(expected).position(|(a, b)| !(0.0..tolerance).contains(&(a - b).norm()));
    assert!(far.is_none(), "{:?}", far.map(|k| (k, actual[k], expected[k])));
}

#[test]
fn an_agc_divides_by_the_root_of_the_weighted_mean_power() -> Outcome {
    let level = |n: usize| [0.0, 1e-6, 1e4][n / 100];
    let x: Vec<C> = complex(300, 1).iter().enumerate().map(|(n, x)| x * level(n)).collect();
    let expected = (0..300).map(|n| {
        let weight = |k: usize| (-((n - k) as f64) / 20.0).exp();
        let power = (0..=n).map(|k| weight(k) * x[k].norm_sqr()).sum::<f64>()
            / (0..=n).map(weight).sum::<f64>();
        if n < 100 { x[n] } else { x[n] * 2.0 / power.sqrt() }
    });
    assert_close(
        &Agc::new(2.0, 20.0)?.apply(&Vector::from(&x[..])).to_vec()?,
        &expected.collect::<Vec<_>>(),
        1e-12,
    );
    assert_refused(Agc::<f32>::new(1.0, f64::NAN), "time constant");
    Ok(())
}

#[test]
fn a_pll_has_the_noise_bandwidth_that_was_asked_for() -> Outcome {
    // A small step of phase for one sample gives the loop's impulse response.
    let mut x = vec![C::new(3.0, 0.0); 4000];
    x[0] = C::from_polar(3.0, 1e-3);
    let baseband = Pll::new(0.01)?.apply(&Vector::from(x)).0.to_vec()?;
    let bandwidth = baseband[1..].iter().map(|y| (y.arg() / 1e-3).powi(2)).sum::<f64>() / 2.0;
    assert!((bandwidth / 0.01 - 1.0).abs() < 0.02, "{bandwidth}");
    Ok(())
}

#[test]
fn a_costas_loop_locks_to_each_constellation_and_coasts_through_a_gap() -> Outcome {
    for (points, offset) in [(2, 0.0), (4, 0.5), (8, 0.5)] {
        let turn = |steps: f64| C::cis(TAU * (steps + offset) / points as f64);
        let sent: Vec<C> =
            noise(3000, 1).iter().map(|&x| turn((f64::from(x) * 64.0).floor())).collect();
        let mut heard: Vec<C> =
            (0..3000).map(|n| sent[n] * C::from_polar(1e-4, 0.1 + 0.002 * n as f64)).collect();
        heard[2000..2100].fill(C::new(0.0, 0.0));
        heard[2050].re = f64::NAN;
        let mut costas = Pll::costas(points, 0.05)?;
        costas.apply(&Vector::from(&heard[..500])).0.eval()?;
        costas.set_bandwidth(0.02)?;
        let (baseband, frequency) = costas.apply(&Vector::from(&heard[500..]));
        assert_close(&(baseband * 1e4).to_vec()?[1600..], &sent[2100..], 1e-6);
        assert!((frequency.get(2499)? * TAU - 0.002).abs() < 1e-9);
    }
    assert_refused(Pll::<f32>::costas(1, 0.01), "2 to 64 points");
    assert_refused(Pll::<f32>::new(-0.1), "bandwidth");
    Ok(())
}

#[test]
fn symbol_timing_samples_the_middle_of_each_symbol() -> Outcome {
    let raised_cosine = |t: f64| (PI * t).sin() / (PI * t) * (0.5 * PI * t).cos() / (1.0 - t * t);
    let sent: Vec<C> =
        complex(3000, 1).iter().map(|z| C::new(z.re.signum(), z.im.signum())).collect();
    for stated in [2.0, 4.0, 7.3] {
        let at = |n: usize| -> C {
            let t = n as f64 / (stated * 1.002) + 0.371;
            let near = (t as usize).saturating_sub(10)..(t as usize + 10).min(3000);
            near.map(|k| sent[k] * raised_cosine(t - k as f64)).sum::<C>() * 1e3
        };
        let x = Vector::from_shape_fn((2980.0 * stated) as usize, at)?;
        let (symbols, count) = SymbolTiming::new(stated, 0.005)?.apply(&x);
        let found = &(symbols / 1e3).to_vec()?[1500..count.get()? as usize];
        let error = |lag: &usize| {
            found.iter().zip(&sent[*lag..]).map(|(a, b)| (a - b).norm_sqr()).sum::<f64>()
        };
        let least =
            (1495..1506).map(|lag| error(&lag)).fold(f64::MAX, f64::min) / found.len() as f64;
        // The signal lasts 2980 / 1.002 symbols.
        assert!((1500 + found.len()).abs_diff(2974) <= 3 && least < 0.01, "{stated}: {least}");
    }
    assert_refused(SymbolTiming::<f32>::new(1.5, 0.01), "samples per symbol");
    Ok(())
}

#[test]
fn lms_and_nlms_follow_their_plain_loops() -> Outcome {
    let (mut x, desired) = (complex(200, 1), complex(200, 2));
    x[..9].fill(C::new(0.0, 0.0));
    for (taps, is_normalized) in [(1, false), (5, false), (5, true), (700, true)] {
        let (mut weights, mut line) = (vec![C::default(); taps], vec![C::default(); taps]);
        let errors = x.iter().zip(&desired).map(|(&x, desired)| {
            line.rotate_right(1);
            line[0] = x;
            let error = desired - weights.iter().zip(&line).map(|(w, x)| w * x).sum::<C>();
            let power = if is_normalized {
                line.iter().map(C::norm_sqr).sum::<f64>().max(1e-300)
            } else {
                1.0
            };
            weights.iter_mut().zip(&line).for_each(|(w, x)| *w += x.conj() * error * 0.1 / power);
            error
        });
        let errors: Vec<C> = errors.collect();
        let mut filter = if is_normalized {
            AdaptiveFilter::nlms(taps, 0.1)?
        } else {
            AdaptiveFilter::lms(taps, 0.1)?
        };
        assert_close(
            &filter.apply(&Vector::from(&x[..]), &Vector::from(&desired[..])).1.to_vec()?,
            &errors,
            1e-12,
        );
        assert_close(&filter.weights()?.to_vec()?, &weights, 1e-12);
    }
    assert_refused(AdaptiveFilter::<f32>::nlms(0, 0.1), "taps");
    assert_refused(AdaptiveFilter::<f32>::nlms(4, 2.5), "at most 2");
    Ok(())
}

#[test]
fn rls_solves_the_weighted_normal_equations() -> Outcome {
    let (x, desired) = (complex(400, 1), complex(400, 2));
    let mut filter = AdaptiveFilter::rls(3, 0.9, 1e-3)?;
    filter.apply(&Vector::from(&x[..]), &Vector::from(&desired[..])).0.eval()?;
    let weights = filter.weights()?.to_vec()?;
    let error = |n: usize| desired[n] - (0..3).map(|k| weights[k] * x[n - k]).sum::<C>();
    let gradient = |k: usize| {
        (2..400).map(|n| error(n) * x[n - k].conj() * 0.9_f64.powi(399 - n as i32)).sum()
    };
    assert_close(&[0, 1, 2].map(gradient), &[C::default(); 3], 1e-12);
    Ok(())
}

#[test]
fn rls_in_f32_survives_a_long_silence() -> Outcome {
    let x = Vector::from(noise(3000, 1));
    let x = concatenate(Axis(0), &[&x, &Vector::zeros(20_000), &x]);
    let echo = Fir::new(&Vector::from([0.5_f32, -0.25, 0.125]))?.apply(&x);
    let (_, errors) = AdaptiveFilter::rls(4, 0.95, 1e-2)?.apply(&x, &echo);
    assert!(errors.slice(s![500..]).abs().max().get()? < 1e-5);
    Ok(())
}

#[test]
fn viterbi_finds_the_best_of_all_frames() -> Outcome {
    for (length, polynomials) in [(2, &[3, 1][..]), (3, &[7, 5, 3]), (7, &[0o155, 0o117])] {
        let (bits, outputs) = (11, polynomials.len());
        let soft = noise(20 * bits * outputs, length as u64);
        let fit = |frame: &[f32], word: u32| -> f64 {
            let term = |(k, &soft): (usize, &f32)| {
                let register = word >> (bits - 1 - k / outputs);
                f64::from(if (register & polynomials[k % outputs]).count_ones() % 2 == 1 {
                    -soft
                } else {
                    soft
                })
            };
            frame.iter().enumerate().map(term).sum()
        };
        let best = |spacing: usize| -> Vec<u8> {
            let of_frame = |frame: &[f32]| {
                let words = (0..1 << bits).step_by(spacing);
                let word = words.max_by(|&a, &b| fit(frame, a).total_cmp(&fit(frame, b))).unwrap();
                (0..bits).rev().map(move |k| (word >> k & 1) as u8)
            };
            soft.chunks(bits * outputs).flat_map(of_frame).collect()
        };
        let (decoder, frames) = (
            Viterbi::new(length, polynomials)?,
            Vector::from(&soft[..]).reshape((20, bits, outputs)),
        );
        assert_eq!(decoder.decode(&frames)?.to_vec()?, best(1));
        assert_eq!(decoder.decode_terminated(&frames)?.to_vec()?, best(1 << (length - 1)));
        assert_eq!(decoder.decode(&frames.index_axis(Axis(0), 0))?.to_vec()?, best(1)[..bits]);
        assert_refused(decoder.decode(&Matrix::zeros((4, 5))), "shape [4, 5]");
    }
    assert_refused(Viterbi::new(3, &[0o17]), "more than 3 bits");
    Ok(())
}

#[cfg(feature = "linalg")]
#[test]
fn with_no_process_noise_a_kalman_filter_fits_a_line_by_least_squares() -> Outcome {
    use vsip::signal::{Kalman, KalmanModel};

    let mut seen: Vec<f64> =
        noise(30, 1).iter().zip(0..).map(|(&x, n)| f64::from(x) + 0.5 * f64::from(n)).collect();
    seen[12] = f64::NAN;
    // Time is counted from the last measurement.
    let points =
        || seen.iter().zip(-29..).filter(|(z, _)| !z.is_nan()).map(|(&z, t)| (f64::from(t), z));
    let sum = |term: fn(f64, f64) -> f64| points().map(|(t, z)| term(t, z)).sum::<f64>();
    let (n, t, tt, z, tz) =
        (29.0, sum(|t, _| t), sum(|t, _| t * t), sum(|_, z| z), sum(|t, z| t * z));
    let determinant = n * tt - t * t;
    let model = KalmanModel {
        transition: Matrix::from([[1.0, 1.0], [0.0, 1.0]]),
        process_noise: Matrix::zeros((2, 2)),
        observation: Matrix::from([[1.0, 0.0]]),
        measurement_noise: Matrix::from([[2.0]]),
    };
    let mut filter = Kalman::new(&model, &Vector::zeros(2), &(Matrix::<f64>::eye(2) * 1e7))?;
    let states = filter.apply(&Vector::from(&seen[..]).reshape((30, 1)));
    let line = Vector::from([tt * z - t * tz, n * tz - t * z]) / determinant;
    vsip::approx::assert_abs_diff_eq!(states.row(29), line, epsilon = 1e-6);
    let covariance = Vector::from([tt, -t, -t, n]) * (2.0 / determinant);
    vsip::approx::assert_abs_diff_eq!(filter.covariance()?.flatten(), covariance, epsilon = 1e-6);
    assert_refused(
        Kalman::new(&model, &Vector::zeros(3), &Matrix::eye(3)),
        "transition needs shape [3, 3]",
    );
    Ok(())
}

#[test]
fn viterbi_takes_sure_values_and_erasures() -> Outcome {
    let bits: Vec<u8> = noise(200, 1).iter().map(|&x| u8::from(x > 0.0)).collect();
    let mut register = 0_u32;
    let encode = |&bit: &u8| {
        register = register << 1 | u32::from(bit);
        [0o155, 0o117].map(|taps| 1.0 - 2.0 * ((register & taps).count_ones() % 2) as f32)
    };
    let clean: Vec<f32> = bits.iter().flat_map(encode).collect();
    for factor in [1e9, f32::INFINITY, f32::NAN] {
        let mut soft = clean.clone();
        (0..400).step_by(13).for_each(|k| soft[k] *= factor);
        (5..380).step_by(39).for_each(|k| soft[k] *= -0.5);
        let found =
            Viterbi::new(7, &[0o155, 0o117])?.decode(&Vector::from(soft).reshape((200, 2)))?;
        assert_eq!(found.to_vec()?, bits, "with {factor}");
    }
    Ok(())
}

#[test]
fn an_agc_passes_over_samples_whose_power_is_not_finite() -> Outcome {
    let y = Agc::new(1.0, 2.0)?.apply(&Vector::from([2.0_f32, 3e19, f32::NAN, -2.0])).to_vec()?;
    assert!((y[0] - 1.0).abs() < 1e-6 && y[2].is_nan() && (y[3] + 1.0).abs() < 1e-6, "{y:?}");
    Ok(())
}

#[test]
fn a_slow_agc_settles_on_its_level() -> Outcome {
    let (mut agc, len) = (Agc::new(1.0, 1e6)?, 2_000_000);
    agc.apply(&Vector::full(len, 1.05_f32)).eval()?;
    let last = agc.apply(&Vector::full(len, 1.2_f32)).get(len - 1)?;
    let old = (-2.0_f64).exp();
    let power = (1.44 + 1.1025 * old) / (1.0 + old);
    assert!((f64::from(last) * power.sqrt() / 1.2 - 1.0).abs() < 1e-6, "{last}");
    Ok(())
}

#[test]
fn adaptive_filters_outlive_a_nan() -> Outcome {
    let mut samples = noise(3000, 1);
    samples[50] = f32::NAN;
    let x = Vector::from(samples);
    let echo = Fir::new(&Vector::from([0.5_f32, -0.25]))?.apply(&x);
    let filters = [
        AdaptiveFilter::lms(2, 0.1),
        AdaptiveFilter::nlms(2, 0.5),
        AdaptiveFilter::rls(2, 0.99, 1e-3),
    ];
    for filter in filters {
        let mut filter = filter?;
        filter.apply(&x, &echo).1.eval()?;
        let weights = filter.weights()?.to_vec()?;
        assert!((weights[0] - 0.5).abs() + (weights[1] + 0.25).abs() < 1e-4, "{weights:?}");
    }
    Ok(())
}
