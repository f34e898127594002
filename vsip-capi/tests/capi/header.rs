//! The header is current, is clean in each language, and agrees with the standard's tables.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use libtest_mimic::Trial;
use vsip_capi::header::{prototypes, text};

use crate::build::{in_crate, succeed, workshop};
use crate::{recorded, trial};

pub fn trials() -> Vec<Trial> {
    vec![
        trial("header::is_current", || is_current("include/vsip.h", &text())),
        trial("header::is_clean_in_each_language", is_clean_in_each_language),
        trial("header::declares_what_the_library_exports", declares_what_the_library_exports),
        recorded("header::has_the_functions_of_the_recording", "api.tsv", has_the_functions),
        recorded("header::has_the_types_of_the_recording", "types.tsv", has_the_types),
        recorded(
            "header::coverage_of_the_recording_is_documented",
            "api.tsv",
            coverage_is_documented,
        ),
    ]
}

fn is_current(path: &str, expected: &str) {
    if std::env::var_os("VSIP_UPDATE_DOCS").is_some() {
        return std::fs::write(in_crate(path), expected).unwrap();
    }
    let found = std::fs::read_to_string(in_crate(path)).unwrap();
    assert!(found == expected, "{path} is stale: run this test with VSIP_UPDATE_DOCS=1");
}

fn compiles(source: &str, compiler: &str, options: &[&str]) {
    let folder = workshop();
    std::fs::write(folder.path().join("check.c"), source).unwrap();
    let strict =
        ["-Wall", "-Wextra", "-Wundef", "-pedantic", "-Werror", "-I.", "check.c", "-L.", "-lvsip"];
    succeed(Command::new(compiler).current_dir(&folder).args(options).args(strict));
}

fn is_clean_in_each_language() {
    let source = "#define N 8\n#define view 3\n#include <vsip.h>\n#include <vsip.h>\n\
                  int main(void) { return vsip_init(0) + (M_PI < view) + vsip_finalize(0); }\n";
    for standard in ["-std=c89", "-std=c99", "-std=c11"] {
        compiles(source, "cc", &[standard, "-Wstrict-prototypes"]);
    }
    for standard in ["-std=c++98", "-std=c++17"] {
        compiles(source, "c++", &[standard, "-xc++"]);
    }
}

fn declares_what_the_library_exports() {
    let folder = workshop();
    let symbols = succeed(Command::new("nm").current_dir(&folder).args([
        "-Dj",
        "--defined-only",
        "libvsip.so",
    ]));
    let mut exported: Vec<_> = symbols.lines().collect();
    let for_templates = std::fs::read_to_string(in_crate("include/vsip/impl/library.hpp")).unwrap();
    let words = for_templates.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let mut declared: Vec<_> = prototypes().iter().map(|function| function.name).collect();
    declared.extend(words.filter(|word| word.starts_with("vsip_cxx_")).collect::<BTreeSet<_>>());
    exported.sort_unstable();
    declared.sort_unstable();
    assert_eq!(exported, declared);
}

fn rows<const COLUMNS: usize>(table: &str) -> impl Iterator<Item = [&str; COLUMNS]> {
    table.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

/// Whether it takes a matrix or a tensor of indices, which the standard has no way to make.
fn is_of_no_view(name: &str) -> bool {
    ["vsip_dda_m", "vsip_dda_t"].iter().any(|start| name.starts_with(start))
        && ["_vi", "_mi", "_ti"].iter().any(|end| name.ends_with(end))
}

/// The compiler compares the types, so that aliases agree. Ours may add `const` or a result,
/// which refuses no call. The standard's misprints are corrected.
fn has_the_functions(table: &str) {
    let ours: BTreeMap<_, _> =
        prototypes().into_iter().map(|function| (function.name, function)).collect();
    let (mut source, mut missing) = ("#include <vsip.h>\n".to_owned(), Vec::new());
    for [name, _, _, output, parameters, _, _] in rows(table) {
        let Some(function) = ours.get(name) else {
            missing.extend((!is_of_no_view(name)).then_some(name));
            continue;
        };
        let mut parameters = parameters.replace("cvview_ti", "vview_ti");
        if name.starts_with("vsip_iir_destroy") {
            parameters = parameters.replace("fir", "iir");
        } else if name.starts_with("vsip_cs") && name.ends_with("lne_i") {
            parameters = parameters.replace("vsip_scalar", "vsip_cscalar");
        }
        if let Some(first) = function.parameters.first()
            && first.strip_prefix("const ").is_some_and(|bare| parameters.starts_with(bare))
        {
            parameters.insert_str(0, "const ");
        }
        let is_ours = name.contains("putattrib")
            || (name.starts_with("vsip_dda_c") && name.ends_with("create_i"));
        let output = if is_ours { &function.output } else { output };
        source += &format!("{output} {name}({parameters});\n");
    }
    compiles(&(source + "int main(void) { return 0; }\n"), "cc", &["-std=c11"]);
    assert!(missing.is_empty(), "{} functions are missing: {}", missing.len(), missing.join(" "));
}

fn has_the_types(table: &str) {
    let mut source = "#include <stddef.h>\n#include <vsip.h>\n".to_owned();
    let mut previous = "";
    for [kind, name, position, member, value, _] in rows(table) {
        let same = |ours: &str| format!("_Generic({ours}, {value}: 1, default: 0)");
        let claim = match kind {
            "typedef" => same(&format!("({name})0")),
            "macro" | "const" => format!("{name} == {value}"),
            "enum" => format!("({name}){member} == {value}"),
            "struct" if position == "0" => format!("offsetof({name}, {member}) == 0"),
            _ => format!("offsetof({name}, {member}) > offsetof({name}, {previous})"),
        };
        let typed =
            if kind == "struct" { same(&format!("(({name} *)0)->{member}")) } else { "1".into() };
        source += &format!("extern char holds[__extension__({claim} && {typed}) ? 1 : -1];\n");
        previous = member;
    }
    compiles(&(source + "int main(void) { return 0; }\n"), "cc", &["-std=c11", "-w"]);
}

fn coverage_is_documented(table: &str) {
    const PAGE: &str = "../docs/porting.md";
    const MARK: &str = "<!-- generated -->\n";
    let ours: Vec<_> = prototypes().iter().map(|function| function.name).collect();
    let tally = |label: &str, counts: &dyn Fn(&str, &str) -> bool| {
        let listed: Vec<[&str; 7]> =
            rows(table).filter(|row: &[&str; 7]| counts(row[2], row[5])).collect();
        format!(
            "| {label} | {} | {} |\n",
            listed.iter().filter(|row| ours.contains(&row[0])).count(),
            listed.len()
        )
    };
    let counts = [
        "| Functions | Here | In all |\n|---|---|---|\n".to_owned(),
        tally("Core Lite profile", &|profile, _| profile == "core-lite"),
        tally("Core profile, with Core Lite", &|profile, _| profile != "full"),
        tally("Those and the rest that JVSIP has", &|_, origin| origin != "spec-only"),
        tally("Those only in the text of the standard", &|_, origin| origin == "spec-only"),
    ];
    let page = std::fs::read_to_string(in_crate(PAGE)).unwrap();
    let [before, _, after] = page.split(MARK).collect::<Vec<_>>()[..] else {
        panic!("{PAGE} needs two marks")
    };
    is_current(PAGE, &[before, &counts.concat(), after].join(MARK));
}
