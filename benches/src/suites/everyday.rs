//! Peaks, waveforms, and the array functions that NumPy and SciPy scripts lean on.

use vsip::BitOrder::MsbFirst;
use vsip::InterpolationKernel::{Cubic, Linear, Sinc};
use vsip::prelude::*;
use vsip::signal::{Chirp, FindPeaks, MaxLenSequence, Sweep, relative_maxima, sawtooth, square};
use vsip::{Crc, Result};

use crate::bench::Bench;
use crate::data::{bytes, random};
use crate::limits::moving;

const ROW: usize = 4096;

pub fn run(bench: &Bench) -> Result<()> {
    let count = bench.count(1 << 25);
    peaks(bench, count)?;
    waveforms(bench, count)?;
    rows(bench, count)?;
    bits(bench, 4 * count)
}

fn peaks(bench: &Bench, count: usize) -> Result<()> {
    let all = FindPeaks::new();
    // CuPy takes seconds for the last three at the full length.
    for (case, len, finder) in [
        ("every peak of noise", count, all),
        ("peaks above a height", count, all.height(0.99..)),
        ("peaks by height and distance", count / 32, all.height(0.99..).distance(100)),
        ("peaks by prominence", count / 8, all.prominence(1.9..)),
        ("peaks by width", count / 8, all.width(3.0..)),
    ] {
        let x = random(len, 1);
        bench.try_time(case, moving(4 * len), || Ok(finder.find(&x)?.indices()))?;
    }
    let x = random(count, 1);
    bench.try_time("relative maxima of order 16", moving(4 * count), || {
        relative_maxima(&x, Axis(0), 16, Pad::Edge)?.positions()
    })
}

fn waveforms(bench: &Bench, count: usize) -> Result<()> {
    let times = Vector::<f32>::linspace(0.0, 100.0, count).evaluated()?;
    for (case, sweep) in
        [("linear chirp", Sweep::Linear), ("logarithmic chirp", Sweep::Logarithmic)]
    {
        let chirp = Chirp::new(sweep, 1.0, 50.0, 100.0)?;
        bench.time(case, moving(8 * count), || chirp.at(&times))?;
    }
    bench.try_time("square wave", moving(8 * count), || square(&times, 0.3))?;
    bench.try_time("sawtooth wave", moving(8 * count), || sawtooth(&times, 0.3))?;
    bench.try_time("maximum-length sequence", moving(count / 8), || {
        Ok(MaxLenSequence::new(23)?.next_block(count / 8))
    })?;
    bench.time("linspace", moving(4 * count), || Vector::<f32>::linspace(0.0, 1.0, count))
}

fn rows(bench: &Bench, count: usize) -> Result<()> {
    let shape = (count / ROW, ROW);
    let (x, long) = (random(shape, 1), random(count, 1));
    let near = Vector::ramp(0.0_f32, 1.0, ROW) + random(shape, 2) * 4.0;
    let positions = near.clamp(4.0, ROW as f32 - 5.0).evaluated()?;
    let indices = positions.cast::<i32>().evaluated()?;
    bench.time("take_along_axis", moving(12 * count), || x.take_along_axis(Axis(1), &indices))?;
    for (name, kernel) in [("linear", Linear), ("cubic", Cubic), ("8-tap sinc", Sinc(8))] {
        bench.time(&format!("{name} interpolation of each row"), moving(12 * count), || {
            x.interpolate_along_axis(Axis(1), &positions, kernel)
        })?;
    }
    bench.time("diff", moving(8 * count), || x.diff(1, Axis(1)))?;
    let phases = (&x * 3.0).evaluated()?;
    bench.time("unwrap", moving(8 * count), || phases.unwrap_phase())?;
    bench.time("sinc", moving(8 * count), || phases.sinc())?;
    bench.time("erf", moving(8 * count), || phases.erf())?;
    bench.time("quantile of each row", moving(4 * count), || x.quantile_axis(Axis(1), 0.9))?;
    bench.time("quantile of a vector", moving(4 * count), || long.quantile(0.9))?;
    bench.time("top 8 of each row", moving(4 * count), || x.top_k(8).0)?;
    bench.time("top 100 of a vector", moving(4 * count), || long.top_k(100).0)
}

fn bits(bench: &Bench, count: usize) -> Result<()> {
    let (message, packed) = (bytes(count, 1), bytes(count / 8, 2));
    let mask = message.gt(127).evaluated()?;
    bench.time("pack bits", moving(count + count / 8), || mask.pack_bits(Axis(0), MsbFirst))?;
    bench
        .time("unpack bits", moving(count + count / 8), || packed.unpack_bits(Axis(0), MsbFirst))?;
    bench.time("count the ones of each byte", moving(2 * count), || message.count_ones())?;
    bench.time("xor fold of bytes", moving(count), || message.xor_fold())?;
    bench.time("CRC-32 of one message", moving(count), || message.crc(Axis(0), Crc::ISO_HDLC))?;
    let frames = message.reshape((count / 1024, 1024));
    bench.time("CRC-32 of frames of 1024", moving(count), || frames.crc(Axis(1), Crc::ISO_HDLC))
}
