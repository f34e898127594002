//! Times the five applications at full size on the default device: `cargo bench --bench applications [JOB...]`.
//!
//! The inputs are on the device. Each time includes building the graph and computing every output.

// Each example has its own `main`, and its own copy of their common module.
#![allow(dead_code, clippy::duplicate_mod)]

#[path = "../examples/channelizer.rs"]
mod channelizer;
mod common;
#[path = "../examples/fm.rs"]
mod fm;
#[path = "../examples/mvdr.rs"]
mod mvdr;
#[path = "../examples/radar.rs"]
mod radar;
#[path = "../examples/welch.rs"]
mod welch;

use common::{is_selected, seconds_per_call};
use vsip::prelude::*;
use vsip::signal::Window;
use vsip::{AnyArray, Result};

fn main() -> Result<()> {
    println!("{}", Device::try_default()?);
    if is_selected("radar") {
        let ((cube, replica), (window, ring)) =
            (radar::scene((16, 128, 9000), 1000)?, radar::settings(128)?);
        time("radar, 16 x 128 x 9000", &[&cube, &replica, &window, &ring], || {
            radar::radar(&cube, &replica, &window, &ring)
        })?;
    }
    if is_selected("fm") {
        let (iq, (channel, audio)) = (fm::scene(4 * fm::RATE as usize)?, fm::filters()?);
        time("FM, 4 s at 2.4 MS/s", &[&iq, &channel, &audio], || {
            fm::fm(&iq, (127.5, 127.5), &channel, &audio)
        })?;
    }
    if is_selected("welch") {
        let (x, window) = (welch::scene(1 << 24)?, Window::Hann.periodic(1024)?);
        time("Welch, 2^24 samples", &[&x, &window], || welch::welch(&x, &window))?;
    }
    if is_selected("mvdr") {
        let (x, steering) = mvdr::scene(256, 64, 512);
        time("MVDR, 256 bins x 64 sensors", &[&x, &steering], || {
            mvdr::mvdr(&x, &steering, mvdr::SOURCE)
        })?;
    }
    if is_selected("channelizer") {
        let (x, taps) = (channelizer::scene(1 << 23, 64)?, channelizer::prototype(64)?);
        time("channelizer, 2^23 samples", &[&x, &taps], || channelizer::channelizer(&x, &taps))?;
    }
    Ok(())
}

fn time<A: AnyArray>(
    name: &str,
    inputs: &[&dyn AnyArray],
    job: impl Fn() -> Result<A>,
) -> Result<()> {
    vsip::eval(inputs)?;
    let run = || vsip::eval(&[&job()?]);
    let before = Device::default().stats().launches;
    run()?;
    let kernels = Device::default().stats().launches - before;
    let seconds = seconds_per_call(|| run().expect("it has run once"));
    println!("{name:<32}{:10.3} ms{kernels:5} kernels", seconds * 1e3);
    Ok(())
}
