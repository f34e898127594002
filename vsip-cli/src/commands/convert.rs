//! `vsip convert`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use vsip::DType;
use vsip_io::{Format, Info};

use crate::input::InputOptions;
use crate::{interrupt, output};

/// Room for the widest frame of any format but .npy, whose rows can come in pieces.
const BLOCK_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The recording, or - for standard input
    input: PathBuf,
    /// A .npy, .wav, .sigmf-meta or raw file such as .cu8, or - for standard output
    output: PathBuf,
    /// The output's format, whatever its name: npy, wav, sigmf or a raw format [default for -: npy]
    #[arg(long, value_name = "FORMAT", value_parser = output::parse_format)]
    to: Option<Format>,
    #[command(flatten)]
    options: InputOptions,
}

/// Describes floats that are paired as I and Q as complex numbers, which have the same bytes.
fn join_pairs(info: &mut Info) {
    let complex = match info.sample_type {
        DType::F32 if info.is_paired => DType::C32,
        DType::F64 if info.is_paired => DType::C64,
        _ => return,
    };
    info.frame_shape = Vec::from_iter(Some(info.channels()).filter(|&channels| channels != 1));
    (info.sample_type, info.is_paired) = (complex, false);
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let path = &arguments.output;
    let format = output::format_of(path, arguments.to)?;
    let mut input = arguments.options.open_live(&arguments.input)?;
    let mut info = input.reader.info().clone();
    info.frames = info.frames.filter(|_| input.reader.is_measured());
    ensure!(
        format != Format::Wav || info.sample_rate.is_some(),
        "WAV needs a sample rate: give --rate"
    );
    if format == Format::Npy {
        join_pairs(&mut info);
    }
    let mut writer = output::writer(path, &input.paths, format, &info)?;
    let (mut block, progress) = (vec![0; BLOCK_BYTES], input.progress());
    while let len @ 1.. = input.reader.read_bytes(&mut block)? {
        writer.write_bytes(&block[..len])?;
        progress.set_position(input.reader.position() as u64);
    }
    drop(progress);
    ensure!(
        !interrupt::has_ended_input() || input.reader.position() > 0,
        "{}: interrupted before any sample came",
        input.name
    );
    input.report_warnings();
    Ok(writer.finish()?)
}
