//! Operations on untyped nodes. Every rule of shape, type and scaling is here, and breaking one is an error.
//!
//! An operation computes nothing itself. It adds nodes, and the policy may then store part of the graph.

pub mod arithmetic;
mod build;
mod call;
mod channels;
pub mod convolution;
mod elementwise;
mod expressions;
pub mod features;
mod fft_algorithms;
mod filter;
mod fir;
mod forwarding;
mod gather;
pub mod histogram;
mod iir;
mod image;
mod indexing;
pub mod interpolate;
mod layer;
mod leaves;
pub mod linalg;
mod order;
mod overlap_save;
mod placement;
mod rank;
pub mod rearrange;
pub mod recurrence;
mod reduce;
pub mod searching;
pub mod shapes;
pub mod signal;
pub mod slicing;
mod sliding;
mod state_powers;
pub mod transforms;
pub mod types;
pub mod uneven;
mod windows;
mod write;

pub use call::RoutineInput;
pub use convolution::{Border, Mode};
pub use elementwise::Argument;
pub use filter::Filter;
pub use fir::Method;
pub use iir::Cascade;
pub use layer::LayerWeights;
pub use reduce::Reduction;
