//! Fourier transforms, against a reference in `f64` that shares no code with the backends.

use std::f64::consts::PI;

use approx::assert_abs_diff_eq;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use vsip::conformance::{Scarce, compile_only_device};
use vsip::prelude::*;

use crate::{Outcome, assert_matches_scipy, assert_refused};

type Wide = Complex<f64>;

/// Values that `f32` holds exactly, so that both precisions get the same input.
fn random(len: usize, seed: u64) -> Vec<Wide> {
    let mut generator = SmallRng::seed_from_u64(seed);
    let mut part = || f64::from(generator.random_range(-1.0_f32..1.0));
    (0..len).map(|_| Wide::new(part(), part())).collect()
}

/// Radix 2, for a power of two.
fn halving_dft(x: &[Wide], roots: &[Wide]) -> Vec<Wide> {
    if x.len() == 1 {
        return x.to_vec();
    }
    let half = |first: usize| {
        halving_dft(&x[first..].iter().step_by(2).copied().collect::<Vec<_>>(), roots)
    };
    let (even, odd, step) = (half(0), half(1), roots.len() / x.len());
    (0..x.len()).map(|k| even[k % even.len()] + roots[k * step] * odd[k % odd.len()]).collect()
}

/// Any length, as a convolution with a chirp.
fn dft(x: &[Wide]) -> Vec<Wide> {
    let (n, padded) = (x.len(), (2 * x.len()).next_power_of_two());
    let roots: Vec<Wide> =
        (0..padded).map(|k| Wide::cis(-2.0 * PI * k as f64 / padded as f64)).collect();
    let chirp = |t: usize| Wide::cis(-PI * (t * t % (2 * n)) as f64 / n as f64);
    let signal: Vec<Wide> =
        (0..padded).map(|t| x.get(t).map_or(Wide::ZERO, |x| x * chirp(t))).collect();
    let kernel: Vec<Wide> = (0..padded).map(|t| chirp(t.min(padded - t)).conj()).collect();
    let (signal, kernel) = (halving_dft(&signal, &roots), halving_dft(&kernel, &roots));
    let product: Vec<Wide> = signal.iter().zip(&kernel).map(|(a, b)| (a * b).conj()).collect();
    let convolved = halving_dft(&product, &roots);
    (0..n).map(|k| convolved[k].conj() * chirp(k) / padded as f64).collect()
}

#[track_caller]
fn assert_close(what: &str, actual: Vector<Wide>, expected: &[Wide], bound: f64) {
    let actual = actual.to_vec().unwrap();
    let error: f64 = actual.iter().zip(expected).map(|(a, e)| (a - e).norm_sqr()).sum();
    let error = (error / expected.iter().map(Wide::norm_sqr).sum::<f64>()).sqrt();
    assert!(
        actual.len() == expected.len() && error < bound,
        "{what} of {}: {error:e}",
        expected.len()
    );
}

/// All four kinds at one length, in the precision of `$F`.
macro_rules! check_kinds {
    ($F:ty, $samples:expr, $bins:expr, $bound:expr) => {{
        let (samples, bins, len): (&[Wide], &[Wide], usize) = ($samples, $bins, $samples.len());
        let x = Vector::from(samples).cast::<Complex<$F>>().evaluated().unwrap();
        let backwards: Vec<Wide> = (0..len).map(|k| bins[(len - k) % len] / len as f64).collect();
        assert_close("fft", x.fft().cast(), bins, $bound);
        assert_close("ifft", x.ifft().cast(), &backwards, $bound);

        let half: Vec<Wide> =
            (0..=len / 2).map(|k| (bins[k] + bins[(len - k) % len].conj()) / 2.0).collect();
        let reals: Vec<Wide> = samples.iter().map(|z| z.re.into()).collect();
        assert_close("rfft", x.re().rfft().cast(), &half, $bound);
        assert_close(
            "irfft",
            Vector::from(half).cast::<Complex<$F>>().irfft(len).cast(),
            &reals,
            $bound,
        );
    }};
}

fn check_length(len: usize) {
    let samples = random(len, len as u64);
    let bins = dft(&samples);
    check_kinds!(f32, &samples, &bins, 1e-6);
    check_kinds!(f64, &samples, &bins, 1e-14);
}

#[test]
fn signs_and_scaling_are_scipys() -> Outcome {
    let x = Vector::ramp(0.0_f64, 1.0, 24).sin().reshape((2, 3, 4));
    let z = x.complex(x.square());
    let cases = [
        ("fft", z.fft()),
        ("ifft", z.ifft()),
        ("fft/padded", z.fft_axis(Axis(1), 7)),
        ("ifft/cut", z.ifft_axis(Axis(2), 3)),
        ("fft2", z.fft2()),
        ("ifft2", z.ifft2()),
        ("fft3", x.fft3()),
        ("ifft3", z.ifft3()),
        ("rfft", x.rfft_axis(Axis(1), 6)),
        ("irfft/even", z.irfft(6).cast()),
        ("irfft/odd", z.irfft_axis(Axis(1), 7).cast()),
        ("fftshift", z.fftshift(Axis(1))),
        ("ifftshift", z.ifftshift(Axis(1))),
    ];
    for (name, result) in cases {
        assert_matches_scipy(name, &result.as_interleaved().to_vec()?, 1e-13);
    }
    Ok(())
}

#[test]
fn every_length_to_1100_is_accurate() {
    (1..=1100).into_par_iter().for_each(check_length);
}

#[test]
fn so_is_every_length_that_is_built_from_short_ones() {
    let scarce = Scarce::with_short_transforms(&Device::cpu());
    let lens = (1..=300).chain([630, 1009, 1024, 1350, 4096, 6000, 10_007]).collect::<Vec<_>>();
    lens.into_par_iter().for_each(|len| scarce.device().scope(|| check_length(len)));
}

#[test]
#[ignore = "needs NVRTC"]
fn long_and_awkward_transforms_take_few_passes_on_a_large_gpu() -> Outcome {
    compile_only_device(90)?.scope(|| {
        let rows = |len: usize| {
            Vector::from(random(8 * len, 1)).cast::<Complex<f32>>().reshape((8, len)).evaluated()
        };
        // Tables take small kernels of their own, which store fewer elements than the rows have.
        let passes = |result: Matrix<Complex<f32>>| {
            let plans: Vec<String> = result.explain().plans().collect();
            result
                .eval()
                .map(|()| plans.iter().filter(|plan| plan.contains("middle of [8,")).count())
        };
        let (long, prime, awkward) = (rows(1 << 18)?, rows(1009)?, rows(4092)?);
        assert_eq!(passes(long.fft())?, 2);
        assert_eq!(passes((long.fft() * long.row(0)).ifft())?, 3);
        assert_eq!([passes(prime.fft())?, passes(awkward.fft())?], [1, 1]);
        let (samples, bins) = (long.re().evaluated()?, long.slice(s![.., ..=1 << 17]).evaluated()?);
        assert_eq!([passes(samples.rfft())?, passes(bins.irfft(1 << 18).cast())?], [2, 2]);
        // Its third kernel makes the twiddles.
        assert_eq!(samples.rfft().explain().kernel_count(), 3);
        assert_eq!((samples.rfft() * bins.row(0)).irfft(1 << 18).explain().kernel_count(), 6);
        // A cluster of blocks holds these.
        for row in [rows(1 << 15)?, rows(1 << 16)?] {
            assert_eq!([passes(row.fft())?, passes((row.fft() * row.row(0)).ifft())?], [1, 1]);
        }
        let image = long.reshape((2048, 1024));
        assert_eq!((image.fft2() * &image).ifft2().explain().kernel_count(), 3);
        Ok(())
    })
}

#[test]
fn large_prime_and_awkward_lengths_are_accurate() {
    let lens = [
        2048,
        2187,
        2197,
        3125,
        4096,
        4099,
        5005,
        8191,
        8192,
        9000,
        14_641,
        16_384,
        30_030,
        65_537,
        100_003,
        1 << 17,
    ];
    lens.into_par_iter().for_each(check_length);
}

#[test]
fn ones_of_every_power_of_two_give_one_bin() -> Outcome {
    for len in (0..=24).map(|power| 1_usize << power) {
        let bins = Vector::<f32>::ones(len).fft().evaluated()?;
        assert_eq!(bins.get(0)?, Complex::from(len as f32));
        assert!(bins.slice(s![1..]).norm_sqr().sum().sqrt().get()? <= 1e-6 * len as f32, "{len}");
    }
    Ok(())
}

#[test]
fn batches_along_any_axis_are_their_lanes() {
    for shape in [(3, 128, 300), (700, 6, 5), (2, 1000, 37), (3, 67, 130), (1, 4096, 9)] {
        let host = random(shape.0 * shape.1 * shape.2, 1);
        let cube = Vector::from(host).reshape(shape);
        let (single, real) = (cube.cast::<Complex<f32>>(), cube.re().cast::<f32>());
        for axis in (0..3).map(Axis) {
            let len = cube.shape()[axis.0];
            let lanes = |array: &Tensor<Wide>| {
                array.permute([[1, 2, 0], [0, 2, 1], [0, 1, 2]][axis.0]).flatten()
            };
            let input = lanes(&cube).to_vec().unwrap();
            // The ends and a few between, since the reference is slow.
            let count = input.len() / len;
            let places: Vec<usize> =
                (0..count).step_by(count.div_ceil(13)).chain([count - 1]).collect();
            let expected: Vec<Wide> =
                places.iter().flat_map(|&k| dft(&input[k * len..][..len])).collect();
            let bins = lanes(&single.fft_axis(axis, None).cast()).reshape((count, len));
            assert_close(
                "fft_axis",
                bins.gather(Axis(0), &Vector::from(places)).flatten(),
                &expected,
                1e-6,
            );

            let back = single.fft_axis(axis, None).ifft_axis(axis, None);
            assert_close("a round trip", lanes(&back.cast()), &input, 1e-6);
            let (back, reals) =
                (real.rfft_axis(axis, None).irfft_axis(axis, len), real.cast().to_vec().unwrap());
            assert_close("a real round trip", back.cast().flatten(), &reals, 1e-6);
        }
    }
}

#[test]
fn an_inverse_real_transform_leaves_its_input_alone() -> Outcome {
    let bins = [Complex::new(10.0_f32, 0.0), Complex::new(-2.0, 2.0), Complex::new(-2.0, 0.0)];
    let stored = Vector::from(bins).evaluated()?;
    assert_abs_diff_eq!(stored.irfft(4), Vector::from([1.0, 2.0, 3.0, 4.0]), epsilon = 1e-6);
    assert_eq!(stored.to_vec()?, bins);
    Ok(())
}

#[test]
fn a_chain_is_one_kernel_with_the_bits_of_its_steps() -> Outcome {
    for len in [256, 1000, 4096, 1009] {
        // On a GPU a prime length is a convolution, whose tables take more kernels.
        let is_one = |count: usize| count == 1 || (len == 1009 && !Device::default().is_cpu());
        let data = |seed| {
            Vector::from(random(8 * len, seed)).cast::<Complex<f32>>().reshape((8, len)).evaluated()
        };
        let (x, h) = (data(1)?, data(2)?.row(0));
        let fused = ((&x * 2.0).fft() * &h).ifft().norm_sqr();
        assert!(is_one(fused.explain().kernel_count()));
        assert_eq!(
            fused,
            ((&x * 2.0).evaluated()?.fft().evaluated()? * &h).evaluated()?.ifft().norm_sqr()
        );

        let bins = h.slice(s![..=len / 2]).insert_axis(Axis(1));
        let real = (x.re().t().rfft_axis(Axis(0), None) * &bins).irfft_axis(Axis(0), len);
        assert!(is_one(real.explain().kernel_count()));
        assert_eq!(
            real,
            (x.re().t().rfft_axis(Axis(0), None).evaluated()? * &bins).irfft_axis(Axis(0), len)
        );
    }
    Ok(())
}

#[test]
fn what_fuses_with_a_transform() {
    let x = Vector::from(random(64 * 64, 1)).reshape((64, 64));
    let windowed = x.flatten().frames(48, 16) * x.row(0).slice(s![..48]).re();
    assert_eq!(windowed.fft_axis(Axis(1), 64).norm().log10().explain().kernel_count(), 1);
    assert_eq!(x.fft2().explain().kernel_count(), 2);
    assert_eq!(x.fft().ifft().fft().explain().kernel_count(), 1);
    assert_eq!((x.fft() * x.row(0).fft().conj()).ifft().explain().kernel_count(), 2);
    assert_eq!((x.fft() * x.t().fft()).ifft().explain().kernel_count(), 2);
}

#[test]
fn bad_lengths_are_refused_by_name() -> Outcome {
    let x = Vector::from([Complex::new(3.0_f32, -1.0)]);
    assert_eq!((x.fft(), x.ifft(), x.irfft(1).to_vec()?), (x.clone(), x.clone(), vec![3.0]));
    assert_refused(x.slice(s![..0]).try_fft(), "not 0");
    assert_refused(x.try_irfft(0), "not 0");
    assert_refused(x.try_fft_axis(Axis(0), 1 << 31), "not 2147483648");
    assert_refused(x.try_fft2(), "[1] has too few axes");
    assert_eq!(x.try_fft_axis(Axis(1), None).unwrap_err().kind(), vsip::ErrorKind::Index);
    assert_eq!(Matrix::<f32>::zeros((0, 8)).rfft().shape(), [0, 5]);
    assert_eq!(x.slice(s![..0]).fft_axis(Axis(0), 3), Vector::zeros(3));
    Ok(())
}

#[test]
fn products_after_a_transform_have_the_bits_of_separate_steps() -> Outcome {
    macro_rules! check {
        ($T:ty, $rows:expr, $len:expr) => {
            let signals = |seed| {
                Vector::from(random($rows * $len, seed)).cast::<Complex<$T>>().reshape(($rows, $len)).evaluated()
            };
            let (x, h) = (signals(1)?, signals(2)?);
            let spectra = x.fft().evaluated()?;
            for response in [h.clone(), h.slice(s![1..2, ..]), h.slice(s![..;-1, ..]), h.slice(s![.., ..;-1])] {
                let product = (&spectra * &response).evaluated()?;
                assert!((x.fft() * &response).to_vec()? == product.to_vec()?);
                let expected = product.ifft().evaluated()?;
                assert!((&response * x.fft()).ifft().to_vec()? == expected.to_vec()?);
                assert!((x.fft() * &response).ifft().norm_sqr().to_vec()? == expected.norm_sqr().to_vec()?);
            }
        };
    }
    for len in [256, 768, 8192] {
        check!(f32, 3, len);
        check!(f64, 3, len);
    }
    Ok(())
}
