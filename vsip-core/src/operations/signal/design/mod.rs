//! Filter design, on the host in `f64`.

mod bessel;
mod elliptic;
mod firwin;
mod iir;
mod prototype;
mod savitzky_golay;
mod solve;

pub use firwin::firwin;
pub use iir::{butterworth, iirfilter};
pub use prototype::{BesselNorm, IirFamily};
pub use savitzky_golay::savitzky_golay;
