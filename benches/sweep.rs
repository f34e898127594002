//! Times vadd, vsma and a FIR from 4 to 2^24 elements on the default device, and prints CSV.
//!
//! On one CPU thread it also times the plain loops. `benches/plot_sweep.py` draws the result.

mod common;

use std::hint::black_box;

use common::{random, random_vector, seconds_per_call};
use vsip::prelude::*;

const TAPS: usize = 16;

fn main() -> vsip::Result<()> {
    let device = Device::try_default()?;
    let threads = rayon::current_num_threads();
    let runner = &match device.is_cpu() {
        true => format!("vsip CPU ({threads} thread{})", if threads == 1 { "" } else { "s" }),
        false => "vsip GPU".to_owned(),
    };
    println!("case,runner,elements,microseconds");
    for len in (2..=24).step_by(2).map(|power| 1_usize << power) {
        let report = |case: &str, runner: &str, work: &mut dyn FnMut()| {
            println!("{case},{runner},{len},{:.4}", 1e6 * seconds_per_call(work));
        };
        let (b, c) = (random_vector(len, 1), random_vector(len, 2));
        let mut fir = Fir::new(&random_vector(TAPS, 3))?;
        report("vadd", runner, &mut || (&b + &c).eval().expect("vadd runs"));
        report("vsma", runner, &mut || (&b * 3.4 + &c).eval().expect("vsma runs"));
        report("fir", runner, &mut || fir.apply(&b).eval().expect("the filter runs"));

        if device.is_cpu() && threads == 1 {
            let (b, c, mut a) = (random(len + TAPS - 1, 1), random(len, 2), vec![0.0; len]);
            let taps = random(TAPS, 3);
            report("vadd", "plain loop", &mut || map(black_box(&mut a), &b, &c, |b, c| b + c));
            report("vsma", "plain loop", &mut || {
                map(black_box(&mut a), &b, &c, |b, c| b * 3.4 + c)
            });
            report("fir", "plain loop", &mut || filter(black_box(&mut a), &b, &taps));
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
