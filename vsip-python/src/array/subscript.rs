//! Reads and writes `array[key]`.

use pyo3::exceptions::PyIndexError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyList, PySlice, PyTuple};
use smallvec::SmallVec;
use vsip_core::DType;
use vsip_core::graph::Node;
use vsip_core::operations::standard::{Index, Selection};

use super::Array;
use crate::call::{Call, detached};
use crate::error::guarded;
use crate::operand::{asarray, is_operand};

#[derive(Default)]
struct Key {
    indices: SmallVec<[Index; 4]>,
    /// Whether it has indices that came from the host, which can be checked with no wait for other work.
    has_host_indices: bool,
}

impl Key {
    fn new(key: &Bound<PyAny>, array: &Bound<Array>) -> PyResult<Self> {
        let mut parsed = Self::default();
        match key.cast::<PyTuple>() {
            Ok(items) => items.iter().try_for_each(|item| parsed.push(&item, array))?,
            Err(_) => parsed.push(key, array)?,
        }
        Ok(parsed)
    }

    fn push(&mut self, item: &Bound<PyAny>, array: &Bound<Array>) -> PyResult<()> {
        let py = item.py();
        let index = if item.is_instance_of::<PySlice>() {
            let bound = |name| {
                Some(item.getattr(name)?).filter(|it| !it.is_none()).map(clipped).transpose()
            };
            let [start, stop, step] =
                [intern!(py, "start"), intern!(py, "stop"), intern!(py, "step")].map(bound);
            Index::Slice([start?, stop?, step?])
        } else if item.is_none() {
            Index::NewAxis
        } else if item.is(py.Ellipsis()) {
            Index::Ellipsis
        } else if let Ok(indices) = item.cast::<Array>() {
            let is_integer = indices.get().is_scalar() && indices.get().dtype().is_integer();
            let node = indices.get().value(py)?;
            if is_integer { Index::Scalar(node) } else { Index::Array(node) }
        } else if !item.is_instance_of::<PyBool>()
            && let Ok(index) = clipped(item.clone())
        {
            Index::Integer(index)
        } else if is_operand(item) {
            self.has_host_indices = true;
            let indices = asarray(item, array)?.get().value(py)?;
            let has_no_type = indices.is_empty() && item.is_instance_of::<PyList>();
            Index::Array(if has_no_type { indices.cast(DType::I64) } else { indices })
        } else {
            let kinds = "integers, slices, `...`, None, and arrays of integers or of bools";
            return Err(PyIndexError::new_err(format!("a subscript takes {kinds}, not {item:?}")));
        };
        self.indices.push(index);
        Ok(())
    }

    fn select(&self, py: Python, array: &Array) -> PyResult<Selection> {
        let select = || Selection::new(array.place(), &self.indices);
        let may_evaluate = self.indices.iter().any(|index| matches!(index, Index::Scalar(_)));
        if may_evaluate { detached(py, select) } else { guarded(select) }
    }
}

/// An integer, or the nearest that an `isize` holds.
fn clipped(integer: Bound<PyAny>) -> PyResult<isize> {
    integer.extract().or_else(|error| match integer.is_instance_of::<PyInt>() {
        true => Ok(if integer.lt(0)? { -isize::MAX } else { isize::MAX }),
        false => Err(error),
    })
}

pub fn get(array: &Bound<Array>, key: &Bound<PyAny>) -> PyResult<Array> {
    let (py, key, array) = (array.py(), Key::new(key, array)?, array.get());
    let is_element = |index: &Index| matches!(index, Index::Integer(_));
    match key.select(py, array)?.into_view() {
        // One element is a number, which later writes leave alone.
        Ok(view) if view.layout.shape().is_empty() && key.indices.iter().all(is_element) => {
            array.at(view).value(py).map(Array::result)
        }
        Ok(view) => Ok(array.at(view)),
        Err(selection) => {
            if key.has_host_indices {
                detached(py, || selection.check())?;
            }
            let mut call = Call::new(py);
            let elements = call.read(&array.at(selection.view().clone()))?;
            call.result(|| selection.gather(&elements))
        }
    }
}

pub fn set(array: &Bound<Array>, key: &Bound<PyAny>, value: &Bound<PyAny>) -> PyResult<()> {
    let (py, target) = (array.py(), array.get());
    let selection = Key::new(key, array)?.select(py, target)?;
    // `x[1:] += y` ends by assigning the view to itself.
    let is_same = |value: &Array| value.shares_base(target) && selection.is_view(&value.place());
    if value.cast::<Array>().is_ok_and(|value| is_same(value.get())) {
        return target.write(py, |_| Ok(()));
    }
    let mut call = Call::new(py);
    let (value, context, dtype) = (call.operand(value, array)?, target.context(), target.dtype());
    let value: Node = call.node(|| value.into_node(&context, dtype))?;
    target.write(py, |base| selection.write(base, value))
}
