//! The untyped engine of `vsip`. Applications use the `vsip` crate instead.
//!
//! Calls go one way: [`operations`] add nodes to the [`graph`]; [`run`] asks the policy what to store, has the planner
//! turn that into [kernels](kernel) and calls, and hands them to a [`backend`].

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
mod policy;
pub mod primitive;
pub mod routine;
pub mod run;
pub mod staging;
mod sync;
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
