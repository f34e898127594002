//! The streaming polyphase resampler.

use std::fmt;

use vsip_core::operations::Filter;

use crate::{Array, HasAxes, Promote, Result, Sample, Vector, or_panic};

/// Changes the sample rate by `up / down`, and carries its state from block to block.
///
/// It puts `up - 1` zeros after each sample, filters with the taps, and keeps every `down`th output, as
/// SciPy's `upfirdn` does, but computes only what it keeps. After `n` samples it has given
/// `ceil(n * up / down)` outputs, whose bits do not depend on how the stream is cut into blocks. For unit
/// gain the taps should sum to `up`.
///
/// Channels, fusion and laziness are as for [`Fir`](super::Fir).
///
/// ```
/// # use vsip::prelude::*;
/// let linear = Vector::from([0.5_f32, 1.0, 0.5]);
/// let mut doubler = vsip::signal::Resampler::new(&linear, 2, 1)?;
/// assert_eq!(doubler.apply(&Vector::from([2.0_f32, 4.0])).to_vec()?, [1.0, 2.0, 3.0, 4.0]);
/// assert_eq!(doubler.apply(&Vector::from([8.0_f32])).to_vec()?, [6.0, 8.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Resampler<T> {
    filter: Filter,
    taps: Vector<T>,
}

impl<T: Sample> Resampler<T> {
    /// A resampler at rest, on the device of `taps`. It evaluates them, and there must be at least one.
    /// Each factor is from 1 to 2^24, and they are not reduced, since the taps are for `up`.
    pub fn new(taps: &Vector<T>, up: usize, down: usize) -> Result<Self> {
        let filter = Filter::resampling(&taps.node, up, down)?;
        Ok(Self { taps: Array::wrap(filter.taps().clone()), filter })
    }

    /// Resamples the next block, of any length. Its channels and type must be those of the earlier blocks.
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

    /// A view of the taps, which cannot be written.
    pub fn taps(&self) -> Vector<T> {
        self.taps.clone().viewing(&self.taps)
    }

    /// `(up, down)`.
    pub fn ratio(&self) -> (usize, usize) {
        self.filter.ratio()
    }
}

impl<T: Sample> fmt::Debug for Resampler<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Resampler");
        fields.field("taps", &self.taps()).field("ratio", &self.ratio()).finish_non_exhaustive()
    }
}
