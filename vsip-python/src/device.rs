//! Devices, as an argument and as a class.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use pyo3::prelude::*;
use vsip::bridge;
use vsip_core::Context;

use crate::call::detached;

crate::exports!(default_device, set_default_device, devices, add_pip_root, survey; Device);

/// The CPU or one GPU. `Device(name)` opens "cpu", "cuda", "cuda:N" or "auto", and the same names serve wherever a
/// device is asked for.
#[pyclass(frozen, eq, hash, module = "vsip")]
#[derive(Clone, PartialEq)]
pub struct Device(vsip::Device);

impl Device {
    pub fn of(context: &Context) -> Self {
        Self(bridge::device(context.clone()))
    }
}

impl Hash for Device {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name().hash(state);
    }
}

#[pymethods]
impl Device {
    #[new]
    fn new(name: Place) -> Self {
        Self::of(&name.0)
    }

    /// "cpu" or "cuda:N".
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// Wait for the work that has been started on it. Pending arrays stay pending.
    fn synchronize(&self, py: Python) -> PyResult<()> {
        detached(py, || self.0.synchronize())
    }

    /// What it has done so far, and the memory that it holds.
    fn stats(&self) -> BTreeMap<&'static str, u64> {
        let stats = self.0.stats();
        BTreeMap::from([
            ("launches", stats.launches),
            ("transfers", stats.transfers),
            ("plans", stats.plans),
            ("compiles", stats.compiles),
            ("bytes_in_use", stats.bytes_in_use as u64),
            ("peak_bytes", stats.peak_bytes as u64),
            ("idle_bytes", stats.idle_bytes as u64),
        ])
    }

    /// Limit the bytes that it holds, or with None lift the limit. Past it, an evaluation raises MemoryError.
    fn set_memory_limit(&self, bytes: Option<usize>) {
        self.0.set_memory_limit(bytes);
    }

    /// Give its idle memory back to the system, and empty its caches.
    fn release_idle_memory(&self, py: Python) -> PyResult<()> {
        detached(py, || {
            self.0.release_idle_memory();
            Ok(())
        })
    }

    fn __str__(&self) -> &str {
        self.0.name()
    }

    fn __repr__(&self) -> String {
        format!("Device('{}')", self.0.name())
    }
}

/// An argument that is a [`Device`], the name of one, or `None` for the default.
pub struct Place(pub Context);

impl FromPyObject<'_, '_> for Place {
    type Error = PyErr;

    fn extract(object: Borrowed<PyAny>) -> PyResult<Self> {
        let device = match object.cast::<Device>() {
            Ok(device) => device.get().0.clone(),
            Err(_) if object.is_none() => vsip::Device::default(),
            Err(_) => {
                let name: String = object.extract()?;
                detached(object.py(), || vsip::Device::named(&name))?
            }
        };
        Ok(Self(bridge::context(&device).clone()))
    }
}

/// Where designs are computed.
pub fn cpu() -> Context {
    bridge::context(&vsip::Device::cpu()).clone()
}

/// Where new arrays go.
#[pyfunction]
pub fn default_device() -> Device {
    Device(vsip::Device::default())
}

/// Make new arrays go to `device` on all threads, in place of the one that VSIP_DEVICE names.
#[pyfunction]
fn set_default_device(device: Place) {
    bridge::device(device.0).make_default();
}

/// The CPU, and each GPU that can be opened.
#[pyfunction]
fn devices(py: Python) -> PyResult<Vec<Device>> {
    detached(py, || {
        let gpus =
            (0..vsip::Device::cuda_count()).filter_map(|ordinal| vsip::Device::cuda(ordinal).ok());
        Ok([vsip::Device::cpu()].into_iter().chain(gpus).map(Device).collect())
    })
}

#[pyfunction]
fn add_pip_root(folder: PathBuf) {
    vsip_gpu::add_pip_root(folder);
}

/// Each part of CUDA, with what was found or else what to install.
#[pyfunction]
fn survey(py: Python) -> PyResult<Vec<(String, String)>> {
    let describe =
        |part: vsip_gpu::Component| (part.name, part.found.unwrap_or_else(|why| why.to_string()));
    detached(py, || Ok(vsip_gpu::survey().into_iter().map(describe).collect()))
}
