//! Filters and resamples whole signals.

use pyo3::prelude::*;
use vsip_core::graph::Node;
use vsip_core::layout::Edge;
use vsip_core::operations::signal::{self, Rank, SavgolFilter, Trend};
use vsip_core::operations::{Border, Method, Mode};
use vsip_core::{Literal, Result};

use crate::array::Array;
use crate::call::compute;
use crate::names::Named;
use crate::operand::Scalar;

crate::exports!(
    convolve,
    convolve_2d,
    resample,
    resample_poly,
    upfirdn,
    detrend,
    savgol_filter,
    rank_filter,
    hilbert
);

/// An argument that says what lies beyond the ends: a rule, and the value if that is a constant.
#[derive(FromPyObject)]
pub struct Beyond(Named<Edge>, Scalar);

impl Beyond {
    pub fn of(&self, signal: &Node) -> Result<(Edge, Literal)> {
        Ok((self.0.0, self.1.0.literal(signal.dtype())?))
    }
}

#[pyfunction]
fn convolve(
    py: Python,
    x: &Array,
    taps: &Array,
    mode: Named<Mode>,
    method: Named<Method>,
) -> PyResult<Array> {
    compute(py, [x, taps], |[x, taps]| {
        x.convolve(
            &taps,
            Border { mode: mode.0, edge: Edge::Constant, fill: Literal::zero(x.dtype()) },
            method.0,
        )
    })
}

#[pyfunction]
fn convolve_2d(
    py: Python,
    x: &Array,
    taps: &Array,
    mode: Named<Mode>,
    beyond: Beyond,
) -> PyResult<Array> {
    compute(py, [x, taps], |[x, taps]| {
        let (edge, fill) = beyond.of(&x)?;
        x.convolve_2d(&taps, [Border { mode: mode.0, edge, fill }; 2])
    })
}

#[pyfunction]
fn resample(py: Python, x: &Array, axis: usize, len: usize) -> PyResult<Array> {
    compute(py, [x], |[x]| signal::resample(&x, axis, len))
}

#[pyfunction]
fn resample_poly(
    py: Python,
    x: &Array,
    axis: usize,
    ratio: (usize, usize),
    taps: &Array,
    beyond: Beyond,
) -> PyResult<Array> {
    compute(py, [x, taps], |[x, taps]| {
        let (edge, fill) = beyond.of(&x)?;
        signal::resample_poly_with(&x, axis, ratio, &taps, edge, fill)
    })
}

#[pyfunction]
fn upfirdn(
    py: Python,
    x: &Array,
    axis: usize,
    taps: &Array,
    up: usize,
    down: usize,
) -> PyResult<Array> {
    compute(py, [x, taps], |[x, taps]| signal::upfirdn(&x, axis, &taps, up, down))
}

#[pyfunction]
fn detrend(py: Python, x: &Array, axis: usize, trend: Named<Trend>) -> PyResult<Array> {
    compute(py, [x], |[x]| signal::detrend(&x, axis, trend.0))
}

/// `fit` is the window's length, the degree, the derivative and the spacing.
#[pyfunction]
fn savgol_filter(
    py: Python,
    x: &Array,
    axis: usize,
    fit: (usize, usize, usize, f64),
    beyond: Option<Beyond>,
) -> PyResult<Array> {
    compute(py, [x], |[x]| {
        let beyond = beyond.map(|beyond| beyond.of(&x)).transpose()?;
        SavgolFilter::new(fit.0, fit.1, fit.2, fit.3)?.apply(&x, axis, beyond)
    })
}

#[pyfunction]
fn rank_filter(
    py: Python,
    x: &Array,
    sizes: Vec<usize>,
    rank: usize,
    beyond: Beyond,
) -> PyResult<Array> {
    compute(py, [x], |[x]| {
        let (edge, fill) = beyond.of(&x)?;
        let rank = match rank {
            0 => Rank::Min,
            _ if rank + 1 == vsip_core::layout::element_count(&sizes)? => Rank::Max,
            _ => Rank::Nth(rank),
        };
        signal::rank_filter(&x, &sizes, rank, edge, fill)
    })
}

#[pyfunction]
fn hilbert(py: Python, x: &Array) -> PyResult<Array> {
    compute(py, [x], |[x]| signal::hilbert(&x))
}
