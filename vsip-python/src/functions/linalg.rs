//! Matrix products and factorisations. A factorisation runs at once, to check its result.

use pyo3::prelude::*;
use vsip_core::operations::linalg::{self, Cholesky, Extent, Qr};

use crate::array::Array;
use crate::call::{build, build_all, compute};
use crate::names::Named;
use crate::operand::Value;

crate::exports!(
    matmul,
    solve,
    inverse,
    determinant,
    cholesky,
    qr,
    svd,
    singular_values,
    eigh,
    eigvalsh,
    eigvals
);

#[pyfunction]
fn matmul(py: Python, left: &Array, right: &Array) -> PyResult<Array> {
    compute(py, [left, right], |[left, right]| linalg::matmul(&left, &right))
}

#[pyfunction]
fn solve(py: Python, matrices: Value, sides: Value) -> PyResult<Array> {
    build(py, || linalg::solve(&matrices.0, &sides.0))
}

#[pyfunction]
fn inverse(py: Python, x: Value) -> PyResult<Array> {
    build(py, || linalg::inverses(&x.0))
}

#[pyfunction]
fn determinant(py: Python, x: Value) -> PyResult<Array> {
    build(py, || linalg::determinants(&x.0))
}

#[pyfunction]
fn cholesky(py: Python, x: Value) -> PyResult<Array> {
    build(py, || Ok(Cholesky::new(&x.0)?.triangular()?.matrices().clone()))
}

#[pyfunction]
fn qr(py: Python, x: Value, extent: Named<Extent>) -> PyResult<Vec<Array>> {
    build_all(py, || {
        Qr::new(&x.0).and_then(|factors| Ok([factors.q(extent.0)?, factors.r(extent.0)?]))
    })
}

/// U, the singular values, and V.
#[pyfunction]
fn svd(py: Python, x: Value, extent: Named<Extent>) -> PyResult<Vec<Array>> {
    build_all(py, || linalg::svd(&x.0, extent.0))
}

#[pyfunction]
fn singular_values(py: Python, x: Value) -> PyResult<Array> {
    build(py, || linalg::singular_values(&x.0))
}

#[pyfunction]
fn eigh(py: Python, x: Value) -> PyResult<Vec<Array>> {
    build_all(py, || linalg::eigh(&x.0))
}

#[pyfunction]
fn eigvalsh(py: Python, x: Value) -> PyResult<Array> {
    build(py, || linalg::eigvalsh(&x.0))
}

#[pyfunction]
fn eigvals(py: Python, x: Value) -> PyResult<Array> {
    build(py, || linalg::eigvals(&x.0))
}
