//! A U-Net on a device.

use vsip::layers::{Conv, Feature, UpConv};
use vsip::prelude::*;
use vsip::{CastTo, HasAxes, Ix4, Result};

use crate::Weights;
use crate::weights::{self, Role};

/// The taps and the bias of a layer.
pub type Parameters = (Array<f32, Ix4>, Vector<f32>);

enum Layer<T> {
    Plain(Conv<T>),
    Pooled(Conv<T>),
    Upsampling(UpConv<T>),
}

pub struct Network<T> {
    layers: Vec<Layer<T>>,
    /// Those of the inputs, and of the zeros that follow them.
    channels: usize,
}

impl<T: Feature> Network<T> {
    /// On the default device.
    pub fn new(weights: &Weights) -> Result<Self> {
        let own = |layer: &weights::Layer| (Array::from(&layer.taps), Vector::from(&layer.bias));
        Self::with_parameters(weights, &Vec::from_iter(weights.layers.iter().map(own)))
    }

    /// The graph of `weights`, with other numbers of the same shapes.
    pub fn with_parameters(weights: &Weights, parameters: &[Parameters]) -> Result<Self> {
        let inputs = weights.inputs().channels();
        // A GPU copies pixels of whole pieces of 16 bytes with no work.
        let piece = if Device::try_default()?.is_cpu() { 1 } else { 16 / size_of::<T>() };
        let channels = inputs.next_multiple_of(piece);
        let (mut layers, mut previous) = (Vec::new(), inputs);
        for (layer, (taps, bias)) in weights.layers.iter().zip(parameters) {
            let filling = if weights.reads_inputs(layers.len()) { channels - inputs } else { 0 };
            let taps = taps.pad(Axis(1), (0, filling), Pad::Constant(0.0));
            layers.push(match layer.role {
                Role::Plain => Layer::Plain(Conv::new(&taps, bias)?),
                Role::Pooled => Layer::Pooled(Conv::new(&taps, bias)?),
                Role::Upsampling => Layer::Upsampling(UpConv::new(&taps, bias, previous)?),
            });
            previous = bias.len();
        }
        Ok(Self { layers, channels })
    }

    /// The last layer's sums for `[.., rows, columns, inputs]`, whose sides are multiples of 16. Any inputs that are
    /// missing at the end are zeros.
    pub fn apply<D: HasAxes>(&self, inputs: &Array<f32, D>) -> Result<Array<f32, D>>
    where
        f32: CastTo<T>,
    {
        let last = inputs.ndim() - 1;
        let mut sums =
            inputs.pad(Axis(last), (0, self.channels - inputs.shape()[last]), Pad::Constant(0.0));
        // Two layers read the inputs, and would each work them out.
        let mut features = sums.cast::<T>().evaluated()?;
        let (mut skips, mut is_new_level) = (Vec::new(), true);
        for layer in &self.layers {
            let is_bottom = skips.len() == Weights::LEVELS;
            skips.extend((is_new_level && !is_bottom).then(|| features.clone()));
            is_new_level = matches!(layer, Layer::Pooled(_));
            sums = match layer {
                Layer::Plain(conv) => conv.try_apply(&features),
                Layer::Pooled(conv) => conv.try_apply_pooled(&features),
                Layer::Upsampling(conv) => conv.try_apply(&features, skips.pop().as_ref()),
            }?;
            // In this order, a gradient keeps no `f32` sums.
            features = sums.cast::<T>().relu();
        }
        drop(features);
        // Most threads of the last layer have no output, and would wait while the rest decoded theirs.
        sums.evaluated()
    }
}
