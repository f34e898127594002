//! Chains in which a row is sorted, summed, filtered, resampled or has a window slide along it.

use vsip::prelude::*;
use vsip::signal::{Band, Fir, Iir, Resampler, butterworth};
use vsip::{Dimension, Element, Result};

use crate::bench::{Bench, Cost};
use crate::data::{complex, random};
use crate::limits::moving;

/// Stores each step of a chain, if they run apart.
#[derive(Clone, Copy)]
struct Steps {
    are_apart: bool,
}

impl Steps {
    fn of<T: Element, D: Dimension>(self, array: Array<T, D>) -> Array<T, D> {
        if self.are_apart { array.evaluated().expect("it fits") } else { array }
    }
}

/// Times a chain that must move so many `bytes`, and then its steps apart.
fn compare<T: Element, D: Dimension>(
    bench: &Bench,
    case: &str,
    bytes: usize,
    mut chain: impl FnMut(Steps) -> Array<T, D>,
) -> Result<()> {
    bench.time(case, moving(bytes), || chain(Steps { are_apart: false }))?;
    if bench.compares(case) {
        let cost = Cost::of(|| chain(Steps { are_apart: true }).eval())?;
        bench.record_peer(case, "its steps apart", cost.seconds);
    }
    Ok(())
}

fn across<T: Element>(column: Vector<T>) -> Matrix<T> {
    column.insert_axis(Axis(1))
}

pub fn run(bench: &Bench) -> Result<()> {
    let count = bench.count(1 << 25);
    for len in [1024, 4096] {
        spectra(bench, &complex((count / len, len), 1))?;
    }

    let x = random((count / 1024, 1024), 1);
    let mut iir = Iir::new(&butterworth::<f64>(4, Band::LowPass(0.1), 1.0)?)?;
    compare(bench, "IIR, then spectra of 1024", 6 * count, |s| {
        s.of(iir.apply(&x)).rfft().norm_sqr()
    })?;
    let mut decimator = Fir::decimating(&random(400, 2), 8)?;
    let z = complex((count / 8192, 4096), 1);
    compare(bench, "inverse FFTs of 4096, then 400 taps decimating by 8", 9 * z.len(), |s| {
        decimator.apply(&s.of(z.ifft()))
    })?;
    let mut resampler = Resampler::new(&random(48, 2), 3, 2)?;
    compare(bench, "resampling 1024 by 3/2, then spectra", 7 * count, |s| {
        s.of(resampler.apply(&x)).rfft().norm_sqr()
    })?;
    compare(bench, "median absolute deviation of 1024", 4 * count, |s| {
        (&x - across(s.of(x.median_axis(Axis(1))))).abs().median_axis(Axis(1))
    })?;
    compare(bench, "morphological opening of 31", 8 * count, |s| {
        s.of(x.frames(31, 1).min_axis(Axis(2))).frames(31, 1).max_axis(Axis(2))
    })?;
    let signal = random(count / 16, 1);
    compare(bench, "moving trimmed mean of 32", 8 * signal.len(), |s| {
        s.of(signal.frames(32, 1).sorted()).slice(s![.., 4..28]).mean_axis(Axis(1))
    })?;
    let (tiles, taps) = (random((count / 4096, 64, 64), 1), random((5, 5), 2));
    compare(bench, "peaks of filtered tiles of 64 × 64", 4 * count, |s| {
        let filtered = s.of(tiles.correlate_2d(&taps, Mode::Same, Mode::Same));
        filtered.reshape((count / 4096, 4096)).max_axis(Axis(1))
    })
}

fn spectra(bench: &Bench, x: &Matrix<Complex<f32>>) -> Result<()> {
    let (count, len) = (x.len(), x.dim().1);
    let power = |s: Steps| s.of(x.fft().norm_sqr());
    compare(bench, &format!("spectra of {len} over their medians"), 12 * count, |s| {
        let power = power(s);
        &power / across(s.of(power.median_axis(Axis(1))))
    })?;
    compare(bench, &format!("spectra of {len}, and their roll-off"), 8 * count, |s| {
        let sums = s.of(power(s).cumsum());
        sums.lt(across(sums.column(len - 1)) * 0.85).count_axis(Axis(1))
    })?;
    compare(bench, &format!("spectra of {len}, and a cell-averaging CFAR"), 9 * count, |s| {
        let power = power(s);
        let noise = s.of(power.frames(33, 1).mean_axis(Axis(2)));
        power.slice(s![.., 16..len - 16]).gt(noise * 8.0)
    })
}
