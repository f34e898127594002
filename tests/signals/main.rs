//! The signal-processing set, on the default device, against SciPy.

// `s![1..-1]` counts its end from the back.
#![allow(clippy::reversed_empty_ranges)]

mod batch_chains;
mod chains;
mod convolution;
mod design;
mod filter_chains;
mod fourier;
mod guard;
mod histograms;
mod iir;
mod interpolation;
mod long_filters;
mod order;
mod oscillator;
mod portable_random;
mod random;
mod resampling;
mod sliding;
mod spectra;
mod stored_views;
mod uneven;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use vsip::ErrorKind;
use vsip::prelude::*;

type Outcome = vsip::Result<()>;

/// Holds `actual` to the list of that name, which `scipy_results.py` printed.
#[track_caller]
fn assert_matches_scipy(name: &str, actual: &[f64], tolerance: f64) {
    let mut lines = include_str!("scipy_results.txt").lines().map(str::split_whitespace);
    let numbers = lines.find_map(|mut words| (words.next() == Some(name)).then_some(words));
    let expected: Vec<f64> =
        numbers.expect("it is listed").map(|word| word.parse().unwrap()).collect();
    let agree = actual
        .iter()
        .zip(&expected)
        .all(|(actual, expected)| (actual - expected).abs() <= tolerance);
    assert!(agree && actual.len() == expected.len(), "{name}: {actual:?} is not {expected:?}");
}

#[track_caller]
fn assert_refused<T>(outcome: vsip::Result<T>, cause: &str) {
    let Err(error) = outcome else { panic!("it was accepted") };
    let kinds = [ErrorKind::InvalidArgument, ErrorKind::Shape];
    assert!(kinds.contains(&error.kind()) && error.to_string().contains(cause), "{error:?}");
}

/// The two channels of real and of complex samples in `scipy_results.py`.
fn signals() -> (Matrix<f64>, Matrix<Complex<f64>>) {
    let x = (Vector::ramp(0.0_f64, 1.0, 46).square() * 0.1).sin().reshape((2, 23));
    (x.clone(), x.complex(x.square()))
}

/// Holds a complex result to the list of that name.
#[track_caller]
fn check<D: vsip::HasAxes>(name: &str, result: Array<Complex<f64>, D>) {
    assert_matches_scipy(name, &result.as_interleaved().to_vec().unwrap(), 1e-12);
}

/// The real and the complex taps in `scipy_results.py`.
fn taps() -> (Vector<f64>, Vector<Complex<f64>>) {
    let taps = Vector::ramp(0.0_f64, 1.0, 11).cos();
    (taps.clone(), taps.complex(taps.square()))
}

/// Uniform values in `-1..1`.
fn noise(len: usize, seed: u64) -> Vec<f32> {
    let mut generator = SmallRng::seed_from_u64(seed);
    (0..len).map(|_| generator.random_range(-1.0..1.0)).collect()
}

/// The L2 norm of the difference, over that of `exact`.
fn relative_error(actual: &[f32], exact: &[f64]) -> f64 {
    assert_eq!(actual.len(), exact.len());
    let squares =
        actual.iter().zip(exact).map(|(&actual, exact)| (f64::from(actual) - exact).powi(2));
    (squares.sum::<f64>() / exact.iter().map(|exact| exact * exact).sum::<f64>()).sqrt()
}

/// What `filter` makes of the columns of `stream`, fed as the blocks between `cuts` and read last first.
fn in_blocks<T: vsip::Element, U: vsip::Element>(
    stream: &Matrix<T>,
    cuts: &[usize],
    mut filter: impl FnMut(&Matrix<T>) -> Matrix<U>,
) -> Matrix<U> {
    let outputs: Vec<_> =
        cuts.windows(2).map(|cut| filter(&stream.slice(s![.., cut[0]..cut[1]]))).collect();
    outputs.iter().rev().for_each(|output| output.eval().unwrap());
    concatenate(Axis(1), &outputs)
}

/// Runs `test` on a device of its own, so that other tests do not move its counters.
fn alone(test: impl FnOnce(&Device) -> Outcome) -> Outcome {
    let device = Device::builder(Device::try_default()?.name()).open()?;
    device.scope(|| test(&device))
}
