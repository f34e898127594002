//! Arranges a layer's weights by expressions, for weights that change on the device, and undoes that.

use super::LayerWeights;
use super::expressions::{add, slice, zero_pad};
use super::layer::MERGED_TAPS;
use crate::graph::Node;
use crate::primitive::Channels;
use crate::{DType, Result, Shape};

impl LayerWeights {
    /// Like [`new`](Self::new), from nodes that it does not read.
    pub(super) fn lazy(
        dtype: DType,
        channels: Channels,
        weights: &Node,
        bias: &Node,
    ) -> Result<Self> {
        weights.check_device(bias)?;
        let (weights, Channels { coarse, fine, outputs }) = (weights.on_main(), channels);
        let held = if weights.context().properties.multiplies_f16 { dtype } else { DType::F32 };
        let upsampled = slice(&weights, 1, 0..coarse)?;
        let phases = (0..4).filter(|_| coarse > 0).map(|phase| merged(&upsampled, phase));
        let lists = phases.chain([slice(&weights, 1, coarse..coarse + fine)]);
        let lists: Vec<Node> =
            lists.map(|taps| list_of(&taps?, channels, held)).collect::<Result<_>>()?;
        let weights = Node::concatenate(1, &lists)?.cast(dtype).cast(held);
        let bias =
            zero_pad(&bias.on_main(), 0, (0, channels.groups() * channels.group() - outputs))?;
        Ok(Self { channels, weights, bias })
    }
}

/// The 2 x 2 taps that one phase has for coarse pixels.
fn merged(taps: &Node, phase: usize) -> Result<Node> {
    let sum = |at: usize| {
        let (rows, columns) = (MERGED_TAPS[phase / 2][at / 2], MERGED_TAPS[phase % 2][at % 2]);
        let tap = |row: usize, column: usize| {
            taps.view(|layout| layout.index(2, row)?.slice(2, column, column + 1, 1))
        };
        let terms =
            rows.iter().flat_map(|&row| columns.iter().map(move |&column| tap(row, column)));
        terms.reduce(|sum, term| add(&sum?, &term?)).expect("each pixel meets a tap")
    };
    let sums: Vec<Node> = (0..4).map(sum).collect::<Result<_>>()?;
    Node::concatenate(2, &sums)?.reshape(&[taps.shape()[0], taps.shape()[1], 2, 2])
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
pub(super) fn list_of(taps: &Node, channels: Channels, dtype: DType) -> Result<Node> {
    let (inputs, groups) = (taps.shape()[1], channels.groups());
    let (shape, order) = digits(channels, dtype, inputs, taps.shape()[2]);
    let padded = zero_pad(taps, 0, (0, groups * channels.group() - channels.outputs))?;
    let padded = zero_pad(&padded, 1, (0, inputs.next_multiple_of(Channels::STEP) - inputs))?;
    let arranged = padded.reshape(&shape)?.view(|layout| layout.permute(order))?;
    arranged.reshape(&[groups, arranged.len() / groups])
}

/// The taps in one of the five lists of arranged `weights`.
pub(super) fn taps_of(weights: &Node, channels: Channels, list: usize) -> Result<Node> {
    let (inputs, side) = if list == 4 { (channels.fine, 3) } else { (channels.coarse, 2) };
    let (shape, order) = digits(channels, weights.dtype(), inputs, side);
    let (groups, start) = (channels.groups(), channels.list_start(0, list));
    let lists = weights.reshape(&[groups, weights.len() / groups])?;
    let own = slice(&lists, 1, start..start + shape[1..].iter().product::<usize>())?;
    let mut inverse: Shape = (0..order.len()).collect();
    inverse.sort_by_key(|&axis| order[axis]);
    let arranged: Shape = order.iter().map(|&axis| shape[axis]).collect();
    let padded = [groups * channels.group(), inputs.next_multiple_of(Channels::STEP), side, side];
    let taps = own.reshape(&arranged)?.view(|layout| layout.permute(&inverse))?.reshape(&padded)?;
    slice(&slice(&taps, 0, 0..channels.outputs)?, 1, 0..inputs)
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
