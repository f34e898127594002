//! The command's time and peak memory on a large cu8 recording. `VSIP_BENCH_MB` sets its size.

use std::fs::{self, File};
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const JOBS: [&str; 6] = [
    "convert a.cu8 -",
    "psd a.cu8 out.png",
    "psd - out.png --raw cu8",
    "spectrogram a.cu8 out.png",
    "spectrogram a.cu8 out.png --fft 4096 --merge max",
    "spectrogram a.cu8 - --to npy",
];

fn main() -> Result<()> {
    let megabytes =
        std::env::var("VSIP_BENCH_MB").map_or(Ok(1000), |text| text.parse::<usize>())?;
    let program = std::env::var_os("VSIP_COMMAND").unwrap_or(env!("CARGO_BIN_EXE_vsip").into());
    let (program, folder) = (fs::canonicalize(program)?, tempfile::tempdir()?);
    let noise: Vec<u8> = (0..1_000_000).map(|_| fastrand::u8(..)).collect();
    let mut file = File::create(folder.path().join("a.cu8"))?;
    (0..megabytes).try_for_each(|_| file.write_all(&noise))?;
    println!("{:52}{:>8}{:>8}{:>10}", format!("{megabytes} MB of cu8"), "s", "MS/s", "peak MB");
    for job in JOBS {
        let mut command = Command::new(&program);
        command.args(job.split(' ')).current_dir(&folder).stdout(Stdio::null());
        let (seconds, peak) = measure(command.stdin(File::open(folder.path().join("a.cu8"))?))?;
        println!("{job:52}{seconds:8.2}{:8.0}{peak:10.0}", megabytes as f64 / 2.0 / seconds);
    }
    Ok(())
}

/// Seconds, and the most resident megabytes that Linux reports, which are NaN elsewhere.
fn measure(command: &mut Command) -> Result<(f64, f64)> {
    let (start, mut child, mut peak) = (Instant::now(), command.spawn()?, f64::NAN);
    loop {
        if let Some(status) = child.try_wait()? {
            ensure!(status.success(), "the command failed");
            return Ok((start.elapsed().as_secs_f64(), peak / 1e3));
        }
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
        peak = kilobytes.map_or(Ok(peak), str::parse)?;
        std::thread::sleep(Duration::from_millis(2));
    }
}
