//! Carries the history of a FIR filter or a resampler from block to block.

use smallvec::smallvec;

use super::Method;
use super::channels::{BlockType, check_state};
use super::fir::{Filtering, Stream};
use super::overlap_save::Tables;
use super::types::{Class, check_rank, promote};
use crate::graph::{Node, Operands, WeakNode};
use crate::layout::{Edge, MAX_LEN};
use crate::primitive::Resample;
use crate::run::{evaluate_all, settle_state};
use crate::{Literal, Result, Shape, fail};

/// The largest up or down factor of a resampler. It stores one polyphase branch per unit of `up`.
const GREATEST_FACTOR: usize = 1 << 24;

/// A FIR filter along the last axis, between upsampling and decimation.
#[derive(Clone)]
pub struct Filter {
    taps: Node,
    up: usize,
    down: usize,
    engine: Engine,
    /// The upsampled samples to skip before the next output.
    phase: usize,
    /// The last samples of each channel. The filter's kernel stores them as a second output. Their
    /// own recipe is a lazy slice of the block, so an output that is dropped unread is never
    /// computed.
    history: Option<Node>,
    /// A history that was set, and is not yet spread over the channels of a block.
    start: Option<Node>,
    /// The output whose kernel would store `history`.
    last_output: WeakNode,
    /// The key of the channels so far, if a front end has given one.
    channels: Option<u64>,
}

#[derive(Clone)]
enum Engine {
    /// The tables are built for the first block that uses overlap-save.
    Fir(Method, Option<Tables>),
    /// The polyphase branches. Each starts with the tap for its oldest sample.
    Branches(Node),
}

impl Filter {
    /// A filter at rest. Evaluates the taps, which are a vector of `f32`, `f64` or complex numbers.
    pub fn new(taps: &Node, decimation: usize, method: Method) -> Result<Self> {
        Class::Sample.check(taps.dtype(), "taps")?;
        check_rank(taps.shape(), 1)?;
        if taps.is_empty() {
            fail!(InvalidArgument, "a filter needs at least one tap");
        }
        if !(1..=MAX_LEN).contains(&decimation) {
            fail!(InvalidArgument, "the decimation must be from 1 to 2^58, not {decimation}");
        }
        evaluate_all(std::slice::from_ref(taps))?;
        let engine = Engine::Fir(method, None);
        let (taps, last_output) = (taps.clone(), WeakNode::default());
        Ok(Self {
            taps,
            up: 1,
            down: decimation,
            engine,
            phase: 0,
            history: None,
            start: None,
            last_output,
            channels: None,
        })
    }

    /// Like [`new`](Self::new), with `up - 1` zeros after each sample. It takes the direct sum.
    pub fn resampling(taps: &Node, up: usize, down: usize) -> Result<Self> {
        Self::check_factors(up, down)?;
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

    /// Fails unless a resampler can have these factors.
    pub(super) fn check_factors(up: usize, down: usize) -> Result<()> {
        if ![up, down].iter().all(|factor| (1..=GREATEST_FACTOR).contains(factor)) {
            fail!(
                InvalidArgument,
                "resampling factors must be from 1 to 2^24, not {up} and {down}"
            );
        }
        Ok(())
    }

    /// The taps.
    pub fn taps(&self) -> &Node {
        &self.taps
    }

    /// The rate change, as outputs and the input samples that produce them.
    pub fn ratio(&self) -> (usize, usize) {
        (self.up, self.down)
    }

    /// Clears the history.
    pub fn reset(&mut self) {
        (self.phase, self.history, self.last_output) = (0, None, WeakNode::default());
        (self.channels, self.start) = (None, None);
    }

    /// The same, with its first output at upsampled sample `phase`, which is below `down`.
    pub(super) fn starting_at(self, phase: usize) -> Self {
        Self { phase, ..self }
    }

    /// The samples that the next outputs still need, as `[channels.., samples]` with the oldest first.
    pub fn state(&self) -> Result<Node> {
        let zero = Literal::zero(self.taps.dtype().real());
        let known = self.start.clone().or_else(|| self.history.clone());
        known.map_or_else(|| Node::constant(self.taps.context(), zero, &[self.kept()]), Ok)
    }

    /// Replaces the [`state`](Self::state). Its leading axes broadcast to the channels of the next block.
    pub fn set_state(&mut self, samples: &Node) -> Result<()> {
        check_state(samples, &[self.kept()], &self.taps)?;
        let phase = self.phase;
        self.reset();
        (self.phase, self.start) = (phase, Some(samples.clone()));
        Ok(())
    }

    /// Sets the state as if each channel had always been at its `level`.
    pub fn set_steady_state(&mut self, level: &Node) -> Result<()> {
        let (axis, shape) = (level.shape().len(), [level.shape(), &[self.kept()]].concat());
        self.set_state(&level.view(|layout| layout.insert_axis(axis)?.broadcast(&shape))?)
    }

    /// The length of each channel's history.
    fn kept(&self) -> usize {
        (self.taps.len() - 1) / self.up
    }

    /// The outputs of each channel, if the next block has `len` samples.
    pub fn output_len(&self, len: usize) -> usize {
        len.saturating_mul(self.up).saturating_sub(self.phase).div_ceil(self.down)
    }

    /// Whether the next block's channels, which `key` stands for, are those of the earlier blocks. A front end that
    /// shares channels among processes needs this, since other channels may have the same shape.
    pub fn continues_channels(&mut self, key: u64) -> bool {
        *self.channels.get_or_insert(key) == key
    }

    /// Filters the next block, whose precision is that of the taps. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        super::recurrence::check_block(block, "a `Fir` or a `Resampler`")?;
        promote(block.dtype(), self.taps.dtype())?;
        let before =
            self.history.as_ref().map(|history| BlockType::of(history, None)).transpose()?;
        let channels = BlockType::of(block, before.as_ref())?;
        block.check_device(&self.taps)?;
        let len = block.shape()[channels.shape.len()];
        let Some(upsampled) = len.checked_mul(self.up).filter(|&len| len <= 1 << 62) else {
            fail!(Shape, "{len} samples, upsampled by {}, are more than 2^62", self.up);
        };
        self.history.iter().for_each(|history| settle_state(history, &self.last_output));
        if let Some(start) = &self.start {
            self.history = Some(channels.spread(start, 1, block.dtype())?);
            self.start = None;
        }

        let history = self.history_after(block)?;
        let output = self.output(block, &history, self.output_len(len))?;
        self.last_output = WeakNode::new(&output);
        self.phase = (self.phase + self.down - upsampled % self.down) % self.down;
        self.history = Some(history);
        Ok(output)
    }

    fn output(&mut self, block: &Node, next_history: &Node, count: usize) -> Result<Node> {
        let history = self.history.clone().filter(|history| !history.is_empty());
        let (decimation, phase) = (self.down, self.phase);
        let branches = match &mut self.engine {
            Engine::Fir(method, tables) => {
                let filtering = Filtering { decimation, phase, signal_len: None, method: *method };
                return filtering.node(
                    block,
                    &self.taps,
                    Some(Stream { tables, history, next_history }),
                );
            }
            Engine::Branches(branches) => branches.clone(),
        };
        let (axis, mut shape) = (block.shape().len() - 1, Shape::from_slice(block.shape()));
        shape[axis] = count;
        let depth = branches.shape()[1];
        let resample = Resample {
            channels: shape[..axis].iter().product(),
            len: block.shape()[axis],
            outputs: count,
            up: self.up,
            down: decimation,
            depth,
            full_branches: (self.taps.len() - 1) % self.up + 1,
            phase: 0,
            sample_type: block.dtype(),
            tap_type: branches.dtype(),
            branches: 0,
            history: history.is_some().then_some(1),
            next_history: (depth > 1).then_some(1 + usize::from(history.is_some())),
        };
        let mut operands: Operands =
            smallvec![block.clone(), branches, block.scalar(Literal::new(phase))];
        operands.extend(history);
        Node::filter(resample, shape, operands, |_| [next_history.clone()])
    }

    fn history_after(&self, block: &Node) -> Result<Node> {
        let (axis, kept) = (block.shape().len() - 1, self.kept());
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
