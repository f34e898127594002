//! The five applications at full size, with their inputs on the device.

#![allow(dead_code, reason = "the examples' commands are not run")]

#[path = "../../../examples/channelizer.rs"]
mod channelizer;
#[path = "../../../examples/fm.rs"]
mod fm;
#[path = "../../../examples/mvdr.rs"]
mod mvdr;
#[path = "../../../examples/radar.rs"]
mod radar;
#[path = "../../../examples/welch.rs"]
mod welch;

use vsip::Result;
use vsip::signal::Window;

use crate::bench::Bench;
use crate::limits::{Work, fft_operations, lasting, moving};

/// For so many channels of 128 pulses of 9000 samples, and a replica of 1000.
pub fn radar_work(channels: usize) -> Work {
    let (samples, cells) = (channels * 128 * 9000, channels * 128 * 8001);
    let transforms = 2.0 * fft_operations(samples, 9000) + fft_operations(cells, 128);
    moving(8 * samples + 8 * cells).computing(transforms + (2 * 9 * 21 * cells) as f64)
}

pub fn run(bench: &Bench) -> Result<()> {
    let scale = bench.scale;
    let ((cube, replica), (window, ring)) =
        (radar::scene((16 * scale, 128, 9000), 1000)?, radar::settings(128)?);
    vsip::eval(&[&cube, &replica, &window, &ring])?;
    bench.try_time("radar, 16 × 128 × 9000", radar_work(16 * scale), || {
        radar::radar(&cube, &replica, &window, &ring)
    })?;

    let samples = 4 * scale * fm::RATE as usize;
    let (iq, (channel, audio)) = (fm::scene(samples)?, fm::filters()?);
    vsip::eval(&[&iq, &channel, &audio])?;
    // Each block has a limit of its own, since it must be done before the next has arrived.
    let (blocks, block) =
        (samples as f64 / 65_536.0, moving(2 * 65_536).computing(65_536.0 * (6.0 + 0.4 * 161.0)));
    bench.try_time(
        "FM, 4 s at 2.4 MS/s in blocks of 65,536",
        lasting(blocks * block.floor()),
        || fm::fm(&iq, (127.5, 127.5), &channel, &audio),
    )?;

    let (x, window) = (welch::scene(scale << 24)?, Window::Hann.periodic(1024)?);
    vsip::eval(&[&x, &window])?;
    let work = moving(16 * x.len()).computing(2.0 * fft_operations(x.len(), 1024));
    bench.try_time("Welch and spectrogram, 2^24 samples", work, || welch::welch(&x, &window))?;

    let (x, steering) = mvdr::scene(256 * scale, 64, 512);
    vsip::eval(&[&x, &steering])?;
    let work = moving(8 * (x.len() + 2 * steering.len()))
        .computing((8 * 64 * (x.len() + steering.len())) as f64);
    bench.try_time("MVDR, 256 bins × 64 sensors", work, || {
        mvdr::mvdr(&x, &steering, mvdr::SOURCE)
    })?;

    let (x, taps) = (channelizer::scene(scale << 23, 64)?, channelizer::prototype(64)?);
    vsip::eval(&[&x, &taps])?;
    let work =
        moving(16 * x.len()).computing(fft_operations(x.len(), 64) + (4 * 17 * x.len()) as f64);
    bench.try_time("64 channels, 2^23 samples", work, || channelizer::channelizer(&x, &taps))
}
