//! `vsip filter`.

mod design;
mod resampling;
mod response;
mod stream;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use vsip::{Complex, DType, Device};
use vsip_io::{Format, Info};

use crate::input::InputOptions;
use crate::picture::PictureOptions;
use crate::{interrupt, output};
use design::{Chain, DesignOptions};

#[derive(clap::Args)]
pub struct Arguments {
    /// The recording, or - for standard input
    input: PathBuf,
    /// A .npy, .wav, .sigmf-meta or raw file such as .cf32, or - for standard output
    #[arg(required_unless_present = "response")]
    output: Option<PathBuf>,
    /// The output's format, whatever its name: npy, wav, sigmf or a raw format [default for -: npy]
    #[arg(long, value_name = "FORMAT", value_parser = output::parse_format, requires = "output")]
    to: Option<Format>,
    /// Draw the gain against frequency in this .png file
    #[arg(long, value_name = "FILE")]
    response: Option<PathBuf>,
    #[command(flatten)]
    design: DesignOptions,
    #[command(flatten)]
    options: InputOptions,
    #[command(flatten)]
    picture: PictureOptions,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let format =
        arguments.output.as_ref().map(|path| output::format_of(path, arguments.to)).transpose()?;
    if let (Some(samples), Some(picture)) = (&arguments.output, &arguments.response) {
        ensure!(
            !output::is_same_place(samples, picture),
            "the output and --response need different names"
        );
    }
    let mut input = arguments.options.open_live(&arguments.input)?;
    let rate = input.reader.info().sample_rate;
    let rate =
        rate.with_context(|| format!("{}: it has no sample rate: give --rate", input.name))?;
    Device::try_default()?;
    let chain = arguments.design.chain(rate)?;
    let picture = arguments
        .response
        .as_ref()
        .map(|path| output::create_as("png", path, &input.paths))
        .transpose()?;
    if let Some((path, format)) = arguments.output.as_ref().zip(format) {
        let mut info = filtered_info(input.reader.info(), &chain, format);
        info.frames = info.frames.filter(|_| input.reader.is_measured());
        let mut writer = output::writer(path, &input.paths, format, &info)?;
        match info.sample_type {
            DType::F32 => stream::filter::<f32, f32>(&chain, &mut input, &mut writer),
            DType::F64 => stream::filter::<f64, f64>(&chain, &mut input, &mut writer),
            DType::C32 => stream::filter::<Complex<f32>, f32>(&chain, &mut input, &mut writer),
            _ => stream::filter::<Complex<f64>, f64>(&chain, &mut input, &mut writer),
        }?;
        ensure!(
            !interrupt::has_ended_input() || input.reader.position() > 0,
            "{}: interrupted before any sample came",
            input.name
        );
        input.report_warnings();
        writer.finish()?;
    }
    picture.map_or(Ok(()), |picture| response::draw(&chain, &arguments.picture, picture))
}

/// Describes the output. Its samples are floats, so that nothing clips.
fn filtered_info(given: &Info, chain: &Chain, format: Format) -> Info {
    let part = given.sample_type.real();
    let is_double = match format {
        Format::Raw(datatype) => datatype.info(1).sample_type.real() == DType::F64,
        // Few programs play WAV of `f64`.
        Format::Wav => part == DType::F64,
        _ => part.size() >= 4 && part != DType::F32,
    };
    let types = if is_double { [DType::F64, DType::C64] } else { [DType::F32, DType::C32] };
    let mut info = Info::new(types[usize::from(given.is_complex())], &given.frame_shape);
    if given.is_paired {
        info.frame_shape = Vec::from_iter(Some(given.channels()).filter(|&channels| channels != 1));
    }
    (info.centre_frequency, info.metadata) = (given.centre_frequency, given.metadata.clone());
    (info.frames, info.sample_rate) =
        (given.frames.map(|frames| chain.outputs_of(frames)), Some(chain.rate));
    if let Some(resampling) = &chain.resampling {
        info.sample_rate = Some(resampling.rate);
        info.metadata.iter_mut().for_each(|metadata| resampling.move_indices(metadata));
    }
    info
}
