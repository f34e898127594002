//! Recursive filters.

use vsip::prelude::*;
use vsip::signal::{Band, Iir, butterworth};

use crate::{Outcome, alone, assert_refused, check, in_blocks, noise, relative_error, signals};

/// One sample after another, by each section's difference equation.
fn serial(sections: &Matrix<f64>, samples: &[f32]) -> vsip::Result<Vec<f64>> {
    let mut signal: Vec<f64> = samples.iter().copied().map(f64::from).collect();
    for &[b0, b1, b2, _, a1, a2] in sections.to_vec()?.as_chunks().0 {
        let (mut x, mut y) = ([0.0; 2], [0.0; 2]);
        for sample in &mut signal {
            let output = b0 * *sample + b1 * x[0] + b2 * x[1] - a1 * y[0] - a2 * y[1];
            (x, y, *sample) = ([*sample, x[0]], [output, y[0]], output);
        }
    }
    Ok(signal)
}

#[test]
fn it_matches_sosfilt_however_the_stream_is_cut() -> Outcome {
    let z = signals().1;
    for order in [1, 6, 21] {
        let mut iir = Iir::new(&butterworth::<f64>(order, Band::LowPass(0.2), 1.0)?)?;
        check(&format!("sosfilt/{order}"), iir.apply(&z));
        iir.reset();
        check(
            &format!("sosfilt/{order}"),
            in_blocks(&z, &[0, 1, 1, 2, 9, 10, 23], |block| iir.apply(block)),
        );
    }
    Ok(())
}

#[test]
fn one_long_signal_is_as_accurate_as_f32_allows() -> Outcome {
    let x: Vec<f32> = noise(1_000_003, 1).iter().map(|sample| sample + 0.1).collect();
    let stream = Vector::from(&x[..]).insert_axis(Axis(0));
    let resonator = [1.0, 0.0, 0.0, 1.0, -2.0 * 0.3_f64.cos(), 1.0];
    for sections in [
        butterworth(8, Band::LowPass(1e-4), 1.0)?,
        butterworth(4, Band::HighPass(1e-4), 1.0)?,
        butterworth(10, Band::BandPass(0.2, 0.201), 1.0)?,
        Matrix::from([[1.0, 0.0, 0.0, 1.0, -1.0, 0.0], resonator]),
    ] {
        let mut iir = Iir::new(&sections)?;
        let actual = in_blocks(&stream, &[0, 700_001, x.len()], |block| iir.apply(block));
        let error = relative_error(&actual.to_vec()?, &serial(&sections, &x)?);
        assert!(error < 1e-7, "{error} with {sections}");
    }
    Ok(())
}

#[test]
fn butterworth_filters_of_wide_bands_and_high_orders_have_their_ideal_gain() -> Outcome {
    let (low, high, len) = (0.002, 0.45, 200_000);
    let warp = |frequency: f64| (std::f64::consts::PI * frequency).tan();
    let off_centre =
        |f: f64| (warp(f).powi(2) - warp(low) * warp(high)) / (warp(f) * (warp(high) - warp(low)));
    for order in [12, 33, 256] {
        for frequency in [0.0019, 0.05, 0.451] {
            let tone = vsip::signal::Oscillator::new(frequency, 1.0)?
                .next_block::<f64>(if order > 33 { 5 * len } else { len });
            // Each band with the frequency that the tone has for the low-pass prototype.
            for (band, prototype) in [
                (Band::LowPass(high), warp(frequency) / warp(high)),
                (Band::HighPass(low), warp(low) / warp(frequency)),
                (Band::BandPass(low, high), off_centre(frequency)),
                (Band::BandStop(low, high), off_centre(frequency).recip()),
            ] {
                let output = Iir::new(&butterworth::<f64>(order, band, 1.0)?)?.apply(&tone);
                let ideal = (1.0 + prototype.powi(2 * order as i32)).sqrt().recip();
                let error = (output.slice(s![-100..]).norm() - ideal).abs().max().get()?;
                assert!(error < 1e-6, "order {order}, {band:?} at {frequency}: {error}");
            }
        }
    }
    assert_refused(butterworth::<f64>(2, Band::BandPass(1e-300, 2e-300), 1.0), "too narrow");
    Ok(())
}

#[test]
fn a_nan_spoils_only_what_follows_it_in_its_channel() -> Outcome {
    let (len, mut x) = (100_000, noise(300_000, 1));
    x[len + 54_321] = f32::NAN;
    let mut iir = Iir::new(&butterworth::<f32>(4, Band::LowPass(0.1), 1.0)?)?;
    let spoiled = iir.apply(&Vector::from(x).reshape((3, len))).is_nan();
    assert_eq!(spoiled.count_axis(Axis(1)).to_vec()?, [0, len - 54_321, 0]);
    assert_eq!(spoiled.positions()?.get(0)?, len + 54_321);
    Ok(())
}

#[test]
fn memory_is_flat_and_the_state_right_whether_or_not_the_outputs_are_read() -> Outcome {
    for read_every in [1, 7, 1000] {
        alone(|device| {
            let mut sum = Iir::new(&Matrix::from([[1.0, 0.0, 0.0, 1.0, -1.0, 0.0]]))?;
            let len = 1 << 16;
            for block in 1..=100 {
                let output = sum.apply(&(Vector::from(vec![0.5_f32; len]) * 2.0)).abs();
                if block % read_every == 0 {
                    output.eval()?;
                }
            }
            assert_eq!(sum.apply(&Vector::from([0.0_f32])).get(0)?, 100.0 * len as f32);
            let stats = device.stats();
            assert!(stats.launches <= 101 && stats.peak_bytes < 6 * 4 * len, "{stats:?}");
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn a_block_that_ran_out_of_memory_can_be_read_later() -> Outcome {
    alone(|device| {
        let mut sum = Iir::new(&Matrix::from([[1.0, 0.0, 0.0, 1.0, -1.0, 0.0]]))?;
        device.set_memory_limit(Some(1 << 14));
        let outputs: Vec<_> = (0..5).map(|_| sum.apply(&Vector::full(1 << 16, 1.0_f32))).collect();
        assert_eq!(outputs[4].eval().unwrap_err().kind(), vsip::ErrorKind::OutOfMemory);
        device.set_memory_limit(None);
        assert_eq!([outputs[4].get(0)?, outputs[1].get(0)?], [262_145.0, 65_537.0]);
        Ok(())
    })
}

#[test]
fn bad_sections_are_named() -> Outcome {
    let filter = |row: [f64; 6]| Iir::new(&Matrix::from([[1.0, 0.0, 0.0, 1.0, 0.0, 0.0], row]));
    assert_refused(filter([1.0, 0.0, 0.0, 0.0, 0.5, 0.0]), "section 1 must be finite");
    assert_refused(filter([f64::NAN, 0.0, 0.0, 1.0, 0.5, 0.0]), "NaN");
    assert_refused(filter([1.0, 0.0, 0.0, 1.0, -1.5, 0.0]), "radius 1.5");
    assert_refused(filter([1.0, 0.0, 0.0, 1.0, 0.0, 4.0]), "radius 2");
    for shape in [(0, 6), (2, 5), (1 << 40, 6)] {
        assert_refused(
            Iir::new(&Matrix::<f32>::zeros(shape)),
            &format!("[{}, {}]", shape.0, shape.1),
        );
    }
    let mut iir = filter([1.0; 6])?;
    iir.apply(&Matrix::<f32>::ones((2, 3))).eval()?;
    assert_refused(iir.try_apply(&Matrix::<f32>::ones((3, 3))), "[3, 3] cannot follow");
    assert_refused(iir.try_apply(&Matrix::<f64>::ones((2, 3))), "f64 samples");
    Ok(())
}

#[test]
fn a_pole_just_outside_the_circle_is_refused_and_one_on_it_is_not() {
    let filter = |a1: f64, a2: f64| Iir::new(&Matrix::from([[1.0, 0.0, 0.0, 1.0, a1, a2]]));
    for (a1, a2) in
        [(-1.000_000_9, 0.0), (1.0 + 1e-10, 0.0), (-1.2, 1.0 + 1e-9), (-2.0, 1.0 - 1e-15)]
    {
        crate::assert_refused(filter(a1, a2), "unstable");
    }
    for (a1, a2) in [(-1.0, 0.0), (-2.0, 1.0), (-1.2, 1.0), (-1.9, 0.9), (-1.999, 0.999)] {
        assert!(filter(a1, a2).is_ok(), "{a1} and {a2}");
    }
}
