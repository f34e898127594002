//! Roots, conversions among the forms, and group delay.

use rand::Rng;
use vsip::prelude::*;
use vsip::signal::*;

use crate::{Outcome, response, seeded, span};

#[track_caller]
fn assert_same_response(actual: &TransferFunction, expected: &TransferFunction, tolerance: f64) {
    let frequencies = span(0.001, 0.499, 60);
    for (actual, expected) in
        response(actual, &frequencies).into_iter().zip(response(expected, &frequencies))
    {
        assert!(
            (actual - expected).norm() <= tolerance * expected.norm().max(1.0),
            "{actual} for {expected}"
        );
    }
}

#[test]
fn every_form_has_the_same_response() -> Outcome {
    let (mut rng, ratio) =
        (seeded(), |b: &[f64], a: &[f64]| TransferFunction::new(&b.into(), &a.into()));
    let long = Vec::from_iter((0..120).map(|_| rng.random_range(-1.0..1.0)));
    // It has eight zeros at -1, which no method finds to more than two digits.
    let (b, a) = TransferFunction::from_sections(&butterworth::<f64>(8, Band::LowPass(0.2), 1.0)?)?
        .coefficients()?;
    let filters = [
        ratio(&[3.0], &[2.0])?,
        ratio(&[0.0], &[1.0, 0.5])?,
        ratio(&[1.0], &[1.0, -0.5])?,
        ratio(&[0.0, 0.0, 0.0, 1.0, 2.0], &[2.0, 0.3, 0.4, 0.1])?,
        ratio(&long, &[1.0])?,
        TransferFunction::new::<f64>(&b, &a)?,
    ];
    for filter in filters {
        let from_roots = TransferFunction::from_zpk(&filter.zpk()?)?;
        let from_sections = TransferFunction::from_sections(&filter.sections::<f64>()?)?;
        let (b, a) = from_roots.coefficients::<f64>()?;
        for other in [from_roots, from_sections, TransferFunction::new(&b, &a)?] {
            assert_same_response(&other, &filter, 1e-10);
        }
    }
    Ok(())
}

#[test]
fn the_bilinear_transform_of_an_analogue_design_is_the_digital_one() -> Outcome {
    let family = IirFamily::Elliptic { ripple: 0.5, attenuation: 60.0 };
    let [low, high] = [0.1, 0.3].map(|edge| 2.0 * (std::f64::consts::PI * edge).tan());
    let analog = Zpk::analog(7, Band::LowPass(1.0), family)?.to_band(Band::BandStop(low, high))?;
    let sections = TransferFunction::from_zpk(&analog.bilinear(1.0)?)?.sections::<f64>()?;
    let direct = iirfilter::<f64>(7, Band::BandStop(0.1, 0.3), family, 1.0)?;
    assert_same_response(
        &TransferFunction::from_sections(&sections)?,
        &TransferFunction::from_sections(&direct)?,
        1e-11,
    );

    let (b, a) = AnalogTransferFunction::from_zpk(&Zpk::analog(
        3,
        Band::LowPass(1.0),
        IirFamily::Bessel(BesselNorm::Delay),
    )?)?
    .coefficients()?;
    approx::assert_relative_eq!(b, Vector::from([15.0_f64]), max_relative = 1e-14);
    approx::assert_relative_eq!(a, Vector::from([1.0_f64, 6.0, 15.0, 15.0]), max_relative = 1e-14);
    Ok(())
}

#[test]
fn known_roots_are_found() -> Outcome {
    let mut rng = seeded();
    let scattered = Vec::from_iter(
        (0..12).map(|_| Complex::new(rng.random_range(-1.0..1.0), rng.random_range(-1.0..1.0))),
    );
    let graded = Vec::from_iter((-4..=4).map(|k| Complex::from(1e3_f64.powi(k))));
    let multiplied = |roots: &[Complex<f64>]| {
        roots.iter().fold(vec![Complex::ONE], |p, root| {
            let (high, low) =
                (p.iter().chain([&Complex::ZERO]), [&Complex::ZERO].into_iter().chain(&p));
            high.zip(low).map(|(high, low)| high - root * low).collect()
        })
    };
    let mut cases = vec![(multiplied(&scattered), scattered), (multiplied(&graded), graded)];
    for n in [1, 2, 3, 4, 64] {
        let circle = (0..n).map(|k| Complex::cis(std::f64::consts::TAU * k as f64 / n as f64));
        let coefficients = [
            vec![Complex::ZERO, Complex::ONE],
            vec![Complex::ZERO; n - 1],
            vec![-Complex::ONE, Complex::ZERO],
        ];
        cases.push((coefficients.concat(), circle.chain([Complex::ZERO]).collect()));
    }
    for (coefficients, expected) in cases {
        let found = roots(&Vector::from(coefficients))?.to_vec()?;
        assert_eq!(found.len(), expected.len());
        for root in expected {
            assert!(
                found.iter().any(|found| (found - root).norm() <= 1e-10 * root.norm()),
                "{root} in {found:?}"
            );
        }
    }
    assert!(roots(&Vector::from([0.0_f32, 5.0]))?.is_empty());
    Ok(())
}

#[test]
fn group_delay_is_the_slope_of_the_phase_even_at_nulls() -> Outcome {
    let average = TransferFunction::from_taps(&Vector::from([0.0_f32, 1.0, 1.0, 1.0, 1.0]))?;
    assert_eq!(average.group_delay(&Vector::from([0.0_f32, 0.25, 0.5]), 1.0)?.to_vec()?, [2.5; 3]);

    let narrow = TransferFunction::from_sections(&butterworth::<f64>(
        20,
        Band::BandPass(0.01, 0.012),
        1.0,
    )?)?;
    let complex = TransferFunction::from_taps(&Vector::from([
        Complex::new(1.0_f64, 2.0),
        Complex::new(0.5, -1.0),
    ]))?;
    for (filter, frequency) in [(&narrow, 0.0101), (&narrow, 0.3), (&complex, -0.2)] {
        let gains = response(filter, &[frequency - 1e-8, frequency + 1e-8]);
        let slope = gains[0].fdiv(gains[1]).arg() / (std::f64::consts::TAU * 2e-8);
        let delay = filter.group_delay(&Vector::from([frequency]), 1.0)?.get(0)?;
        approx::assert_relative_eq!(delay, slope, max_relative = 1e-5);
    }
    Ok(())
}

#[test]
fn the_bilinear_transform_takes_more_zeros_than_poles() -> Outcome {
    // With s = 4 (z - 1) / (z + 1), (s^2 + 2 s + 3) / s is (27 z^2 - 26 z + 11) / (4 z^2 - 4).
    let (b, a) = (Vector::from([1.0, 2.0, 3.0]), Vector::from([1.0, 0.0]));
    let (b, a) = AnalogTransferFunction::new(&b, &a)?.bilinear(2.0)?.coefficients::<f64>()?;
    let found = [b.to_vec()?, a.to_vec()?].concat();
    assert_eq!(found.len(), 6);
    for (found, expected) in found.into_iter().zip([6.75, -6.5, 2.75, 1.0, 0.0, -1.0]) {
        assert!((found - expected).abs() < 1e-13, "{found}");
    }
    Ok(())
}
