//! Chooses the frame size for [`OverlapSave`](crate::primitive::OverlapSave), and builds its tables
//! from the taps.

use super::{Argument, Reduction};
use crate::graph::Node;
use crate::layout::Edge;
use crate::op::Op;
use crate::primitive::{Guard, Transform};
use crate::{Literal, Result};

/// The frames that are quickest on both backends, unless the taps would take up much of them.
const QUICK_FRAMES: (usize, usize) = (2048, 4096);
/// Past this a frame is so much slower that it is better for frames to overlap by up to a half.
const LONGEST_ROOMY_FRAME: usize = 8192;

/// How a signal is cut into frames.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    pub(super) len: usize,
    /// The samples at the start of a frame whose outputs are dropped.
    pub(super) overlap: usize,
}

impl Framing {
    pub(super) fn of(tap_count: usize) -> Self {
        let overlap = (tap_count - 1).next_multiple_of(Guard::SEGMENT);
        let quick = (8 * overlap).clamp(QUICK_FRAMES.0, QUICK_FRAMES.1);
        let len = quick.max((4 * overlap).min(LONGEST_ROOMY_FRAME)).max(2 * overlap);
        Self { len: len.next_power_of_two(), overlap }
    }

    pub(super) fn hop(self) -> usize {
        self.len - self.overlap
    }
}

/// The spectrum, and then for a [`Guard`] its gain, rows, weights and envelope. All are lazy.
#[derive(Clone)]
pub(super) struct Tables(pub(super) Vec<Node>);

impl Tables {
    /// Roughly how many kernels it takes to build the tables.
    pub(super) const KERNELS: f64 = 5.0;

    pub(super) fn of(taps: &Node, is_guarded: bool) -> Result<Self> {
        let (count, len) = (taps.len(), Framing::of(taps.len()).len);
        let spectrum = times(taps.transform(Transform::Forward, 0, len)?, 1.0 / len as f64)?;
        if !is_guarded {
            return Ok(Self(vec![spectrum]));
        }
        let sizes = Node::apply(Op::Abs, [taps.clone()])?;
        let (rows, zero) = (count.div_ceil(Guard::PROBES), Literal::zero(sizes.dtype()));
        let columns = sizes
            .pad(0, (0, rows * Guard::PROBES - count), Edge::Constant, zero)?
            .reshape(&[rows, Guard::PROBES])?;
        let meeting = sizes.view(|layout| {
            layout.slice(0, 1, count, 1)?.frames(0, 2 * Guard::SEGMENT - 1, Guard::SEGMENT)
        })?;
        Ok(Self(vec![
            spectrum.clone(),
            times(gain(&spectrum)?, len as f64)?,
            columns.reduce(Reduction::ArgMax, Some(0))?,
            columns.reduce(Reduction::Max, Some(0))?,
            meeting.reduce(Reduction::Min, Some(1))?,
        ]))
    }
}

/// How much rounding errors in the bins are amplified. Most of them are like noise, and meet the RMS of the
/// response. But those of a strong tone gather in a few bins, which may lie at its peak.
fn gain(spectrum: &Node) -> Result<Node> {
    let response = Node::apply(Op::Abs, [spectrum.clone()])?;
    let peak = response.reduce(Reduction::Max, None)?;
    // Relative to the peak, no square overflows or vanishes.
    let relative = Node::apply(Op::Square, [Node::apply(Op::Div, [response, peak.clone()])?])?;
    let rms = Node::apply(Op::Sqrt, [relative.reduce(Reduction::Mean, None)?])?;
    let least = rms.scalar(Literal::from_f64(0.125, rms.dtype()));
    Node::apply(Op::Mul, [Node::apply(Op::Maximum, [rms, least])?, peak])
}

fn times(node: Node, factor: f64) -> Result<Node> {
    let factor = Argument::Scalar(Literal::from_f64(factor, node.dtype().real()));
    Node::binary(Op::Mul, Argument::Node(node), factor)
}
