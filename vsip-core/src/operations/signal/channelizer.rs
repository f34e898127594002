//! The polyphase channelizer.

use std::f64::consts::TAU;
use std::ops::Range;

use num_integer::Integer;

use super::Delay;
use crate::graph::Node;
use crate::layout::{Edge, check_axis};
use crate::op::Op;
use crate::operations::expressions::{
    add, last_axis, mul, ramp, slice, unary, with_number, zero_pad,
};
use crate::operations::fir::{Filtering, Method};
use crate::operations::rearrange::stack;
use crate::operations::types::{Class, check_rank, promote};
use crate::primitive::Transform;
use crate::{DType, Literal, Result, fail};

/// Shorter branches are unrolled, and so fuse with the transform.
const MIN_FILTERED_TERMS: usize = 32;
/// A filter takes a launch and a strided pass for each branch, which this many terms for each channel repay.
const MIN_TERMS_PER_CHANNEL: usize = 2;

/// Splits the last axis into `[steps, channels]`, from block to block. Channel `k` is the band at `k / channels`
/// cycles per sample, moved to zero, filtered by the taps and decimated.
#[derive(Clone)]
pub struct Channelizer {
    /// With the taps backwards, both they and the samples are read in the order of memory.
    reversed: Node,
    channels: usize,
    decimation: usize,
    history: Option<Delay>,
    /// The samples to skip before the next step.
    phase: usize,
    /// The index in the stream of the next step's sample, modulo the channels.
    position: usize,
}

/// A critically sampled [`Channelizer`] on a whole signal.
pub fn channelize(signal: &Node, taps: &Node, channels: usize) -> Result<Node> {
    Class::Sample.check(promote(signal.dtype(), taps.dtype())?, "the samples of a channelizer")?;
    Channelizer::new(taps, channels, channels)?.apply(signal)
}

impl Channelizer {
    /// A channelizer at rest, with a step for every `decimation` samples.
    pub fn new(taps: &Node, channels: usize, decimation: usize) -> Result<Self> {
        Class::Sample.check(taps.dtype(), "the taps of a channelizer")?;
        check_rank(taps.shape(), 1)?;
        if taps.is_empty() || !(1..=1 << 30).contains(&channels) {
            fail!(
                InvalidArgument,
                "a channelizer needs taps and from 1 to 2^30 channels, not {} and {channels}",
                taps.len()
            );
        }
        if !(1..=1 << 30).contains(&decimation) {
            fail!(InvalidArgument, "the decimation must be from 1 to 2^30, not {decimation}");
        }
        Ok(Self {
            reversed: taps.reversed()?,
            channels,
            decimation,
            history: None,
            phase: 0,
            position: 0,
        })
    }

    /// Forgets the stream so far.
    pub fn reset(&mut self) {
        (self.history, self.phase, self.position) = (None, 0, 0);
    }

    /// The steps whose samples are in the next block. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        let Self { channels, decimation, .. } = *self;
        promote(block.dtype(), self.reversed.dtype())?;
        let (last, span) = (last_axis(block), self.reversed.len().next_multiple_of(channels));
        check_axis(block.shape(), last)?;
        if !block.is_empty() {
            crate::run::evaluate(&[&self.reversed])?;
        }
        let at_rest = || Delay::new(span - 1, Literal::zero(block.dtype()));
        let mut history = self.history.clone().unwrap_or_else(at_rest);
        let (extended, len) = (history.extend(block)?, block.shape()[last]);
        let samples = slice(&extended, last, self.phase.min(len)..len + span - 1)?;
        let spans = samples.view(|layout| layout.frames(last, span, decimation))?;
        let steps = spans.shape()[last];
        let is_long = span / channels >= MIN_FILTERED_TERMS.max(MIN_TERMS_PER_CHANNEL * channels);
        let sums = match is_long && !spans.is_empty() {
            true => self.filtered_branches(&samples, steps)?,
            false => self.branch_sums(&spans)?,
        };
        let spectra = sums.transform(Transform::Forward, last + 1, channels)?;
        let output = mul(&spectra, &self.rotations(steps, spectra.dtype())?)?;
        self.history = Some(history);
        self.phase = self.phase + steps * decimation - len;
        self.position = (self.position + steps * decimation) % channels;
        Ok(output)
    }

    fn branch_sums(&self, spans: &Node) -> Result<Node> {
        let (axis, channels) = (last_axis(spans), self.channels);
        let span = spans.shape()[axis];
        let missing = span - self.reversed.len();
        let product = |branches: Range<usize>| {
            let own = slice(&self.reversed, 0, branches.start - missing..branches.end - missing)?;
            mul(&slice(spans, axis, branches)?, &own)
        };
        // A missing tap is no term, even for a sample that is not finite.
        let first = zero_pad(&product(missing..channels)?, axis, (missing, 0))?;
        let mut later = (channels..span).step_by(channels);
        later.try_fold(first, |sums, first| add(&sums, &product(first..first + channels)?))
    }

    /// [`branch_sums`](Self::branch_sums) by a FIR filter for each branch. Steps that are a period apart give a
    /// branch the same subsequence of the samples, so each step of the first period starts a row.
    fn filtered_branches(&self, samples: &Node, steps: usize) -> Result<Node> {
        let Self { channels, decimation, ref reversed, .. } = *self;
        let (axis, common) = (last_axis(samples), channels.gcd(&decimation));
        let (rows, hop) = (steps.min(channels / common), decimation / common);
        let (terms, outputs) = (reversed.len().div_ceil(channels), steps.div_ceil(rows));
        let row_len = ((outputs - 1) * hop + terms) * channels;
        // The zeros reach only steps past the last, which are dropped.
        let needed = (rows - 1) * decimation + row_len;
        let padded = zero_pad(samples, axis, (0, needed.saturating_sub(samples.shape()[axis])))?;
        let lines = slice(&padded, axis, 0..needed)?
            .view(|layout| layout.frames(axis, row_len, decimation))?;
        // The direct sum has the same bits wherever the blocks start.
        let filtering = Filtering {
            decimation: hop,
            phase: terms - 1,
            signal_len: None,
            method: Method::Direct,
        };
        let step = channels as isize;
        let branch = |number: usize| {
            let end = reversed.len() + number + 1 - channels;
            let taps = reversed.view(|layout| layout.slice(0, 0, end, -step))?;
            let own = lines.view(|layout| layout.slice(axis + 1, number, row_len, step))?;
            filtering.node(&own, &taps, None)
        };
        let sums = stack(axis + 2, &(0..channels).map(branch).collect::<Result<Vec<_>>>()?)?;
        let order: Vec<usize> = (0..axis).chain([axis + 1, axis, axis + 2]).collect();
        let shape = [&samples.shape()[..axis], &[outputs * rows, channels]].concat();
        slice(&sums.view(|layout| layout.permute(&order))?.reshape(&shape)?, axis, 0..steps)
    }

    /// Branch `j` holds the samples whose index is `j + 1` past the step's own, round the channels. So each bin
    /// of their transform is turned back by that index plus 1. The turns repeat after a few steps.
    fn rotations(&self, steps: usize, dtype: DType) -> Result<Node> {
        let (context, channels) = (self.reversed.context(), self.channels);
        let period = channels / channels.gcd(&self.decimation);
        let rows = if period == 1 { 1 } else { period.min(steps) };
        let wrapped = |turns: Node| with_number(Op::Rem, &turns, channels as f64);
        let [first, step] =
            [self.position + 1, self.decimation].map(|index| Literal::new(index as i64));
        let delays = wrapped(Node::ramp(context, first, step, rows)?)?.reshape(&[rows, 1])?;
        let turns = wrapped(mul(&delays, &ramp(&delays, DType::I64, channels)?)?)?;
        let phases = with_number(Op::Mul, &turns.cast(DType::F64), -TAU / channels as f64)?;
        let table = unary(Op::Expj, &phases)?.cast(dtype);
        let missing = if period == 1 { 0 } else { steps - rows };
        table.pad(0, (0, missing), Edge::Wrap, Literal::zero(dtype))
    }
}
