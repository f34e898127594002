//! Weights to start training from.

use vsip::ndarray::{Array1, Array4, s};
use vsip::signal::Random;
use vsip::{Device, Result};

use super::{BASE, LARGE, Layer, Quality, Role, Weights};
use crate::Inputs;

/// The outputs of each layer, as in the published networks.
const SMALL_WIDTHS: [usize; 16] = [32, 32, 32, 32, 32, 32, 32, 64, 64, 64, 64, 64, 32, 32, 32, 3];
const BASE_WIDTHS: [usize; 16] = [32, 32, 48, 64, 80, 96, 96, 112, 112, 96, 96, 64, 64, 64, 32, 3];
const LARGE_WIDTHS: [usize; 19] =
    [64, 64, 96, 96, 128, 128, 192, 192, 256, 256, 192, 192, 128, 128, 96, 96, 64, 64, 3];

/// A picture's levels vary about this many times less than its guides. So the taps that read the levels are larger by as
/// much, and those that give them smaller.
pub(crate) const COLOR_GAIN: f32 = 4.0;
/// That of the last layer's random taps, beside the others'.
const LAST_GAIN: f32 = 0.03;

impl Weights {
    /// An untrained [general](Self::is_general) network of the small, the base or the large size. It passes its colour
    /// nearly unchanged, so it has only the noise to learn.
    pub fn random(size: Quality, seed: u64) -> Result<Self> {
        let (graph, widths) = match size {
            Quality::Fast => (BASE, &SMALL_WIDTHS[..]),
            Quality::Balanced => (BASE, &BASE_WIDTHS[..]),
            Quality::High => (LARGE, &LARGE_WIDTHS[..]),
        };
        let (inputs, mut random, mut layers) =
            (Inputs::ColorAlbedoNormal, Random::new(seed), Vec::new());
        let (mut skips, mut channels, mut level) = (vec![inputs.channels()], inputs.channels(), 0);
        for (&(_, role), &outputs) in graph.iter().zip(widths) {
            if role == Role::Upsampling {
                level -= 1;
                channels += skips[level];
            }
            let is_last = layers.len() + 1 == graph.len();
            let deviation =
                ((9 * channels) as f32).sqrt().recip() * if is_last { LAST_GAIN } else { 1.0 };
            let taps: Array4<f32> = Device::cpu()
                .scope(|| random.normal::<f32, _>((outputs, channels, 3, 3)).to_ndarray())?;
            let bias = Array1::zeros(outputs);
            layers.push(Layer { role, level, taps: taps * deviation, bias });
            channels = outputs;
            if role == Role::Pooled {
                level += 1;
                skips.push(channels);
            }
        }
        let mut weights = Self { layers, inputs, range: None, is_general: true };
        weights.pass_color_through();
        Ok(weights)
    }

    /// Where the colour is among the channels that a layer reads.
    pub(crate) fn color_channels(&self, layer: usize) -> Option<std::ops::Range<usize>> {
        let first = || self.layers[layer].taps.dim().1 - self.inputs.channels();
        self.reads_inputs(layer).then(|| first()..first() + 3)
    }

    /// Makes the first three outputs of each of the last layers a copy of the colour.
    fn pass_color_through(&mut self) {
        let (last, mut is_copying) = (self.layers.len() - 1, false);
        for k in 0..=last {
            let (color, taps) = (self.color_channels(k), &mut self.layers[k].taps);
            if let Some(color) = color.clone() {
                taps.slice_mut(s![.., color, .., ..]).mapv_inplace(|tap| tap * COLOR_GAIN);
            }
            is_copying |= k > 0 && color.is_some();
            if is_copying {
                let (first, gain) = match color {
                    Some(color) => (color.start, COLOR_GAIN),
                    None => (0, if k == last { COLOR_GAIN.recip() } else { 1.0 }),
                };
                if k < last {
                    taps.slice_mut(s![..3, .., .., ..]).fill(0.0);
                }
                (0..3).for_each(|own| taps[(own, first + own, 1, 1)] = gain);
            }
        }
    }
}
