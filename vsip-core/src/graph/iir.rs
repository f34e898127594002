//! Builds recursive filters, and carries their state from block to block.

use std::sync::{Arc, Weak};

use smallvec::smallvec;

use super::leaps::{Section, leaps};
use super::node::Inner;
use super::signature::Signature;
use super::{Kind, Node, Operands, Recipe};
use crate::kernel::Iir;
use crate::run::evaluate_all;
use crate::{Context, DType, Result, fail};

/// The most sections in a filter.
const MOST_SECTIONS: usize = 1024;
/// Rounding to `f64` may leave a pole that was on the unit circle this far outside it. That takes 10^12 samples to show.
const POLE_SLACK: f64 = 1e-12;

/// A cascade of second-order sections along the last axis.
#[derive(Clone)]
pub struct Cascade {
    parts: Vec<Part>,
    channels: Option<Signature>,
}

/// As many sections as one kernel takes.
#[derive(Clone)]
struct Part {
    coefficients: Node,
    leaps: Node,
    state: Option<Node>,
    /// The output whose kernel would store `state` on the side.
    last_output: Weak<Inner>,
}

impl Cascade {
    /// Checks the shape of a matrix of sections, before anything is read.
    pub fn check_shape(shape: &[usize]) -> Result<()> {
        if !matches!(shape, [1..=MOST_SECTIONS, 6]) {
            fail!(
                Shape,
                "a filter is 1 to {MOST_SECTIONS} sections of 6 coefficients, not shape {shape:?}"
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
                leaps: Node::from_vec(context, &[Iir::LEAPS, order, order], leaps(sections))?,
                state: None,
                last_output: Weak::new(),
            })
        };
        let parts = sections.chunks(Iir::MOST_SECTIONS).map(part).collect::<Result<_>>()?;
        Ok(Self { parts, channels: None })
    }

    /// Returns to rest.
    pub fn reset(&mut self) {
        self.channels = None;
        self.parts.iter_mut().for_each(|part| (part.state, part.last_output) = (None, Weak::new()));
    }

    /// Filters the next block, of `f32`, `f64` or complex numbers. On an error the state stays.
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        assert!(matches!(block.dtype().real(), DType::F32 | DType::F64));
        let channels = Signature::of(block, self.channels.as_ref())?;
        block.check_device(&self.parts[0].coefficients)?;
        self.channels = Some(channels);
        if block.is_empty() {
            return Ok(block.clone());
        }
        // The last part's output reads all the others, so their states come with its own.
        self.parts.iter().rev().for_each(Part::settle_state);
        let samples =
            if self.parts.len() > 1 { block.cast(wide(block.dtype())) } else { block.clone() };
        let output =
            self.parts.iter_mut().try_fold(samples, |samples, part| part.apply(samples))?;
        Ok(output.cast(block.dtype()))
    }
}

fn wide(dtype: DType) -> DType {
    if dtype.is_complex() { DType::C64 } else { DType::F64 }
}

impl Part {
    fn apply(&mut self, samples: Node) -> Result<Node> {
        let (dtype, shape) = (samples.dtype(), crate::Shape::from_slice(samples.shape()));
        let state_shape =
            smallvec![samples.len() / shape[shape.len() - 1], self.coefficients.shape()[0], 2];
        let mut operands: Operands =
            smallvec![samples, self.coefficients.clone(), self.leaps.clone()];
        operands.extend(self.state.clone());
        let output = Node::pending(Kind::Iir, dtype, shape, operands.clone())?;
        let (context, recipe) = (output.context().clone(), Recipe::Compute(operands));
        let state = Node::raw(context, Kind::IirState, wide(dtype), state_shape, recipe);
        output.state().companion = Some(Arc::downgrade(&state.0));
        (self.state, self.last_output) = (Some(state), Arc::downgrade(&output.0));
        Ok(output)
    }

    /// Filters the last block if nothing has yet, since the state depends on all of it.
    fn settle_state(&self) {
        if let Some(state) = self.state.as_ref().filter(|s| s.is_pending() && s.is_worth_trying()) {
            let output = self.last_output.upgrade().map(Node).filter(Node::is_pending);
            // After a failure it stays pending, and the next read reports why.
            let _ = evaluate_all(&[output.unwrap_or_else(|| state.clone())]);
        }
    }
}

impl Node {
    /// Stores a filter's state, by filtering its block again and dropping the output.
    pub(crate) fn run_cascade(&self) -> Result<()> {
        let operands = self.operands();
        let Some(samples) = operands.first().cloned() else { return Ok(()) };
        let (context, recipe) = (self.context().clone(), Recipe::Compute(operands));
        let output = Self::raw(context, Kind::Iir, samples.dtype(), samples.shape().into(), recipe);
        output.state().companion = Some(Arc::downgrade(&self.0));
        evaluate_all(&[output])
    }
}

fn normalised((number, row): (usize, &[f64; 6])) -> Result<Section> {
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
