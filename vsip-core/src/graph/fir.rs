//! Builds FIR nodes, by the direct sum or by transforms.

use smallvec::smallvec;

use super::overlap_save::{Framing, Tables};
use super::{Kind, Node, Operands};
use crate::{Result, Shape};

/// Up to this many real taps, or half as many complex ones, the direct sum is always taken.
const MAX_DIRECT_TAPS: usize = 128;
/// Transforms are tried only if they cost at most this much of the direct sum, which may have to follow them.
const MAX_GAMBLE: f64 = 0.3;
/// A direct sum's kernel takes at least about this many outputs at once, and skips only taps that none of them needs.
pub(super) const DIRECT_TILE: usize = 1024;

/// How a FIR filter computes its outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// `Guarded` for the blocks on which that is much faster, and `Direct` for the others. So each output's error is
    /// relative to its own terms, and a NaN reaches only the outputs that it is a term of. Past 128 real taps or 64
    /// complex ones, the last bits may depend on where the blocks start.
    #[default]
    Fastest,
    /// The sum of products. Its bits do not depend on how the stream is cut into blocks.
    Direct,
    /// Transforms of overlapping frames, each 2 to 16 times as long as the taps and at least 2,048 samples, with
    /// no guard. An output's error is relative to the strongest samples within two frames of it, and a NaN or
    /// an infinity turns as much into NaN.
    OverlapSave,
    /// `OverlapSave`, and then the direct sum of any outputs that it may have left less accurate than that, as beside
    /// a strong burst or a NaN. At worst it takes as long as both. It is `Direct` up to 128 real taps or 64 complex ones.
    Guarded,
}

/// What a FIR node does, in the terms of [`Fir`](crate::kernel::Fir).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Filtering {
    pub(crate) decimation: usize,
    pub(crate) phase: usize,
    pub(crate) signal_len: Option<usize>,
    /// Never `Fastest` in a node.
    pub(crate) method: Method,
}

impl Filtering {
    /// The node that filters `samples`, which follow `history` or else zeros. A stream lends a place to `keep` what
    /// transforms need of `taps`, for its next block.
    pub(super) fn node(
        mut self,
        samples: &Node,
        taps: &Node,
        keep: Option<&mut Option<Tables>>,
        history: Option<Node>,
    ) -> Result<Node> {
        let (axis, mut shape) = (samples.shape().len() - 1, Shape::from_slice(samples.shape()));
        shape[axis] = shape[axis].saturating_sub(self.phase).div_ceil(self.decimation);
        let is_short = taps.bytes() / taps.dtype().real().size() <= MAX_DIRECT_TAPS;
        self.method = match self.method {
            _ if shape.contains(&0) => Method::Direct,
            Method::Fastest | Method::Guarded if is_short => Method::Direct,
            Method::Fastest if self.repays_transforms(samples, taps, &shape, keep.is_some()) => {
                Method::Guarded
            }
            Method::Fastest => Method::Direct,
            named => named,
        };
        let mut operands: Operands = smallvec![samples.clone(), taps.dense_source()];
        if self.method != Method::Direct {
            let make = || Tables::of(taps, self.method == Method::Guarded);
            let tables = keep.as_deref().cloned().flatten().map_or_else(make, Ok)?;
            operands.extend(tables.0.iter().cloned());
            keep.into_iter().for_each(|kept| *kept = Some(tables.clone()));
        }
        operands.extend(history);
        let dtype = if samples.dtype().is_complex() { samples.dtype() } else { taps.dtype() };
        Node::pending(Kind::Fir(self.into()), dtype, shape, operands)
    }

    fn repays_transforms(
        &self,
        samples: &Node,
        taps: &Node,
        shape: &[usize],
        is_stream: bool,
    ) -> bool {
        let parts = |node: &Node| if node.dtype().is_complex() { 2 } else { 1 };
        let (&outputs, channels) = shape.split_last().expect("a filter has an axis");
        let (costs, channels) =
            (samples.context().properties.filter_costs, channels.iter().product::<usize>() as f64);
        let terms = self.signal_len.map_or(taps.len(), |len| taps.len().min(len + DIRECT_TILE));
        let sums = channels * outputs as f64 * (parts(samples) * parts(taps)) as f64;
        let direct = sums.max(costs.min_outputs as f64) * terms as f64;

        let framing = Framing::of(taps.len());
        let together = if parts(samples) * parts(taps) == 1 { 2 } else { 1 };
        let undecimated = samples.shape()[shape.len() - 1].saturating_sub(self.phase);
        let transforms = channels * undecimated.div_ceil(framing.hop() * together) as f64;
        // A stream makes its tables once, and a convolution each time.
        let launches = if is_stream { 2.0 } else { 2.0 + Tables::KERNELS };
        let points = (transforms * framing.len as f64).max(costs.min_points as f64);
        points * costs.point + launches * costs.launch <= MAX_GAMBLE * direct
    }
}
