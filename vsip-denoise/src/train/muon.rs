//! Jordan's Muon optimiser: momentum, whose matrix for each layer is orthogonalised before it is applied.
//!
//! A layer is a matrix with a row for each output: its bias, and then its taps. All are padded to one size and
//! stacked, so an update is a few batched products however many layers there are.

use vsip::layers::Feature;
use vsip::ndarray::Array3;
use vsip::prelude::*;
use vsip::{CastTo, Result};

use crate::Weights;
use crate::network::Parameters;
use crate::weights::random::COLOR_GAIN;

const MOMENTUM: f32 = 0.95;
/// For each unit of the learning rate.
const WEIGHT_DECAY: f32 = 0.02;
/// The odd polynomial whose iteration brings every singular value near 1.
const NEWTON_SCHULZ: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 5;

pub struct Muon {
    pub weights: Tensor<f32>,
    pub momentum: Tensor<f32>,
    /// A moving average of the weights.
    pub average: Tensor<f32>,
    /// The size of each weight's step.
    scales: Tensor<f32>,
}

impl Muon {
    /// From weights, their momentum and their average.
    pub fn new(state: [&Weights; 3]) -> Result<Self> {
        let (mut scales, last) = (state[0].clone(), state[0].layers.len() - 1);
        for (k, layer) in scales.layers.iter_mut().enumerate() {
            let scale = if k == last { COLOR_GAIN.recip() } else { 1.0 };
            layer.taps.fill(scale);
            layer.bias.fill(scale);
            if let Some(color) = state[0].color_channels(k) {
                layer.taps.slice_mut(s![.., color, .., ..]).fill(COLOR_GAIN);
            }
        }
        let [weights, momentum, average] = state.map(stacked);
        Ok(Self {
            weights: weights?,
            momentum: momentum?,
            average: average?,
            scales: stacked(&scales)?,
        })
    }

    /// One step. The size of the `gradients` does not matter, so long as it is alike from step to step. The average
    /// moves by a `share` of its distance. The products are of type `T`.
    pub fn update<T: Feature + CastTo<f32>>(
        &mut self,
        gradients: &[Parameters],
        rate: f32,
        share: f32,
    ) -> Result<()>
    where
        f32: CastTo<T>,
    {
        let (count, rows, columns) = self.weights.dim();
        let matrix = |(taps, bias): &Parameters| {
            let joined = concatenate(
                Axis(1),
                &[bias.insert_axis(Axis(1)), taps.reshape((bias.len(), taps.len() / bias.len()))],
            );
            let wide = joined.pad(Axis(1), (0, columns - joined.dim().1), Pad::Constant(0.0));
            wide.pad(Axis(0), (0, rows - bias.len()), Pad::Constant(0.0))
        };
        let matrices = Vec::from_iter(gradients.iter().map(matrix));
        // Together, they share the backward pass.
        vsip::eval(&[&matrices])?;
        let gradient = stack(Axis(0), &matrices) * &self.scales;
        // An `f16` that has overflowed costs its weights one step.
        let gradient = gradient.is_finite().select(&gradient, 0.0);
        let momentum = &self.momentum * MOMENTUM + &gradient;
        let ahead = &momentum * MOMENTUM + gradient;
        vsip::eval(&[&momentum, &ahead])?;

        let norms =
            ahead.square().reshape((count, rows * columns)).sum_axis(Axis(1)).sqrt() + 1e-20;
        let mut x = (ahead / norms.reshape((count, 1, 1))).cast::<T>().evaluated()?;
        let identity = Vector::ramp(0, 1, rows)
            .insert_axis(Axis(1))
            .eq(Vector::ramp(0, 1, rows))
            .cast::<f32>();
        let [a, b, c] = NEWTON_SCHULZ;
        for _ in 0..ITERATIONS {
            let gram: Tensor<T> = x.try_matmul(x.permute((0, 2, 1)))?;
            let squared: Tensor<T> = gram.try_matmul(&gram)?;
            let factor = &identity * a + gram.cast::<f32>() * b + squared.cast::<f32>() * c;
            x = factor.cast::<T>().try_matmul(&x)?.evaluated()?;
        }
        let weights =
            &self.weights * (1.0 - rate * WEIGHT_DECAY) - x.cast::<f32>() * &self.scales * rate;
        let average = &self.average + (&weights - &self.average) * share;
        vsip::eval(&[&weights, &average])?;
        (self.weights, self.momentum, self.average) = (weights, momentum, average);
        Ok(())
    }
}

fn stacked(weights: &Weights) -> Result<Tensor<f32>> {
    let sizes = weights.layers.iter().map(|layer| layer.taps.dim());
    let (rows, inputs) = sizes.fold((0, 0), |most, size| (size.0.max(most.0), size.1.max(most.1)));
    // The tensor cores take multiples of 8.
    let [rows, columns] = [rows, 1 + 9 * inputs].map(|len| len.next_multiple_of(8));
    let mut all = Array3::zeros((weights.layers.len(), rows, columns));
    for (mut matrix, layer) in all.outer_iter_mut().zip(&weights.layers) {
        for ((mut row, bias), taps) in
            matrix.outer_iter_mut().zip(&layer.bias).zip(layer.taps.outer_iter())
        {
            row.iter_mut()
                .zip([bias].into_iter().chain(taps))
                .for_each(|(place, &own)| *place = own);
        }
    }
    Tensor::from(all).evaluated()
}

/// The layers in a stack, whose shapes are those of `like`.
pub fn parameters(stack: &Tensor<f32>, like: &Weights) -> Vec<Parameters> {
    let own = |(k, layer): (usize, &crate::weights::Layer)| {
        let (outputs, inputs, ..) = layer.taps.dim();
        let taps = stack.slice(s![k, ..outputs, 1..=9 * inputs]).reshape(layer.taps.dim());
        (taps, stack.slice(s![k, ..outputs, 0]))
    };
    like.layers.iter().enumerate().map(own).collect()
}

/// [`parameters`], on the host.
pub fn unstacked(stack: &Tensor<f32>, like: &Weights) -> Result<Weights> {
    let mut weights = like.clone();
    for (layer, (taps, bias)) in weights
        .layers
        .iter_mut()
        .zip(parameters(&stack.to_device(&Device::cpu()).evaluated()?, like))
    {
        (layer.taps, layer.bias) = (taps.to_ndarray()?, bias.to_ndarray()?);
    }
    Ok(weights)
}
