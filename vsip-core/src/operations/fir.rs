//! Builds FIR nodes, by the direct sum or by overlap-save.

use smallvec::smallvec;

use super::overlap_save::{Framing, Tables};
use crate::graph::{Node, Operands};
use crate::primitive::{Fir, Guard, OverlapSave};
use crate::{Literal, Result, Shape};

/// Up to this many real taps, or half as many complex ones, the direct sum is always taken.
const MAX_DIRECT_TAPS: usize = 128;
/// Guarded overlap-save is used only if it costs at most this fraction of the direct sum, because
/// the guard may have to run the direct sum as well. Either choice then takes at most about 1.6 times
/// as long as the other would have.
const MAX_GAMBLE: f64 = 0.6;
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

/// What a FIR node does, in the terms of [`Fir`].
pub(super) struct Filtering {
    pub(super) decimation: usize,
    pub(super) phase: usize,
    pub(super) signal_len: Option<usize>,
    pub(super) method: Method,
}

/// What a filter keeps between the blocks of a stream.
pub(super) struct Stream<'a> {
    /// The taps' overlap-save tables, once a block has needed them.
    pub(super) tables: &'a mut Option<Tables>,
    /// The samples before this block, unless they are zeros.
    pub(super) history: Option<Node>,
    /// The samples before the next.
    pub(super) next_history: &'a Node,
}

impl Filtering {
    /// The node that filters `samples`.
    pub(super) fn node(
        &self,
        samples: &Node,
        taps: &Node,
        stream: Option<Stream<'_>>,
    ) -> Result<Node> {
        let (axis, mut shape) = (samples.shape().len() - 1, Shape::from_slice(samples.shape()));
        shape[axis] = shape[axis].saturating_sub(self.phase).div_ceil(self.decimation);
        if shape.contains(&0) {
            let dtype = if samples.dtype().is_complex() { samples.dtype() } else { taps.dtype() };
            return Node::constant(samples.context(), Literal::zero(dtype), &shape);
        }
        let is_short = taps.bytes() / taps.dtype().real().size() <= MAX_DIRECT_TAPS;
        let method = match self.method {
            Method::Fastest | Method::Guarded if is_short => Method::Direct,
            Method::Fastest if self.repays_transforms(samples, taps, &shape, stream.is_some()) => {
                Method::Guarded
            }
            Method::Fastest => Method::Direct,
            named => named,
        };
        let next_history = stream.as_ref().map(|stream| stream.next_history);
        let state = |_: &Node| next_history.cloned();
        let (kept, history) = stream.map(|stream| (stream.tables, stream.history)).unzip();
        let history = history.flatten();
        let mut buffers = 0..;
        let mut next_buffer = || buffers.next().expect("the range is endless");
        let fir = Fir {
            channels: shape[..axis].iter().product(),
            len: samples.shape()[axis],
            tap_count: taps.len(),
            decimation: self.decimation,
            phase: self.phase,
            signal_len: self.signal_len,
            sample_type: samples.dtype(),
            tap_type: taps.dtype(),
            taps: next_buffer(),
            history: history.is_some().then(&mut next_buffer),
            next_history: (kept.is_some() && taps.len() > 1).then(&mut next_buffer),
        };
        let mut operands: Operands = smallvec![samples.clone(), taps.clone()];
        operands.extend(history);
        if method == Method::Direct {
            return Node::filter(fir, shape, operands, state);
        }
        let is_guarded = method == Method::Guarded;
        let make = || Tables::of(taps, is_guarded);
        let tables = kept.as_deref().cloned().flatten().map_or_else(make, Ok)?;
        operands.extend(tables.0.iter().cloned());
        kept.into_iter().for_each(|kept| *kept = Some(tables.clone()));
        let (Framing { len: frame_len, overlap }, spectrum) =
            (Framing::of(taps.len()), next_buffer());
        let guard = is_guarded.then(|| Guard {
            gain: next_buffer(),
            rows: next_buffer(),
            weights: next_buffer(),
            envelope: next_buffer(),
        });
        Node::filter(
            OverlapSave { fir, frame_len, overlap, spectrum, guard },
            shape,
            operands,
            state,
        )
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
