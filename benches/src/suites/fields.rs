//! Jobs from radar, speech, radio astronomy, communications and imaging, written as a user would write them.

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::{Window, hilbert};

use crate::bench::Bench;
use crate::data::{complex, random};
use crate::limits::{moving, transforming};

pub fn run(bench: &Bench) -> Result<()> {
    [radar, speech, astronomy, communications, imaging].iter().try_for_each(|field| field(bench))
}

fn radar(bench: &Bench) -> Result<()> {
    let cube = complex((bench.count(64), 130, 4096), 1);
    let window = Window::Hann.periodic::<f32>(128)?.evaluated()?.reshape((128, 1));
    bench.time("MTI and Doppler map", transforming(12 * cube.len(), cube.len(), 128), || {
        let pulses = |first: usize| cube.slice(s![.., first..first + 128, ..]);
        let cancelled = pulses(2) - pulses(1) * 2.0 + pulses(0);
        (cancelled * &window).fft_axis(Axis(1), None).norm_sqr().log10() * 10.0
    })?;

    let lags = bench.count(4096);
    let (echo, reference) = (complex(8192 + lags - 1, 1), complex(8192, 2));
    bench.time("cross-ambiguity", transforming(4 * lags * 8192, lags * 8192, 8192), || {
        (echo.frames(8192, 1) * reference.conj()).fft().norm_sqr().fftshift(Axis(1))
    })
}

fn speech(bench: &Bench) -> Result<()> {
    let (x, bands) = (random(bench.count(1 << 24), 1), random((257, 80), 2).abs().evaluated()?);
    let window = Window::Hann.periodic::<f32>(400)?.evaluated()?;
    bench.time(
        "log mel spectrogram",
        transforming(6 * x.len(), x.len() * 256 / 160, 512),
        || {
            let power = (x.frames(400, 160) * &window).rfft_axis(Axis(1), Some(512)).norm_sqr();
            (power.matmul(&bands) + 1e-6).ln()
        },
    )?;

    let x = random((bench.count(32_768), 1024), 1);
    bench.time("pitch by cepstrum", transforming(4 * x.len(), x.len(), 1024), || {
        let cepstrum = (x.rfft().norm() + 1e-6).ln().cast::<Complex<f32>>().irfft(1024);
        cepstrum.slice(s![.., 40..400]).argmax_axis(Axis(1))
    })
}

fn astronomy(bench: &Bench) -> Result<()> {
    let x = complex((bench.count(512), 64, 1024), 1);
    bench.time("spectral kurtosis", transforming(8 * x.len(), x.len(), 1024), || {
        let power = x.fft().norm_sqr();
        let ratio = power.square().sum_axis(Axis(1)) / power.sum_axis(Axis(1)).square();
        (ratio * 64.0 - 1.0) * (65.0 / 63.0)
    })?;

    let (trials, powers) = (bench.count(256), random(256 * 20_480, 1));
    let channels = Vector::ramp(0.0_f32, 1.0 / 256.0, 256).reshape((256, 1));
    let sweeps = Vector::ramp(0.0, 4096.0 / trials as f32, trials).reshape((trials, 1, 1));
    let rows = Vector::ramp(0_i32, 20_480, 256).reshape((256, 1));
    let starts = ((sweeps * channels.square()).cast::<i32>() + rows).evaluated()?;
    let sums = moving(4 * powers.len()).computing((starts.len() * 16_384) as f64);
    bench.time("dedispersion", sums, || {
        powers.gather(Axis(0), &(&starts + Vector::ramp(0_i32, 1, 16_384))).sum_axis(Axis(1))
    })
}

fn communications(bench: &Bench) -> Result<()> {
    let (x, pilots) = (complex((bench.count(2048), 14, 1096), 1), complex(1024, 2));
    bench.time("OFDM equaliser", transforming(15 * x.len(), x.len(), 1024), || {
        let carriers = x.slice(s![.., .., 72..]).fft();
        let channel = carriers.slice(s![.., ..1, ..]) * pilots.conj();
        carriers.slice(s![.., 1.., ..]) * channel.conj() / (channel.norm_sqr() + 0.1)
    })?;

    let (symbols, points) = (complex((bench.count(1 << 22), 1), 1), complex(16, 2));
    let is_one = Matrix::from_shape_fn((4, 16), |(bit, point)| point >> bit & 1 == 1)?;
    let distances = moving(24 * symbols.len()).computing((208 * symbols.len()) as f64);
    bench.time("soft bits of 16 points", distances, || {
        let distances = (&symbols - &points).norm_sqr().insert_axis(Axis(1));
        let ones = is_one.select(&distances, f32::INFINITY).min_axis(Axis(2));
        ones - is_one.select(f32::INFINITY, &distances).min_axis(Axis(2))
    })
}

fn imaging(bench: &Bench) -> Result<()> {
    let lines = random((bench.count(16_384), 2048), 1);
    bench.try_time(
        "ultrasound envelope",
        transforming(8 * lines.len(), 2 * lines.len(), 2048),
        || {
            let envelope = hilbert(&lines)?.norm();
            Ok(((&envelope / envelope.max()).log10() * 20.0).maximum(-60.0))
        },
    )?;

    let shape = (bench.count(4096), 64, 64);
    let (before, after) = (complex(shape, 1), complex(shape, 2));
    let tiles = transforming(16 * before.len(), 3 * before.len(), 4096);
    bench.time("phase correlation of tiles", tiles, || {
        let cross = after.fft2() * before.fft2().conj();
        let surface = (&cross / (cross.norm() + 1e-9)).ifft2().re();
        surface.reshape((shape.0, 4096)).argmax_axis(Axis(1))
    })
}
