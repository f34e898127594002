//! `vsip compensate`.

use std::fs::File;
use std::io::Read;
use std::iter::Peekable;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use vsip::{Error, ErrorKind};
use vsip_video::h264::tables::{Compensator, MotionTable};
use vsip_video::h264::{self, Gaps, MOST_REFERENCES};
use vsip_video::y4m::{Frames, Writer};
use vsip_video::{Component, Filter, Format, Frame};

use crate::clip::{self, Clip, Geometry};
use crate::input::{is_pipe, name_of, progress, stdin};
use crate::output;

/// The most frames that a table can refer to.
const MAX_FRAMES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The clip whose frames the vectors point into, or - for y4m on standard input
    references: PathBuf,
    /// A CSV file that `vsip motion` wrote, or one of H.264 partitions with the columns
    /// frame,x,y,w,h,ref0,mvx0,mvy0,ref1,mvx1,mvy1, or -
    motion: PathBuf,
    /// The clip of predicted pictures, in the format of its extension, or - for y4m on standard output
    output: PathBuf,
    /// What blocks with no vector show, such as intra blocks: a clip with a frame for each picture, or one for all
    #[arg(long, value_name = "CLIP")]
    background: Option<PathBuf>,
    /// A CSV file of explicit weights, with the columns frame,list,ref,plane,log2_denom,weight,offset, or -
    #[arg(long, value_name = "CSV")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    clip: clip::Options,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { references, motion, output, background, weights, clip: options } = arguments;
    let inputs: Vec<PathBuf> =
        [references, motion].into_iter().chain(weights).chain(background).cloned().collect();
    let pipes = inputs.iter().filter(|path| is_pipe(path)).count();
    ensure!(pipes <= 1, "only one of the inputs can be standard input");
    output::refuse_inputs(output, &inputs)?;

    let table = read_table(motion, |file| MotionTable::read(file))?;
    ensure!(
        !table.has_matches() || weights.is_none(),
        "--weights is for H.264 partitions, and {} has block matches",
        name_of(motion)
    );
    let geometry = if table.has_matches() { Geometry::Upright } else { Geometry::Coded };
    let clip = options.open_as(geometry, references, output)?;
    let mut background =
        background.as_ref().map(|path| options.input.open_as(geometry, path)).transpose()?;
    match (table.has_matches(), clip.reader.format().is_deep()) {
        (false, _) => predict_partitions(clip, &table, background.as_mut(), arguments),
        (true, false) => predict_matches::<u8>(clip, &table, background.as_mut(), arguments),
        (true, true) => predict_matches::<u16>(clip, &table, background.as_mut(), arguments),
    }?;
    background.inspect(Clip::report_warnings);
    Ok(())
}

fn predict_partitions(
    mut clip: Clip,
    table: &MotionTable,
    background: Option<&mut Clip>,
    arguments: &Arguments,
) -> Result<()> {
    let (name, header) = (clip.name.clone(), clip.reader.header().clone());
    let format = header.format();
    h264::check_format(format).context(name.clone())?;
    let mut background = background.map(|clip| Background::new(clip, format)).transpose()?;
    let destination = clip.destination_for_other_frames(&arguments.output)?;

    // A short clip's length is known before any picture is made.
    let mut frames = clip.reader.frames()?;
    let first: Vec<Frame<u8>> =
        frames.by_ref().take(MOST_REFERENCES + 1).collect::<vsip::Result<_>>()?;
    ensure!(!first.is_empty(), "{name}: it has no whole frame");
    let references = if first.len() > MOST_REFERENCES { MAX_FRAMES } else { first.len() };
    check(table, format, references, arguments)?;
    let mut compensator =
        Compensator::new(table, format, first.into_iter().map(Ok).chain(frames), references)
            .with_context(|| name_of(&arguments.motion))?;
    if let Some(path) = &arguments.weights {
        read_table(path, |file| compensator.read_weights(file))?;
    }

    destination.fill(move |output| {
        let (mut writer, bar) =
            (Writer::new(output, &header)?, progress(Some(table.pictures()), "frames"));
        for picture in 0.. {
            // Pictures after the table's last have no vectors, as when a stream ends with an intra picture.
            if picture >= table.pictures().max(1)
                && !background.as_mut().is_some_and(Background::has_more)
            {
                break;
            }
            let background = background.as_mut().map(Background::next).transpose()?;
            writer.write(&compensator.predict(background.as_ref())?)?;
            bar.inc(1);
        }
        Ok(writer.finish()?)
    })?;
    clip.report_warnings();
    Ok(())
}

fn predict_matches<T: Component>(
    clip: Clip,
    table: &MotionTable,
    background: Option<&mut Clip>,
    arguments: &Arguments,
) -> Result<()> {
    let format = clip.reader.format();
    clip.explain(format.refuse_interlacing("block compensation"))?;
    let background = background.map(|clip| Background::<T>::new(clip, format)).transpose()?;
    check(table, format, 0, arguments)?;
    let name = name_of(&arguments.motion);
    clip.transform(
        &mut Matching { table, name, background, previous: None, count: 0 },
        &arguments.output,
    )
}

fn check(
    table: &MotionTable,
    format: Format,
    references: usize,
    arguments: &Arguments,
) -> Result<()> {
    let check = |gaps| table.check(format, references, gaps);
    let outcome = match arguments.background {
        Some(_) => check(Gaps::Allowed).map_err(Into::into),
        None => check(Gaps::Refused).or_else(|gap| {
            check(Gaps::Allowed)?;
            Err(anyhow!("{gap}: give a picture for blocks with no vector, with --background"))
        }),
    };
    outcome.with_context(|| name_of(&arguments.motion))
}

fn read_table<T>(path: &Path, read: impl FnOnce(&mut dyn Read) -> vsip::Result<T>) -> Result<T> {
    let table = if is_pipe(path) {
        read(&mut stdin("a CSV table")?)
    } else {
        File::open(path).map_err(Into::into).and_then(|mut file| read(&mut file))
    };
    table.with_context(|| name_of(path))
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}

/// A frame for each picture, or one for all.
struct Background<'a, T: Component> {
    frames: Peekable<Frames<'a, 'static, T>>,
    name: String,
    format: Format,
    first: Frame<T>,
    is_still: bool,
    count: usize,
}

impl<'a, T: Component> Background<'a, T> {
    fn new(clip: &'a mut Clip, format: Format) -> Result<Self> {
        let (name, own) = (clip.name.clone(), clip.reader.format());
        let layout =
            |it: Format| (it.width, it.height, it.chroma, it.has_alpha, it.depth, it.range);
        ensure!(
            layout(own) == layout(format),
            "{name}: the background is {own}, and the references are {format}"
        );
        let mut frames = clip.reader.frames()?.peekable();
        let first = frames.next().with_context(|| format!("{name}: it has no whole frame"))??;
        let is_still = frames.peek().is_none();
        Ok(Self { frames, name, format, first, is_still, count: 0 })
    }

    fn has_more(&mut self) -> bool {
        self.frames.peek().is_some()
    }

    fn next(&mut self) -> vsip::Result<Frame<T>> {
        let Self { name, count, .. } = self;
        let frame = if self.is_still || *count == 0 {
            Some(Ok(self.first.clone()))
        } else {
            self.frames.next()
        };
        let frame = frame.ok_or_else(|| {
            invalid(format!("{name}: it has {count} frames, and there are more pictures"))
        })??;
        *count += 1;
        // Its other tags do not matter.
        Frame::from_samples(self.format, frame.samples()?)
    }
}

/// Predicts each frame from the one before. The first has none, so it is the background or else itself.
struct Matching<'a, T: Component> {
    table: &'a MotionTable,
    name: String,
    background: Option<Background<'a, T>>,
    previous: Option<Frame<T>>,
    count: usize,
}

impl<T: Component> Filter<T> for Matching<'_, T> {
    fn push(&mut self, frame: Frame<T>) -> vsip::Result<Option<Frame<T>>> {
        let (name, picture) = (&self.name, self.count);
        self.count += 1;
        let background = self.background.as_mut().map(Background::next).transpose()?;
        let Some(reference) = self.previous.replace(frame.clone()) else {
            return Ok(background.or(Some(frame)));
        };
        if picture >= self.table.pictures() && background.is_none() {
            return Err(invalid(format!(
                "{name}: it has no rows for frame {picture}, which then needs --background"
            )));
        }
        self.table
            .matches(frame.format(), picture)?
            .predict(&reference, background.as_ref())
            .map(Some)
    }

    fn flush(&mut self) -> vsip::Result<Option<Frame<T>>> {
        let (name, count, pictures) = (&self.name, self.count, self.table.pictures());
        if count < pictures {
            return Err(invalid(format!(
                "{name}: it goes on to frame {}, and the clip has {count} frames",
                pictures - 1
            )));
        }
        Ok(None)
    }
}
