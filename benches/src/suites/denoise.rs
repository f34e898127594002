//! The networks with seeded weights, on a frame that is on the device.

#[path = "../../../vsip-denoise/tests/denoise/seeded.rs"]
mod seeded;
#[path = "../../../vsip-denoise/examples/vannson/network.rs"]
mod vannson;

use vsip::layers::Feature;
use vsip::prelude::*;
use vsip::{CastTo, Result};
use vsip_denoise::train::{Dataset, Example, Length, Recipe, Trainer};
use vsip_denoise::{Denoiser, Frame, Precision, Quality, Settings, Weights};

use crate::bench::{Bench, Cost};
use crate::data::random;
use crate::limits::{Work, moving};
use crate::stopwatch::seconds_once;

pub fn run(bench: &Bench) -> Result<()> {
    network(bench, "base network, 1080p", seeded::BASE, 1080, None)?;
    network(bench, "small network", seeded::SMALL, 1080, None)?;
    training(bench, 16)?;
    if bench.is_cpu() {
        return vannsons::<f32>(bench);
    }
    network(bench, "large network", seeded::LARGE, 1080, None)?;
    network(bench, "base network, 2160p", seeded::BASE, 2160, None)?;
    network(bench, "base network, 1080p, in f32", seeded::BASE, 1080, Some(Precision::Single))?;
    training(bench, 64)?;
    vannsons::<f16>(bench)
}

fn image(shape: (usize, usize, usize), seed: u64) -> Result<Tensor<f32>> {
    random(shape, seed).abs().evaluated()
}

fn time(bench: &Bench, case: &str, work: Work, frame: impl Fn() -> Result<()>) -> Result<()> {
    let device = Device::try_default()?;
    device.reset_peak_bytes();
    let before = device.stats();
    let (first, after) = (seconds_once(&frame)?, device.stats());
    if bench.is_cpu() {
        // A frame takes seconds, so one is enough.
        let (bytes, kernels) =
            (after.peak_bytes - before.bytes_in_use, after.launches - before.launches);
        bench.record(case, work, Cost { seconds: first, bytes, kernels }, "");
    } else {
        bench.record(case, work, Cost::of(frame)?, &format!("first frame {first:.1} s"));
    }
    Ok(())
}

fn network(
    bench: &Bench,
    case: &str,
    shape: &[usize],
    height: usize,
    precision: Option<Precision>,
) -> Result<()> {
    if !bench.wants(case) {
        return Ok(());
    }
    let (rows, columns, layers) = (height * bench.scale, height / 9 * 16, seeded::layers(9, shape));
    let [color, albedo, normal] = [1, 2, 3].map(|seed| image((rows, columns, 3), seed));
    let frame = Frame::new(color?)?.with_albedo_and_normal(albedo?, normal?)?;
    let mut settings = Settings::default();
    settings.precision = precision;
    let denoiser = Denoiser::new(&Weights::from_bytes(&seeded::file(&layers))?, settings)?;

    let work = moving(4 * 12 * rows * columns).computing(operations(&layers, rows * columns));
    time(bench, case, if precision.is_none() { work.in_half() } else { work }, || {
        denoiser.apply(&frame).map(drop)
    })
}

fn operations(layers: &[seeded::Layer], pixels: usize) -> f64 {
    let (mut pixels, mut operations) = (pixels as f64, 0.0);
    for layer in layers {
        pixels *= if layer.upsamples { 4.0 } else { 1.0 };
        operations += 2.0 * pixels * layer.taps.len() as f64;
        pixels /= if layer.pools { 4.0 } else { 1.0 };
    }
    operations
}

/// A whole step of the base network: the crops, the loss, its gradient and the optimiser.
fn training(bench: &Bench, crops: usize) -> Result<()> {
    let case = format!("a step of training, {crops} crops of 128 × 128");
    if !bench.wants(&case) {
        return Ok(());
    }
    let [color, albedo, normal, clean] = [1, 2, 3, 4].map(|seed| image((512, 512, 3), seed));
    let example =
        Example::with_clean(Frame::new(color?)?.with_albedo_and_normal(albedo?, normal?)?, clean?)?;
    let (weights, mut recipe) =
        (Weights::random(Quality::Balanced, 1)?, Recipe::new(Length::Steps(1 << 20)));
    recipe.batch = bench.count(crops);
    let (data, mut trainer) =
        (Dataset::new(&[vec![example]], &weights)?, Trainer::new(&weights, recipe)?);
    let pixels = recipe.batch * recipe.crop * recipe.crop;
    // The two gradients of a layer each take as many products as the layer.
    let work =
        moving(24 * pixels).computing(3.0 * operations(&seeded::layers(9, seeded::BASE), pixels));
    bench.run(&case, work.in_half(), || trainer.step(&data))
}

fn vannsons<T: Feature>(bench: &Bench) -> Result<()>
where
    f32: CastTo<T>,
{
    let (case, layers) = ("Vannson's network, 1024 × 1024", vannson::seeded_layers(1));
    if !bench.wants(case) {
        return Ok(());
    }
    let (network, pixels) = (vannson::Network::<T>::new(&layers)?, (1024 * 1024) * bench.scale);
    let image = image((pixels / 1024, 1024, vannson::INPUTS), 1)?;
    let levels = [0, 1, 2, 3, 4, 5, 4, 4, 3, 3, 2, 2, 1, 1, 0, 0];
    let products =
        layers.iter().zip(levels).map(|(layer, level)| (pixels >> (2 * level)) * layer.taps.len());
    let work =
        moving(4 * (vannson::INPUTS + 3) * pixels).computing(2.0 * products.sum::<usize>() as f64);
    time(bench, case, work.in_half(), || network.apply(&image).eval())
}
