//! Checks a device, or your own array function, against plain scalar code. Needs the `conformance`
//! feature.
//!
//! - [`strategy`] draws elements, arrays and whole [`Graph`]s for proptest, special values included.
//! - [`mod@reference`] says what each operation must give. The backends share no code with it.
//! - [`check_graph`] runs a graph node by node against the reference, then fused against unfused.
//! - [`check_step`] runs one as the step of a recurrence, against the same graph in a loop.
//! - [`check_refusals`] runs one on a [`Scarce`] device, once for each allocation that can fail.
//! - [`check_gradient`] holds its gradient to finite differences.
//! - [`check_function`] does the like for a function of yours: see `examples/own_function.rs`.

mod check;
mod expected;
mod generate;
mod gradients;
mod graph;
mod model;
mod order;
pub mod reference;
mod scarce;
mod signals;
mod steps;
pub mod strategy;

pub use check::{check_function, check_graph, check_refusals, compile_graph, runner};
pub use expected::Expected;
pub use gradients::{check_gradient, compile_gradient};
pub use graph::Graph;
pub use proptest;
pub use scarce::Scarce;
pub use steps::{check_elementwise_step, check_step, compile_step};

use crate::{Device, Result};

/// The CPU, and the default device if that is another. If `VSIP_DEVICE` names one that is missing, that
/// is an error, so a run meant for the GPU cannot pass without it.
pub fn devices() -> Result<Vec<Device>> {
    let mut devices = vec![Device::cpu(), Device::try_default()?];
    devices.dedup();
    Ok(devices)
}

/// A device that compiles its kernels for a CUDA architecture (75 for `sm_75`) and runs none, so every
/// result is zeros. It needs NVRTC but no GPU.
pub fn compile_only_device(architecture: u32) -> Result<Device> {
    let backend = std::sync::Arc::new(vsip_gpu::CompileOnly::new(architecture)?);
    Ok(Device { context: vsip_core::Context::new(backend, true) })
}
