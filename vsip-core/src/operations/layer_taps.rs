//! Arranges a layer's weights by expressions, for weights that change on the device.

use super::LayerWeights;
use super::expressions::{add, slice, zero_pad};
use crate::graph::Node;
use crate::primitive::Channels;
use crate::{DType, Result, Shape};

impl LayerWeights {
    /// Like [`new`](Self::new), from nodes that it does not read.
    pub(super) fn lazy(dtype: DType, channels: Channels, given: [Node; 2]) -> Result<Self> {
        given[0].check_device(&given[1])?;
        let [taps, bias] = given.each_ref().map(|node| node.detach().on_main());
        let Channels { coarse, fine, outputs } = channels;
        let held = if taps.context().properties.multiplies_f16 { dtype } else { DType::F32 };
        let mut lists = Vec::new();
        if coarse > 0 {
            // The lists of the four phases follow each other, as more steps of inputs would.
            let padded = coarse.next_multiple_of(Channels::STEP);
            let merged = zero_pad(&merged(&slice(&taps, 1, 0..coarse)?)?, 1, (0, padded - coarse))?;
            let phases = merged.reshape(&[outputs, padded, 2, 2, 2, 2])?;
            let phases = phases.view(|layout| layout.permute(&[0, 3, 5, 1, 2, 4]))?;
            lists.push(list_of(&phases.reshape(&[outputs, 4 * padded, 2, 2])?, channels, held)?);
        }
        if fine > 0 {
            lists.push(list_of(&slice(&taps, 1, coarse..coarse + fine)?, channels, held)?);
        }
        let weights = Node::concatenate(1, &lists)?.cast(dtype).cast(held);
        let bias = zero_pad(&bias, 0, (0, channels.groups() * channels.group() - outputs))?;
        Ok(Self { channels, weights, bias, given })
    }
}

/// The 4 x 4 taps that 3 x 3 ones amount to after upsampling. Phase `(v, u)` has those at `(2 i + v, 2 j + u)`.
pub(super) fn merged(taps: &Node) -> Result<Node> {
    neighbour_sums(&zero_pad(&zero_pad(taps, 2, (1, 1))?, 3, (1, 1))?)
}

/// The sum of each square of 2 x 2 taps.
pub(super) fn neighbour_sums(taps: &Node) -> Result<Node> {
    let along = |taps: &Node, axis: usize| {
        let len = taps.shape()[axis];
        add(&slice(taps, axis, 0..len - 1)?, &slice(taps, axis, 1..len)?)
    };
    along(&along(taps, 2)?, 3)
}

/// Cuts the axes of `[outputs, inputs, side, side]` taps into digits, and gives the order of those in a list.
/// That is [`Channels::index_in_block`] as a permutation.
fn digits(
    channels: Channels,
    dtype: DType,
    inputs: usize,
    side: usize,
) -> (Shape, &'static [usize]) {
    let (groups, group, steps) =
        (channels.groups(), channels.group(), inputs.div_ceil(Channels::STEP));
    match dtype {
        DType::F32 => {
            ([groups, group, steps, Channels::STEP, side, side][..].into(), &[0, 2, 5, 4, 3, 1])
        }
        _ => (
            [groups, 4, group / 16, 2, 2, steps, 2, 4, 2, side, side][..].into(),
            &[0, 5, 10, 9, 2, 1, 4, 7, 3, 6, 8],
        ),
    }
}

/// A list of blocks for each group, in the order for weights of `dtype`, from `[outputs, inputs, side, side]` taps.
fn list_of(taps: &Node, channels: Channels, dtype: DType) -> Result<Node> {
    let (inputs, groups) = (taps.shape()[1], channels.groups());
    let (shape, order) = digits(channels, dtype, inputs, taps.shape()[2]);
    let padded = zero_pad(taps, 0, (0, groups * channels.group() - channels.outputs))?;
    let padded = zero_pad(&padded, 1, (0, inputs.next_multiple_of(Channels::STEP) - inputs))?;
    let arranged = padded.reshape(&shape)?.view(|layout| layout.permute(order))?;
    arranged.reshape(&[groups, arranged.len() / groups])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::Layout;

    #[test]
    fn the_digits_give_the_index_in_a_block() {
        for (outputs, dtype) in
            [(16, DType::F16), (32, DType::F16), (16, DType::F32), (32, DType::F32)]
        {
            let channels = Channels { coarse: 0, fine: Channels::STEP, outputs };
            let (shape, order) = digits(channels, dtype, Channels::STEP, 1);
            let layout = Layout::dense(&shape).permute(order).unwrap();
            for index in 0..outputs * Channels::STEP {
                let (mut rest, mut source) = (index, 0);
                for (&len, &stride) in layout.shape.iter().zip(&layout.strides).rev() {
                    (rest, source) = (rest / len, source + rest % len * stride as usize);
                }
                let (output, input) = (source / Channels::STEP, source % Channels::STEP);
                assert_eq!(channels.index_in_block(dtype, input, output), index);
            }
        }
    }
}
