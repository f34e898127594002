//! The recording that a subcommand reads.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use vsip_io::raw::Datatype;
use vsip_io::sigmf::Metadata;
use vsip_io::{Options, Reader};

use crate::units::parse_hertz;
use crate::{interrupt, live, warn};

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
    /// Take channels as real, though the file or its name pairs them as I and Q
    #[arg(long, conflicts_with = "iq")]
    real: bool,
    /// Which variable of a .npz or .mat file, or which recording of a SigMF archive
    #[arg(long, alias = "variable", value_name = "NAME")]
    select: Option<String>,
    /// The sample rate, such as 48000 or 2.4M, in place of the file's
    #[arg(long, alias = "sample-rate", value_name = "HZ", value_parser = parse_hertz)]
    rate: Option<f64>,
    /// The centre frequency, such as 1090M, in place of the file's and of its retunings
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
        self.open_through(path, Ok, |pipe| pipe)
    }

    /// [`open`](Self::open), where Ctrl-C ends a stream and not the command.
    pub fn open_live(&self, path: &Path) -> Result<Input> {
        let mut input = self.open_through(path, live::stdin, live::stream)?;
        if interrupt::is_input_live() {
            input.reader = input.reader.with_early_end(interrupt::has_ended_input);
        }
        Ok(input)
    }

    fn open_through<S: Read + Send + 'static, P: Read + Send + 'static>(
        &self,
        path: &Path,
        wrap_stdin: fn(io::Stdin) -> io::Result<S>,
        wrap_pipe: fn(File) -> P,
    ) -> Result<Input> {
        let mut options = Options::default();
        options.sigmf = self.meta.as_ref().map(Metadata::read).transpose()?;
        (options.raw, options.iq, options.real) = (self.raw, self.iq, self.real);
        options.select = self.select.clone();
        (options.sample_rate, options.centre_frequency) = (self.rate, self.centre);
        let reader = if is_pipe(path) {
            let reader =
                Reader::new_with(wrap_stdin(stdin("a recording")?)?, &options).map_err(with_hint);
            reader.context(STDIN)?.with_name(STDIN)
        } else {
            Reader::open_through(path, &options, wrap_pipe).map_err(with_hint)?
        };
        let mut paths = vec![path.to_owned()];
        paths.extend(reader.paths().map(Path::to_owned).chain(self.meta.clone()));
        Ok(Input { reader, name: name_of(path), paths })
    }
}

/// Names the option that the library's advice stands for.
fn with_hint(error: vsip::Error) -> anyhow::Error {
    const HINTS: [(&str, &str); 4] = [
        ("give their format", "--raw"),
        ("select one", "--select"),
        ("give the rate", "--rate"),
        ("give the centre", "--centre"),
    ];
    match HINTS.iter().find(|(advice, _)| error.to_string().ends_with(advice)) {
        Some((_, option)) => anyhow::anyhow!("{error} with {option}"),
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
        if interrupt::has_ended_input() {
            warn(format_args!(
                "{}: interrupted after {} samples",
                self.name,
                self.reader.position()
            ));
        }
        for warning in self.reader.warnings() {
            warn(format_args!("{}: {warning}", self.name));
        }
    }
}
