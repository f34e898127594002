//! Shares memory with other libraries by DLPack.

mod abi;
mod export;
mod import;

use std::any::Any;

use pyo3::prelude::*;
use vsip_core::Context;
use vsip_gpu::Gpu;

pub use import::Lender;

use crate::array::Array;
use export::{to_dlpack, to_host};
use import::from_dlpack;

crate::exports!(from_dlpack, to_dlpack, to_host, dlpack_device);

pub fn gpu(context: &Context) -> Option<&Gpu> {
    (&*context.main().backend as &dyn Any).downcast_ref()
}

fn device_of(context: &Context) -> (i32, i32) {
    gpu(context).map_or((abi::CPU, 0), |gpu| (abi::CUDA, gpu.ordinal() as i32))
}

#[pyfunction]
fn dlpack_device(array: &Array) -> (i32, i32) {
    device_of(&array.context())
}
