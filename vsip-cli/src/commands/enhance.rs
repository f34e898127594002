//! `vsip enhance`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Command};
use vsip_video::{Chain, Component, Format, Transfer};

use super::{contrast, deblock, skin_tone, stabilize};
use crate::clip::{self, Clip};
use crate::output;
use crate::units::parse_strength;

#[derive(Args)]
pub struct Arguments {
    /// The clip, such as .mp4, .mkv or .y4m, or - for y4m on standard input
    input: PathBuf,
    /// The clip to write, in the format of its extension, or - for y4m on standard output
    output: PathBuf,
    #[command(
        flatten,
        next_help_heading = "Filters, which run in this order [default: the first three]"
    )]
    choice: Option<Choice>,
    #[command(flatten, next_help_heading = "Deblocking")]
    deblock: Option<deblock::Options>,
    #[command(flatten, next_help_heading = "Stabilising")]
    stabilize: Option<stabilize::Options>,
    #[command(flatten, next_help_heading = "Skin tone")]
    skin_tone: Option<skin_tone::Options>,
    #[command(flatten)]
    clip: clip::Options,
}

#[derive(Args, Clone, Copy)]
struct Choice {
    /// Remove blocks and mosquito noise, at a strength from 0 to 4
    #[arg(long, value_name = "STRENGTH", value_parser = deblock::parse_strength)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    deblock: Option<f32>,
    /// Take out the camera's shake
    #[arg(long, alias = "stabilise")]
    stabilize: bool,
    /// Give hazy scenes their range back, at a strength from 0 to 1
    #[arg(long, value_name = "STRENGTH", value_parser = parse_strength)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    contrast: Option<f64>,
    /// Turn plainly off-hue skin back, at a strength from 0 to 1
    #[arg(long, value_name = "STRENGTH", value_parser = parse_strength)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    skin_tone: Option<f64>,
}

impl Choice {
    /// What runs when no filter is named. Contrast would refuse HDR. Skin tone can take other things for skin, so it
    /// runs only if one of its options is given.
    fn default_for(format: Format, arguments: &Arguments) -> Self {
        let contrast = (format.transfer == Transfer::Sdr).then_some(1.0);
        let skin_tone = arguments.skin_tone.is_some().then_some(1.0);
        Self { deblock: Some(1.0), stabilize: true, contrast, skin_tone }
    }
}

/// The options that were given, or else those of an empty command line.
fn or_default<O: Args>(given: Option<O>) -> Result<O> {
    let empty = O::augment_args(Command::new("")).try_get_matches_from([""])?;
    Ok(given.map_or_else(|| O::from_arg_matches(&empty), Ok)?)
}

pub fn run(arguments: Arguments) -> Result<()> {
    let clip = arguments.clip.open(&arguments.input, &arguments.output)?;
    let choice =
        arguments.choice.unwrap_or_else(|| Choice::default_for(clip.reader.format(), &arguments));
    for (flag, is_chosen, has_options) in [
        ("--deblock", choice.deblock.is_some(), arguments.deblock.is_some()),
        ("--stabilize", choice.stabilize, arguments.stabilize.is_some()),
        ("--skin-tone", choice.skin_tone.is_some(), arguments.skin_tone.is_some()),
    ] {
        ensure!(is_chosen || !has_options, "an option of {flag} is given without it: add {flag}");
    }
    if clip.reader.format().is_deep() {
        enhance::<u16>(clip, choice, arguments)
    } else {
        enhance::<u8>(clip, choice, arguments)
    }
}

/// Stabilising would move the grid that deblocking looks for, contrast would deepen the blocks, and the range of
/// skin depends on the lightness that is shown.
fn enhance<T: Component>(clip: Clip, choice: Choice, arguments: Arguments) -> Result<()> {
    let mut chain = Chain::<T>::new();
    if let Some(strength) = choice.deblock {
        chain = chain.then(or_default(arguments.deblock)?.deblocker::<T>(&clip, strength)?);
    }
    if choice.stabilize {
        chain = chain.then(or_default(arguments.stabilize)?.stabilizer::<T>(&clip)?);
    }
    if let Some(strength) = choice.contrast {
        chain = chain.then(contrast::enhancer(&clip, strength)?);
    }
    if let Some(strength) = choice.skin_tone {
        let options = or_default(arguments.skin_tone)?;
        output::refuse_inputs(&arguments.output, options.inputs())?;
        chain = chain.then(options.corrector(&clip, strength)?);
    }
    clip.transform(&mut chain, &arguments.output)
}
