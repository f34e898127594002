//! Filter design, which runs at once, on the host, in `f64`.

mod fir;
mod iir;
mod transfer_function;

pub use fir::{
    firls, firwin, firwin2, kaiserord, minimum_phase, remez, root_raised_cosine, savgol_coeffs,
};
pub use iir::{butterworth, iircomb, iirfilter, iirnotch, iirpeak};
pub use transfer_function::{AnalogTransferFunction, TransferFunction, roots};
use vsip_core::operations::signal::real_node;
pub use vsip_core::operations::signal::{
    BesselNorm, CombKind, FirBand, FirKind, IirFamily, Magnitude, Specification, Zpk,
};

use crate::{Device, Float, Matrix, Result, Vector};

pub(super) fn vector<T: Float>(values: &[f64]) -> Result<Vector<T>> {
    real_node(&Device::default().context, T::DTYPE, &[values.len()], values).map(Vector::wrap)
}

pub(super) fn matrix<T: Float>(values: &[f64], columns: usize) -> Result<Matrix<T>> {
    let shape = [values.len() / columns, columns];
    real_node(&Device::default().context, T::DTYPE, &shape, values).map(Matrix::wrap)
}
