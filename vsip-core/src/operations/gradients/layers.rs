//! The adjoint of a convolution layer. The features' gradient is another layer. The weights' is a primitive
//! for the tensor cores in `f16`, and matrix products in `f32`.

use smallvec::smallvec;

use super::{Gradients, flip, sum};
use crate::graph::{Entry, Node};
use crate::layout::Layout;
use crate::op::Op;
use crate::operations::LayerWeights;
use crate::operations::expressions::{binary, ramp, select, slice, zero_pad};
use crate::operations::layer_taps::{merged, neighbour_sums};
use crate::operations::linalg::matmul;
use crate::operations::take::lying_along;
use crate::primitive::{Channels, Layer, WeightGradient};
use crate::run::settled;
use crate::{DType, Literal, Result};

/// The most pixels in one product. More would leave too few products to fill a GPU.
const MAX_PIXELS: usize = 2048;

/// The entry's operands are the taps and the bias as they were given, and then those of the primitive.
pub(super) fn layer(entry: &Entry, layer: Layer, g: &Node) -> Result<Gradients> {
    let Layer { batch, height, width, channels, dtype, .. } = layer;
    let Channels { coarse, fine, outputs } = channels;
    let [taps, given_bias, features, weights, bias, upsampled @ ..] = &entry.operands[..] else {
        unreachable!("a layer is recorded with what it was given")
    };
    let mut g = g.clone();
    if layer.pools {
        // Only the greatest sums were stored, and not which they were.
        let (weights, bias, given) =
            (weights.clone(), bias.clone(), [taps, given_bias].map(Node::clone));
        let sums =
            LayerWeights { channels, weights, bias, given }.apply(None, Some(features), false)?;
        g = unpooled(&g.cast(dtype), &sums.reshape(&[batch, height, width, outputs])?)?;
    }
    let g = settled(g.cast(dtype)).reshape(&[batch, height, width, outputs])?;
    // To the coarse pixels, the four phases are as many outputs of a layer whose taps leave a row and a column empty.
    let phases = |_| {
        let squares = g.reshape(&[batch, height / 2, 2, width / 2, 2, outputs])?;
        let squares = squares.view(|layout| layout.permute(&[0, 1, 3, 2, 4, 5]))?;
        settled(squares).reshape(&[batch, height / 2, width / 2, 4 * outputs])
    };
    let phases: Vec<Node> = upsampled.iter().map(phases).collect::<Result<_>>()?;
    entry.each(|operand| match operand {
        0 => {
            let upsampled = phases.iter().zip(upsampled);
            let upsampled =
                upsampled.map(|(phases, features)| unmerged(&of_taps(phases, features)?));
            let parts = upsampled.chain((fine > 0).then(|| of_taps(&g, features)));
            Node::concatenate(1, &parts.collect::<Result<Vec<_>>>()?)
        }
        1 => sum(&g.reshape(&[batch * height * width, outputs])?.cast(DType::F32), 0),
        2 => of_features(&g, &slice(taps, 1, coarse..coarse + fine)?),
        _ => of_features(&phases[0], &by_phases(&slice(taps, 1, 0..coarse)?)?),
    })
}

/// Gives each of `g` to the greatest of its square of `sums`, and picks among equals as `max_pool` does.
fn unpooled(g: &Node, sums: &Node) -> Result<Node> {
    let &[batch, height, width, channels] = sums.shape() else {
        unreachable!("images have four axes")
    };
    let squares = |side: usize| [batch, height / 2, side, width / 2, side, channels];
    let whole = slice(&slice(&sums.detach(), 1, 0..height / 2 * 2)?, 2, 0..width / 2 * 2)?;
    let own = whole.reshape(&squares(2))?;
    let wins = |own: &Node, axis: usize| {
        let is_second = lying_along(&ramp(own, DType::U8, 2)?.cast(DType::Bool), own, axis)?;
        let other = flip(own, axis)?;
        select(&is_second, &binary(Op::Lt, &other, own)?, &binary(Op::Le, &other, own)?)
    };
    let of_column = binary(Op::Maximum, &own, &flip(&own, 2)?)?;
    let is_greatest = binary(Op::And, &wins(&own, 2)?, &wins(&of_column, 4)?)?;
    let zero = g.scalar(Literal::zero(g.dtype()));
    let spread = select(&is_greatest, &g.reshape(&squares(1))?, &zero)?.reshape(whole.shape())?;
    zero_pad(&zero_pad(&spread, 1, (0, height % 2))?, 2, (0, width % 2))
}

/// The `[4 outputs, inputs, 3, 3]` taps by which coarse pixels reach the four phases.
fn by_phases(taps: &Node) -> Result<Node> {
    let &[outputs, inputs, ..] = taps.shape() else { unreachable!("taps have four axes") };
    let padded = zero_pad(&zero_pad(&merged(taps)?, 2, (1, 1))?, 3, (1, 1))?;
    // Tap `i` of phase `v` is merged tap `2 i - v`.
    let split = flip(&flip(&padded.reshape(&[outputs, inputs, 3, 2, 3, 2])?, 3)?, 5)?;
    split.view(|layout| layout.permute(&[3, 5, 0, 1, 2, 4]))?.reshape(&[4 * outputs, inputs, 3, 3])
}

/// The adjoint of [`by_phases`].
fn unmerged(g: &Node) -> Result<Node> {
    let (outputs, inputs) = (g.shape()[0] / 4, g.shape()[1]);
    let split = g.reshape(&[2, 2, outputs, inputs, 3, 3])?;
    let split = flip(&flip(&split.view(|layout| layout.permute(&[2, 3, 4, 0, 5, 1]))?, 3)?, 5)?;
    neighbour_sums(&slice(&slice(&split.reshape(&[outputs, inputs, 6, 6])?, 2, 1..5)?, 3, 1..5)?)
}

/// The layer with `[outputs, inputs, 3, 3]` taps turned round, and its inputs and outputs exchanged.
fn of_features(g: &Node, taps: &Node) -> Result<Node> {
    let channels = Channels { coarse: 0, fine: taps.shape()[0], outputs: taps.shape()[1] };
    let turned = flip(&flip(taps, 2)?, 3)?.view(|layout| layout.permute(&[1, 0, 2, 3]))?;
    let bias = Node::constant(taps.context(), Literal::zero(DType::F32), &[channels.outputs])?;
    LayerWeights::lazy(g.dtype(), channels, [turned, bias])?.apply(None, Some(g), false)
}

/// The gradient of `[outputs, inputs, 3, 3]` taps, in `f32`.
fn of_taps(g: &Node, features: &Node) -> Result<Node> {
    let &[batch, height, width, outputs] = g.shape() else { unreachable!("images have four axes") };
    let inputs = features.len() / (batch * height * width);
    let features = features.reshape(&[batch, height, width, inputs])?;
    // Products have derivatives of their own, which an outer gradient needs.
    if g.dtype() == DType::F32 || g.is_recorded() || features.is_recorded() {
        let parts = products(&g.cast(DType::F32), &features.cast(DType::F32))?;
        return sum(&parts, 2)?.view(|layout| layout.permute(&[2, 3, 0, 1]));
    }
    let own = WeightGradient { batch, height, width, inputs, outputs, gradient: 0 };
    let shape = [own.parts(), 3, 3, inputs, outputs];
    let parts = Node::primitive(own, shape[..].into(), smallvec![features, g.clone()])?;
    sum(&parts, 0)?.view(|layout| layout.permute(&[3, 2, 0, 1]))
}

/// The sums for `[3, 3, parts, outputs, inputs]`. With a border of zeros, a tap is a fixed offset in the list
/// of pixels. So each tap's matrix is a view of one array.
fn products(g: &Node, features: &Node) -> Result<Node> {
    let &[batch, height, width, outputs] = g.shape() else { unreachable!("images have four axes") };
    let (row, pixels) = (width + 1, batch * (height + 1) * (width + 1));
    let (inputs, count) = (features.shape()[3], pixels.div_ceil(MAX_PIXELS));
    let len = pixels.div_ceil(count);
    let listed = |images: &Node, margin: usize| {
        let bordered = zero_pad(&zero_pad(images, 1, (0, 1))?, 2, (0, 1))?;
        let list = bordered.reshape(&[pixels, images.shape()[3]])?;
        zero_pad(&list, 0, (margin, margin + count * len - pixels))
    };
    let (left, right) = (listed(g, 0)?, listed(features, row + 1)?);
    // One call of cuBLAS takes the batch's last axis, so that is the long one.
    let strides = [row * inputs, inputs, len * inputs, inputs, 1].map(|stride| stride as isize);
    let shifted =
        right.region(Layout::within(right.len(), 0, &[3, 3, count, len, inputs], &strides)?)?;
    matmul(&left.reshape(&[count, len, outputs])?.transposes()?, &shifted)
}
