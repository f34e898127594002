//! The power spectrum of each frame of a recording, block by block: what `spectrogram` and `psd` share.

mod arguments;
mod captures;
mod labels;
mod table;

use anyhow::{Result, ensure};
use vsip::DType;
use vsip::prelude::*;
use vsip::signal::{Delay, Stft};
use vsip::{CastTo, ComplexPart, Promote};
use vsip_io::{Format, Info, Scaled};

pub use arguments::{Product, SpectraArguments};
pub use captures::Capture;
use table::Table;

use crate::input::Input;
use crate::{output, warn};

/// The values in a block: few enough for the CPU's cache, or enough to fill a GPU.
const CPU_BLOCK: usize = 1 << 19;
const GPU_BLOCK: usize = 1 << 22;
/// In a frame whose densities add up to less, `f32` could underflow above its own rounding noise.
const MIN_SINGLE_TOTAL: f64 = 1e-15;

pub struct Spectra<'a> {
    arguments: &'a SpectraArguments,
    pub input: Input,
    pub product: Product,
    len: usize,
    hop: usize,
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
            (true, false) => self.transform::<f32, f32, f64>(consume),
            (true, true) => self.transform::<Complex<f32>, f32, Complex<f64>>(consume),
            (false, false) => self.transform::<f64, f64, f64>(consume),
            (false, true) => self.transform::<Complex<f64>, f64, Complex<f64>>(consume),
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

    /// Samples of `S`, whose parts are `F`, are transformed as `Wide` where their squares would leave its range.
    fn transform<S, F, Wide>(
        &mut self,
        consume: &mut dyn FnMut(Matrix<f64>) -> Result<()>,
    ) -> Result<()>
    where
        S: Scaled + Promote<F, Output = S> + CastTo<Wide>,
        Wide: Scaled + Promote<f64, Output = Wide>,
        F: ComplexPart + CastTo<f64>,
    {
        let (len, hop, info) = (self.len, self.hop, self.info().clone());
        let stft = Stft::new(&self.arguments.window.periodic::<F>(len)?, hop)?;
        let (mut wide_stft, per_hertz) = (None, info.sample_rate.unwrap_or(1.0).recip());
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
            let mut power = stft.spectrogram(&unframed, 1.0)?.evaluated()?.cast::<f64>();
            if info.sample_type.real() == DType::F32 && !suits_single(&power)? {
                let stft = match &wide_stft {
                    Some(stft) => stft,
                    None => wide_stft
                        .insert(Stft::new(&self.arguments.window.periodic::<f64>(len)?, hop)?),
                };
                power = stft.spectrogram(&unframed.cast::<Wide>(), 1.0)?.evaluated()?;
            }
            next_frame += power.shape()[0] * hop;
            let shift = if info.is_complex() { len / 2 } else { 0 };
            consume(power.roll(Axis(1), shift as isize) * per_hertz)?;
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
        // In a pipe this holds back the header, until it is known whether `f32` holds the densities.
        info.frames = rows.filter(|_| self.info().sample_type.real() != DType::F32);
        let writer = output::writer(&self.arguments.output, &self.input.paths, Format::Npy, &info)?;
        Ok(Table { writer, is_single })
    }
}

/// Whether every frame is well within the range of `f32`.
fn suits_single(power: &Matrix<f64>) -> Result<bool> {
    let totals = power.sum_axis(Axis(1)).evaluated()?;
    Ok((totals.gt(MIN_SINGLE_TOTAL) & totals.is_finite()).all().get()?)
}
