//! Compiles and runs `calls.c`, which times C VSIPL, and `statements.cpp`, which times VSIPL++.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use vsip::Result;

use super::{built, succeed};
use crate::bench::{Bench, Cost};
use crate::limits::moving;

pub fn run(bench: &Bench) -> Result<()> {
    time(bench, ["cc", "-std=c11", "calls.c"], include_str!("calls.c"))
}

pub fn run_statements(bench: &Bench) -> Result<()> {
    time(bench, ["c++", "-std=c++11", "statements.cpp"], include_str!("statements.cpp"))
}

/// A copy of this program that has no checkout of its own runs from the root of one.
fn headers() -> Result<PathBuf> {
    let own = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    Ok(std::path::absolute(
        if own.exists() { own } else { Path::new(".") }.join("vsip-capi/include"),
    )?)
}

fn time(bench: &Bench, [compiler, standard, file]: [&str; 3], source: &str) -> Result<()> {
    let (folder, library) = (tempfile::tempdir()?, built("libvsip_capi.so")?);
    fs::write(folder.path().join(file), source)?;
    // The library names itself so.
    fs::copy(library, folder.path().join("libvsip.so"))?;
    let mut build = Command::new(compiler);
    build.current_dir(&folder).args([standard, "-O2", file, "-I"]).arg(headers()?);
    succeed(build.args(["-o", "program", "-L.", "-lvsip", "-lm"]))?;
    let mut program = Command::new(folder.path().join("program"));
    program
        .args([bench.count(1 << 27), bench.scale].map(|size| size.to_string()))
        .env("LD_LIBRARY_PATH", folder.path());
    for line in succeed(&mut program)?.lines() {
        let [case, seconds, bytes, operations] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{file} printed {line:?}");
        };
        let [seconds, bytes, operations] =
            [seconds, bytes, operations].map(|text| text.parse::<f64>().expect("a number"));
        if let Some(case) = case.strip_prefix('*') {
            bench.record_peer(case, "plain C loop", seconds);
            continue;
        }
        bench.record(
            case,
            moving(bytes as usize).computing(operations),
            Cost::seconds(seconds),
            "",
        );
    }
    Ok(())
}
