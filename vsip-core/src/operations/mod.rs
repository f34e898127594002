//! Operations on untyped nodes, which hold every rule of shape, type and scaling.
//!
//! A front end converts its arguments, calls one function here and wraps the result. It may pass any node: a wrong
//! type or rank is an error.

mod expressions;
pub mod linalg;
pub mod types;
