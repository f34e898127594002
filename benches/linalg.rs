//! Times linear algebra on the default device: `cargo bench --bench linalg [GROUP...]`.
//!
//! The groups are `products`, `mvdr` and `factors`. On the CPU the large matrices have a quarter of the rows
//! and columns. `peers/linalg_peers.py` times the same cases.

mod common;

use common::{is_selected, random_vector, seconds_per_call};
use vsip::linalg::{Extent, Form};
use vsip::prelude::*;
use vsip::{AnyArray, Result};

type C32 = Complex<f32>;

fn main() -> Result<()> {
    let device = Device::try_default()?;
    println!("{device}");
    let shrink = if device.is_cpu() { 4 } else { 1 };
    if is_selected("products") {
        products(4096 / shrink)?;
    }
    if is_selected("mvdr") {
        mvdr()?;
    }
    if is_selected("factors") {
        for (count, order) in [(4096, 8), (256, 64), (1, 1024 / shrink)] {
            factors(count, order)?;
        }
    }
    Ok(())
}

fn time<A: AnyArray>(name: &str, mut build: impl FnMut() -> Result<A>) {
    let seconds = seconds_per_call(|| {
        build().and_then(|result| vsip::eval(&[&result])).expect("the case evaluates");
    });
    println!("{name:<44}{:11.1} us", seconds * 1e6);
}

fn complex(shape: (usize, usize, usize), seed: u64) -> Result<Tensor<C32>> {
    random_vector(2 * shape.0 * shape.1 * shape.2, seed).as_complex().reshape(shape).evaluated()
}

fn products(order: usize) -> Result<()> {
    let [a, b] = [1, 2].map(|seed| random_vector(order * order, seed).reshape((order, order)));
    time(&format!("product, {order}^3 f32"), || Ok(a.matmul(&b)));
    time(&format!("matrix-vector, {order}^2 f32"), || Ok(a.matmul(b.row(0))));
    let (a, b) = (a.cast::<f16>().evaluated()?, b.cast::<f16>().evaluated()?);
    time(&format!("product, {order}^3 f16"), || Ok(a.matmul(&b)));
    Ok(())
}

/// The steps of a beamformer with 256 bins, 64 sensors, 512 snapshots and 91 beams.
fn mvdr() -> Result<()> {
    let (x, steering) = (complex((256, 64, 512), 1)?, complex((256, 64, 91), 2)?);
    let covariance = x.matmul(x.adjoint()).evaluated()?;
    let lower = covariance.cholesky()?.triangular();
    time("mvdr: covariance", || Ok(x.matmul(x.adjoint())));
    time("mvdr: Cholesky", || covariance.cholesky().map(|_| Vec::<Scalar<C32>>::new()));
    time("mvdr: solve", || Ok(lower.solve(&steering)));
    time("mvdr: adjoint solve", || Ok(lower.solve_as(Form::Adjoint, &steering)));
    time("mvdr: beam", || Ok(steering.slice(s![.., .., 60..61]).adjoint().matmul(&x)));
    time("mvdr: all", || {
        let covariance = x.matmul(x.adjoint()) / 512.0_f32;
        let loading = covariance.trace().re() * (1e-4 / 64.0);
        let loading = loading.slice(s![.., NewAxis, NewAxis]) * Matrix::<f32>::eye(64);
        let lower = (covariance + loading).cholesky()?.triangular();
        let whitened = lower.solve(&steering);
        let spectrum = whitened.norm_sqr().sum_axis(Axis(1)).recip();
        let weights = lower.solve_as(Form::Adjoint, whitened) * spectrum.insert_axis(Axis(1));
        weights.eval()?;
        let beam = weights.slice(s![.., .., 60..61]).adjoint().matmul(&x);
        Ok((weights, spectrum, beam))
    });
    Ok(())
}

fn factors(count: usize, order: usize) -> Result<()> {
    let (a, b) = (complex((count, order, order), 1)?, complex((count, order, 4), 2)?);
    let definite = (a.matmul(a.adjoint()) + Matrix::<f32>::eye(order)).evaluated()?;
    let name = |case: &str| format!("{case}, {count} x {order}^2 c32");
    time(&name("Cholesky"), || Ok(definite.cholesky()?.l()));
    time(&name("solve"), || definite.solve(&b));
    time(&name("QR"), || a.qr().map(|qr| (qr.q(Extent::Thin), qr.r(Extent::Thin))));
    time(&name("eigh"), || definite.eigh().map(|eigh| (eigh.values, eigh.vectors)));
    time(&name("singular values"), || a.singular_values());
    Ok(())
}
