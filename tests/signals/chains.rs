//! Chains of work on rows and on small matrices are one kernel, with the bits of their steps.

use std::cell::Cell;

use rustfft::FftPlanner;
use vsip::conformance::compile_only_device;
use vsip::prelude::*;
use vsip::signal::Random;
use vsip::{Dimension, Element, Ix1, Result};

use crate::Outcome;

type C = Complex<f32>;

/// Makes a chain's inputs, and stores each of its steps if they run apart.
pub struct Steps {
    are_apart: bool,
    seed: Cell<u64>,
}

impl Steps {
    pub fn new(are_apart: bool) -> Self {
        Self { are_apart, seed: Cell::new(1) }
    }

    pub fn real<S: vsip::ndarray::IntoDimension>(&self, shape: S) -> Array<f32, S::Dim> {
        let (shape, seed) = (shape.into_dimension(), self.seed.replace(self.seed.get() + 1));
        let values = Random::new(seed).uniform::<f32, Ix1>(shape.size()) - 0.4;
        values.evaluated().unwrap().reshape(shape)
    }

    pub fn complex<S: vsip::ndarray::IntoDimension + Clone>(&self, shape: S) -> Array<C, S::Dim> {
        let [re, im] = [(); 2].map(|()| self.real(shape.clone()).flatten());
        re.complex(&im).reshape(shape).evaluated().unwrap()
    }

    pub fn step<T: Element, D: Dimension>(&self, array: Array<T, D>) -> Array<T, D> {
        if self.are_apart { array.evaluated().unwrap() } else { array }
    }
}

pub fn across(column: Vector<f32>) -> Matrix<f32> {
    column.insert_axis(Axis(1))
}

fn z_scores(s: &Steps, rows: usize, len: usize) -> Vector<f32> {
    let x = s.real((rows, len));
    let [mean, variance] = [x.mean_axis(Axis(1)), x.variance_axis(Axis(1), 0)].map(|v| s.step(v));
    ((&x - across(mean)) / across(variance.sqrt())).flatten()
}

fn mean_power(s: &Steps, frames: usize, len: usize) -> Vector<f32> {
    let x = s.complex((frames + 1) * len / 2).frames(len, len / 2);
    s.step(x.fft().norm_sqr()).mean_axis(Axis(0))
}

pub type Chain = fn(&Steps) -> Vector<f32>;

/// Non-coherent integration over the first of three axes.
fn integrated(s: &Steps, shape: (usize, usize, usize)) -> Vector<f32> {
    s.step(s.complex(shape).fft().norm_sqr()).sum_axis(Axis(0)).flatten()
}

const CHAINS: &[(&str, Chain)] = &[
    ("a few looks at many channels", |s| integrated(s, (5, 301, 512))),
    ("many looks at a few channels", |s| integrated(s, (700, 17, 256))),
    ("the strongest look in each bin", |s| {
        let power = s.step(s.complex((2, 20, 75, 200)).fft().norm_sqr());
        power.argmax_axis(Axis(1)).cast::<f32>().flatten()
    }),
    ("a transform and its peak", |s| s.step(s.complex((37, 1000)).fft().norm()).max_axis(Axis(1))),
    ("the place of the peak of a real transform", |s| {
        s.step(s.real((300, 64)).rfft().norm_sqr()).argmax_axis(Axis(1)).cast()
    }),
    ("the energy of long rows", |s| {
        s.step(s.complex((9, 4096)).fft().norm_sqr()).sum_axis(Axis(1))
    }),
    ("two transforms into a third", |s| {
        let [a, b] = [(); 2].map(|()| s.step(s.real((21, 512)).rfft()));
        let cross = a * b.conj();
        s.step((&cross / (cross.norm() + 1e-9)).irfft(512)).max_axis(Axis(1))
    }),
    ("a cepstrum", |s| {
        let spectrum = s.step(s.real((50, 256)).rfft());
        let cepstrum = s.step(spectrum.norm().ln().cast::<C>().irfft(256));
        s.step(cepstrum.fft()).re().flatten()
    }),
    ("a shifted spectrum over its mean", |s| {
        let power = s.step(s.complex((45, 96)).fft().norm_sqr());
        (power.fftshift(Axis(1)) / across(s.step(power.mean_axis(Axis(1))))).flatten()
    }),
    ("differences of neighbouring bins", |s| {
        let bins = s.step(s.complex((70, 128)).fft());
        (bins.slice(s![.., 1..]) * bins.slice(s![.., ..-1]).conj()).im().flatten()
    }),
    ("a filter of small matrices", |s| {
        let rows = s.step(s.complex((11, 32, 24)).fft());
        let product = s.step(rows.fft_axis(Axis(1), None)) * s.complex((32, 24));
        s.step(product.ifft_axis(Axis(1), None)).ifft().norm_sqr().flatten()
    }),
    ("z-scores of long rows", |s| z_scores(s, 130, 2050)),
    ("z-scores of short rows", |s| z_scores(s, 3001, 100)),
    ("a softmax", |s| {
        let x = s.real((600, 512));
        let weights = s.step((&x - across(s.step(x.max_axis(Axis(1))))).exp());
        (&weights / across(s.step(weights.sum_axis(Axis(1))))).flatten()
    }),
    ("the mean power of a few frames", |s| mean_power(s, 11, 256)),
    ("the mean power of many frames", |s| mean_power(s, 9001, 32)),
    ("coherence", |s| {
        let [a, b] = [(); 2].map(|()| s.step(s.real(9000).frames(256, 128).rfft()));
        let [power_a, power_b] = [&a, &b].map(|bins| bins.norm_sqr().mean_axis(Axis(0)));
        (&a * b.conj()).mean_axis(Axis(0)).norm_sqr() / (power_a * power_b)
    }),
    ("the variance of each bin in each batch", |s| {
        s.step(s.complex((5, 10, 512)).fft().re()).variance_axis(Axis(1), 0).flatten()
    }),
];

#[test]
fn sums_and_extremes_of_a_short_axis_fuse_like_any_expression() -> Outcome {
    let s = Steps::new(false);
    let (points, centres) = (s.real((500, 1, 3)), s.real((40, 3)));
    let nearest = (&points - &centres).square().sum_axis(Axis(2)).argmin_axis(Axis(1));
    let scaled = &centres / across(centres.abs().max_axis(Axis(1)));
    assert_eq!([nearest.explain(), scaled.explain()].map(|plan| plan.kernel_count()), [1, 1]);

    let (points, centres) = (points.to_vec()?, centres.to_vec()?);
    let plain = points.chunks(3).map(|point| {
        let distance = |number: &usize| {
            let terms = point.iter().zip(&centres[3 * number..]).map(|(a, b)| (a - b) * (a - b));
            terms.map(f64::from).sum::<f64>() as f32
        };
        (0..40).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap()
    });
    assert_eq!(nearest.to_vec()?, plain.collect::<Vec<_>>());
    let plain = centres
        .chunks(3)
        .flat_map(|row| row.iter().map(|x| x / row.iter().map(|x| x.abs()).fold(0.0, f32::max)));
    assert_eq!(scaled.to_vec()?, plain.collect::<Vec<_>>());
    Ok(())
}

#[test]
fn all_pairs_of_many_points_are_compared_with_32_bit_indices() -> Outcome {
    let (count, spacing) = (200_000, 200);
    let points = Vector::ramp(0_i32, 1, count).evaluated()?.reshape((count, 1));
    let centres = Vector::ramp(spacing / 2, spacing, 30).evaluated()?;
    let nearest = (&points - &centres).abs().argmin_axis(Axis(1));
    // A point midway goes to the earlier centre.
    let plain = (0..count).map(|point| (point.saturating_sub(1) / spacing as usize).min(29));
    assert_eq!(nearest.to_vec()?, plain.collect::<Vec<_>>());

    let [points, centres] = [1 << 20, 256].map(|count| Steps::new(false).real((count, 3)));
    let distances = (points.insert_axis(Axis(1)) - centres).square().sum_axis(Axis(2));
    let plan = (distances.min_axis(Axis(1)) + Vector::ramp(0.0, 1.0, 1 << 20)).explain();
    assert!(
        plan.plans().all(|plan| plan.contains("i32 = index") && !plan.contains("i64")),
        "{plan}"
    );
    Ok(())
}

#[test]
fn nested_folds_of_short_axes_keep_their_code_small() -> Outcome {
    let cube = Vector::<f64>::ones(1 << 20).evaluated()?;
    let total = (0..10).fold(cube, |x, _| x.reshape((x.len() / 4, 4)).sum_axis(Axis(1)));
    assert!(total.explain().plans().all(|plan| plan.lines().count() < 2000));
    assert_eq!(total.to_vec()?, [1_048_576.0]);
    Ok(())
}

#[test]
fn each_chain_is_one_kernel_with_the_bits_of_its_steps() -> Outcome {
    check_each(CHAINS)
}

/// Compiles each for a small and a large GPU. It must be one kernel on the architectures that it `fits`.
pub fn compile_each(chains: &[(&str, Chain)], fits: &[u32]) -> Outcome {
    for architecture in [75, 90] {
        let device = compile_only_device(architecture)?;
        for (name, chain) in chains {
            let fused = device.scope(|| chain(&Steps::new(false)));
            if fits.contains(&architecture) {
                assert_eq!(
                    fused.explain().kernel_count(),
                    1,
                    "{name}: {}",
                    fused.explain().plans().collect::<String>()
                );
            }
            fused.eval()?;
        }
    }
    Ok(())
}

pub fn check_each(chains: &[(&str, Chain)]) -> Outcome {
    let bits = |x: Vector<f32>| Ok(x.to_vec()?.into_iter().map(f32::to_bits).collect::<Vec<_>>());
    for (name, chain) in chains {
        // A chain that starts on the host and grows large would be two kernels.
        let device = Device::default().without_host();
        let [fused, apart] = [false, true].map(|apart| device.scope(|| chain(&Steps::new(apart))));
        assert_eq!(fused.explain().kernel_count(), 1, "{name}");
        let [fused, apart]: [Result<_>; 2] = [fused, apart].map(bits);
        assert!(fused? == apart?, "{name}");
    }
    Ok(())
}

#[test]
#[ignore = "needs NVRTC"]
fn each_chain_compiles_as_one_kernel_for_large_and_small_shared_memory() -> Outcome {
    compile_each(CHAINS, &[75, 90])
}

/// On a GPU that has clusters, several blocks share each of these tiles.
#[test]
fn chains_of_large_transforms_keep_the_bits_of_their_steps() -> Outcome {
    let chains: [Chain; 4] = [
        |s| s.step(s.step(s.complex((3, 256, 128)).fft()).fft_axis(Axis(1), None)).re().flatten(),
        |s| s.step(s.step(s.real((2, 160, 510)).rfft()).fft_axis(Axis(1), None)).im().flatten(),
        |s| {
            let columns = s.step(s.complex((2, 256, 256)).fft_axis(Axis(1), None).norm());
            columns.rfft().norm().flatten()
        },
        |s| {
            let product = s.step(s.complex((3, 1 << 16)).fft()) * s.complex(1 << 16);
            product.ifft().norm().flatten()
        },
    ];
    for (number, chain) in chains.into_iter().enumerate() {
        assert!(
            chain(&Steps::new(false)).to_vec()? == chain(&Steps::new(true)).to_vec()?,
            "{number}"
        );
    }
    Ok(())
}

#[test]
fn the_mean_power_of_frames_is_that_of_a_plain_loop() -> Outcome {
    let (frames, len) = (700, 128);
    let x = Steps::new(false).complex((frames + 1) * len / 2).cast::<Complex<f64>>().to_vec()?;
    let (fft, mut expected) = (FftPlanner::new().plan_fft_forward(len), vec![0.0; len]);
    for mut frame in x.windows(len).step_by(len / 2).map(<[_]>::to_vec) {
        fft.process(&mut frame);
        expected
            .iter_mut()
            .zip(frame)
            .for_each(|(sum, bin)| *sum += bin.norm_sqr() / frames as f64);
    }
    for (actual, expected) in
        mean_power(&Steps::new(false), frames, len).to_vec()?.iter().zip(expected)
    {
        assert!((f64::from(*actual) / expected - 1.0).abs() < 1e-6, "{actual} is not {expected}");
    }
    Ok(())
}

#[test]
fn a_fold_over_frames_stores_no_spectra() -> Outcome {
    let device = Device::builder(Device::try_default()?.name()).open()?;
    let mean = device.scope(|| mean_power(&Steps::new(false), 40_000, 128));
    device.reset_peak_bytes();
    let before = device.stats().bytes_in_use;
    mean.eval()?;
    let (used, spectra) = (device.stats().peak_bytes - before, 40_000 * 128 * size_of::<f32>());
    assert!(used < spectra / 10, "{used} bytes");
    Ok(())
}

#[test]
fn the_peak_of_all_the_spectra_stores_none_of_them() -> Outcome {
    crate::alone(|device| {
        let mut x = Steps::new(false).complex((1024, 1024));
        // Two rows tie for the peak, and the first counts.
        for row in [300, 77] {
            x.row_mut(row).assign(Vector::ramp(0.0_f32, 1.0, 1024).expj());
        }
        x.eval()?;
        device.reset_peak_bytes();
        let (power, before) = (|| x.fft().norm_sqr(), device.stats().bytes_in_use);
        let found = (power().max().get()?, power().argmax().get()?);
        assert!(device.stats().peak_bytes - before < 1 << 20, "{:?}", device.stats());

        let all = power().to_vec()?;
        let peak = all.iter().copied().fold(0.0, f32::max);
        let place = all.iter().position(|&power| power == peak).unwrap();
        assert_eq!((found, place / 1024), ((peak, place), 77));
        Ok(())
    })
}

#[test]
fn rows_are_reduced_with_their_transforms_whatever_else_reads_them() -> Outcome {
    let [fused, apart] = [false, true].map(Steps::new).map(|s| {
        let power = s.step(s.complex((1024, 1024)).fft().norm_sqr());
        power.max() / power.mean()
    });
    // The transforms with the rows' peaks, the greatest of those, and the mean.
    assert_eq!(fused.explain().kernel_count(), 3, "{}", fused.explain());
    assert_eq!(fused.get()?, apart.get()?);
    Ok(())
}

#[test]
fn a_step_that_is_also_wanted_is_stored_by_the_same_kernel() -> Outcome {
    let [fused, apart] = [false, true].map(Steps::new).map(|s| {
        let power = s.step(s.complex((40, 256)).fft().norm_sqr());
        let shares = &power / across(s.step(power.sum_axis(Axis(1))));
        (power, shares)
    });
    assert_eq!(vsip::explain(&[&fused.0, &fused.1]).kernel_count(), 1);
    vsip::eval(&[&fused.0, &fused.1])?;
    assert_eq!((fused.0.to_vec()?, fused.1.to_vec()?), (apart.0.to_vec()?, apart.1.to_vec()?));
    Ok(())
}

#[test]
fn what_a_fold_over_rows_stores_on_the_side_is_ready_for_its_readers() -> Outcome {
    let [fused, apart] = [false, true].map(Steps::new).map(|s| {
        let x = s.real((1500, 3));
        let scaled = s.step(&x * across(s.step(x.variance_axis(Axis(1), 0))));
        let squares = s.step(scaled.square());
        let (peaks, totals) =
            ((&scaled - &squares).argmin_axis(Axis(1)), squares.sum_axis(Axis(0)));
        vsip::eval(&[&scaled, &squares, &peaks, &totals])?;
        Result::<_>::Ok((peaks.to_vec()?, totals.to_vec()?))
    });
    assert_eq!(fused?, apart?);
    Ok(())
}

#[test]
fn a_bad_index_before_a_chain_fails_its_result() -> Outcome {
    let x = Steps::new(false).complex((20, 64));
    let picked = x.gather(Axis(1), &Vector::ramp(1_i32, 1, 64));
    let peaks = picked.fft().norm().max_axis(Axis(1));
    assert_eq!(peaks.explain().kernel_count(), 1);
    assert_eq!(peaks.to_vec().unwrap_err().kind(), vsip::ErrorKind::Index);
    Ok(())
}

#[test]
fn a_chain_writes_its_result_in_place() -> Outcome {
    let [fused, apart] = [false, true].map(Steps::new).map(|s| {
        let mut peaks = s.real((3, 50));
        let power = s.step(s.complex((50, 128)).fft().norm_sqr());
        peaks.row_mut(1).assign(power.max_axis(Axis(1)));
        peaks.to_vec()
    });
    assert_eq!(fused?, apart?);
    Ok(())
}
