//! The mesh deformers of `examples/deform.rs`, a frame at a time.

#[path = "../../../examples/deform.rs"]
#[allow(dead_code, unused_imports, reason = "its command and its tests are not run")]
mod example;
#[path = "../../../examples/deform/plain.rs"]
mod plain;

use std::hint::black_box;

use example::perlin::{self, Perlin};
use example::{animation, from_points, noise_push, push, to_points};
use vsip::Result;
use vsip::prelude::*;

use crate::bench::Bench;
use crate::limits::moving;

/// In noise push, for each vertex.
const OPERATIONS: usize = 172;
const RADIUS: f32 = 10.0;

/// Normals along a spiral from pole to pole, so that neighbours in memory are neighbours on the sphere, as in a mesh.
fn spiral(count: usize) -> Vec<[f32; 3]> {
    let normal = |k: usize| {
        let polar = (1.0 - (2 * k + 1) as f64 / count as f64).acos();
        let ((width, z), (y, x)) =
            (polar.sin_cos(), (polar * (3.0 * count as f64).sqrt()).sin_cos());
        [width * x, width * y, z].map(|part| part as f32)
    };
    (0..count).map(normal).collect()
}

pub fn run(bench: &Bench) -> Result<()> {
    [("3,599", 3_599), ("191,796", 191_796), ("1,367,264", 1_367_264)]
        .into_iter()
        .try_for_each(|(size, count)| mesh(bench, size, count * bench.scale))
}

fn mesh(bench: &Bench, size: &str, count: usize) -> Result<()> {
    let directions = spiral(count);
    let vertices: Vec<_> = directions.iter().map(|normal| normal.map(|x| x * RADIUS)).collect();
    let (points, normals, perlin) =
        (to_points(&vertices), to_points(&directions), Perlin::default());
    let mut amounts = (0..100).map(|k| k as f32 / 100.0).cycle();
    let mut amount = || Scalar::new(amounts.next().unwrap_or_default());
    let (pushing, noise) =
        (moving(36 * count), moving(36 * count).computing((OPERATIONS * count) as f64));
    bench.time(&format!("push, {size} vertices"), pushing, || {
        Vec::from(push(&points, &normals, &amount()))
    })?;

    let (case, mut traced) =
        (&format!("noise push, {size} vertices"), animation(points.clone(), normals.clone())?);
    bench.time(case, noise, || Vec::from(traced(&amount())))?;
    let mut results = vec![[0.0; 3]; count];
    let mut plain_loop = || {
        for ((result, &point), &normal) in
            black_box(&mut results).iter_mut().zip(&vertices).zip(&directions)
        {
            *result = plain::noise_push(point, normal, black_box(0.5));
        }
    };
    plain_loop();
    if bench.is_cpu() {
        bench.peer(case, "plain loop", plain_loop);
    }
    let deformed = from_points(&noise_push(&points, &normals, &Scalar::new(0.5), &perlin))?;
    assert!(deformed == results, "the two disagree");
    Ok(())
}
