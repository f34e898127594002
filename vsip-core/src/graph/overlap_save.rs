//! A long FIR filter as transforms of overlapping frames. It is made of ordinary nodes: the frames are
//! fused into the load, and dropping the part of each that has wrapped round is fused into the store.

use super::{Argument, Edge, Node};
use crate::kernel::Transform;
use crate::layout::Layout;
use crate::op::Op;
use crate::{DType, Literal, Result};

/// The frames that are quickest on both backends, unless the taps would take up much of them.
const QUICK_FRAMES: (usize, usize) = (2048, 4096);
/// Past this a frame is so much slower that it is better for frames to overlap by up to a half.
const LONGEST_ROOMY_FRAME: usize = 8192;
/// Frames start on multiples of this, which keeps whole cache lines together.
const ALIGNMENT: usize = 32;
/// What a complex point of a frame costs, through both transforms, in real multiply-adds of the direct sum.
/// It is 120 on an H100 and 280 on a CPU, and one figure for both keeps their results alike.
const POINT_COST: f64 = 200.0;

/// A filter's taps in the frequency domain.
#[derive(Clone)]
pub(super) struct Spectrum {
    /// Divided by their number, for the inverse transform. Pending until a block needs them.
    bins: Node,
    has_complex_taps: bool,
    /// The samples at the start of a frame whose outputs are dropped.
    overlap: usize,
}

impl Spectrum {
    pub(super) fn of(taps: &Node) -> Result<Self> {
        let overlap = (taps.len() - 1).next_multiple_of(ALIGNMENT);
        let quick = (8 * overlap).clamp(QUICK_FRAMES.0, QUICK_FRAMES.1);
        let frame =
            quick.max((4 * overlap).min(LONGEST_ROOMY_FRAME)).max(2 * overlap).next_power_of_two();
        let scale = Argument::Scalar(Literal::from_f64(1.0 / frame as f64, taps.dtype().real()));
        let bins = Argument::Node(taps.transform(Transform::Forward, 0, frame)?);
        let bins = Node::binary(Op::Mul, bins, scale)?;
        Ok(Self { bins, has_complex_taps: taps.dtype().is_complex(), overlap })
    }

    fn hop(&self) -> usize {
        self.bins.len() - self.overlap
    }

    /// With real taps, two real frames go through one transform as its real and imaginary parts.
    fn frames_per_transform(&self, sample_type: DType) -> usize {
        if self.has_complex_taps || sample_type.is_complex() { 1 } else { 2 }
    }

    fn transforms(&self, len: usize, sample_type: DType) -> usize {
        len.div_ceil(self.hop() * self.frames_per_transform(sample_type))
    }

    /// The work for one channel of `len` samples, in real multiply-adds.
    pub(super) fn cost(&self, len: usize, sample_type: DType) -> f64 {
        POINT_COST * self.bins.len() as f64 * self.transforms(len, sample_type) as f64
    }

    /// One output for each sample of `block`, which follows `history` or else zeros.
    pub(super) fn filter(&self, block: &Node, history: Option<&Node>) -> Result<Node> {
        let (axis, dtype) = (block.shape().len() - 1, block.dtype());
        let (len, frame, hop) = (block.shape()[axis], self.bins.len(), self.hop());
        let together = self.frames_per_transform(dtype);
        let covered = self.transforms(len, dtype) * together * hop;

        let known = match history {
            Some(history) => Node::concatenate(axis, &[history.clone(), block.clone()])?,
            None => block.clone(),
        };
        let widths = (self.overlap + len - known.shape()[axis], covered - len);
        let stream = known.pad(axis, widths, Edge::Constant, Literal::zero(dtype))?;
        let frames = |first: usize| {
            stream.view(|layout| {
                let rest = layout.slice(axis, first * hop, self.overlap + covered, 1)?;
                rest.frames(axis, frame, together * hop)
            })
        };
        let packed = match together {
            1 => frames(0)?,
            _ => Node::apply(Op::MakeComplex, [frames(0)?, frames(1)?])?,
        };
        let spectra = packed.transform(Transform::Forward, axis + 1, frame)?;
        let product = Node::apply(Op::Mul, [spectra, self.bins.clone()])?;
        let circular = product.transform(Transform::Inverse, axis + 1, frame)?;
        let kept = circular.view(|layout| layout.slice(axis + 1, self.overlap, frame, 1))?;
        let outputs = if together == 1 { kept } else { parts_in_turn(&kept)? };
        let joined = outputs.reshape(&[&block.shape()[..axis], &[covered]].concat())?;
        joined.view(|layout| layout.slice(axis, 0, len, 1))
    }
}

/// Each row's real parts and then its imaginary parts, along a new axis before the last.
fn parts_in_turn(rows: &Node) -> Result<Node> {
    let axis = rows.shape().len() - 1;
    let shape = [&rows.shape()[..axis], &[2, rows.shape()[axis]]].concat();
    let twice = rows.view(|layout: Layout| layout.insert_axis(axis)?.broadcast(&shape))?;
    let turn = Node::ramp(rows.context(), Literal::new(0_i32), Literal::new(1_i32), 2)?;
    let is_second = turn.cast(DType::Bool).view(|layout| layout.insert_axis(1))?;
    let part = |op: Op| Node::apply(op, [twice.clone()]);
    Node::apply(Op::Select, [is_second, part(Op::Im)?, part(Op::Re)?])
}
