//! All the renders, as one table of pixels on the device.

use std::fmt;
use std::ops::Range as Places;
use std::path::Path;

use rayon::prelude::*;
use vsip::Result;
use vsip::prelude::*;
use vsip_io::support::reserve;

use super::folder::scenes_in;
use crate::curves::confined;
use crate::{Frame, Inputs, Range, Weights, exposure};

/// A pixel is its colour, albedo, normal and target.
pub const CHANNELS: usize = 12;
/// One scene in so many is held out, and no more than so many in all.
const HELD_OUT_EVERY: usize = 16;
const MAX_HELD_OUT: usize = 32;

/// A noisy frame, and what it should become.
#[derive(Clone, Debug)]
pub struct Example {
    frame: Frame,
    target: Tensor<f32>,
    is_clean: bool,
}

impl Example {
    /// With a render that has converged.
    pub fn with_clean(frame: Frame, clean: Tensor<f32>) -> Result<Self> {
        Ok(Self { target: frame.fitted(clean, "target")?, frame, is_clean: true })
    }

    /// With a second noisy render, from other random numbers.
    pub fn with_noisy(frame: Frame, noisy: Tensor<f32>) -> Result<Self> {
        Ok(Self { is_clean: false, ..Self::with_clean(frame, noisy)? })
    }

    /// Its rows of the table, which are exposed as the denoiser would expose them.
    fn packed(&self, curve: Range) -> Result<Packed> {
        let Self { frame, target, is_clean } = self;
        let factor = frame.color.device().scope(|| match curve {
            Range::Hdr => exposure(frame).evaluated(),
            Range::Ldr => Ok(Scalar::new(1.0)),
        })?;
        let [color, target] = [&frame.color, target].map(|light| light * &factor);
        // The crops leave out a guide that is missing, so anything may stand in its place.
        let [albedo, normal] =
            [&frame.albedo, &frame.normal].map(|guide| guide.as_ref().unwrap_or(&color));
        let (most, (height, width, _)) = (f32::from(f16::MAX), color.dim());
        let pixels =
            confined(&concatenate(Axis(2), &[&color, albedo, normal, &target]), -most, most);
        let entry = Entry { start: 0, height, width, inputs: frame.inputs(), is_clean: *is_clean };
        Ok((entry, pixels.cast::<f16>().to_vec()?))
    }
}

/// An example in the table.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The row of its first pixel.
    pub start: usize,
    pub height: usize,
    pub width: usize,
    pub inputs: Inputs,
    pub is_clean: bool,
}

type Packed = (Entry, Vec<f16>);

/// Examples on the default device, at 24 bytes a pixel. Some scenes are held out of training, to score it.
pub struct Dataset {
    /// The table, row after row.
    pub(super) pixels: Vector<f16>,
    /// Each field of the entries.
    pub(super) columns: [Vector<i64>; 5],
    pub(super) training: Places<usize>,
    pub(super) held_out: Places<usize>,
    pub(super) purpose: (Inputs, bool, Range),
    shortest_side: usize,
}

/// The inputs, whether the weights are general, and the curve.
pub(super) fn purpose_of(weights: &Weights) -> (Inputs, bool, Range) {
    (weights.inputs(), weights.is_general(), weights.range().unwrap_or(Range::Hdr))
}

impl Dataset {
    /// Reads a folder, to train these `weights`. The renders of a scene have the same name up to its last dot or
    /// underscore. One whose last word is `clean`, `reference` or `ref` is the target of the others, and without
    /// that each is the target of another. Guides come from the same EXR file as their colour.
    pub fn open(folder: impl AsRef<Path>, weights: &Weights) -> Result<Self> {
        let scenes = scenes_in(folder.as_ref())?;
        let examples = |k: usize| {
            Device::cpu().scope(|| scenes[k].examples(weights.inputs(), !weights.is_general()))
        };
        Self::of_scenes(scenes.len(), examples, weights)
    }

    /// From the examples of each scene.
    pub fn new(scenes: &[Vec<Example>], weights: &Weights) -> Result<Self> {
        if scenes.is_empty() || scenes.iter().any(Vec::is_empty) {
            fail!(InvalidArgument, "training needs a scene, and each scene an example");
        }
        let mut given = scenes.iter().flatten().map(|example| example.frame.inputs());
        if let Some(given) = given.find(|&given| !weights.is_general() && given != weights.inputs())
        {
            fail!(Shape, "the weights are for {}, and were given {given}", weights.inputs());
        }
        Self::of_scenes(scenes.len(), |k| Ok(scenes[k].clone()), weights)
    }

    fn of_scenes(
        count: usize,
        examples: impl Fn(usize) -> Result<Vec<Example>> + Sync,
        weights: &Weights,
    ) -> Result<Self> {
        let (device, purpose) = (Device::try_default()?.without_host(), purpose_of(weights));
        // They are spread over the folder, whose names may sort by subject. A lone scene is not held out.
        let stride = HELD_OUT_EVERY.max(count.div_ceil(MAX_HELD_OUT));
        let (held_out, training): (Vec<_>, Vec<_>) = (0..count).partition(|k| k % stride == 1);
        let (mut entries, mut pixels, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        let pack =
            |&k: &usize| examples(k)?.iter().map(|example| example.packed(purpose.2)).collect();
        for scenes in [training, held_out] {
            for some in scenes.chunks(4 * rayon::current_num_threads()) {
                let packed: Vec<Result<Vec<Packed>>> = some.par_iter().map(pack).collect();
                for scene in packed {
                    for (entry, own) in scene? {
                        entries.push(Entry { start: pixels.len() / CHANNELS, ..entry });
                        reserve(&mut pixels, own.len(), "the renders")?;
                        pixels.extend(own);
                    }
                }
            }
            ends.push(entries.len());
        }
        let fields: [fn(&Entry) -> usize; 5] = [
            |it| it.start,
            |it| it.height,
            |it| it.width,
            |it| it.inputs as usize,
            |it| it.is_clean.into(),
        ];
        device.scope(|| {
            Ok(Self {
                pixels: Vector::from(pixels).evaluated()?,
                columns: fields
                    .map(|field| entries.iter().map(|entry| field(entry) as i64).collect()),
                training: 0..ends[0],
                held_out: ends[0]..ends[1],
                purpose,
                shortest_side: entries
                    .iter()
                    .map(|entry| entry.height.min(entry.width))
                    .min()
                    .unwrap_or(0),
            })
        })
    }

    /// How many examples are for training, and how many are held out.
    pub fn counts(&self) -> (usize, usize) {
        (self.training.len(), self.held_out.len())
    }

    /// That of any example. A crop can be no larger.
    pub fn shortest_side(&self) -> usize {
        self.shortest_side
    }
}

impl fmt::Debug for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dataset").field("counts", &self.counts()).finish_non_exhaustive()
    }
}
