//! Takes a mean or a straight line out of a signal.

use vsip_core::operations::signal;

use super::Trend;
use crate::{Array, Axis, HasAxes, Result, Sample};

/// `signal` less its mean, or its least-squares line, along `axis`.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Trend, detrend};
/// let rest = detrend(&Vector::from([11.0_f64, 10.0, 15.0]), Axis(0), Trend::Linear)?;
/// approx::assert_abs_diff_eq!(rest, Vector::from([1.0, -2.0, 1.0]), epsilon = 1e-12);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn detrend<T: Sample, D: HasAxes>(
    signal: &Array<T, D>,
    axis: Axis,
    trend: Trend,
) -> Result<Array<T, D>> {
    signal::detrend(&signal.node, axis.0, trend).map(Array::wrap)
}
