//! Peaks, waveforms and the everyday array functions, on the default device, against SciPy and plain loops.

mod bits;
mod lanes;
#[cfg(feature = "linalg")]
mod matrices;
mod numbers;
mod peaks;
mod waveforms;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

type Outcome = vsip::Result<()>;

/// The lists of numbers on each line of that name, which `scipy_results.py` printed.
fn scipy<const N: usize>(name: &str) -> Vec<[Vec<f64>; N]> {
    let numbers = |list: &str| list.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let lines = include_str!("scipy_results.txt").lines().filter_map(|line| line.split_once(' '));
    let cases: Vec<_> = (lines.filter(|line| line.0 == name))
        .map(|(_, lists)| lists.split('|').map(numbers).collect::<Vec<_>>().try_into().unwrap())
        .collect();
    assert!(!cases.is_empty(), "{name} is not listed");
    cases
}

#[track_caller]
fn assert_close<T: vsip::Real, D: vsip::Dimension>(
    actual: &vsip::Array<T, D>,
    expected: &[f64],
    tolerance: f64,
) {
    let actual = actual.cast::<f64>().to_vec().unwrap();
    assert_eq!(actual.len(), expected.len(), "{actual:?} is not {expected:?}");
    for (index, (&x, &y)) in actual.iter().zip(expected).enumerate() {
        assert!(
            x == y || (x - y).abs() <= tolerance || (x.is_nan() && y.is_nan()),
            "at {index}, {x} is not {y}"
        );
    }
}

#[track_caller]
fn assert_refused<T>(outcome: vsip::Result<T>, cause: &str) {
    let Err(error) = outcome else { panic!("it was accepted") };
    assert!(error.to_string().contains(cause), "{error:?}");
}

fn generator(seed: u64) -> SmallRng {
    SmallRng::seed_from_u64(seed)
}

/// Uniform values in `-1..1`.
fn noise(len: usize, seed: u64) -> Vec<f64> {
    let mut generator = generator(seed);
    (0..len).map(|_| generator.random_range(-1.0..1.0)).collect()
}
