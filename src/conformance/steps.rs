//! Runs a graph as the step of a recurrence.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;

use ndarray::Axis;
use proptest::test_runner::TestCaseError;
use vsip_core::graph::Node;
use vsip_core::layout::Edge;
use vsip_core::op::Op;
use vsip_core::operations::Reduction;
use vsip_core::operations::recurrence::{Pace, Recurrence, Step};
use vsip_core::{DType, Literal};

use super::check::{compare, values_of};
use super::graph::{Id, Operation, Statement};
use super::model::{Values, expect};
use super::strategy::Filling;
use super::{Expected, Graph};
use crate::{Device, Result};

/// Enough lanes to run side by side, and not to fill a vector.
const LANES: usize = 19;
const STEPS: usize = 3;
/// About the most elements in a statement, over all the steps of a loop that sets its own pace.
const PACED_ELEMENTS: usize = 20_000;

impl Graph {
    pub(super) fn suits_a_step(&self) -> bool {
        let len = |id: Id| self.statements[id].shape.iter().product::<usize>();
        let suits = |(id, statement): (Id, &Statement)| match statement.operation {
            Operation::Scatter { places, .. } if len(places) > 64 => false,
            _ => (1..=20_000).contains(&len(id)),
        };
        self.statements.iter().enumerate().all(suits) && !self.data().is_empty()
    }

    fn data(&self) -> Vec<Id> {
        let is_data = |&id: &Id| matches!(self.statements[id].operation, Operation::Data(_));
        (0..self.statements.len()).filter(is_data).collect()
    }

    /// Whether no result depends on the order of a sum or a product.
    fn is_order_free(&self) -> bool {
        use Reduction::{Mean, Product, Sum, Variance};
        self.statements.iter().all(|statement| match statement.operation {
            Operation::Reduce { reduction: Sum | Product | Mean | Variance(_), .. } => {
                statement.dtype.is_integer()
            }
            _ => true,
        })
    }
}

/// A graph whose data are in turn an input, a state, a parameter and a captured array. The last statement feeds
/// back into each state.
struct Loop<'a> {
    device: &'a Device,
    graph: &'a Graph,
    inputs: Vec<Id>,
    /// With whether the step changes it.
    state: Vec<(Id, bool)>,
}

impl<'a> Loop<'a> {
    fn new(device: &'a Device, graph: &'a Graph) -> Self {
        device.context.verifies_plans.store(true, Relaxed);
        let data = graph.data().into_iter().enumerate();
        let inputs = data.clone().filter(|(turn, _)| turn % 4 == 0).map(|(_, id)| id).collect();
        let state = data
            .filter(|(turn, _)| matches!(turn % 4, 1 | 2))
            .map(|(turn, id)| (id, turn % 4 == 1));
        Self { device, graph, inputs, state: state.collect() }
    }

    /// New data for a statement, with these leading axes.
    fn data(&self, id: Id, leading: &[usize]) -> Result<Node> {
        let Statement { operation: Operation::Data(filling), dtype, shape, .. } =
            &self.graph.statements[id]
        else {
            unreachable!("only data is replaced")
        };
        Filling::node(*filling, self.device, *dtype, &[leading, shape].concat())
    }

    fn first_state(&self) -> Result<Vec<Node>> {
        self.state.iter().map(|&(id, _)| self.data(id, &[])).collect()
    }

    /// The closure. Its outputs are the observed statements, or all of them.
    fn step(&self, state: Vec<Node>, inputs: Vec<Node>, gives_all: bool) -> Result<Step> {
        let ids = self.state.iter().map(|part| part.0).chain(self.inputs.iter().copied());
        let mut all = Vec::new();
        let given = ids.zip(state.iter().cloned().chain(inputs)).collect();
        let observed = self.graph.build_on(self.device, given, |_, node| {
            all.push(node.clone());
            Ok(())
        })?;
        let next = |(now, &(_, changes)): (Node, &(Id, bool))| match changes {
            true => conformed(&all[all.len() - 1], &now),
            false => Ok(now),
        };
        let state = state.into_iter().zip(&self.state).map(next).collect::<Result<_>>()?;
        let outputs =
            if gives_all { all } else { observed.into_iter().map(|(_, node)| node).collect() };
        Ok(Step { state, outputs, pace: None })
    }

    fn trace(&self, gives_all: bool) -> Result<Recurrence> {
        let samples: Vec<Node> =
            self.inputs.iter().map(|&id| self.data(id, &[])).collect::<Result<_>>()?;
        Recurrence::trace(self.first_state()?, &samples, None, |state, inputs| {
            self.step(state, inputs, gives_all)
        })
    }

    fn blocks(&self) -> Result<Vec<Node>> {
        self.inputs.iter().map(|&id| self.data(id, &[LANES, STEPS])).collect()
    }
}

/// The elements of `value`, repeated or cut to the type and the shape of `like`.
fn conformed(value: &Node, like: &Node) -> Result<Node> {
    let is_narrowed = value.dtype().is_complex() && !like.dtype().is_complex();
    let value = if is_narrowed { Node::apply(Op::Im, [value.clone()])? } else { value.clone() };
    let flat = value.cast(like.dtype()).reshape(&[value.len()])?;
    let repeated = flat.pad(0, (0, like.len()), Edge::Wrap, Literal::zero(like.dtype()))?;
    repeated.view(|layout| layout.slice(0, 0, like.len(), 1))?.reshape(like.shape())
}

fn at(nodes: &[Node], index: usize) -> Result<Vec<Node>> {
    nodes.iter().map(|node| node.view(|layout| layout.index(0, index))).collect()
}

fn all_values(nodes: &[Node]) -> Result<Vec<Values>> {
    vsip_core::run::evaluate(&nodes.iter().collect::<Vec<_>>())?;
    nodes.iter().map(values_of).collect()
}

fn same_bits(what: &str, actual: &[Values], expected: &[Values]) -> Result<(), TestCaseError> {
    actual.iter().zip(expected).enumerate().try_for_each(|(number, (actual, expected))| {
        compare(&format!("output {number} {what}"), actual, &expected.mapv(Expected::literal))
    })
}

/// Checks a [`step`](super::strategy::step) on `device`. Many lanes in two blocks must have the bits of one lane
/// in one block, and those of the same graph in a loop. Where the order of a sum could change those, each
/// statement is held to the reference instead.
pub fn check_step(device: &Device, graph: &Graph) -> Result<(), TestCaseError> {
    let own = Loop::new(device, graph);
    let (gives_all, blocks) = (!graph.is_order_free(), own.blocks()?);
    let (mut many, last_lane) = (own.trace(gives_all)?, at(&blocks, LANES - 1)?);
    let alone = all_values(&many.clone().apply(&last_lane, false)?.outputs)?;
    let steps = |range: std::ops::Range<usize>| -> Vec<Values> {
        alone
            .iter()
            .map(|output| output.slice_axis(Axis(0), range.clone().into()).to_owned())
            .collect()
    };
    for range in [0..1, 1..STEPS] {
        let cut = |block: &Node| block.view(|layout| layout.slice(1, range.start, range.end, 1));
        let outputs =
            many.apply(&blocks.iter().map(cut).collect::<Result<Vec<_>>>()?, false)?.outputs;
        let last = |output: Values| output.index_axis_move(Axis(0), LANES - 1);
        let outputs: Vec<Values> = all_values(&outputs)?.into_iter().map(last).collect();
        same_bits("of many lanes", &outputs, &steps(range))?;
    }
    let mut state = own.first_state()?;
    for time in 0..STEPS {
        let given: Vec<Values> =
            steps(time..time + 1).into_iter().map(|one| one.remove_axis(Axis(0))).collect();
        if gives_all {
            let computed =
                graph.statements.iter().enumerate().filter(|(id, _)| !graph.data().contains(id));
            for (id, statement) in computed {
                compare(
                    &format!("statement {id}, at step {time},"),
                    &given[id],
                    &expect(statement, &given),
                )?;
            }
        } else {
            let step = own.step(state, at(&last_lane, time)?, false)?;
            same_bits(&format!("of step {time}"), &given, &all_values(&step.outputs)?)?;
            state = step.state;
        }
    }
    if gives_all { Ok(()) } else { check_pace(&own) }
}

/// A step that sets its own pace, in two blocks, must give what the plain one does on the samples that it
/// visits. That one runs backwards over them.
fn check_pace(own: &Loop<'_>) -> Result<(), TestCaseError> {
    let statements = &own.graph.statements;
    let widest = statements.iter().map(|it| it.shape.iter().product()).fold(1, usize::max);
    let (samples, window) = ((PACED_ELEMENTS / widest).clamp(6, 150), 1 + statements.len() % 3);
    let mut random = fastrand::Rng::with_seed(widest as u64);
    let controls: Vec<u8> = (0..samples).map(|_| random.u8(..8)).collect();
    let (advance_of, emits) =
        (|control: u8| usize::from(control % 4).max(1), |control: u8| control >= 2);
    let blocks: Vec<Node> =
        own.inputs.iter().map(|&id| own.data(id, &[samples])).collect::<Result<_>>()?;
    let inputs =
        [&blocks[..], &[Node::from_vec(&own.device.context, &[samples], controls.clone())?]]
            .concat();

    let mut paced =
        Recurrence::trace(own.first_state()?, &at(&inputs, 0)?, Some(window), |state, windows| {
            let mut latest = at(&windows, window - 1)?;
            let control = latest.pop().expect("it is the last input");
            let with = |op, number: u8| {
                Node::apply(op, [control.clone(), control.scalar(Literal::new(number))])
            };
            let pace = Pace {
                advance: Some((with(Op::Rem, 4)?, 1)),
                emit: Some(with(Op::Ge, 2)?),
                stop: None,
            };
            Ok(Step { pace: Some(pace), ..own.step(state, latest, false)? })
        })?;
    let visit =
        |&time: &usize| Some(time + advance_of(controls[time])).filter(|&next| next < samples);
    let visited: Vec<usize> = std::iter::successors(Some(window - 1), visit).collect();
    let backwards = |block: &Node| {
        let picked = visited.iter().rev().map(|&time| part(block, time..time + 1));
        Node::concatenate(0, &picked.collect::<Result<Vec<_>>>()?)
    };
    let blocks: Vec<Node> = blocks.iter().map(backwards).collect::<Result<_>>()?;
    let plain = all_values(&own.trace(false)?.apply(&blocks, true)?.outputs)?;

    for range in [0..samples / 3, samples / 3..samples] {
        let block: Vec<Node> =
            inputs.iter().map(|input| part(input, range.clone())).collect::<Result<_>>()?;
        let is_given =
            |&(_, time): &(usize, &usize)| range.contains(time) && emits(controls[*time]);
        let rows: Vec<usize> = visited
            .iter()
            .enumerate()
            .filter(is_given)
            .map(|(k, _)| visited.len() - 1 - k)
            .collect();
        let streams = paced.apply(&block, false)?;
        proptest::prop_assert_eq!(
            streams.counts.expect("it is paced").to_vec::<u64>()?,
            [rows.len() as u64]
        );
        let given: Vec<Node> = streams
            .outputs
            .iter()
            .map(|output| part(output, 0..rows.len()))
            .collect::<Result<_>>()?;
        let expected: Vec<Values> =
            plain.iter().map(|output| output.select(Axis(0), &rows)).collect();
        same_bits("at its own pace", &all_values(&given)?, &expected)?;
    }
    Ok(())
}

fn part(node: &Node, range: std::ops::Range<usize>) -> Result<Node> {
    node.view(|layout| layout.slice(0, range.start, range.end, 1))
}

/// Runs a step and looks at no values, for a [`compile_only_device`](super::compile_only_device).
pub fn compile_step(device: &Device, graph: &Graph) -> Result<()> {
    let own = Loop::new(device, graph);
    all_values(&own.trace(false)?.apply(&own.blocks()?, false)?.outputs).map(drop)
}

/// Checks a graph of [`for_each_operation`](Graph::for_each_operation) on `device`, as one lane that takes an
/// element at each step.
pub fn check_elementwise_step(device: &Device, graph: &Graph) -> Result<(), TestCaseError> {
    let (mut ids, mut blocks) = (Vec::new(), Vec::new());
    let whole = graph.build(device, |id, node| {
        if graph.statements[id].forced {
            ids.push(id);
            blocks.push(node.clone());
        }
        Ok(())
    })?;
    let nodes =
        |observed: Vec<(Id, Node)>| observed.into_iter().map(|(_, node)| node).collect::<Vec<_>>();
    // With no state, each element would be a lane.
    let state = vec![Node::constant(&device.context, Literal::zero(DType::U8), &[])?];
    let mut recurrence = Recurrence::trace(state, &at(&blocks, 0)?, None, |state, inputs| {
        let given: HashMap<Id, Node> = ids.into_iter().zip(inputs).collect();
        Ok(Step {
            state,
            outputs: nodes(graph.build_on(device, given, |_, _| Ok(()))?),
            pace: None,
        })
    })?;
    let outputs = all_values(&recurrence.apply(&blocks, false)?.outputs)?;
    same_bits("of the step", &outputs, &all_values(&nodes(whole))?)
}
