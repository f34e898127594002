//! `vsip skin-tone`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vsip::prelude::*;
use vsip_io::Output;
use vsip_video::{Chain, ChromaHistogram, Component, SkinCorrector, SkinTable, SkinTone};

use crate::clip::{self, Clip};
use crate::output;
use crate::picture::{Chart, Scale, parse_pair};
use crate::units::parse_strength;

#[derive(clap::Args)]
pub struct Arguments {
    /// The clip, such as .mp4, .mkv or .y4m, or - for y4m on standard input
    #[arg(required_unless_present = "write_table")]
    input: Option<PathBuf>,
    /// The clip to write, in the format of its extension, or - for y4m on standard output
    #[arg(required_unless_present = "write_table")]
    output: Option<PathBuf>,
    /// How much of the correction to apply, from 0 for none to 1
    #[arg(long, default_value = "1", value_parser = parse_strength, allow_negative_numbers = true)]
    strength: f64,
    #[command(flatten)]
    options: Options,
    /// Also draw the input's colours, as a histogram over Cb and Cr
    #[arg(long, value_name = "OUT.png")]
    histogram: Option<PathBuf>,
    /// Only write the look-up table for --hues, by default 110:150, as a start for one of your own
    #[arg(long, value_name = "OUT.npy", conflicts_with_all = ["input", "strength", "histogram"])]
    write_table: Option<PathBuf>,
    #[command(flatten)]
    clip: clip::Options,
}

#[derive(clap::Args)]
#[group(id = "skin_options")]
pub struct Options {
    /// Measure nothing, and always draw near hues towards this range of mid-toned skin, in degrees from +Cb to +Cr
    #[arg(long, value_name = "LOW:HIGH", value_parser = parse_hues)]
    hues: Option<RangeInclusive<f64>>,
    /// Measure nothing, and always apply your own look-up table: [Cb, Cr, 2] shifts, at points evenly spaced from 0 to 256
    #[arg(long, value_name = "FILE.npy", conflicts_with = "hues")]
    table: Option<PathBuf>,
}

fn parse_hues(text: &str) -> Result<RangeInclusive<f64>, &'static str> {
    let hues = parse_pair(text, &[':']).map(|[low, high]| low..=high);
    hues.ok_or("expected the lower and then the higher hue, such as 124:147")
}

impl Options {
    fn hues(&self) -> RangeInclusive<f64> {
        self.hues.clone().unwrap_or(SkinTable::HUES)
    }

    fn table(&self) -> vsip::Result<SkinTable> {
        self.table.as_ref().map_or_else(|| SkinTable::towards(self.hues()), SkinTable::read)
    }

    /// The file that it reads, which no output may replace.
    pub fn inputs(&self) -> &[PathBuf] {
        self.table.as_slice()
    }

    pub fn corrector(&self, clip: &Clip, strength: f64) -> Result<SkinCorrector> {
        let mut settings = SkinTone::default();
        settings.strength = strength;
        if self.hues.is_some() || self.table.is_some() {
            settings.table = self.table()?;
        }
        SkinCorrector::new(clip.reader.format(), settings).with_context(|| clip.name.clone())
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (Some(input), Some(output)) = (&arguments.input, &arguments.output) else {
        let path = arguments.write_table.as_ref().expect("it is required without a clip");
        let table = arguments.options.table()?;
        return Ok(table.write(output::create_as("npy", path, arguments.options.inputs())?)?);
    };
    output::refuse_inputs(output, arguments.options.inputs())?;
    let clip = arguments.clip.open(input, output)?;
    if clip.reader.format().is_deep() {
        correct::<u16>(clip, output, arguments)
    } else {
        correct::<u8>(clip, output, arguments)
    }
}

fn correct<T: Component>(clip: Clip, output: &Path, arguments: &Arguments) -> Result<()> {
    let options = &arguments.options;
    let mut corrector = options.corrector(&clip, arguments.strength)?;
    let Some(path) = &arguments.histogram else {
        return clip.transform::<T>(&mut corrector, output);
    };
    ensure!(
        clip.reader.format().chroma_shape().is_some(),
        "{}: it is mono, so it has no colours to draw",
        clip.name
    );
    ensure!(
        !output::is_same_place(path, output),
        "{}: the histogram is also the output: choose another name",
        path.display()
    );
    let picture = output::create_as(
        "png",
        path,
        &[options.inputs(), std::slice::from_ref(&clip.path)].concat(),
    )?;
    let (name, mut histogram) = (clip.name.clone(), ChromaHistogram::default());
    clip.transform::<T>(&mut Chain::new().then(&mut histogram).then(corrector), output)?;
    draw(&histogram, name, options.table.is_none().then(|| options.hues()), picture)
}

fn draw(
    histogram: &ChromaHistogram,
    name: String,
    hues: Option<RangeInclusive<f64>>,
    output: Output<'_>,
) -> Result<()> {
    let counts = histogram.counts().to_ndarray()?;
    // Most pictures keep near grey, so the rest of the plane is left out.
    let used = counts.indexed_iter().filter(|(_, count)| **count > 0);
    let furthest = used.map(|((cb, cr), _)| cb.abs_diff(128).max(cr.abs_diff(128))).max();
    let reach = (furthest.unwrap_or(0) + 1).next_multiple_of(16).clamp(48, 128);
    let (first, end) = (128 - reach, 128 + reach);
    let shown = counts.slice(s![first..end, first..end]).mapv(|count| (count as f64 + 1.0).log10());
    let columns: Vec<Vec<f64>> = shown.outer_iter().map(|column| column.to_vec()).collect();

    let mut chart = Chart::with_colour_bar([1050, 960]);
    let most = shown.fold(1.0, |most, &level| level.max(most));
    chart.draw_image(&columns, [0.0, 1.0], &Scale::new("log₁₀ (samples + 1)", [0.0, most]));
    let [cb, cr] =
        ["Cb", "Cr"].map(|label| Scale::new(label, [first as f64 - 0.5, end as f64 - 0.5]));
    let mut remark = "Chroma histogram of the input, in 8-bit levels".to_owned();
    if let Some((low, high)) = hues.map(RangeInclusive::into_inner) {
        for hue in [low, high] {
            chart.draw_ray([cb.place(128.0), cr.place(128.0)], hue.to_radians());
        }
        remark += &format!("; dotted, the hues of mid-toned skin, {low}° to {high}°");
    }
    chart.draw_axes(&cb, &cr);
    chart.draw_headings(&[name, remark]);
    chart.save(output)
}
