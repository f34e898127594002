//! The filter with any numerator and denominator.

use std::fmt;
use std::marker::PhantomData;

use vsip_core::operations::signal;

use super::Extension;
use crate::{
    Array, Axis, Complex, ComplexPart, Dimension, HasAxes, IxDyn, Result, Sample, Vector, or_panic,
};

/// The type of a [`LinearFilter`]'s coefficients. Samples keep their precision whatever it is.
pub trait Coefficient: Sample {
    /// What samples of `S` become: complex, if either is.
    type Filtered<S: Sample>: Sample;
}

impl<F: ComplexPart> Coefficient for F {
    type Filtered<S: Sample> = S;
}

impl<F: ComplexPart> Coefficient for Complex<F>
where
    Self: Sample,
{
    type Filtered<S: Sample> = S::Complex;
}

/// SciPy's `lfilter`, with its state carried from block to block:
/// `a[0] y[n] + a[1] y[n - 1] + .. = b[0] x[n] + b[1] x[n - 1] + ..`
///
/// It runs along the last axis, and every other axis is channels. With no feedback it is a [`Fir`](super::Fir). A real,
/// stable filter up to order 32 is factored into an [`Iir`](super::Iir), if that keeps its coefficients to within
/// rounding. Any other is a [`Recurrence`](crate::Recurrence) in `f64`, which takes each channel's samples in turn, and
/// so needs many channels to be quick on a GPU. Rounding `b` and `a` spoils a narrow filter of high order, so give
/// that to an `Iir` as sections.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::LinearFilter;
/// let mut interest = LinearFilter::new(&Vector::from([1.0]), &Vector::from([1.0, -1.5]))?;
/// assert_eq!(interest.apply(&Vector::from([4.0_f32, 0.0, 1.0])).to_vec()?, [4.0, 6.0, 10.0]);
/// assert_eq!(interest.state::<f64>()?.to_vec()?, [15.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct LinearFilter<T> {
    filter: signal::LinearFilter,
    marker: PhantomData<T>,
}

impl<T: Coefficient> LinearFilter<T> {
    /// A filter at rest, on the device of `b` and `a`, which it reads. They must be finite, and `a[0]` not 0.
    pub fn new(b: &Vector<T>, a: &Vector<T>) -> Result<Self> {
        Ok(Self { filter: signal::LinearFilter::new(&b.node, &a.node)?, marker: PhantomData })
    }

    /// Filters the next block, of any length. Its channels and type must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<S: Sample, D: HasAxes>(
        &mut self,
        block: &Array<S, D>,
    ) -> Array<T::Filtered<S>, D> {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<S: Sample, D: HasAxes>(
        &mut self,
        block: &Array<S, D>,
    ) -> Result<Array<T::Filtered<S>, D>> {
        self.filter.apply(&block.node).map(Array::wrap)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.filter.reset();
    }

    /// The delays of transposed direct form II, as `[channels.., order]`, which is SciPy's `zf`. `S` is complex if the
    /// outputs are.
    pub fn state<S: Sample>(&self) -> Result<Array<S, IxDyn>> {
        self.filter.state()?.try_cast(S::DTYPE).map(Array::wrap)
    }

    /// Replaces the [`state`](Self::state), as SciPy's `zi` does. The axes before one channel's broadcast to the channels of the next
    /// block, which may be other than before.
    pub fn set_state<S: Sample, D: HasAxes>(&mut self, state: &Array<S, D>) -> Result<()> {
        self.filter.set_state(&state.node)
    }

    /// Sets the state as if each channel had always been at its `level`, so that a signal which starts there has no
    /// transient. That is SciPy's `lfilter_zi` times the level. A pole at 1 is an error.
    pub fn set_steady_state<S: Sample, D: Dimension>(&mut self, level: &Array<S, D>) -> Result<()> {
        self.filter.set_steady_state(&level.node)
    }

    /// SciPy's `filtfilt`. See [`Iir::filtfilt`](super::Iir::filtfilt).
    pub fn filtfilt<S: Sample, D: HasAxes>(
        &self,
        signal: &Array<S, D>,
        axis: Axis,
    ) -> Result<Array<T::Filtered<S>, D>> {
        self.filter.filtfilt(&signal.node, axis.0, None).map(Array::wrap)
    }

    /// [`filtfilt`](Self::filtfilt), with an `extension` of your own. It must be shorter than the signal.
    pub fn filtfilt_with<S: Sample, D: HasAxes>(
        &self,
        signal: &Array<S, D>,
        axis: Axis,
        extension: Extension,
    ) -> Result<Array<T::Filtered<S>, D>> {
        self.filter.filtfilt(&signal.node, axis.0, Some(extension)).map(Array::wrap)
    }
}

impl<T> fmt::Debug for LinearFilter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LinearFilter").field("order", &self.filter.order()).finish_non_exhaustive()
    }
}
