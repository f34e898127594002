//! The streaming IIR filter.

use std::fmt;

use vsip_core::operations::Cascade;
use vsip_core::operations::signal::cascade;

use super::Extension;
use crate::{
    Array, Axis, ComplexPart, Dimension, HasAxes, IxDyn, Matrix, Result, Sample, or_panic,
};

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

    /// The two delays of each section, as `[channels.., sections, 2]`. It is SciPy's `zf`, with the channels first.
    /// `S` is complex if the samples are, and only `f64` parts keep every bit.
    pub fn state<S: Sample>(&self) -> Result<Array<S, IxDyn>> {
        self.cascade.state()?.try_cast(S::DTYPE).map(Array::wrap)
    }

    /// Replaces the [`state`](Self::state), as SciPy's `zi` does. The axes before one channel's broadcast to the channels of the next
    /// block, which may be other than before.
    pub fn set_state<S: Sample, D: HasAxes>(&mut self, state: &Array<S, D>) -> Result<()> {
        self.cascade.set_state(&state.node)
    }

    /// Sets the state as if each channel had always been at its `level`, so that a signal which starts there has no
    /// transient. That is SciPy's `sosfilt_zi` times the level. A pole at 1 is an error.
    pub fn set_steady_state<S: Sample, D: Dimension>(&mut self, level: &Array<S, D>) -> Result<()> {
        self.cascade.set_steady_state(&level.node)
    }

    /// Filters a whole signal forwards and backwards along `axis`, as SciPy's `sosfiltfilt` does, so that the gain is
    /// squared and nothing is delayed. The ends get an [odd extension](Extension::Odd) of three times the order plus 3,
    /// and each pass starts in a steady state. The filter's own state plays no part.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::signal::{Band, Iir, butterworth};
    /// let low = Iir::new(&butterworth::<f64>(4, Band::LowPass(0.2), 1.0)?)?;
    /// let slow = Vector::ramp(0.0_f32, 0.05, 200).sin();
    /// assert!((low.filtfilt(&slow, Axis(0))? - &slow).abs().max().get()? < 1e-2);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn filtfilt<S: Sample, D: HasAxes>(
        &self,
        signal: &Array<S, D>,
        axis: Axis,
    ) -> Result<Array<S, D>> {
        self.cascade.filtfilt(&signal.node, axis.0, None).map(Array::wrap)
    }

    /// [`filtfilt`](Self::filtfilt), with an `extension` of your own. It must be shorter than the signal.
    pub fn filtfilt_with<S: Sample, D: HasAxes>(
        &self,
        signal: &Array<S, D>,
        axis: Axis,
        extension: Extension,
    ) -> Result<Array<S, D>> {
        self.cascade.filtfilt(&signal.node, axis.0, Some(extension)).map(Array::wrap)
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
