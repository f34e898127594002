//! `vsip deblock`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use vsip_video::y4m::{Header, Writer};
use vsip_video::{Component, Deblocker, Deblocking, Filter, Frame};

use crate::clip::{self, Clip};
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// The clip, such as .mp4, .mkv or .y4m, or - for y4m on standard input
    input: PathBuf,
    /// The clip to write, in the format of its extension, or - for y4m on standard output
    output: PathBuf,
    /// From 0, which changes nothing, to 4; 1 is the most faithful, and more is smoother
    #[arg(long, default_value_t = Deblocking::default().strength)]
    #[arg(value_parser = parse_strength, allow_negative_numbers = true)]
    strength: f32,
    /// Also write a y4m clip with block edges in green and the scene's edges in red
    #[arg(long, value_name = "OUT.y4m")]
    map: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    clip: clip::Options,
}

#[derive(clap::Args)]
#[group(id = "deblocking")]
pub struct Options {
    /// Deblock as for this MPEG-2 quantiser, and do not estimate it: 1 to 127
    #[arg(long, alias = "quantiser", value_name = "Q")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=127))]
    quantizer: Option<u8>,
}

pub fn parse_strength(text: &str) -> Result<f32, &'static str> {
    let strength = text.parse().ok().filter(|strength| (0.0..=4.0).contains(strength));
    strength.ok_or("expected a number from 0 to 4")
}

impl Options {
    pub fn deblocker<T: Component>(&self, clip: &Clip, strength: f32) -> Result<Deblocker<T>> {
        let mut settings = Deblocking::default();
        settings.strength = strength;
        settings.step = self.quantizer.map(|quantizer| 2.0 * f32::from(quantizer));
        clip.explain(Deblocker::new(clip.reader.format(), settings))
    }
}

/// A deblocker that writes the map of each frame that it gives.
struct Mapping<T: Component> {
    deblocker: Deblocker<T>,
    maps: Writer<'static, u8>,
}

impl<T: Component> Mapping<T> {
    fn note(&mut self, result: Option<Frame<T>>) -> vsip::Result<Option<Frame<T>>> {
        if result.is_some()
            && let Some(map) = self.deblocker.map()?
        {
            self.maps.write(&map)?;
        }
        Ok(result)
    }
}

impl<T: Component> Filter<T> for Mapping<T> {
    fn push(&mut self, frame: Frame<T>) -> vsip::Result<Option<Frame<T>>> {
        let result = self.deblocker.push(frame)?;
        self.note(result)
    }

    fn flush(&mut self) -> vsip::Result<Option<Frame<T>>> {
        let result = self.deblocker.flush()?;
        self.note(result)
    }
}

fn deblock<T: Component>(clip: Clip, arguments: &Arguments) -> Result<()> {
    let mut deblocker = arguments.options.deblocker::<T>(&clip, arguments.strength)?;
    let Some(path) = &arguments.map else {
        return clip.transform(&mut deblocker, &arguments.output);
    };
    if output::is_same_place(path, &arguments.output) {
        bail!("{}: the map is also the output: choose another name", path.display());
    }
    let rate = clip.reader.header().rate().unwrap_or((25, 1));
    let header = Header::new(deblocker.map_format(), rate)?;
    let maps =
        Writer::new(output::create_as("y4m", path, std::slice::from_ref(&clip.path))?, &header)?;
    let mut mapping = Mapping { deblocker, maps };
    clip.transform(&mut mapping, &arguments.output)?;
    Ok(mapping.maps.finish()?)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let clip = arguments.clip.open(&arguments.input, &arguments.output)?;
    if clip.reader.format().is_deep() {
        deblock::<u16>(clip, arguments)
    } else {
        deblock::<u8>(clip, arguments)
    }
}
