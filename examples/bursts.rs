//! Looks for bursts in a radio recording: converts 8-bit IQ samples, low-pass filters them, and prints
//! their mean power and how many are over a threshold.
//!
//! ```text
//! cargo run --release --example bursts [FILE [THRESHOLD]]
//! ```
//!
//! `FILE` holds unsigned 8-bit I and Q in turn, as `rtl_sdr` writes them; without it, a signal is made up.
//! Powers are in squared counts about 127.5.

use std::f32::consts::PI;
use std::process::ExitCode;

use vsip::prelude::*;

const USAGE: &str = "usage: bursts [FILE [THRESHOLD]]";
const DEFAULT_THRESHOLD: f32 = 2000.0;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("bursts: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let (path, threshold) = match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => (None, DEFAULT_THRESHOLD),
        [flag] if flag == "-h" || flag == "--help" => return Err(USAGE.into()),
        [path] => (Some(path.clone()), DEFAULT_THRESHOLD),
        [path, threshold] => (Some(path.clone()), parse_threshold(&threshold.to_string_lossy())?),
        _ => return Err(USAGE.into()),
    };
    let device = Device::try_default()?;
    let bytes = Vector::from(path.map_or_else(|| Ok(made_up()), |path| read(path.as_ref()))?);
    let report = analyse(&bytes, threshold)?;
    println!("device: {device}");
    println!("samples: {}", bytes.len() / 2);
    println!("unfiltered mean power: {:.2}", report.unfiltered_power);
    println!("filtered mean power: {:.2}", report.power);
    println!("samples over {threshold}: {}", report.over);
    println!("kernels: {}", device.stats().launches);
    Ok(())
}

struct Report {
    unfiltered_power: f32,
    power: f32,
    over: usize,
}

/// One kernel converts, filters and squares; a second makes all three sums.
fn analyse(bytes: &Vector<u8>, threshold: f32) -> vsip::Result<Report> {
    let iq = (bytes.cast::<f32>() - 127.5).as_complex();
    let power = Fir::new(&Vector::from(low_pass(31, 0.25)))?.apply(&iq).norm_sqr();
    let (unfiltered, mean, over) =
        (iq.norm_sqr().mean(), power.mean(), power.gt(threshold).count());
    vsip::eval(&[&unfiltered, &mean, &over])?;
    Ok(Report { unfiltered_power: unfiltered.get()?, power: mean.get()?, over: over.get()? })
}

fn parse_threshold(text: &str) -> Result<f32, String> {
    let threshold = text.parse().ok().filter(|threshold: &f32| threshold.is_finite());
    threshold.ok_or_else(|| format!("the threshold must be a number, not {text:?}"))
}

fn read(path: &std::path::Path) -> Result<Vec<u8>, String> {
    let name = path.display();
    let mut bytes = std::fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    if bytes.len() < 2 {
        return Err(format!("{name} holds no samples"));
    }
    if bytes.len() % 2 == 1 {
        eprintln!("bursts: {name} ends in half a sample, which is left out");
        bytes.pop();
    }
    Ok(bytes)
}

/// A weak tone outside the filter's band, with a strong one inside it for 120 samples in every 5,000.
fn made_up() -> Vec<u8> {
    let sample = |n: u32| {
        let tone = |period: u32| Complex::cis(2.0 * PI * (n % period) as f32 / period as f32);
        let z = 10.0 * tone(3) + if n % 5000 < 120 { 80.0 } else { 0.0 } * tone(50);
        [z.re, z.im].map(|part| (part + 127.5).round() as u8)
    };
    (0..1_000_000).flat_map(sample).collect()
}

/// A Hamming-windowed sinc with unit gain, whose `cutoff` is in cycles per sample. `len` is odd.
fn low_pass(len: i32, cutoff: f32) -> Vec<f32> {
    let tap = |k: i32| {
        let t = k as f32;
        let sinc = if k == 0 { 2.0 * cutoff } else { (2.0 * PI * cutoff * t).sin() / (PI * t) };
        sinc * (0.54 + 0.46 * (2.0 * PI * t / (len - 1) as f32).cos())
    };
    let taps: Vec<f32> = (-len / 2..=len / 2).map(tap).collect();
    let gain: f32 = taps.iter().sum();
    taps.iter().map(|tap| tap / gain).collect()
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    /// Checks the default device and the CPU against a direct sum in `f64`.
    fn check(bytes: &[u8]) -> Report {
        let sample =
            |pair: &[u8]| Complex::new(f64::from(pair[0]) - 127.5, f64::from(pair[1]) - 127.5);
        let (iq, taps): (Vec<Complex<f64>>, _) =
            (bytes.chunks(2).map(sample).collect(), low_pass(31, 0.25));
        let output = |n: usize| -> Complex<f64> {
            taps.iter()
                .zip(iq[..=n].iter().rev())
                .map(|(&tap, sample)| f64::from(tap) * sample)
                .sum()
        };
        let power: Vec<f64> = (0..iq.len()).map(|n| output(n).norm_sqr()).collect();
        let over = |factor: f64| {
            power.iter().filter(|&&p| p > f64::from(DEFAULT_THRESHOLD) * factor).count()
        };

        let [report, on_cpu] = [Device::default().name(), "cpu"].map(|name| {
            let device = Device::builder(name).open().unwrap();
            let report = device.scope(|| analyse(&Vector::from(bytes), DEFAULT_THRESHOLD)).unwrap();
            assert_eq!(device.stats().launches, 2);
            let mean = power.iter().sum::<f64>() / power.len() as f64;
            assert_relative_eq!(f64::from(report.power), mean, max_relative = 1e-6);
            assert!((over(1.0 + 1e-5)..=over(1.0 - 1e-5)).contains(&report.over));
            report
        });
        assert_eq!((report.unfiltered_power, report.over), (on_cpu.unfiltered_power, on_cpu.over));
        report
    }

    #[test]
    fn the_made_up_bursts_are_found() {
        // 200 bursts of 120 samples, less their ramps.
        assert!((23_000..=24_000).contains(&check(&made_up()).over));
    }

    #[test]
    #[ignore = "needs the reference recordings, in ../shared or in $VSIP_SHARED"]
    fn a_real_recording_has_its_known_power() {
        let shared = std::env::var("VSIP_SHARED").unwrap_or_else(|_| "../shared".to_owned());
        let bytes = read(format!("{shared}/files/iq/modes1.bin").as_ref()).unwrap();
        assert_eq!(format!("{:.2}", check(&bytes).unfiltered_power), "619.10");
    }
}
