//! FIR filters with taps for each channel.

use super::Delay;
use super::axes::flipped;
use crate::graph::Node;
use crate::layout::{Edge, broadcast_shapes};
use crate::operations::expressions::{add, last_axis, mul, slice};
use crate::operations::types::{Class, check_rank, promote};
use crate::operations::{Border, Method, Mode, Reduction};
use crate::{Literal, Result, Shape, fail};

/// Up to this many taps are the terms of an expression, which fuses.
const MAX_UNROLLED_TAPS: usize = 16;

/// Filters the last axis of `[.., channels, len]`, with one row of taps for each channel.
#[derive(Clone)]
pub struct FirBank {
    taps: Node,
    history: Option<Delay>,
}

impl FirBank {
    /// A bank at rest. It evaluates the `[channels, taps]`.
    pub fn new(taps: &Node) -> Result<Self> {
        Class::Sample.check(taps.dtype(), "taps")?;
        check_rank(taps.shape(), 2)?;
        if taps.is_empty() || taps.shape()[1] > 1 << 28 {
            fail!(
                InvalidArgument,
                "a bank needs a channel and 1 to 2^28 taps, not shape {:?}",
                taps.shape()
            );
        }
        crate::run::evaluate(&[taps])?;
        Ok(Self { taps: taps.clone(), history: None })
    }

    /// Clears the history.
    pub fn reset(&mut self) {
        self.history = None;
    }

    /// Filters the next block, which has the bank's channels or one for all. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        let dtype = promote(block.dtype(), self.taps.dtype())?;
        block.check_device(&self.taps)?;
        let (shape, count) = (output_shape(block, self.taps.shape()[0])?, self.taps.shape()[1]);
        let at_rest = || Delay::new(count - 1, Literal::zero(block.dtype()));
        let extended = self.history.get_or_insert_with(at_rest).extend(block)?;
        if shape.contains(&0) {
            return Node::constant(block.context(), Literal::zero(dtype), &shape);
        }
        let outputs = shape.iter().product::<usize>() / self.taps.shape()[0];
        // A convolution is several times quicker than a reduction, but takes a launch for each channel.
        let launch = block.context().properties.filter_costs.launch;
        if count <= MAX_UNROLLED_TAPS {
            self.unrolled(&extended)
        } else if 2.0 * outputs as f64 * count as f64 >= launch {
            self.convolved(&extended)
        } else {
            self.reduced(&extended)
        }
    }

    fn unrolled(&self, extended: &Node) -> Result<Node> {
        let (axis, count) = (last_axis(extended), self.taps.shape()[1]);
        let term = |delay: usize| {
            let samples = slice(extended, axis, count - 1 - delay..extended.shape()[axis] - delay)?;
            mul(&samples, &slice(&self.taps, 1, delay..delay + 1)?)
        };
        (1..count).try_fold(term(0)?, |sum, delay| add(&sum, &term(delay)?))
    }

    fn convolved(&self, extended: &Node) -> Result<Node> {
        let (axis, fill) = (last_axis(extended) - 1, Literal::zero(extended.dtype()));
        let border = Border { mode: Mode::Valid, edge: Edge::Constant, fill };
        let channel = |index: usize| {
            let row = index % extended.shape()[axis];
            let taps = self.taps.view(|layout| layout.index(0, index))?;
            slice(extended, axis, row..row + 1)?.convolve(&taps, border, Method::Fastest)
        };
        let rows: Vec<_> = (0..self.taps.shape()[0]).map(channel).collect::<Result<_>>()?;
        Node::concatenate(axis, &rows)
    }

    fn reduced(&self, extended: &Node) -> Result<Node> {
        let (axis, count) = (last_axis(extended), self.taps.shape()[1]);
        let frames = extended.view(|layout| layout.frames(axis, count, 1))?;
        let taps = flipped(&self.taps, 1)?.view(|layout| layout.insert_axis(1))?;
        mul(&frames, &taps)?.reduce(Reduction::Sum, Some(axis + 1))
    }
}

/// The shape that a bank of so many `channels` makes of `block`.
pub(super) fn output_shape(block: &Node, channels: usize) -> Result<Shape> {
    match *block.shape() {
        [.., own, _] if own == channels || own == 1 => {
            broadcast_shapes(block.shape(), &[channels, 1])
        }
        ref shape => {
            fail!(Shape, "shape {shape:?} needs {channels} channels, or 1, before its last axis")
        }
    }
}
