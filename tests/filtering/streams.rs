//! Banks, the channelizer, and states that are read and set.

use std::f64::consts::TAU;

use vsip::approx::assert_abs_diff_eq;
use vsip::prelude::*;
use vsip::signal::*;

use crate::{Outcome, complex, in_blocks, samples};

/// The convolution's first outputs, by its definition.
fn convolved(x: &[Complex<f64>], taps: &[f64]) -> Vec<Complex<f64>> {
    (0..x.len())
        .map(|n| taps.iter().zip(x[..=n].iter().rev()).map(|(tap, x)| tap * x).sum())
        .collect()
}

#[test]
fn a_fir_bank_gives_each_channel_its_own_taps() -> Outcome {
    for (count, rows) in [(1, 3), (5, 1), (16, 3), (17, 1), (70, 3)] {
        let (taps, x) = (samples((3, count), 3), complex((2, rows, 1100), 0));
        let mut banks = [FirBank::new(&taps)?, FirBank::new(&taps)?];
        let y = in_blocks(&x, &[0, 3, 3, 40, 1100], |block| banks[0].apply(block));
        for (batch, channel) in [(0, 0), (1, 1), (0, 2)] {
            let own = x.slice(s![batch, channel % rows, ..]).to_vec()?;
            let expected = Vector::from(convolved(&own, &taps.row(channel).to_vec()?));
            assert!((y.slice(s![batch, channel, ..]) - expected).norm().max().get()? < 1e-12);
        }
        assert_abs_diff_eq!(banks[1].apply(&x.re()), y.re(), epsilon = 1e-12);
    }
    Ok(())
}

#[test]
fn a_burst_or_a_nan_reaches_only_its_own_outputs_of_a_fir_bank() -> Outcome {
    for (count, len) in [(12, 90), (20, 90), (20, 900), (600, 6000)] {
        let (taps, quiet) = (samples((2, count), 3), samples((2, len), 0));
        let mut loud = quiet.clone();
        loud.set((0, 40), 1e30);
        loud.set((1, 40), f64::NAN);
        let [expected, y] =
            [quiet, loud].map(|x| FirBank::new(&taps).map(|mut bank| bank.apply(&x)));
        let (expected, y) = (expected?, y?);
        for clear in [s![.., ..40], s![.., 40 + count..]] {
            assert_abs_diff_eq!(y.slice(clear), expected.slice(clear), epsilon = 1e-10);
        }
        assert_eq!(y.is_nan().count().get()?, count);
    }
    Ok(())
}

#[test]
fn an_iir_bank_is_a_filter_for_each_channel() -> Outcome {
    for (channels, rows) in [(3, 3), (10, 1), (70, 70), (70, 1)] {
        let design = |k: usize| butterworth::<f64>(5, Band::LowPass(1.0 + k as f64), 200.0);
        let designs: Vec<_> = (0..channels).map(design).collect::<Result<_, _>>()?;
        let (mut bank, x) =
            (IirBank::new(&(stack(Axis(0), &designs) * 2.0))?, complex((2, rows, 50), 0));
        let y = in_blocks(&x, &[0, 3, 3, 50], |block| bank.apply(block));
        for k in [0, 1, channels - 1] {
            let expected = Iir::new(&designs[k])?.apply(&x.index_axis(Axis(1), k % rows));
            assert!((y.index_axis(Axis(1), k) - expected).norm().max().get()? < 1e-12);
        }
        bank.reset();
        assert_abs_diff_eq!(bank.apply(&x.re()), y.re(), epsilon = 1e-12);
    }
    Ok(())
}

#[test]
fn an_oscillator_bank_has_the_bits_of_its_oscillators() -> Outcome {
    let frequencies = [-310e3, 0.0, 1.7e6];
    let mut bank = OscillatorBank::new(&frequencies, 2.4e6)?;
    let first = bank.next_block::<f32>(37);
    bank.retune(1, 5.0, 48.0)?;
    let second = bank.next_block::<f32>(20);
    for (k, frequency) in frequencies.into_iter().enumerate() {
        let mut lone = Oscillator::new(frequency, 2.4e6)?;
        assert_eq!(first.row(k), lone.next_block::<f32>(37));
        if k == 1 {
            lone.retune(5.0, 48.0)?;
        }
        assert_eq!(second.row(k), lone.next_block::<f32>(20));
    }
    Ok(())
}

#[test]
fn a_channelizer_mixes_filters_and_decimates() -> Outcome {
    let x = complex(120, 0);
    for (channels, decimation, count) in
        [(8, 4, 32), (8, 6, 29), (5, 3, 3), (6, 6, 13), (4, 9, 8), (3, 1, 7)]
    {
        let taps = samples(count, 3);
        let mut bank = Channelizer::new(&taps, channels, decimation)?;
        let y = in_blocks(&x, &[0, 1, 1, 2, 45, 120], |block| bank.apply(block));
        assert_eq!(y.dim(), (120_usize.div_ceil(decimation), channels));
        for k in 0..channels {
            let mixed = &x * Vector::ramp(0.0, -TAU * k as f64 / channels as f64, 120).expj();
            let kept = convolved(&mixed.to_vec()?, &taps.to_vec()?).into_iter().step_by(decimation);
            assert!(
                (y.column(k) - Vector::from(kept.collect::<Vec<_>>())).norm().max().get()? < 1e-11
            );
        }
    }
    Ok(())
}

#[test]
fn a_state_carries_a_stream_to_another_filter() -> Outcome {
    let x = samples((2, 40), 0).cast::<f32>();
    let (head, tail) = (x.slice(s![.., ..18]), x.slice(s![.., 18..]));
    macro_rules! check {
        ($filter:expr, $S:ty) => {
            let (mut first, mut second) = ($filter, $filter);
            _ = first.apply(&head);
            second.set_state(&first.state::<$S>()?)?;
            assert_abs_diff_eq!(second.apply(&tail), first.apply(&tail), epsilon = 1e-6);
        };
    }
    check!(Fir::decimating(&samples(7, 3).cast::<f32>(), 3)?, f32);
    check!(Iir::new(&butterworth::<f64>(19, Band::LowPass(0.3), 1.0)?)?, f64);
    check!(LinearFilter::new(&samples(3, 3), &Vector::from([2.0, -1.0, 0.5, 0.25, 0.1]))?, f64);
    Ok(())
}

#[test]
fn a_steady_state_has_no_transient() -> Outcome {
    let levels = Vector::from([2.0_f64, -3.0]);
    let x = levels.insert_axis(Axis(1)).broadcast((2, 30));
    let mut fir = Fir::new(&Vector::from([0.25, 0.5, 0.25]))?;
    fir.set_steady_state(&levels)?;
    assert_eq!(fir.apply(&x), x);
    let mut narrow = Iir::new(&butterworth::<f64>(8, Band::LowPass(1e-3), 1.0)?)?;
    narrow.set_steady_state(&levels)?;
    assert_abs_diff_eq!(narrow.apply(&x), x, epsilon = 1e-10);
    Ok(())
}

#[test]
fn a_long_signal_in_pieces_follows_the_difference_equation() -> Outcome {
    vsip::conformance::Scarce::with_short_transforms(&Device::default())
        .device()
        .scope(check_long_signals)
}

fn check_long_signals() -> Outcome {
    let (len, b) = (70_000, [Complex::from(0.5), Complex::from(-0.25)]);
    let x = complex((2, len), 0);
    let pole = Complex::from_polar;
    // Slow to decay, unstable, and a pair too close together for pieces.
    for ([p, q], lanes) in [
        ([pole(0.9995, 0.7), pole(0.5, -2.0)], 266),
        ([pole(1.0001, 0.3), pole(0.9, 1.0)], 266),
        ([pole(0.9999, 1.0), pole(0.9999, 1.0001)], 2),
    ] {
        let a = [Complex::ONE, -p - q, p * q];
        let mut filter = LinearFilter::new(&Vector::from(b), &Vector::from(a))?;
        let explanation = filter.clone().apply(&x).explain().to_string();
        assert!(explanation.contains(&format!("of {lanes} lanes")), "{explanation}");
        let y = in_blocks(&x, &[0, 5, 33_000, 69_000, len], |block| filter.apply(block));
        let (input, mut output) = (x.row(1).to_vec()?, vec![Complex::ZERO; len + 2]);
        for n in 0..len {
            let earlier = if n > 0 { b[1] * input[n - 1] } else { Complex::ZERO };
            output[n + 2] = b[0] * input[n] + earlier - a[1] * output[n + 1] - a[2] * output[n];
        }
        let expected = Vector::from(output).slice(s![2..]);
        let error = (y.row(1) - &expected).norm().max() / expected.norm().max();
        let error: f64 = error.get()?;
        assert!(error < 1e-9, "{error}");
    }
    // The powers of this pole overflow, which must not turn the silence into NaN.
    let mut doubling = LinearFilter::new(&Vector::from([1.0]), &Vector::from([1.0_f64, -2.0]))?;
    let late = Vector::from([1.0_f64]).pad(Axis(0), (len, 3), Pad::Constant(0.0));
    assert_eq!(doubling.apply(&late).sum().get()?, 15.0);
    let mut real = LinearFilter::new(&samples(3, 3), &Vector::from([1.0, -0.5, 1.0001]))?;
    let whole = real.clone().apply(&x.re());
    let serial = in_blocks(&x.re(), &[0, 30_000, 60_000, len], |block| real.apply(block));
    assert!(((whole - &serial).abs().max() / serial.abs().max()).get()? < 1e-11);
    Ok(())
}

#[test]
fn a_long_comb_echoes() -> Outcome {
    let mut a = Vector::<f64>::zeros(101);
    a.set(0, 1.0);
    a.set(100, -0.5);
    let impulse = Vector::from([8.0_f32]).pad(Axis(0), (0, 300), Pad::Constant(0.0));
    let y = LinearFilter::new(&Vector::from([1.0]), &a)?.apply(&impulse);
    assert_eq!(
        (y.slice(s![..;100]).to_vec()?, y.abs().sum().get()?),
        (vec![8.0, 4.0, 2.0, 1.0], 15.0)
    );
    Ok(())
}

/// The difference equation, with each output's rounding error carried if `is_compensated`.
fn recursed(b: &[f64], a: &[f64], x: &[f64], is_compensated: bool) -> Vector<f64> {
    let mut y: Vec<(f64, f64)> = Vec::new();
    for n in 0..x.len() {
        let forward = b.iter().zip(x[..=n].iter().rev()).map(|(&b, &x)| (b, (x, 0.0)));
        let back = a[1..].iter().zip(y.iter().rev()).map(|(&a, &y)| (-a, y));
        let (mut sum, mut lost) = (0.0, 0.0);
        for (weight, (high, low)) in forward.chain(back) {
            let (term, before) = (weight * high, sum);
            sum += term;
            let added = sum - before;
            lost += (before - (sum - added))
                + (term - added)
                + weight.mul_add(high, -term)
                + weight * low;
        }
        y.push(if is_compensated { (sum + lost, lost - (sum + lost - sum)) } else { (sum, 0.0) });
    }
    Vector::from(y.iter().map(|y| y.0).collect::<Vec<_>>())
}

#[test]
fn factoring_loses_at_most_two_digits_more_than_the_direct_form() -> Outcome {
    let x = samples(2000, 0);
    let elliptic = IirFamily::Elliptic { ripple: 0.5, attenuation: 60.0 };
    for family in [IirFamily::Butterworth, elliptic] {
        for (order, band) in [
            (4, Band::LowPass(0.002)),
            (6, Band::LowPass(0.01)),
            (5, Band::HighPass(0.005)),
            (3, Band::BandPass(0.001, 0.08)),
            (4, Band::BandStop(0.09, 0.11)),
            (12, Band::BandPass(0.1, 0.3)),
        ] {
            let sections = iirfilter::<f64>(order, band, family, 1.0)?;
            let (b, a) = TransferFunction::from_sections(&sections)?.coefficients::<f64>()?;
            let own = LinearFilter::new(&b, &a)?.apply(&x);
            let (b, a, x) = (b.to_vec()?, a.to_vec()?, x.to_vec()?);
            let error = |y: Vector<f64>| (y - recursed(&b, &a, &x, true)).abs().max().get();
            let (own, direct) = (error(own)?, error(recursed(&b, &a, &x, false))?);
            assert!(own < 100.0 * direct, "{family:?} {band:?}: {own:e} against {direct:e}");
        }
    }
    Ok(())
}
