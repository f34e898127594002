//! Renders procedural scenes for `vsip train`: `scenes FOLDER COUNT [SIDE [SAMPLES [FIRST]]]`.
//!
//! Each scene comes from its number, which counts from `FIRST`. It gets a clean picture of `SAMPLES` samples a pixel,
//! and four noisy ones of 1 to 256, with their guides.

mod generator;
mod random;
mod scene;
mod shapes;
mod surface;
#[cfg(test)]
mod tests;
mod tracer;
mod vector;

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, Layer, LayerAttributes, WritableImage,
};
use rayon::prelude::*;
use vsip::f16;

use generator::Generator;
use tracer::{Job, Tracer};

const CHANNELS: [&str; 9] =
    ["R", "G", "B", "albedo.R", "albedo.G", "albedo.B", "normal.X", "normal.Y", "normal.Z"];
/// The samples of each noisy picture lie from one of these up to the next.
const NOISY_SAMPLES: [f32; 5] = [1.0, 3.0, 8.0, 32.0, 257.0];
/// About how many pixels of clean pictures fill a GPU.
const PIXELS_AT_ONCE: usize = 1 << 20;

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

fn write(path: &Path, planes: &[f16], side: usize) -> Outcome {
    let channel =
        |(name, plane): (&str, &[f16])| AnyChannel::new(name, FlatSamples::F16(plane.to_vec()));
    let channels = AnyChannels::sort(
        CHANNELS.into_iter().zip(planes.chunks(side * side)).map(channel).collect(),
    );
    // Noise does not compress.
    let layer =
        Layer::new((side, side), LayerAttributes::default(), Encoding::UNCOMPRESSED, channels);
    Ok(Image::from_layer(layer).write().to_file(path)?)
}

fn render(folder: &Path, numbers: std::ops::Range<usize>, side: usize, samples: u32) -> Outcome {
    let (mut scenes, mut jobs, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for (number, scene) in numbers.zip(0..) {
        let mut generator = Generator::new(number as u64);
        scenes.push(generator.scene());
        let noisy = NOISY_SAMPLES.windows(2).map(|ends| generator.scale(ends[0], ends[1]) as u32);
        for (k, samples) in [samples].into_iter().chain(noisy).enumerate() {
            jobs.push(Job { scene, samples, seed: (number * NOISY_SAMPLES.len() + k) as u32 });
            let (kind, channels) =
                if k == 0 { ("clean".into(), 3) } else { (format!("{samples}spp"), 9) };
            names.push((format!("{number:05}.{kind}.exr"), channels));
        }
    }
    let (tracer, area) = (Tracer::new(&scenes, side)?, side * side);
    let at_once = PIXELS_AT_ONCE.div_ceil(area) * NOISY_SAMPLES.len();
    for (jobs, names) in jobs.chunks(at_once).zip(names.chunks(at_once)) {
        let start = Instant::now();
        let pictures = tracer.render(jobs)?.minimum(f32::from(f16::MAX)).cast::<f16>().to_vec()?;
        let (seconds, paths) =
            (start.elapsed().as_secs_f64(), jobs.iter().map(|job| f64::from(job.samples)));
        let rate = paths.sum::<f64>() * area as f64 / seconds / 1e6;
        pictures.par_chunks(CHANNELS.len() * area).zip(names).try_for_each(
            |(planes, (name, channels))| {
                write(&folder.join(name), &planes[..channels * area], side)
            },
        )?;
        println!(
            "up to {}: {seconds:.2} s, {rate:.1} million paths a second",
            names[names.len() - 1].0
        );
    }
    Ok(())
}

fn main() -> Outcome {
    let (usage, mut arguments) =
        ("usage: scenes FOLDER COUNT [SIDE [SAMPLES [FIRST]]]", std::env::args().skip(1));
    let (folder, mut numbers) = (arguments.next().ok_or(usage)?, [0, 144, 640, 0]);
    for (number, text) in numbers.iter_mut().zip(arguments) {
        *number = text.parse().map_err(|_| usage)?;
    }
    let [count @ 1..=100_000, side @ 1..=4096, samples @ 1..=65_536, first @ ..=100_000_000] =
        numbers
    else {
        return Err(format!(
            "{usage}, with up to 100000 scenes, a side of 4096, and 65536 samples"
        )
        .into());
    };
    std::fs::create_dir_all(&folder)?;
    render(folder.as_ref(), first..first + count, side, samples as u32)
}
