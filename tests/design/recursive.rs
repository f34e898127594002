//! Recursive designs against their definitions, at orders and edges that SciPy does not reach.

use std::f64::consts::PI;

use rand::Rng;
use vsip::prelude::*;
use vsip::signal::*;

use crate::{Outcome, decibel_range, response, seeded, span, spread};

fn design(order: usize, band: Band, family: IirFamily) -> vsip::Result<TransferFunction> {
    TransferFunction::from_sections(&iirfilter::<f64>(order, band, family, 1.0)?)
}

#[test]
fn chebyshev_filters_have_the_textbook_gain_at_any_order() -> Outcome {
    let polynomial =
        |n: f64, x: f64| if x > 1.0 { (n * x.acosh()).cosh() } else { (n * x.acos()).cos() };
    for (order, edge) in [(255, 0.2), (256, 0.01), (101, 0.49), (40, 1e-4)] {
        let frequencies = span(edge / 100.0, f64::min(2.0 * edge, 0.499), 200);
        let first = design(order, Band::LowPass(edge), IirFamily::Chebyshev1 { ripple: 1.0 })?;
        let second =
            design(order, Band::LowPass(edge), IirFamily::Chebyshev2 { attenuation: 100.0 })?;
        let gains = response(&first, &frequencies).into_iter().zip(response(&second, &frequencies));
        for (frequency, (first, second)) in frequencies.iter().zip(gains) {
            let (n, x) = (order as f64, (PI * frequency).tan() / (PI * edge).tan());
            let expected = [
                1.0 / (1.0 + (10_f64.powf(0.1) - 1.0) * polynomial(n, x).powi(2)),
                1.0 / (1.0 + (1e10 - 1.0) / polynomial(n, 1.0 / x).powi(2)),
            ];
            for (gain, expected) in [first, second].into_iter().zip(expected) {
                assert!(
                    (gain.norm_sqr() - expected).abs() < 1e-6,
                    "{order} at {frequency}: {gain} for {expected}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn sharp_elliptic_filters_touch_both_bounds() -> Outcome {
    for (order, ripple, attenuation) in
        [(3, 3.0, 10.0), (25, 0.1, 80.0), (40, 1e-6, 200.0), (60, 0.01, 300.0)]
    {
        let filter =
            design(order, Band::LowPass(0.2), IirFamily::Elliptic { ripple, attenuation })?;
        let (low, high) = decibel_range(&filter, &span(0.0, 0.2, 2000));
        assert!(
            (low / ripple + 1.0).abs() < 1e-3 && (high / ripple).abs() < 1e-3,
            "{order}: {low} to {high}"
        );
        let first_null = filter
            .zpk()?
            .zeros
            .iter()
            .map(|zero| zero.arg().abs())
            .filter(|&angle| angle > 0.0)
            .fold(PI, f64::min);
        let (_, high) = decibel_range(&filter, &span(first_null / (2.0 * PI), 0.5, 2000));
        assert!((high + attenuation).abs() < 1e-3, "{order}: {high}");
    }
    Ok(())
}

#[test]
fn a_bessel_filter_of_the_highest_order_is_a_pure_delay() -> Outcome {
    let zpk = Zpk::analog(256, Band::LowPass(1.0), IirFamily::Bessel(BesselNorm::Phase))?;
    let delay =
        |at: f64| zpk.poles.iter().map(|pole| (Complex::new(0.0, at) - pole).inv().re).sum::<f64>();
    // The 256th root of the constant term of the reverse Bessel polynomial, which is 1 · 3 · 5 ⋯ 511.
    let expected = ((0..256).map(|k| f64::from(2 * k + 1).ln()).sum::<f64>() / 256.0).exp();
    for at in [0.0, 0.3, 0.9] {
        approx::assert_relative_eq!(delay(at), expected, max_relative = 1e-12);
    }
    Ok(())
}

#[test]
fn the_least_order_meets_its_specification() -> Outcome {
    let mut rng = seeded();
    for round in 0..40 {
        let mut edges = [0.0; 4];
        edges[3] = spread(&mut rng, 1e-3, 0.49);
        (0..3).rev().for_each(|k| edges[k] = edges[k + 1] * rng.random_range(0.3..0.9));
        let [a, b, c, d] = edges;
        let (ripple, attenuation) = (spread(&mut rng, 0.01, 3.0), spread(&mut rng, 20.0, 140.0));
        let (outer, inner) = ([span(0.0, a, 50), span(d, 0.5, 50)].concat(), span(b, c, 50));
        let (pass, stop, passed, stopped) = match round % 4 {
            0 => (vec![a], vec![b], span(0.0, a, 50), span(b, 0.5, 50)),
            1 => (vec![d], vec![c], span(d, 0.5, 50), span(0.0, c, 50)),
            2 => (vec![b, c], vec![a, d], inner, outer),
            _ => (vec![a, d], vec![b, c], outer, inner),
        };
        let wanted = Specification::new(&pass, &stop, ripple, attenuation, 1.0)?;
        for (order, band, family) in
            [wanted.butterworth()?, wanted.chebyshev1()?, wanted.chebyshev2()?, wanted.elliptic()?]
        {
            let meets = |order| {
                let filter = design(order, band, family).unwrap();
                let ((low, high), (_, leak)) =
                    (decibel_range(&filter, &passed), decibel_range(&filter, &stopped));
                low > -ripple - 1e-5 && high < 1e-5 && leak < 1e-5 - attenuation
            };
            assert!(
                meets(order) && (order == 1 || !meets(order - 1)),
                "{order} {band:?} {family:?} for {wanted:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_high_order_filters_a_tone_without_amplifying_rounding_errors() -> Outcome {
    let tone = (Vector::ramp(0.0_f64, 2.0 * PI * 0.05, 6000)).cos();
    let sections = iirfilter::<f64>(
        64,
        Band::LowPass(0.1),
        IirFamily::Chebyshev2 { attenuation: 150.0 },
        1.0,
    )?;
    let gain = response(&TransferFunction::from_sections(&sections)?, &[0.05])[0];
    let filtered = Iir::new(&sections)?.apply(&tone).to_vec()?;
    for (n, value) in filtered.iter().enumerate().skip(5900) {
        assert!((value - (gain * Complex::cis(2.0 * PI * 0.05 * n as f64)).re).abs() < 1e-9);
    }
    Ok(())
}
