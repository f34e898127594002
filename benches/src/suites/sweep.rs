//! vadd, vsma and a FIR from 4 to 2^24 elements.

use std::hint::black_box;

use vsip::prelude::*;

use crate::bench::Bench;
use crate::data::{plain, random};
use crate::limits::Work;

const TAPS: usize = 16;

pub fn run(bench: &Bench) -> vsip::Result<()> {
    for len in (2..=24).step_by(2).map(|power| 1_usize << power) {
        let [vadd, vsma, fir] = &["vadd", "vsma", "fir"].map(|case| format!("{case} {len}"));
        let (b, c, mut ours) = (random(len, 1), random(len, 2), Fir::new(&random(TAPS, 3))?);
        bench.time(vadd, Work::default(), || &b + &c)?;
        bench.time(vsma, Work::default(), || &b * 3.4 + &c)?;
        bench.time(fir, Work::default(), || ours.apply(&b))?;
        if bench.is_cpu() {
            let (b, c, taps, mut a) =
                (plain(len + TAPS - 1, 1), plain(len, 2), plain(TAPS, 3), vec![0.0; len]);
            bench.peer(vadd, "plain loop", || map(black_box(&mut a), &b, &c, |b, c| b + c));
            bench.peer(vsma, "plain loop", || map(black_box(&mut a), &b, &c, |b, c| b * 3.4 + c));
            bench.peer(fir, "plain loop", || filter(black_box(&mut a), &b, &taps));
        }
    }
    Ok(())
}

fn map(a: &mut [f32], b: &[f32], c: &[f32], formula: impl Fn(f32, f32) -> f32) {
    for (a, (&b, &c)) in a.iter_mut().zip(b.iter().zip(c)) {
        *a = formula(b, c);
    }
}

fn filter(outputs: &mut [f32], samples: &[f32], taps: &[f32]) {
    for (output, window) in outputs.iter_mut().zip(samples.windows(taps.len())) {
        *output = window.iter().rev().zip(taps).map(|(sample, tap)| sample * tap).sum();
    }
}
