//! `vsip contrast`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use vsip_video::{Component, Contrast, ContrastEnhancer};

use crate::clip::{self, Clip};
use crate::units::parse_strength;

#[derive(clap::Args)]
pub struct Arguments {
    /// The clip, such as .mp4, .mkv or .y4m, or - for y4m on standard input
    input: PathBuf,
    /// The clip to write, in the format of its extension, or - for y4m on standard output
    output: PathBuf,
    /// How much of the tone curve to apply, from 0 for none to 1
    #[arg(long, default_value = "1", value_parser = parse_strength, allow_negative_numbers = true)]
    strength: f64,
    #[command(flatten)]
    clip: clip::Options,
}

pub fn enhancer<T: Component>(clip: &Clip, strength: f64) -> Result<ContrastEnhancer<T>> {
    let mut settings = Contrast::default();
    settings.strength = strength;
    ContrastEnhancer::new(clip.reader.format(), settings).with_context(|| clip.name.clone())
}

pub fn run(arguments: &Arguments) -> Result<()> {
    fn contrast<T: Component>(clip: Clip, arguments: &Arguments) -> Result<()> {
        let mut enhancer = enhancer::<T>(&clip, arguments.strength)?;
        clip.transform(&mut enhancer, &arguments.output)
    }
    let clip = arguments.clip.open(&arguments.input, &arguments.output)?;
    if clip.reader.format().is_deep() {
        contrast::<u16>(clip, arguments)
    } else {
        contrast::<u8>(clip, arguments)
    }
}
