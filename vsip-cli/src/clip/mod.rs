//! The clip that a subcommand reads, and the one that it writes. Both are y4m here, and `ffmpeg` translates.

mod colour;
mod deinterlace;
mod describe;
mod destination;
mod ffmpeg;
mod options;
mod times;

pub use describe::describe;
pub use ffmpeg::{Geometry, stop_all};
pub use options::{InputOptions, Options};

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use vsip::{Error, ErrorKind};
use vsip_video::y4m::{self, Reader};
use vsip_video::{Chain, Component, Filter, Frame};

use crate::input::{is_pipe, name_of, progress, stdin};
use crate::warn;
use destination::Destination;
use ffmpeg::{Decoder, Purpose, Source};

pub struct Clip {
    pub reader: Reader<'static>,
    /// What messages call it.
    pub name: String,
    pub path: PathBuf,
    /// Where the sound and the other streams of an output come from.
    source: Option<Source>,
    frame_count_hint: Option<usize>,
    purpose: Purpose,
    options: Options,
}

impl Clip {
    /// Whether `path` holds one. Nothing is taken from a pipe, so a named one is known only by its extension.
    pub fn is_at(path: &Path) -> Result<bool> {
        Ok(if is_pipe(path) {
            starts_y4m(&mut stdin("a recording or a clip")?.lock())
        } else if path.is_file() {
            is_y4m(path) || ffmpeg::is_video(path)
        } else {
            extension_of(path) == "y4m"
        })
    }

    /// Opens one that is only looked at, as a mask is.
    pub fn open(path: &Path) -> Result<Self> {
        InputOptions::default().open(path)
    }

    fn open_for(
        purpose: Purpose,
        geometry: Geometry,
        path: &Path,
        options: &Options,
    ) -> Result<Self> {
        let name = name_of(path);
        let (reader, source) = if is_pipe(path) {
            (Reader::new(stdin("a y4m clip")?).context(name.clone())?.with_name(&name), None)
        } else if needs_ffmpeg(path) {
            let (decoder, source) = Decoder::open(path, purpose, geometry, options.input.salvage)
                .context(name.clone())?;
            (Reader::new(decoder).context(name.clone())?.with_name(&name), Some(source))
        } else {
            (Reader::open(path)?, None)
        };
        let frame_count_hint = reader
            .frame_count_hint()
            .or_else(|| source.as_ref().and_then(|source| source.probe.frame_count_hint()));
        let (path, options) = (path.to_owned(), options.clone());
        Ok(Self { reader, name, path, source, frame_count_hint, purpose, options })
    }

    pub fn progress(&self) -> ProgressBar {
        progress(self.frame_count_hint, "frames")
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
        let destination = Destination::create(path, &self)?;
        let (bar, guard) =
            (self.progress(), AtLeastOne { name: self.name.clone(), has_one: false });
        let mut chain = Chain::new().then(guard).then(filter);
        destination.fill(|output| {
            Ok(y4m::transform(&mut self.reader, &mut chain, output, move || bar.inc(1))?)
        })?;
        self.report_warnings();
        Ok(())
    }

    /// Starts a clip with this one's header. It is not for this one's frames, so the sound does not go with it.
    pub fn destination_for_other_frames(&mut self, path: &Path) -> Result<Destination> {
        let source = self.source.take_if(|_| self.options.copy_from.is_none());
        if source.is_some_and(|it| it.probe.others().count() + it.probe.chapter_count() > 0) {
            warn(format_args!(
                "{}: its sound, other streams and chapters are left out: --copy-from keeps them in .mp4 or .mkv",
                self.name
            ));
        }
        Destination::create(path, self)
    }
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A pipe may have only the first few bytes so far.
fn starts_y4m(input: &mut dyn BufRead) -> bool {
    let agrees = |start: &[u8]| start.iter().zip(b"YUV4MPEG2").all(|(byte, wanted)| byte == wanted);
    input.fill_buf().is_ok_and(|start| !start.is_empty() && agrees(start))
}

fn is_y4m(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| starts_y4m(&mut BufReader::new(file)))
}

/// What is empty, unreadable or named .y4m is left to the y4m reader, which says what is wrong with it.
fn needs_ffmpeg(path: &Path) -> bool {
    let has_bytes =
        || File::open(path).and_then(|file| file.metadata()).is_ok_and(|it| it.len() > 0);
    !is_pipe(path) && path.is_file() && has_bytes() && !is_y4m(path) && extension_of(path) != "y4m"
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
