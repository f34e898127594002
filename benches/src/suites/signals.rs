//! Filters and convolutions.

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::{Band, Iir, Method, Resampler, Window, butterworth, firwin};

use crate::bench::Bench;
use crate::data::{complex, random};
use crate::limits::{Work, filter_operations, moving};

pub fn run(bench: &Bench) -> Result<()> {
    let x = random(bench.count(1 << 24), 1);
    finite(bench, &x)?;
    guarded(bench, &x)?;
    resamplers(bench, &x)?;
    recursive(bench, &x)?;
    planar(bench)
}

/// Of real numbers, with direct sums.
fn summing(inputs: usize, outputs: usize, taps: usize) -> Work {
    moving(4 * (inputs + outputs)).computing(2.0 * (outputs * taps) as f64)
}

fn finite(bench: &Bench, x: &Vector<f32>) -> Result<()> {
    let (len, z) = (x.len(), complex(x.len(), 2));
    let filtering =
        |numbers: usize, taps| moving(8 * numbers).computing(filter_operations(numbers, taps));
    for taps in [16, 128, 256, 512, 1024, 4096] {
        let mut fir = Fir::new(&random(taps, 3))?;
        bench.time(&format!("FIR, {taps} taps"), filtering(len, taps), || fir.apply(x))?;
    }
    let mut fir = Fir::new(&random(1024, 3))?;
    bench.time("FIR, 1024 taps, complex samples", filtering(2 * len, 1024), || fir.apply(&z))?;
    let (channels, mut fir) = (x.reshape((len / 64, 64)), Fir::new(&random(16, 3))?);
    bench.time("FIR, 16 taps, channels of 64", filtering(len, 16), || fir.apply(&channels))?;
    for (taps, step) in [(81, 10), (400, 50)] {
        let mut fir = Fir::decimating(&random(taps, 3), step)?;
        let case = format!("FIR, {taps} taps, every {step}th complex sample");
        bench.time(&case, summing(2 * len, 2 * len / step, taps), || fir.apply(&z))?;
    }
    let taps = random(31, 3);
    bench.time("convolve, 31 taps", filtering(len, 31), || x.convolve(&taps, Mode::Same))
}

/// A long low-pass filter on the signals that are best and worst for the guard, and long convolutions.
fn guarded(bench: &Bench, noise: &Vector<f32>) -> Result<()> {
    let (len, taps) =
        (noise.len(), firwin::<f32>(1024, Band::LowPass(0.1), Window::Kaiser(9.0), 1.0)?);
    let work = |taps| moving(8 * len).computing(filter_operations(len, taps));
    let times = Vector::<i64>::ramp(0, 1, len);
    let bursts = (&times % 50_000).lt(10_000).select(noise, 0.0).evaluated()?;
    let tone = (times.cast::<f64>() * 2.0).sin().cast::<f32>().evaluated()?;
    for (name, x, method) in [
        ("noise", noise, Method::Fastest),
        ("bursts in silence", &bursts, Method::Fastest),
        ("a tone in its stop band", &tone, Method::Fastest),
        ("the direct sum", noise, Method::Direct),
        ("no guard", noise, Method::OverlapSave),
    ] {
        let mut fir = Fir::with_method(&taps, 1, method)?;
        bench.time(&format!("low-pass of 1024 taps, {name}"), work(1024), || fir.apply(x))?;
    }
    let taps = random(4096, 3);
    bench.time("convolve, 4096 taps", work(4096), || noise.convolve(&taps, Mode::Same))?;
    bench.time("convolve, 4096 samples by the rest as taps", work(4096), || {
        taps.convolve(noise, Mode::Full)
    })
}

fn resamplers(bench: &Bench, x: &Vector<f32>) -> Result<()> {
    for (up, down, depth) in [(2, 1, 16), (160, 147, 32), (147, 800, 96)] {
        let mut resampler = Resampler::new(&random(up * depth, 3), up, down)?;
        let case = format!("resample {up}/{down}, {depth} taps a branch");
        bench.time(&case, summing(x.len(), x.len() * up / down, depth), || resampler.apply(x))?;
    }
    Ok(())
}

fn recursive(bench: &Bench, x: &Vector<f32>) -> Result<()> {
    let filter = |order: usize| Iir::new(&butterworth::<f64>(order, Band::LowPass(0.05), 1.0)?);
    let work = |order: usize| summing(x.len(), x.len(), 5 * order / 2);
    for order in [2, 8] {
        let mut iir = filter(order)?;
        bench.time(&format!("IIR, order {order}"), work(order), || iir.apply(x))?;
    }
    for len in [16_384, 64] {
        let (mut iir, channels) = (filter(8)?, x.reshape((x.len() / len, len)));
        bench
            .time(&format!("IIR, order 8, channels of {len}"), work(8), || iir.apply(&channels))?;
    }
    Ok(())
}

fn planar(bench: &Bench) -> Result<()> {
    let (frames, mirror) = (random((bench.count(8), 1080, 1920), 5), (Mode::Same, Pad::Mirror));
    for (rows, columns) in [(3, 3), (7, 7), (1, 15), (15, 1)] {
        let (taps, case) =
            (random((rows, columns), 3), format!("convolve 8 frames of 1080p, {rows} × {columns}"));
        let work = summing(frames.len(), frames.len(), taps.len());
        bench.time(&case, work, || frames.convolve_2d(&taps, mirror, mirror))?;
    }
    let (cube, ring) = (random((bench.count(16), 128, 8001), 5), random((9, 21), 3));
    bench.time(
        "correlate 16 maps of 128 × 8001, 9 × 21",
        summing(cube.len(), cube.len(), ring.len()),
        || cube.correlate_2d(&ring, (Mode::Same, Pad::Wrap), Mode::Same),
    )
}
