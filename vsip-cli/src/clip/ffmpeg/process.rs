//! A running ffmpeg or ffprobe, which does not outlive the command.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use anyhow::{Context, Result, bail};
use shared_child::SharedChild;
use tempfile::NamedTempFile;

use crate::units::printable;

/// How many of its last lines an error quotes.
const MAX_QUOTED: usize = 6;

static CHILDREN: Mutex<Vec<Weak<SharedChild>>> = Mutex::new(Vec::new());

fn children() -> MutexGuard<'static, Vec<Weak<SharedChild>>> {
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every child, before a signal ends the command.
pub fn stop_all() {
    let children = children();
    children.iter().filter_map(Weak::upgrade).for_each(|child| stop(&child));
    // With the lock held for good, no other child starts, and the end of these is not reported as a failure.
    std::mem::forget(children);
}

fn stop(child: &SharedChild) {
    // It may have ended already.
    let _ = child.kill().and_then(|()| child.wait());
}

/// A command for `program` that logs only errors, each with its level.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-loglevel", "level+error"]).stdin(Stdio::null()).stdout(Stdio::null());
    command.env("AV_LOG_FORCE_NOCOLOR", "1");
    command
}

/// The option that has no frame dropped or repeated. ffmpeg 5.1 renamed it.
pub fn passthrough() -> Result<[&'static str; 2]> {
    let mut command = command("ffmpeg");
    command.arg("-version");
    // Builds name themselves in many ways, and number their libraries in one.
    let text = String::from_utf8_lossy(&Process::start_piped(command)?.read_all()?).into_owned();
    let library = text.lines().find_map(|line| line.strip_prefix("libavformat")?.split('.').next());
    let is_old =
        library.and_then(|major| major.trim().parse::<u32>().ok()).is_some_and(|major| major < 60);
    Ok([if is_old { "-vsync" } else { "-fps_mode" }, "passthrough"])
}

/// What ffmpeg takes for a file, whatever is in its name.
pub fn url(path: &Path) -> OsString {
    let mut url = OsString::from("file:");
    url.push(path);
    url
}

pub struct Process {
    pub child: Arc<SharedChild>,
    program: String,
    /// Its standard error. Unlike a pipe, a file never stalls it.
    log: BufReader<File>,
    last_lines: Vec<String>,
}

impl Process {
    pub fn start(mut command: Command) -> Result<Self> {
        let program = command.get_program().to_string_lossy().into_owned();
        let mut children = children();
        let log = NamedTempFile::new()
            .with_context(|| format!("there is no room for {program}'s log"))?;
        command.stderr(log.reopen()?);
        let child = match SharedChild::spawn(&mut command) {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!(
                "this is not y4m, so it needs {program}, which is not on the PATH: install ffmpeg"
            ),
            child => Arc::new(child.with_context(|| format!("{program} cannot be run"))?),
        };
        children.push(Arc::downgrade(&child));
        Ok(Self { child, program, log: BufReader::new(log.into_file()), last_lines: Vec::new() })
    }

    /// [`start`](Self::start), with a pipe for its standard output.
    pub fn start_piped(mut command: Command) -> Result<Self> {
        command.stdout(Stdio::piped());
        Self::start(command)
    }

    /// Waits for its end, and gives its standard output.
    pub fn read_all(mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.child.take_stdout().expect("it is piped").read_to_end(&mut bytes)?;
        self.wait()?;
        Ok(bytes)
    }

    /// The first of the errors logged since the last call for which `matters` holds.
    pub fn find_error(
        &mut self,
        mut matters: impl FnMut(&str) -> bool,
    ) -> io::Result<Option<String>> {
        let (mut bytes, mut found) = (Vec::new(), None);
        while self.log.read_until(b'\n', &mut bytes)? > 0 {
            if !bytes.ends_with(b"\n") && self.child.try_wait()?.is_none() {
                self.log.seek_relative(-(bytes.len() as i64))?;
                break;
            }
            let line = String::from_utf8_lossy(&bytes);
            let is_error = ["[error] ", "[fatal] "].iter().any(|level| line.contains(level));
            let text = tidy(&line);
            if is_error && found.is_none() && matters(&text) {
                found = Some(text.clone());
            }
            if !text.is_empty() && !self.last_lines.contains(&text) {
                self.last_lines.push(text);
                self.last_lines.drain(..self.last_lines.len().saturating_sub(MAX_QUOTED));
            }
            bytes.clear();
        }
        Ok(found)
    }

    /// Waits for its end. A failure quotes its log.
    pub fn wait(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        drop(children());
        if !status.success() {
            self.find_error(|_| false)?;
            let lines: String = self.last_lines.iter().map(|line| format!("\n  {line}")).collect();
            bail!("{} failed ({status}){lines}", self.program);
        }
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        stop(&self.child);
    }
}

/// Turns `[h264 @ 0x55d0] [error] no frame!` into `h264: no frame!`.
fn tidy(line: &str) -> String {
    let (mut rest, mut part) = (line.trim(), String::new());
    while let Some((label, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once("] ")) {
        part = label.split_once(" @ ").map_or(part, |(name, _)| format!("{name}: "));
        rest = after;
    }
    printable(&(part + rest))
}
