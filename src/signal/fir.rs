//! The streaming FIR filter.

use std::fmt;

use vsip_core::operations::Filter;
use vsip_core::operations::Method;

use crate::{Array, Dimension, HasAxes, IxDyn, Promote, Result, Sample, Vector, or_panic};

/// A FIR filter with taps of type `T`, which carries its state from block to block.
///
/// Output `j` of the stream is the sum over `k` of `taps[k] * x[j * decimation - k]`, with zeros before
/// the first sample. Taps and samples may each be real or complex, in one precision. A long filter uses
/// transforms where they are much faster, and keeps the direct sum's accuracy: see [`Method`].
///
/// The filter runs along the last axis, and every other axis is channels. The expression that makes a
/// block and the one that uses the result are fused into the filter's kernel. Results may be read late,
/// out of order or never. A clone carries on from the same state.
///
/// ```
/// # use vsip::prelude::*;
/// let mut fir = Fir::decimating(&Vector::from([1.0_f32, 1.0]), 3)?;
/// assert_eq!(fir.apply(&Vector::from([1.0_f32, 2.0])).to_vec()?, [1.0]);
/// assert_eq!(fir.apply(&Vector::from([3.0_f32, 4.0, 5.0])).to_vec()?, [7.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Fir<T> {
    pub(crate) filter: Filter,
    taps: Vector<T>,
}

impl<T: Sample> Fir<T> {
    /// A filter at rest, with one output for each sample, on the device of `taps`. It evaluates them,
    /// and there must be at least one.
    pub fn new(taps: &Vector<T>) -> Result<Self> {
        Self::decimating(taps, 1)
    }

    /// Like [`new`](Self::new), but computes only every `decimation`th output, starting with the first.
    pub fn decimating(taps: &Vector<T>, decimation: usize) -> Result<Self> {
        Self::with_method(taps, decimation, Method::Fastest)
    }

    /// Like [`decimating`](Self::decimating), with a choice of how the outputs are computed.
    pub fn with_method(taps: &Vector<T>, decimation: usize, method: Method) -> Result<Self> {
        let filter = Filter::new(&taps.node, decimation, method)?;
        Ok(Self { taps: Array::wrap(filter.taps().clone()), filter })
    }

    /// Filters the next block, of any length. Its channels and type must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<S: Sample, D: HasAxes>(&mut self, block: &Array<S, D>) -> Array<T::Output, D>
    where
        T: Promote<S>,
    {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<S: Sample, D: HasAxes>(
        &mut self,
        block: &Array<S, D>,
    ) -> Result<Array<T::Output, D>>
    where
        T: Promote<S>,
    {
        self.filter.apply(&block.node).map(Array::wrap)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.filter.reset();
    }

    /// The last samples of each channel, oldest first, as `[channels.., taps - 1]`. For SciPy's form of the state,
    /// use a [`LinearFilter`](super::LinearFilter).
    pub fn state<S: Sample>(&self) -> Result<Array<S, IxDyn>> {
        self.filter.state()?.try_cast(S::DTYPE).map(Array::wrap)
    }

    /// Replaces the [`state`](Self::state), and keeps the decimation's phase. The axes before one channel's broadcast to the channels of the next
    /// block, which may be other than before.
    pub fn set_state<S: Sample, D: HasAxes>(&mut self, state: &Array<S, D>) -> Result<()> {
        self.filter.set_state(&state.node)
    }

    /// Sets the state as if each channel had always been at its `level`, so that a signal which starts there has no
    /// transient.
    pub fn set_steady_state<S: Sample, D: Dimension>(&mut self, level: &Array<S, D>) -> Result<()> {
        self.filter.set_steady_state(&level.node)
    }

    /// A view of the taps, which cannot be written.
    pub fn taps(&self) -> Vector<T> {
        self.taps.clone().viewing(&self.taps)
    }

    /// Input samples per output.
    pub fn decimation(&self) -> usize {
        self.filter.ratio().1
    }
}

impl<T: Sample> fmt::Debug for Fir<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Fir");
        fields
            .field("taps", &self.taps())
            .field("decimation", &self.decimation())
            .finish_non_exhaustive()
    }
}
