//! Lends an array's memory to another library.

use std::ffi::c_void;
use std::ptr::NonNull;

use pyo3::exceptions::{PyBufferError, PyValueError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use vsip_core::graph::Node;
use vsip_core::layout::Layout;
use vsip_core::{Context, Result};

use super::abi::{self, DataType, Legacy, Managed, Tensor, Versioned};
use super::{device_of, gpu};
use crate::array::Array;
use crate::call::detached;
use crate::device::cpu;

/// CUDA's handle for the legacy default stream, which is DLPack's number for it too.
const LEGACY_STREAM: isize = 1;
/// The consumer sees to the order itself.
const NO_STREAM: isize = -1;

/// Elements that stay as they are until this is dropped. A write to their array goes to a copy.
struct Loan {
    node: Node,
    address: usize,
    stream: isize,
    shape: Vec<i64>,
    strides: Vec<i64>,
}

impl Loan {
    fn new(node: &Node, context: &Context, stream: isize, is_copy: bool) -> Result<Self> {
        let mut node = node.transfer(context.main());
        if is_copy {
            node.lend_mut(|_| Ok(()))?;
        }
        let node = node.alias()?;
        let address = node.lend(Ok)?;
        if let Some(gpu) = gpu(context).filter(|_| stream != NO_STREAM) {
            // SAFETY: ours is alive, and the consumer vouches for the other.
            unsafe { gpu.order(gpu.stream_for_events()?, stream as *mut c_void) }?;
        }
        let shape = node.shape().iter().map(|&len| len as i64).collect();
        let strides =
            Layout::dense(node.shape()).strides().iter().map(|&stride| stride as i64).collect();
        Ok(Self { node, address, stream, shape, strides })
    }

    fn into_capsule<M: Managed>(self, py: Python, flags: u64) -> PyResult<Bound<PyCapsule>> {
        let tensor = Tensor {
            data: self.address as *mut c_void,
            device: device_of(self.node.context()).into(),
            ndim: self.shape.len() as i32,
            dtype: DataType::of(self.node.dtype()),
            shape: self.shape.as_ptr(),
            strides: self.strides.as_ptr(),
            byte_offset: 0,
        };
        let export = Box::new(Export { managed: M::new(tensor, flags, delete::<M>), _loan: self });
        let pointer = NonNull::from(Box::leak(export)).cast();
        // SAFETY: the pointer is valid until the deleter runs, which either the destructor or a consumer calls.
        unsafe {
            PyCapsule::new_with_pointer_and_destructor(
                py,
                pointer,
                M::NAME,
                Some(delete_unused::<M>),
            )
        }
    }
}

/// The pool may reuse the memory at once, while the consumer's kernels are still reading it.
impl Drop for Loan {
    fn drop(&mut self) {
        let Some(gpu) = gpu(self.node.context()) else { return };
        // A failure is the context's, and the next call reports it.
        let _ = match self.stream {
            // SAFETY: both streams last as long as the context. Any other may have been destroyed by now.
            LEGACY_STREAM => gpu
                .stream_for_events()
                .and_then(|ours| unsafe { gpu.order(LEGACY_STREAM as _, ours) }),
            _ => gpu.synchronize_context(),
        };
    }
}

#[repr(C)]
struct Export<M> {
    managed: M,
    _loan: Loan,
}

unsafe extern "C" fn delete<M>(managed: *mut M) {
    // SAFETY: it is the first field of a leaked box, and a deleter is called once.
    drop(unsafe { Box::from_raw(managed.cast::<Export<M>>()) });
}

unsafe extern "C" fn delete_unused<M: Managed>(capsule: *mut ffi::PyObject) {
    // SAFETY: a consumer renames the capsule as it takes the tensor. Otherwise that is still ours.
    unsafe {
        if ffi::PyCapsule_IsValid(capsule, M::NAME.as_ptr()) == 1 {
            delete::<M>(ffi::PyCapsule_GetPointer(capsule, M::NAME.as_ptr()).cast());
        }
    }
}

/// `Array.__dlpack__`. Unless a copy is asked for, the tensor is marked as read-only.
#[pyfunction]
pub fn to_dlpack<'py>(
    py: Python<'py>,
    array: &Array,
    stream: Option<isize>,
    is_versioned: bool,
    device: Option<(i32, i32)>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, PyCapsule>> {
    let own = array.context();
    let context = match device {
        Some(device) if device == device_of(&own) => own,
        None => own,
        Some((abi::CPU, 0)) if copy != Some(false) => cpu(),
        Some(device) => {
            let name = &own.main().properties.name;
            return Err(PyBufferError::new_err(format!(
                "an array on {name} cannot be shared with device {device:?}"
            )));
        }
    };
    let stream = match stream {
        Some(stream) if stream < NO_STREAM => {
            return Err(PyValueError::new_err(format!("{stream} is not a stream")));
        }
        None | Some(0) => LEGACY_STREAM,
        Some(stream) => stream,
    };
    let (node, is_copy) = (array.current(py)?, copy == Some(true));
    let loan = detached(py, || {
        let loan = Loan::new(&node, &context, stream, is_copy)?;
        if array.is_loan() {
            node.context().backend.synchronize()?;
        }
        Ok(loan)
    })?;
    let flags = if is_copy { abi::IS_COPIED } else { abi::READ_ONLY };
    if is_versioned {
        loan.into_capsule::<Versioned>(py, flags)
    } else {
        loan.into_capsule::<Legacy>(py, flags)
    }
}
