//! Arguments that are numbers or arrays.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyComplex, PyDict, PyFloat, PyInt, PyList, PyRange, PyTuple};
use vsip_core::graph::Node;
use vsip_core::operations::standard::{Number, Operand};

use crate::array::Array;
use crate::call::Call;
use crate::device::Device;

/// An array argument as a node that may be kept, so that memory on loan is copied.
pub struct Value(pub Node);

impl FromPyObject<'_, '_> for Value {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        object.cast::<Array>()?.get().value(object.py()).map(Self)
    }
}

pub fn nodes(values: Vec<Value>) -> Vec<Node> {
    values.into_iter().map(|value| value.0).collect()
}

/// An argument that is one number, Python's or NumPy's.
pub struct Scalar(pub Number);

impl FromPyObject<'_, '_> for Scalar {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let found = match number(&object)? {
            None if object.hasattr("item")? => number(&object.call_method0("item")?)?,
            found => found,
        };
        found.map_or_else(|| object.extract().map(Number::Complex), Ok).map(Self)
    }
}

/// One of Python's own numbers. NumPy's derive from some of those, but have types as arrays do.
#[inline]
fn number(object: &Bound<PyAny>) -> PyResult<Option<Number>> {
    Ok(Some(if let Ok(float) = object.cast_exact::<PyFloat>() {
        Number::Real(float.value())
    } else if let Ok(truth) = object.cast_exact::<PyBool>() {
        Number::Bool(truth.is_true())
    } else if object.is_instance_of::<PyInt>() {
        let integer = object.extract::<i64>().map(i128::from).or_else(|_| object.extract());
        // One that is beyond every integer type can still be a float.
        integer.map(Number::Integer).or_else(|_| object.extract().map(Number::Real))?
    } else if object.is_exact_instance_of::<PyComplex>() {
        Number::Complex(object.extract()?)
    } else {
        return Ok(None);
    }))
}

/// Whether an operator should take it, or else leave the operation to it.
#[inline]
pub fn is_operand(object: &Bound<PyAny>) -> bool {
    let has = |name| object.hasattr(name).unwrap_or(false);
    object.is_exact_instance_of::<Array>()
        || object.is_instance_of::<PyFloat>()
        || object.is_instance_of::<PyInt>()
        || object.is_instance_of::<PyComplex>()
        || object.is_instance_of::<PyList>()
        || object.is_instance_of::<PyTuple>()
        || object.is_instance_of::<PyRange>()
        || has("__array__")
        || has("__dlpack__")
}

/// `vsip.asarray(object)`, on the device of `beside` if that is an array.
pub fn asarray<'py>(
    object: &Bound<'py, PyAny>,
    beside: &Bound<PyAny>,
) -> PyResult<Bound<'py, Array>> {
    static ASARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let options = PyDict::new(object.py());
    if let Ok(beside) = beside.cast::<Array>() {
        options.set_item("device", Device::of(&beside.get().context()))?;
    }
    Ok(ASARRAY
        .import(object.py(), "vsip", "asarray")?
        .call((object,), Some(&options))?
        .cast_into()?)
}

impl Call<'_> {
    /// Reads an array or a number. Anything else is converted, on the device of `beside`.
    #[inline]
    pub fn operand(&mut self, object: &Bound<PyAny>, beside: &Bound<PyAny>) -> PyResult<Operand> {
        if let Ok(array) = object.cast_exact::<Array>() {
            return self.read(array.get()).map(Operand::Node);
        }
        match number(object)? {
            Some(number) => Ok(Operand::Number(number)),
            None => self.read(asarray(object, beside)?.get()).map(Operand::Node),
        }
    }
}
