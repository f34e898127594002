//! Builds the convolution layers of neural networks.

use half::f16;
use smallvec::smallvec;

use crate::graph::{Node, Operands};
use crate::memory::collect;
use crate::primitive::{Channels, Layer};
use crate::{DType, Literal, Result, Shape, fail};

/// The weights and the bias of a [layer](Layer), as its device wants them.
#[derive(Clone)]
pub struct LayerWeights {
    pub(super) channels: Channels,
    pub(super) weights: Node,
    pub(super) bias: Node,
    /// The `[outputs, coarse + fine, 3, 3]` taps and the bias that they were arranged from, both `f32`.
    pub(super) given: [Node; 2],
}

impl LayerWeights {
    /// Reads the `given` taps and bias, and arranges them for features of `f16` or `f32`.
    pub(super) fn new(dtype: DType, channels: Channels, given: [Node; 2]) -> Result<Self> {
        // The weights are arranged for one backend, so the layer must always run there.
        let context = given[0].context().main();
        // Without tensor cores, `f16` numbers are multiplied as the `f32` numbers that they equal.
        let held = if context.properties.multiplies_f16 { dtype } else { DType::F32 };
        let arranged = arrange(channels, held, &given[0].to_vec()?)?;
        let (shape, rounded) = ([arranged.len()], arranged.iter().map(|&x| f16::from_f32(x)));
        let weights = match (dtype, held) {
            (DType::F32, _) => Node::from_vec(context, &shape, arranged),
            (_, DType::F32) => Node::from_vec(context, &shape, collect(rounded.map(f32::from))?),
            _ => Node::from_vec(context, &shape, collect(rounded)?),
        }?;
        let mut bias = given[1].to_vec::<f32>()?;
        bias.resize(channels.groups() * channels.group(), 0.0);
        Ok(Self { channels, weights, bias: Node::from_vec(context, &[bias.len()], bias)?, given })
    }

    /// The numbers of input and output channels.
    pub fn channels(&self) -> Channels {
        self.channels
    }

    /// Applies the layer to features whose last three axes are rows, columns and channels. `coarse`
    /// is given exactly when the layer has coarse channels, and such a layer does not pool.
    pub fn apply(&self, coarse: Option<&Node>, fine: Option<&Node>, pools: bool) -> Result<Node> {
        let Self { channels, weights, bias, given: unarranged } = self;
        assert!(coarse.is_some() == (channels.coarse > 0) && !(pools && coarse.is_some()));
        let upsampled = coarse.map(|coarse| shape_of(coarse, channels.coarse, 2)).transpose()?;
        let given = fine.map(|fine| shape_of(fine, channels.fine, 1)).transpose()?;
        if given.is_none() && channels.fine > 0 {
            fail!(Shape, "the layer takes {} channels beside the upsampled ones", channels.fine);
        }
        if let (Some(upsampled), Some(given)) = (&upsampled, &given)
            && upsampled != given
        {
            fail!(Shape, "the upsampled images have shape {upsampled:?}, and the others {given:?}");
        }
        let mut shape = upsampled.or(given).expect("a layer has inputs");
        let last_two = shape.len() - 2..;
        let (height, width) = (shape[last_two.start], shape[last_two.start + 1]);
        shape[last_two].iter_mut().for_each(|len| *len >>= usize::from(pools));
        shape.push(channels.outputs);

        let fine = match fine.filter(|_| channels.fine > 0) {
            Some(fine) => fine.cast(weights.dtype()),
            None => weights.scalar(Literal::zero(weights.dtype())),
        };
        let mut operands: Operands = smallvec![fine, weights.clone(), bias.clone()];
        operands.extend(coarse.map(|coarse| coarse.cast(weights.dtype())));
        let layer = Layer {
            batch: shape[..shape.len() - 3].iter().product(),
            height,
            width,
            channels: *channels,
            pools,
            dtype: weights.dtype(),
            weights: 0,
            bias: 1,
            coarse: coarse.map(|_| 2),
        };
        let sums = Node::primitive(layer, shape, operands.clone())?;
        // Gradients go straight to what was given. Undoing the arrangement would take the host longer than a
        // step of training takes a GPU.
        let recorded: Operands = unarranged.iter().cloned().chain(operands).collect();
        if !sums.is_empty() && recorded.iter().any(Node::is_recorded) {
            sums.record_as(sums.kind(), &recorded);
        }
        Ok(sums)
    }
}

/// The shape of `features` without its channels, with `scale` times the rows and the columns.
fn shape_of(features: &Node, channels: usize, scale: usize) -> Result<Shape> {
    match *features.shape() {
        [ref batch @ .., height, width, found] if found == channels => {
            let size = [height, width].map(|len| len.saturating_mul(scale));
            Ok(batch.iter().copied().chain(size).collect())
        }
        ref shape => fail!(
            Shape,
            "the layer takes features of shape [.., rows, columns, {channels}], not {shape:?}"
        ),
    }
}

/// For each phase along an axis, the taps that meet each of its two coarse pixels.
const MERGED_TAPS: [[&[usize]; 2]; 2] = [[&[0], &[1, 2]], [&[0, 1], &[2]]];
const SINGLE_TAPS: [&[usize]; 3] = [&[0], &[1], &[2]];

/// Puts the weights in the order of [`Channels`].
fn arrange(channels: Channels, dtype: DType, weights: &[f32]) -> Result<Vec<f32>> {
    let (Channels { coarse, fine, .. }, group) = (channels, channels.group());
    let mut arranged =
        collect(std::iter::repeat_n(0.0, channels.list_start(channels.groups(), 0)))?;
    for (number, taps) in weights.chunks_exact(9).enumerate() {
        let (output, input) = (number / (coarse + fine), number % (coarse + fine));
        let mut put = |list: usize, input: usize, rows: &[&[usize]], columns: &[&[usize]]| {
            let index = channels.list_start(output / group, list)
                + channels.index_in_block(dtype, input % Channels::STEP, output % group);
            let first_block = input / Channels::STEP * rows.len() * columns.len();
            let pairs = columns.iter().flat_map(|xs| rows.iter().map(move |ys| (ys, xs)));
            for (block, (ys, xs)) in (first_block..).zip(pairs) {
                let merged = xs.iter().map(|x| ys.iter().map(|y| taps[3 * y + x]).sum::<f32>());
                arranged[index + block * Channels::STEP * group] = merged.sum();
            }
        };
        match input.checked_sub(coarse) {
            Some(input) => put(4, input, &SINGLE_TAPS, &SINGLE_TAPS),
            None => (0..4).for_each(|k| put(k, input, &MERGED_TAPS[k / 2], &MERGED_TAPS[k % 2])),
        }
    }
    Ok(arranged)
}
