//! The y4m clip that a subcommand reads.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use vsip::{Error, ErrorKind};
use vsip_video::y4m::{self, Reader};
use vsip_video::{Chain, Component, Filter, Frame};

use crate::input::{is_pipe, name_of, progress, stdin};
use crate::{output, warn};

pub struct Clip {
    pub reader: Reader<'static>,
    /// What messages call it.
    pub name: String,
    pub path: PathBuf,
}

impl Clip {
    /// Whether `path` holds one. Nothing is taken from a pipe, so a named one is known only by its extension.
    pub fn is_at(path: &Path) -> Result<bool> {
        // A pipe may have only the first few bytes so far.
        let starts_one = |input: &mut dyn BufRead| {
            let agrees =
                |start: &[u8]| start.iter().zip(b"YUV4MPEG2").all(|(byte, wanted)| byte == wanted);
            input.fill_buf().is_ok_and(|start| !start.is_empty() && agrees(start))
        };
        Ok(if is_pipe(path) {
            starts_one(&mut stdin("a recording or a clip")?.lock())
        } else if path.is_file() {
            File::open(path).is_ok_and(|file| starts_one(&mut BufReader::new(file)))
        } else {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("y4m"))
        })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let name = name_of(path);
        let reader = if is_pipe(path) {
            Reader::new(stdin("a y4m clip")?).context(name.clone())?.with_name(&name)
        } else {
            Reader::open(path)?
        };
        Ok(Self { reader, name, path: path.to_owned() })
    }

    pub fn progress(&self) -> ProgressBar {
        progress(self.reader.frame_count_hint(), "frames")
    }

    pub fn report_warnings(&self) {
        if self.reader.is_cut_short() {
            let (name, frame) = (&self.name, self.reader.position());
            warn(format_args!("{name}: it is cut short in frame {frame}, which is left out"));
        }
    }

    /// Writes the clip that `filter` makes of this one.
    pub fn transform<T: Component>(
        mut self,
        filter: &mut dyn Filter<T>,
        path: &Path,
    ) -> Result<()> {
        let output = output::create_as("y4m", path, std::slice::from_ref(&self.path))?;
        let (bar, guard) =
            (self.progress(), AtLeastOne { name: self.name.clone(), has_one: false });
        let mut chain = Chain::new().then(guard).then(filter);
        y4m::transform(&mut self.reader, &mut chain, output, move || bar.inc(1))?;
        self.report_warnings();
        Ok(())
    }
}

/// Fails on a clip with no frames, so that a bare header replaces no file.
struct AtLeastOne {
    name: String,
    has_one: bool,
}

impl<T: Component> Filter<T> for AtLeastOne {
    fn push(&mut self, frame: Frame<T>) -> vsip::Result<Option<Frame<T>>> {
        self.has_one = true;
        Ok(Some(frame))
    }

    fn flush(&mut self) -> vsip::Result<Option<Frame<T>>> {
        let complaint = || format!("{}: it has no whole frame", self.name);
        self.has_one
            .then_some(None)
            .ok_or_else(|| Error::new(ErrorKind::InvalidArgument, complaint()))
    }
}
