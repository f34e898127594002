//! The CPU backend beside ndarray, rustfft and plain loops.
//!
//! Every runner makes a new result on each call, except `Zip` and the plain loops, which are given
//! one to overwrite.

use std::hint::black_box;

use ndarray::{Array1, Array2, Zip};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use vsip::prelude::*;
use vsip::{Element, Result};

use crate::bench::{Bench, Cost};
use crate::data::{complex, plain, random};
use crate::limits::{Work, fft_operations, filter_operations, moving};
use crate::stopwatch::seconds_per_call;

pub fn run(bench: &Bench) -> Result<()> {
    if !bench.is_cpu() {
        return Ok(());
    }
    vsma(bench, "16 elements", 16)?;
    for (size, len) in [("64K", bench.scale << 16), ("16M", bench.scale << 24)] {
        vsma(bench, size, len)?;
        formulas(bench, size, len)?;
    }
    layouts(bench)?;
    signals(bench)?;
    threads(bench)
}

/// The same elements for vsip, evaluated, and for ndarray.
fn twins<T: Element>(elements: Vec<T>) -> (Vector<T>, Array1<T>) {
    (Vector::from(elements.clone()).evaluated().expect("the input fits"), Array1::from(elements))
}

fn matrices(shape: (usize, usize), seed: u64) -> (Matrix<f32>, Array2<f32>) {
    let (ours, theirs) = twins(plain(shape.0 * shape.1, seed));
    (ours.reshape(shape), theirs.into_shape_with_order(shape).expect("the lengths agree"))
}

fn vsma(bench: &Bench, size: &str, len: usize) -> Result<()> {
    let [(b, nb), (c, nc)] = [1, 2].map(|seed| twins(plain(len, seed)));
    let (case, mut zipped) = (&format!("vsma, {size}"), Array1::zeros(len));
    bench.time(case, moving(12 * len), || &b * 3.4 + &c)?;
    bench.peer(case, "ndarray's operators", || &nb * 3.4 + &nc);
    bench.peer(case, "Zip", || {
        Zip::from(black_box(&mut zipped)).and(&nb).and(&nc).for_each(|a, b, c| *a = b * 3.4 + c);
    });
    Ok(())
}

/// Six products and six sums, on a number or a borrowed array of either library.
macro_rules! polynomial {
    ($x:expr) => {
        ((((($x * 0.7 + 1.1) * $x + 0.3) * $x + 2.5) * $x + 0.9) * $x + 1.7) * $x + 0.2
    };
}

fn formulas(bench: &Bench, size: &str, len: usize) -> Result<()> {
    let [(x, nx), (y, ny), (z, nz)] = [1, 2, 3].map(|seed| twins(plain(len, seed)));
    let (case, mut zipped) = (&format!("12-op polynomial, {size}"), Array1::zeros(len));
    bench.time(case, moving(8 * len).computing(12.0 * len as f64), || polynomial!(&x))?;
    bench.peer(case, "ndarray's operators", || polynomial!(&nx));
    bench.peer(case, "Zip", || {
        Zip::from(black_box(&mut zipped)).and(&nx).for_each(|y, x| *y = polynomial!(x))
    });

    let case = &format!("sin(x) * exp(y) + z, {size}");
    bench.time(case, moving(16 * len), || x.sin() * y.exp() + &z)?;
    bench.peer(case, "Zip", || {
        let operands = Zip::from(black_box(&mut zipped)).and(&nx).and(&ny).and(&nz);
        operands.for_each(|a, x, y, z| *a = x.sin() * y.exp() + z);
    });

    let case = &format!("sum((x - y)²), {size}");
    bench.time(case, moving(8 * len), || (&x - &y).square().sum())?;
    bench.peer(case, "Zip", || {
        Zip::from(&nx).and(&ny).fold(0.0, |sum, x, y| sum + (x - y) * (x - y))
    });
    Ok(())
}

fn layouts(bench: &Bench) -> Result<()> {
    let rows = 4096 * bench.scale;
    let ((a, na), (b, nb)) = (matrices((rows, 4096), 1), matrices((4096, rows), 2));
    let case = "a + b.t(), 4096 × 4096";
    bench.time(case, moving(12 * a.len()), || &a + b.t())?;
    bench.peer(case, "ndarray's operators", || &na + &nb.t());
    for axis in [0, 1].map(Axis) {
        let case = &format!("sums along axis {} of a.t()", axis.0);
        bench.time(case, moving(4 * a.len()), || a.t().sum_axis(axis))?;
        bench.peer(case, "ndarray", || na.t().sum_axis(axis));
    }

    let (len, case) = (bench.scale << 20, "random gather, 1M");
    let (x, nx) = twins(plain(len, 1));
    let place = |x: f32| (f64::from(x.abs()) * (len - 1) as f64) as u32;
    let (places, nplaces) = twins(plain(len, 2).into_iter().map(place).collect());
    bench.time(case, moving(12 * len), || x.gather(Axis(0), &places))?;
    bench.peer(case, "ndarray", || nplaces.mapv(|place| nx[place as usize]));
    Ok(())
}

fn signals(bench: &Bench) -> Result<()> {
    let (len, case) = (bench.scale << 20, "FIR, 128 taps, 1M");
    let ((x, samples), taps) = (twins(plain(len, 1)), plain(128, 2));
    let (mut fir, mut looped) = (Fir::new(&Vector::from(taps.clone()))?, vec![0.0_f32; len]);
    bench.time(case, moving(8 * len).computing(filter_operations(len, 128)), || fir.apply(&x))?;
    let samples = samples.to_vec();
    bench.peer(case, "plain loop", || {
        for (y, window) in black_box(&mut looped).iter_mut().zip(samples.windows(taps.len())) {
            *y = window.iter().rev().zip(&taps).map(|(sample, tap)| sample * tap).sum();
        }
    });

    for len in [256, 1000, 4096, 65_536] {
        let (x, case) =
            (complex(((bench.scale << 22) / len, len), 1), &format!("FFT, 4M in rows of {len}"));
        bench
            .time(case, moving(16 * x.len()).computing(fft_operations(x.len(), len)), || x.fft())?;
        let (plan, host) = (rustfft::FftPlanner::new().plan_fft_forward(len), x.to_vec()?);
        let scratch_len = plan.get_immutable_scratch_len().max(plan.get_inplace_scratch_len());
        let [mut spectra, mut scratch] = [x.len(), scratch_len].map(|len| vec![Complex::ZERO; len]);
        bench.peer(case, "rustfft", || {
            plan.process_immutable_with_scratch(&host, &mut spectra, &mut scratch)
        });
        bench.peer(case, "rustfft in place", || {
            for (copy, row) in spectra.chunks_exact_mut(len).zip(host.chunks_exact(len)) {
                copy.copy_from_slice(row);
                plan.process_with_scratch(copy, &mut scratch);
            }
        });
    }
    Ok(())
}

/// Two busy or shared cores are not twice one, and the plain loop shows what the machine allows.
fn threads(bench: &Bench) -> Result<()> {
    let [x, y, z] = &[1, 2, 3].map(|seed| random(bench.scale << 22, seed));
    let (mut fir, angles) = (Fir::new(&random(128, 2))?, plain(bench.scale << 20, 1));
    let compare = |case: &str, work: &mut (dyn FnMut() -> Result<()> + Send)| {
        let case = format!("two threads: {case}");
        if bench.wants(&case) {
            let [one, two] = [1, 2].map(|threads| {
                let pool = ThreadPoolBuilder::new().num_threads(threads).build();
                pool.expect("threads can start")
                    .install(|| seconds_per_call(|| work().expect("it runs")))
            });
            bench.record(
                &case,
                Work::default(),
                Cost::seconds(two),
                &format!("{:.1} times one", one / two),
            );
        }
    };
    compare("sin(x) * exp(y) + z, 4M", &mut || (x.sin() * y.exp() + z).eval());
    compare("abs(x) to the power y, 4M", &mut || x.abs().pow(y).eval());
    compare("FIR, 128 taps, 4M", &mut || fir.apply(x).eval());
    compare("a plain rayon loop of sines, 1M", &mut || {
        black_box(
            angles.par_chunks(1 << 14).map(|x| x.iter().map(|x| x.sin()).sum::<f32>()).sum::<f32>(),
        );
        Ok(())
    });
    Ok(())
}
