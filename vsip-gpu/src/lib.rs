//! The CUDA backend of `vsip`. It builds without a CUDA toolkit. It loads the driver and NVRTC when
//! a [`Gpu`] is opened, and each other library when it is first needed.
//!
//! A kernel goes through these steps:
//!
//! 1. `primitive` picks a skeleton (a kernel template) from `vsip-kernels`, and sizes its grid.
//! 2. `kernel_key` collects everything that affects the code, and `parameters` packs the rest.
//! 3. `engine` looks the key up. On a miss `source` generates the CUDA, which is found in
//!    `disk_cache` or compiled.
//! 4. `cuda` loads and launches it.

mod compile_only;
mod cuda;
mod custom;
mod disk_cache;
mod engine;
mod gpu;
mod interop;
mod kernel_key;
mod launch_plan;
mod linalg;
mod parameters;
mod primitive;
mod source;
mod survey;

pub use compile_only::CompileOnly;
pub use cuda::fork::{check_unforked, note_fork};
pub use cuda::search::add_pip_root;
pub use cudarc;
pub use disk_cache::default_cache_dir;
pub use gpu::Gpu;
pub use survey::{Component, gpu_count, survey};
