//! The analytic signal.

use vsip_core::operations::signal;

use crate::{Array, ComplexPart, HasAxes, Promote, Result};

/// The analytic signal along the last axis, as SciPy's `hilbert`: its real part is `signal`, and its imaginary
/// part is the Hilbert transform. It is one kernel.
///
/// ```
/// # use vsip::prelude::*;
/// let carrier = Vector::ramp(0.0_f64, std::f64::consts::TAU / 8.0, 64).cos();
/// let envelope = vsip::signal::hilbert(&(3.0 * carrier))?.norm();
/// approx::assert_relative_eq!(envelope, Vector::full(64, 3.0), epsilon = 1e-12);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn hilbert<F, D>(signal: &Array<F, D>) -> Result<Array<F::Complex, D>>
where
    F: ComplexPart<Complex: Promote<F, Output = F::Complex>>,
    D: HasAxes,
{
    signal::hilbert(&signal.node).map(Array::wrap)
}
