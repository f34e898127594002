//! FIR designs and windows against their definitions.

use std::f64::consts::{PI, TAU};

use rand::Rng;
use vsip::prelude::*;
use vsip::signal::*;

use crate::{Outcome, decibel_range, response, seeded, span, spread};

/// By Chebyshev's theorem the best filter is the one whose error reaches its peak with alternating signs at one more
/// frequency than it has free taps. The grid lets a peak pass the others by a little.
#[track_caller]
fn assert_equiripple(len: usize, bands: &[[f64; 4]]) {
    let wanted = Vec::from_iter(
        bands
            .iter()
            .map(|&[low, high, gain, weight]| FirBand::flat(low, high, gain).weighted(weight)),
    );
    let taps = remez::<f64>(len, &wanted, FirKind::Symmetric, 1.0);
    let taps = taps.unwrap_or_else(|error| panic!("{bands:?}: {error}")).to_vec().unwrap();
    assert!(taps.iter().eq(taps.iter().rev()));
    let mut errors = Vec::new();
    for &[low, high, gain, weight] in bands {
        for frequency in span(low, high, 40 + (12.0 * len as f64 * (high - low)) as usize) {
            let term = |(n, tap): (usize, &f64)| {
                tap * (TAU * frequency * (n as f64 - (len - 1) as f64 / 2.0)).cos()
            };
            errors.push(weight * (taps.iter().enumerate().map(term).sum::<f64>() - gain));
        }
    }
    let peak = errors.iter().fold(0.0, |peak: f64, error| peak.max(error.abs()));
    errors.retain(|error| error.abs() > 0.7 * peak);
    errors.dedup_by_key(|error| *error > 0.0);
    assert!(
        errors.len() > len.div_ceil(2),
        "{len} taps for {bands:?} alternate {} times at {peak}",
        errors.len()
    );
}

#[test]
fn remez_filters_are_equiripple() {
    let mut rng = seeded();
    for _ in 0..12 {
        let len = rng.random_range(80..250);
        let (gap, weight) = (rng.random_range(1.0..7.0) / len as f64, spread(&mut rng, 0.1, 100.0));
        let (low, high) = (rng.random_range(0.1..0.2), rng.random_range(0.21..0.4));
        assert_equiripple(len, &[[0.0, low, 1.0, 1.0], [low + gap, 0.5, 0.0, weight]]);
        assert_equiripple(
            len,
            &[[0.0, low - gap, 0.0, weight], [low, high, 1.0, 1.0], [high + gap, 0.5, 0.0, 1.0]],
        );
    }
}

#[test]
fn remez_reaches_long_deep_and_narrow_filters() {
    assert_equiripple(1025, &[[0.0, 1.0 / 128.0, 1.0, 1.0], [2.0 / 128.0, 0.5, 0.0, 1.0]]);
    assert_equiripple(201, &[[0.0, 0.2, 1.0, 1.0], [0.25, 0.5, 0.0, 1.0]]);
    assert_equiripple(301, &[[0.0, 1e-4, 1.0, 1.0], [0.01, 0.5, 0.0, 1.0]]);
    assert_equiripple(3, &[[0.0, 0.1, 1.0, 1.0], [0.4, 0.5, 0.0, 1.0]]);
}

#[test]
fn a_response_that_taps_can_give_exactly_is_found() -> Outcome {
    let everything = [FirBand::flat(0.0, 0.5, 2.0)];
    let impulse = Vector::from(Vec::from_iter((0..41).map(|n| 2.0 * f64::from(n == 20))));
    approx::assert_abs_diff_eq!(
        remez(41, &everything, FirKind::Symmetric, 1.0)?,
        impulse,
        epsilon = 1e-13
    );
    approx::assert_abs_diff_eq!(firls(41, &everything, 1.0)?, impulse, epsilon = 1e-13);
    Ok(())
}

#[test]
fn least_squares_survives_singular_equations_and_even_lengths() -> Outcome {
    for len in [300, 301] {
        let taps =
            firls::<f64>(len, &[FirBand::flat(0.0, 0.1, 1.0), FirBand::flat(0.2, 0.5, 0.0)], 1.0)?;
        let filter = TransferFunction::from_taps(&taps)?;
        let (low, high) = decibel_range(&filter, &span(0.0, 0.1, 100));
        assert!(
            low > -1e-5 && high < 1e-5 && decibel_range(&filter, &span(0.2, 0.5, 300)).1 < -120.0
        );
        assert!(decibel_range(&filter, &span(0.1, 0.2, 100)).1 < 1.0);
    }
    Ok(())
}

#[test]
fn a_differentiator_gives_the_derivative() -> Outcome {
    let by_exchange =
        remez::<f64>(32, &[FirBand::flat(0.0, 0.4, TAU)], FirKind::Differentiator, 1.0)?;
    let by_window =
        firwin2(32, &[(0.0, TAU), (0.5, TAU)], FirKind::Differentiator, Window::Kaiser(8.0), 1.0)?;
    for taps in [by_exchange, by_window] {
        let gain = response(&TransferFunction::from_taps(&taps)?, &[0.1])[0]
            * Complex::cis(TAU * 0.1 * 15.5);
        assert!((gain - Complex::new(0.0, TAU * 0.1)).norm() < 1e-3, "{gain}");
    }
    Ok(())
}

#[test]
fn minimum_phase_keeps_the_gain_and_moves_the_zeros_in() -> Outcome {
    let frequencies = span(0.0, 0.5, 50);
    // The even length has a null exactly on a bin of the transform.
    for len in [30, 31] {
        let taps = firwin::<f64>(len, Band::LowPass(0.2), Window::Hamming, 1.0)?;
        let given = response(&TransferFunction::from_taps(&taps)?, &frequencies);
        let filter = TransferFunction::from_taps(&minimum_phase(&taps, Magnitude::Same)?)?;
        for (gain, given) in response(&filter, &frequencies).iter().zip(given) {
            assert!((gain.norm() - given.norm()).abs() < 2e-3, "{gain} for {given}");
        }
        assert!(filter.zpk()?.zeros.iter().all(|zero| zero.norm() < 1.001));
    }
    Ok(())
}

#[test]
fn a_root_raised_cosine_has_the_textbook_spectrum() -> Outcome {
    // The first two have taps where the usual formula is 0 / 0.
    for (samples, roll_off) in [(4.0, 0.25), (8.0, 1.0), (2.5, 0.35)] {
        let filter =
            TransferFunction::from_taps(&root_raised_cosine::<f64>(801, samples, roll_off)?)?;
        let frequencies = span(0.0, 0.5, 97);
        for (frequency, gain) in frequencies.iter().zip(response(&filter, &frequencies)) {
            let skirt = ((frequency * samples - (1.0 - roll_off) / 2.0) / roll_off).clamp(0.0, 1.0);
            assert!((gain.norm_sqr() / samples - (PI * skirt / 2.0).cos().powi(2)).abs() < 1e-3);
        }
    }
    Ok(())
}

#[test]
fn savitzky_golay_taps_are_exact_for_polynomials_of_a_high_degree() -> Outcome {
    for (len, degree, position) in
        [(1001, 20, 500.0), (101, 40, 3.0), (31, 30, 0.0), (200, 12, 17.5)]
    {
        let x = |n: f64| 2.0 * n / (len - 1) as f64 - 1.0;
        let apply = |derivative| -> vsip::Result<f64> {
            let taps =
                savgol_coeffs::<f64>(len, degree, derivative, x(1.0) - x(0.0), Some(position))?
                    .to_vec()?;
            Ok(taps
                .iter()
                .rev()
                .enumerate()
                .map(|(n, tap)| tap * x(n as f64).powi(degree as i32))
                .sum())
        };
        assert!((apply(0)? - x(position).powi(degree as i32)).abs() < 1e-12);
        // The derivative of a polynomial through every sample is ill conditioned at the ends.
        if degree + 1 < len {
            assert!((apply(1)? - degree as f64 * x(position).powi(degree as i32 - 1)).abs() < 1e-8);
        }
    }
    Ok(())
}

#[test]
fn slepian_sequences_are_orthonormal_and_concentrated() -> Outcome {
    for (len, product, count) in [(1, 0.25, 1), (2, 0.5, 2), (9, 2.25, 9), (5000, 20.0, 12)] {
        let (tapers, ratios) = dpss::<f64>(len, product, count)?;
        let (tapers, ratios) = (tapers.to_vec()?, ratios.to_vec()?);
        for (i, j) in (0..count).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let dot: f64 = (0..len).map(|n| tapers[i * len + n] * tapers[j * len + n]).sum();
            assert!((dot - f64::from(i == j)).abs() < 1e-9, "{len}: {i} and {j}: {dot}");
        }
        // The concentrations of all the sequences sum to 2 NW, and the first few of a wide band are 1.
        assert!((ratios.iter().sum::<f64>() - f64::min(2.0 * product, count as f64)).abs() < 1e-9);
    }
    Ok(())
}
