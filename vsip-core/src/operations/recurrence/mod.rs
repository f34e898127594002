//! Loops with feedback: traces a step once, and carries its state from block to block.

mod block;
mod refusals;
mod rewrites;
mod trace;

use std::sync::Arc;

use super::expressions::{select, slice, with_literal};
use super::signal::Delay;
use super::types::{Class, check_type};
use crate::graph::Node;
use crate::kernel::{Body, Cursor, Role};
use crate::op::Op;
use crate::routine::Shared;
use crate::{DType, Literal, Result, Shape, fail};

pub use block::Streams;
pub(super) use refusals::{check_block, check_not_tracing};

/// The most samples that a step can advance by.
const MAX_ADVANCE: usize = 1 << 31;

/// What one step of one lane computes.
pub struct Step {
    /// The next value of each part of the state.
    pub state: Vec<Node>,
    /// What it gives.
    pub outputs: Vec<Node>,
    /// `None` if it reads each sample in turn, and always gives its outputs.
    pub pace: Option<Pace>,
}

/// How a step moves on. Each node is one element.
#[derive(Default)]
pub struct Pace {
    /// The samples to the next window, as an integer, with the least that this can be. The default is 1.
    pub advance: Option<(Node, usize)>,
    /// Whether the outputs count. The default is true.
    pub emit: Option<Node>,
    /// Whether this step is the lane's last. The default is false.
    pub stop: Option<Node>,
}

/// A traced step, with the state of its lanes.
#[derive(Clone)]
pub struct Recurrence {
    body: Shared<Body>,
    captured: Vec<Node>,
    /// A placeholder with the type and the shape of one sample of each input.
    inputs: Vec<Node>,
    /// The shape of each output of one step.
    outputs: Vec<Shape>,
    parts: Vec<Part>,
    /// `None` before the first block.
    stream: Option<Stream>,
}

/// One array of the state.
#[derive(Clone)]
struct Part {
    /// Of one lane.
    shape: Shape,
    /// Whether the step passes it on unchanged.
    is_parameter: bool,
    /// What a reset brings back.
    initial: Node,
    /// Its leading axes broadcast to the lanes.
    current: Node,
}

/// What the blocks so far have settled.
#[derive(Clone)]
struct Stream {
    lanes: Shape,
    /// The end of each input, on which the next block's first windows start, if they are wider than a sample.
    histories: Vec<Delay>,
    /// The `i64` cursor of each lane, if the body has one.
    cursors: Option<Node>,
}

impl Recurrence {
    /// Calls `step` with placeholders for the `state` of one lane, and for a sample like `inputs`. With a
    /// `window`, each input has one more axis, of that many samples.
    pub fn trace(
        state: Vec<Node>,
        inputs: &[Node],
        window: Option<usize>,
        step: impl FnOnce(Vec<Node>, Vec<Node>) -> Result<Step>,
    ) -> Result<Self> {
        let Some(first) = inputs.first() else { fail!(InvalidArgument, "a step needs an input") };
        for node in state.iter().chain(inputs) {
            node.check_untraced()?;
            first.check_device(node)?;
            trace::check_size(node.shape())?;
        }
        let pitch = inputs.iter().map(Node::len).fold(1, usize::max);
        let padded = [window.unwrap_or(1), pitch];
        trace::check_size(&padded)?;
        let states: Vec<Node> = state.iter().map(|part| part.placeholder(part.shape())).collect();
        let windows: Vec<Node> = inputs.iter().map(|input| input.placeholder(&padded)).collect();
        let unpadded = |(padded, input): (&Node, &Node)| {
            let shape = [window.as_slice(), input.shape()].concat();
            slice(padded, 1, 0..input.len())?.reshape(&shape)
        };
        let samples = windows.iter().zip(inputs).map(unpadded).collect::<Result<_>>()?;
        let Step { state: next, outputs, pace } =
            refusals::tracing(|| step(states.clone(), samples))?;
        check_next(&state, &next)?;
        outputs.iter().try_for_each(|output| trace::check_size(output.shape()))?;

        let (mut placeholders, mut results, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for (number, ((now, next), initial)) in states.into_iter().zip(next).zip(state).enumerate()
        {
            let (shape, is_parameter) = (now.shape().into(), now.id() == next.id());
            placeholders.push((if is_parameter { Role::Parameter } else { Role::State }, now));
            results.extend((!is_parameter).then_some((Role::Next(number), next)));
            parts.push(Part { shape, is_parameter, current: initial.clone(), initial });
        }
        placeholders.extend(windows.into_iter().map(|window| (Role::Input, window)));
        results.extend(outputs.iter().map(|output| (Role::Output, output.clone())));
        let mut body = Body { pitch, ..Body::default() };
        if let Some(pace) = pace.or(window.map(|_| Pace::default())) {
            let min_advance = pace.advance.as_ref().map_or(1, |advance| advance.1);
            body.cursor = Some(Cursor { window: padded[0], min_advance });
            results.extend(pace.into_results(first)?);
        }
        let captured = trace::complete(&mut body, placeholders, results)?;
        Ok(Self {
            body: Shared(Arc::new(body)),
            captured,
            inputs: inputs.iter().map(|input| input.placeholder(input.shape())).collect(),
            outputs: outputs.iter().map(|output| output.shape().into()).collect(),
            parts,
            stream: None,
        })
    }

    /// One part of the state. After a block, the lanes are its leading axes.
    pub fn state(&self, part: usize) -> Result<Node> {
        let part = &self.parts[part];
        self.stream.as_ref().map_or(Ok(part.current.clone()), |stream| part.in_lanes(&stream.lanes))
    }

    /// The whole state of one lane. They are numbered in row-major order.
    pub fn lane(&self, lane: usize) -> Result<Vec<Node>> {
        let of_part = |(number, part): (usize, &Part)| match self.state(number)? {
            all if all.shape() == &part.shape[..] && self.stream.is_none() => Ok(all),
            all => {
                let len = part.shape.iter().product();
                let rows = all.reshape(&[all.len() / len, len])?;
                rows.view(|layout| layout.index(0, lane))?.reshape(&part.shape)
            }
        };
        self.parts.iter().enumerate().map(of_part).collect()
    }

    /// Replaces some parts of the state. The leading axes of a value broadcast to the lanes. On an error
    /// no part changes.
    pub fn set_state(&mut self, values: impl IntoIterator<Item = (usize, Node)>) -> Result<()> {
        let mut parts = self.parts.clone();
        for (number, value) in values {
            let Some(part) = parts.get_mut(number) else {
                fail!(Shape, "the state has only {} arrays", self.parts.len())
            };
            value.check_untraced()?;
            check_type(value.dtype(), part.initial.dtype(), "this part of the state")?;
            part.initial.check_device(&value)?;
            if !value.shape().ends_with(&part.shape) {
                let (given, own) = (value.shape(), &part.shape);
                fail!(
                    Shape,
                    "shape {given:?} does not end in {own:?}, which this part of the state has"
                );
            }
            if part.is_parameter {
                part.initial = value.clone();
            }
            part.current = value;
            self.stream.iter().try_for_each(|stream| part.in_lanes(&stream.lanes).map(drop))?;
        }
        self.parts = parts;
        Ok(())
    }

    /// Whether each lane has stopped.
    pub fn stopped(&self) -> Result<Node> {
        match &self.stream {
            Some(Stream { cursors: Some(cursors), .. }) => {
                with_literal(Op::Gt, cursors, Literal::new(Cursor::STOP / 2))
            }
            stream => {
                let lanes = stream.as_ref().map_or(&[][..], |stream| &stream.lanes);
                Node::constant(self.inputs[0].context(), Literal::new(false), lanes)
            }
        }
    }

    /// Forgets the stream so far. Parameters keep their values.
    pub fn reset(&mut self) {
        self.stream = None;
        self.parts.iter_mut().for_each(|part| part.current = part.initial.clone());
    }
}

impl Part {
    fn in_lanes(&self, lanes: &[usize]) -> Result<Node> {
        let (own, shape) = (self.current.shape(), [lanes, &self.shape].concat());
        self.current.view(|layout| layout.broadcast(&shape)).or_else(|_| {
            fail!(
                Shape,
                "a part of the state has shape {own:?}, which does not fit the lanes {lanes:?}"
            )
        })
    }
}

impl Pace {
    fn into_results(self, beside: &Node) -> Result<[(Role, Node); 2]> {
        let condition = |node: Option<Node>, default: bool| {
            let node = node.unwrap_or_else(|| beside.scalar(Literal::new(default)));
            check_type(node.dtype(), DType::Bool, "a step's condition")?;
            node.reshape(&[])
        };
        let number = |value: i64| beside.scalar(Literal::new(value));
        let mut advance = number(1);
        if let Some((samples, least)) = self.advance {
            Class::Integer.check(samples.dtype(), "the advance of a step")?;
            if !(1..=MAX_ADVANCE).contains(&least) {
                fail!(
                    InvalidArgument,
                    "the least advance is 1 to {MAX_ADVANCE} samples, not {least}"
                );
            }
            // The upper bound comes first, so that no `u64` turns negative.
            let most = Literal::from_f64(MAX_ADVANCE as f64, samples.dtype());
            let samples = with_literal(Op::Minimum, &samples.reshape(&[])?, most)?.cast(DType::I64);
            advance = with_literal(Op::Maximum, &samples, Literal::new(least as i64))?;
        }
        if self.stop.is_some() {
            advance = select(&condition(self.stop, false)?, &number(Cursor::STOP), &advance)?;
        }
        Ok([(Role::Emit, condition(self.emit, true)?), (Role::Advance, advance)])
    }
}

fn check_next(state: &[Node], next: &[Node]) -> Result<()> {
    if state.len() != next.len() {
        fail!(Shape, "a step cannot turn a state of {} arrays into {}", state.len(), next.len());
    }
    for (number, (now, next)) in state.iter().zip(next).enumerate() {
        check_type(next.dtype(), now.dtype(), "the next state")?;
        if now.shape() != next.shape() {
            let (now, next) = (now.shape(), next.shape());
            fail!(
                Shape,
                "a step cannot change the shape of its state: array {number} goes from {now:?} to {next:?}"
            );
        }
    }
    Ok(())
}
