//! Filters share a kernel with their neighbours, along rows and along signals of any length, and
//! keep the bits of their steps.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use vsip::conformance::compile_only_device;
use vsip::prelude::*;
use vsip::signal::{Oscillator, Stft, Window};

use crate::chains::{Chain, Steps};
use crate::{Outcome, alone};

/// Long enough to be cut into segments on any device.
const LONG: usize = 600_011;

fn gated(s: &Steps, shape: (usize, usize), frame: usize, hop: usize) -> Vector<f32> {
    let stft = Stft::new(&Window::Hann.periodic::<f32>(frame).unwrap(), hop).unwrap();
    let spectra = s.step(stft.forward_real(&s.real(shape)).unwrap());
    let masked = &spectra * spectra.norm_sqr().gt(20.0).cast::<f32>();
    stft.inverse_real(&masked).unwrap().flatten()
}

const CHAINS: &[(&str, Chain)] = &[
    ("a down-converter", |s| {
        let mixed = s.complex(LONG) * Oscillator::new(1.0, 7.3).unwrap().next_block::<f32>(LONG);
        let half = s.step(Fir::decimating(&s.real(31), 2).unwrap().apply(&mixed));
        let z = s.step(Fir::decimating(&s.real(63), 4).unwrap().apply(&half));
        (z.slice(s![1..]) * z.slice(s![..-1]).conj()).arg()
    }),
    ("two convolutions of several channels", |s| {
        let smooth = s.step(s.real((3, LONG / 3)).convolve(&s.real(41), Mode::Same));
        smooth.square().convolve(&s.real(6), Mode::Full).flatten()
    }),
    ("complex taps, and a large decimation", |s| {
        let analytic = s.step(Fir::new(&s.complex(20)).unwrap().apply(&s.real(LONG)));
        Fir::decimating(&s.real(100), 18).unwrap().apply(&analytic).re()
    }),
    ("a filter, and the peaks of its frames' spectra", |s| {
        let filtered = s.step(Fir::new(&s.real(9)).unwrap().apply(&s.complex(LONG)));
        s.step(filtered.frames(256, 128).fft().norm_sqr()).max_axis(Axis(1))
    }),
    ("a filter of rows, and their spectra", |s| {
        let filtered = s.step(s.complex((300, 280)).convolve(&s.real(25), Mode::Valid));
        filtered.fft().norm_sqr().flatten()
    }),
    ("the energy of filtered rows", |s| {
        let rows = s.step(s.real((1100, 301)).convolve(&s.real(8), Mode::Same));
        rows.slice(s![.., ..;2]).square().sum_axis(Axis(1))
    }),
    ("smoothed spectra of short rows", |s| {
        let power = s.step(s.complex((999, 32)).fft().norm_sqr());
        power.convolve(&s.real(5), Mode::Same).flatten()
    }),
    ("taps that are not finite, at a convolution's ends", |s| {
        let mut taps = s.real(70);
        taps.set(50, f32::INFINITY);
        let first = s.step(s.real(LONG).convolve(&s.real(3), Mode::Same));
        first.convolve(&taps, Mode::Full).clamp(-9.0, 9.0)
    }),
    ("frames that are filtered, overlapped and added", |s| {
        let spectra = s.real(LONG).frames(1024, 512).rfft() * s.complex(513);
        let frames = s.step(spectra.irfft(1024));
        (frames.slice(s![1.., ..512]) + frames.slice(s![..-1, 512..])).flatten()
    }),
];

/// An `Stft` reads its window, so these need a device that computes.
const GATES: &[(&str, Chain)] = &[
    ("a spectral gate", |s| gated(s, (1, LONG), 1024, 256)),
    ("a gate whose frames overlap by seven eighths", |s| gated(s, (1, LONG), 1024, 128)),
    ("a gate of two channels, whose hop does not divide its frame", |s| {
        gated(s, (2, LONG / 2), 400, 160)
    }),
];

/// The kernels, but for maps that make tables.
fn passes(result: &Vector<f32>) -> usize {
    let is_pass = |plan: &String| plan.contains("fir of") || plan.contains("middle of");
    let plans: Vec<String> = result.explain().plans().collect();
    let last = plans.last().filter(|plan| !is_pass(plan));
    plans.iter().filter(|plan| is_pass(plan)).chain(last).count()
}

fn bits(result: &Vector<f32>) -> vsip::Result<Vec<u32>> {
    Ok(result.to_vec()?.into_iter().map(|x| if x.is_nan() { 0 } else { x.to_bits() }).collect())
}

#[test]
fn each_chain_is_one_kernel_with_the_bits_of_its_steps() -> Outcome {
    for (name, chain) in CHAINS.iter().chain(GATES) {
        let fused = chain(&Steps::new(false));
        assert_eq!(passes(&fused), 1, "{name}: {}", fused.explain());
        assert!(bits(&fused)? == bits(&chain(&Steps::new(true)))?, "{name}");
    }
    Ok(())
}

#[test]
#[ignore = "needs NVRTC"]
fn each_chain_compiles_as_one_kernel_on_a_large_device_and_runs_on_a_small_one() -> Outcome {
    let [small, large] = [compile_only_device(75)?, compile_only_device(90)?];
    CHAINS.par_iter().for_each(|(name, chain)| {
        let fused = large.scope(|| chain(&Steps::new(false)));
        assert_eq!(passes(&fused), 1, "{name}: {}", fused.explain());
        fused.eval().unwrap();
        small.scope(|| chain(&Steps::new(false))).eval().unwrap();
    });
    Ok(())
}

#[test]
fn a_cascade_is_that_of_plain_loops_and_stores_nothing_between() -> Outcome {
    alone(|device| {
        let s = Steps::new(false);
        let (x, taps) = (s.real(LONG), [s.real(12), s.real(30)]);
        let filtered = |x: Vec<f64>, taps: &Vector<f32>, step: usize| {
            let taps = taps.cast::<f64>().to_vec().unwrap();
            let sum = |n: usize| taps.iter().zip(x[..=n].iter().rev()).map(|(h, x)| h * x).sum();
            (0..x.len()).step_by(step).map(sum).collect::<Vec<f64>>()
        };
        let (mut first, mut second) = (Fir::new(&taps[0])?, Fir::decimating(&taps[1], 3)?);
        device.reset_peak_bytes();
        let before = device.stats().bytes_in_use;
        // The filters' histories carry over the cut.
        let blocks = [x.slice(s![..300_001]), x.slice(s![300_001..])]
            .map(|block| second.apply(&first.apply(&block)).evaluated());
        assert!(device.stats().peak_bytes < before + 2 * LONG, "{:?}", device.stats());
        let [early, late] = blocks;
        let found = [early?.to_vec()?, late?.to_vec()?].concat();
        let exact = filtered(filtered(x.cast().to_vec()?, &taps[0], 1), &taps[1], 3);
        assert!(crate::relative_error(&found, &exact) < 3e-7);
        Ok(())
    })
}

#[test]
fn the_inverse_of_a_long_stft_restores_its_signal() -> Outcome {
    let x = Steps::new(false).real(LONG);
    for (frame, hop) in [(512, 128), (300, 77), (256, 32)] {
        let stft = Stft::new(&Window::Hann.periodic::<f32>(frame)?, hop)?;
        let restored = stft.inverse_real(&stft.forward_real(&x)?)?.slice(s![..LONG]);
        assert!((restored - &x).abs().max().get()? < 1e-6, "{frame} {hop}");
    }
    Ok(())
}

/// One of the operations that read a signal within a fixed distance. A filter is kept in `fir`, for
/// the next block.
fn random_step(
    s: &Steps,
    x: &Matrix<f32>,
    fir: &mut Option<Fir<f32>>,
    random: &mut SmallRng,
) -> Matrix<f32> {
    let (channels, len) = x.dim();
    let taps = s.real(random.random_range(1..70_usize));
    let reach = random.random_range(1..40_usize);
    let mode = [Mode::Full, Mode::Same, Mode::Valid][random.random_range(0..3)];
    let edge =
        [Pad::Constant(0.5), Pad::Edge, Pad::Mirror, Pad::Symmetric][random.random_range(0..4)];
    let frames = || x.frames(64, [64, 48, 16][reach % 3]);
    match random.random_range(0..12) {
        0 | 1 => fir.get_or_insert_with(|| Fir::decimating(&taps, 1 + reach % 3).unwrap()).apply(x),
        2 | 3 => x.convolve(&taps, mode),
        4 => x.slice(s![.., reach..]) - x.slice(s![.., ..len - reach]),
        5 => x.pad(Axis(1), (reach, 40 - reach), edge),
        6 => x.slice(s![.., reach..;2]),
        7 => {
            let spectra = frames().rfft().re().slice(s![.., .., 1..]);
            spectra.reshape((channels, spectra.len() / channels))
        }
        8 => x.frames(16, [16, 8, 4][reach % 3]).square().sum_axis(Axis(2)),
        9 => s.step(x.convolve(&s.real(reach), mode).expj()).convolve(&taps, mode).im(),
        10 => {
            let window = Window::Hann.periodic::<f32>(64).unwrap();
            let stft = Stft::new(&window, [32, 16, 10][reach % 3]).unwrap();
            stft.inverse_real(&(s.step(stft.forward_real(x).unwrap()) * s.complex(33))).unwrap()
        }
        _ => {
            let pairs = x.insert_axis(Axis(2)).broadcast((channels, len, 2));
            pairs.reshape((channels, 2 * len)).slice(s![.., reach..len])
        }
    }
}

#[test]
fn random_chains_keep_the_bits_of_their_steps() {
    let is_cut = |seed: u64| {
        let mut is_cut = false;
        let [fused, apart] = [false, true].map(|are_apart| {
            let (s, mut firs) = (Steps::new(are_apart), [const { None }; 4]);
            [LONG, LONG + 1000 * seed as usize % LONG].map(|len| {
                let mut random = SmallRng::seed_from_u64(seed);
                let channels = [1, 1, 3, 300][random.random_range(0..4)];
                let mut steps = vec![s.real((channels, len / channels))];
                for fir in &mut firs {
                    steps.push(s.step(random_step(&s, &steps[steps.len() - 1], fir, &mut random)));
                }
                // Half the chains also keep one of the steps between.
                let wanted = [4, random.random_range(1..7).min(4)].map(|n| steps[n].flatten());
                drop(steps);
                let both: [&dyn vsip::AnyArray; 2] = [&wanted[0], &wanted[1]];
                is_cut |= vsip::explain(&both).plans().any(|plan| plan.contains("halo"));
                vsip::eval(&both).unwrap();
                wanted.map(|step| bits(&step).unwrap())
            })
        });
        assert!(fused == apart, "seed {seed}");
        is_cut
    };
    let cases = std::env::var("VSIP_CASES").map_or(40, |text| text.parse().unwrap());
    let cut = (0..cases).into_par_iter().filter(|&seed| is_cut(seed)).count();
    assert!(cut as u64 >= cases / 4, "only {cut} were cut into segments");
}
