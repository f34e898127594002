//! Views, and the operations that only move elements.

use pyo3::prelude::*;
use vsip_core::fail;
use vsip_core::graph::Node;
use vsip_core::layout::{Edge, Layout};
use vsip_core::operations::standard::View;
use vsip_core::operations::{linalg, take};

use crate::array::Array;
use crate::call::{Call, compute};
use crate::error::guarded;
use crate::names::Named;
use crate::operand::Scalar;

crate::exports!(
    permute,
    reshape,
    broadcast,
    frames,
    restride,
    concatenate,
    roll,
    pad,
    triangle,
    take_along_axis
);

#[pyfunction]
fn permute(x: &Array, order: Vec<usize>) -> PyResult<Array> {
    x.viewed(|layout| layout.permute(&order))
}

/// A view if there is one. Otherwise a copy if it `may_copy`, and if not `None`.
#[pyfunction]
fn reshape(py: Python, x: &Array, shape: Vec<usize>, may_copy: bool) -> PyResult<Option<Array>> {
    let View { layout, part } = x.place();
    match guarded(|| layout.regrouped(&shape))? {
        Some(layout) => Ok(Some(x.at(View { layout, part }))),
        None => may_copy.then(|| compute(py, [x], |[x]| x.reshape(&shape))).transpose(),
    }
}

#[pyfunction]
fn broadcast(x: &Array, shape: Vec<usize>) -> PyResult<Array> {
    x.viewed(|layout| layout.broadcast(&shape)).map(Array::repeating)
}

#[pyfunction]
fn frames(x: &Array, axis: usize, len: usize, hop: usize) -> PyResult<Array> {
    x.viewed(|layout| layout.frames(axis, len, hop)).map(Array::repeating)
}

/// The strides are in bytes.
#[pyfunction]
fn restride(x: &Array, shape: Vec<usize>, strides: Vec<isize>) -> PyResult<Array> {
    let base = x.base_node();
    let size = base.dtype().size() as isize;
    let restrided = |layout: Layout| {
        if strides.iter().any(|stride| stride % size != 0) {
            fail!(
                InvalidArgument,
                "the strides {strides:?} are not whole elements of {size} bytes"
            );
        }
        layout.restrided(
            base.len(),
            &shape,
            &Vec::from_iter(strides.iter().map(|stride| stride / size)),
        )
    };
    x.viewed(restrided).map(Array::repeating)
}

#[pyfunction]
fn concatenate(py: Python, parts: Vec<Bound<Array>>, axis: usize) -> PyResult<Array> {
    let mut call = Call::new(py);
    let parts: Vec<Node> =
        parts.iter().map(|part| call.read(part.get())).collect::<PyResult<_>>()?;
    call.result(|| Node::concatenate(axis, &parts))
}

#[pyfunction]
fn roll(py: Python, x: &Array, axis: isize, shift: isize) -> PyResult<Array> {
    let axis = x.axis(axis)?;
    compute(py, [x], |[x]| x.roll(axis, shift))
}

#[pyfunction]
fn pad(
    py: Python,
    x: &Array,
    axis: usize,
    widths: (usize, usize),
    edge: Named<Edge>,
    fill: Scalar,
) -> PyResult<Array> {
    compute(py, [x], |[x]| x.pad(axis, widths, edge.0, fill.0.literal(x.dtype())?))
}

#[pyfunction]
fn triangle(py: Python, x: &Array, diagonal: isize, is_lower: bool) -> PyResult<Array> {
    compute(
        py,
        [x],
        |[x]| if is_lower { linalg::tril(&x, diagonal) } else { linalg::triu(&x, diagonal) },
    )
}

#[pyfunction]
fn take_along_axis(py: Python, x: &Array, indices: &Array, axis: usize) -> PyResult<Array> {
    compute(py, [x, indices], |[x, indices]| take::take_along_axis(&x, axis, &indices))
}
