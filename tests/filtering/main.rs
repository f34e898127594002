//! Filtering whole signals and streams, and spectra, on the default device.

mod kernels;
mod refusals;
mod scipy;
mod spectra;
mod streams;

use vsip::ndarray::IntoDimension;
use vsip::prelude::*;
use vsip::{Dimension, HasAxes, Sample};

type Outcome = vsip::Result<()>;

/// The real `samples` of `scipy_cases.py`.
fn samples<D: Dimension>(shape: impl IntoDimension<Dim = D>, seed: u8) -> Array<f64, D> {
    let shape = shape.into_dimension();
    let sample = |n: usize| (0.1 * (n * n) as f64 + f64::from(seed)).sin() + 0.5;
    Vector::from((0..shape.size()).map(sample).collect::<Vec<_>>()).reshape(shape)
}

/// Its complex ones.
fn complex<D: Dimension>(shape: impl IntoDimension<Dim = D>, seed: u8) -> Array<Complex<f64>, D> {
    let shape = shape.into_dimension();
    let [re, im] = [seed, seed + 1].map(|seed| samples(shape.size(), seed));
    re.complex(im).reshape(shape)
}

/// What `filter` makes of the last axis of `stream`, fed as the blocks between `cuts`.
fn in_blocks<T: Sample, U: Sample, D: HasAxes, E: HasAxes>(
    stream: &Array<T, D>,
    cuts: &[usize],
    mut filter: impl FnMut(&Array<T, D>) -> Array<U, E>,
) -> Array<U, E> {
    let time = Axis(stream.ndim() - 1);
    let block = |cut: &[usize]| filter(&stream.slice_axis(time, cut[0]..cut[1]));
    concatenate(time, &cuts.windows(2).map(block).collect::<Vec<_>>())
}
