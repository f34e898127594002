//! Times the CUDA backend beside a copy: `cargo bench --bench gpu [GROUP...]`.
//!
//! The groups are `map`, `reduce`, `fir`, `fft`, `launch`, `compile` and `transfer`. Bandwidth counts
//! each input and output once. `peers/gpu_peers.py` times other libraries on the same cases.

mod common;

use std::time::Instant;

use common::{is_selected, random, random_vector, seconds_per_call};
use vsip::prelude::*;
use vsip::signal::{Oscillator, Random};
use vsip::{AnyArray, Result};

const LARGE: usize = 1 << 27;
const SIGNAL: usize = 1 << 24;
const POINTS: usize = 1 << 25;
const ROWS: usize = 8192;

fn main() -> Result<()> {
    let device = Device::cuda(0)?;
    device.make_default();
    println!("{device}");
    // This goes first, so that its first case is the first kernel of the process.
    if is_selected("compile") {
        first_results()?;
    }
    let (b, c) = (random_vector(LARGE, 1), random_vector(LARGE, 2));
    let table = Table::new(&b);
    if is_selected("map") {
        maps(&table, &b, &c)?;
    }
    if is_selected("reduce") {
        reductions(&table, &b, &c)?;
    }
    if is_selected("fir") {
        filters(&table, &b)?;
    }
    if is_selected("fft") {
        transforms(&table, &b, &c)?;
    }
    if is_selected("launch") {
        launches();
    }
    if is_selected("transfer") {
        transfers()?;
    }
    Ok(())
}

/// Prints each case with its share of a copy's bandwidth.
struct Table {
    copy_bytes_per_second: f64,
}

impl Table {
    fn new(x: &Vector<f32>) -> Self {
        // Arrays share their data, so the cheapest way to move it is to flip its sign.
        let seconds = seconds_per_evaluation(|| -x);
        let table = Self { copy_bytes_per_second: (8 * x.len()) as f64 / seconds };
        table.print("copy, 2^27", 8 * x.len(), seconds);
        table
    }

    fn time<A: AnyArray>(&self, name: &str, bytes: usize, build: impl FnMut() -> A) {
        self.print(name, bytes, seconds_per_evaluation(build));
    }

    fn print(&self, name: &str, bytes: usize, seconds: f64) {
        let rate = bytes as f64 / seconds;
        let share = 100.0 * rate / self.copy_bytes_per_second;
        println!("{name:<44}{:9.1} us{:7.0} GB/s{share:7.1}% of copy", seconds * 1e6, rate / 1e9);
    }
}

fn seconds_per_evaluation<A: AnyArray>(mut build: impl FnMut() -> A) -> f64 {
    seconds_per_call(|| vsip::eval(&[&build()]).expect("the case evaluates"))
}

fn maps(table: &Table, b: &Vector<f32>, c: &Vector<f32>) -> Result<()> {
    table.time("vadd, 2^27", 12 * LARGE, || b + c);
    table.time("vsma, 2^27", 12 * LARGE, || b * 3.4 + c);
    table.time("x[1..] - x[..-1], 2^27", 8 * LARGE, || b.slice(s![1..]) - b.slice(s![..-1]));
    table.time("sin(b) * exp(c), 2^27", 12 * LARGE, || b.sin() * c.exp());

    let square = |x: &Vector<f32>| x.slice(s![..ROWS * ROWS]).reshape((ROWS, ROWS));
    let (m, n, cells) = (square(b), square(c), ROWS * ROWS);
    table.time("a + b.t(), 8192 x 8192", 12 * cells, || &m + n.t());
    table.time("a * row, 8192 x 8192", 8 * cells, || &m * n.row(0));
    table.time("mirror pad by 3, 8192 x 8192", 8 * cells, || {
        m.pad(Axis(0), (3, 3), Pad::Mirror).pad(Axis(1), (3, 3), Pad::Mirror)
    });

    let bytes = (b.abs() * 256.0).cast::<u8>().evaluated()?;
    table.time("u8 to f32, 2^27", 5 * LARGE, || bytes.cast::<f32>() - 127.5);
    let lookup = c.slice(s![..256]);
    table.time("gather from 256 by u8, 2^27", 5 * LARGE, || lookup.gather(Axis(0), &bytes));
    table.time("interpolate in 256, 2^27", 8 * LARGE, || lookup.interpolate(&(b.abs() * 255.0)));

    let mut random = Random::new(1);
    table.time("uniform noise, 2^27", 4 * LARGE, || random.uniform::<f32, _>(LARGE));
    table.time("normal noise, 2^27", 4 * LARGE, || random.normal::<f32, _>(LARGE));

    let (z, mut oscillator) = (b.as_complex().evaluated()?, Oscillator::new(310e3, 2.4e6)?);
    table.time("mix with an oscillator, 2^26", 8 * LARGE, || {
        &z * oscillator.next_block::<f32>(z.len())
    });
    Ok(())
}

fn reductions(table: &Table, b: &Vector<f32>, c: &Vector<f32>) -> Result<()> {
    table.time("sum((b - c)^2), 2^27", 8 * LARGE, || (b - c).square().sum());
    let m = b.reshape((ROWS, LARGE / ROWS));
    table.time("row sums, 8192 x 16384", 4 * LARGE, || m.sum_axis(Axis(1)));
    table.time("column sums, 8192 x 16384", 4 * LARGE, || m.sum_axis(Axis(0)));
    table.time("row sums of the transpose", 4 * LARGE, || m.t().sum_axis(Axis(1)));
    let pairs = b.reshape((LARGE / 2, 2));
    table.time("row sums, 2^26 x 2", 6 * LARGE, || pairs.sum_axis(Axis(1)));
    table.time("column sums, 2^26 x 2", 4 * LARGE, || pairs.sum_axis(Axis(0)));
    table.time("argmax, 2^27", 4 * LARGE, || b.argmax());
    table.time("variance, 2^27", 4 * LARGE, || b.variance(0));

    let bytes = |x: &Vector<f32>| (x.abs() * 256.0).cast::<u8>().evaluated();
    let (p, q) = (bytes(b)?, bytes(c)?);
    table.time("sum of absolute differences, 2^27 u8", 2 * LARGE, || p.sad(&q));
    Ok(())
}

fn filters(table: &Table, data: &Vector<f32>) -> Result<()> {
    let x = data.slice(s![..SIGNAL]);
    for taps in [16, 128] {
        let mut fir = Fir::new(&random_vector(taps, 3))?;
        table.time(&format!("FIR, 2^24, {taps} taps"), 8 * SIGNAL, || fir.apply(&x));
    }

    let (channels, mut fir) = (x.reshape((SIGNAL / 64, 64)), Fir::new(&random_vector(16, 3))?);
    table.time("FIR, 2^18 channels of 64, 16 taps", 8 * SIGNAL, || fir.apply(&channels));

    let part = |start: usize| data.slice(s![start..start + SIGNAL]);
    let iq = part(0).complex(part(SIGNAL)).evaluated()?;
    for (taps, decimation) in [(81, 10), (400, 50)] {
        let mut fir = Fir::decimating(&random_vector(taps, 3), decimation)?;
        let name = format!("FIR, 2^24 complex, {taps} taps, every {decimation}th");
        table.time(&name, 8 * (SIGNAL + SIGNAL / decimation), || fir.apply(&iq));
    }
    Ok(())
}

fn transforms(table: &Table, b: &Vector<f32>, c: &Vector<f32>) -> Result<()> {
    let points = b.slice(s![..POINTS]).complex(c.slice(s![..POINTS])).evaluated()?;
    let rows_of = |len: usize| points.slice(s![..POINTS / len * len]).reshape((POINTS / len, len));
    let x = rows_of(POINTS / ROWS);
    let (h, w) = (x.row(0), x.row(1).re().evaluated()?);
    table.time("ifft(fft(x) * h), 8192 x 4096", 16 * POINTS, || (x.fft() * &h).ifft());
    table.time("log10(abs(fft(x * w))), 8192 x 4096", 12 * POINTS, || {
        (&x * &w).fft().norm().log10()
    });
    // The last two go to cuFFT.
    for len in [16, 256, 1000, 1024, 4096, 8192, 9000, 16_384, 1009, 65_536] {
        let x = rows_of(len);
        table.time(&format!("fft, 2^25 in rows of {len}"), 16 * x.len(), || x.fft());
    }
    let columns = points.reshape((128, POINTS / 128));
    table.time("fft, 2^25 in columns of 128", 16 * POINTS, || columns.fft_axis(Axis(0), None));
    let real = x.re().evaluated()?;
    table.time("rfft, 8192 x 4096", 8 * POINTS, || real.rfft());
    let double = x.cast::<Complex<f64>>().evaluated()?;
    table.time("fft, 8192 x 4096 f64", 32 * POINTS, || double.fft());
    Ok(())
}

fn launches() {
    let (b, c) = (random_vector(16, 1), random_vector(16, 2));
    let seconds = seconds_per_call(|| (&b * 3.4 + &c).eval().expect("the case evaluates"));
    println!("{:<44}{:9.2} us", "vsma, 16, built and evaluated", seconds * 1e6);
}

/// Each case runs on a newly opened device, with an empty cache folder and then with a warm one.
fn first_results() -> Result<()> {
    type Case = fn(&Vector<f32>, &Vector<f32>) -> Result<Vec<f32>>;
    let cases: [(&str, Case); 6] = [
        ("vsma", |b, c| (b * 3.4 + c).to_vec()),
        ("sin(b) * exp(c)", |b, c| (b.sin() * c.exp()).to_vec()),
        ("sum((b - c)^2)", |b, c| (b - c).square().sum().to_vec()),
        ("FIR", |b, c| Fir::new(&c.slice(s![..16]))?.apply(b).to_vec()),
        ("fft, 1024", |b, _| b.fft().re().to_vec()),
        ("ifft(fft(x) * h), 4096", |b, c| {
            let h = c.pad(Axis(0), (0, 3072), Pad::Mirror);
            (b.fft_axis(Axis(0), 4096) * h).ifft().re().to_vec()
        }),
    ];
    let folder = tempfile::tempdir()?;
    for (name, case) in cases {
        let milliseconds = || -> Result<f64> {
            let device = Device::builder("cuda").cache_dir(Some(folder.path().into())).open()?;
            device.scope(|| {
                let (b, c) = (random_vector(1024, 1), random_vector(1024, 2));
                let start = Instant::now();
                case(&b, &c)?;
                Ok(start.elapsed().as_secs_f64() * 1e3)
            })
        };
        let (compiled, cached) = (milliseconds()?, milliseconds()?);
        let name = format!("first result of {name}");
        println!("{name:<44}{compiled:9.1} ms{cached:7.2} ms from the disk cache");
    }
    Ok(())
}

fn transfers() -> Result<()> {
    let print = |name: &str, seconds: f64| {
        let rate = (4 * SIGNAL) as f64 / seconds;
        println!("{name:<44}{:9.1} us{:7.1} GB/s", seconds * 1e6, rate / 1e9);
    };
    let device = Device::default();
    let mut uploads = Vec::new();
    for seed in 0..7 {
        let x = Vector::from(random(SIGNAL, seed));
        let start = Instant::now();
        x.eval()?;
        device.synchronize()?;
        uploads.push(start.elapsed().as_secs_f64());
    }
    uploads.sort_by(f64::total_cmp);
    print("upload, 2^24", uploads[uploads.len() / 2]);

    let (x, mut host) = (random_vector(SIGNAL, 1), random(SIGNAL, 2));
    let download = || x.copy_to_slice(&mut host).expect("the lengths match");
    print("download into a slice, 2^24", seconds_per_call(download));
    Ok(())
}
