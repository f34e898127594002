//! The periodogram of uneven samples.

use std::fmt;

use vsip_core::operations::signal;

use crate::{Array, ComplexPart, HasAxes, Result, Vector};

/// The Lomb-Scargle periodogram, which fits a sinusoid of each frequency to samples at any times.
///
/// The samples are along the last axis, and the results have the frequencies there. Its arithmetic is in `f64`, and it
/// takes time in proportion to the samples times the frequencies.
///
/// ```
/// # use vsip::prelude::*;
/// let times = Vector::ramp(0.0_f64, 1.0, 100).sqrt();
/// let fits = vsip::signal::LombScargle::new(&times, &Vector::ramp(1.0_f64, 1.0, 9))?;
/// let shares = fits.with_floating_mean().normalized(&((&times * 4.0).sin() + 7.0))?;
/// assert!((shares.get(3)? - 1.0).abs() < 1e-12);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct LombScargle(signal::LombScargle);

impl LombScargle {
    /// The `frequencies` are angular, as in SciPy: radians for each unit of the `times`.
    pub fn new<F: ComplexPart>(times: &Vector<F>, frequencies: &Vector<F>) -> Result<Self> {
        signal::LombScargle::new(&times.node, &frequencies.node).map(Self)
    }

    /// The same with a weight for each sample, such as the reciprocal of its variance. It reads them.
    pub fn with_weights<F: ComplexPart>(self, weights: &Vector<F>) -> Result<Self> {
        self.0.with_weights(&weights.node).map(Self)
    }

    /// The same with an offset in each fit. Without one the samples should have a mean of 0.
    #[must_use]
    pub fn with_floating_mean(self) -> Self {
        Self(self.0.with_floating_mean())
    }

    /// The power at each frequency, which is about `A² n / 4` for `n` samples of a sinusoid of amplitude `A`.
    pub fn power<F: ComplexPart, D: HasAxes>(&self, samples: &Array<F, D>) -> Result<Array<F, D>> {
        self.0.power(&samples.node).map(Array::wrap)
    }

    /// The share of the samples' mean square, or with a floating mean of their variance, that each fit explains.
    pub fn normalized<F: ComplexPart, D: HasAxes>(
        &self,
        samples: &Array<F, D>,
    ) -> Result<Array<F, D>> {
        self.0.normalized(&samples.node).map(Array::wrap)
    }

    /// `a + jb` for each fit `a cos(ωt) + b sin(ωt)`.
    pub fn amplitudes<F: ComplexPart, D: HasAxes>(
        &self,
        samples: &Array<F, D>,
    ) -> Result<Array<F::Complex, D>> {
        self.0.amplitudes(&samples.node).map(Array::wrap)
    }
}

impl fmt::Debug for LombScargle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LombScargle").finish_non_exhaustive()
    }
}
