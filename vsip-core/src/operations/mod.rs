//! Operations on untyped nodes. Every rule of shape, type and scaling is here, and breaking one is an error.
//!
//! An operation computes nothing itself. It adds nodes, and the policy may then store part of the graph.

mod build;
mod call;
mod channels;
mod correlation;
mod elementwise;
mod filter;
mod fir;
mod forwarding;
mod fourier;
mod gather;
mod iir;
mod image;
mod indexing;
mod layer;
mod leaves;
mod order;
mod overlap_save;
mod reduce;
mod state_powers;
mod write;

pub use call::RoutineInput;
pub use correlation::{Border, Mode};
pub use elementwise::Argument;
pub use filter::Filter;
pub use fir::Method;
pub use iir::Cascade;
pub use layer::LayerWeights;
pub use reduce::Reduction;
