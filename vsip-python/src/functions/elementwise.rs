//! Elementwise functions, on arrays and on whatever can be made into one.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use vsip_core::graph::Node;
use vsip_core::op::Op;
use vsip_core::operations::standard::{self, Binary, Operand, Unary};

use crate::array::Array;
use crate::call::{Call, compute};
use crate::names::Named;
use crate::operand::{asarray, is_operand};

crate::exports!(unary, binary, update, choose, make_complex);

#[pyfunction]
pub fn unary(function: Named<Unary>, x: &Bound<PyAny>) -> PyResult<Array> {
    let x = x.cast::<Array>().cloned().or_else(|_| asarray(x, x))?;
    compute(x.py(), [x.get()], |[x]| function.0.apply(&x))
}

#[pyfunction]
pub fn binary(
    function: Named<Binary>,
    left: &Bound<PyAny>,
    right: &Bound<PyAny>,
) -> PyResult<Array> {
    let mut call = Call::new(left.py());
    let operands = match (call.operand(left, right)?, call.operand(right, left)?) {
        (Operand::Number(_), number @ Operand::Number(_)) => {
            (Operand::Node(call.read(asarray(left, left)?.get())?), number)
        }
        operands => operands,
    };
    call.result(|| function.0.apply(operands.0, operands.1))
}

/// An augmented assignment, and what it binds the name to.
#[pyfunction]
fn update(
    function: Named<Binary>,
    target: &Bound<Array>,
    right: &Bound<PyAny>,
) -> PyResult<Py<PyAny>> {
    let py = target.py();
    if target.get().is_scalar() || !is_operand(right) {
        return Ok(py.NotImplemented());
    }
    let mut call = Call::new(py);
    let (left, right) = (call.read(target.get())?, call.operand(right, target)?);
    // The operands are dropped before the write, so that it can be in place.
    target.get().assign(py, call.node(move || function.0.update(&left, right))?)?;
    target.into_py_any(py)
}

#[pyfunction]
fn choose(condition: &Bound<Array>, yes: &Bound<PyAny>, no: &Bound<PyAny>) -> PyResult<Array> {
    let mut call = Call::new(condition.py());
    let (mask, yes, no) =
        (call.read(condition.get())?, call.operand(yes, condition)?, call.operand(no, condition)?);
    call.result(|| standard::choose(&mask, yes, no))
}

#[pyfunction]
fn make_complex(py: Python, re: &Array, im: &Array) -> PyResult<Array> {
    compute(py, [re, im], |parts| Node::apply(Op::MakeComplex, parts))
}
