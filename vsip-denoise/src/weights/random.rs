//! Weights to start training from.

use vsip::ndarray::{Array1, Array4};
use vsip::signal::Random;
use vsip::{Device, Result};

use super::{BASE, LARGE, Layer, Quality, Role, Weights};
use crate::Inputs;

/// The outputs of each layer, as in the published networks.
const SMALL_WIDTHS: [usize; 16] = [32, 32, 32, 32, 32, 32, 32, 64, 64, 64, 64, 64, 32, 32, 32, 3];
const BASE_WIDTHS: [usize; 16] = [32, 32, 48, 64, 80, 96, 96, 112, 112, 96, 96, 64, 64, 64, 32, 3];
const LARGE_WIDTHS: [usize; 19] =
    [64, 64, 96, 96, 128, 128, 192, 192, 256, 256, 192, 192, 128, 128, 96, 96, 64, 64, 3];

/// About the level of middle grey.
const GREY: f32 = 0.2;

impl Weights {
    /// An untrained [general](Self::is_general) network of the small, the base or the large size, with He's
    /// initialisation. Its result is nearly a flat grey.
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
            let deviation = (2.0 / (9 * channels) as f32).sqrt() * if is_last { 0.02 } else { 1.0 };
            let taps: Array4<f32> = Device::cpu()
                .scope(|| random.normal::<f32, _>((outputs, channels, 3, 3)).to_ndarray())?;
            let bias = Array1::from_elem(outputs, if is_last { GREY } else { 0.0 });
            layers.push(Layer { role, level, taps: taps * deviation, bias });
            channels = outputs;
            if role == Role::Pooled {
                level += 1;
                skips.push(channels);
            }
        }
        Ok(Self { layers, inputs, range: None, is_general: true })
    }
}
