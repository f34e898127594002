//! The CUDA libraries, found and loaded at run time.

pub mod device;
pub mod nvrtc;
mod search;
pub mod stream;
