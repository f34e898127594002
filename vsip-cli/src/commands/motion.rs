//! `vsip motion`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vsip::image::BlockSearch;
use vsip::ndarray::ArrayView3;
use vsip::prelude::*;
use vsip::stream::Outlet;
use vsip_io::Output;
use vsip_video::{Component, Format};

use crate::clip::{self, Clip};
use crate::input::is_pipe;
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// The clip, such as .mp4, .mkv or .y4m, or - for y4m on standard input
    input: PathBuf,
    /// The CSV file to write, or - for standard output
    output: PathBuf,
    /// The size of a block, as 16 or as WIDTHxHEIGHT, from 4 to 32
    #[arg(long, value_name = "SIZE", default_value = "16", value_parser = parse_block)]
    block: (usize, usize),
    /// The longest shift either way, as 32 or as ACROSSxDOWN
    #[arg(long, value_name = "PIXELS", default_value = "32", value_parser = parse_range)]
    range: (usize, usize),
    /// A picture of the clip's size: only pixels that are lighter than mid-grey in it count
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
    #[command(flatten)]
    clip: clip::InputOptions,
}

/// Gives the rows first.
fn parse_pair(
    text: &str,
    allowed: std::ops::RangeInclusive<usize>,
) -> Result<(usize, usize), String> {
    let (across, down) = text.split_once('x').unwrap_or((text, text));
    let number = |text: &str| text.parse().ok().filter(|number| allowed.contains(number));
    let pair = number(down).zip(number(across));
    pair.ok_or(format!(
        "expected a number from {} to {}, or two as in 16x8",
        allowed.start(),
        allowed.end()
    ))
}

fn parse_block(text: &str) -> Result<(usize, usize), String> {
    parse_pair(text, 4..=32)
}

fn parse_range(text: &str) -> Result<(usize, usize), String> {
    parse_pair(text, 0..=Format::LARGEST_SIDE - 1)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let masks_pipe = arguments.mask.as_deref().is_some_and(is_pipe);
    ensure!(
        !(masks_pipe && is_pipe(&arguments.input)),
        "the clip and the mask cannot both be standard input"
    );
    let mut clip = arguments.clip.open(&arguments.input)?;
    let format = clip.reader.format();
    clip.explain(format.refuse_interlacing("block matching"))?;
    // A longer shift would meet only the edge again, and lose the tie.
    let shifts =
        |range: usize, len: usize| -(range.min(len - 1) as i32)..=range.min(len - 1) as i32;
    let (down, across) =
        (shifts(arguments.range.0, format.height), shifts(arguments.range.1, format.width));
    let mut search = BlockSearch::new(arguments.block, down, across)?;
    if let Some(path) = &arguments.mask {
        search = search.mask(&read_mask(path, format)?);
    }
    let inputs: Vec<PathBuf> =
        [&arguments.input].into_iter().chain(&arguments.mask).cloned().collect();
    output::refuse_other_formats("csv", &arguments.output)?;
    let output = output::create_text(&arguments.output, &inputs)?;
    let mut table = Table { output, format, block: arguments.block, frame: 0 };
    writeln!(table.output, "frame,x,y,w,h,dx,dy,sad")?;

    let (mut outlet, mut previous, progress) = (Outlet::new(), None, clip.progress());
    for_each_luma(&mut clip, &mut |luma| {
        if let Some(reference) = previous.replace(luma.clone()) {
            let best = search.best(&luma, &reference)?;
            outlet.send(&stack(Axis(0), &[best.across, best.down, best.cost.cast()]))?;
        }
        progress.inc(1);
        outlet.receive_due()?.map_or(Ok(()), |matches| table.add(matches)).map(|()| true)
    })?;
    while let Some(matches) = outlet.receive()? {
        table.add(matches)?;
    }
    drop(progress);
    clip.report_warnings();
    Ok(table.output.finish()?)
}

/// Calls `visit` with the top 8 bits of each frame's luma, while it gives true.
fn for_each_luma(clip: &mut Clip, visit: &mut dyn FnMut(Matrix<u8>) -> Result<bool>) -> Result<()> {
    fn read<T: Component>(
        clip: &mut Clip,
        visit: &mut dyn FnMut(Matrix<u8>) -> Result<bool>,
    ) -> Result<()> {
        let mut frames = clip.reader.frames::<T>()?;
        while let Some(frame) = frames.next().transpose()?
            && visit(frame.luma_bytes())?
        {}
        Ok(())
    }
    if clip.reader.format().is_deep() { read::<u16>(clip, visit) } else { read::<u8>(clip, visit) }
}

fn read_mask(path: &Path, format: Format) -> Result<Matrix<bool>> {
    let (mut clip, mut mask) = (Clip::open(path)?, None);
    let Format { width, height, .. } = clip.reader.format();
    ensure!(
        (width, height) == (format.width, format.height),
        "{}: the mask is {width} x {height}, and the clip {} x {}",
        clip.name,
        format.width,
        format.height
    );
    for_each_luma(&mut clip, &mut |luma| {
        mask = Some(luma.ge(128).evaluated()?);
        Ok(false)
    })?;
    mask.with_context(|| format!("{}: the mask has no whole frame", clip.name))
}

struct Table {
    output: Output<'static>,
    format: Format,
    block: (usize, usize),
    /// The last frame that has been written.
    frame: usize,
}

impl Table {
    /// Writes the next frame's `[dx dy sad, rows, columns]`.
    fn add(&mut self, matches: ArrayView3<'_, i32>) -> Result<()> {
        self.frame += 1;
        let (Self { format, block, frame, .. }, (_, rows, columns)) = (&*self, matches.dim());
        let mut text = Vec::new();
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)))
        {
            let (y, x) = (row * block.0, column * block.1);
            let (h, w) = (block.0.min(format.height - y), block.1.min(format.width - x));
            let [dx, dy, sad] = [0, 1, 2].map(|k| matches[(k, row, column)]);
            writeln!(text, "{frame},{x},{y},{w},{h},{dx},{dy},{sad}")?;
        }
        Ok(self.output.write_all(&text)?)
    }
}
