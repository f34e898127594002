//! The signal-processing set, on the default device, against SciPy.

mod design;
mod fourier;
mod interpolation;
mod oscillator;
mod random;
mod spectra;

use vsip::ErrorKind;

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
