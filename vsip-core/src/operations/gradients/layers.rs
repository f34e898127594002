//! The adjoint of a convolution layer. The features' gradient is another layer, and the weights' is matrix products, so
//! in `f16` both run on the tensor cores.

use super::{Gradients, adjoint_of, flip, sum};
use crate::graph::{Entry, Node};
use crate::layout::Layout;
use crate::operations::LayerWeights;
use crate::operations::expressions::{slice, zero_pad};
use crate::operations::features::max_pool;
use crate::operations::layer_taps::{list_of, taps_of};
use crate::operations::linalg::matmul;
use crate::primitive::{Channels, Layer};
use crate::{DType, Literal, Result};

/// The most pixels in one product. More would leave too few products to fill a GPU, and bring an `f16` sum nearer overflow.
const MAX_PIXELS: usize = 2048;

pub(super) fn layer(entry: &Entry, layer: Layer, g: &Node) -> Result<Gradients> {
    let Layer { batch, height, width, channels, dtype, .. } = layer;
    let (shape, weights) = ([batch, height, width, channels.outputs], &entry.operands[1]);
    let mut g = g.clone();
    if layer.pools {
        // Only the greatest sums were stored, and not which they were.
        let sums = Node::primitive(
            Layer { pools: false, ..layer },
            shape[..].into(),
            entry.operands.clone(),
        )?;
        g = adjoint_of(&[&sums], &g, |sums| max_pool(&sums[0]))?.remove(0);
    }
    let g = g.reshape(&shape)?;
    // To the coarse pixels, the four phases are as many outputs of a layer whose taps leave a row and a column empty.
    let phases = || {
        let squares = g.reshape(&[batch, height / 2, 2, width / 2, 2, channels.outputs])?;
        let squares = squares.view(|layout| layout.permute(&[0, 1, 3, 2, 4, 5]))?;
        squares.reshape(&[batch, height / 2, width / 2, 4 * channels.outputs])
    };
    entry.each(|operand| match operand {
        0 => of_features(&g, &taps_of(weights, channels, 4)?),
        1 => {
            let mut lists = Vec::new();
            if let Some(coarse) = entry.operands.get(3) {
                let all = of_taps(&phases()?, coarse)?.reshape(&[
                    4,
                    channels.outputs,
                    channels.coarse,
                    3,
                    3,
                ])?;
                for (phase, (v, u)) in [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().enumerate() {
                    let own = |layout: Layout| {
                        layout.index(0, phase)?.slice(2, v, v + 2, 1)?.slice(3, u, u + 2, 1)
                    };
                    lists.push(list_of(&all.view(own)?, channels, dtype)?);
                }
            }
            if channels.fine > 0 {
                lists.push(list_of(&of_taps(&g, &entry.operands[0])?, channels, dtype)?);
            }
            Node::concatenate(1, &lists)
        }
        2 => {
            let totals = sum(&g.reshape(&[batch * height * width, channels.outputs])?, 0)?;
            zero_pad(&totals, 0, (0, entry.operands[2].len() - channels.outputs))
        }
        _ => {
            let widened = |phase: usize| {
                let (v, u) = (phase / 2, phase % 2);
                zero_pad(
                    &zero_pad(&taps_of(weights, channels, phase)?, 2, (v, 1 - v))?,
                    3,
                    (u, 1 - u),
                )
            };
            of_features(
                &phases()?,
                &Node::concatenate(0, &(0..4).map(widened).collect::<Result<Vec<_>>>()?)?,
            )
        }
    })
}

/// The layer with `[outputs, inputs, 3, 3]` taps turned round, and its inputs and outputs exchanged.
fn of_features(g: &Node, taps: &Node) -> Result<Node> {
    let channels = Channels { coarse: 0, fine: taps.shape()[0], outputs: taps.shape()[1] };
    let turned = flip(&flip(taps, 2)?, 3)?.view(|layout| layout.permute(&[1, 0, 2, 3]))?;
    let weights = list_of(&turned, channels, taps.dtype())?.on_main();
    let bias = Node::constant(
        weights.context(),
        Literal::zero(DType::F32),
        &[channels.groups() * channels.group()],
    )?;
    LayerWeights { channels, weights, bias }.apply(None, Some(g), false)
}

/// The gradient of `[outputs, inputs, 3, 3]` taps, in `f32`.
///
/// With a border of zeros, a tap is a fixed offset in the list of pixels. So each tap's matrix is a view of one array.
fn of_taps(g: &Node, features: &Node) -> Result<Node> {
    let &[batch, height, width, outputs] = g.shape() else { unreachable!("images have four axes") };
    let inputs = features.len() / (batch * height * width);
    let (row, pixels) = (width + 1, batch * (height + 1) * (width + 1));
    let count = pixels.div_ceil(MAX_PIXELS);
    // The tensor cores take multiples of 8.
    let len = pixels.div_ceil(count).next_multiple_of(8);
    let listed = |images: &Node, channels: usize, margin: usize| {
        let bordered = zero_pad(
            &zero_pad(&images.reshape(&[batch, height, width, channels])?, 1, (0, 1))?,
            2,
            (0, 1),
        )?;
        let list = zero_pad(
            &bordered.reshape(&[pixels, channels])?,
            0,
            (margin, margin + count * len - pixels),
        )?;
        zero_pad(&list, 1, (0, channels.next_multiple_of(8) - channels))
    };
    let (left, right) =
        (listed(&g.cast(features.dtype()), outputs, 0)?, listed(features, inputs, row + 1)?);
    let [rows, columns] = [&left, &right].map(|list| list.shape()[1]);
    // One call of cuBLAS takes the batch's last axis, so that is the long one.
    let strides = [row * columns, columns, len * columns, columns, 1].map(|stride| stride as isize);
    let shifted =
        right.region(Layout::within(right.len(), 0, &[3, 3, count, len, columns], &strides)?)?;
    let products = matmul(&left.reshape(&[count, len, rows])?.transposes()?, &shifted)?;
    let totals =
        sum(&products.cast(DType::F32), 2)?.view(|layout| layout.permute(&[2, 3, 0, 1]))?;
    slice(&slice(&totals, 0, 0..outputs)?, 1, 0..inputs)
}
