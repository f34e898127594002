//! FIR filters with taps for each channel.

use super::Delay;
use super::axes::scaled;
use crate::graph::Node;
use crate::layout::broadcast_shapes;
use crate::operations::expressions::{add, last_axis, mul, slice, zero_pad};
use crate::operations::types::{Class, check_rank, promote};
use crate::primitive::Transform;
use crate::{Literal, Result, Shape, fail};

/// Longer filters are quicker by transforms.
const MAX_DIRECT_TAPS: usize = 16;
/// Shorter frames would not repay their transforms.
const MIN_FRAME: usize = 1024;

/// Filters the last axis of `[.., channels, len]`, with one row of taps for each channel.
#[derive(Clone)]
pub struct FirBank {
    taps: Node,
    stream: Option<Stream>,
}

#[derive(Clone)]
struct Stream {
    history: Delay,
    /// For overlap-save, the taps' scaled transforms as `[channels, 1, bins]`.
    responses: Option<Node>,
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
        Ok(Self { taps: taps.clone(), stream: None })
    }

    /// Clears the history.
    pub fn reset(&mut self) {
        self.stream = None;
    }

    /// Filters the next block, which has the bank's channels or one for all. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        let dtype = promote(block.dtype(), self.taps.dtype())?;
        block.check_device(&self.taps)?;
        let (shape, count) = (output_shape(block, self.taps.shape()[0])?, self.taps.shape()[1]);
        let frame = (4 * count).next_power_of_two().max(MIN_FRAME);
        let [forward, inverse] = match dtype.is_complex() {
            true => [Transform::Forward, Transform::Inverse],
            false => [Transform::RealForward, Transform::RealInverse],
        };
        let responses = || {
            let spectra = scaled(&self.taps.transform(forward, 1, frame)?, 1.0 / frame as f64)?;
            crate::run::evaluate(&[&spectra])?;
            spectra.view(|layout| layout.insert_axis(1))
        };
        let stream = match &mut self.stream {
            Some(stream) => stream,
            none => none.insert(Stream {
                history: Delay::new(count - 1, Literal::zero(block.dtype())),
                responses: (count > MAX_DIRECT_TAPS).then(responses).transpose()?,
            }),
        };
        let (extended, axis) = (stream.history.extend(block)?, last_axis(block));
        let len = shape[axis];
        let Some(responses) = stream.responses.as_ref().filter(|_| !block.is_empty()) else {
            return direct_sum(&extended, &self.taps, &shape);
        };
        // Whole cache lines of each frame are kept.
        let overlap = (count - 1).next_multiple_of(32);
        let hop = frame - overlap;
        let widths = (overlap + 1 - count, len.next_multiple_of(hop) - len);
        let frames =
            zero_pad(&extended, axis, widths)?.view(|layout| layout.frames(axis, frame, hop))?;
        let spectra = mul(&frames.transform(forward, axis + 1, frame)?, responses)?;
        let kept = slice(&spectra.transform(inverse, axis + 1, frame)?, axis + 1, overlap..frame)?;
        slice(
            &kept.reshape(&[&shape[..axis], &[len.next_multiple_of(hop)]].concat())?,
            axis,
            0..len,
        )
    }
}

fn direct_sum(extended: &Node, taps: &Node, shape: &[usize]) -> Result<Node> {
    if shape.contains(&0) {
        let zero = Literal::zero(promote(extended.dtype(), taps.dtype())?);
        return Node::constant(taps.context(), zero, shape);
    }
    let (axis, count) = (last_axis(extended), taps.shape()[1]);
    let term = |delay: usize| {
        let first = count - 1 - delay;
        mul(&slice(extended, axis, first..first + shape[axis])?, &slice(taps, 1, delay..delay + 1)?)
    };
    (1..count).try_fold(term(0)?, |sum, delay| add(&sum, &term(delay)?))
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
