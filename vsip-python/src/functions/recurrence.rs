//! Loops with feedback, on flat lists of arrays.

use pyo3::prelude::*;
use vsip_core::graph::Node;
use vsip_core::operations::recurrence::{self, Pace, Step};

use crate::array::Array;
use crate::call::{build, detached, tracing};
use crate::operand::{Value, nodes};

crate::exports!(; Recurrence);

/// The samples to advance by with the least that they can be, whether to emit, and whether to stop.
type Paced = (Option<(Value, usize)>, Option<Value>, Option<Value>);

fn arrays(nodes: Vec<Node>) -> Vec<Array> {
    nodes.into_iter().map(Array::result).collect()
}

#[pyclass(module = "vsip._core")]
struct Recurrence(recurrence::Recurrence);

#[pymethods]
impl Recurrence {
    /// `step` takes the state and the samples, and gives the next state, the outputs and the pace.
    #[new]
    fn new(
        step: &Bound<PyAny>,
        state: Vec<Value>,
        samples: Vec<Value>,
        window: Option<usize>,
    ) -> PyResult<Self> {
        let call = |state: Vec<Node>, inputs: Vec<Node>| {
            let device = vsip::bridge::device(inputs[0].context().clone());
            let returned = device.scope(|| step.call1((arrays(state), arrays(inputs))))?;
            let (state, outputs, pace): (_, _, Option<Paced>) = returned.extract()?;
            let pace = pace.map(|(advance, emit, stop)| Pace {
                advance: advance.map(|(samples, least)| (samples.0, least)),
                emit: emit.map(|emit| emit.0),
                stop: stop.map(|stop| stop.0),
            });
            Ok(Step { state: nodes(state), outputs: nodes(outputs), pace })
        };
        let traced = tracing(|tracer| {
            let step = |state, inputs| tracer.call(|| call(state, inputs));
            recurrence::Recurrence::trace(nodes(state), &nodes(samples), window, step)
        });
        traced.map(Self)
    }

    /// The outputs, and their counts if the step has a pace.
    fn apply(
        &mut self,
        py: Python,
        blocks: Vec<Value>,
        is_backward: bool,
    ) -> PyResult<(Vec<Array>, Option<Array>)> {
        let streams = detached(py, || self.0.apply(&nodes(blocks), is_backward))?;
        Ok((arrays(streams.outputs), streams.counts.map(Array::result)))
    }

    fn state(&self, py: Python, part: usize) -> PyResult<Array> {
        build(py, || self.0.state(part))
    }

    fn set_state(&mut self, py: Python, parts: Vec<Value>) -> PyResult<()> {
        detached(py, || self.0.set_state(nodes(parts).into_iter().enumerate()))
    }

    fn stopped(&self, py: Python) -> PyResult<Array> {
        build(py, || self.0.stopped())
    }

    fn reset(&mut self) {
        self.0.reset();
    }
}
