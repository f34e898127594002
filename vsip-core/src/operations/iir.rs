//! Builds recursive filters, and carries their state from block to block.

use std::sync::Arc;

use smallvec::smallvec;

use super::channels::{BlockType, check_state, state_at};
use super::expressions::{div, slice, widened};
use super::state_powers::{Section, state_powers};
use super::types::Class;
use crate::graph::{Node, Operands, WeakNode};
use crate::primitive::Iir;
use crate::run::settle_state;
use crate::{Context, DType, Literal, Result, Shape, fail};

/// The most sections in a filter.
const MAX_SECTIONS: usize = 1024;
/// Rounding to `f64` may leave a pole that was on the unit circle this far outside it. That takes 10^12 samples to show.
const POLE_SLACK: f64 = 1e-12;

/// A cascade of second-order sections along the last axis.
#[derive(Clone)]
pub struct Cascade {
    sections: Arc<[Section]>,
    parts: Vec<Part>,
    channels: Option<BlockType>,
    /// A state that was set, and is not yet spread over the channels of a block.
    start: Option<Node>,
}

/// A group of as many sections as one kernel can take.
#[derive(Clone)]
struct Part {
    coefficients: Node,
    state_powers: Node,
    state: Option<Node>,
}

impl Cascade {
    /// Checks the shape of a matrix of sections, before anything is read.
    pub fn check_shape(shape: &[usize]) -> Result<()> {
        if !matches!(shape, [1..=MAX_SECTIONS, 6]) {
            fail!(
                Shape,
                "a filter is 1 to {MAX_SECTIONS} sections of 6 coefficients, not shape {shape:?}"
            );
        }
        Ok(())
    }

    /// A filter at rest, from rows of `b0, b1, b2, a0, a1, a2`.
    pub fn new(context: &Context, rows: &[[f64; 6]]) -> Result<Self> {
        Self::check_shape(&[rows.len(), 6])?;
        let sections: Vec<Section> =
            rows.iter().enumerate().map(normalised).collect::<Result<_>>()?;
        let part = |sections: &[Section]| {
            let order = 2 * sections.len();
            Ok(Part {
                coefficients: Node::from_vec(context, &[sections.len(), 5], sections.concat())?,
                state_powers: Node::from_vec(
                    context,
                    &[Iir::STATE_POWER_COUNT, order, order],
                    state_powers(sections),
                )?,
                state: None,
            })
        };
        let parts = sections.chunks(Iir::MAX_SECTIONS).map(part).collect::<Result<_>>()?;
        Ok(Self { sections: sections.into(), parts, channels: None, start: None })
    }

    /// Computes the coefficients from `rows`, the `f64` node that it was made from, so that gradients reach that.
    pub(super) fn depend_on(&mut self, rows: &Node) -> Result<()> {
        let others = Node::concatenate(1, &[slice(rows, 1, 0..3)?, slice(rows, 1, 4..6)?])?;
        let normalised = div(&others, &slice(rows, 1, 3..4)?)?;
        for (first, part) in (0..).step_by(Iir::MAX_SECTIONS).zip(&mut self.parts) {
            part.coefficients = slice(&normalised, 0, first..first + part.coefficients.shape()[0])?;
        }
        Ok(())
    }

    /// Clears the state.
    pub fn reset(&mut self) {
        (self.channels, self.start) = (None, None);
        self.parts.iter_mut().for_each(|part| part.state = None);
    }

    /// The order, without any pole and zero at the origin that only fill a section.
    pub fn order(&self) -> usize {
        let zeros = |at: usize| self.sections.iter().filter(|section| section[at] == 0.0).count();
        2 * self.sections.len() - zeros(2).min(zeros(4))
    }

    /// The delays of transposed direct form II, as `[channels.., sections, 2]` with `f64` parts.
    pub fn state(&self) -> Result<Node> {
        let own = [self.sections.len(), 2];
        let channels = self.channels.as_ref().map_or(&[][..], |channels| &channels.shape);
        let states: Option<Vec<Node>> = self.parts.iter().map(|part| part.state.clone()).collect();
        let shape = [channels, &own].concat();
        match (&self.start, states) {
            (Some(start), _) => Ok(start.clone()),
            (None, Some(states)) => Node::concatenate(1, &states)?.reshape(&shape),
            (None, None) => Node::constant(self.context(), Literal::zero(DType::F64), &shape),
        }
    }

    /// Replaces the [`state`](Self::state). Its leading axes broadcast to the channels of the next block.
    pub fn set_state(&mut self, state: &Node) -> Result<()> {
        check_state(state, &[self.sections.len(), 2], &self.parts[0].coefficients)?;
        self.reset();
        self.start = Some(state.cast(widened(state.dtype())));
        Ok(())
    }

    /// Sets the state as if each channel had always been at its `level`.
    pub fn set_steady_state(&mut self, level: &Node) -> Result<()> {
        if self.parts[0].coefficients.is_recorded() {
            fail!(
                InvalidArgument,
                "a steady state, as in `filtfilt`, has no derivative by the filter's sections"
            );
        }
        let (mut x, mut unit) = (1.0, Vec::new());
        for (number, &[b0, b1, b2, a1, a2]) in self.sections.iter().enumerate() {
            let y = x * (b0 + b1 + b2) / (1.0 + a1 + a2);
            if !y.is_finite() {
                fail!(InvalidArgument, "section {number} has a pole at 1, and so no steady state");
            }
            unit.extend([y - b0 * x, b2 * x - a2 * y]);
            x = y;
        }
        let unit = Node::from_vec(self.context(), &[self.sections.len(), 2], unit)?;
        self.set_state(&state_at(level, &unit)?)
    }

    fn context(&self) -> &Context {
        self.parts[0].coefficients.context()
    }

    /// Filters the next block, of `f32`, `f64` or complex numbers. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        super::recurrence::check_block(block, "an `Iir`")?;
        Class::Sample.check(block.dtype(), "the samples of a filter")?;
        let channels = BlockType::of(block, self.channels.as_ref())?;
        block.check_device(&self.parts[0].coefficients)?;
        let spread = |start| channels.spread(start, 2, Iir::state_type(block.dtype()));
        let start = self.start.as_ref().map(spread).transpose()?;
        self.channels = Some(channels);
        if block.is_empty() {
            return Ok(block.clone());
        }
        // The last part's output depends on all the earlier parts, so evaluating it computes their
        // states too.
        let states = self.parts.iter().rev().filter_map(|part| part.state.as_ref());
        states.for_each(|state| settle_state(state, &WeakNode::default()));
        if let Some(start) = start {
            self.share_out(&start)?;
        }
        let samples = if self.parts.len() > 1 {
            block.cast(Iir::state_type(block.dtype()))
        } else {
            block.clone()
        };
        let output =
            self.parts.iter_mut().try_fold(samples, |samples, part| part.apply(samples))?;
        Ok(output.cast(block.dtype()))
    }

    /// Gives each part its sections of the `state` of all the channels.
    fn share_out(&mut self, state: &Node) -> Result<()> {
        let count = self.sections.len();
        let state = state.reshape(&[state.len() / (2 * count), count, 2])?;
        for (first, part) in (0..).step_by(Iir::MAX_SECTIONS).zip(&mut self.parts) {
            part.state = Some(slice(&state, 1, first..count.min(first + Iir::MAX_SECTIONS))?);
        }
        self.start = None;
        Ok(())
    }
}

impl Part {
    fn apply(&mut self, samples: Node) -> Result<Node> {
        let (sample_type, shape) = (samples.dtype(), Shape::from_slice(samples.shape()));
        let (len, sections) = (shape[shape.len() - 1], self.coefficients.shape()[0]);
        let (channels, has_state) = (samples.len() / len, self.state.is_some());
        let iir = Iir {
            channels,
            len,
            sections,
            sample_type,
            coefficients: 0,
            state_powers: 1,
            state: has_state.then_some(2),
            next_state: Some(2 + usize::from(has_state)),
        };
        let mut operands: Operands =
            smallvec![samples, self.coefficients.clone(), self.state_powers.clone()];
        operands.extend(self.state.clone());
        Node::filter(iir, shape, operands, |output| {
            let state =
                output.output(Iir::state_type(sample_type), smallvec![channels, sections, 2]);
            [self.state.insert(state).clone()]
        })
    }
}

/// A row divided by its `a0`, if it is stable.
pub(super) fn normalised((number, row): (usize, &[f64; 6])) -> Result<Section> {
    let &[b0, b1, b2, a0, a1, a2] = row;
    let section = [b0, b1, b2, a1, a2].map(|coefficient| coefficient / a0);
    if !section.iter().chain([&a0]).all(|coefficient| coefficient.is_finite()) {
        fail!(InvalidArgument, "section {number} must be finite, with an a0 other than 0: {row:?}");
    }
    let (half, product) = (section[3].abs() / 2.0, section[4]);
    let spread = half.mul_add(half, -product);
    let radius = if spread < 0.0 { product.sqrt() } else { half + spread.sqrt() };
    if radius > 1.0 + POLE_SLACK {
        fail!(
            InvalidArgument,
            "section {number} is unstable, with a pole at radius {radius}: {row:?}. If rounding has moved it \
             there, design the filter in f64"
        );
    }
    Ok(section)
}
