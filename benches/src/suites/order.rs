//! Histograms, running sums, sorts, sliding windows and searches.

use vsip::Result;
use vsip::prelude::*;

use crate::bench::Bench;
use crate::data::{bytes, random};
use crate::limits::moving;

pub fn run(bench: &Bench) -> Result<()> {
    let x = random(bench.count(1 << 24), 1);
    histograms(bench, &x)?;
    let (len, rows) = (x.len(), x.reshape((x.len() / 4096, 4096)));
    bench.time("cumsum", moving(8 * len), || x.cumsum())?;
    bench.time("cumsum along rows of 4096", moving(8 * len), || rows.cumsum())?;
    bench.time("cumsum down 4096 columns", moving(8 * len), || rows.cumsum_axis(Axis(0)))?;
    sorts(bench, &x)?;
    windows(bench, &x)?;
    for (name, threshold) in [("sparse", 0.999), ("dense", 0.0)] {
        let mask = x.gt(threshold).evaluated()?;
        let work = moving(len + 8 * mask.count().get()?);
        bench.try_time(&format!("positions in a {name} mask"), work, || mask.positions())?;
    }
    Ok(())
}

fn histograms(bench: &Bench, x: &Vector<f32>) -> Result<()> {
    let noise = bytes((bench.count(64), 1080, 1920), 5);
    let flat = Tensor::full(noise.raw_dim(), 77_u8).evaluated()?;
    bench.time("256 bins of 64 u8 frames of 1080p, noise", moving(noise.len()), || {
        noise.bincount(256)
    })?;
    bench.time("256 bins of 64 u8 frames of 1080p, flat", moving(noise.len()), || {
        flat.bincount(256)
    })?;
    let (bins, y) = (Bins::new(256, -1.0..=1.0), random(x.len(), 2));
    bench.time("256 bins of floats", moving(4 * x.len()), || x.histogram(bins))?;
    bench.time("256 × 256 bins of floats", moving(8 * x.len()), || x.histogram_2d(&y, bins, bins))
}

fn sorts(bench: &Bench, x: &Vector<f32>) -> Result<()> {
    let len = x.len();
    let rows_of = |row: usize| x.slice(s![..len / row * row]).reshape((len / row, row));
    // A comparison counts as two operations, since it takes an instruction as a product and its sum do.
    let sorting = |row: usize, bytes: usize| {
        moving(bytes * len).computing(2.0 * len as f64 * (row as f64).log2())
    };
    bench.time("sort", sorting(len, 8), || x.sorted())?;
    bench.time("argsort", sorting(len, 12), || x.argsort())?;
    let (long, short) = (rows_of(1024), rows_of(9));
    bench.time("sort rows of 1024", sorting(1024, 8), || long.sorted())?;
    bench.time("median", moving(4 * len), || x.median())?;
    bench.time("median of rows of 9", moving(4 * (len + len / 9)), || short.median_axis(Axis(1)))
}

fn windows(bench: &Bench, x: &Vector<f32>) -> Result<()> {
    let work = moving(8 * x.len());
    for width in [101, 1001] {
        let case = format!("moving maximum of {width}");
        bench.time(&case, work, || x.frames(width, 1).max_axis(Axis(1)))?;
    }
    bench.time("moving mean of 101", work, || x.frames(101, 1).mean_axis(Axis(1)))?;
    let image = x.reshape((x.len() / 4096, 4096));
    bench.time("15 × 15 maximum filter", work, || patches(&image, 15).max_axis(Axis(2)))?;

    let (x, work) = (x.slice(s![..x.len() / 4]), moving(2 * x.len()));
    for width in [33, 201] {
        let case = format!("moving median of {width}");
        bench.time(&case, work, || x.frames(width, 1).median_axis(Axis(1)))?;
    }
    bench.time("rank 24 of a moving 32", work, || x.frames(32, 1).sorted().column(24))?;
    let image = x.reshape((x.len() / 2048, 2048));
    bench.time("5 × 5 median filter", work, || patches(&image, 5).median_axis(Axis(2)))
}

/// The square about each pixel that has a whole one, along the last axis.
fn patches(image: &Matrix<f32>, side: usize) -> Tensor<f32> {
    let patches = image.frames(side, 1).permute((1, 2, 0)).frames(side, 1).permute((2, 0, 3, 1));
    let (rows, columns, ..) = patches.dim();
    patches.reshape((rows, columns, side * side))
}
