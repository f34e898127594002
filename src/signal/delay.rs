//! The streaming delay line.

use ndarray::{Axis, IxDyn};
use vsip_core::fail;
use vsip_core::layout::check_axis;

use crate::{Array, Element, HasAxes, Pad, Result, or_panic, try_concatenate};

/// Delays the last axis by a whole number of samples, from block to block. It is only views, so it fuses
/// into whatever reads it, and keeps the last block alive until the next has been read.
///
/// ```
/// # use vsip::prelude::*;
/// let mut previous = vsip::signal::Delay::new(1, 0);
/// let mut differences = |block: Vector<i32>| (&block - previous.apply(&block)).to_vec();
/// assert_eq!(differences(Vector::from([1, 4]))?, [1, 3]);
/// assert_eq!(differences(Vector::from([9, 16]))?, [5, 7]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Delay<T: Element> {
    samples: usize,
    initial: T,
    history: Option<Array<T, IxDyn>>,
}

impl<T: Element> Delay<T> {
    /// A delay of `samples`, which gives `initial` until the first of them comes out.
    pub fn new(samples: usize, initial: T) -> Self {
        Self { samples, initial, history: None }
    }

    /// The next block, delayed. Its channels must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<D: HasAxes>(&mut self, block: &Array<T, D>) -> Array<T, D> {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<D: HasAxes>(&mut self, block: &Array<T, D>) -> Result<Array<T, D>> {
        let (extended, axis) = (self.try_extend(block)?, block.last_axis());
        Ok(extended.slice_axis(axis, ..block.shape()[axis.0]))
    }

    /// The next block, with the samples before it in front: what overlapping [`frames`](Array::frames) need.
    #[track_caller]
    pub fn extend<D: HasAxes>(&mut self, block: &Array<T, D>) -> Array<T, D> {
        or_panic(self.try_extend(block))
    }

    /// [`extend`](Self::extend), returning the error, after which the state is as before.
    pub fn try_extend<D: HasAxes>(&mut self, block: &Array<T, D>) -> Result<Array<T, D>> {
        let (block, Axis(axis)) = (block.clone().into_dyn(), block.last_axis());
        check_axis(block.shape(), axis)?;
        let extended = match &self.history {
            None => block.try_pad(Axis(axis), (self.samples, 0), Pad::Constant(self.initial))?,
            Some(history) if history.shape()[..history.ndim() - 1] != block.shape()[..axis] => {
                let (now, before) = (block.shape(), &history.shape()[..history.ndim() - 1]);
                fail!(
                    Shape,
                    "a block of shape {now:?} cannot follow blocks with channels {before:?}: `reset` the delay first"
                );
            }
            Some(history) => try_concatenate(Axis(axis), &[history, &block])?,
        };
        // A long block alone supplies the history, which then holds no earlier one.
        let source = if block.shape()[axis] >= self.samples { &block } else { &extended };
        self.history = Some(source.slice_axis(Axis(axis), source.shape()[axis] - self.samples..));
        extended.into_dimensionality()
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.history = None;
    }
}
