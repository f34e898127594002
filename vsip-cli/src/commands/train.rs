//! `vsip train`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use vsip::Device;
use vsip_denoise::train::{Dataset, Length, Recipe, Trainer};
use vsip_denoise::{Precision, Quality, Weights};

use super::denoise::{precisions, qualities};
use crate::input::{is_pipe, progress};
use crate::output::{self, Stdout};

const DEFAULTS: Recipe = Recipe::new(Length::Steps(50_000));
/// The positions of the progress bar.
const TICKS: usize = 1000;

#[derive(clap::Args)]
#[command(
    after_help = "The renders of a scene have the same name up to its last dot or underscore, as in \
    hall.4spp.exr and hall.clean.exr. A scene with no clean render needs two noisy ones, from different seeds."
)]
pub struct Arguments {
    /// The folder of renders: EXR, with any guides in the same file, or PFM or PNG
    renders: PathBuf,
    /// The .tza file to write. The checkpoint goes beside it, with .checkpoint added
    output: PathBuf,
    /// How many steps to take in all [default: 50000]
    #[arg(long, value_name = "COUNT", conflicts_with = "minutes")]
    steps: Option<u64>,
    /// How long to train in all, in place of --steps
    #[arg(long, value_parser = |text: &str| duration(text, 60.0))]
    minutes: Option<Duration>,
    /// Start from these weights, and not from random ones
    #[arg(long, value_name = "FILE", conflicts_with = "quality")]
    from: Option<PathBuf>,
    /// Start from the built-in weights
    #[arg(long, conflicts_with_all = ["from", "quality"])]
    from_built_in: bool,
    /// Carry on from the checkpoint, unless nothing has been saved yet. Give the other options as before
    #[arg(long)]
    resume: bool,
    /// The size of a new network
    #[arg(long, default_value = "balanced", value_parser = qualities())]
    quality: Quality,
    /// The crops in a step
    #[arg(long, value_name = "COUNT", default_value_t = DEFAULTS.batch)]
    batch: usize,
    /// Their side, a multiple of 16 [default: 128, or what the smallest render allows]
    #[arg(long, value_name = "PIXELS")]
    crop: Option<usize>,
    /// The greatest learning rate [default: 0.004, or 0.001 from trained weights]
    #[arg(long, allow_negative_numbers = true)]
    rate: Option<f32>,
    /// That of the first weights and of the crops
    #[arg(long, default_value_t = DEFAULTS.seed)]
    seed: u64,
    /// The type of the network's features [default: f16 on a GPU, and f32 on the CPU]
    #[arg(long, value_parser = precisions())]
    precision: Option<Precision>,
    /// The time between scores, each of which saves the weights and a checkpoint
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = |text: &str| duration(text, 1.0))]
    every: Duration,
}

fn duration(text: &str, unit: f64) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse::<f64>()? * unit)?)
}

impl Arguments {
    fn recipe(&self, shortest_side: usize) -> Recipe {
        let mut recipe = DEFAULTS;
        recipe.length = self
            .steps
            .map(Length::Steps)
            .or(self.minutes.map(Length::Time))
            .unwrap_or(recipe.length);
        recipe.crop = self.crop.unwrap_or((shortest_side / 16 * 16).clamp(16, recipe.crop));
        let is_trained = self.from.is_some() || self.from_built_in;
        recipe.rate = self.rate.unwrap_or(recipe.rate / if is_trained { 4.0 } else { 1.0 });
        (recipe.batch, recipe.seed, recipe.precision) = (self.batch, self.seed, self.precision);
        recipe
    }

    fn trainer(&self, checkpoint: &Path, shortest_side: usize) -> Result<Trainer> {
        let recipe = self.recipe(shortest_side);
        Ok(match &self.from {
            _ if checkpoint.exists() => Trainer::resume(checkpoint, recipe),
            Some(path) => Trainer::new(&Weights::open(path)?, recipe),
            None if self.from_built_in => Trainer::new(&Weights::built_in()?, recipe),
            None => Trainer::new(&Weights::random(self.quality, self.seed)?, recipe),
        }?)
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { renders, output: path, .. } = arguments;
    let checkpoint =
        PathBuf::from([path.as_os_str(), ".checkpoint".as_ref()].join(std::ffi::OsStr::new("")));
    ensure!(!is_pipe(path), "the weights are saved again and again, so they need a file");
    ensure!(
        arguments.resume || !checkpoint.exists(),
        "{}: a training has stopped here: carry on with --resume, or delete it",
        checkpoint.display()
    );
    ensure!(
        !arguments.resume || checkpoint.exists() || !path.exists(),
        "{}: its training has ended, so there is none to resume: to train it further, give it to --from",
        path.display()
    );
    // Mistakes in the options and the output come before the renders are read.
    drop(output::create_as("tza", path, arguments.from.as_slice())?);
    let data = Dataset::open(renders, &arguments.trainer(&checkpoint, usize::MAX)?.weights()?)?;
    let mut trainer = arguments.trainer(&checkpoint, data.shortest_side())?;
    let ((training, held_out), device) = (data.counts(), Device::try_default()?);
    let bar = progress(Some(TICKS), "steps");
    // The weights matter more than the log, so a closed pipe stops nothing.
    let say = |line: String| _ = bar.suspend(|| writeln!(Stdout, "{line}"));
    say(format!(
        "{training} examples to learn from, and {held_out} held out, on {}",
        device.name()
    ));
    if trainer.steps() > 0 {
        say(format!("resuming after step {}", trainer.steps()));
    }

    loop {
        let (start, first) = (Instant::now(), trainer.steps());
        while trainer.progress() < 1.0
            && (trainer.steps() == first || start.elapsed() < arguments.every)
        {
            trainer.step(&data)?;
            bar.set_position((trainer.progress() * TICKS as f64) as u64);
        }
        device.synchronize()?;
        let (steps, done) = (trainer.steps(), trainer.progress());
        let milliseconds = start.elapsed().as_secs_f64() * 1e3 / (steps - first).max(1) as f64;
        save(&checkpoint, &trainer.checkpoint()?)?;
        save(path, &trainer.weights()?.to_bytes())?;
        let score = trainer.score(&data)?.map_or(String::new(), |score| {
            format!(", held out {:.2} dB from {:.2}", score.denoised, score.noisy)
        });
        say(format!(
            "step {steps} ({:.0}%), {milliseconds:.2} ms a step{score}",
            (100.0 * done).floor()
        ));
        if done == 1.0 {
            return std::fs::remove_file(&checkpoint)
                .with_context(|| checkpoint.display().to_string());
        }
    }
}

/// The old file stays until the new one is whole.
fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = output::create(path, &[])?;
    file.write_all(bytes)?;
    Ok(file.finish()?)
}
