//! vadd, vsma and a FIR from 4 to 2^24 elements: left on the device, and read each time.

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

/// Each statement's result is copied to the host: on the default device, and on `cpu` and `cuda` as its peers.
pub fn run_with_reads(bench: &Bench) -> vsip::Result<()> {
    let peers = [("cpu", Ok(Device::cpu())), ("cuda", Device::cuda(0))];
    for len in (2..=24).map(|power| 1_usize << power) {
        for name in ["vadd", "vsma", "fir"] {
            let case = format!("{name} {len}");
            if !bench.wants(&case) {
                continue;
            }
            bench.run(&case, Work::default(), reading(name, len)?)?;
            for (peer, device) in &peers {
                let Ok(device) = device else { continue };
                let mut statement = device.scope(|| reading(name, len))?;
                bench.peer(&case, peer, || statement().expect("the default device has run it"));
            }
        }
    }
    Ok(())
}

fn reading(name: &str, len: usize) -> vsip::Result<impl FnMut() -> vsip::Result<()>> {
    let given = |len, seed| Vector::from(plain(len, seed));
    let (b, c, mut fir) = (given(len, 1), given(len, 2), Fir::new(&given(TAPS, 3))?);
    let mut a = vec![0.0; len];
    Ok(move || match name {
        "vadd" => (&b + &c).copy_to_slice(&mut a),
        "vsma" => (&b * 3.4 + &c).copy_to_slice(&mut a),
        _ => fir.apply(&b).copy_to_slice(&mut a),
    })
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
