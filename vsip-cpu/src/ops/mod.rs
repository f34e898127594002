//! The SIMD loop of each arithmetic step.

mod cast;
mod chain;
mod check;
mod divide;
mod elementwise;
mod multiply_add;
mod polar;
#[cfg(feature = "jit")]
mod scalar;
mod table;

pub use cast::{cast, fill};
pub use chain::{Chain, Link, MAX_LINKS, Operation};
pub use check::Check;
pub use elementwise::{Body, Operands, Uniformity};
pub use multiply_add::MultiplyAdd;
pub use polar::Polar;
#[cfg(feature = "jit")]
pub use scalar::{scalar_function, sin_cos_function};
pub use table::apply;
