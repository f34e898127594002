//! Builds FIR nodes, and carries a filter's state from block to block.

use std::sync::{Arc, Weak};

use smallvec::smallvec;

use super::node::Inner;
use super::{Edge, Kind, Node, Operands};
use crate::run::evaluate_all;
use crate::{DType, Literal, Result, Shape, fail};

/// A decimating FIR filter along the last axis.
#[derive(Clone)]
pub struct Filter {
    taps: Node,
    decimation: usize,
    /// The samples to skip before the next output.
    phase: usize,
    /// The last samples of each channel, one fewer than there are taps. It is an ordinary lazy array,
    /// so its value does not depend on whether or when the outputs are read.
    history: Option<Node>,
    /// The output whose kernel would store `history` on the side.
    last_output: Weak<Inner>,
}

impl Filter {
    /// A filter at rest. Evaluates the taps, which are a vector of `f32`, `f64` or complex numbers.
    pub fn new(taps: &Node, decimation: usize) -> Result<Self> {
        assert!(taps.shape().len() == 1 && matches!(taps.dtype().real(), DType::F32 | DType::F64));
        if taps.is_empty() {
            fail!(InvalidArgument, "a filter needs at least one tap");
        }
        if !(1..=crate::layout::MAX_LEN).contains(&decimation) {
            fail!(InvalidArgument, "the decimation must be from 1 to 2^58, not {decimation}");
        }
        evaluate_all(std::slice::from_ref(taps))?;
        Ok(Self {
            taps: taps.clone(),
            decimation,
            phase: 0,
            history: None,
            last_output: Weak::new(),
        })
    }

    /// The taps.
    pub fn taps(&self) -> &Node {
        &self.taps
    }

    /// Input samples per output.
    pub fn decimation(&self) -> usize {
        self.decimation
    }

    /// Returns to rest.
    pub fn reset(&mut self) {
        (self.phase, self.history, self.last_output) = (0, None, Weak::new());
    }

    /// Filters the next block, whose precision is that of the taps. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        assert_eq!(block.dtype().real(), self.taps.dtype().real());
        let Some((&len, channels)) = block.shape().split_last() else {
            fail!(Shape, "a filter needs an axis to run along, and shape [] has none");
        };
        block.check_device(&self.taps)?;
        self.check_continues(block, channels)?;
        self.settle_history();

        let mut shape = Shape::from_slice(channels);
        shape.push(len.saturating_sub(self.phase).div_ceil(self.decimation));
        let dtype = if block.dtype().is_complex() { block.dtype() } else { self.taps.dtype() };
        let mut operands: Operands = smallvec![block.clone(), self.taps.clone()];
        operands.extend(self.history.clone().filter(|history| !history.is_empty()));
        let history = self.history_after(block)?;
        let kind = Kind::Fir { decimation: self.decimation, phase: self.phase };
        let output = Node::pending(kind, dtype, shape, operands)?;
        if !history.is_empty() {
            output.state().companion = Some(Arc::downgrade(&history.0));
        }
        self.phase = (self.phase + self.decimation - len % self.decimation) % self.decimation;
        (self.history, self.last_output) = (Some(history), Arc::downgrade(&output.0));
        Ok(output)
    }

    fn check_continues(&self, block: &Node, channels: &[usize]) -> Result<()> {
        let Some(history) = &self.history else { return Ok(()) };
        let before = &history.shape()[..history.shape().len() - 1];
        if before != channels {
            fail!(
                Shape,
                "a block of shape {:?} cannot follow blocks with channels {before:?}: `reset` the \
                 filter first",
                block.shape()
            );
        }
        if history.dtype() != block.dtype() {
            let (now, before) = (block.dtype(), history.dtype());
            fail!(
                InvalidArgument,
                "{now} samples cannot follow {before} ones: `reset` the filter first"
            );
        }
        Ok(())
    }

    /// Stores the history if no output is left to do it, so that it pins no earlier block.
    fn settle_history(&self) {
        let stranded = !self.last_output.upgrade().is_some_and(|output| Node(output).is_pending());
        if let Some(history) = self.history.as_ref().filter(|h| stranded && h.is_worth_trying()) {
            // After a failure it stays pending, and the next read reports why.
            let _ = evaluate_all(std::slice::from_ref(history));
        }
    }

    fn history_after(&self, block: &Node) -> Result<Node> {
        let (axis, kept) = (block.shape().len() - 1, self.taps.len() - 1);
        let missing = kept.saturating_sub(block.shape()[axis]);
        let last = |node: &Node, count: usize| {
            let end = node.shape()[axis];
            node.view(|layout| layout.slice(axis, end - count, end, 1))
        };
        match &self.history {
            _ if missing == 0 => last(block, kept),
            Some(history) => Node::concatenate(axis, &[last(history, missing)?, block.clone()]),
            None => block.pad(axis, (missing, 0), Edge::Constant, Literal::zero(block.dtype())),
        }
    }
}
