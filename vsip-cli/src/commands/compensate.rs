//! `vsip compensate`.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use vsip_video::Frame;
use vsip_video::h264::{self, MOST_REFERENCES, Predictor, tables};
use vsip_video::y4m::Writer;

use crate::clip::{self, Clip};
use crate::input::{is_pipe, name_of, progress, stdin};
use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    /// From 1 to 16 frames of 8-bit 4:2:0 y4m, in whole macroblocks, or - for standard input
    references: PathBuf,
    /// A CSV file of partitions, with the columns frame,x,y,w,h,ref0,mvx0,mvy0,ref1,mvx1,mvy1, or -
    motion: PathBuf,
    /// The y4m file of predicted pictures, or - for standard output
    output: PathBuf,
    /// A CSV file of explicit weights, with the columns frame,list,ref,plane,log2_denom,weight,offset, or -
    #[arg(long, value_name = "CSV")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    clip: clip::Options,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { references, motion, output, weights, clip } = arguments;
    let inputs: Vec<PathBuf> = [references, motion].into_iter().chain(weights).cloned().collect();
    let pipes = inputs.iter().filter(|path| is_pipe(path)).count();
    ensure!(pipes <= 1, "only one of the inputs can be standard input");
    output::refuse_inputs(output, &inputs)?;

    let mut clip = clip.open(references, output)?;
    let (mut predictor, slots) = load_references(&mut clip)?;
    let fields = read_table(motion, |file| tables::read_motion(file, predictor.format(), slots))?;
    let weights = match weights {
        Some(path) => read_table(path, |file| tables::read_weights(file, fields.len(), slots))?,
        None => BTreeMap::new(),
    };

    clip.write_other(output, |output, header| {
        let mut writer = Writer::new(output, header)?;
        for (number, field) in
            progress(Some(fields.len()), "frames").wrap_iter(fields.iter().enumerate())
        {
            writer.write(&predictor.predict(field, weights.get(&number))?)?;
        }
        Ok(writer.finish()?)
    })
}

/// A predictor with a slot for each of the clip's frames, and their count.
fn load_references(clip: &mut Clip) -> Result<(Predictor, usize)> {
    let (format, name) = (clip.reader.format(), clip.name.clone());
    h264::check_format(format).context(name.clone())?;
    let frames: Vec<Frame<u8>> =
        clip.reader.frames()?.take(MOST_REFERENCES + 1).collect::<vsip::Result<_>>()?;
    let count = frames.len();
    ensure!(count > 0, "{name}: it has no whole frame");
    ensure!(
        count <= MOST_REFERENCES,
        "{name}: it has more than {MOST_REFERENCES} frames, the most references that H.264 allows"
    );
    clip.report_warnings();
    let mut predictor = Predictor::new(format, count)?;
    for (slot, frame) in frames.into_iter().enumerate() {
        predictor.set_reference(slot, &frame)?;
    }
    Ok((predictor, count))
}

fn read_table<T>(path: &Path, read: impl FnOnce(&mut dyn Read) -> vsip::Result<T>) -> Result<T> {
    let table = if is_pipe(path) {
        read(&mut stdin("a CSV table")?)
    } else {
        File::open(path).map_err(Into::into).and_then(|mut file| read(&mut file))
    };
    table.with_context(|| name_of(path))
}
