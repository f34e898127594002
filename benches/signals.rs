//! Times the signal set on the default device: `cargo bench --bench signals [GROUP...]`.
//!
//! The groups are `fir`, `resample`, `iir`, `convolve`, `views`, `spectra`, `histogram`, `scan`, `sort` and
//! `find`. On the CPU every case has an eighth of the samples. `peers/signal_peers.py` times the same cases.

mod common;

use common::{is_selected, random_vector, seconds_per_call};
use vsip::prelude::*;
use vsip::signal::{Band, Iir, Method, Resampler, Stft, Window, butterworth, channelize, hilbert};
use vsip::{AnyArray, Result};

const FRAME: (usize, usize) = (1080, 1920);
const VALID: &str = "the sizes are valid";

/// Random data, and the sizes that suit the device.
struct Cases {
    /// How many times smaller the cases are than on a GPU.
    shrink: usize,
    x: Vector<f32>,
    z: Vector<Complex<f32>>,
}

fn main() -> Result<()> {
    let device = Device::try_default()?;
    let shrink = if device.is_cpu() { 8 } else { 1 };
    let len = (1_usize << 24) / shrink;
    println!("{device}, signals of 2^{} samples", len.ilog2());
    let z = random_vector(2 * len, 2).as_complex().evaluated()?;
    let cases = Cases { shrink, x: random_vector(len, 1), z };
    type Group = fn(&Cases) -> Result<()>;
    let groups: [(&str, Group); 10] = [
        ("fir", Cases::fir),
        ("resample", Cases::resample),
        ("iir", Cases::iir),
        ("convolve", Cases::convolve),
        ("views", Cases::views),
        ("spectra", Cases::spectra),
        ("histogram", Cases::histogram),
        ("scan", Cases::scan),
        ("sort", Cases::sort),
        ("find", Cases::find),
    ];
    groups.iter().filter(|group| is_selected(group.0)).try_for_each(|group| group.1(&cases))
}

fn time<A: AnyArray>(name: &str, mut build: impl FnMut() -> A) {
    let seconds = seconds_per_call(|| vsip::eval(&[&build()]).expect("the case evaluates"));
    println!("{name:<52}{:11.1} us", seconds * 1e6);
}

impl Cases {
    fn rows_of(&self, len: usize) -> Matrix<f32> {
        let rows = self.x.len() / len;
        self.x.slice(s![..rows * len]).reshape((rows, len))
    }

    fn images(&self, count: usize, (rows, columns): (usize, usize)) -> Tensor<f32> {
        let count = count / self.shrink;
        random_vector(count * rows * columns, 5).reshape((count, rows, columns))
    }

    fn fir(&self) -> Result<()> {
        for taps in [128, 256, 1024, 4096] {
            for method in [Method::Direct, Method::OverlapSave] {
                let mut fir = Fir::with_method(&random_vector(taps, 3), 1, method)?;
                time(&format!("FIR, {taps} taps, {method:?}"), || fir.apply(&self.x));
            }
        }
        let mut fir = Fir::new(&random_vector(1024, 3))?;
        time("FIR, 1024 taps", || fir.apply(&self.x));
        fir.reset();
        time("FIR, 1024 taps, complex samples", || fir.apply(&self.z));
        Ok(())
    }

    fn resample(&self) -> Result<()> {
        for (up, down, depth) in [(2, 1, 16), (3, 2, 32), (160, 147, 32), (147, 800, 96)] {
            let mut resampler = Resampler::new(&random_vector(up * depth, 3), up, down)?;
            time(&format!("resample {up}/{down}, {depth} taps a branch"), || {
                resampler.apply(&self.x)
            });
        }
        let mut resampler = Resampler::new(&random_vector(147 * 96, 3), 147, 800)?;
        let block = random_vector(6554, 4);
        time("resample 147/800, a block of 6554", || resampler.apply(&block));
        Ok(())
    }

    fn iir(&self) -> Result<()> {
        let filter = |order: usize| Iir::new(&butterworth::<f64>(order, Band::LowPass(0.05), 1.0)?);
        for order in [2, 8] {
            let mut iir = filter(order)?;
            time(&format!("IIR, order {order}"), || iir.apply(&self.x));
        }
        for len in [16_384, 64] {
            let (mut iir, channels) = (filter(8)?, self.rows_of(len));
            time(&format!("IIR, order 8, channels of {len}"), || iir.apply(&channels));
        }
        let (mut iir, block) = (filter(1)?, random_vector(6554, 4));
        time("IIR, order 1, a block of 6554", || iir.apply(&block));
        Ok(())
    }

    fn convolve(&self) -> Result<()> {
        let taps = random_vector(31, 3);
        time("convolve, 31 taps, same", || self.x.convolve(&taps, Mode::Same));
        let frames = self.images(8, FRAME);
        for (rows, columns) in [(3, 3), (7, 7), (1, 15), (15, 1)] {
            let taps = random_vector(rows * columns, 3).reshape((rows, columns));
            let mirror = (Mode::Same, Pad::Mirror);
            time(&format!("convolve 1080p frames, {rows} x {columns}"), || {
                frames.convolve_2d(&taps, mirror, mirror)
            });
        }
        let (cube, ring) =
            (self.images(16, (128, 8001)), random_vector(9 * 21, 3).reshape((9, 21)));
        time("correlate 128 x 8001 maps, 9 x 21", || {
            cube.correlate_2d(&ring, (Mode::Same, Pad::Wrap), Mode::Same)
        });
        Ok(())
    }

    fn views(&self) -> Result<()> {
        let x = self.z.reshape((self.z.len() / 4096, 4096));
        time("fft, rows of 4096", || x.fft());
        time("fft, shifted", || x.fft().fftshift(Axis(1)));
        time("fft, shifted log magnitude", || x.fft().fftshift(Axis(1)).norm().log10());
        time("fft, product, ifft, cut to 3000", || {
            (x.fft() * x.row(0)).ifft().slice(s![.., ..3000])
        });
        time("fft, transposed", || x.fft().t());
        time("fft, then a transpose", || x.fft().evaluated().expect(VALID).t());
        Ok(())
    }

    fn spectra(&self) -> Result<()> {
        let stft = Stft::new(&Window::Hann.periodic::<f32>(1024)?, 512)?;
        let (spectra, rows) = (stft.forward(&self.z)?.evaluated()?, self.rows_of(4096));
        time("STFT, complex, 1024 every 512", || stft.forward(&self.z).expect(VALID));
        time("its inverse", || stft.inverse(&spectra).expect(VALID));
        time("Welch, the same frames", || stft.welch(&self.z, 1.0).expect(VALID));
        time("Hilbert, rows of 4096", || hilbert(&rows).expect(VALID));
        let taps = random_vector(17 * 64, 4);
        time("64 channels of 17 taps", || channelize(&self.z, &taps, 64).expect(VALID));
        Ok(())
    }

    fn histogram(&self) -> Result<()> {
        let noise = ((self.images(64, FRAME) + 1.0) * 128.0).cast::<u8>().evaluated()?;
        let flat = Tensor::full(noise.raw_dim(), 77_u8).evaluated()?;
        time("256 bins of 1080p frames, noise", || noise.bincount(256));
        time("256 bins of 1080p frames, flat", || flat.bincount(256));
        let frames = noise.reshape((noise.dim().0, FRAME.0 * FRAME.1));
        time("256 bins of each frame", || frames.bincount_axis(Axis(1), 256));
        let bins = Bins::new(256, -1.0..=1.0);
        time("256 bins of floats", || self.x.histogram(bins));
        time("256 x 256 bins of floats", || self.z.re().histogram_2d(&self.z.im(), bins, bins));
        Ok(())
    }

    fn scan(&self) -> Result<()> {
        time("cumsum", || self.x.cumsum());
        let rows = self.rows_of(4096);
        time("cumsum along rows of 4096", || rows.cumsum());
        time("cumsum down 4096 columns", || rows.cumsum_axis(Axis(0)));
        Ok(())
    }

    fn sort(&self) -> Result<()> {
        time("sort", || self.x.sorted());
        time("argsort", || self.x.argsort());
        let (long, short) = (self.rows_of(1024), self.rows_of(9));
        time("sort rows of 1024", || long.sorted());
        time("median of rows of 9", || short.median_axis(Axis(1)));
        time("median", || self.x.median());
        Ok(())
    }

    fn find(&self) -> Result<()> {
        for (name, threshold) in [("a sparse", 0.999), ("a dense", 0.0)] {
            let mask = self.x.gt(threshold).evaluated()?;
            time(&format!("positions in {name} mask"), || mask.positions().expect(VALID));
        }
        Ok(())
    }
}
