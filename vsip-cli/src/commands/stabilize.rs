//! `vsip stabilize`.

use std::path::PathBuf;

use anyhow::Result;
use vsip_video::{Component, Stabilizer, Steadiness};

use crate::clip::{self, Clip};

#[derive(clap::Args)]
pub struct Arguments {
    /// The clip, such as .mp4, .mkv or .y4m, or - for y4m on standard input
    input: PathBuf,
    /// The clip to write, in the format of its extension, or - for y4m on standard output
    output: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    clip: clip::Options,
}

#[derive(clap::Args)]
#[group(id = "stabilize_options")]
pub struct Options {
    /// The frames, either way, to smooth the camera's path over and to fill edges from: 1 to 120
    #[arg(long, value_name = "FRAMES", default_value_t = Steadiness::default().look_ahead)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=120))]
    look_ahead: usize,
    /// Zoom in by this much of the width and the height, so that less is filled: 0 to 50
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = parse_crop)]
    crop: f64,
}

fn parse_crop(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    let percent: Option<f64> = percent.filter(|percent| (0.0..=50.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("expected a percentage from 0 to 50")
}

impl Options {
    pub fn stabilizer<T: Component>(&self, clip: &Clip) -> Result<Stabilizer<T>> {
        let mut settings = Steadiness::default();
        (settings.look_ahead, settings.crop) = (self.look_ahead, self.crop);
        clip.explain(Stabilizer::new(clip.reader.format(), settings))
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    fn stabilize<T: Component>(clip: Clip, arguments: &Arguments) -> Result<()> {
        let mut stabilizer = arguments.options.stabilizer::<T>(&clip)?;
        clip.transform(&mut stabilizer, &arguments.output)
    }
    let clip = arguments.clip.open(&arguments.input, &arguments.output)?;
    if clip.reader.format().is_deep() {
        stabilize::<u16>(clip, arguments)
    } else {
        stabilize::<u8>(clip, arguments)
    }
}
