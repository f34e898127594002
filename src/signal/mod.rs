//! Signal processing.

mod fir;

pub use fir::Fir;
