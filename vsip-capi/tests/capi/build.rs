//! Compiles and runs C and C++ programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;

use tempfile::TempDir;

/// A path in the crate. A copy of the test that has no checkout of its own runs from the root of one.
pub fn in_crate(path: &str) -> PathBuf {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    if here.exists() { here } else { Path::new("vsip-capi") }.join(path)
}

/// Runs `command`, which must succeed, and gives what it printed.
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}\n{}", output.status, printed(&output));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

pub fn printed(output: &Output) -> String {
    [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes)).concat()
}

/// A folder with `vsip.h` and `libvsip.so`, which is the library that cargo put beside this test.
pub fn workshop() -> TempDir {
    static HEADER: OnceLock<String> = OnceLock::new();
    let library = std::env::current_exe().unwrap().with_file_name("libvsip_capi.so");
    assert!(library.exists(), "{} is missing", library.display());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("vsip.h"), HEADER.get_or_init(vsip_capi::header::text))
        .unwrap();
    std::os::unix::fs::symlink(library, folder.path().join("libvsip.so")).unwrap();
    folder
}

fn strict(compiler: &str, standard: &str) -> Command {
    let mut command = Command::new(compiler);
    command.arg(format!("-std={standard}")).args(["-Wall", "-Wextra", "-Werror"]);
    command
}

/// A compiler that finds the headers of VSIPL++, and allows no warning.
pub fn cxx(compiler: &str, standard: &str) -> Command {
    let mut command = strict(compiler, standard);
    command.arg("-pedantic").arg("-I").arg(in_crate("include"));
    command
}

/// The C and C++ files of a folder, in order.
pub fn sources(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(in_crate(folder)).unwrap().map(|entry| entry.unwrap().path());
    let is_source = |path: &PathBuf| {
        path.extension().is_some_and(|end| end == "c" || end == "cpp" || end == "hpp")
    };
    let mut found: Vec<_> = entries.filter(is_source).collect();
    found.sort();
    found
}

/// Where blocks live.
#[derive(Clone, Copy, Debug)]
pub enum Placement {
    /// As `VSIP_DEVICE` has it.
    Usual,
    /// Blocks from this many bytes on are on the GPU, for which a second CPU device stands in if there is none.
    Split(usize),
}

/// A program, built for one type.
pub struct Program {
    folder: TempDir,
    /// Its source and its type, for messages.
    pub name: String,
}

impl Program {
    /// One for each of the types on the first line of `source`, or just one.
    pub fn for_each_type(source: &Path) -> Vec<Self> {
        let text = std::fs::read_to_string(source).unwrap();
        let types =
            text.lines().next().and_then(|line| line.strip_prefix("/* types:")?.strip_suffix("*/"));
        types.unwrap_or("f").split_whitespace().map(|of| Self::compile(source, of)).collect()
    }

    pub fn compile(source: &Path, of: &str) -> Self {
        let folder = workshop();
        let (path, suffix) = (folder.path(), of.strip_prefix('c').unwrap_or(of));
        let mut compiler = match source.extension().is_some_and(|extension| extension == "cpp") {
            true => cxx("c++", "c++11"),
            false => strict("cc", "c11"),
        };
        compiler.args(["-g", "-ffp-contract=off", "-pthread"]);
        compiler.arg(format!("-DSUFFIX={suffix}")).arg(format!("-DTYPE_{suffix}"));
        compiler.arg(format!("-DIS_COMPLEX={}", u8::from(of != suffix)));
        compiler.arg("-I").arg(path).arg("-I").arg(in_crate("tests/c/include"));
        compiler.arg(source).arg("-o").arg(path.join("program"));
        succeed(compiler.arg("-L").arg(path).args(["-lvsip", "-lm", "-Wl,-rpath,$ORIGIN"]));
        Self { folder, name: format!("{} for {of}", source.display()) }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("program")
    }

    /// A command that runs it, under `checker` unless that is empty.
    pub fn command(&self, checker: &[&str], placement: Placement) -> Command {
        let mut command = Command::new("env");
        command.arg(format!("PROGRAM={}", self.name)).args(checker).arg(self.path());
        if let Placement::Split(bytes) = placement {
            let has_gpu = std::env::var("VSIP_DEVICE").is_ok_and(|name| name.starts_with("cuda"));
            command.env("VSIP_LARGE_BYTES", bytes.to_string());
            command.envs((!has_gpu).then_some(("VSIP_DEVICE", "cpu")));
        }
        command
    }
}
