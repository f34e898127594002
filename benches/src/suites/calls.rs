//! Compiles and runs `calls.c`, which times the C VSIPL library.

use std::fs;
use std::process::Command;

use vsip::Result;

use super::{built, succeed};
use crate::bench::{Bench, Cost};
use crate::limits::moving;

pub fn run(bench: &Bench) -> Result<()> {
    let (folder, library) = (tempfile::tempdir()?, built("libvsip_capi.so")?);
    fs::write(folder.path().join("vsip.h"), include_str!("../../../vsip-capi/include/vsip.h"))?;
    fs::write(folder.path().join("calls.c"), include_str!("calls.c"))?;
    // The library names itself so.
    fs::copy(library, folder.path().join("libvsip.so"))?;
    succeed(
        Command::new("cc")
            .args("-std=c11 -O2 -I. calls.c -o calls -L. -lvsip -lm".split(' '))
            .current_dir(&folder),
    )?;
    let mut program = Command::new(folder.path().join("calls"));
    program
        .args([bench.count(1 << 27), bench.scale].map(|size| size.to_string()))
        .env("LD_LIBRARY_PATH", folder.path());
    for line in succeed(&mut program)?.lines() {
        let [case, seconds, bytes, operations] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("calls.c printed {line:?}");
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
