//! The streaming delay line.

use std::fmt;
use std::marker::PhantomData;

use vsip_core::Literal;
use vsip_core::operations::signal;

use crate::{Array, Element, HasAxes, Result, or_panic};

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
#[derive(Clone)]
pub struct Delay<T: Element>(signal::Delay, PhantomData<T>);

impl<T: Element> Delay<T> {
    /// A delay of `samples`, which gives `initial` until the first of them comes out.
    pub fn new(samples: usize, initial: T) -> Self {
        Self(signal::Delay::new(samples, Literal::new(initial)), PhantomData)
    }

    /// The next block, delayed. Its channels must be those of the earlier blocks.
    #[track_caller]
    pub fn apply<D: HasAxes>(&mut self, block: &Array<T, D>) -> Array<T, D> {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<D: HasAxes>(&mut self, block: &Array<T, D>) -> Result<Array<T, D>> {
        self.0.apply(&block.node).map(Array::wrap)
    }

    /// The next block, with the samples before it in front: what overlapping [`frames`](Array::frames) need.
    #[track_caller]
    pub fn extend<D: HasAxes>(&mut self, block: &Array<T, D>) -> Array<T, D> {
        or_panic(self.try_extend(block))
    }

    /// [`extend`](Self::extend), returning the error, after which the state is as before.
    pub fn try_extend<D: HasAxes>(&mut self, block: &Array<T, D>) -> Result<Array<T, D>> {
        self.0.extend(&block.node).map(Array::wrap)
    }

    /// Forgets the stream so far, as if newly made.
    pub fn reset(&mut self) {
        self.0.reset();
    }
}

impl<T: Element> fmt::Debug for Delay<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
