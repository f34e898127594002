//! Where a clip is written: to y4m as it is, or through ffmpeg.

use std::path::Path;

use anyhow::{Context, Result};
use vsip_io::Output;

use super::Clip;
use super::ffmpeg::{Container, Encoder};
use crate::{output, warn};

pub enum Destination {
    Y4m(Output<'static>),
    Encoded(Box<Encoder>),
}

impl Destination {
    /// Starts a clip with the header and the other streams of `clip`.
    pub fn create(path: &Path, clip: &Clip) -> Result<Self> {
        let (inputs, source) = (std::slice::from_ref(&clip.path), clip.source.as_ref());
        let Some(container) = Container::of(path) else {
            let output = output::create_as("y4m", path, inputs)?;
            if source.is_some_and(|source| source.probe.has_sound()) {
                warn(format_args!(
                    "{}: y4m has no sound, so a clip that is made from this output has it only with --copy-from",
                    clip.name
                ));
            }
            return Ok(Self::Y4m(output));
        };
        let output = output::create(path, inputs)?;
        let options = clip.options.encode.as_ref().map_or(&[][..], |words| &words.0);
        let encoder =
            Encoder::start(output, path, container, clip.reader.header(), source, options);
        Ok(Self::Encoded(Box::new(encoder.with_context(|| path.display().to_string())?)))
    }

    /// Has `write` give the clip as y4m, and finish the output that it gets.
    pub fn fill(self, write: impl FnOnce(Output<'_>) -> Result<()>) -> Result<()> {
        match self {
            Self::Y4m(output) => write(output),
            Self::Encoded(mut encoder) => {
                write(Output::pipe(&mut encoder))?;
                encoder.finish()
            }
        }
    }
}
