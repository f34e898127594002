//! The options that every video subcommand has.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vsip_video::y4m::Cicp;

use super::colour::{MATRICES, PRIMARIES, TRANSFERS};
use super::ffmpeg::{Container, Decoder, Geometry, Purpose};
use super::{Clip, needs_ffmpeg};
use crate::input::name_of;
use crate::output;

#[derive(clap::Args, Clone, Default)]
#[group(id = "clip_input")]
#[command(next_help_heading = "Clips")]
pub struct InputOptions {
    /// Go on past damage in the input, with the frames that ffmpeg can recover
    #[arg(long)]
    pub(super) salvage: bool,
}

#[derive(clap::Args, Clone, Default)]
#[group(id = "clip")]
#[command(next_help_heading = "Clips")]
pub struct Options {
    /// ffmpeg's options for the output, such as "-c:v libx265 -crf 20"
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true, value_parser = parse_words)]
    pub(super) encode: Option<Words>,
    /// Take the sound, subtitles, chapters, metadata and any missing colour tags from this clip, as for a pipe
    #[arg(long, value_name = "CLIP")]
    pub(super) copy_from: Option<PathBuf>,
    /// The input's transfer function, in place of its tag: sdr, pq, hlg, or a name of ffmpeg's
    #[arg(long, value_name = "NAME", value_parser = |name: &str| TRANSFERS.parse(name))]
    transfer: Option<u8>,
    /// The input's colour matrix, in place of its tag: bt601, bt709, bt2020, or a name of ffmpeg's
    #[arg(long, value_name = "NAME", value_parser = |name: &str| MATRICES.parse(name))]
    matrix: Option<u8>,
    /// The input's colour primaries, in place of its tag: bt709, bt2020, or a name of ffmpeg's
    #[arg(long, value_name = "NAME", value_parser = |name: &str| PRIMARIES.parse(name))]
    primaries: Option<u8>,
    #[command(flatten)]
    pub input: InputOptions,
}

#[derive(Clone)]
pub(super) struct Words(pub Vec<String>);

fn parse_words(text: &str) -> Result<Words, shell_words::ParseError> {
    shell_words::split(text).map(Words)
}

impl InputOptions {
    /// Opens a clip of which no clip is made.
    pub fn open(&self, input: &Path) -> Result<Clip> {
        self.open_as(Geometry::Upright, input)
    }

    pub fn open_as(&self, geometry: Geometry, input: &Path) -> Result<Clip> {
        let options = Options { input: self.clone(), ..Options::default() };
        Clip::open_for(Purpose::Analysis, geometry, input, &options)
    }
}

impl Options {
    /// Opens a clip, with its frames in the form that suits `output`.
    pub fn open(&self, input: &Path, output: &Path) -> Result<Clip> {
        let keeps_rotation =
            Container::of(output).is_some_and(Container::is_mov) && self.copy_from.is_none();
        self.open_as(
            if keeps_rotation { Geometry::Stored } else { Geometry::Upright },
            input,
            output,
        )
    }

    pub fn open_as(&self, geometry: Geometry, input: &Path, output: &Path) -> Result<Clip> {
        let container = Container::of(output);
        let needs_container =
            [("--encode", self.encode.is_some()), ("--copy-from", self.copy_from.is_some())];
        for (option, is_given) in needs_container {
            ensure!(
                container.is_some() || !is_given,
                "{option} is for an output such as .mp4 or .mkv, and this one is y4m"
            );
        }
        output::refuse_inputs(output, self.copy_from.as_slice())?;
        let purpose = if container.is_some() { Purpose::Encoding } else { Purpose::Y4m };
        let mut clip = Clip::open_for(purpose, geometry, input, self)?;
        let mut colour = self.colour().or(clip.reader.header().colour());
        if let Some(path) = &self.copy_from {
            let open = || {
                path.metadata()?;
                ensure!(needs_ffmpeg(path), "--copy-from takes a file such as .mp4 or .mkv");
                Decoder::open(path, Purpose::Analysis, Geometry::Upright, true)
            };
            let (_, source) = open().with_context(|| name_of(path))?;
            colour = colour.or(source.probe.colour());
            clip.source = Some(source);
        }
        // BT.2100 has PQ and HLG with no other primaries.
        if self.transfer.is_some_and(|transfer| [16, 18].contains(&transfer)) {
            colour = colour.or(Cicp { primaries: 9, matrix: 9, ..colour });
        }
        clip.reader = clip.reader.with_colour(colour);
        Ok(clip)
    }

    fn colour(&self) -> Cicp {
        let none = Cicp::UNSPECIFIED;
        Cicp {
            primaries: self.primaries.unwrap_or(none.primaries),
            transfer: self.transfer.unwrap_or(none.transfer),
            matrix: self.matrix.unwrap_or(none.matrix),
        }
    }
}
