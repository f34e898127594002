//! Operations on untyped nodes, which hold every rule of shape, type and scaling.
//!
//! A front end converts its arguments, calls one function here and wraps the result. It may pass any node: a wrong
//! type or rank is an error.

pub mod arithmetic;
pub mod convolution;
mod expressions;
pub mod features;
pub mod histogram;
pub mod interpolate;
pub mod linalg;
pub mod rearrange;
pub mod searching;
pub mod shapes;
pub mod signal;
pub mod slicing;
pub mod transforms;
pub mod types;
pub mod uneven;
