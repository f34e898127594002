//! The suites, each of which is a table of `docs/performance.md`.

mod applications;
mod arrays;
mod blocks;
mod calls;
mod command;
mod deform;
mod denoise;
mod everyday;
mod feedback;
mod fields;
mod files;
mod first;
mod gradients;
mod h264;
mod images;
mod iterations;
mod jobs;
mod linalg;
mod loops;
mod order;
#[cfg(feature = "mpi")]
mod ranks;
mod rows;
mod signals;
mod streams;
mod sweep;
mod toolbox;
mod transforms;
mod video;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use vsip::{Device, Result};

use crate::bench::{Bench, Cost};
use crate::limits::{Work, copy_rate, product_rate};

type Suite = fn(&Bench) -> Result<()>;

pub const SUITES: &[(&str, Suite)] = &[
    ("first", first::run),
    ("limits", limits),
    ("arrays", arrays::run),
    ("transforms", transforms::run),
    ("signals", signals::run),
    ("order", order::run),
    ("linalg", linalg::run),
    ("jobs", jobs::run),
    ("fields", fields::run),
    ("rows", rows::run),
    ("toolbox", toolbox::run),
    ("everyday", everyday::run),
    ("gradients", gradients::run),
    ("applications", applications::run),
    ("feedback", feedback::run),
    ("blocks", blocks::run),
    ("loops", loops::run),
    ("iterations", iterations::run),
    ("streams", streams::run),
    ("images", images::run),
    ("video", video::run),
    ("h264", h264::run),
    ("denoise", denoise::run),
    ("deform", deform::run),
    ("calls", calls::run),
    ("statements", calls::run_statements),
    ("files", files::run),
    ("command", command::run),
    #[cfg(feature = "mpi")]
    ("ranks", ranks::run),
    ("sweep", sweep::run),
    ("sweep-read", sweep::run_with_reads),
];

/// The rates that the other suites' shares come from.
fn limits(bench: &Bench) -> Result<()> {
    eprintln!("{}", Device::try_default()?);
    let record = |case: &str, amount: f64, rate: f64, note: String| {
        bench.record(case, Work::default(), Cost::seconds(amount / rate), &note);
    };
    for (size, bytes) in [("512 MiB", 1 << 30), ("8 MiB", 1 << 24), ("256 KiB", 1 << 19)] {
        let rate = copy_rate(bytes);
        record(
            &format!("a bare copy of {size}"),
            bytes as f64,
            rate,
            format!("{:.0} GB/s", rate / 1e9),
        );
    }
    for (name, is_half) in [("f32", false), ("f16", true)] {
        if !(is_half && bench.is_cpu()) {
            let rate = product_rate(is_half);
            let note = format!("{:.0} GFLOP/s", rate / 1e9);
            record(&format!("10^9 operations of an {name} matrix product"), 1e9, rate, note);
        }
    }
    Ok(())
}

/// Runs `command`, and gives what it printed.
fn succeed(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(std::io::Error::other(format!("{command:?}: {}", output.status)).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A file that cargo has built beside this program.
fn built(name: &str) -> Result<PathBuf> {
    let path = std::env::current_exe()?.with_file_name(name);
    match path.exists() {
        true => Ok(path),
        false => {
            Err(std::io::Error::other(format!("{} has not been built", path.display())).into())
        }
    }
}
