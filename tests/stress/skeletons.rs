//! Small cases that between them run every kernel skeleton, for compute-sanitizer to watch.

use vsip::conformance::compile_only_device;
use vsip::image::BlockSearch;
use vsip::layers::{Conv, Feature, UpConv};
use vsip::linalg::Extent;
use vsip::prelude::*;
use vsip::signal::{Band, Iir, Method, Oscillator, Resampler, butterworth};
use vsip::{CastTo, Dimension, Result, Step};

use crate::{Outcome, beside_others, noise};

type Case = (&'static str, fn() -> Result<Vector<f32>>);

fn stored<D: Dimension>(
    shape: impl vsip::ndarray::IntoDimension<Dim = D>,
    seed: u64,
) -> Result<Array<f32, D>> {
    noise(shape, seed).evaluated()
}

fn long() -> Result<Vector<f32>> {
    stored(70_001, 1)
}

fn image(seed: u64) -> Result<Matrix<u8>> {
    ((noise((50, 70), seed) + 0.5) * 255.0).cast().evaluated()
}

/// The second block reads the state that the first one left.
fn in_two_blocks<D: Dimension>(mut filter: impl FnMut() -> Array<f32, D>) -> Result<Vector<f32>> {
    filter().eval()?;
    Ok(filter().flatten())
}

fn recursive<D: vsip::HasAxes>(x: &Array<f32, D>) -> Result<Vector<f32>> {
    let mut iir = Iir::new(&butterworth::<f64>(4, Band::LowPass(0.1), 1.0)?)?;
    in_two_blocks(|| iir.apply(x))
}

/// A state of `width` sums in each lane, which picks the threads that share it.
fn fed_back(x: &Matrix<f32>, width: usize) -> Result<Vector<f32>> {
    let mut sums = Recurrence::new(stored(width, 2)?, Scalar::new(0.0_f32), |state, x| {
        let state = state.roll(Axis(0), 1) * 0.5 + x;
        (state.clone(), state.mean())
    })?;
    in_two_blocks(|| sums.apply(x))
}

fn finite<D: vsip::HasAxes>(x: &Array<f32, D>, taps: usize, step: usize) -> Result<Vector<f32>> {
    let mut fir = Fir::decimating(&stored(taps, 2)?, step)?;
    in_two_blocks(|| fir.apply(x))
}

/// The silence leaves outputs in doubt.
fn guarded(taps: usize, step: usize) -> Result<Vector<f32>> {
    let x = long()?.pad(Axis(0), (0, 2 * taps), Pad::Constant(0.0));
    let mut fir = Fir::with_method(&stored(taps, 2)?, step, Method::Guarded)?;
    in_two_blocks(|| fir.apply(&x))
}

fn layers<T: Feature>() -> Result<Vector<f32>>
where
    f32: CastTo<T>,
{
    let fine = noise((18, 22, 8), 3).cast::<T>().evaluated()?;
    let down = Conv::<T>::new(&noise((20, 8, 3, 3), 1), &noise(20, 2))?;
    let up = UpConv::<T>::new(&noise((3, 28, 3, 3), 4), &noise(3, 5), 20)?;
    Ok(up.apply(&down.apply_pooled(&fine).cast::<T>(), Some(&fine)).flatten())
}

const PRIMITIVES: &[Case] = &[
    ("a map", || {
        Ok(long()?.slice(s![1..]).hypot(0.3).cast::<f16>().cast::<f32>() + noise(70_000, 2))
    }),
    ("bytes", || {
        Ok(image(1)?.saturating_add(image(2)?).pad(Axis(1), (3, 2), Pad::Mirror).cast().flatten())
    }),
    ("a cascade of filters in segments", || {
        let (x, taps) = (stored(300_001, 1)?, stored(21, 2)?);
        let (mut first, mut second) = (Fir::new(&taps)?, Fir::decimating(&taps, 3)?);
        in_two_blocks(|| second.apply(&first.apply(&x)).convolve(&taps, Mode::Full))
    }),
    ("frames that are transformed, overlapped and added", || {
        let frames = (stored(140_000, 1)?.frames(256, 128).rfft() * 0.5).irfft(256);
        Ok((frames.slice(s![1.., ..128]) + frames.slice(s![..frames.dim().0 - 1, 128..])).flatten())
    }),
    ("filtered rows and their spectra", || {
        Ok(stored((37, 64), 1)?.convolve(&stored(9, 2)?, Mode::Same).rfft().re().flatten())
    }),
    ("a convolution in a cluster", || {
        let x = stored((3, 1 << 15), 1)?.cast::<Complex<f32>>();
        Ok((x.fft() * stored(1 << 15, 2)?).ifft().re().flatten())
    }),
    ("a loop in a thread", || fed_back(&stored((70, 100), 1)?, 3)),
    ("a loop whose lanes are columns", || fed_back(&stored((100, 70), 1)?.t(), 3)),
    ("a loop in a warp", || fed_back(&stored((5, 20), 1)?, 100)),
    ("a loop in a block", || fed_back(&stored((5, 9), 1)?, 3000)),
    ("a loop too wide for the chip", || fed_back(&stored((3, 4), 1)?, 70_000)),
    ("a loop with fewer captured rows than threads", || {
        let (mixing, x) = (stored((67, 67), 3)?, stored((3, 40), 1)?);
        let mut mixer = Recurrence::new(stored(67, 2)?, Scalar::new(0.0_f32), |state, x| {
            let state = (state.insert_axis(Axis(1)) * &mixing).mean_axis(Axis(0)) + x;
            (state.clone(), state.max())
        })?;
        in_two_blocks(|| mixer.apply(&x))
    }),
    ("a loop with a cursor in a warp", || {
        let mut walker = Recurrence::windowed((), Scalar::new(0.0_f32), 70, |(), window| {
            Step::new((), window.max()).advance(window.argmin() % 5, 1)
        })?;
        let x = stored((3, 150), 1)?;
        in_two_blocks(|| walker.apply(&x).0)
    }),
    ("spectra that are summed over the first of three axes", || {
        Ok(stored((20, 5, 256), 1)?.fft().norm_sqr().sum_axis(Axis(0)).flatten())
    }),
    ("a loop with a cursor", || {
        let mut walker = Recurrence::windowed((), Scalar::new(0.0_f32), 4, |(), window| {
            Step::new((), window.max()).advance(window.argmin(), 1).emit_if(window.min().lt(-0.2))
        })?;
        let x = stored((40, 100), 1)?;
        in_two_blocks(|| walker.apply(&x).0)
    }),
    ("a transpose", || Ok((stored((130, 70), 1)? + stored((70, 130), 2)?.t()).flatten())),
    ("a gather", || {
        Ok(long()?.gather_with(Axis(0), &(noise(999, 2) * 2e5).cast::<i32>(), Pad::Constant(0.0)))
    }),
    ("a scatter", || {
        let mut x = long()?;
        x.scatter_with(
            Axis(0),
            &(noise(999, 2) * 500.0).cast::<i32>(),
            noise(999, 3),
            Pad::Constant(0.0),
        );
        Ok(x * 2.0)
    }),
    ("a whole reduction", || Ok((long()?.variance(0) + long()?.argmax().cast::<f32>()).flatten())),
    ("row sums", || Ok(stored((33, 1000), 1)?.sum_axis(Axis(1)))),
    ("column sums", || Ok(stored((3001, 37), 1)?.sum_axis(Axis(0)))),
    ("short sums", || Ok(stored((701, 3, 5), 1)?.sum_axis(Axis(1)).flatten())),
    ("a FIR", || finite(&long()?, 33, 1)),
    ("a decimating FIR", || finite(&long()?, 81, 10)),
    ("a FIR on short channels", || finite(&stored((100, 50), 1)?, 9, 1)),
    ("overlap-save", || Ok(long()?.fft_convolve(&stored(700, 2)?, Mode::Same))),
    ("guarded overlap-save", || guarded(700, 1)),
    ("the same with decimation", || guarded(3000, 3)),
    ("the same with long frames", || guarded(9000, 1)),
    ("a checked gather", || Ok(long()?.gather(Axis(0), &(Vector::ramp(0, 77, 999) % 70_001)))),
    ("a product of floats", || Ok((stored((7, 300), 1)? + 1.0).product_axis(Axis(1)).ln())),
    ("a resampler", || {
        let (mut resampler, x) = (Resampler::new(&stored(7 * 16, 2)?, 7, 5)?, long()?);
        in_two_blocks(|| resampler.apply(&x))
    }),
    ("an IIR", || recursive(&long()?)),
    ("an IIR on channels", || recursive(&stored((100, 50), 1)?)),
    ("a correlation", || {
        Ok(stored((2, 70, 150), 1)?
            .correlate_2d(&stored((5, 7), 2)?, (Mode::Same, Pad::Wrap), Mode::Full)
            .flatten())
    }),
    ("an FFT", || {
        Ok((stored((5, 1000), 1)? * Oscillator::new(0.1, 1.0)?.next_block::<f32>(1000))
            .fft()
            .re()
            .flatten())
    }),
    ("FFTs of columns", || Ok(stored((128, 37), 1)?.fft_axis(Axis(0), None).im().flatten())),
    ("a chain of FFTs", || {
        Ok((stored((3, 4096), 1)?.rfft() * noise(2049, 2)).irfft(4096).flatten())
    }),
    ("FFTs of a prime length", || {
        Ok((stored((3, 1009), 1)?.fft() * noise(1009, 2)).ifft().re().flatten())
    }),
    ("a long real FFT", || Ok(stored((2, 40_000), 1)?.rfft().norm().flatten())),
    ("a longer one and its inverse", || {
        Ok(stored((2, 140_000), 1)?.rfft().irfft(140_000).flatten())
    }),
    ("a resampler in a chain", || {
        let (x, mut resampler) =
            (stored((19, 1470), 1)?, Resampler::new(&stored(1600, 2)?, 160, 147)?);
        in_two_blocks(|| resampler.apply(&x).rfft().norm())
    }),
    ("sums of gathers in bands", || {
        let places = Vector::ramp(0, 7, 9 * 5).reshape((9, 5, 1)) + Vector::ramp(0, 1, 70);
        Ok(long()?.gather(Axis(0), &places).sum_axis(Axis(1)).flatten())
    }),
    ("a layer's gradients in f16", || {
        let at = (noise((20, 11, 3, 3), 1), noise((2, 19, 22, 11), 2));
        let (weights, features) = vsip::grad(&at, |(weights, features)| {
            Ok(Conv::<f16>::new(weights, &noise(20, 3))?.apply(&features.cast::<f16>()).sum())
        })?;
        Ok(concatenate(Axis(0), &[weights.flatten(), features.flatten()]))
    }),
    ("a chain on rows", || {
        let cross = stored((21, 512), 1)?.rfft() * stored((21, 512), 2)?.rfft().conj();
        Ok(cross.irfft(512).max_axis(Axis(1)))
    }),
    ("a chain on small matrices", || {
        Ok(stored((5, 32, 24), 1)?.fft2().square().ifft2().re().flatten())
    }),
    ("rows less their means", || {
        let x = stored((130, 2050), 1)?;
        Ok((&x - x.mean_axis(Axis(1)).insert_axis(Axis(1))).flatten())
    }),
    ("a fold over spectra", || Ok(long()?.frames(256, 128).rfft().norm_sqr().mean_axis(Axis(0)))),
    ("sorts, ranks and sums in a chain", || {
        let sums = stored((11, 256), 1)?.rfft().norm().sorted().cumsum();
        Ok(sums.frames(9, 1).mean_axis(Axis(2)).frames(5, 1).median_axis(Axis(2)).flatten())
    }),
    ("filters in a chain", || {
        let mut iir = Iir::new(&butterworth::<f64>(4, Band::LowPass(0.1), 1.0)?)?;
        let x = stored((5, 6, 64), 1)?.convolve_2d(&stored((3, 3), 2)?, Mode::Same, Mode::Same);
        in_two_blocks(|| iir.apply(&x).rfft().re())
    }),
    ("medians of long spectra", || Ok(stored((3, 8192), 1)?.rfft().norm().median_axis(Axis(1)))),
    ("a running sum", || Ok(long()?.cumsum())),
    ("running sums of columns", || Ok(stored((700, 37), 1)?.cumsum_axis(Axis(0)).flatten())),
    ("a histogram", || Ok(long()?.histogram(Bins::new(100, -0.4..=0.4)).cast())),
    ("a histogram of bytes", || Ok(image(1)?.bincount(256).cast())),
    ("a histogram with many bins", || {
        Ok((long()?.abs() * 6e6).cast::<u32>().bincount(3_000_000).cast())
    }),
    ("a long sort", || Ok(long()?.argsort().cast())),
    ("a radix sort", || Ok((long()? * 6e4).cast::<i16>().argsort().cast())),
    ("a long median", || Ok(long()?.reshape((1, long()?.len())).median_axis(Axis(1)))),
    ("medians of long rows", || Ok(stored((3, 5000), 1)?.median_axis(Axis(1)))),
    ("sorts of rows", || Ok(stored((33, 100), 1)?.sorted().flatten())),
    ("short medians", || Ok(stored((999, 9), 1)?.median_axis(Axis(1)))),
    ("medians of rows", || Ok(stored((33, 1500), 1)?.median_axis(Axis(1)))),
    ("a moving maximum", || Ok(long()?.frames(101, 1).max_axis(Axis(1)))),
    ("a long moving sum", || Ok(long()?.frames(3001, 1).sum_axis(Axis(1)))),
    ("moving variances of columns", || {
        Ok(stored((300, 37), 1)?.t().frames(21, 1).variance_axis(Axis(2), 0).t().flatten())
    }),
    ("a moving median", || Ok(long()?.frames(33, 1).median_axis(Axis(1)))),
    ("a wide moving median", || Ok(long()?.frames(200, 1).median_axis(Axis(1)))),
    ("a moving rank in scratch memory", || Ok(long()?.frames(20_000, 1).sorted().column(99))),
    ("a median filter", || {
        let windows = image(1)?.strided(0, (36, 56, 15, 15), &[70, 1, 70, 1]);
        Ok(windows.reshape((36 * 56, 225)).median_axis(Axis(1)).cast())
    }),
    ("a mask", || Ok(long()?.gt(0.4).positions()?.cast())),
    ("a search", || {
        Ok(BlockSearch::new((16, 16), -5..=5, -9..9)?
            .best(&image(1)?, &image(2)?)?
            .cost
            .cast()
            .flatten())
    }),
    ("bits that are packed and unpacked", || {
        let bytes =
            (noise(4099, 1) * 1e3).sin().gt(0.0).pack_bits(Axis(0), vsip::BitOrder::MsbFirst);
        Ok(bytes.unpack_bits(Axis(0), vsip::BitOrder::LsbFirst).cast())
    }),
    ("a warp", || Ok(image(1)?.bicubic(&(noise(999, 2) * 120.0), &(noise(999, 3) * 160.0)))),
    ("layers in f32", layers::<f32>),
    ("layers in f16", layers::<f16>),
];

/// These call libraries, between kernels of ours.
const ROUTINES: &[Case] = &[
    ("LU", || {
        Ok((stored((3, 9, 9), 1)? + Matrix::<f32>::eye(9) * 3.0)
            .solve(stored((3, 9, 2), 2)?)?
            .flatten())
    }),
    ("QR", || Ok(stored((3, 40, 11), 1)?.qr()?.q(Extent::Thin).flatten())),
    ("QR by the library", || Ok(stored((8, 500, 130), 1)?.qr()?.r(Extent::Thin).flatten())),
    ("an SVD", || {
        Ok(stored((3, 21, 21), 1)?.cast::<Complex<f32>>().svd(Extent::Thin)?.values.flatten())
    }),
    ("eigenvalues", || Ok(stored((3, 13, 13), 1)?.eigh()?.values.flatten())),
    ("a Toeplitz solve", || (Vector::ramp(0.0_f32, -1.0, 50).exp()).solve_toeplitz(stored(50, 1)?)),
];

/// Initcheck and racecheck report on cuSOLVER's own kernels in these.
const REPORTED: &[Case] =
    &[("large singular values", || Ok(stored((3, 130, 130), 1)?.singular_values()?.flatten()))];

#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_each_skeleton_agrees_with_the_cpu() -> Outcome {
    compare_devices(PRIMITIVES.iter().chain(ROUTINES))
}

#[test]
#[ignore = "needs a GPU"]
fn on_a_gpu_bordering_agrees_with_the_cpu() -> Outcome {
    compare_devices(REPORTED)
}

fn compare_devices<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Outcome {
    let _shared = beside_others();
    let gpu = Device::builder("cuda").open()?;
    for (name, case) in cases {
        let [actual, expected] =
            [&gpu, &Device::cpu()].map(|device| device.scope(case)?.to_ndarray());
        let (actual, expected) = (actual?.mapv(f64::from), expected?.mapv(f64::from));
        let error = ((&actual - &expected).pow2().sum() / expected.pow2().sum()).sqrt();
        assert!(
            error < if name.ends_with("f16") { 2e-3 } else { 1e-5 },
            "{name} is out by {error}"
        );
    }
    Ok(())
}

#[test]
#[ignore = "needs NVRTC"]
fn the_cases_reach_every_skeleton() -> Outcome {
    let _shared = beside_others();
    let device = compile_only_device(90)?;
    // No plan shows these: a scatter runs at once, and on this device a mask finds nothing.
    let mut reached = String::from(r#"#include "scatter.cuh" #include "find.cuh""#);
    for (_, case) in PRIMITIVES {
        reached += &device.scope(case)?.explain().to_string();
    }
    // A skeleton has a `Geometry`, or takes that of overlap-save, and no other header includes it.
    let includes = |text: &str, name: &str| text.contains(&format!(r#"#include "{name}""#));
    let is_skeleton = |header: &&vsip_kernels::Header| {
        (header.text.contains(" Geometry {") || includes(header.text, "guard.cuh"))
            && !vsip_kernels::HEADERS.iter().any(|other| includes(other.text, header.name))
    };
    for header in vsip_kernels::HEADERS.iter().filter(is_skeleton) {
        assert!(includes(&reached, header.name), "no case runs {}", header.name);
    }
    Ok(())
}
