//! Evaluates, explains and differentiates.

use pyo3::prelude::*;
use vsip_core::graph::Node;
use vsip_core::operations::gradients;
use vsip_core::run;

use crate::array::Array;
use crate::call::{compute, detached, tracing};
use crate::operand::{Value, nodes};

crate::exports!(evaluate, explain, vjp, detach; Explanation);

fn bases(arrays: Vec<Bound<Array>>) -> Vec<Node> {
    arrays.iter().map(|array| array.get().base_node()).collect()
}

#[pyfunction]
fn evaluate(py: Python, arrays: Vec<Bound<Array>>) -> PyResult<()> {
    let roots = bases(arrays);
    detached(py, || run::evaluate(&Vec::from_iter(&roots)))
}

/// The steps that an evaluation would take. Printing it shows each one's plan and code.
#[pyclass(frozen, module = "vsip")]
struct Explanation {
    /// The number of kernels, writes and calls of a library.
    #[pyo3(get)]
    kernel_count: usize,
    text: String,
}

#[pymethods]
impl Explanation {
    fn __repr__(&self) -> &str {
        &self.text
    }
}

#[pyfunction]
fn explain(py: Python, arrays: Vec<Bound<Array>>) -> PyResult<Explanation> {
    let roots = bases(arrays);
    detached(py, || {
        let steps = run::explain(&roots);
        Ok(Explanation { kernel_count: steps.kernel_count(), text: steps.to_string() })
    })
}

/// The gradient for each of `at`. `function` takes a list of arrays, and gives one like the `cotangents`.
#[pyfunction]
fn vjp(function: &Bound<PyAny>, at: Vec<Value>, cotangents: Vec<Value>) -> PyResult<Vec<Array>> {
    let (at, cotangents) = (nodes(at), nodes(cotangents));
    let (at, cotangents) = (Vec::from_iter(&at), Vec::from_iter(&cotangents));
    detached(function.py(), || run::evaluate(&at))?;
    let (_, gradients) = tracing(|tracer| {
        gradients::vjp(&at, &cotangents, |variables| {
            let variables = Vec::from_iter(variables.into_iter().map(Array::result));
            tracer.call(|| function.call1((variables,))?.extract().map(nodes))
        })
    })?;
    Ok(gradients.into_iter().map(Array::result).collect())
}

#[pyfunction]
fn detach(py: Python, x: &Array) -> PyResult<Array> {
    compute(py, [x], |[x]| Ok(x.detach()))
}
