//! Times suites of cases on the default device: `vsip-bench [--scale N] SUITE[:WORDS]...`.
//!
//! It prints a row of tab-separated values for each case whose name has the words. `report.py` runs it
//! beside the peers, and makes the tables.

// Each example that a suite includes has its own copy of their common module.
#![allow(clippy::duplicate_mod)]

mod bench;
mod data;
mod iterations;
mod limits;
mod stopwatch;
mod suites;

use std::process::ExitCode;

use vsip::{Device, Error, ErrorKind, Result};

use bench::Bench;
use suites::SUITES;

fn run(arguments: &[String]) -> Result<()> {
    let names = SUITES.iter().map(|suite| suite.0).collect::<Vec<_>>().join(", ");
    let usage =
        || Error::new(ErrorKind::InvalidArgument, format!("give [--scale N] and some of: {names}"));
    let (scale, chosen) = match arguments {
        [] => return Err(usage()),
        [flag, scale, chosen @ ..] if flag == "--scale" => {
            (scale.parse().map_err(|_| usage())?, chosen)
        }
        chosen => (1, chosen),
    };
    Device::try_default()?;
    for choice in chosen {
        let (name, words) = choice.split_once(':').unwrap_or((choice, ""));
        let &(name, suite) = SUITES.iter().find(|suite| suite.0 == name).ok_or_else(usage)?;
        suite(&Bench::new(name, words, scale))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let outcome = run(&Vec::from_iter(std::env::args().skip(1)));
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
