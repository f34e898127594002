//! The recording that a subcommand reads.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use vsip_io::raw::Datatype;
use vsip_io::sigmf::Metadata;
use vsip_io::{Format, Options, Reader};

use crate::units::parse_hertz;
use crate::warn;

const STDIN: &str = "standard input";

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct InputOptions {
    /// Read raw samples: cu8, cs8, cs16, cf32, or a SigMF datatype such as ri16_be
    #[arg(long, value_name = "FORMAT")]
    raw: Option<Datatype>,
    /// Read the samples that this .sigmf-meta file describes
    #[arg(long, value_name = "FILE", conflicts_with = "raw")]
    meta: Option<PathBuf>,
    /// Take pairs of real channels as I and Q
    #[arg(long)]
    iq: bool,
    /// The sample rate, such as 48000 or 2.4M, in place of the file's
    #[arg(long, alias = "sample-rate", value_name = "HZ", value_parser = parse_hertz)]
    rate: Option<f64>,
    /// The centre frequency, such as 1090M, in place of the file's
    #[arg(long, alias = "center", value_name = "HZ", value_parser = parse_hertz)]
    #[arg(allow_hyphen_values = true)]
    centre: Option<f64>,
}

pub struct Input {
    pub reader: Reader<'static>,
    /// What messages call it.
    pub name: String,
    /// Everything that it is read from, with `-` for standard input.
    pub paths: Vec<PathBuf>,
}

pub fn is_pipe(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn name_of(path: &Path) -> String {
    if is_pipe(path) { STDIN.to_owned() } else { path.display().to_string() }
}

/// Standard input, unless nothing is piped to it. It should hold `what`.
pub fn stdin(what: &str) -> Result<io::Stdin> {
    ensure!(!io::stdin().is_terminal(), "{STDIN} is a terminal: pipe {what} in, or name a file");
    Ok(io::stdin())
}

impl InputOptions {
    /// Whether they say what the bytes are.
    pub fn give_format(&self) -> bool {
        self.raw.is_some() || self.meta.is_some()
    }

    pub fn open(&self, path: &Path) -> Result<Input> {
        let mut options = Options::default();
        options.sigmf = self.meta.as_ref().map(Metadata::read).transpose()?;
        (options.raw, options.iq) = (self.raw, self.iq);
        (options.sample_rate, options.centre_frequency) = (self.rate, self.centre);
        let reader = if is_pipe(path) {
            let reader = Reader::new_with(stdin("a recording")?, &options).map_err(with_hint);
            reader.context(STDIN)?.with_name(STDIN)
        } else {
            Reader::open_with(path, &options).map_err(with_hint)?
        };
        let mut paths = vec![path.to_owned()];
        paths.extend(reader.path().map(Path::to_owned));
        if reader.format() == Format::Sigmf {
            paths.push(self.meta.clone().unwrap_or_else(|| path.with_extension("sigmf-meta")));
        }
        Ok(Input { reader, name: name_of(path), paths })
    }
}

/// Names the option that the library's advice stands for.
fn with_hint(error: vsip::Error) -> anyhow::Error {
    match error.to_string().strip_suffix("such as cu8") {
        Some(advice) => anyhow::anyhow!("{advice}as in --raw cu8"),
        None => error.into(),
    }
}

/// A bar that counts `units`. It is drawn only on a terminal, and goes when it is dropped.
pub fn progress(total: Option<usize>, units: &str) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => {
            (ProgressBar::new(total as u64), "{wide_bar} {percent:>3}%, {eta} left".into())
        }
        None => {
            (ProgressBar::no_length(), format!("{{spinner}} {{human_pos}} {units} in {{elapsed}}"))
        }
    };
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

impl Input {
    /// Counts frames.
    pub fn progress(&self) -> ProgressBar {
        progress(self.reader.info().frames, "samples")
    }

    pub fn report_warnings(&self) {
        for warning in self.reader.warnings() {
            warn(format_args!("{}: {warning}", self.name));
        }
    }
}
