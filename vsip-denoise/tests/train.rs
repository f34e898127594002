//! Training, with slim networks on small noisy ramps.

#[path = "denoise/seeded.rs"]
mod seeded;

use std::time::Duration;

use vsip::ndarray::Array3;
use vsip::prelude::*;
use vsip_denoise::train::{Dataset, Example, Length, Recipe, Trainer};
use vsip_denoise::{Denoiser, Frame, Inputs, Precision, Quality, Range, Settings, Weights};

type Outcome = vsip::Result<()>;

fn slim() -> Weights {
    Weights::from_bytes(&seeded::file(&seeded::slim(3, seeded::BASE))).unwrap()
}

fn clean(scene: usize) -> Array3<f32> {
    Array3::from_shape_fn((18, 21, 3), |(y, x, _)| 0.1 + 0.002 * (y + scene * x) as f32)
}

/// Three samples in four are a fifth of the mean, so the median is far too dark.
fn noisy(scene: usize, seed: u64) -> Tensor<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    clean(scene).mapv(|light| light * if random.u8(..4) == 0 { 3.4 } else { 0.2 }).into()
}

fn dataset(weights: &Weights, has_clean: bool) -> vsip::Result<Dataset> {
    let scene = |scene: usize| {
        let frame = Frame::new(noisy(scene, scene as u64))?;
        Ok(vec![match has_clean {
            true => Example::with_clean(frame, clean(scene).into())?,
            false => Example::with_noisy(frame, noisy(scene, 100 + scene as u64))?,
        }])
    };
    Dataset::new(&(0..6).map(scene).collect::<vsip::Result<Vec<_>>>()?, weights)
}

fn recipe(steps: u64) -> Recipe {
    let mut recipe = Recipe::new(Length::Steps(steps));
    (recipe.batch, recipe.crop, recipe.rate) = (2, 16, 0.05);
    recipe
}

fn run(trainer: &mut Trainer, data: &Dataset, steps: u64) -> Outcome {
    (0..steps).try_for_each(|_| trainer.step(data))
}

#[test]
fn it_learns_the_mean_from_clean_targets_and_from_noisy_ones() -> Outcome {
    for has_clean in [true, false] {
        let (data, mut trainer) =
            (dataset(&slim(), has_clean)?, Trainer::new(&slim(), recipe(120))?);
        assert_eq!(data.counts(), (5, 1));
        run(&mut trainer, &data, 120)?;
        assert_eq!(trainer.progress(), 1.0);
        let weights = Weights::from_bytes(&trainer.weights()?.to_bytes())?;
        let result =
            Denoiser::new(&weights, Settings::default())?.apply(&Frame::new(noisy(2, 999))?)?;
        let brightness = result.mean().get()? / clean(2).mean().unwrap();
        assert!((0.7..1.4).contains(&brightness), "{has_clean}: {brightness}");
        let score = trainer.score(&data)?.expect("a scene is held out");
        assert!(!has_clean || score.denoised > score.noisy + 5.0, "{score:?}");
    }
    Ok(())
}

#[test]
fn a_resumed_training_has_the_bits_of_one_that_never_stopped() -> Outcome {
    let (data, folder) = (dataset(&slim(), true)?, tempfile::tempdir()?);
    let (path, mut recipe) = (folder.path().join("checkpoint"), recipe(5));
    recipe.precision = Some(Precision::Half);
    let mut whole = Trainer::new(&slim(), recipe)?;
    run(&mut whole, &data, 2)?;
    std::fs::write(&path, whole.checkpoint()?)?;
    let mut resumed = Trainer::resume(&path, recipe)?;
    assert_eq!((resumed.steps(), resumed.progress()), (2, 0.4));
    let before = resumed.weights()?.to_bytes();
    run(&mut whole, &data, 3)?;
    run(&mut resumed, &data, 3)?;
    let after = resumed.weights()?.to_bytes();
    assert!(after == whole.weights()?.to_bytes() && after != before);
    Ok(())
}

#[test]
fn later_steps_plan_and_copy_nothing() -> Outcome {
    let device = Device::builder(Device::default().name()).open()?;
    device.scope(|| {
        let (data, mut trainer) = (dataset(&slim(), true)?, Trainer::new(&slim(), recipe(99))?);
        run(&mut trainer, &data, 2)?;
        let before = device.stats();
        run(&mut trainer, &data, 6)?;
        let after = device.stats();
        assert_eq!((after.plans, after.transfers), (before.plans, before.transfers));
        Ok(())
    })
}

#[test]
fn a_new_network_passes_any_frame_nearly_unchanged() -> Outcome {
    let bytes = Weights::random(Quality::Fast, 1)?.to_bytes();
    let weights = Weights::from_bytes(&bytes)?;
    assert!(weights.is_general() && weights.inputs() == Inputs::ColorAlbedoNormal);
    let picture = Tensor::from(clean(3)).slice(s![..16, ..16, ..]) * 8.0;
    let (alone, guide) = (Frame::new(picture.clone())?, Tensor::full(picture.dim(), 0.5));
    let guided = alone.clone().with_albedo_and_normal(guide.clone(), guide)?;
    for (frame, range, white) in [(&guided, Range::Hdr, f32::MAX), (&alone, Range::Ldr, 1.0)] {
        let mut settings = Settings::default();
        settings.range = Some(range);
        let result = Denoiser::new(&weights, settings)?.apply(frame)?;
        assert!(result.max().get()? <= white);
        let error = (result / picture.minimum(white)).ln().abs().mean().get()?;
        assert!(error < 0.2, "{range}: {error}");
    }
    Ok(())
}

#[test]
fn mistakes_are_named() -> Outcome {
    let refused = |outcome: Outcome, cause: &str| {
        let message = outcome.expect_err("it is refused").to_string();
        assert!(message.contains(cause), "{message}");
    };
    let data = dataset(&slim(), true)?;
    for (batch, crop, rate, cause) in [
        (2, 20, 0.01, "a multiple of 16, not 20"),
        (2, 32, 0.01, "a side of 18"),
        (0, 16, 0.01, "not 0 crops"),
        (usize::MAX, 16, 0.01, "2^26 pixels"),
        (2, 16, f32::NAN, "learning rate"),
    ] {
        let mut recipe = Recipe::new(Length::Time(Duration::from_secs(1)));
        (recipe.batch, recipe.crop, recipe.rate) = (batch, crop, rate);
        refused(Trainer::new(&slim(), recipe).and_then(|mut trainer| trainer.step(&data)), cause);
    }
    let guided = Weights::from_bytes(&seeded::file(&seeded::slim(9, seeded::BASE)))?;
    refused(dataset(&guided, true).map(drop), "were given colour alone");
    refused(Trainer::new(&guided, recipe(1))?.step(&data), "another kind");
    refused(
        Example::with_clean(Frame::new(noisy(0, 0))?, Tensor::zeros((2, 2, 3))).map(drop),
        "the target is 2 x 2",
    );
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("a"), slim().to_bytes())?;
    refused(Trainer::resume(folder.path().join("a"), recipe(1)).map(drop), "no checkpoint");
    Ok(())
}
