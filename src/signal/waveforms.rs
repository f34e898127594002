//! Chirps, and square and sawtooth waves.

use num_complex::Complex;
use vsip_core::operations::signal::{self, Sweep};

use crate::{Array, ComplexPart, Dimension, Element, Float, Result, or_panic};

/// A sinusoid whose frequency is swept. Its samples are an expression of their times, and fuse.
///
/// The phase is computed in `f64`. The times limit its accuracy, so for a long chirp give them in `f64`, and
/// `cast` the result.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Chirp, Sweep};
///
/// let times = Vector::ramp(0.0_f64, 1.0 / 48e3, 48_000);
/// let sweep = Chirp::new(Sweep::Logarithmic, 20.0, 20e3, 1.0)?.at(&times).cast::<f32>();
/// assert_eq!(sweep.get(0)?, 1.0);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Chirp(signal::Chirp);

debug_as_inner!(Chirp);

impl Chirp {
    /// From the frequency `start` at time 0 to `end` at time `duration`. The sweep goes on beyond those times.
    pub fn new(sweep: Sweep, start: f64, end: f64, duration: f64) -> Result<Self> {
        signal::Chirp::new(sweep, start, end, duration).map(Self)
    }

    /// The same, with a phase of `radians` at time 0.
    pub fn with_phase(self, radians: f64) -> Result<Self> {
        self.0.with_phase(radians).map(Self)
    }

    /// The cosine of the phase at `times`.
    pub fn at<F: ComplexPart, D: Dimension>(&self, times: &Array<F, D>) -> Array<F, D> {
        Array::wrap(or_panic(self.0.at(&times.node)))
    }

    /// `exp(j · phase)` at `times`.
    pub fn complex_at<F: ComplexPart, D: Dimension>(
        &self,
        times: &Array<F, D>,
    ) -> Array<Complex<F>, D>
    where
        Complex<F>: Element,
    {
        Array::wrap(or_panic(self.0.complex_at(&times.node)))
    }
}

/// A square wave: 1 for the first `duty` of each period of 2π in the `phases`, and -1 for the rest. It is not
/// band-limited.
///
/// ```
/// # use vsip::prelude::*;
/// let phases = Vector::ramp(0.5_f32, 2.0, 4);
/// assert_eq!(vsip::signal::square(&phases, 0.5)?.to_vec()?, [1.0, 1.0, -1.0, 1.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn square<F: Float, D: Dimension>(phases: &Array<F, D>, duty: f64) -> Result<Array<F, D>> {
    signal::square(&phases.node, duty).map(Array::wrap)
}

/// A wave that rises from -1 to 1 over the first `width` of each period of 2π in the `phases`, and falls back over
/// the rest. A width of 1 gives a sawtooth, and 0.5 a triangle. It is not band-limited.
#[doc(alias = "triangle")]
pub fn sawtooth<F: Float, D: Dimension>(phases: &Array<F, D>, width: f64) -> Result<Array<F, D>> {
    signal::sawtooth(&phases.node, width).map(Array::wrap)
}
