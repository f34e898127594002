//! `a = b * 3.4 + c` as one kernel: on the GPU if there is one, and otherwise on the CPU.

use std::time::Instant;

use vsip::prelude::*;

fn main() -> vsip::Result<()> {
    let device = Device::try_default()?;
    println!("Running on {device}.");
    if device == Device::auto() && device.is_cpu() {
        println!("`auto` {}", Device::auto_reason());
    }

    let len = 1 << 24;
    let b = Vector::ramp(0.0_f32, 1e-3, len).sin().evaluated()?;
    let c = Vector::ramp(0.0_f32, 1e-3, len).cos().evaluated()?;

    let a = &b * 3.4 + &c;
    println!("\na = {a:.4}\n");
    a.explain().plans().for_each(|plan| println!("{plan}"));
    a.eval()?;
    drop(a);
    device.synchronize()?;

    // Nothing runs unless it is evaluated, and a GPU is timed only once it has finished.
    let (passes, start) = (20, Instant::now());
    for _ in 0..passes {
        (&b * 3.4 + &c).eval()?;
    }
    device.synchronize()?;
    let seconds = start.elapsed().as_secs_f64() / f64::from(passes);
    let bytes = 3 * len * size_of::<f32>();
    println!("{len} elements in {:.0} us: {:.0} GB/s", seconds * 1e6, bytes as f64 / seconds / 1e9);
    Ok(())
}
