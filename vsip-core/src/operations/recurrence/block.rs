//! Builds the node that runs a recurrence over one block.

use super::{Recurrence, Stream};
use crate::graph::{Node, Operands, WeakNode};
use crate::kernel::Role;
use crate::layout::element_count;
use crate::operations::expressions::zero_pad;
use crate::operations::signal::Delay;
use crate::operations::types::check_type;
use crate::primitive;
use crate::run::settle_state;
use crate::{DType, Literal, Result, Shape, fail};

/// Fewer lanes side by side would not fill a cache line or two.
const MIN_INTERLEAVED_LANES: usize = 32;
/// The most elements in the outputs of a step whose lanes are interleaved.
const MAX_INTERLEAVED_OUTPUTS: usize = 8;

/// What a block gives.
pub struct Streams {
    /// Each has the lanes, an axis of steps, and the axes of one step's output.
    pub outputs: Vec<Node>,
    /// If the step sets its own pace, the `u64` number of outputs that each lane gave. Zeros follow them.
    pub counts: Option<Node>,
}

impl Recurrence {
    /// Runs over the next block. The first input has the lanes, an axis of time, and the axes of a
    /// sample. The others broadcast to that. On an error the state stays.
    pub fn apply(&mut self, inputs: &[Node], is_backward: bool) -> Result<Streams> {
        let (lanes, samples) = self.lanes_and_samples(inputs)?;
        let reversed = |node: Node| match is_backward {
            true => node.view(|layout| layout.slice(lanes.len(), 0, samples, -1)),
            false => Ok(node),
        };
        let mut stream = match &self.stream {
            Some(stream) => stream.clone(),
            None => self.start(&lanes)?,
        };
        let mut rows = Vec::new();
        for (number, input) in inputs.iter().enumerate() {
            let shape = [&lanes[..], &[samples], self.inputs[number].shape()].concat();
            let input = reversed(input.view(|layout| layout.broadcast(&shape))?)?;
            let padded = self.padded_rows(&input, lanes.len())?;
            rows.push(
                stream
                    .histories
                    .get_mut(number)
                    .map_or(Ok(padded.clone()), |own| own.extend(&padded))?,
            );
        }
        let mut state: Vec<Node> =
            self.parts.iter().map(|part| part.in_lanes(&lanes)).collect::<Result<_>>()?;
        let recurrence = self.primitive(&rows[0], samples);
        let mut streams = match recurrence.lanes * samples {
            0 => empty_streams(&recurrence, &inputs[0])?,
            _ => self.run(recurrence, rows, &mut state, &mut stream.cursors)?,
        };
        let steps = samples.div_ceil(self.body.cursor.map_or(1, |cursor| cursor.min_advance));
        let counts = self.body.cursor.and_then(|_| streams.pop());
        let output = |(stream, shape): (Node, &Shape)| {
            let output = stream.reshape(&[&lanes[..], &[steps], shape].concat())?;
            if counts.is_some() { Ok(output) } else { reversed(output) }
        };
        let outputs = streams.into_iter().zip(&self.outputs).map(output).collect::<Result<_>>()?;
        let counts = counts.map(|counts| counts.reshape(&lanes)).transpose()?;
        self.parts.iter_mut().zip(state).for_each(|(part, next)| part.current = next);
        self.stream = self.links_steps().then_some(stream);
        Ok(Streams { outputs, counts })
    }

    /// Whether a step depends on the one before. If not, the loop is only a function.
    fn links_steps(&self) -> bool {
        !self.parts.is_empty() || self.body.cursor.is_some()
    }

    fn lanes_and_samples(&self, inputs: &[Node]) -> Result<(Shape, usize)> {
        if inputs.len() != self.inputs.len() {
            fail!(Shape, "the step takes {} inputs, not {}", self.inputs.len(), inputs.len());
        }
        for (input, sample) in inputs.iter().zip(&self.inputs) {
            check_type(input.dtype(), sample.dtype(), "this input of the step")?;
            sample.check_device(input)?;
            let sample = sample.shape();
            if input.is_traced() {
                fail!(InvalidArgument, "a step cannot run another recurrence");
            }
            if !input.shape().ends_with(sample) {
                fail!(
                    Shape,
                    "a block of shape {:?} does not hold samples of shape {sample:?}",
                    input.shape()
                );
            }
        }
        let whole = inputs[0].shape();
        let [lanes @ .., samples] = &whole[..whole.len() - self.inputs[0].shape().len()] else {
            fail!(
                Shape,
                "a block needs an axis of time before those of a sample, and shape {whole:?} has none"
            );
        };
        if let Some(before) = self.stream.as_ref().filter(|before| before.lanes[..] != *lanes) {
            fail!(
                Shape,
                "a block of shape {whole:?} cannot follow blocks with lanes {:?}: `reset` the loop first",
                before.lanes
            );
        }
        Ok((lanes.into(), *samples))
    }

    /// The first window starts at the first sample, after a history of zeros.
    fn start(&self, lanes: &[usize]) -> Result<Stream> {
        let kept = self.body.window() - 1;
        let delay = |input: &Node| Delay::new(kept * self.body.pitch, Literal::zero(input.dtype()));
        let cursors =
            |_| Node::constant(self.inputs[0].context(), Literal::new(kept as i64), lanes);
        Ok(Stream {
            lanes: lanes.into(),
            histories: self.inputs.iter().filter(|_| kept > 0).map(delay).collect(),
            cursors: self.body.cursor.map(cursors).transpose()?,
        })
    }

    /// A row for each lane, in which samples are the body's pitch apart.
    fn padded_rows(&self, input: &Node, time: usize) -> Result<Node> {
        let (shape, pitch) = (input.shape(), self.body.pitch);
        let (lanes, len) = (element_count(&shape[..time])?, shape[time + 1..].iter().product());
        let samples = input.reshape(&[lanes, shape[time], len])?;
        let padded = match len {
            1 => samples.view(|layout| layout.broadcast(&[lanes, shape[time], pitch]))?,
            _ => zero_pad(&samples, 2, (0, pitch - len))?,
        };
        padded.reshape(&[lanes, shape[time] * pitch])
    }

    fn primitive(&self, rows: &Node, samples: usize) -> primitive::Recurrence {
        let (body, lanes) = (self.body.clone(), rows.shape()[0]);
        if !self.links_steps() {
            // Each step is then a lane.
            return primitive::Recurrence {
                body,
                lanes: lanes * samples,
                samples: 1,
                is_interleaved: false,
            };
        }
        let strides = rows.as_view().1.strides;
        let is_interleaved = body.cursor.is_none()
            && body.pitch == 1
            && lanes >= MIN_INTERLEAVED_LANES
            && body.all(Role::Output).map(|(_, own)| own.len).sum::<usize>()
                <= MAX_INTERLEAVED_OUTPUTS
            && (1..strides[1].abs()).contains(&strides[0].abs());
        primitive::Recurrence { body, lanes, samples, is_interleaved }
    }

    /// Moves `state` and `cursors` on past the block, and returns its streams, each with a row for a lane.
    fn run(
        &self,
        recurrence: primitive::Recurrence,
        rows: Vec<Node>,
        state: &mut [Node],
        cursors: &mut Option<Node>,
    ) -> Result<Vec<Node>> {
        let (lanes, is_interleaved) = (recurrence.lanes, recurrence.is_interleaved);
        let turned = |node: Node| if is_interleaved { node.transposes() } else { Ok(node) };
        let shape_of =
            |len: usize| Shape::from_iter(if is_interleaved { [len, lanes] } else { [lanes, len] });
        let mut streams = recurrence.streams().map(|own| (own.dtype, shape_of(own.len)));
        let (_, shape) = streams.next().expect("there are outputs or counts");
        let further: Vec<(DType, Shape)> = streams.collect();
        further.iter().try_for_each(|(_, shape)| element_count(shape).map(drop))?;

        let mut operands: Operands = rows.into_iter().map(turned).collect::<Result<_>>()?;
        operands.extend(state.iter().chain(&self.captured).chain(&*cursors).cloned());
        let changing = state.iter_mut().zip(&self.parts).filter(|(_, part)| !part.is_parameter);
        let mut carried: Vec<&mut Node> = changing.map(|(node, _)| node).chain(cursors).collect();
        carried.iter().for_each(|node| settle_state(node, &WeakNode::default()));
        let mut stored = Vec::new();
        let first = Node::filter(recurrence, shape, operands, |first| {
            carried
                .iter_mut()
                .for_each(|node| **node = first.output(node.dtype(), node.shape().into()));
            stored.extend(further.into_iter().map(|(dtype, shape)| first.output(dtype, shape)));
            carried
                .iter()
                .map(|node| Node::clone(node))
                .chain(stored.iter().cloned())
                .collect::<Operands>()
        })?;
        [first].into_iter().chain(stored).map(turned).collect()
    }
}

fn empty_streams(recurrence: &primitive::Recurrence, beside: &Node) -> Result<Vec<Node>> {
    let zeros = |own: primitive::Elements| {
        Node::constant(beside.context(), Literal::zero(own.dtype), &[recurrence.lanes, own.len])
    };
    recurrence.streams().map(zeros).collect()
}
