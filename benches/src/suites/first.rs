//! The time from an open GPU to the first values on the host, with an empty cache folder and then a warm one.

use std::process::Command;

use vsip::Result;
use vsip::prelude::*;

use super::succeed;
use crate::bench::{Bench, Cost};
use crate::data::plain;
use crate::limits::Work;
use crate::stopwatch::seconds_once;

type Case = fn(&Vector<f32>, &Vector<f32>) -> Result<Vec<f32>>;

const CASES: [(&str, Case); 7] = [
    ("vsma", |b, c| (b * 3.4 + c).to_vec()),
    ("sin(b) * exp(c)", |b, c| (b.sin() * c.exp()).to_vec()),
    ("sum((b - c)²)", |b, c| (b - c).square().sum().to_vec()),
    ("FIR", |b, c| Fir::new(&c.slice(s![..16]))?.apply(b).to_vec()),
    ("FFT of 1024", |b, _| b.fft().re().to_vec()),
    ("FFT, product, inverse FFT of 4096", |b, c| chain(b, c, 4096)),
    ("the same of 16384", |b, c| chain(b, c, 16_384)),
];

fn chain(b: &Vector<f32>, c: &Vector<f32>, len: usize) -> Result<Vec<f32>> {
    let h = c.pad(Axis(0), (0, len - c.len()), Pad::Mirror);
    (b.fft_axis(Axis(0), len) * h).ifft().re().to_vec()
}

pub fn run(bench: &Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let wanted = Vec::from_iter(CASES.iter().filter(|case| !bench.is_cpu() && bench.wants(case.0)));
    for &&(name, case) in &wanted {
        if wanted.len() > 1 {
            // In a process of its own, each pays for the first use of the compiler.
            let mut alone = Command::new(std::env::current_exe()?);
            print!("{}", succeed(alone.arg(format!("first:{name}")))?);
            continue;
        }
        let seconds = || {
            Device::builder("cuda").cache_dir(Some(folder.path().into())).open()?.scope(|| {
                let [b, c] = [1, 2].map(|seed| Vector::from(plain(1024, seed)));
                vsip::eval(&[&b, &c])?;
                seconds_once(|| case(&b, &c))
            })
        };
        let (compiled, cached) = (seconds()?, seconds()?);
        let note = format!("{:.1} ms from the disk cache", 1e3 * cached);
        bench.record(name, Work::default(), Cost::seconds(compiled), &note);
    }
    Ok(())
}
