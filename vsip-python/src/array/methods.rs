//! The attributes and operators of an array. `python/vsip/_methods.py` adds its other methods.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyAttributeError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::{PyList, PyTuple};
use vsip_core::op::Op;
use vsip_core::operations::standard::{Binary, Unary};
use vsip_core::{Complex, DType, Literal, f16, match_class};

use super::{Array, subscript};
use crate::call::detached;
use crate::device::Device;
use crate::dtype::to_numpy;
use crate::error::guarded;
use crate::functions::elementwise::{binary, unary};
use crate::names::Named;
use crate::operand::is_operand;

type Object = PyResult<Py<PyAny>>;

#[inline]
fn operator(function: Binary, left: &Bound<PyAny>, right: &Bound<PyAny>) -> Object {
    match is_operand(left) && is_operand(right) {
        true => binary(Named(function), left, right)?.into_py_any(left.py()),
        false => Ok(left.py().NotImplemented()),
    }
}

fn power(base: &Bound<PyAny>, exponent: &Bound<PyAny>, modulus: &Bound<PyAny>) -> Object {
    if modulus.is_none() {
        operator(Binary::Pow, base, exponent)
    } else {
        Ok(base.py().NotImplemented())
    }
}

impl Array {
    /// Whether a product with `other` is Python's, as in `[0] * mask.sum()`.
    #[inline]
    fn repeats(&self, other: &Bound<PyAny>) -> bool {
        self.is_scalar()
            && self.dtype().is_integer()
            && (other.is_instance_of::<PyList>() || other.is_instance_of::<PyTuple>())
    }

    fn element_count(&self) -> usize {
        self.shape().iter().product()
    }
}

#[pymethods]
impl Array {
    fn __add__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::Add, slf, other)
    }

    fn __radd__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::Add, other, slf)
    }

    fn __sub__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::Subtract, slf, other)
    }

    fn __rsub__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::Subtract, other, slf)
    }

    fn __mul__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        if slf.get().repeats(other) {
            return Ok(slf.py().NotImplemented());
        }
        operator(Binary::Multiply, slf, other)
    }

    fn __rmul__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        if slf.get().repeats(other) {
            return Ok(slf.py().NotImplemented());
        }
        operator(Binary::Multiply, other, slf)
    }

    fn __truediv__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::Divide, slf, other)
    }

    fn __rtruediv__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::Divide, other, slf)
    }

    fn __floordiv__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::FloorDivide, slf, other)
    }

    fn __rfloordiv__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::FloorDivide, other, slf)
    }

    fn __mod__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::Remainder, slf, other)
    }

    fn __rmod__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::Remainder, other, slf)
    }

    fn __and__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseAnd, slf, other)
    }

    fn __rand__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseAnd, other, slf)
    }

    fn __or__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseOr, slf, other)
    }

    fn __ror__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseOr, other, slf)
    }

    fn __xor__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseXor, slf, other)
    }

    fn __rxor__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseXor, other, slf)
    }

    fn __lshift__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseLeftShift, slf, other)
    }

    fn __rlshift__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseLeftShift, other, slf)
    }

    fn __rshift__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseRightShift, slf, other)
    }

    fn __rrshift__(slf: &Bound<Self>, other: &Bound<PyAny>) -> Object {
        operator(Binary::BitwiseRightShift, other, slf)
    }

    fn __pow__(slf: &Bound<Self>, other: &Bound<PyAny>, modulus: &Bound<PyAny>) -> Object {
        power(slf, other, modulus)
    }

    fn __rpow__(slf: &Bound<Self>, other: &Bound<PyAny>, modulus: &Bound<PyAny>) -> Object {
        power(other, slf, modulus)
    }

    fn __richcmp__(slf: &Bound<Self>, other: &Bound<PyAny>, comparison: CompareOp) -> Object {
        let function = match comparison {
            CompareOp::Lt => Binary::Less,
            CompareOp::Le => Binary::LessEqual,
            CompareOp::Eq => Binary::Equal,
            CompareOp::Ne => Binary::NotEqual,
            CompareOp::Gt => Binary::Greater,
            CompareOp::Ge => Binary::GreaterEqual,
        };
        operator(function, slf, other)
    }

    fn __neg__(slf: &Bound<Self>) -> PyResult<Self> {
        unary(Named(Unary::Negative), slf)
    }

    fn __pos__(slf: &Bound<Self>) -> PyResult<Self> {
        unary(Named(Unary::Positive), slf)
    }

    fn __abs__(slf: &Bound<Self>) -> PyResult<Self> {
        unary(Named(Unary::Abs), slf)
    }

    fn __invert__(slf: &Bound<Self>) -> PyResult<Self> {
        unary(Named(Unary::BitwiseInvert), slf)
    }

    fn __getitem__(slf: &Bound<Self>, key: &Bound<PyAny>) -> PyResult<Self> {
        subscript::get(slf, key)
    }

    fn __setitem__(slf: &Bound<Self>, key: &Bound<PyAny>, value: &Bound<PyAny>) -> PyResult<()> {
        subscript::set(slf, key, value)
    }

    fn __len__(&self) -> PyResult<usize> {
        self.shape()
            .first()
            .copied()
            .ok_or_else(|| PyTypeError::new_err("an array with no axes has no length"))
    }

    /// The length of each axis.
    #[getter(shape)]
    fn shape_tuple<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.shape())
    }

    /// The step of each axis within the array that it is a view of, in bytes.
    #[getter]
    fn strides<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let size = self.base.dtype.size() as isize;
        PyTuple::new(py, self.place().layout.strides().iter().map(|stride| stride * size))
    }

    /// Whether it stands for one of NumPy's scalars, and not for an array with no axes.
    #[getter]
    fn _is_scalar(&self) -> bool {
        self.is_scalar()
    }

    /// The number of axes.
    #[getter]
    fn ndim(&self) -> usize {
        self.shape().len()
    }

    /// The number of elements.
    #[getter]
    fn size(&self) -> usize {
        self.element_count()
    }

    /// The type of the elements, as a `numpy.dtype`.
    #[getter(dtype)]
    fn numpy_dtype(&self, py: Python) -> Object {
        to_numpy(py, self.dtype())
    }

    /// Where it is held and computed.
    #[getter]
    fn device(&self) -> Device {
        Device::of(&self.context())
    }

    /// A view of the real parts.
    #[getter]
    fn real(slf: &Bound<Self>) -> Object {
        match slf.get().dtype().is_complex() {
            true => slf.get().parts(slf.py(), Op::Re)?.into_py_any(slf.py()),
            false => slf.into_py_any(slf.py()),
        }
    }

    #[setter]
    fn set_real(slf: &Bound<Self>, value: &Bound<PyAny>) -> PyResult<()> {
        Self::real(slf)?.bind(slf.py()).set_item(slf.py().Ellipsis(), value)
    }

    /// A view of the imaginary parts, or read-only zeros if it is real.
    #[getter]
    fn imag(&self, py: Python) -> PyResult<Self> {
        if self.dtype().is_complex() {
            return self.parts(py, Op::Im);
        }
        let zero = Literal::zero(self.dtype());
        let zeros =
            guarded(|| vsip_core::graph::Node::constant(&self.context(), zero, self.shape()))?;
        Ok(Self::new(zeros).repeating())
    }

    #[setter]
    fn set_imag(slf: &Bound<Self>, value: &Bound<PyAny>) -> PyResult<()> {
        if !slf.get().dtype().is_complex() {
            return Err(PyAttributeError::new_err("a real array has no imaginary part to set"));
        }
        Bound::new(slf.py(), slf.get().imag(slf.py())?)?.set_item(slf.py().Ellipsis(), value)
    }

    /// Compute it now, and return it. For a view, that computes the array that it is a view of.
    fn eval<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Self>> {
        let base = slf.get().base_node();
        detached(slf.py(), || vsip_core::run::evaluate(&[&base])).map(|()| slf.clone())
    }

    /// Its one element, as a Python number.
    fn item(&self, py: Python) -> Object {
        if self.element_count() != 1 {
            return Err(PyValueError::new_err(format!(
                "shape {:?} is not one number",
                self.shape()
            )));
        }
        let (node, origin) = (self.current(py)?, vec![0; self.shape().len()]);
        match node.dtype() {
                DType::F16 => detached(py, || node.element::<f16>(&origin))?.to_f64().into_py_any(py),
                DType::C32 => detached(py, || node.element::<Complex<f32>>(&origin))?.into_py_any(py),
                DType::C64 => detached(py, || node.element::<Complex<f64>>(&origin))?.into_py_any(py),
                dtype => match_class!(ordered, dtype, T => detached(py, || node.element::<T>(&origin))?.into_py_any(py))
                    .expect("the rest are ordered"),
            }
    }
}
