//! `vsip filter`, on tones, whose filtered form is known.

use std::f64::consts::TAU;

use vsip::{Complex, DType, Ix1, Ix2, Matrix, Result};
use vsip_io::Reader;
use vsip_io::sigmf::{Metadata, json};

use crate::pictures::Picture;
use crate::shell::Shell;

fn tones(frequencies: &[f64], rate: f64, len: usize) -> Vec<f64> {
    (0..len)
        .map(|n| frequencies.iter().map(|hertz| (TAU * hertz * n as f64 / rate).cos()).sum())
        .collect()
}

/// The greatest difference in the middle half, which is clear of the transients.
fn distance(actual: &[f64], expected: &[f64]) -> f64 {
    assert_eq!(actual.len(), expected.len());
    (actual.len() / 4..actual.len() * 3 / 4)
        .map(|n| (actual[n] - expected[n]).abs())
        .fold(0.0, f64::max)
}

/// The amplitude at a frequency over the last second.
fn amplitude(samples: &[f64], hertz: f64, rate: f64) -> f64 {
    let term =
        |(n, sample): (usize, &f64)| Complex::from_polar(*sample, TAU * hertz * n as f64 / rate);
    samples.iter().rev().take(rate as usize).enumerate().map(term).sum::<Complex<f64>>().norm()
        * 2.0
        / rate
}

#[test]
fn a_fir_filter_keeps_its_band_in_step_with_the_input() -> Result<()> {
    let shell = Shell::new();
    shell.save("a.npy", &tones(&[500.0, 1500.0, 3000.0], 8e3, 12_000));
    for (option, kept) in [
        ("--low-pass 1k", &[500.0][..]),
        ("--high-pass 1.5k", &[1500.0, 3000.0]),
        ("--band-pass 1500:2500 --transition 500", &[1500.0]),
        ("--low-pass 1k --order 5000", &[500.0]),
        ("--band-stop 1k:2k --order 300", &[500.0, 3000.0]),
    ] {
        shell.run(&format!("filter a.npy b.npy --rate 8k {option}")).succeeds();
        let error = distance(&shell.load::<f64, Ix1>("b.npy").to_vec()?, &tones(kept, 8e3, 12_000));
        assert!(error < 3e-4, "{option}: {error}");
    }
    Ok(())
}

#[test]
fn recursive_filters_meet_their_specification() -> Result<()> {
    let shell = Shell::new();
    shell.save("a.npy", &tones(&[50.0, 100.0, 200.0, 250.0], 1e3, 3000));
    let gains = |options: &str| -> Result<[f64; 4]> {
        shell.run(&format!("filter a.npy b.npy --rate 1k --low-pass 200 {options}")).succeeds();
        let samples = shell.load::<f64, Ix1>("b.npy").to_vec()?;
        Ok([50.0, 100.0, 200.0, 250.0].map(|hertz| 20.0 * amplitude(&samples, hertz, 1e3).log10()))
    };
    for design in ["butterworth", "chebyshev1", "chebyshev2", "elliptic"] {
        let [first, second, edge, stop] =
            gains(&format!("--design {design} --transition 50 --ripple 1 --attenuation 60"))?;
        assert!(
            first.min(second) > -1.001 && (edge + 1.0).abs() < 1e-3 && stop < -60.0,
            "{design}: {first} {second} {edge} {stop}"
        );
    }
    let [first, second, ..] = gains("--notch 50:5 --notch 100:10 --design butterworth --order 4")?;
    assert!(first.max(second) < -100.0, "{first} {second}");
    assert!((gains("--design bessel --order 4")?[2] + 3.0103).abs() < 1e-3);
    Ok(())
}

#[test]
fn each_edge_of_a_wide_band_has_its_own_transition() -> Result<()> {
    let shell = Shell::new();
    shell.save("a.npy", &tones(&[240.0, 1000.0, 4080.0], 16e3, 32_000));
    shell.run("filter a.npy b.npy --rate 16k --band-pass 300:3.4k --design butterworth").succeeds();
    let samples = shell.load::<f64, Ix1>("b.npy").to_vec()?;
    let [below, inside, above] =
        [240.0, 1000.0, 4080.0].map(|hertz| amplitude(&samples, hertz, 16e3));
    assert!(below.max(above) < 1e-4 && (inside - 1.0).abs() < 0.012, "{below} {inside} {above}");
    Ok(())
}

#[test]
fn a_nan_and_a_turned_array_get_warnings() -> Result<()> {
    let shell = Shell::new();
    shell.save("a.npy", &[0.0, f64::NAN, 0.0]);
    shell.run("filter a.npy b.npy --rate 1k --notch 50").warns("NaN or infinite samples");
    vsip_io::npy::write(shell.path("c.npy"), &Matrix::<f32>::ones((2, 300)))?;
    shell.run("filter c.npy d.npy --rate 1k --notch 50").warns("is time its first axis?");
    Ok(())
}

#[test]
fn resampling_keeps_times_and_removes_aliases() -> Result<()> {
    let shell = Shell::new();
    shell.save("a.npy", &tones(&[1e3, 23e3], 48e3, 2001));
    for (options, rate, len, kept) in [
        ("--resample 44.1k", 44.1e3, 1839, &[1e3][..]),
        ("--resample 8k", 8e3, 334, &[1e3]),
        ("--resample 72k --low-pass 5k", 72e3, 3002, &[1e3]),
        ("--resample 48k", 48e3, 2001, &[1e3, 23e3]),
    ] {
        shell.run(&format!("filter a.npy b.wav --rate 48k {options}")).succeeds();
        let mut reader = Reader::open(shell.path("b.wav"))?;
        assert_eq!(reader.info().sample_rate, Some(rate));
        let error = distance(&reader.read_scaled::<f64>()?.to_vec()?, &tones(kept, rate, len));
        assert!(error < 3e-4, "{options}: {error}");
    }
    Ok(())
}

#[test]
fn channels_stay_apart_over_many_blocks_of_a_pipe() -> Result<()> {
    // So many channels that a block is shorter than the filters' delay.
    let (shell, channels, len) = (Shell::new(), 20_000, 120);
    let tone = tones(&[50.0], 1e3, len);
    let level = |channel: usize| channel as f64 / channels as f64;
    let samples = tone
        .iter()
        .flat_map(|sample| (0..channels).map(move |channel| (sample * level(channel)) as f32));
    vsip_io::npy::write(
        shell.path("a.npy"),
        &Matrix::from_shape_vec((len, channels), samples.collect())?,
    )?;
    let line = "filter - - --rate 1k --resample 250 --attenuation 15";
    shell.put("b.npy", shell.pipe(line, &shell.get("a.npy")).warns("20000 channels"));
    shell.save("one.npy", &tone);
    shell.put("c.npy", shell.pipe(line, &shell.get("one.npy")).succeeds());
    let (all, one) = (shell.load::<f32, Ix2>("b.npy"), shell.load::<f64, Ix1>("c.npy"));
    for channel in [0, 7777, channels - 1] {
        vsip::approx::assert_abs_diff_eq!(
            all.column(channel).cast::<f64>(),
            &one * level(channel),
            epsilon = 1e-5
        );
    }
    Ok(())
}

#[test]
fn integer_iq_becomes_complex_and_keeps_its_notes() -> Result<()> {
    let shell = Shell::new();
    let wave =
        |n: usize, hertz: f64, rate: f64| Complex::from_polar(0.25, TAU * hertz * n as f64 / rate);
    let samples = (0..4000).map(|n| wave(n, -20e3, 1e6) + wave(n, 300e3, 1e6));
    let parts = samples.flat_map(|sample| [sample.re, sample.im]);
    shell.put(
        "a.sigmf-data",
        Vec::from_iter(parts.flat_map(|part| ((part * 32768.0).round() as i16).to_le_bytes())),
    );
    let metadata = json!({
        "global": {"core:datatype": "ci16_le", "core:sample_rate": 1e6},
        "captures": [{"core:sample_start": 0, "core:frequency": 1e8}, {"core:sample_start": 2000, "core:frequency": 2e8}],
        "annotations": [{"core:sample_start": 400, "core:sample_count": 800}],
    });
    shell.put("a.sigmf-meta", metadata.to_string());
    shell.run("filter a.sigmf-meta b.sigmf-meta --resample 250k").warns("retuned");
    let mut reader = Reader::open(shell.path("b.sigmf-meta"))?;
    let info = reader.info().clone();
    assert_eq!(
        (info.sample_type, info.sample_rate, info.centre_frequency),
        (DType::C32, Some(250e3), Some(1e8))
    );
    assert_eq!(info.retunings()[0].frame, 500);
    let note = &Metadata::read(shell.path("b.sigmf-meta"))?.annotations[0];
    assert_eq!([&note["core:sample_start"], &note["core:sample_count"]], [100, 200]);
    let filtered = reader.read_scaled::<Complex<f64>>()?.to_vec()?;
    assert!(
        filtered.len() == 1000
            && (250..750).all(|n| (filtered[n] - wave(n, -20e3, 250e3)).norm() < 1e-4)
    );
    for name in ["b.cf32", "b.wav"] {
        shell.run(&format!("filter a.sigmf-meta {name} --resample 250k --centre 100M")).succeeds();
        assert_eq!(
            Reader::open(shell.path(name))?.read_scaled::<Complex<f64>>()?.to_vec()?,
            filtered
        );
    }
    Ok(())
}

#[test]
fn recordings_shorter_than_the_filter_keep_their_length() {
    let shell = Shell::new();
    for (len, expected) in [(0, 0), (1, 2), (5, 8)] {
        shell.save("a.npy", &vec![1.0_f32; len]);
        shell.run("filter a.npy b.npy --rate 2k --low-pass 300 --resample 3k").succeeds();
        assert_eq!(shell.load::<f32, Ix1>("b.npy").len(), expected);
    }
}

#[test]
fn the_response_is_drawn() {
    let shell = Shell::new();
    shell.save("a.npy", &[0.0_f32]);
    shell.run("filter a.npy --rate 8k --low-pass 2k --design butterworth --order 3 --response a.png --range -60:20").succeeds();
    let curve = Picture::decode(&shell.get("a.png")).places(|colour| colour == [31, 100, 170]);
    assert!(curve.len() > 500);
    for (across, up) in curve {
        let level = -10.0 * (1.0 + (TAU * across / 4.0).tan().powi(6)).log10();
        assert!((up * 80.0 - 60.0 - level).abs() < 1.0, "{across}, {up}");
    }
}

#[test]
fn bad_requests_name_their_cause_and_leave_no_file() {
    let shell = Shell::new();
    shell.save("a.npy", &[0.0_f32; 8]);
    for (options, cause) in [
        ("", "nothing to do"),
        ("--low-pass 4k", "below 4 kHz"),
        ("--band-pass 2k:1k", "must rise"),
        ("--low-pass 1k --high-pass 2k", "cannot be used with"),
        ("--low-pass 3k --transition 1k", "below 1000 Hz"),
        ("--low-pass 1k --transition 0.001", "widen --transition"),
        ("--low-pass 1k --order 31", "even --order"),
        ("--low-pass 1k --design bessel", "needs --order"),
        ("--low-pass 1k --ripple 0", "--ripple must be above 0"),
        ("--notch 5k", "--notch: the frequency"),
        ("--resample 7999.77", "no ratio of whole numbers"),
        ("--resample 0", "above 0"),
        ("--low-pass 1k --order 0", "at least 1"),
        ("--low-pass 1k --transition 0.5 --design butterworth", "or give --order"),
        ("--notch 50 --response b.npy", "different names"),
        ("--notch 50 --response c.png --to cu8", "cu8"),
    ] {
        shell.run(&format!("filter a.npy b.npy --rate 8k {options}")).fails(cause);
    }
    shell.run("filter a.npy b.npy --notch 50").fails("give --rate");
    shell.run("filter a.npy a.npy --rate 8k --notch 50").fails("also the input");
    assert_eq!(shell.count_files(), 1);
}
