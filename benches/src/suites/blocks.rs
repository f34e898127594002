//! A receiver's basic blocks on the CPU, on a length that stays in cache and on one that does not.

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::{Band, Delay, Iir, Oscillator, Random, Resampler, butterworth};

use crate::bench::Bench;
use crate::data::{complex, random};
use crate::limits::{filter_operations, moving, transforming};

/// In cycles a sample.
const TONE: f64 = 0.1291;

pub fn run(bench: &Bench) -> Result<()> {
    for (len, size) in [(4096, "4096"), (1 << 21, "2^21")].into_iter().filter(|_| bench.is_cpu()) {
        let name = |case: &str| format!("{case}, {size}");
        elementwise(bench, len * bench.scale, &name)?;
        filters(bench, len * bench.scale, &name)?;
        transforms(bench, len * bench.scale, &name)?;
    }
    Ok(())
}

fn elementwise(bench: &Bench, len: usize, name: &dyn Fn(&str) -> String) -> Result<()> {
    let (a, b, z, w) = (random(len, 1), random(len, 2), complex(len, 3), complex(len, 4));
    let (longer, pcm) = (complex(len + 1, 5), (&a * 32767.0).cast::<i16>().evaluated()?);
    let (mut tuner, mut noise) = (Oscillator::new(TONE, 1.0)?, Random::new(1));
    bench.time(&name("scale and add"), moving(12 * len), || &a * 3.4 + &b)?;
    bench.time(&name("complex product"), moving(24 * len), || &z * &w)?;
    bench.time(&name("magnitude"), moving(12 * len), || z.norm())?;
    bench.time(&name("FM discriminator"), moving(12 * len), || {
        (longer.slice(s![1..]) * longer.slice(s![..-1]).conj()).arg()
    })?;
    bench.time(&name("mixer"), moving(16 * len), || &z * tuner.next_block::<f32>(len))?;
    bench.time(&name("log power"), moving(12 * len), || z.norm_sqr().log10() * 10.0)?;
    bench.time(&name("i16 to f32"), moving(6 * len), || pcm.cast::<f32>() * (1.0 / 32768.0))?;
    bench.time(&name("argmax"), moving(4 * len), || a.argmax())?;
    bench.time(&name("normal noise"), moving(4 * len), || noise.normal::<f32, _>(len))
}

fn filters(bench: &Bench, len: usize, name: &dyn Fn(&str) -> String) -> Result<()> {
    let (x, iq, whole) = (random(len, 1), complex(len / 10 * 10, 2), random(len / 147 * 147, 3));
    for taps in [16, 128, 1024] {
        let mut fir = Fir::new(&random(taps, 4))?;
        bench.time(&name(&format!("FIR of {taps}")), moving(8 * len), || fir.apply(&x))?;
    }
    let decimating = moving(9 * len).computing(2.0 * filter_operations(len / 10, 81));
    let mut fir = Fir::decimating(&random(81, 4), 10)?;
    bench.time(&name("FIR of 81, decimating by 10"), decimating, || fir.apply(&iq))?;
    let (mut tuner, mut previous) =
        (Oscillator::new(TONE, 1.0)?, Delay::new(1, Complex::new(1.0_f32, 0.0)));
    bench.time(&name("mixer, that FIR and discriminator"), decimating, || {
        let z = fir.apply(&(&iq * tuner.next_block::<f32>(iq.len())));
        (&z * previous.apply(&z).conj()).arg()
    })?;
    let mut resampler = Resampler::new(&random(160 * 32, 4), 160, 147)?;
    bench.time(&name("resampling by 160/147"), moving(8 * len), || resampler.apply(&whole))?;
    let mut iir = Iir::new(&butterworth::<f64>(8, Band::LowPass(0.05), 1.0)?)?;
    bench.time(&name("IIR of order 8"), moving(8 * len), || iir.apply(&x))
}

fn transforms(bench: &Bench, len: usize, name: &dyn Fn(&str) -> String) -> Result<()> {
    for points in [1024, 4096] {
        let (z, work) = (complex((len / points, points), 1), transforming(16 * len, len, points));
        bench.time(&name(&format!("FFTs of {points}")), work, || z.fft())?;
    }
    let (x, z, response) =
        (random((len / 4096, 4096), 1), complex((len / 4096, 4096), 2), complex(4096, 3));
    bench.time(&name("real FFTs of 4096"), transforming(8 * len, len / 2, 4096), || x.rfft())?;
    bench.time(&name("fast convolution of 4096"), transforming(16 * len, 2 * len, 4096), || {
        (z.fft() * &response).ifft()
    })
}
