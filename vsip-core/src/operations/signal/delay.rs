//! The streaming delay line.

use std::fmt;

use crate::graph::Node;
use crate::layout::{Edge, check_axis};
use crate::operations::expressions::{last_axis, slice};
use crate::operations::recurrence::check_block;
use crate::operations::types::check_type;
use crate::{Literal, Result, fail};

/// Delays the last axis by a whole number of samples, from block to block. It is only views.
#[derive(Clone)]
pub struct Delay {
    samples: usize,
    initial: Literal,
    history: Option<Node>,
}

impl Delay {
    /// A delay of `samples`, which gives `initial` until the first of them comes out. Blocks have that value's type.
    pub fn new(samples: usize, initial: Literal) -> Self {
        Self { samples, initial, history: None }
    }

    /// The next block, delayed. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        let (extended, axis) = (self.extend(block)?, last_axis(block));
        slice(&extended, axis, 0..block.shape()[axis])
    }

    /// The next block, with the samples before it in front. On an error the state stays.
    pub fn extend(&mut self, block: &Node) -> Result<Node> {
        check_block(block, "a `Delay`")?;
        check_type(block.dtype(), self.initial.dtype(), "the samples of this delay")?;
        let (axis, shape) = (last_axis(block), block.shape());
        check_axis(shape, axis)?;
        let extended = match &self.history {
            None => block.pad(axis, (self.samples, 0), Edge::Constant, self.initial)?,
            Some(history) => {
                let before = &history.shape()[..last_axis(history)];
                if *before != shape[..axis] {
                    fail!(
                        Shape,
                        "a block of shape {shape:?} cannot follow blocks with channels {before:?}: `reset` the delay first"
                    );
                }
                Node::concatenate(axis, &[history.clone(), block.clone()])?
            }
        };
        // A long block alone supplies the history, which then holds no earlier one.
        let source = if shape[axis] >= self.samples { block } else { &extended };
        let end = source.shape()[axis];
        self.history = Some(slice(source, axis, end - self.samples..end)?);
        Ok(extended)
    }

    /// Forgets the stream so far.
    pub fn reset(&mut self) {
        self.history = None;
    }
}

impl fmt::Debug for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delay")
            .field("samples", &self.samples)
            .field("initial", &self.initial)
            .finish_non_exhaustive()
    }
}
