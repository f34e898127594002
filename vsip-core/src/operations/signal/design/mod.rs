//! Filter design, on the host in `f64`. A function with a `cpu` context runs its transforms there, so that every device
//! gets the same values.

mod bessel;
mod comb;
mod elliptic;
mod firls;
mod firwin;
mod host;
mod iir;
mod linear_phase;
mod minimum_phase;
mod prototype;
mod pulse;
mod remez;
mod roots;
mod savitzky_golay;
pub(super) mod slepian;
mod solve;
mod specification;
mod transfer_function;
mod zpk;

pub use comb::{CombKind, iircomb};
pub use firls::firls;
pub use firwin::{firwin, firwin2, kaiserord, windowed_bands};
pub(super) use host::{irfft, sinc};
pub use host::{read_complex, read_real, real_node};
pub use iir::{butterworth, iirfilter, iirnotch, iirpeak};
pub use linear_phase::{FirBand, FirKind};
pub use minimum_phase::{Magnitude, minimum_phase};
pub use prototype::{BesselNorm, IirFamily};
pub use pulse::root_raised_cosine;
pub use remez::remez;
pub use roots::roots;
pub use savitzky_golay::savitzky_golay;
pub use slepian::dpss;
pub use specification::Specification;
pub use transfer_function::TransferFunction;
pub use zpk::Zpk;
