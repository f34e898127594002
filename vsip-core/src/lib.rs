//! The untyped heart of `vsip`: element types, the operation table, the graph, the planner, and
//! the trait that backends implement. Applications use the `vsip` crate instead.

pub mod backend;
pub mod check;
mod context;
pub mod element;
pub mod error;
pub mod graph;
pub mod kernel;
pub mod layout;
pub mod linalg;
mod literal;
pub mod memory;
pub mod op;
pub mod operations;
mod plan;
pub mod port;
pub mod routine;
pub mod run;
mod tables;

pub use context::{Context, Resources};
pub use element::{DType, Element};
pub use error::{Error, ErrorKind, Result};
pub use literal::Literal;
pub use {half::f16, num_complex::Complex};

/// The length of each axis, outermost first.
pub type Shape = smallvec::SmallVec<[usize; 4]>;
/// The step of each axis, in elements.
pub type Strides = smallvec::SmallVec<[isize; 4]>;
