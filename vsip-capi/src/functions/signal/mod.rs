//! Transforms, filters and the other signal-processing functions. The C++ interface shares their objects.

pub mod convolution;
pub mod convolution_2d;
pub mod correlation;
pub mod fir;
pub mod fourier;
pub mod histogram;
pub mod iir;
pub mod kernel;
mod recurrence;
pub mod transform;
pub mod windows;
