//! Installs the library as a user would, and builds examples against it.

use std::process::Command;

use libtest_mimic::Trial;

use crate::build::{in_crate, succeed};

const CMAKE_PROJECT: &str = "cmake_minimum_required(VERSION 3.10)
project(port CXX)
find_package(vsip 0.1 REQUIRED)
add_executable(vsma vsma.cpp)
target_link_libraries(vsma vsip::vsip)
";

pub fn trials() -> Vec<Trial> {
    let trial = crate::trial("install::serves_c89_and_cxx_programs", serves_c89_and_cxx_programs);
    vec![
        trial
            .with_kind("needs make, pkg-config, CMake and a build of its own")
            .with_ignored_flag(true),
    ]
}

fn serves_c89_and_cxx_programs() {
    let folder = tempfile::tempdir().unwrap();
    let prefix = folder.path().join("my radar's & sonar's #1");
    succeed(
        Command::new("make")
            // Optimising would take minutes, and change nothing that is installed or linked.
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")
            .env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/install"))
            .arg("-C")
            .arg(in_crate(""))
            .arg("install")
            .arg(format!("PREFIX={}", prefix.display())),
    );
    // pkg-config escapes its paths for a shell that reads them again, as make's does.
    let script = r#"set -e
        eval "cc -std=c89 -pedantic -Werror \"\$SOURCE\" $(pkg-config --cflags --libs vsip) -o shared"
        cc "$SOURCE" -I"$PREFIX/include" "$PREFIX/lib/libvsip.a" -lm -lpthread -ldl -o static
        ./shared
        eval "c++ -Werror \"\$CXX_SOURCE\" $(pkg-config --cflags --libs vsip) -o vsma"
        ./vsma
        ln -s "$PREFIX" prefix
        cp "$CXX_SOURCE" vsma.cpp
        cmake -B build -DCMAKE_PREFIX_PATH="$PWD/prefix"
        cmake --build build
        build/vsma
        rm "$PREFIX/lib/libvsip.so"
        ./static"#;
    std::fs::write(folder.path().join("CMakeLists.txt"), CMAKE_PROJECT).unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).current_dir(&folder).env("SOURCE", in_crate("examples/radar.c"));
    shell.env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig")).env("PREFIX", &prefix);
    let printed = succeed(shell.env("CXX_SOURCE", in_crate("examples/vsma.cpp")));
    assert_eq!(printed.matches("Doppler bin 20, range 1200").count(), 2);
    assert_eq!(printed.matches("1.22 1.22 1.22 1.22").count(), 2);
}
