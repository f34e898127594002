//! Lends an array's memory to another library.

use std::ffi::c_void;
use std::ptr::NonNull;

use pyo3::exceptions::{PyBufferError, PyValueError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use vsip_core::Result;
use vsip_core::graph::Node;
use vsip_core::layout::Layout;

use super::abi::{self, DataType, Legacy, Managed, Tensor, Versioned};
use super::{device_of, gpu};
use crate::array::{Array, Lent};
use crate::call::{detached, settled};
use crate::device::cpu;

/// CUDA's handle for the legacy default stream, which is DLPack's number for it too.
const LEGACY_STREAM: isize = 1;
/// The consumer sees to the order itself.
const NO_STREAM: isize = -1;

/// Memory that a consumer has, until this is dropped.
struct Loan {
    node: Node,
    address: usize,
    stream: isize,
    shape: Vec<i64>,
    strides: Vec<i64>,
    _lent: Option<Lent>,
}

impl Loan {
    /// Evaluates `node`, which is in a device's main context, and makes `stream` wait for that.
    fn new(node: &Node, stream: isize, lent: Option<Lent>) -> Result<Self> {
        let node = node.alias()?;
        let address = node.lend(Ok)?;
        if let Some(gpu) = gpu(node.context()).filter(|_| stream != NO_STREAM) {
            // SAFETY: ours is alive, and the consumer vouches for the other.
            unsafe { gpu.order(gpu.stream_for_events()?, stream as *mut c_void) }?;
        }
        let shape = node.shape().iter().map(|&len| len as i64).collect();
        let strides =
            Layout::dense(node.shape()).strides().iter().map(|&stride| stride as i64).collect();
        Ok(Self { node, address, stream, shape, strides, _lent: lent })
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

/// `Array.__dlpack__`. A view whose elements are not consecutive is copied, and memory that came from another library
/// is marked as read-only.
#[pyfunction]
pub fn to_dlpack<'py>(
    py: Python<'py>,
    array: &Array,
    stream: Option<isize>,
    is_versioned: bool,
    device: Option<(i32, i32)>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, PyCapsule>> {
    let own = array.context().main().clone();
    let context = match device.filter(|&device| device != device_of(&own)) {
        None => own.clone(),
        Some((abi::CPU, 0)) => cpu(),
        Some(device) => {
            let name = &own.properties.name;
            return Err(PyBufferError::new_err(format!(
                "an array on {name} cannot go to DLPack's device {device:?}"
            )));
        }
    };
    let stream = match stream {
        None | Some(0) => LEGACY_STREAM,
        Some(stream @ NO_STREAM..) => stream,
        Some(stream) => return Err(PyValueError::new_err(format!("{stream} is not a stream"))),
    };
    let is_dense = array.place().is_contiguous() || array.shape().contains(&0);
    let is_shared = is_dense && context == own && copy != Some(true);
    if !is_shared && copy == Some(false) {
        return Err(PyBufferError::new_err(
            "a view with gaps, or an array on another device, needs a copy",
        ));
    }
    let (loan, flags) = if is_shared && array.is_lendable() {
        (
            detached(py, || {
                array.lend().and_then(|(node, lent)| Loan::new(&node, stream, Some(lent)))
            })?,
            0,
        )
    } else {
        let node = array.current(py)?.transfer(&context);
        let loan = detached(py, || {
            Loan::new(&if is_shared { node } else { settled(node)? }, stream, None)
        })?;
        (loan, if is_shared { abi::READ_ONLY } else { abi::IS_COPIED })
    };
    match is_versioned {
        true => loan.into_capsule::<Versioned>(py, flags),
        false => loan.into_capsule::<Legacy>(py, flags),
    }
}

/// The elements on the host, as a read-only tensor. A later write to the array goes to other memory.
#[pyfunction]
pub fn to_host<'py>(py: Python<'py>, array: &Array) -> PyResult<Bound<'py, PyCapsule>> {
    let node = array.current(py)?;
    detached(py, || Loan::new(&node.transfer(&cpu()), NO_STREAM, None))?
        .into_capsule::<Versioned>(py, abi::READ_ONLY)
}
