//! Borrows another library's memory.

use pyo3::exceptions::{PyBufferError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict};
use vsip_core::graph::Node;
use vsip_core::layout::{Layout, element_count};
use vsip_core::operations::standard::View;
use vsip_core::{Context, DType, Result, Shape, Strides, fail};

use super::abi::{self, DataType, Legacy, Managed, Tensor, Versioned};
use super::gpu;
use crate::array::Array;
use crate::call::detached;
use crate::device::cpu;
use crate::error::guarded;

/// The array that a loan came from.
pub struct Lender(Py<PyAny>);

impl Lender {
    /// Makes our later work follow what its library has queued so far. Only the exchange itself does that.
    pub fn wait_for_writes(&self, py: Python, context: &Context) -> PyResult<()> {
        if gpu(context).is_some() { capsule_of(self.0.bind(py), context).map(drop) } else { Ok(()) }
    }
}

/// Keeps the memory alive. The capsule is left unconsumed, so that its own destructor frees the tensor. PyO3 puts that
/// off until a thread has the GIL, which the engine must never wait for.
struct Guest {
    context: Context,
    _capsule: Py<PyCapsule>,
}

impl Drop for Guest {
    fn drop(&mut self) {
        // If even waiting fails, the context is lost and nothing runs any more.
        let _ = self.context.backend.synchronize();
    }
}

/// A read-only array on the memory of `source`. Unless that `is_frozen`, each operation on it runs at once.
#[pyfunction]
pub fn from_dlpack(source: &Bound<PyAny>, is_frozen: bool) -> PyResult<Array> {
    let context = match source.call_method0("__dlpack_device__")?.extract::<(i32, usize)>()? {
        (abi::CPU | abi::CUDA_HOST, _) => cpu(),
        (abi::CUDA | abi::CUDA_MANAGED, ordinal) => {
            vsip::bridge::context(&detached(source.py(), || vsip::Device::cuda(ordinal))?).clone()
        }
        (kind, _) => {
            return Err(PyBufferError::new_err(format!(
                "vsip has no device of DLPack's kind {kind}"
            )));
        }
    };
    let capsule = capsule_of(source, &context)?;
    let tensor = tensor_in(&capsule)?;
    let guest = Guest { context: context.clone(), _capsule: capsule.clone().unbind() };
    // SAFETY: a producer vouches for its tensor, for as long as the guest has the capsule.
    let borrowed = guarded(|| Ok(unsafe { borrow(tensor, &context, guest) }))?;
    let (span, layout) = borrowed.map_err(|error| PyBufferError::new_err(error.to_string()))?;
    let lender = (!is_frozen).then(|| Lender(source.clone().unbind()));
    Ok(Array::foreign(span, lender).at(View { layout, part: None }))
}

/// Asks for a tensor that our stream may use.
fn capsule_of<'py>(
    source: &Bound<'py, PyAny>,
    context: &Context,
) -> PyResult<Bound<'py, PyCapsule>> {
    let (py, options) = (source.py(), PyDict::new(source.py()));
    if let Some(gpu) = gpu(context) {
        options.set_item("stream", guarded(|| gpu.stream_for_events())? as usize)?;
    }
    let versioned = options.copy()?;
    versioned.set_item("max_version", (1, 0))?;
    let capsule = match source.call_method("__dlpack__", (), Some(&versioned)) {
        Err(error) if error.is_instance_of::<PyTypeError>(py) => {
            source.call_method("__dlpack__", (), Some(&options))
        }
        outcome => outcome,
    };
    Ok(capsule?.cast_into()?)
}

fn tensor_in<'a>(capsule: &'a Bound<PyCapsule>) -> PyResult<&'a Tensor> {
    if !capsule.is_valid_checked(Some(Versioned::NAME)) {
        // SAFETY: a capsule of this name points to one, which lasts as long as the capsule does.
        return Ok(unsafe {
            &capsule.pointer_checked(Some(Legacy::NAME))?.cast::<Legacy>().as_ref().tensor
        });
    }
    let managed = capsule.pointer_checked(Some(Versioned::NAME))?.cast::<Versioned>();
    // SAFETY: likewise. Every version starts with its number, and the rest is as declared if that is 1.
    unsafe {
        match managed.cast::<u32>().read() {
            1 => Ok(&managed.as_ref().tensor),
            major => {
                Err(PyBufferError::new_err(format!("vsip takes version 1 of DLPack, not {major}")))
            }
        }
    }
}

/// A node for the memory from the first element of `tensor` to its last, and its layout in that.
///
/// # Safety
/// The tensor describes memory on the device of `context`, which `guest` keeps alive.
unsafe fn borrow(tensor: &Tensor, context: &Context, guest: Guest) -> Result<(Node, Layout)> {
    let Some(dtype) = DType::ALL.into_iter().find(|&dtype| DataType::of(dtype) == tensor.dtype)
    else {
        fail!(Type, "vsip's arrays cannot hold DLPack's {:?}", tensor.dtype);
    };
    let list = |first: *const i64| {
        // SAFETY: each list has a number for each axis.
        (0..tensor.ndim as usize).map(move |axis| unsafe { *first.add(axis) } as isize)
    };
    let shape: Shape = list(tensor.shape).map(|len| len as usize).collect();
    if element_count(&shape)? == 0 {
        return Ok((
            Node::constant(context, vsip_core::Literal::zero(dtype), &shape)?,
            Layout::dense(&shape),
        ));
    }
    let strides: Strides = match tensor.strides.is_null() {
        true => Layout::dense(&shape).strides().into(),
        false => list(tensor.strides).collect(),
    };
    let reaches = shape.iter().zip(&strides).map(|(&len, stride)| (len as isize - 1) * stride);
    let before = reaches.clone().filter(|&reach| reach < 0).sum::<isize>().unsigned_abs();
    let len = reaches.map(isize::unsigned_abs).sum::<usize>() + 1;
    let address = tensor.data as usize + tensor.byte_offset as usize - before * dtype.size();
    let alignment = if gpu(context).is_some() { dtype.size() } else { dtype.real().size() };
    if !address.is_multiple_of(alignment) {
        fail!(
            InvalidArgument,
            "memory of {} must be aligned to {alignment} bytes",
            dtype.numpy_name()
        );
    }
    let layout = Layout::within(len, before, &shape, &strides)?;
    // SAFETY: the caller vouches for the memory, and the guest waits for our work. It changes only between calls of
    // ours, each of which has finished with it, or never if the user has said that it is frozen.
    Ok((unsafe { Node::from_address(context, dtype, &[len], address, guest) }?, layout))
}
