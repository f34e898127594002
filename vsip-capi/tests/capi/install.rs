//! Installs the library as a user would, and builds the example against it.

use std::process::Command;

use libtest_mimic::Trial;

use crate::build::{in_crate, succeed};

pub fn trials() -> Vec<Trial> {
    let trial = crate::trial("install::serves_a_c89_program", serves_a_c89_program);
    vec![trial.with_kind("needs make, pkg-config and a build of its own").with_ignored_flag(true)]
}

fn serves_a_c89_program() {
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
        rm "$PREFIX/lib/libvsip.so"
        ./static"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).current_dir(&folder).env("SOURCE", in_crate("examples/radar.c"));
    shell.env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig")).env("PREFIX", &prefix);
    assert_eq!(succeed(&mut shell).matches("Doppler bin 20, range 1200").count(), 2);
}
