//! Random inputs. Constants would read no memory, and zeros can run faster than real data.

use vsip::ndarray::IntoDimension;
use vsip::prelude::*;
use vsip::signal::Random;
use vsip::{Dimension, Ix1};

/// Uniform values in `-1..1`, stored on the default device.
pub fn random<D: Dimension>(shape: impl IntoDimension<Dim = D>, seed: u64) -> Array<f32, D> {
    let shape = shape.into_dimension();
    flat(shape.size(), seed).reshape(shape)
}

/// Each part is [`random`].
pub fn complex<D: Dimension>(
    shape: impl IntoDimension<Dim = D>,
    seed: u64,
) -> Array<Complex<f32>, D> {
    let shape = shape.into_dimension();
    flat(2 * shape.size(), seed).as_complex().evaluated().expect(FITS).reshape(shape)
}

pub fn bytes<D: Dimension>(shape: impl IntoDimension<Dim = D>, seed: u64) -> Array<u8, D> {
    let shape = shape.into_dimension();
    let values = Random::new(seed).uniform::<f32, Ix1>(shape.size()) * 256.0;
    values.cast::<u8>().evaluated().expect(FITS).reshape(shape)
}

/// [`random`] values on the host.
pub fn plain(len: usize, seed: u64) -> Vec<f32> {
    Device::cpu().scope(|| flat(len, seed)).to_vec().expect(FITS)
}

const FITS: &str = "the input fits the device";

fn flat(len: usize, seed: u64) -> Vector<f32> {
    (Random::new(seed).uniform::<f32, Ix1>(len) * 2.0 - 1.0).evaluated().expect(FITS)
}
