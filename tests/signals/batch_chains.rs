//! Sorts, medians, running sums, sliding windows, recursive filters, resamplers and 2-D convolutions join a chain on
//! rows, with the bits of their steps.

use vsip::prelude::*;
use vsip::signal::{Band, Fir, Iir, Resampler, butterworth};

use crate::Outcome;
use crate::chains::{Chain, Steps, across};

fn power(s: &Steps, rows: usize, len: usize) -> Matrix<f32> {
    s.step(s.complex((rows, len)).fft().norm_sqr())
}

fn over_medians(s: &Steps, rows: usize, len: usize) -> Vector<f32> {
    let power = power(s, rows, len);
    (&power / across(s.step(power.median_axis(Axis(1))))).flatten()
}

fn low_pass() -> Iir {
    Iir::new(&butterworth::<f64>(4, Band::LowPass(0.1), 1.0).unwrap()).unwrap()
}

/// The second of two blocks, which needs the state that the first one left.
fn second_block(
    s: &Steps,
    shape: (usize, usize),
    rest: fn(Matrix<f32>) -> Vector<f32>,
) -> Vector<f32> {
    let mut iir = low_pass();
    let mut next = || rest(s.step(s.step(iir.apply(&s.real(shape))).rfft().norm_sqr()));
    next().eval().unwrap();
    next()
}

/// The same for a change of rate by `up / down`.
fn resampled(s: &Steps, shape: (usize, usize), [up, down, taps]: [usize; 3]) -> Vector<f32> {
    let mut resampler = Resampler::new(&s.real(taps), up, down).unwrap();
    let mut next = || s.step(resampler.apply(&s.real(shape))).rfft().norm_sqr();
    next().eval().unwrap();
    next().flatten()
}

fn decimated(s: &Steps, shape: (usize, usize), [down, taps]: [usize; 2]) -> Vector<f32> {
    let mut fir = Fir::with_method(&s.real(taps), down, vsip::signal::Method::Direct).unwrap();
    s.step(fir.apply(&s.step(s.complex(shape).ifft()))).re().flatten()
}

const CHAINS: &[(&str, Chain)] = &[
    ("spectra over their medians", |s| over_medians(s, 301, 256)),
    ("long spectra over their medians", |s| over_medians(s, 21, 4096)),
    ("the roll-off of spectra", |s| {
        let sums = s.step(power(s, 77, 1000).cumsum());
        sums.lt(across(sums.column(999)) * 0.85).count_axis(Axis(1)).cast()
    }),
    ("running sums down small matrices", |s| {
        s.step(s.complex((35, 12, 64)).fft().re()).cumsum_axis(Axis(1)).flatten()
    }),
    ("the strongest bins", |s| {
        s.step(power(s, 333, 128).argsort()).slice(s![.., 120..]).sum_axis(Axis(1)).cast()
    }),
    ("the spectra of sorted rows", |s| s.step(s.real((403, 30)).sorted()).rfft().re().flatten()),
    ("a cell-averaging CFAR", |s| {
        let power = power(s, 45, 512);
        (power.slice(s![.., 16..496]) / s.step(power.frames(33, 1).mean_axis(Axis(2)))).flatten()
    }),
    ("an ordered-statistic CFAR", |s| {
        power(s, 45, 500).frames(24, 1).sorted().index_axis(Axis(2), 18).flatten()
    }),
    ("a wide moving median of spectra", |s| {
        power(s, 9, 2048).frames(201, 1).median_axis(Axis(2)).flatten()
    }),
    ("an opening", |s| {
        let least = s.step(s.real((1100, 250)).frames(9, 1).min_axis(Axis(2)));
        least.frames(9, 1).max_axis(Axis(2)).flatten()
    }),
    ("a moving trimmed mean", |s| {
        s.step(s.real(20_000).frames(32, 1).sorted()).slice(s![.., 4..28]).mean_axis(Axis(1))
    }),
    ("the spectra of filtered channels", |s| second_block(s, (301, 256), |x| x.flatten())),
    ("those of a few long channels", |s| second_block(s, (7, 2000), |x| x.flatten())),
    ("their mean", |s| second_block(s, (45, 256), |x| x.mean_axis(Axis(0)))),
    ("the spectra of resampled channels", |s| resampled(s, (4501, 384), [2, 3, 45])),
    ("those of long ones", |s| resampled(s, (19, 1470), [160, 147, 1600])),
    ("those of channels shorter than the history", |s| resampled(s, (20_003, 32), [2, 1, 100])),
    ("a halving filter of many taps", |s| decimated(s, (41, 1024), [2, 256])),
    ("a decimator of many taps", |s| decimated(s, (41, 2048), [8, 480])),
];

#[test]
fn each_chain_is_one_kernel_with_the_bits_of_its_steps() -> Outcome {
    crate::chains::check_each(CHAINS)
}

#[test]
fn on_the_cpu_a_convolution_joins_a_chain() -> Outcome {
    let spectra: Chain = |s| {
        let filtered = s.real((203, 20, 32)).correlate_2d(&s.real((3, 4)), Mode::Same, Mode::Same);
        s.step(filtered).rfft().norm().flatten()
    };
    Device::cpu().scope(|| crate::chains::check_each(&[("spectra of convolved matrices", spectra)]))
}

#[test]
#[ignore = "needs NVRTC"]
fn each_chain_compiles_and_is_one_kernel_with_large_shared_memory() -> Outcome {
    crate::chains::compile_each(CHAINS, &[90])
}

#[test]
fn a_moving_trimmed_mean_is_that_of_a_plain_loop_and_stores_no_windows() -> Outcome {
    crate::alone(|device| {
        let x = Steps::new(false).real(100_000);
        device.reset_peak_bytes();
        let before = device.stats().bytes_in_use;
        let means = x.frames(32, 1).sorted().slice(s![.., 4..28]).mean_axis(Axis(1)).to_vec()?;
        assert!(device.stats().peak_bytes - before < 2 * 4 * x.len(), "{:?}", device.stats());
        for (mean, mut window) in means.into_iter().zip(x.to_vec()?.windows(32).map(<[_]>::to_vec))
        {
            window.sort_by(f32::total_cmp);
            let plain = window[4..28].iter().copied().map(f64::from).sum::<f64>() / 24.0;
            assert!((f64::from(mean) - plain).abs() < 1e-7, "{mean} is not {plain}");
        }
        Ok(())
    })
}
