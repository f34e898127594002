//! The operation's Rust body: it picks an instruction set, and shares the bands between threads.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod band;
mod interpolate;
mod portable;
#[cfg(test)]
mod tests;
mod tiles;
mod window;

use std::sync::Mutex;
use std::thread;

use vsip::custom::Host;

use super::packed::Packed;
use super::{MACROBLOCK, Weights};
use band::{Band, Inputs};

/// The least work that repays starting a thread: some hundreds of microseconds.
const MACROBLOCKS_PER_THREAD: usize = 1000;

pub fn body(host: &Host<'_>) {
    let [width, height] = [0, 1].map(|number| host.scalar::<i32>(number) as usize);
    let macroblocks = width * height / MACROBLOCK.pow(2);
    let motion = Packed::read(host.input(2), macroblocks);
    let is_weighted = *motion.table != Weights::NONE;
    let inputs = Inputs {
        luma: host.input(0),
        chroma: host.input(1),
        background: host.input(3),
        motion,
        is_weighted,
        width,
        height,
    };

    let bands = Mutex::new(inputs.bands(host.output(0)));
    let next = || bands.lock().expect("taking a band cannot panic").next();
    let work = || std::iter::from_fn(next).for_each(|mut band| predict(&inputs, &mut band));
    let threads = match macroblocks / MACROBLOCKS_PER_THREAD {
        0 | 1 => 1,
        worthwhile => worthwhile.min(rayon::current_num_threads()),
    };
    // Rayon's threads may all be waiting for this very picture, so the helpers are new ones.
    thread::scope(|scope| {
        for _ in 1..threads {
            // One that cannot start leaves its share to the others.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

fn predict(inputs: &Inputs<'_>, band: &mut Band<'_>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = avx2::Avx2::detect() {
        return simd.predict(inputs, band);
    }
    inputs.predict(portable::Portable, band);
}
