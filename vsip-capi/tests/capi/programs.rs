//! Makes tests of each program in `tests/c` and `tests/cxx`, and of the examples.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Trial;

use crate::build::{Placement, Program, in_crate, printed, sources, succeed};

/// With these sizes, a program's blocks are on both devices, and then all on the GPU.
const PLACEMENTS: [Placement; 3] = [Placement::Usual, Placement::Split(192), Placement::Split(0)];

/// Rust's hash maps and threads hold pointers into the middle of their memory, which valgrind takes for possible leaks.
const VALGRIND: [&str; 5] = [
    "valgrind",
    "--quiet",
    "--error-exitcode=9",
    "--leak-check=full",
    "--errors-for-leak-kinds=definite,indirect",
];

pub fn trials() -> Vec<Trial> {
    let each = |group: &'static str, folder: &str, test: fn(&Path)| {
        sources(folder).into_iter().map(move |source| {
            let name = format!("{group}::{}", source.file_stem().unwrap().display());
            crate::trial(&name, move || test(&source))
        })
    };
    let mut trials = vec![crate::trial("every_function_is_called", every_function_is_called)];
    trials.push(crate::trial("small_blocks_open_no_device", small_blocks_open_no_device));
    trials.extend(each("programs", "tests/c/programs", passes));
    trials.extend(each("cxx", "tests/cxx/programs", passes));
    trials.extend(each("examples", "examples", passes));
    trials.extend(each("misuse", "tests/c/misuse", each_misuse_is_named));
    let checked = each("valgrind", "tests/c/programs", is_clean_under_valgrind).chain(each(
        "valgrind::cxx",
        "tests/cxx/programs",
        is_clean_under_valgrind,
    ));
    trials.extend(checked.map(|trial| trial.with_kind("needs valgrind").with_ignored_flag(true)));
    trials
}

fn passes(source: &Path) {
    for program in Program::for_each_type(source) {
        for placement in PLACEMENTS {
            succeed(&mut program.command(&[], placement));
        }
    }
}

/// Its first call is on an expression that has no block.
fn small_blocks_open_no_device() {
    let program = &Program::for_each_type(&in_crate("tests/cxx/first_call.cpp"))[0];
    let mut command = program.command(&[], Placement::Usual);
    succeed(command.env("VSIP_DEVICE", "cuda:99").env("VSIP_LARGE_BYTES", "1000000"));
}

/// The first type alone: the others run the same code, and valgrind is slow.
fn is_clean_under_valgrind(source: &Path) {
    let program = &Program::for_each_type(source)[0];
    succeed(program.command(&VALGRIND, PLACEMENTS[1]).env("VSIP_POOLING", "off").arg("--brief"));
}

fn each_misuse_is_named(source: &Path) {
    for program in Program::for_each_type(source) {
        for case in 0.. {
            let output =
                program.command(&[], Placement::Usual).arg(case.to_string()).output().unwrap();
            let [expected, said] =
                [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            let report =
                format!("{}, case {case}: {}\n{}", program.name, output.status, printed(&output));
            let Some((function, cause)) = expected.trim().split_once(": ") else {
                assert!(case > 0 && output.status.success(), "{report}");
                break;
            };
            let is_named = said.starts_with(&format!("{function}: ")) && said.contains(cause);
            assert!(
                is_named && said.lines().count() == 1 && output.status.code() == Some(1),
                "{report}"
            );
        }
    }
}

fn every_function_is_called() {
    let mut uncalled: BTreeSet<_> =
        vsip_capi::header::prototypes().iter().map(|function| function.name).collect();
    for program in
        sources("tests/c/programs").iter().flat_map(|source| Program::for_each_type(source))
    {
        let symbols = succeed(Command::new("nm").arg("--undefined-only").arg(program.path()));
        symbols.split_whitespace().for_each(|symbol| _ = uncalled.remove(symbol));
    }
    assert!(uncalled.is_empty(), "no program calls {uncalled:?}");
}
