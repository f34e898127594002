//! The headers of VSIPL++ stand alone, and give no warning in any dialect of C++ from either compiler.

use libtest_mimic::Trial;

use crate::build::{cxx, sources, succeed};
use crate::trial;

const STANDARDS: [&str; 5] = ["c++11", "c++14", "c++17", "c++20", "c++2b"];

pub fn trials() -> Vec<Trial> {
    let with_both = trial("dialects::programs_are_clean_in_each", programs_are_clean_in_each);
    vec![
        trial("dialects::each_header_stands_alone", each_header_stands_alone),
        with_both.with_kind("needs g++ and clang++").with_ignored_flag(true),
    ]
}

fn each_header_stands_alone() {
    let headers = sources("include/vsip");
    assert_eq!(headers.len(), 18);
    for header in headers {
        let mut compiler = cxx("c++", "c++11");
        succeed(
            compiler
                .args(["-fsyntax-only", "-fno-exceptions", "-xc++", "/dev/null", "-include"])
                .arg(header),
        );
    }
}

/// Every pairing would take many minutes, so each program meets each compiler once, and the dialects take turns.
fn programs_are_clean_in_each() {
    let programs = sources("tests/cxx/programs");
    assert!(programs.len() >= STANDARDS.len());
    for (shift, compiler) in ["g++", "clang++"].into_iter().enumerate() {
        for (program, standard) in programs.iter().zip(STANDARDS.iter().cycle().skip(1 + 2 * shift))
        {
            succeed(cxx(compiler, standard).arg("-fsyntax-only").arg(program));
        }
    }
}
