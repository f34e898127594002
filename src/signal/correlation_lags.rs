//! The lags of a correlation's outputs.

use vsip_core::operations::convolution;

use crate::{Device, Mode, Result, Vector};

/// For each output of [`correlate`](crate::Array::correlate) on `len` samples, the sample that the template starts at.
///
/// ```
/// # use vsip::prelude::*;
/// let (x, template) = (Vector::from([0.0_f32, 0.0, 1.0, 2.0, 0.0]), Vector::from([1.0_f32, 2.0]));
/// let lags = vsip::signal::correlation_lags(x.len(), template.len(), Mode::Full)?;
/// assert_eq!(lags.get(x.correlate(&template, Mode::Full).argmax().get()?)?, 2);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn correlation_lags(len: usize, template_len: usize, mode: Mode) -> Result<Vector<i64>> {
    convolution::correlation_lags(&Device::default().context, len, template_len, mode)
        .map(Vector::wrap)
}
