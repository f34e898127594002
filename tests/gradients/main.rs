//! Gradients, against finite differences in `f64`.

mod compiled;
mod graphs;
mod layers;
mod operations;
mod recording;

use vsip::prelude::*;
use vsip::signal::Random;
use vsip::{Dimension, Result};

/// From -1 to 1.
fn random(len: usize, seed: u64) -> Vector<f64> {
    (Random::new(seed).uniform::<f64, _>(len) * 2.0 - 1.0).evaluated().unwrap()
}

/// Half as many complex numbers.
fn pairs(parts: &Vector<f64>) -> Vector<Complex<f64>> {
    parts.slice(s![..;2]).complex(parts.slice(s![1..;2]))
}

fn parts<D: Dimension>(numbers: &Array<Complex<f64>, D>) -> Vector<f64> {
    concatenate(Axis(0), &[&numbers.re().flatten(), &numbers.im().flatten()])
}

/// Holds the gradient of `function`, at `len` random numbers, to central differences along a few directions.
#[track_caller]
fn check<D: Dimension>(len: usize, function: impl Fn(&Vector<f64>) -> Result<Array<f64, D>>) {
    check_at(&random(len, 1), [1e-6, 1e-7], function);
}

#[track_caller]
fn check_at<D: Dimension>(
    at: &Vector<f64>,
    [step, tolerance]: [f64; 2],
    function: impl Fn(&Vector<f64>) -> Result<Array<f64, D>>,
) {
    let flat = |x: &Vector<f64>| Ok(function(x)?.flatten());
    let weights = random(flat(at).unwrap().len(), 2);
    let (_, gradient) = vsip::vjp(at, &weights, flat).unwrap();
    for seed in 3..6 {
        let direction = random(at.len(), seed);
        let moved = |step: f64| flat(&(at + &direction * step)).unwrap();
        let terms = (moved(step) - moved(-step)) * &weights / (2.0 * step);
        let [expected, size, found] =
            [terms.sum(), terms.abs().sum(), gradient.dot(&direction)].map(|x| x.get().unwrap());
        assert!((found - expected).abs() < tolerance * size, "{found}, not {expected}, of {size}");
    }
}
