//! Reductions, running sums, sorts and searches.

use pyo3::prelude::*;
use pyo3::types::PyInt;
use smallvec::smallvec;
use vsip_core::operations::histogram::{self as counting, Bins};
use vsip_core::operations::uneven::{self, Interpolation};
use vsip_core::operations::{Reduction, differences, searching, selection, standard};
use vsip_core::{DType, Shape};

use crate::array::Array;
use crate::call::compute;
use crate::names::Named;

crate::exports!(
    reduce,
    cumulative_sum,
    unwrap,
    sort,
    argsort,
    median,
    quantile,
    argwhere,
    search_sorted,
    bincount,
    histogram,
    interpolate
);

/// `axes` is one axis, a list of distinct ones that count from the start, or `None` for all.
#[pyfunction]
fn reduce(
    py: Python,
    x: &Array,
    reduction: Named<Reduction>,
    axes: Option<&Bound<PyAny>>,
    keeps_axes: bool,
) -> PyResult<Array> {
    let axes: Option<Shape> = match axes {
        Some(axis) if axis.is_instance_of::<PyInt>() => Some(smallvec![x.axis(axis.extract()?)?]),
        Some(axes) => Some(axes.extract::<Vec<usize>>()?.into()),
        None => None,
    };
    compute(py, [x], |[x]| standard::reduce(&x, reduction.0, axes.as_deref(), keeps_axes))
}

#[pyfunction]
fn cumulative_sum(py: Python, x: &Array, axis: usize) -> PyResult<Array> {
    compute(py, [x], |[x]| x.cumulative_sum(axis))
}

#[pyfunction]
fn unwrap(py: Python, x: &Array, axis: usize, period: f64) -> PyResult<Array> {
    compute(py, [x], |[x]| differences::unwrap_phase(&x, axis, period))
}

#[pyfunction]
fn sort(py: Python, x: &Array, axis: usize) -> PyResult<Array> {
    compute(py, [x], |[x]| x.sorted(axis))
}

#[pyfunction]
fn argsort(py: Python, x: &Array, axis: usize, is_descending: bool) -> PyResult<Array> {
    compute(py, [x], |[x]| {
        let indices = if is_descending {
            searching::argsort_descending(&x, axis)
        } else {
            x.sorting_indices(axis)
        };
        Ok(indices?.cast(DType::I64))
    })
}

#[pyfunction]
fn median(py: Python, x: &Array, axis: usize) -> PyResult<Array> {
    compute(py, [x], |[x]| x.median(axis))
}

#[pyfunction]
fn quantile(py: Python, x: &Array, fraction: f64, axis: usize) -> PyResult<Array> {
    compute(py, [x], |[x]| selection::quantile(&x, fraction, Some(axis)))
}

#[pyfunction]
fn argwhere(py: Python, mask: &Array) -> PyResult<Array> {
    compute(py, [mask], |[mask]| Ok(searching::argwhere(&mask)?.cast(DType::I64)))
}

/// How many of `sorted` do not exceed each of the `values`.
#[pyfunction]
fn search_sorted(py: Python, sorted: &Array, values: &Array) -> PyResult<Array> {
    compute(py, [sorted, values], |[sorted, values]| {
        Ok(searching::search_sorted(&sorted, &values)?.cast(DType::I64))
    })
}

#[pyfunction]
fn bincount(py: Python, x: &Array, bins: usize) -> PyResult<Array> {
    compute(py, [x], |[x]| Ok(counting::bincount(&x, bins, None)?.cast(DType::I64)))
}

#[pyfunction]
fn histogram(py: Python, x: &Array, count: usize, low: f64, high: f64) -> PyResult<Array> {
    compute(py, [x], |[x]| {
        Ok(counting::histogram(&x, Bins { count, low, high }, None)?.cast(DType::I64))
    })
}

#[pyfunction]
fn interpolate(py: Python, samples: &Array, knots: &Array, at: &Array) -> PyResult<Array> {
    compute(py, [samples, knots, at], |[samples, knots, at]| {
        uneven::interpolate(&samples, &knots, &at, Interpolation::Linear)
    })
}
