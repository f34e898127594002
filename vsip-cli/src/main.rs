//! The `vsip` command. Each subcommand has a file in `commands`, and the other modules are what they share.

mod clip;
mod columns;
mod commands;
mod input;
mod interrupt;
mod live;
#[cfg(unix)]
mod memory;
mod output;
mod picture;
mod sequence;
mod spectra;
mod units;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use vsip::Device;

/// Describes, converts and draws recordings, filters video, and denoises renders
#[derive(Parser)]
#[command(name = "vsip", version)]
struct Arguments {
    /// Where to compute: auto, cpu, cuda or cuda:N [default: VSIP_DEVICE, or else auto]
    #[arg(long, global = true, value_name = "NAME")]
    device: Option<String>,
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        // A reader that has had enough, as `head` has, is no failure.
        Err(error) if !output::is_unwanted() => {
            tell("error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    if let Some(name) = &arguments.device {
        Device::named(name)?.make_default();
    }
    interrupt::watch()?;
    arguments.command.run()
}

fn warn(message: impl Display) {
    tell("warning", message);
}

fn tell(level: &str, message: impl Display) {
    // There is nowhere to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{level}: {message}");
}
