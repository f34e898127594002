//! The Savitzky-Golay filter.

use vsip_core::operations::signal;

use crate::{Array, Axis, HasAxes, Pad, Result, Sample};

/// Smooths or differentiates by fitting a polynomial to the samples round each one, as SciPy's `savgol_filter`.
///
/// ```
/// # use vsip::prelude::*;
/// let times = Vector::ramp(0.0_f64, 0.5, 20);
/// let slope = vsip::signal::SavgolFilter::derivative(7, 2, 1, 0.5)?;
/// approx::assert_abs_diff_eq!(slope.apply(&times.square(), Axis(0))?, &times * 2.0, epsilon = 1e-11);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct SavgolFilter(signal::SavgolFilter);

debug_as_inner!(SavgolFilter);

impl SavgolFilter {
    /// Fits a polynomial of `degree` to `len` samples. With an even `len`, the outputs are half a sample ahead.
    pub fn new(len: usize, degree: usize) -> Result<Self> {
        Self::derivative(len, degree, 0, 1.0)
    }

    /// Like [`new`](Self::new), but gives the fit's derivative of some `order`, for samples that are `spacing` apart.
    pub fn derivative(len: usize, degree: usize, order: usize, spacing: f64) -> Result<Self> {
        signal::SavgolFilter::new(len, degree, order, spacing).map(Self)
    }

    /// Filters `axis`. The fits to the first and the last windows give the ends, so it must hold a window.
    pub fn apply<T: Sample, D: HasAxes>(
        &self,
        signal: &Array<T, D>,
        axis: Axis,
    ) -> Result<Array<T, D>> {
        self.0.apply(&signal.node, axis.0, None).map(Array::wrap)
    }

    /// Filters `axis`, with something `beyond` its ends.
    pub fn apply_padded<T: Sample, D: HasAxes>(
        &self,
        signal: &Array<T, D>,
        axis: Axis,
        beyond: Pad<T>,
    ) -> Result<Array<T, D>> {
        self.0.apply(&signal.node, axis.0, Some(beyond.into_parts())).map(Array::wrap)
    }
}
