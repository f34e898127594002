//! Builds FIR nodes, and carries a filter's history from block to block.

use std::sync::{Arc, Weak};

use smallvec::smallvec;

use super::node::Inner;
use super::overlap_save::Spectrum;
use super::signature::Signature;
use super::{Edge, Kind, Node, Operands};
use crate::layout::MAX_LEN;
use crate::run::evaluate_all;
use crate::{DType, Literal, Result, Shape, fail};

/// The greatest factors of a resampler. It stores a branch of taps for each step up.
const GREATEST_FACTOR: usize = 1 << 24;
/// Up to this many real taps, or half as many complex ones, the direct sum is always taken.
const MOST_DIRECT_TAPS: usize = 128;

/// How a FIR filter computes its outputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The faster of the two, from the sizes and types of the taps and of each block. The choice is the
    /// same on every device, and is `Direct` up to 128 real taps or 64 complex ones.
    #[default]
    Fastest,
    /// The sum of products. An output's error is relative to its own terms, a NaN reaches only the
    /// outputs that it is a term of, and the bits do not depend on how the stream is cut into blocks.
    Direct,
    /// Transforms of overlapping frames, each 2 to 16 times as long as the taps and at least 2,048
    /// samples. An output's error is relative to the strongest samples within two frames of it, a NaN or
    /// an infinity turns as much into NaN, and the last bits depend on where the blocks start.
    OverlapSave,
}

/// A FIR filter along the last axis, between upsampling and decimation.
#[derive(Clone)]
pub struct Filter {
    taps: Node,
    up: usize,
    down: usize,
    engine: Engine,
    /// The upsampled samples to skip before the next output.
    phase: usize,
    /// The last samples of each channel. It is an ordinary lazy array, so its value does not depend on
    /// whether or when the outputs are read.
    history: Option<Node>,
    /// The output whose kernel would store `history` on the side.
    last_output: Weak<Inner>,
}

#[derive(Clone)]
enum Engine {
    Direct,
    /// Transforms, or the direct sum wherever that is cheaper and allowed.
    Frames {
        spectrum: Spectrum,
        may_be_direct: bool,
    },
    /// The taps by phase, each branch with the tap of its oldest sample first.
    Branches(Node),
}

impl Filter {
    /// A filter at rest. Evaluates the taps, which are a vector of `f32`, `f64` or complex numbers.
    pub fn new(taps: &Node, decimation: usize, method: Method) -> Result<Self> {
        assert!(taps.shape().len() == 1 && matches!(taps.dtype().real(), DType::F32 | DType::F64));
        if taps.is_empty() {
            fail!(InvalidArgument, "a filter needs at least one tap");
        }
        if !(1..=MAX_LEN).contains(&decimation) {
            fail!(InvalidArgument, "the decimation must be from 1 to 2^58, not {decimation}");
        }
        evaluate_all(std::slice::from_ref(taps))?;
        let engine = match method {
            Method::Direct => Engine::Direct,
            Method::Fastest if taps.bytes() / taps.dtype().real().size() <= MOST_DIRECT_TAPS => {
                Engine::Direct
            }
            _ => Engine::Frames {
                spectrum: Spectrum::of(taps)?,
                may_be_direct: method == Method::Fastest,
            },
        };
        let (taps, last_output) = (taps.clone(), Weak::new());
        Ok(Self { taps, up: 1, down: decimation, engine, phase: 0, history: None, last_output })
    }

    /// Like [`new`](Self::new), with `up - 1` zeros after each sample. It takes the direct sum.
    pub fn resampling(taps: &Node, up: usize, down: usize) -> Result<Self> {
        if ![up, down].iter().all(|factor| (1..=GREATEST_FACTOR).contains(factor)) {
            fail!(
                InvalidArgument,
                "resampling factors must be from 1 to 2^24, not {up} and {down}"
            );
        }
        let filter = Self::new(taps, down, Method::Direct)?;
        if up == 1 {
            return Ok(filter);
        }
        let depth = taps.len().div_ceil(up);
        let padded =
            taps.pad(0, (0, depth * up - taps.len()), Edge::Constant, Literal::zero(taps.dtype()))?;
        let by_delay = padded.reshape(&[depth, up])?;
        let branches = by_delay.view(|layout| layout.slice(0, 0, depth, -1)?.permute(&[1, 0]))?;
        evaluate_all(std::slice::from_ref(&branches))?;
        Ok(Self { up, engine: Engine::Branches(branches), ..filter })
    }

    /// The taps.
    pub fn taps(&self) -> &Node {
        &self.taps
    }

    /// Outputs, and the input samples that they take.
    pub fn ratio(&self) -> (usize, usize) {
        (self.up, self.down)
    }

    /// Returns to rest.
    pub fn reset(&mut self) {
        (self.phase, self.history, self.last_output) = (0, None, Weak::new());
    }

    /// Filters the next block, whose precision is that of the taps. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        assert_eq!(block.dtype().real(), self.taps.dtype().real());
        let before =
            self.history.as_ref().map(|history| Signature::of(history, None)).transpose()?;
        let channels = Signature::of(block, before.as_ref())?;
        block.check_device(&self.taps)?;
        let len = block.shape()[channels.shape.len()];
        let Some(upsampled) = len.checked_mul(self.up).filter(|&len| len <= 1 << 62) else {
            fail!(Shape, "{len} samples, upsampled by {}, are more than 2^62", self.up);
        };
        self.settle_history();

        let history = self.history_after(block)?;
        let output =
            self.output(block, upsampled.saturating_sub(self.phase).div_ceil(self.down))?;
        self.last_output = Weak::new();
        if output.kind().carries_state() && !history.is_empty() {
            output.state().companion = Some(Arc::downgrade(&history.0));
            self.last_output = Arc::downgrade(&output.0);
        }
        self.phase = (self.phase + self.down - upsampled % self.down) % self.down;
        self.history = Some(history);
        Ok(output)
    }

    fn output(&self, block: &Node, count: usize) -> Result<Node> {
        let (axis, mut shape) = (block.shape().len() - 1, Shape::from_slice(block.shape()));
        let len = std::mem::replace(&mut shape[axis], count);
        let dtype = if block.dtype().is_complex() { block.dtype() } else { self.taps.dtype() };
        let history = self.history.clone().filter(|history| !history.is_empty());
        let (kind, mut operands): (Kind, Operands) = match &self.engine {
            Engine::Frames { spectrum, may_be_direct }
                if !shape.contains(&0)
                    && (!may_be_direct
                        || spectrum.cost(len, block.dtype())
                            < self.direct_cost(count, block.dtype())) =>
            {
                let all = spectrum.filter(block, history.as_ref())?;
                return all.view(|layout| layout.slice(axis, self.phase, len, self.down as isize));
            }
            Engine::Branches(branches) => {
                let phase = block.scalar(Literal::new(self.phase));
                (
                    Kind::Resample { down: self.down },
                    smallvec![block.clone(), branches.clone(), phase],
                )
            }
            _ => {
                let kind = Kind::Fir { decimation: self.down, phase: self.phase };
                (kind, smallvec![block.clone(), self.taps.clone()])
            }
        };
        operands.extend(history);
        Node::pending(kind, dtype, shape, operands)
    }

    /// The real multiply-adds of `count` outputs.
    fn direct_cost(&self, count: usize, sample_type: DType) -> f64 {
        let parts = |dtype: DType| if dtype.is_complex() { 2.0 } else { 1.0 };
        count as f64 * self.taps.len() as f64 * parts(sample_type) * parts(self.taps.dtype())
    }

    /// Stores the history if no output is left to do it, so that it pins no earlier block.
    fn settle_history(&self) {
        let stranded = !self.last_output.upgrade().is_some_and(|output| Node(output).is_pending());
        let is_due =
            |history: &&Node| stranded && history.is_pending() && history.is_worth_trying();
        if let Some(history) = self.history.as_ref().filter(is_due) {
            // After a failure it stays pending, and the next read reports why.
            let _ = evaluate_all(std::slice::from_ref(history));
        }
    }

    fn history_after(&self, block: &Node) -> Result<Node> {
        let (axis, kept) = (block.shape().len() - 1, (self.taps.len() - 1) / self.up);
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
