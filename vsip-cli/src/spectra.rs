//! The power spectrum of each frame of a recording, block by block: what `spectrogram` and `psd` share.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use vsip::DType;
use vsip::prelude::*;
use vsip::signal::{Delay, Stft, Window};
use vsip::{CastTo, ComplexPart, Promote};
use vsip_io::{Format, Info, Scaled, Writer};

use crate::input::{Input, InputOptions, is_pipe};
use crate::picture::{PictureOptions, Scale};
use crate::units::{HERTZ, RATES, SECONDS, quantity};
use crate::{output, warn};

/// The values in a block: few enough for the CPU's cache, or enough to fill a GPU.
const CPU_BLOCK: usize = 1 << 19;
const GPU_BLOCK: usize = 1 << 22;

#[derive(clap::Args)]
pub struct SpectraArguments {
    /// The recording, or - for standard input
    input: PathBuf,
    /// A .png or .npy file, or - for standard output
    output: PathBuf,
    /// The output's format, whatever its name [default for -: png]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Product>,
    /// Samples in a frame [default: 256 for spectrogram, 1024 for psd]
    #[arg(short = 'n', long, alias = "nfft", value_name = "LENGTH")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=1 << 22))]
    fft: Option<u32>,
    /// What a frame shares with the next, in samples or per cent
    #[arg(long, default_value = "50%", value_name = "AMOUNT", value_parser = parse_overlap)]
    overlap: Overlap,
    /// hann, hamming, blackman, rectangular, kaiser:BETA or chebyshev:DB
    #[arg(long, default_value = "hann", value_name = "NAME", value_parser = parse_window)]
    window: Window,
    /// Which channel, counting from 0
    #[arg(long, default_value_t = 0, value_name = "INDEX")]
    channel: usize,
    #[command(flatten)]
    options: InputOptions,
    #[command(flatten)]
    pub picture: PictureOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Product {
    Png,
    Npy,
}

#[derive(Clone, Copy)]
enum Overlap {
    Samples(usize),
    PerCent(f64),
}

fn parse_overlap(text: &str) -> Result<Overlap, &'static str> {
    let overlap = match text.strip_suffix('%') {
        Some(share) => {
            share.parse().ok().filter(|it| (0.0..100.0).contains(it)).map(Overlap::PerCent)
        }
        None => text.parse().ok().map(Overlap::Samples),
    };
    overlap.ok_or("expected a whole number of samples, or a share below 100% such as 75%")
}

fn parse_window(text: &str) -> Result<Window, &'static str> {
    let text = text.to_ascii_lowercase();
    let (name, parameter) = text.split_once(':').unwrap_or((&text, ""));
    Ok(match (name, parameter, parameter.parse()) {
        ("hann", "", _) => Window::Hann,
        ("hamming", "", _) => Window::Hamming,
        ("blackman", "", _) => Window::Blackman,
        ("rectangular" | "boxcar", "", _) => Window::Rectangular,
        ("kaiser", _, Ok(beta)) => Window::Kaiser(beta),
        ("chebyshev", _, Ok(decibels)) => Window::Chebyshev(decibels),
        _ => {
            return Err(
                "expected hann, hamming, blackman, rectangular, kaiser:BETA or chebyshev:DB",
            );
        }
    })
}

pub struct Spectra<'a> {
    arguments: &'a SpectraArguments,
    pub input: Input,
    pub product: Product,
    len: usize,
    hop: usize,
}

impl SpectraArguments {
    pub fn open(&self, default_len: u32) -> Result<Spectra<'_>> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let product = match self.to {
            Some(product) => product,
            None if extension == "npy" => Product::Npy,
            None if extension == "png" || is_pipe(&self.output) => Product::Png,
            None => bail!("{}: name it .png or .npy, or give --to", self.output.display()),
        };
        let len = self.fft.unwrap_or(default_len) as usize;
        let overlap = match self.overlap {
            Overlap::Samples(samples) => samples,
            Overlap::PerCent(share) => (len as f64 * share / 100.0) as usize,
        };
        ensure!(overlap < len, "--overlap {overlap} must be less than the frame of {len}");
        let input = self.options.open(&self.input)?;
        let (name, channels) = (&input.name, input.reader.info().channels());
        ensure!(
            self.channel < channels,
            "{name}: it has {channels} channel(s), counted from 0, so no channel {}",
            self.channel
        );
        Device::try_default()?;
        Ok(Spectra { arguments: self, input, product, len, hop: len - overlap })
    }
}

impl Spectra<'_> {
    fn info(&self) -> &Info {
        self.input.reader.info()
    }

    pub fn bins(&self) -> usize {
        if self.info().is_complex() { self.len } else { self.len / 2 + 1 }
    }

    /// How many spectra there will be, if that is certain.
    pub fn count(&self) -> Option<usize> {
        let samples = self.info().frames.filter(|_| self.input.reader.is_measured())?;
        Some(samples.checked_sub(self.len)? / self.hop + 1)
    }

    /// As in SciPy, `f32` serves the types that it holds exactly.
    fn is_single(&self) -> bool {
        let part = self.info().sample_type.real();
        part.size() < 4 || part == DType::F32
    }

    /// Gives `consume` the densities as `[frames, bins]`, from the lowest frequency to the highest.
    pub fn for_each(&mut self, consume: &mut dyn FnMut(Matrix<f64>) -> Result<()>) -> Result<()> {
        match (self.is_single(), self.info().is_complex()) {
            (true, false) => self.transform::<f32, f32>(consume),
            (true, true) => self.transform::<Complex<f32>, f32>(consume),
            (false, false) => self.transform::<f64, f64>(consume),
            (false, true) => self.transform::<Complex<f64>, f64>(consume),
        }?;
        self.input.report_warnings();
        let (name, samples, len) = (&self.input.name, self.input.reader.position(), self.len);
        let advice = match self.info().channels() {
            channels if channels > samples.max(2) => "time must be its first axis",
            _ => "choose a shorter one with --fft",
        };
        ensure!(samples > 0, "{name}: it has no samples");
        ensure!(
            samples >= len,
            "{name}: its {samples} sample(s) do not fill a frame of {len}: {advice}"
        );
        Ok(())
    }

    fn transform<S, F>(&mut self, consume: &mut dyn FnMut(Matrix<f64>) -> Result<()>) -> Result<()>
    where
        S: Scaled + Promote<F, Output = S>,
        F: ComplexPart + CastTo<f64>,
    {
        let (len, hop, info) = (self.len, self.hop, self.info().clone());
        let stft = Stft::new(&self.arguments.window.periodic::<F>(len)?, hop)?;
        let budget = if Device::default().is_cpu() { CPU_BLOCK } else { GPU_BLOCK };
        let hops = budget / len.max(hop.saturating_mul(info.channels()));
        let block_len =
            if hops > 0 { hops * hop } else { (budget / info.channels()).clamp(1, hop) };
        let (mut history, mut seen) = (Delay::new(len - 1, S::default()), 0);
        let (progress, mut next_frame) = (self.input.progress(), 0);
        for block in self.input.reader.blocks::<S>(block_len)? {
            let block = block?.row(self.arguments.channel);
            let recent = history.try_extend(&block)?;
            if block.len() < len {
                // The history would otherwise be a join of ever more blocks.
                recent.eval()?;
            }
            seen += block.len();
            progress.set_position(seen as u64);
            if seen < next_frame + len {
                continue;
            }
            let unframed = recent.slice(s![recent.len() - (seen - next_frame)..]);
            let power =
                stft.spectrogram(&unframed, info.sample_rate.unwrap_or(1.0))?.evaluated()?;
            next_frame += power.shape()[0] * hop;
            let shift = if info.is_complex() { len / 2 } else { 0 };
            consume(power.roll(Axis(1), shift as isize).cast())?;
        }
        Ok(())
    }

    pub fn warn(&self, message: impl std::fmt::Display) {
        warn(format_args!("{}: {message}", self.input.name));
    }

    pub fn picture_output(&self) -> Result<vsip_io::Output<'static>> {
        output::create(&self.arguments.output, &self.input.paths)
    }

    /// Starts a .npy file of `rows`, each of this shape.
    pub fn table(&self, rows: Option<usize>, row_shape: &[usize]) -> Result<Table> {
        let is_single = self.is_single();
        let mut info = Info::new(if is_single { DType::F32 } else { DType::F64 }, row_shape);
        info.frames = rows;
        let writer = output::writer(&self.arguments.output, &self.input.paths, Format::Npy, &info)?;
        Ok(Table { writer, is_single })
    }

    /// From the lower edge of the first bin to the upper edge of the last.
    pub fn frequencies(&self) -> Scale {
        let first = if self.info().is_complex() { -((self.len / 2) as f64) } else { 0.0 };
        let edges =
            [first - 0.5, first + self.bins() as f64 - 0.5].map(|bin| bin / self.len as f64);
        let centre = self.info().centre_frequency.unwrap_or(0.0);
        match self.info().sample_rate {
            Some(rate) => Scale::with_units("Frequency", edges.map(|it| centre + it * rate), HERTZ),
            None => Scale::new("Frequency (cycles per sample)", edges),
        }
    }

    /// The part of the [time](Self::times) that lies within half a hop of the middle of a frame.
    pub fn framed_part(&self, count: usize) -> [f64; 2] {
        let margin = (self.len - self.hop) as f64 / 2.0 / self.samples_in(count);
        [margin, 1.0 - margin]
    }

    fn samples_in(&self, count: usize) -> f64 {
        ((count - 1) * self.hop + self.len) as f64
    }

    /// From the start to the end of `count` frames.
    pub fn times(&self, count: usize) -> Scale {
        let edges = [0.0, self.samples_in(count)];
        match self.info().sample_rate {
            Some(rate) if edges[1] / rate > 36_000.0 => {
                Scale::new("Time (h)", edges.map(|it| it / rate / 3600.0))
            }
            Some(rate) if edges[1] / rate > 1200.0 => {
                Scale::new("Time (min)", edges.map(|it| it / rate / 60.0))
            }
            Some(rate) => Scale::with_units("Time", edges.map(|it| it / rate), SECONDS),
            None => {
                Scale::with_units("Time", edges, &[(1e6, "millions of samples"), (1.0, "samples")])
            }
        }
    }

    pub fn density_label(&self) -> String {
        let unit = if self.input.reader.scaling().1 == 1.0 { "dB" } else { "dBFS" };
        let per = if self.info().sample_rate.is_some() { "/Hz" } else { "" };
        format!("Power density ({unit}{per})")
    }

    /// The title, and a line on how the spectra were made that ends with `remark`.
    pub fn headings(&self, kind: &str, remark: &str) -> [String; 2] {
        let (info, arguments) = (self.info(), self.arguments);
        let name = self.input.reader.path().and(arguments.input.file_name());
        let mut title = format!(
            "{kind} of {}",
            name.map_or("standard input".into(), |it| it.to_string_lossy())
        );
        if info.channels() > 1 {
            title += &format!(", channel {}", arguments.channel);
        }
        let kind = if info.is_complex() { "complex" } else { "real" };
        let facts = [
            info.duration().zip(info.sample_rate).map(|(seconds, rate)| {
                format!("{} at {}, {kind}", quantity(seconds, SECONDS, 2), quantity(rate, RATES, 6))
            }),
            Some(format!("{}-point {:?} window, hop {}", self.len, arguments.window, self.hop)),
            info.sample_rate
                .map(|rate| format!("{} bins", quantity(rate / self.len as f64, HERTZ, 2))),
            (!remark.is_empty()).then(|| remark.to_owned()),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        [arguments.picture.title.clone().unwrap_or(title), facts.join("  ·  ")]
    }
}

/// A .npy file of densities, in the precision in which they were computed.
pub struct Table {
    writer: Writer<'static>,
    is_single: bool,
}

impl Table {
    pub fn append<D: vsip::Dimension>(&mut self, rows: &Array<f64, D>) -> Result<()> {
        if self.is_single {
            return Ok(self.writer.write_array(&rows.cast::<f32>())?);
        }
        Ok(self.writer.write_array(rows)?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.writer.finish()?)
    }
}
