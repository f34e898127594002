//! The streaming IIR filter.

use std::fmt;

use vsip_core::operations::Cascade;
use vsip_core::operations::signal::cascade;

use crate::{Array, ComplexPart, HasAxes, Matrix, Result, Sample, or_panic};

/// A recursive filter of second-order sections, which carries its state from block to block, as SciPy's
/// `sosfilt` does with `zi`.
///
/// It runs along the last axis, and every other axis is channels. One long signal is shared among all
/// the threads. The coefficients, the state and the arithmetic are `f64` whatever the samples are, so a
/// narrow filter is as accurate on `f32` samples as their own rounding allows. A NaN or an infinity
/// spoils its channel from there on, until a [`reset`](Self::reset).
///
/// The expressions before and after it are fused into its kernel. Results may be read late, out of
/// order or never, but the state depends on every sample, so a block that is still pending is filtered
/// when the next is given. A clone carries on from the same state.
///
/// ```
/// # use vsip::prelude::*;
/// // y[n] = x[n] + y[n - 1] / 2
/// let mut decay = vsip::signal::Iir::new(&Matrix::from([[1.0, 0.0, 0.0, 1.0, -0.5, 0.0]]))?;
/// assert_eq!(decay.apply(&Vector::from([8.0_f32, 0.0])).to_vec()?, [8.0, 4.0]);
/// assert_eq!(decay.apply(&Vector::from([0.0_f32, 1.0])).to_vec()?, [2.0, 2.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Iir {
    cascade: Cascade,
    sections: Matrix<f64>,
}

impl Iir {
    /// A filter at rest, on the device of `sections`: 1 to 1,024 rows of `b0, b1, b2, a0, a1, a2`, such as
    /// [`butterworth`](super::butterworth) gives. A pole outside the unit circle is an error.
    pub fn new<F: ComplexPart>(sections: &Matrix<F>) -> Result<Self> {
        let (cascade, sections) = cascade(&sections.node)?;
        Ok(Self { cascade, sections: Array::wrap(sections) })
    }

    /// Filters the next block, of any length. Its channels and type must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<S: Sample, D: HasAxes>(&mut self, block: &Array<S, D>) -> Array<S, D> {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<S: Sample, D: HasAxes>(&mut self, block: &Array<S, D>) -> Result<Array<S, D>> {
        self.cascade.apply(&block.node).map(Array::wrap)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.cascade.reset();
    }

    /// A view of the sections as they were given, which cannot be written.
    pub fn sections(&self) -> Matrix<f64> {
        self.sections.clone().viewing(&self.sections)
    }
}

impl fmt::Debug for Iir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iir").field("sections", &self.sections).finish_non_exhaustive()
    }
}
