//! The arguments that `spectrogram` and `psd` share.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use vsip::Device;
use vsip::signal::Window;

use super::Spectra;
use crate::input::{InputOptions, is_pipe};
use crate::picture::PictureOptions;

#[derive(clap::Args)]
pub struct SpectraArguments {
    /// The recording, or - for standard input
    pub(super) input: PathBuf,
    /// A .png or .npy file, or - for standard output
    pub(super) output: PathBuf,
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
    #[arg(help = window_names())]
    #[arg(long, default_value = "hann", value_name = "NAME", value_parser = parse_window)]
    pub(super) window: Window,
    /// Which channel, counting from 0
    #[arg(long, default_value_t = 0, value_name = "INDEX")]
    pub(super) channel: usize,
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

/// The windows that have no parameter.
const WINDOWS: [(&str, Window); 16] = [
    ("hann", Window::Hann),
    ("hamming", Window::Hamming),
    ("blackman", Window::Blackman),
    ("blackmanharris", Window::BlackmanHarris),
    ("nuttall", Window::Nuttall),
    ("flattop", Window::FlatTop),
    ("rectangular", Window::Rectangular),
    ("boxcar", Window::Rectangular),
    ("bartlett", Window::Bartlett),
    ("triangular", Window::Triangular),
    ("triang", Window::Triangular),
    ("barthann", Window::BartlettHann),
    ("parzen", Window::Parzen),
    ("bohman", Window::Bohman),
    ("cosine", Window::Cosine),
    ("lanczos", Window::Lanczos),
];

fn window_names() -> String {
    format!("{}, kaiser:BETA or chebyshev:DB", WINDOWS.map(|(name, _)| name).join(", "))
}

fn parse_window(text: &str) -> Result<Window, String> {
    let text = text.to_ascii_lowercase();
    let (name, parameter) = text.split_once(':').unwrap_or((&text, ""));
    let window = match (name, parameter, parameter.parse()) {
        ("kaiser", _, Ok(beta)) => Some(Window::Kaiser(beta)),
        ("chebyshev", _, Ok(decibels)) => Some(Window::Chebyshev(decibels)),
        (_, "", _) => WINDOWS.iter().find(|known| known.0 == name).map(|known| known.1),
        _ => None,
    };
    window.ok_or_else(|| format!("expected {}", window_names()))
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
        let input = self.options.open_live(&self.input)?;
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
