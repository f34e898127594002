//! Fourier transforms, and what is built on them.

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::{Stft, Window, channelize, hilbert};

use crate::bench::Bench;
use crate::data::{complex, random};
use crate::limits::{Work, fft_operations, moving};

pub fn run(bench: &Bench) -> Result<()> {
    let points = complex(bench.count(1 << 25), 1);
    chains(bench, &points)?;
    lengths(bench, &points)?;
    spectra(bench, &points.slice(s![..points.len() / 2]))
}

/// So many transforms of `len` over the `points`, with so many bytes for each point.
fn transforming(points: usize, len: usize, transforms: f64, bytes: usize) -> Work {
    moving(bytes * points).computing(transforms * fft_operations(points, len))
}

fn chains(bench: &Bench, points: &Vector<Complex<f32>>) -> Result<()> {
    let x = points.reshape((points.len() / 4096, 4096));
    let (h, window) = (complex(4096, 2), random(4096, 3));
    let work = |transforms, bytes| transforming(x.len(), 4096, transforms, bytes);
    bench.time("FFT, product, inverse FFT", work(2.0, 16), || (x.fft() * &h).ifft())?;
    bench.time("window, FFT, log magnitude", work(1.0, 12), || {
        (&x * &window).fft().norm().log10()
    })?;
    bench.time("FFT, and the greatest bin of all", work(1.0, 8), || x.fft().norm_sqr().max())?;
    bench.time("FFT, shifted", work(1.0, 16), || x.fft().fftshift(Axis(1)))?;
    bench.time("FFT, transposed", work(1.0, 16), || x.fft().t())?;
    let real = x.re().evaluated()?;
    bench.time("real FFT", work(0.5, 8), || real.rfft())?;
    bench.try_time("Hilbert", work(1.5, 12), || hilbert(&real))?;
    let double = x.cast::<Complex<f64>>().evaluated()?;
    bench.time("FFT in f64", work(2.0, 32), || double.fft())
}

fn lengths(bench: &Bench, points: &Vector<Complex<f32>>) -> Result<()> {
    for len in [
        16,
        256,
        1000,
        1024,
        4096,
        8192,
        9000,
        16_384,
        1009,
        4092,
        65_536,
        100_003,
        1 << 20,
        1 << 22,
    ] {
        let rows = points.len() / len;
        let x = points.slice(s![..rows * len]).reshape((rows, len));
        bench.time(&format!("FFT, rows of {len}"), transforming(x.len(), len, 1.0, 16), || {
            x.fft()
        })?;
    }
    let samples = points.re().evaluated()?;
    for len in [256, 1 << 20] {
        let x = samples.reshape((points.len() / len, len));
        let work = transforming(x.len(), len, 0.5, 8);
        bench.time(&format!("real FFT, rows of {len}"), work, || x.rfft())?;
    }
    let bins = samples.reshape((points.len() >> 20, 1 << 20)).rfft().evaluated()?;
    let work = transforming(points.len(), 1 << 20, 0.5, 8);
    bench.time("the inverse of those", work, || bins.irfft(1 << 20))?;
    bench.time("FFT of one row", transforming(points.len(), points.len(), 1.0, 16), || {
        points.fft()
    })?;
    let x = points.reshape((128, points.len() / 128));
    bench.time("FFT, columns of 128", transforming(x.len(), 128, 1.0, 16), || {
        x.fft_axis(Axis(0), None)
    })
}

fn spectra(bench: &Bench, z: &Vector<Complex<f32>>) -> Result<()> {
    let stft = Stft::new(&Window::Hann.periodic::<f32>(1024)?, 512)?;
    let (spectra, work) =
        (stft.forward(z)?.evaluated()?, |bytes| transforming(z.len(), 1024, 2.0, bytes));
    bench.try_time("STFT of half as many, 1024 every 512", work(24), || stft.forward(z))?;
    bench.try_time("its inverse", work(24), || stft.inverse(&spectra))?;
    bench.try_time("Welch, the same frames", work(8), || stft.welch(z, 1.0))?;
    let (taps, operations) =
        (random(17 * 64, 4), fft_operations(z.len(), 64) + (4 * 17 * z.len()) as f64);
    let work = moving(16 * z.len()).computing(operations);
    bench.try_time("64 channels of 17 taps", work, || channelize(z, &taps, 64))
}
