//! The densities of `spectrogram` and `psd`, against a plain transform.

use std::f64::consts::TAU;

use vsip::prelude::*;
use vsip::{Ix1, Ix2, Result};

use crate::shell::Shell;

/// One frame's density under a Hann window, from the lowest frequency up.
fn density(frame: &[Complex<f64>], rate: f64, is_complex: bool) -> Vec<f64> {
    let len = frame.len() as i64;
    let window = |n: i64| 0.5 - 0.5 * (TAU * n as f64 / len as f64).cos();
    let energy: f64 = (0..len).map(|n| window(n).powi(2)).sum();
    let bin = |k: i64| {
        let term = |n: i64| {
            frame[n as usize] * window(n) * Complex::cis(-TAU * (k * n) as f64 / len as f64)
        };
        let sides = if is_complex || k == 0 || 2 * k == len { 1.0 } else { 2.0 };
        (0..len).map(term).sum::<Complex<f64>>().norm_sqr() * sides / (rate * energy)
    };
    if is_complex { -(len / 2)..len - len / 2 } else { 0..len / 2 + 1 }.map(bin).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let peak = expected.iter().copied().fold(0.0, f64::max);
    assert_eq!(found.len(), expected.len());
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance * peak),
        "{found:?} {expected:?}"
    );
}

#[test]
fn complex_frames_run_on_across_blocks_in_a_file_and_a_pipe() -> Result<()> {
    let (shell, mut random) = (Shell::new(), fastrand::Rng::with_seed(1));
    let bytes: Vec<u8> = (0..2 * 300_001).map(|_| random.u8(..)).collect();
    let scaled = |byte: u8| f64::from(byte) / 127.5 - 1.0;
    let samples: Vec<_> =
        bytes.chunks(2).map(|iq| Complex::new(scaled(iq[0]), scaled(iq[1]))).collect();
    shell.put("a.cu8", &bytes);
    for (len, hop) in [(64, 3), (15, 7)] {
        let options = format!("--rate 1k --fft {len} --overlap {}", len - hop);
        shell.run(&format!("spectrogram a.cu8 a.npy {options}")).succeeds();
        let piped = shell.pipe(&format!("spectrogram - - --to npy --raw cu8 {options}"), &bytes);
        assert!(piped.succeeds() == shell.get("a.npy"));
        let rows = shell.load::<f32, Ix2>("a.npy").cast::<f64>().evaluated()?;
        let frames = (samples.len() - len) / hop + 1;
        assert_eq!(rows.dim(), (frames, len));
        let all = rows.to_vec()?;
        for frame in (0..frames)
            .step_by(997)
            .chain(8160..8200)
            .chain([65_530, frames - 1])
            .filter(|&it| it < frames)
        {
            assert_close(
                &all[frame * len..][..len],
                &density(&samples[frame * hop..][..len], 1e3, true),
                1e-5,
            );
        }
        shell.run(&format!("psd a.cu8 b.npy {options}")).succeeds();
        let mean = shell.load::<f32, Ix1>("b.npy").cast::<f64>().to_vec()?;
        assert_close(&mean, &rows.mean_axis(Axis(0)).to_vec()?, 1e-6);
    }
    Ok(())
}

#[test]
fn a_real_channel_of_doubles_is_one_sided_and_keeps_its_range() -> Result<()> {
    // So many channels make each block shorter than a frame.
    let (shell, channels) = (Shell::new(), 20_000);
    let sample = |frame: usize, channel: usize| 1e-30 * ((frame * frame + channel) as f64).sin();
    let recording =
        Matrix::from_shape_fn((130, channels), |(frame, channel)| sample(frame, channel))?;
    vsip_io::npy::write(shell.path("a.npy"), &recording)?;
    shell.run("spectrogram a.npy b.npy --fft 64 --overlap 50% --channel 5").succeeds();
    let samples: Vec<Complex<f64>> = (0..130).map(|frame| sample(frame, 5).into()).collect();
    let expected: Vec<f64> =
        samples.windows(64).step_by(32).flat_map(|it| density(it, 1.0, false)).collect();
    assert_close(&shell.load::<f64, Ix2>("b.npy").to_vec()?, &expected, 1e-12);
    Ok(())
}

#[test]
fn densities_beyond_the_range_of_f32_are_written_as_f64() -> Result<()> {
    let (shell, mut random) = (Shell::new(), fastrand::Rng::with_seed(2));
    let noise = Vec::from_iter((0..600_000).map(|_| random.f32() - 0.5));
    let options = "--fft 16 --overlap 0 --rate 16384";
    // The first block is ordinary where only the end is scaled.
    for (scale, from) in [(1e-21, 0), (1e-40, 0), (1e30, 0), (1e-21, 599_984)] {
        let mut samples = noise[if from == 0 { 599_984 } else { 0 }..].to_vec();
        samples[from..].iter_mut().for_each(|sample| *sample *= scale);
        shell.save("a.npy", &samples);
        let plain = |start: usize| {
            density(
                &Vec::from_iter(samples[start..][..16].iter().map(|&it| f64::from(it).into())),
                16_384.0,
                false,
            )
        };
        shell.run(&format!("spectrogram a.npy b.npy {options}")).succeeds();
        assert!(
            shell.run(&format!("spectrogram a.npy - --to npy {options}")).succeeds()
                == shell.get("b.npy")
        );
        let rows = shell.load::<f64, Ix2>("b.npy");
        assert_close(&rows.row(0).to_vec()?, &plain(0), 1e-5);
        assert_close(&rows.row(from / 16).to_vec()?, &plain(from), 1e-12);
        if from == 0 {
            shell.run(&format!("psd a.npy b.npy {options}")).succeeds();
            assert_close(&shell.load::<f64, Ix1>("b.npy").to_vec()?, &plain(0), 1e-12);
        }
    }
    Ok(())
}

#[test]
fn each_centre_frequency_has_a_mean_of_its_own_frames() -> Result<()> {
    let (shell, mut random) = (Shell::new(), fastrand::Rng::with_seed(3));
    let samples = Vec::from_iter((0..100).map(|_| Complex::new(random.f64(), random.f64())));
    shell.save_retuned(&samples, &[(0, 433e6), (21, 100e6), (50, 5e6), (53, 433e6)]);
    let outcome = shell.run("psd a.sigmf-meta a.npy --fft 8");
    assert!(outcome.stderr.contains("1 capture(s) are left out"), "{}", outcome.stderr);
    outcome.warns("a row for each centre frequency: 100 MHz, 433 MHz");
    let rows = shell.load::<f64, Ix2>("a.npy");
    assert_eq!(rows.dim(), (2, 8));
    for (row, ranges) in [&[(21, 50)][..], &[(0, 21), (53, 100)]].into_iter().enumerate() {
        let is_within =
            |start: &usize| ranges.iter().any(|&(first, end)| first <= *start && start + 8 <= end);
        let frames = Vec::from_iter(
            (0..100).step_by(4).filter(is_within).map(|at| density(&samples[at..][..8], 1e6, true)),
        );
        let mean =
            |bin: usize| frames.iter().map(|frame| frame[bin]).sum::<f64>() / frames.len() as f64;
        assert_close(&rows.row(row).to_vec()?, &Vec::from_iter((0..8).map(mean)), 1e-12);
    }
    let outcome = shell.run("psd a.sigmf-meta a.npy --fft 64");
    assert!(
        outcome.code == Some(1) && outcome.stderr.contains("never a frame of 64 between retunings")
    );
    // WAV has room for one centre, which would be wrong.
    shell.run("convert a.sigmf-meta a.wav").warns("retuned");
    assert!(!String::from_utf8(shell.run("info a.wav").succeeds()).unwrap().contains("centre"));
    Ok(())
}

#[test]
fn retunings_within_half_a_bin_or_under_a_given_centre_make_one_mean() -> Result<()> {
    let (shell, mut random) = (Shell::new(), fastrand::Rng::with_seed(4));
    let samples = Vec::from_iter((0..96).map(|_| Complex::new(random.f64(), random.f64())));
    let frames = Vec::from_iter(samples.windows(16).step_by(8).map(|it| density(it, 1e6, true)));
    let mean =
        Vec::from_iter((0..16).map(|bin| frames.iter().map(|it| it[bin]).sum::<f64>() / 11.0));
    let tune = |step: f64| {
        shell.save_retuned(
            &samples,
            &Vec::from_iter((0..20).map(|k| (4 * k, 1e8 - step * k as f64))),
        );
    };
    tune(1.0);
    shell.run("psd a.sigmf-meta a.npy --fft 16").warns("retuned");
    assert_close(&shell.load::<f64, Ix1>("a.npy").to_vec()?, &mean, 1e-12);
    tune(1e6);
    shell.run("psd a.sigmf-meta b.npy --fft 16 --centre 5M").succeeds();
    assert!(shell.get("a.npy") == shell.get("b.npy"));
    Ok(())
}

#[test]
fn frames_with_nan_are_reported_and_left_out_of_the_mean() -> Result<()> {
    let (shell, mut samples) = (Shell::new(), vec![1.0_f32; 32]);
    (samples[9], samples[20]) = (f32::NAN, f32::INFINITY);
    shell.save("a.npy", &samples);
    let options = "--fft 8 --overlap 0 --window rectangular";
    shell.run(&format!("psd a.npy b.npy {options}")).warns("2 of 4 frames");
    assert_close(
        &shell.load::<f32, Ix1>("b.npy").cast().to_vec()?,
        &[8.0, 0.0, 0.0, 0.0, 0.0],
        1e-6,
    );
    shell.run(&format!("spectrogram a.npy b.npy {options}")).warns("2 frame(s)");
    assert_eq!(
        shell.load::<f32, Ix2>("b.npy").column(0).is_finite().to_vec()?,
        [true, false, false, true]
    );
    shell.run("psd a.npy b.npy --fft 32").fails("every frame has NaN");
    Ok(())
}

#[test]
fn a_window_is_named_as_in_scipy() -> Result<()> {
    let shell = Shell::new();
    shell.save("a.npy", &[1.0_f32; 64]);
    // A constant's density at 0 is the length over the window's noise bandwidth in bins.
    for (name, bandwidth) in [("blackmanharris", 2.0044), ("flattop", 3.7702), ("Parzen", 1.888)] {
        shell.run(&format!("psd a.npy b.npy --fft 64 --window {name}")).succeeds();
        let density = shell.load::<f32, Ix1>("b.npy").get(0)?;
        assert_close(&[density.into()], &[64.0 / bandwidth], 1e-3);
    }
    shell.run("psd a.npy b.npy --window flattop:3").fails("lanczos, kaiser:BETA");
    Ok(())
}
