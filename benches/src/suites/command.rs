//! The `vsip` command's time and peak memory on a recording in cu8.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use vsip::Result;

use super::files::reading;
use crate::bench::{Bench, Cost};
use crate::limits::{fft_operations, lasting, moving};

/// Each command, and how many transforms take in each sample.
const JOBS: [(&str, f64); 3] =
    [("convert a.cu8 -", 0.0), ("psd a.cu8 a.png", 2.0), ("spectrogram a.cu8 a.png", 2.0)];

pub fn run(bench: &Bench) -> Result<()> {
    if !bench.is_cpu() {
        return Ok(());
    }
    let (program, folder, megabytes) =
        (super::built("vsip")?, tempfile::tempdir()?, 100 * bench.scale);
    let (noise, path) =
        (Vec::from_iter((0..1_000_000).map(|_| fastrand::u8(..))), folder.path().join("a.cu8"));
    let mut file = File::create(&path)?;
    (0..megabytes).try_for_each(|_| file.write_all(&noise))?;
    let reading = reading(&path)?.floor();
    for (job, transforms) in JOBS.into_iter().filter(|job| bench.wants(job.0)) {
        let mut command = Command::new(&program);
        let cost =
            measure(command.args(job.split(' ')).current_dir(&folder).stdout(Stdio::null()))?;
        let computing =
            moving(0).computing(transforms * fft_operations(megabytes * 500_000, 1024)).floor();
        let note = format!("{} MB resident", cost.bytes / 1_000_000);
        bench.record(&format!("vsip {job}"), lasting(reading.max(computing)), cost, &note);
    }
    Ok(())
}

/// Its bytes are the most that Linux reports as resident, and 0 elsewhere.
fn measure(command: &mut Command) -> Result<Cost> {
    let (start, mut child, mut bytes) = (Instant::now(), command.spawn()?, 0);
    loop {
        match child.try_wait()? {
            Some(status) if status.success() => {
                return Ok(Cost { bytes, ..Cost::seconds(start.elapsed().as_secs_f64()) });
            }
            Some(status) => return Err(io::Error::other(format!("{command:?}: {status}")).into()),
            None => std::thread::sleep(Duration::from_millis(1)),
        }
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
        bytes = kilobytes
            .and_then(|text| text.parse::<usize>().ok())
            .map_or(bytes, |count| count << 10);
    }
}
