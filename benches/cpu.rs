//! Times the CPU backend beside its peers, and prints a Markdown table.
//!
//! `cargo bench --bench cpu -- GROUP...` runs only some groups. The FIR and FFT groups also run
//! `benches/peers/cpu_peers.py` with `$PYTHON` (default `python3`), which needs SciPy.
//!
//! Every runner makes a new result on each call, except `Zip` and the plain loops, which are given
//! one to overwrite.

mod common;

use std::hint::black_box;
use std::process::Command;

use common::{is_selected, random, seconds_per_call};
use ndarray::{Array1, Array2, Zip};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use vsip::prelude::*;
use vsip::signal::{Oscillator, Random};
use vsip::{Dimension, Element};

const SIZES: [(&str, usize); 2] = [("64K", 1 << 16), ("16M", 1 << 24)];

/// The runners of a case take turns, and each keeps its best round, so that a busy spell of the
/// machine falls on all alike.
const ROUNDS: usize = 3;

/// A name, and a measurement in seconds per call.
type Runner<'a> = (&'a str, Box<dyn FnMut() -> f64 + 'a>);

fn peer<'a, R>(name: &'a str, mut work: impl FnMut() -> R + 'a) -> Runner<'a> {
    (name, Box::new(move || seconds_per_call(|| drop(black_box(work())))))
}

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can start")
}

fn on_threads<'a, T: Element, D: Dimension>(
    name: &'a str,
    threads: usize,
    mut build: impl FnMut() -> Array<T, D> + Send + 'a,
) -> Runner<'a> {
    let pool = pool(threads);
    let measure = move || pool.install(|| seconds_per_call(|| build().eval().expect("it runs")));
    (name, Box::new(measure))
}

fn ours<'a, T: Element, D: Dimension>(
    build: impl FnMut() -> Array<T, D> + Send + 'a,
) -> Runner<'a> {
    on_threads("vsip", 1, build)
}

/// Prints a row for each runner, with its time as a multiple of the first one's.
fn compare<'a>(case: &str, runners: impl IntoIterator<Item = Runner<'a>>) {
    let mut runners: Vec<_> = runners.into_iter().map(|runner| (runner, f64::INFINITY)).collect();
    for _ in 0..ROUNDS {
        for ((_, measure), best) in &mut runners {
            *best = best.min(measure());
        }
    }
    for ((name, _), seconds) in &runners {
        println!("| {case} | {name} | {:.3} | {:.2} |", 1e6 * seconds, seconds / runners[0].1);
    }
}

/// The same elements for vsip, evaluated, and for ndarray.
fn twins<T: Element>(elements: Vec<T>) -> (Vector<T>, Array1<T>) {
    (Vector::from(elements.clone()).evaluated().expect("the input fits"), Array1::from(elements))
}

fn vectors(len: usize, seed: u64) -> (Vector<f32>, Array1<f32>) {
    twins(random(len, seed))
}

fn matrices(shape: (usize, usize), seed: u64) -> (Matrix<f32>, Array2<f32>) {
    let (ours, theirs) = vectors(shape.0 * shape.1, seed);
    (ours.reshape(shape), theirs.into_shape_with_order(shape).expect("the lengths agree"))
}

fn vsma() {
    for (size, len) in [("16", 16)].into_iter().chain(SIZES) {
        let ((b, nb), (c, nc)) = (vectors(len, 1), vectors(len, 2));
        let (mut zipped, mut looped) = (Array1::zeros(len), vec![0.0; len]);
        let (plain_b, plain_c) = (nb.to_vec(), nc.to_vec());
        let runners = [
            ours(|| &b * 3.4 + &c),
            peer("ndarray Zip", || {
                Zip::from(black_box(&mut zipped))
                    .and(&nb)
                    .and(&nc)
                    .for_each(|a, b, c| *a = b * 3.4 + c);
            }),
            peer("ndarray operators", || &nb * 3.4 + &nc),
            peer("plain loop", || {
                for (a, (b, c)) in
                    black_box(&mut looped).iter_mut().zip(plain_b.iter().zip(&plain_c))
                {
                    *a = b * 3.4 + c;
                }
            }),
        ];
        compare(&format!("vsma, {size}"), runners);
    }
}

/// Six products and six sums, on a number or a borrowed array of either library.
macro_rules! polynomial {
    ($x:expr) => {
        ((((($x * 0.7 + 1.1) * $x + 0.3) * $x + 2.5) * $x + 0.9) * $x + 1.7) * $x + 0.2
    };
}

fn polynomial() {
    for (size, len) in SIZES {
        let ((x, nx), mut zipped) = (vectors(len, 1), Array1::zeros(len));
        let runners = [
            ours(|| polynomial!(&x)),
            peer("ndarray operators", || polynomial!(&nx)),
            peer("ndarray Zip", || {
                Zip::from(black_box(&mut zipped)).and(&nx).for_each(|y, x| *y = polynomial!(x));
            }),
        ];
        compare(&format!("12-op polynomial, {size}"), runners);
    }
}

fn transcendental() {
    for (size, len) in SIZES {
        let [(x, nx), (y, ny), (z, nz)] = [1, 2, 3].map(|seed| vectors(len, seed));
        let mut zipped = Array1::zeros(len);
        let runners = [
            ours(|| x.sin() * y.exp() + &z),
            peer("ndarray Zip", || {
                let operands = Zip::from(black_box(&mut zipped)).and(&nx).and(&ny).and(&nz);
                operands.for_each(|a, x, y, z| *a = x.sin() * y.exp() + z);
            }),
            peer("ndarray operators", || nx.sin() * ny.exp() + &nz),
        ];
        compare(&format!("sin(x) * exp(y) + z, {size}"), runners);
    }
}

/// Seconds per call of a case of the Python script, or why there is no figure.
fn python_peer(case: &str, sizes: [usize; 2]) -> Result<f64, String> {
    let python = std::env::var("PYTHON").unwrap_or_else(|_| "python3".to_owned());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/cpu_peers.py");
    let output =
        Command::new(&python).args([script, case]).args(sizes.map(|n| n.to_string())).output();
    let output = output.map_err(|error| format!("{python} did not start: {error}"))?;
    let seconds = String::from_utf8_lossy(&output.stdout).trim().parse();
    seconds.map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())
}

fn filter(tap_count: usize, decimation: usize) -> Fir<f32> {
    Fir::decimating(&vectors(tap_count, 2).0, decimation).expect("there are taps")
}

fn fir() {
    let len = 1 << 20;
    let (x, samples) = (vectors(len, 1).0, random(len, 1));
    for (tap_count, decimation) in [(128, 1), (16, 1), (128, 4), (128, 10)] {
        let (mut fir, taps) = (filter(tap_count, decimation), random(tap_count, 2));
        let mut looped = vec![0.0_f32; len / decimation];
        let mut runners = vec![
            ours(|| fir.apply(&x)),
            peer("plain loop", || {
                let windows = samples.windows(tap_count).step_by(decimation);
                for (y, window) in black_box(&mut looped).iter_mut().zip(windows) {
                    *y = window.iter().rev().zip(&taps).map(|(sample, tap)| sample * tap).sum();
                }
            }),
        ];
        let numpy = move || python_peer("convolve", [len, tap_count]);
        match (decimation == 1).then(numpy) {
            Some(Ok(_)) => {
                runners.push(("numpy.convolve", Box::new(move || numpy().expect("it ran before"))))
            }
            Some(Err(reason)) => {
                eprintln!("no numpy.convolve; set PYTHON to a Python with NumPy: {reason}")
            }
            None => {}
        }
        compare(&format!("FIR, 1M, {tap_count} taps, decimation {decimation}"), runners);
    }
}

fn scaling<T: Element, D: Dimension>(
    case: &str,
    build: impl FnMut() -> Array<T, D> + Clone + Send,
) {
    compare(case, [on_threads("vsip, 2 threads", 2, build.clone()), ours(build)]);
}

fn threads() {
    let [x, y, z] = &[1, 2, 3].map(|seed| vectors(1 << 22, seed).0);
    let mut fir = filter(128, 1);
    scaling("sin(x) * exp(y) + z, 4M", || x.sin() * y.exp() + z);
    scaling("sum of atan2(y, x), 4M", || y.atan2(x).sum());
    scaling("abs(x) to the power y, 4M", || x.abs().pow(y));
    scaling("FIR, 4M, 128 taps", move || fir.apply(x));

    // Two busy or shared cores are not twice one, and this shows what the machine allows.
    let angles = &random(1 << 20, 1);
    let sines = move || {
        angles.par_chunks(1 << 14).map(|x| x.iter().map(|x| x.sin()).sum::<f32>()).sum::<f32>()
    };
    let runners = [("rayon, 2 threads", 2), ("rayon", 1)].map(|(name, threads)| {
        let pool = pool(threads);
        peer(name, move || pool.install(sines))
    });
    compare("plain loop of sines, 1M", runners);
}

fn reductions() {
    for (size, len) in SIZES {
        let ((b, nb), (c, nc)) = (vectors(len, 1), vectors(len, 2));
        compare(&format!("sum, {size}"), [ours(|| b.sum()), peer("ndarray", || nb.sum())]);
        let zipped = || Zip::from(&nb).and(&nc).fold(0.0, |sum, b, c| sum + (b - c) * (b - c));
        let runners = [ours(|| (&b - &c).square().sum()), peer("ndarray Zip", zipped)];
        compare(&format!("sum((b - c)^2), {size}"), runners);
        let looped = || nb.iter().enumerate().max_by(|x, y| x.1.total_cmp(y.1));
        compare(&format!("argmax, {size}"), [ours(|| b.argmax()), peer("plain loop", looped)]);
    }
    for shape in [(4096, 4096), (100_000, 100), (500_000, 16), (3_000_000, 2)] {
        let (m, nm) = matrices(shape, 1);
        for axis in [0, 1].map(Axis) {
            let runners = [ours(|| m.sum_axis(axis)), peer("ndarray", || nm.sum_axis(axis))];
            compare(&format!("sums along axis {} of {shape:?}", axis.0), runners);
        }
    }
    let (m, nm) = matrices((4096, 4096), 1);
    for axis in [0, 1].map(Axis) {
        let runners = [ours(|| m.t().sum_axis(axis)), peer("ndarray", || nm.t().sum_axis(axis))];
        compare(&format!("sums along axis {} of a transposed (4096, 4096)", axis.0), runners);
    }
}

fn layouts() {
    for side in [500, 4096] {
        let ((a, na), (b, nb)) = (matrices((side, side), 1), matrices((side, side), 2));
        let runners = [ours(|| &a + b.t()), peer("ndarray operators", || &na + &nb.t())];
        compare(&format!("a + b.t(), {side} x {side}"), runners);
    }
    let ((m, nm), (row, nrow)) = (matrices((1 << 18, 3), 1), vectors(3, 2));
    compare("256K x 3 plus a row", [ours(|| &m + &row), peer("ndarray operators", || &nm + &nrow)]);

    let len = 1 << 20;
    let (x, nx) = vectors(len, 1);
    let padded = || {
        let mut padded = Array1::zeros(len + 200);
        padded.slice_mut(s![100..100 + len]).assign(&nx);
        padded * 2.0
    };
    let runners = [
        ours(|| x.pad(Axis(0), (100, 100), Pad::Constant(0.0)) * 2.0),
        on_threads("vsip, mirrored", 1, || x.pad(Axis(0), (100, 100), Pad::Mirror) * 2.0),
        peer("ndarray", padded),
    ];
    compare("pad and scale, 1M", runners);

    let place = |x: f32| (x.abs() * (len - 1) as f32) as u32;
    let (places, nplaces) = twins(random(len, 2).into_iter().map(place).collect());
    let looped = || nplaces.mapv(|place| nx[place as usize]);
    compare("random gather, 1M", [ours(|| x.gather(Axis(0), &places)), peer("ndarray", looped)]);
}

fn complex() {
    for (size, len) in SIZES {
        let [(x, nx), (y, ny)] = [1, 2].map(|seed| {
            twins(random(2 * len, seed).chunks(2).map(|z| Complex::new(z[0], z[1])).collect())
        });
        let mut zipped = Array1::zeros(len);
        let runners = [
            ours(|| &x * &y),
            peer("ndarray Zip", || {
                Zip::from(black_box(&mut zipped)).and(&nx).and(&ny).for_each(|a, x, y| *a = x * y);
            }),
        ];
        compare(&format!("complex product, {size}"), runners);
    }
}

fn fft() {
    let points = 1 << 22;
    let x = vectors(2 * points, 1).0.as_complex().evaluated().expect("the input fits");
    let host = x.to_vec().expect("it is stored");
    for len in [256, 1000, 4096, 65_536] {
        let rows = x.slice(s![..points / len * len]).reshape((points / len, len));
        let plan = rustfft::FftPlanner::new().plan_fft_forward(len);
        let [mut spectra, mut copies] = [(); 2].map(|()| vec![Complex::ZERO; rows.len()]);
        let scratch_len = plan.get_immutable_scratch_len().max(plan.get_inplace_scratch_len());
        let [mut scratch, mut more_scratch] = [(); 2].map(|()| vec![Complex::ZERO; scratch_len]);
        let runners = [
            ours(|| rows.fft()),
            peer("rustfft, out of place", || {
                plan.process_immutable_with_scratch(
                    &host[..spectra.len()],
                    &mut spectra,
                    &mut scratch,
                );
            }),
            peer("rustfft, on a copy of each row", || {
                for (copy, row) in copies.chunks_exact_mut(len).zip(host.chunks_exact(len)) {
                    copy.copy_from_slice(row);
                    plan.process_with_scratch(copy, &mut more_scratch);
                }
            }),
        ];
        compare(&format!("FFT, {} x {len}", points / len), runners);
    }

    let (rows, h) = (x.reshape((points / 4096, 4096)), x.slice(s![..4096]));
    let mut runners = vec![ours(|| (rows.fft() * &h).ifft())];
    let scipy = || python_peer("fast-convolution", [points / 4096, 4096]);
    match scipy() {
        Ok(first) => runners.push(("scipy.fft", Box::new(move || scipy().unwrap_or(first)))),
        Err(why) => eprintln!("scipy.fft was not timed: {why}"),
    }
    compare(&format!("(x.fft() * &h).ifft(), {} x 4096", points / 4096), runners);
}

fn signals() {
    let (len, frequency) = (1 << 20, 310e3 / 2.4e6);
    let z = vectors(2 * len, 1).0.as_complex().evaluated().expect("the input fits");
    let (host, mut mixed) = (z.to_vec().expect("it is stored"), vec![Complex::ZERO; len]);
    let mut oscillator = Oscillator::new(frequency, 1.0).expect("the frequency is valid");
    let plain = peer("plain loop", || {
        for (n, (y, z)) in black_box(&mut mixed).iter_mut().zip(&host).enumerate() {
            *y = z * Complex::cis(std::f32::consts::TAU * (n as f64 * frequency).fract() as f32);
        }
    });
    compare("mix with an oscillator, 1M", [ours(|| &z * oscillator.next_block::<f32>(len)), plain]);

    let mut noise = Random::new(1);
    let runners =
        [ours(|| noise.uniform::<f32, _>(len)), peer("rand's SmallRng", || random(len, 1))];
    compare("uniform noise, 1M", runners);

    let ((table, host_table), (unit, host_unit)) = (vectors(4096, 2), vectors(len, 3));
    let plain = peer("plain loop", || {
        host_unit.mapv(|u| {
            let position = u.abs() * 4094.0;
            let (lower, upper) = (host_table[position as usize], host_table[position as usize + 1]);
            lower + position.fract() * (upper - lower)
        })
    });
    compare("interpolate in 4096, 1M", [ours(|| table.interpolate(&(unit.abs() * 4094.0))), plain]);
}

fn main() {
    Device::cpu().make_default();
    println!("| Case | Runner | Microseconds | Time over the first runner's |\n|---|---|--:|--:|");
    let groups: [(&str, fn()); 10] = [
        ("vsma", vsma),
        ("polynomial", polynomial),
        ("transcendental", transcendental),
        ("fir", fir),
        ("threads", threads),
        ("reductions", reductions),
        ("layouts", layouts),
        ("complex", complex),
        ("fft", fft),
        ("signals", signals),
    ];
    groups.into_iter().filter(|(name, _)| is_selected(name)).for_each(|(_, group)| group());
}
