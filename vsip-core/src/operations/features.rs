//! Operations on the features of convolutional networks, whose last three axes are rows, columns and channels.

use super::expressions::binary;
use super::types::{Class, check_rank, check_type};
use crate::graph::Node;
use crate::op::Op;
use crate::operations::LayerWeights;
use crate::primitive::Channels;
use crate::{DType, Result, fail};

/// The greatest in each square of four pixels. An odd last row or column is dropped.
pub fn max_pool(features: &Node) -> Result<Node> {
    Class::Real.check(features.dtype(), "the features to pool")?;
    let halved = |features: &Node, axis: usize| {
        let end = features.shape()[axis] / 2 * 2;
        let part = |first| features.view(|layout| layout.slice(axis, end.min(first), end, 2));
        binary(Op::Maximum, &part(0)?, &part(1)?)
    };
    let (batch, _) = split_features(features.shape())?;
    halved(&halved(features, batch.len())?, batch.len() + 1)
}

/// Each pixel as a square of four.
pub fn upsample(features: &Node) -> Result<Node> {
    let (batch, [height, width, channels]) = split_features(features.shape())?;
    let squares = |side: usize| [batch, &[height, side, width, side, channels]].concat();
    let repeated = features.reshape(&squares(1))?.view(|layout| layout.broadcast(&squares(2)))?;
    repeated.reshape(&[batch, &[2 * height, 2 * width, channels]].concat())
}

/// The axes of the batch, and the rows, the columns and the channels.
fn split_features(shape: &[usize]) -> Result<(&[usize], [usize; 3])> {
    match shape.split_last_chunk() {
        Some((batch, image)) => Ok((batch, *image)),
        None => fail!(Shape, "features have shape [.., rows, columns, channels], not {shape:?}"),
    }
}

/// Reads the `f32` weights and bias of a 3 x 3 convolution, and arranges them for features of `dtype`. If some inputs
/// are `upsampled`, they are the first ones.
pub fn layer_weights(
    weights: &Node,
    bias: &Node,
    dtype: DType,
    upsampled: Option<usize>,
) -> Result<LayerWeights> {
    if !matches!(dtype, DType::F16 | DType::F32) {
        fail!(InvalidArgument, "features must be f16 or f32, not {dtype}");
    }
    check_type(weights.dtype(), DType::F32, "a layer's weights")?;
    check_type(bias.dtype(), DType::F32, "a layer's bias")?;
    check_rank(bias.shape(), 1)?;
    if let (Some(upsampled), Some(&inputs)) = (upsampled, weights.shape().get(1))
        && !(1..=inputs).contains(&upsampled)
    {
        fail!(InvalidArgument, "from 1 to {inputs} inputs can be upsampled, not {upsampled}");
    }
    let [outputs @ (1..), inputs @ (1..), 3, 3] = *weights.shape() else {
        fail!(Shape, "weights have shape [outputs, inputs, 3, 3], not {:?}", weights.shape());
    };
    if bias.len() != outputs {
        fail!(Shape, "the weights have {outputs} outputs, and the bias {}", bias.len());
    }
    let coarse = upsampled.unwrap_or(0);
    let channels = Channels { coarse, fine: inputs - coarse, outputs };
    let given = [weights.clone(), bias.clone()];
    if given.iter().any(Node::is_recorded) {
        return LayerWeights::lazy(dtype, channels, given);
    }
    LayerWeights::new(dtype, channels, given)
}
