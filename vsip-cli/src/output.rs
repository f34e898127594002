//! Where a subcommand's results go.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, bail};
use same_file::Handle;
use vsip_io::{Format, Info, Output, Writer};

use crate::input::is_pipe;
use crate::interrupt::remove_on_signal;

static IS_STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);
static HAS_STARTED_A_FILE: AtomicBool = AtomicBool::new(false);

/// Names with these promise a format. Any other name may be given to any output.
const EXTENSIONS: &[&str] = &[
    "avi", "csv", "exr", "jpeg", "jpg", "mkv", "mov", "mp4", "npy", "pfm", "png", "ts", "wav",
    "webm", "y4m",
];

/// Whether the reader of standard output has gone, and no file is lost by stopping.
pub fn is_unwanted() -> bool {
    IS_STDOUT_CLOSED.load(Relaxed) && !HAS_STARTED_A_FILE.load(Relaxed)
}

/// Standard output, which notes when its reader has gone.
pub struct Stdout;

fn note_closing(error: &io::Error) {
    IS_STDOUT_CLOSED.fetch_or(error.kind() == ErrorKind::BrokenPipe, Relaxed);
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).inspect_err(note_closing)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(note_closing)
    }
}

/// Starts a file, or standard output for `-`. It may be none of `inputs`.
pub fn create_text(path: &Path, inputs: &[PathBuf]) -> Result<Output<'static>> {
    refuse_inputs(path, inputs)?;
    start(path)
}

/// [`create_text`], for bytes that would garble a terminal.
pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Output<'static>> {
    refuse_terminal(path)?;
    create_text(path, inputs)
}

/// [`create`], for a file of the one format that has this `extension`.
pub fn create_as(extension: &str, path: &Path, inputs: &[PathBuf]) -> Result<Output<'static>> {
    refuse_terminal(path)?;
    refuse_inputs(path, inputs)?;
    refuse_other_formats(extension, path)?;
    start(path)
}

fn start(path: &Path) -> Result<Output<'static>> {
    if is_pipe(path) {
        return Ok(Output::pipe(Stdout));
    }
    let output = Output::create(path)?;
    HAS_STARTED_A_FILE.store(true, Relaxed);
    remove_on_signal(output.draft());
    Ok(output)
}

fn refuse_terminal(path: &Path) -> Result<()> {
    if is_pipe(path) && io::stdout().is_terminal() {
        bail!("standard output is a terminal: pipe it somewhere, or name a file");
    }
    Ok(())
}

/// Fails if `path` names another format, as when an argument was left out and an input took the output's place.
pub fn refuse_other_formats(extension: &str, path: &Path) -> Result<()> {
    let given = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if given != extension && EXTENSIONS.contains(&&given[..]) {
        bail!("{}: this output is {extension}, not {given}: name it .{extension}", path.display());
    }
    Ok(())
}

pub fn parse_format(name: &str) -> Result<Format, &'static str> {
    let extension = if name == "sigmf" { "sigmf-meta" } else { name };
    Format::of_path(format!("file.{extension}"))
        .ok_or("expected npy, wav, sigmf or a raw format such as cu8")
}

/// The format of a recording to write, by `--to` or else by its name.
pub fn format_of(path: &Path, to: Option<Format>) -> Result<Format> {
    let format = to.or(Format::of_path(path)).or(is_pipe(path).then_some(Format::Npy));
    format.with_context(|| {
        format!(
            "{}: name it .npy, .wav, .sigmf-meta, .cu8 or the like, or give --to",
            path.display()
        )
    })
}

/// [`create`], for a recording or an array.
pub fn writer(
    path: &Path,
    inputs: &[PathBuf],
    format: Format,
    info: &Info,
) -> Result<Writer<'static>> {
    if format != Format::Sigmf {
        return Ok(Writer::new(create(path, inputs)?, format, info)?);
    }
    if is_pipe(path) {
        bail!("SigMF is two files, so it cannot go to standard output");
    }
    for extension in ["sigmf-meta", "sigmf-data"] {
        refuse_inputs(&path.with_extension(extension), inputs)?;
    }
    let writer = Writer::create_as(path, format, info)?;
    remove_on_signal(writer.drafts());
    Ok(writer)
}

/// Fails if writing to `path` would replace one of `inputs`.
pub fn refuse_inputs(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Some(output) = file_at(path, Handle::stdout) else { return Ok(()) };
    if inputs.iter().filter_map(|input| file_at(input, Handle::stdin)).any(|input| input == output)
    {
        bail!("{}: the output is also the input: choose another name", path.display());
    }
    Ok(())
}

/// Whether two names lead to one place, where there may be no file yet.
pub fn is_same_place(left: &Path, right: &Path) -> bool {
    let place = |path: &Path| {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    match (is_pipe(left), is_pipe(right)) {
        (true, true) => true,
        _ if identity(left).is_some_and(|left| Some(left) == identity(right)) => true,
        (false, false) => place(left).is_some_and(|left| Some(left) == place(right)),
        _ => false,
    }
}

/// What tells a file or a pipe from all others, as `-` from `/dev/stdout`. It opens nothing.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    let about =
        if is_pipe(path) { Handle::stdout().ok()?.as_file().metadata() } else { path.metadata() };
    // Two outputs do each other no harm in `/dev/null`.
    about
        .ok()
        .filter(|about| !about.file_type().is_char_device())
        .map(|about| (about.dev(), about.ino()))
}

#[cfg(not(unix))]
fn identity(_: &Path) -> Option<(u64, u64)> {
    None
}

/// Only an ordinary file is opened, as a named pipe would wait for its other end.
fn file_at(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle =
        if is_pipe(path) { standard() } else { path.is_file().then(|| Handle::from_path(path))? };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|about| about.is_file()))
}
