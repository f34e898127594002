//! Element types, which in Python are NumPy's.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;
use vsip_core::DType;

/// An argument that `numpy.dtype` takes.
#[derive(Clone, Copy)]
pub struct Type(pub DType);

fn constructor(py: Python<'_>) -> PyResult<&Bound<'_, PyType>> {
    static CONSTRUCTOR: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    CONSTRUCTOR.import(py, "numpy", "dtype")
}

/// NumPy's object for each of [`DType::ALL`].
fn objects(py: Python<'_>) -> PyResult<&[Py<PyAny>]> {
    static OBJECTS: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();
    let object = |dtype: &DType| Ok(constructor(py)?.call1((dtype.numpy_name(),))?.unbind());
    OBJECTS.get_or_try_init(py, || DType::ALL.iter().map(object).collect()).map(Vec::as_slice)
}

pub fn to_numpy(py: Python, dtype: DType) -> PyResult<Py<PyAny>> {
    Ok(objects(py)?[dtype as usize].clone_ref(py))
}

impl FromPyObject<'_, '_> for Type {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let (given, known) = (constructor(object.py())?.call1((object,))?, objects(object.py())?);
        // One type may have two objects, as `long` and `long long` do.
        let same = known.iter().position(|dtype| given.is(dtype));
        match same.or_else(|| known.iter().position(|dtype| given.eq(dtype).unwrap_or(false))) {
            Some(index) => Ok(Self(DType::ALL[index])),
            None => Err(PyTypeError::new_err(format!("vsip's arrays cannot hold {given}"))),
        }
    }
}
