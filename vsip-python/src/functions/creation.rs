//! Makes arrays, and copies them.

use pyo3::buffer::PyUntypedBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use vsip_core::graph::Node;
use vsip_core::operations::standard::convert;
use vsip_core::operations::{linspace as spaced, signal};
use vsip_core::{DType, match_class};

use crate::array::Array;
use crate::call::{Call, compute, sized};
use crate::device::Place;
use crate::dtype::Type;
use crate::error::guarded;
use crate::operand::Scalar;

crate::exports!(upload, full, ramp, linspace, astype, transfer; Random);

/// A copy of a NumPy array, which is row-major and aligned.
#[pyfunction]
fn upload(source: &Bound<PyAny>, device: Place) -> PyResult<Array> {
    let (Type(dtype), buffer) =
        (source.getattr("dtype")?.extract()?, PyUntypedBuffer::get(source)?);
    let (address, len) = (buffer.buf_ptr() as usize, buffer.len_bytes() / dtype.size());
    if !buffer.is_c_contiguous()
        || !address.is_multiple_of(dtype.real().size())
        || dtype == DType::Bool
    {
        return Err(PyValueError::new_err("an upload takes row-major, aligned numbers"));
    }
    let shape: Vec<usize> = source.getattr("shape")?.extract()?;
    let copy = || {
        match_class!(any, dtype, T => {
            // SAFETY: the buffer is held, and has that many aligned numbers, for which any bits are valid.
            let elements = unsafe { std::slice::from_raw_parts(address as *const T, len) };
            Node::from_slice(&device.0, &shape, elements)
        })
    };
    sized(source.py(), len, || copy().expect("every type is in the class")).map(Array::new)
}

#[pyfunction]
fn full(shape: Vec<usize>, value: Scalar, dtype: Type, device: Place) -> PyResult<Array> {
    guarded(|| Node::constant(&device.0, value.0.literal(dtype.0)?, &shape)).map(Array::new)
}

#[pyfunction]
fn ramp(start: Scalar, step: Scalar, len: usize, dtype: Type, device: Place) -> PyResult<Array> {
    guarded(|| Node::ramp(&device.0, start.0.literal(dtype.0)?, step.0.literal(dtype.0)?, len))
        .map(Array::new)
}

#[pyfunction]
fn linspace(start: f64, end: f64, len: usize, device: Place) -> PyResult<Array> {
    guarded(|| spaced::linspace(&device.0, DType::F64, start, end, len)).map(Array::new)
}

/// A copy in `dtype`, which is never a scalar.
#[pyfunction]
fn astype(py: Python, x: &Array, dtype: Type) -> PyResult<Array> {
    let mut call = Call::new(py);
    let x = call.read(x)?;
    call.node(|| convert(&x, dtype.0)).map(Array::new)
}

#[pyfunction]
fn transfer(py: Python, x: &Array, device: Place) -> PyResult<Array> {
    compute(py, [x], |[x]| Ok(x.transfer(&device.0))).map(|moved| Array::new(moved.base_node()))
}

#[pyclass(module = "vsip._core")]
struct Random(signal::Random);

#[pymethods]
impl Random {
    #[new]
    fn new(seed: u64) -> Self {
        Self(signal::Random::new(seed))
    }

    fn uniform(&mut self, shape: Vec<usize>, dtype: Type, device: Place) -> PyResult<Array> {
        guarded(|| self.0.uniform(&device.0, dtype.0, &shape)).map(Array::result)
    }

    fn normal(&mut self, shape: Vec<usize>, dtype: Type, device: Place) -> PyResult<Array> {
        guarded(|| self.0.normal(&device.0, dtype.0, &shape)).map(Array::result)
    }
}
