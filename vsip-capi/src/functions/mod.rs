//! The functions, each declared once for all its types and ranks. A family's doc comment goes into the header.

mod arrange;
pub mod elementwise;
mod linalg;
pub mod random;
mod scalar;
pub mod signal;
mod support;
