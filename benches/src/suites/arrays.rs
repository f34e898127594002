//! Elementwise expressions, views and reductions.

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::{Oscillator, Random};

use crate::bench::Bench;
use crate::data::{bytes, complex, random};
use crate::limits::moving;

pub fn run(bench: &Bench) -> Result<()> {
    let len = bench.count(1 << 27);
    let (b, c) = (random(len, 1), random(len, 2));
    maps(bench, &b, &c)?;
    views(bench, &b, &c)?;
    reductions(bench, &b, &c)?;
    let (b, c) = (random(16, 1), random(16, 2));
    bench.time("vsma on 16 elements", moving(12 * 16), || &b * 3.4 + &c)
}

fn maps(bench: &Bench, b: &Vector<f32>, c: &Vector<f32>) -> Result<()> {
    let len = b.len();
    bench.time("vadd: b + c", moving(12 * len), || b + c)?;
    bench.time("vsma: b * 3.4 + c", moving(12 * len), || b * 3.4 + c)?;
    bench.time("sin(b) * exp(c)", moving(12 * len), || b.sin() * c.exp())?;

    let (levels, table) = (bytes(len, 3), c.slice(s![..256]));
    bench.time("u8 to f32", moving(5 * len), || levels.cast::<f32>() - 127.5)?;
    bench.time("gather from 256 by u8", moving(5 * len), || table.gather(Axis(0), &levels))?;
    let places = levels.cast::<i32>().evaluated()?;
    bench.time("gather from 256 by i32, checked", moving(8 * len), || {
        table.gather(Axis(0), &places)
    })?;
    bench.time("the same, wrapped", moving(8 * len), || {
        table.gather_with(Axis(0), &places, Pad::Wrap)
    })?;
    bench.time("interpolate in 256", moving(8 * len), || table.interpolate(&(b.abs() * 255.0)))?;

    let mut noise = Random::new(1);
    bench.time("uniform noise", moving(4 * len), || noise.uniform::<f32, _>(len))?;
    bench.time("normal noise", moving(4 * len), || noise.normal::<f32, _>(len))?;

    let (z, mut oscillator) = (complex(len / 2, 4), Oscillator::new(310e3, 2.4e6)?);
    bench.time("mix half as many with an oscillator", moving(8 * len), || {
        &z * oscillator.next_block::<f32>(z.len())
    })
}

fn views(bench: &Bench, b: &Vector<f32>, c: &Vector<f32>) -> Result<()> {
    let (len, rows) = (b.len(), b.len() / 8192);
    bench.time("b[1..] - b[..-1]", moving(8 * len), || b.slice(s![1..]) - b.slice(s![..-1]))?;
    let (m, turned) = (b.reshape((rows, 8192)), c.reshape((8192, rows)));
    bench.time("m + n.t(), rows of 8192", moving(12 * len), || &m + turned.t())?;
    bench.time("m * row", moving(8 * len), || &m * c.slice(s![..8192]))?;
    let framed =
        |m: &Matrix<f32>| m.pad(Axis(0), (3, 3), Pad::Mirror).pad(Axis(1), (3, 3), Pad::Mirror);
    bench.time("mirror pad by 3", moving(8 * len), || framed(&m))?;
    let narrow = b.reshape((len / 64, 64));
    bench.time("mirror pad by 3, rows of 64", moving(8 * len), || framed(&narrow))
}

fn reductions(bench: &Bench, b: &Vector<f32>, c: &Vector<f32>) -> Result<()> {
    let len = b.len();
    bench.time("sum((b - c)²)", moving(8 * len), || (b - c).square().sum())?;
    let (m, pairs) = (b.reshape((len / 16384, 16384)), b.reshape((len / 2, 2)));
    bench.time("row sums, rows of 16384", moving(4 * len), || m.sum_axis(Axis(1)))?;
    bench.time("column sums", moving(4 * len), || m.sum_axis(Axis(0)))?;
    bench.time("row sums of the transpose", moving(4 * len), || m.t().sum_axis(Axis(1)))?;
    bench.time("row sums of pairs", moving(6 * len), || pairs.sum_axis(Axis(1)))?;
    bench.time("column sums of pairs", moving(4 * len), || pairs.sum_axis(Axis(0)))?;
    bench.time("argmax", moving(4 * len), || b.argmax())?;
    bench.time("variance", moving(4 * len), || b.variance(0))?;
    let (p, q) = (bytes(len, 1), bytes(len, 2));
    bench.time("sum of absolute differences of u8", moving(2 * len), || p.sad(&q))
}
