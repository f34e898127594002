//! Builds C and C++ programs against the library, and runs them on the device that `VSIP_DEVICE` names.
//!
//! Each file of `tests/c` and `tests/cxx` is a test, so they are listed at run time.

mod build;
mod dialects;
mod golden;
mod header;
mod install;
mod programs;
mod sar;

use std::path::PathBuf;

use libtest_mimic::{Arguments, Trial};

fn main() {
    let trials = [
        dialects::trials(),
        golden::trials(),
        header::trials(),
        install::trials(),
        programs::trials(),
        sar::trials(),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials.into_iter().flatten().collect()).exit();
}

/// A test that fails by panicking.
fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

/// A test of a file of reference data, which is not in the repository.
fn recorded(name: &str, file: &'static str, test: fn(&str)) -> Trial {
    let run = move || {
        let shared = std::env::var_os("VSIP_SHARED")
            .map_or_else(|| build::in_crate("../../shared"), PathBuf::from);
        let path = shared.join("vsipl").join(file);
        test(
            &std::fs::read_to_string(&path)
                .unwrap_or_else(|error| panic!("{}: {error}", path.display())),
        );
    };
    trial(name, run).with_kind("needs the reference data").with_ignored_flag(true)
}
