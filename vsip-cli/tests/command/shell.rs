//! A folder in which to run the command.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;
use vsip::{Array, Complex, Dimension, Element};
use vsip_io::sigmf::json;

pub struct Shell {
    folder: TempDir,
    /// On the command's address space, in MiB.
    cap: Option<usize>,
}

pub struct Outcome {
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub code: Option<i32>,
}

impl Shell {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), cap: None }
    }

    /// One whose commands run on the CPU, in so many MiB of address space.
    #[cfg(target_os = "linux")]
    pub fn capped(mib: usize) -> Self {
        Self { cap: Some(mib), ..Self::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn save<T: Element>(&self, name: &str, samples: &[T]) {
        vsip_io::npy::write(self.path(name), &vsip::Vector::from(samples)).unwrap();
    }

    /// Writes a.sigmf-meta at 1 MHz, with the first sample and the frequency of each capture.
    pub fn save_retuned(&self, samples: &[Complex<f64>], captures: &[(usize, f64)]) {
        let captures = captures
            .iter()
            .map(|(start, hertz)| json!({"core:sample_start": start, "core:frequency": hertz}));
        let global = json!({"core:datatype": "cf64_le", "core:sample_rate": 1e6});
        self.put(
            "a.sigmf-meta",
            json!({"global": global, "captures": Vec::from_iter(captures)}).to_string(),
        );
        let parts = samples.iter().flat_map(|sample| [sample.re, sample.im]);
        self.put("a.sigmf-data", Vec::from_iter(parts.flat_map(f64::to_le_bytes)));
    }

    pub fn load<T: Element, D: Dimension>(&self, name: &str) -> Array<T, D> {
        vsip_io::npy::read(self.path(name)).unwrap()
    }

    pub fn count_files(&self) -> usize {
        self.folder.path().read_dir().unwrap().count()
    }

    pub fn start(&self, line: &str) -> Child {
        let mut command = self.command(line);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// The words of `line` may be quoted.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(program());
        if let Some(mib) = self.cap {
            command = Command::new("sh");
            command
                .arg("-c")
                .arg(format!(r#"ulimit -v {} && exec "$0" "$@""#, mib << 10))
                .arg(program());
            // Each thread takes addresses for its stack and its heap, so the machine's cores must not count.
            command.envs([
                ("VSIP_DEVICE", "cpu"),
                ("RAYON_NUM_THREADS", "2"),
                ("MALLOC_ARENA_MAX", "1"),
            ]);
        }
        command.args(shell_words::split(line).unwrap());
        command.current_dir(&self.folder).env("RUST_BACKTRACE", "1");
        command
    }

    pub fn pipe(&self, line: &str, input: &[u8]) -> Outcome {
        self.feed(line, input)
    }

    /// [`pipe`](Self::pipe), for an input that may have no end.
    pub fn feed(&self, line: &str, mut input: impl Read + Send) -> Outcome {
        let mut child = self.start(line);
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The command may stop reading early.
            scope.spawn(move || io::copy(&mut input, &mut stdin).ok());
            child.wait_with_output().unwrap()
        });
        output.into()
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.pipe(line, &[])
    }
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let stderr = String::from_utf8(output.stderr).unwrap();
        Self { stdout: output.stdout, stderr, code: output.status.code() }
    }
}

impl Outcome {
    /// Success, with nothing on standard error. Gives standard output.
    #[track_caller]
    pub fn succeeds(self) -> Vec<u8> {
        assert_eq!((self.code, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    pub fn warns(self, cause: &str) -> Vec<u8> {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        assert!(
            self.stderr.starts_with("warning: ") && self.stderr.contains(cause),
            "{}",
            self.stderr
        );
        self.stdout
    }

    #[track_caller]
    pub fn fails(self, cause: &str) {
        assert!(matches!(self.code, Some(1 | 2)), "{:?}: {}", self.code, self.stderr);
        assert!(
            self.stderr.starts_with("error: ") && self.stderr.contains(cause),
            "{}",
            self.stderr
        );
        assert!(!self.stderr.to_lowercase().contains("backtrace"), "{}", self.stderr);
    }
}

/// The command under test.
pub fn program() -> PathBuf {
    let program = std::env::var_os("VSIP_COMMAND").unwrap_or(env!("CARGO_BIN_EXE_vsip").into());
    fs::canonicalize(program).unwrap()
}

/// The value on the line of `vsip info` that starts with `name`.
#[track_caller]
pub fn row(listing: &[u8], name: &str) -> String {
    let text = String::from_utf8_lossy(listing);
    text.lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix("  "))
        .unwrap()
        .trim()
        .to_owned()
}

/// A file of the reference data, which is not in the repository.
pub fn shared(name: &str) -> PathBuf {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    std::path::absolute(std::env::var_os("VSIP_SHARED").map_or(beside, PathBuf::from).join(name))
        .unwrap()
}

/// The interpreter for the reference data's scripts.
pub fn python() -> OsString {
    std::env::var_os("PYTHON").unwrap_or("python3".into())
}
