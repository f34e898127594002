//! The steps of a training, its schedule and its score.

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use vsip::layers::Feature;
use vsip::prelude::*;
use vsip::{CastTo, Result};
use vsip_io::support::in_file;

use super::checkpoint::Checkpoint;
use super::crops::Batch;
use super::dataset::{Dataset, purpose_of};
use super::loss::{display_errors, loss};
use super::muon::{Muon, parameters, unstacked};
use crate::network::Network;
use crate::tiles::GRAIN;
use crate::weights::read_file;
use crate::{Precision, Weights};

const WARM_UP_STEPS: f64 = 100.0;
/// The average of the weights spans about a twentieth of the steps so far, and at most so many.
const MAX_AVERAGED_STEPS: f32 = 1000.0;
/// The loss is scaled so that its gradient by each level is about this, which suits `f16` in every layer.
const LEVEL_GRADIENT: f32 = 0.25;
/// About how many pixels are scored.
const SCORED_PIXELS: usize = 1 << 21;
const MAX_BATCH_PIXELS: usize = 1 << 26;

/// How long to train. The learning rate falls to 0 over that length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// So many steps. On one device, the result then has the same bits every time, resumed or not.
    Steps(u64),
    /// So long, from the end of the first step, which compiles the kernels.
    Time(Duration),
}

/// The settings of a [`Trainer`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// Of the whole training, with any part that a checkpoint has done.
    pub length: Length,
    /// The crops in a step: 16 by default.
    pub batch: usize,
    /// Their side, which is a multiple of 16: 128 by default.
    pub crop: usize,
    /// The greatest learning rate, which is the spectral norm of a layer's step: 0.004 by default. A quarter of that
    /// suits weights that are trained already.
    pub rate: f32,
    /// That of the crops.
    pub seed: u64,
    /// The type of the features: by default half on a GPU and single on the CPU. The weights are kept in `f32`.
    pub precision: Option<Precision>,
}

impl Recipe {
    /// With the defaults for the rest.
    pub const fn new(length: Length) -> Self {
        Self { length, batch: 16, crop: 128, rate: 0.004, seed: 0, precision: None }
    }
}

/// The PSNR in dB on an sRGB display, of fixed crops of the scenes that are held out. They are varied as those for
/// training are. A noisy target's own noise counts as error.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// Of the crops as they are.
    pub noisy: f32,
    /// After the network.
    pub denoised: f32,
}

/// A training in progress, on the default device.
pub struct Trainer {
    /// The weights at the start, for their graph and their purpose.
    graph: Weights,
    optimiser: Muon,
    recipe: Recipe,
    device: Device,
    steps: u64,
    /// The time that a checkpoint had taken, and the end of the first step since.
    earlier_seconds: f64,
    start: Option<Instant>,
}

impl Trainer {
    /// Starts from `weights`, which may be [random](Weights::random). The result is for the same images as they are.
    pub fn new(weights: &Weights, recipe: Recipe) -> Result<Self> {
        let mut momentum = weights.clone();
        for layer in &mut momentum.layers {
            layer.taps.fill(0.0);
            layer.bias.fill(0.0);
        }
        let state = [weights.clone(), momentum, weights.clone()];
        Self::from_checkpoint(Checkpoint { state, steps: 0, seconds: 0.0 }, recipe)
    }

    /// Carries on from a file that holds a [`checkpoint`](Self::checkpoint).
    pub fn resume(path: impl AsRef<Path>, recipe: Recipe) -> Result<Self> {
        let checkpoint = read_file(path.as_ref()).and_then(|bytes| Checkpoint::from_bytes(&bytes));
        Self::from_checkpoint(
            checkpoint.map_err(|error| in_file(Some(path.as_ref()), error))?,
            recipe,
        )
    }

    fn from_checkpoint(
        Checkpoint { state, steps, seconds }: Checkpoint,
        recipe: Recipe,
    ) -> Result<Self> {
        let Recipe { batch, crop, rate, .. } = recipe;
        if crop == 0 || !crop.is_multiple_of(GRAIN) {
            fail!(InvalidArgument, "a crop's side is a multiple of {GRAIN}, not {crop}");
        }
        if !(1..=MAX_BATCH_PIXELS).contains(&batch.saturating_mul(crop).saturating_mul(crop)) {
            fail!(
                InvalidArgument,
                "a batch has from 1 to 2^26 pixels, not {batch} crops of {crop} x {crop}"
            );
        }
        if !(rate > 0.0 && rate <= 1.0) {
            fail!(InvalidArgument, "a learning rate is above 0 and up to 1, not {rate}");
        }
        // Small arrays on the host would be uploaded in every step.
        let device = Device::try_default()?.without_host();
        let (optimiser, [graph, ..]) = (device.scope(|| Muon::new(state.each_ref()))?, state);
        Ok(Self { graph, optimiser, recipe, device, steps, earlier_seconds: seconds, start: None })
    }

    /// The steps so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The share of the [`Length`] that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let (done, all) = match self.recipe.length {
            Length::Steps(steps) => (self.steps as f64, steps as f64),
            Length::Time(time) => (self.seconds(), time.as_secs_f64()),
        };
        if done < all { done / all } else { 1.0 }
    }

    fn seconds(&self) -> f64 {
        self.earlier_seconds + self.start.map_or(0.0, |start| start.elapsed().as_secs_f64())
    }

    fn is_half(&self) -> bool {
        self.recipe.precision.unwrap_or(Precision::usual(&self.device)) == Precision::Half
    }

    fn check(&self, data: &Dataset) -> Result<()> {
        let (crop, side) = (self.recipe.crop, data.shortest_side());
        if crop > side {
            fail!(Shape, "a render has a side of {side}, so it has no crop of {crop} x {crop}");
        }
        if data.purpose != purpose_of(&self.graph) {
            fail!(InvalidArgument, "the renders were prepared for weights of another kind");
        }
        if data.pixels.device() != self.device {
            fail!(DeviceMismatch, "the renders and the weights are on different devices");
        }
        Ok(())
    }

    /// Learns from one batch. It queues the work on the device, and neither uploads anything nor waits.
    pub fn step(&mut self, data: &Dataset) -> Result<()> {
        self.check(data)?;
        let step = if self.is_half() { Self::step_in::<f16> } else { Self::step_in::<f32> };
        self.device.clone().scope(|| step(self, data))?;
        self.steps += 1;
        self.start.get_or_insert_with(Instant::now);
        Ok(())
    }

    fn step_in<T: Feature + CastTo<f32>>(&mut self, data: &Dataset) -> Result<()>
    where
        f32: CastTo<T>,
    {
        let Recipe { batch, crop, rate, seed, .. } = self.recipe;
        let batch = data.crops(&data.training, batch, crop, seed.rotate_left(32) ^ self.steps)?;
        let gradients =
            vsip::grad(&parameters(&self.optimiser.weights, &self.graph), |parameters| {
                let levels =
                    levels(&Network::<T>::with_parameters(&self.graph, parameters)?, &batch)?;
                Ok(loss(&levels, &batch, data.purpose.2) * (LEVEL_GRADIENT * levels.len() as f32))
            })?;
        let schedule = ((self.steps + 1) as f64 / WARM_UP_STEPS).min(1.0) * (1.0 - self.progress());
        let averaged = (self.steps as f32 / 20.0).clamp(1.0, MAX_AVERAGED_STEPS);
        self.optimiser.update::<T>(&gradients, rate * schedule as f32, averaged.recip())
    }

    /// That of the [`weights`](Self::weights), unless no scene is held out. It waits for the device.
    pub fn score(&self, data: &Dataset) -> Result<Option<Score>> {
        self.check(data)?;
        let score = if self.is_half() { Self::score_in::<f16> } else { Self::score_in::<f32> };
        (!data.held_out.is_empty()).then(|| self.device.scope(|| score(self, data))).transpose()
    }

    fn score_in<T: Feature>(&self, data: &Dataset) -> Result<Score>
    where
        f32: CastTo<T>,
    {
        let (Recipe { batch, crop, .. }, network) =
            (self.recipe, Network::<T>::new(&self.weights()?)?);
        let crops = (4 * data.held_out.len()).min(SCORED_PIXELS.div_ceil(crop * crop));
        let (batches, mut sums) = (crops.div_ceil(batch), [0.0; 2]);
        for seed in 0..batches {
            let batch = data.crops(&data.held_out, batch, crop, seed as u64)?;
            let noisy =
                batch.inputs.slice(s![.., .., .., ..3]).reshape(batch.targets.dim()).evaluated()?;
            for (sum, levels) in
                sums.iter_mut().zip([noisy, levels(&network, &batch)?.evaluated()?])
            {
                *sum += display_errors(&levels, &batch.targets, data.purpose.2).mean().get()?;
            }
        }
        let [noisy, denoised] = sums.map(|sum| -20.0 * (sum / batches as f32).log10());
        Ok(Score { noisy, denoised })
    }

    /// The result so far, which is an average of the latest steps' weights.
    pub fn weights(&self) -> Result<Weights> {
        let weights = unstacked(&self.optimiser.average, &self.graph)?;
        let mut numbers =
            weights.layers.iter().flat_map(|layer| layer.taps.iter().chain(&layer.bias));
        if !numbers.all(|number| number.abs() <= f16::MAX.into()) {
            fail!(InvalidArgument, "the training has diverged: lower the learning rate");
        }
        Ok(weights)
    }

    /// The contents of a file to [`resume`](Self::resume) from.
    pub fn checkpoint(&self) -> Result<Vec<u8>> {
        let [current, momentum] = [&self.optimiser.weights, &self.optimiser.momentum]
            .map(|own| unstacked(own, &self.graph));
        let state = [current?, momentum?, self.weights()?];
        Ok(Checkpoint { state, steps: self.steps, seconds: self.seconds() }.to_bytes())
    }
}

/// The network's result, in the shape of the targets.
fn levels<T: Feature>(network: &Network<T>, batch: &Batch) -> Result<Tensor<f32>>
where
    f32: CastTo<T>,
{
    Ok(network.apply(&batch.inputs)?.reshape(batch.targets.dim()))
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer")
            .field("recipe", &self.recipe)
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}
