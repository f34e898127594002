//! Chooses the weights that suit a frame.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use vsip::Tensor;
use vsip_denoise::{Choice, Denoiser, Image, ImageFormat, Inputs, Range, Settings, Weights};

use super::Arguments;
use super::files::Files;

/// For each number of guides.
const INPUTS: [Inputs; 3] = [Inputs::Color, Inputs::ColorAlbedo, Inputs::ColorAlbedoNormal];

/// What a frame asks of a network.
#[derive(Clone, PartialEq)]
struct Job {
    guides: RangeInclusive<usize>,
    is_png: bool,
}

/// The denoisers that have been made, so that a sequence makes each once.
pub struct Networks<'a> {
    arguments: &'a Arguments,
    /// The file or the folder that stands in for the built-in weights.
    source: Option<PathBuf>,
    /// With the number of guides that each takes.
    made: Vec<(Job, Denoiser, usize)>,
}

impl<'a> Networks<'a> {
    pub fn new(arguments: &'a Arguments) -> Result<Self> {
        let from_environment = std::env::var_os("VSIP_WEIGHTS").filter(|path| !path.is_empty());
        let source = arguments.weights.clone().or(from_environment.map(PathBuf::from));
        if let Some(source) = source.as_ref().filter(|source| !source.exists()) {
            bail!("{}: there are no weights there. {}", source.display(), Weights::SOURCE);
        }
        Ok(Self { arguments, source, made: Vec::new() })
    }

    pub fn apply(&mut self, files: &Files<'_>, color: &Image) -> Result<Tensor<f32>> {
        let (guides, needed) = files.guides(color, !self.arguments.no_guides)?;
        // Guides that were found are read only if the weights take them.
        let named = (needed > 0).then(|| files.frame(color, &guides)).transpose()?;
        let is_png = matches!(color.format, Some(ImageFormat::Png8 | ImageFormat::Png16));
        let job = Job { guides: needed..=guides.len(), is_png };
        let place = self.made.iter().position(|made| made.0 == job).unwrap_or(self.made.len());
        if place == self.made.len() {
            let (denoiser, count) = self.make(&job)?;
            self.made.push((job, denoiser, count));
        }
        let (_, denoiser, count) = &self.made[place];
        Ok(denoiser.apply(&named.map_or_else(|| files.frame(color, &guides[..*count]), Ok)?)?)
    }

    /// The weights that take the most guides, and their name.
    fn weights(&self, job: &Job, range: Range) -> Result<(Weights, String)> {
        let Some(source) = &self.source else {
            return Ok((Weights::built_in()?, "the built-in weights".into()));
        };
        let find = |count: usize| {
            let mut choice = Choice::new(INPUTS[count], range);
            (choice.quality, choice.has_clean_guides) =
                (self.arguments.quality, self.arguments.clean_aux);
            choice.find(source)
        };
        let path = match source.is_dir() {
            true => job
                .guides
                .clone()
                .rev()
                .map(find)
                .reduce(|best, next| best.or_else(|error| next.or(Err(error)))),
            false => None,
        };
        let path = path.transpose()?.unwrap_or(source.clone());
        Ok((Weights::open(&path)?, path.display().to_string()))
    }

    fn make(&self, job: &Job) -> Result<(Denoiser, usize)> {
        let Arguments { hdr, ldr, precision, exposure, memory, .. } = *self.arguments;
        let asked = hdr.then_some(Range::Hdr).or(ldr.then_some(Range::Ldr));
        let usual = if job.is_png { Range::Ldr } else { Range::Hdr };
        let (weights, name) = self.weights(job, asked.unwrap_or(usual))?;
        let suits = |&count: &usize| weights.is_general() || weights.inputs() == INPUTS[count];
        let Some(count) = job.guides.clone().rfind(suits) else {
            let (wanted, given) = (weights.inputs(), INPUTS[*job.guides.end()]);
            bail!(
                "{name}: the weights are for {wanted}, and were given {given}: see --albedo and --normal"
            );
        };
        let mut settings = Settings::default();
        settings.range = asked.or(weights.range()).or(Some(usual));
        (settings.precision, settings.exposure) = (precision, exposure);
        settings.memory_limit = (memory as usize) << 20;
        Ok((
            Denoiser::new(&weights, settings).with_context(|| format!("denoising with {name}"))?,
            count,
        ))
    }
}
