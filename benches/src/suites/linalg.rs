//! Products and factorisations, with the textbook counts of their operations. A complex one is four real ones.

use vsip::Result;
use vsip::linalg::{Extent, Form};
use vsip::prelude::*;

use crate::bench::Bench;
use crate::data::{complex, random};
use crate::limits::moving;

pub fn run(bench: &Bench) -> Result<()> {
    let shrink = if bench.is_cpu() { 4 } else { 1 };
    products(bench, 4096 / shrink)?;
    beamformer(bench)?;
    factors(bench, "4096 of 8 × 8", 4096, 8)?;
    factors(bench, "256 of 64 × 64", 256, 64)?;
    factors(bench, "1024 × 1024", 1, 1024 / shrink)
}

fn products(bench: &Bench, order: usize) -> Result<()> {
    let (a, b) = (random((bench.scale * order, order), 1), random((order, order), 2));
    let work = |bytes: usize| {
        moving(bytes * (2 * a.len() + b.len())).computing((2 * a.len() * order) as f64)
    };
    bench.time("product, 4096 × 4096", work(4), || a.matmul(&b))?;
    bench.time("matrix by vector", moving(4 * a.len()), || a.matmul(b.row(0)))?;
    let (left, right) = (a.cast::<f16>().evaluated()?, b.cast::<f16>().evaluated()?);
    bench.time("product in f16", work(2).in_half(), || left.matmul(&right))
}

/// With 256 bins, 64 sensors, 512 snapshots and 91 beams.
fn beamformer(bench: &Bench) -> Result<()> {
    let bins = 256 * bench.scale;
    let (x, steering) = (complex((bins, 64, 512), 1), complex((bins, 64, 91), 2));
    let covariance = x.matmul(x.adjoint()).evaluated()?;
    let lower = covariance.cholesky()?.triangular();
    let work = moving(8 * (x.len() + covariance.len())).computing((8 * 64 * x.len()) as f64);
    bench.time("256 covariances of 64 × 512", work, || x.matmul(x.adjoint()))?;
    let work = moving(8 * (covariance.len() + 2 * steering.len()))
        .computing((4 * 64 * steering.len()) as f64);
    bench.time("256 triangular solves, 91 sides", work, || lower.solve(&steering))?;
    bench.time("their adjoints", work, || lower.solve_as(Form::Adjoint, &steering))?;
    bench.time("256 adjoint columns by 64 × 512", moving(8 * x.len()), || {
        steering.slice(s![.., .., 60..61]).adjoint().matmul(&x)
    })
}

fn factors(bench: &Bench, size: &str, count: usize, order: usize) -> Result<()> {
    let count = count * bench.scale;
    let (a, b) = (complex((count, order, order), 1), complex((count, order, 4), 2));
    let definite = (a.matmul(a.adjoint()) + Matrix::<f32>::eye(order)).evaluated()?;
    let name = |case: &str| format!("{case}, {size}");
    let work = |matrices: usize, cubes: f64| {
        moving(8 * matrices * a.len()).computing(4.0 * cubes * (order * a.len()) as f64)
    };
    bench.try_time(&name("Cholesky"), work(2, 1.0 / 3.0), || Ok(definite.cholesky()?.l()))?;
    bench.try_time(&name("solve"), work(1, 2.0 / 3.0), || definite.solve(&b))?;
    bench.try_time(&name("QR"), work(3, 8.0 / 3.0), || {
        a.qr().map(|qr| (qr.q(Extent::Thin), qr.r(Extent::Thin)))
    })?;
    bench.try_time(&name("eigh"), work(2, 9.0), || {
        definite.eigh().map(|eigh| (eigh.values, eigh.vectors))
    })?;
    bench.try_time(&name("singular values"), work(1, 8.0 / 3.0), || a.singular_values())
}
