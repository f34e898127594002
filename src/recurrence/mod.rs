//! Loops with feedback, which run as one kernel. See [`Recurrence`].

mod items;
mod state;
mod step;

use std::fmt;
use std::marker::PhantomData;

use ndarray::{Ix1, IxDyn};
use vsip_core::graph::Node;
use vsip_core::operations::recurrence;

pub use items::{Block, Counted, Item, ItemRank};
pub use state::{State, Visitor};
pub use step::{Outcome, Step};

use crate::private::Private;
use crate::{Array, Device, Element, Result, Value, fail, or_panic};
use state::{nodes_of, with_nodes};

/// A loop with feedback. You write one step of one lane, from the state and a sample to the next state and
/// an output, and it runs over whole blocks as one kernel.
///
/// ```
/// # use vsip::prelude::*;
/// // A peak detector that halves at each sample.
/// let zero = Scalar::new(0.0_f32);
/// let mut envelope = Recurrence::new(zero.clone(), zero, |level, x| {
///     let level = (level * 0.5).maximum(x.abs());
///     (level.clone(), level)
/// })?;
/// let block = Matrix::from([[8.0_f32, 0.0, -3.0], [1.0, 0.0, 0.0]]);
/// assert_eq!(envelope.apply(&block).to_vec()?, [8.0, 4.0, 3.0, 1.0, 0.5, 0.25]);
/// assert_eq!(envelope.apply(&Matrix::<f32>::zeros((2, 1))).to_vec()?, [1.5, 0.125]);
/// # Ok::<(), vsip::Error>(())
/// ```
///
/// A block has the shape `[lanes.., time, sample..]`, and so has each output. Lanes are independent. The
/// state carries from block to block, and cutting the stream elsewhere changes no bit. A clone carries on
/// from the same state.
///
/// A step may use elementwise operations, views, writes, reductions, gathers, interpolation, `matmul`,
/// `solve` and `inverse`, on its arguments and on arrays that it captures. Anything else is an error of
/// [`new`](Self::new), and a read on the host returns one. A part of the state that the step passes on
/// unchanged is a *parameter*, which [`set`](Self::set) changes with no new trace.
///
/// A step that returns a [`Step`] can skip samples, emit only sometimes, or stop.
pub struct Recurrence<S, I, O> {
    inner: recurrence::Recurrence,
    /// The state as the step saw it, in which a closure can point at a part.
    parts: S,
    marker: PhantomData<fn(I) -> O>,
}

impl<S: State, I: State + Item, O: Item> Recurrence<S, I, O> {
    /// Traces `step`, which is called once. Every lane starts in `state`. Of `sample` only the types, the
    /// shapes and the device matter.
    pub fn new<R: Outcome<S, Output = O>>(
        state: S,
        sample: I,
        step: impl FnOnce(S, I) -> R,
    ) -> Result<Self> {
        Self::trace(state, &sample, None, |state, inputs| step(state, with_nodes(&sample, inputs)))
    }

    fn trace<R: Outcome<S, Output = O>>(
        state: S,
        sample: &I,
        window: Option<usize>,
        step: impl FnOnce(S, Vec<Node>) -> R,
    ) -> Result<Self> {
        let mut parts = state.clone();
        let inner = recurrence::Recurrence::trace(
            nodes_of(&state),
            &nodes_of(sample),
            window,
            |now, inputs| {
                parts = with_nodes(&state, now);
                let device = Device { context: inputs[0].context().clone() };
                device.scope(|| step(parts.clone(), inputs)).into_step(Private)
            },
        )?;
        Ok(Self { inner, parts, marker: PhantomData })
    }

    /// Runs over the next block: an array, or a tuple of them like the sample. The first has the lanes, which
    /// must be those of the earlier blocks, and then the axis of time. The others broadcast to those axes.
    #[track_caller]
    pub fn apply<B: Block<I>>(&mut self, block: B) -> O::Stacked<B::Leading> {
        or_panic(self.try_apply(block))
    }

    /// [`apply`](Self::apply), returning the error, after which the state is as before.
    pub fn try_apply<B: Block<I>>(&mut self, block: B) -> Result<O::Stacked<B::Leading>> {
        self.run(block, false)
    }

    /// Like [`apply`](Self::apply), from the last sample of the block to the first. Each output stays
    /// beside its sample, but those of a [`Step`] come in the order that they were emitted.
    #[track_caller]
    pub fn apply_backward<B: Block<I>>(&mut self, block: B) -> O::Stacked<B::Leading> {
        or_panic(self.try_apply_backward(block))
    }

    /// [`apply_backward`](Self::apply_backward), returning the error, after which the state is as before.
    pub fn try_apply_backward<B: Block<I>>(&mut self, block: B) -> Result<O::Stacked<B::Leading>> {
        self.run(block, true)
    }

    fn run<B: Block<I>>(&mut self, block: B, is_backward: bool) -> Result<O::Stacked<B::Leading>> {
        let mut inputs = Vec::new();
        block.list(&mut inputs, Private);
        let recurrence::Streams { outputs, counts } = self.inner.apply(&inputs, is_backward)?;
        Ok(O::stacked(&mut outputs.into_iter().chain(counts), Private))
    }

    /// The array of the state that `part` points at, with the lanes as its leading axes.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let state = (Scalar::new(0), Scalar::new(1));
    /// let mut sum = Recurrence::new(state, Scalar::new(0), |(total, gain), x| ((total + x * &gain, gain), ()))?;
    /// sum.set(|state| &state.1, Vector::from([1, 10]))?;
    /// sum.apply(Matrix::from([[1, 2, 3], [1, 2, 3]]));
    /// assert_eq!(sum.get(|state| &state.0)?.to_vec()?, [6, 60]);
    /// assert_eq!(sum.state(1)?.0.get()?, 60);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn get<T: Element, D>(
        &self,
        part: impl FnOnce(&S) -> &Array<T, D>,
    ) -> Result<Array<T, IxDyn>> {
        self.inner.state(self.number_of(&part(&self.parts).node)?).map(Array::wrap)
    }

    /// Replaces the array of the state that `part` points at. The leading axes of `value`, if it has any,
    /// broadcast to the lanes.
    pub fn set<T: Element, D>(
        &mut self,
        part: impl FnOnce(&S) -> &Array<T, D>,
        value: impl Value<Item = T>,
    ) -> Result<()> {
        let own = &part(&self.parts).node;
        let value = Device { context: own.context().clone() }.scope(|| value.into_array());
        self.inner.set_state([(self.number_of(own)?, value.node)])
    }

    fn number_of(&self, part: &Node) -> Result<usize> {
        match nodes_of(&self.parts).iter().position(|own| own.id() == part.id()) {
            Some(number) => Ok(number),
            None => fail!(
                InvalidArgument,
                "the closure must point at an array of the state that it is given"
            ),
        }
    }

    /// The whole state of one lane. They are numbered from 0 in row-major order.
    pub fn state(&self, lane: usize) -> Result<S> {
        Ok(with_nodes(&self.parts, self.inner.lane(lane)?))
    }

    /// Puts every lane in `state`.
    pub fn set_state(&mut self, state: &S) -> Result<()> {
        self.inner.set_state(nodes_of(state).into_iter().enumerate())
    }

    /// Whether each lane has [stopped](Step::stop_if).
    pub fn stopped(&self) -> Result<Array<bool, IxDyn>> {
        self.inner.stopped().map(Array::wrap)
    }

    /// Forgets the stream so far, as if newly made. Parameters keep the values that they were last given.
    pub fn reset(&mut self) {
        self.inner.reset();
    }
}

impl<S: State, I: State + Item, O: State + Item> Recurrence<S, I, Counted<O>> {
    /// Like [`new`](Self::new), for a step that reads `width` samples from its cursor on, as one more leading
    /// axis. A window that runs past the end of a block waits for the next.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// # use vsip::Step;
    /// // Resamples by 2 / 3. The state is the fraction of a sample past the cursor.
    /// let zero = Scalar::new(0.0_f32);
    /// let mut resampler = Recurrence::windowed(zero.clone(), zero, 2, |fraction, window| {
    ///     let next = &fraction + 1.5;
    ///     Step::new(&next - next.floor(), window.interpolate(&fraction)).advance(next.cast::<i32>(), 1)
    /// })?;
    /// let (values, count) = resampler.apply(Vector::ramp(0.0_f32, 10.0, 6));
    /// assert_eq!(values.to_vec()?[..count.get()? as usize], [0.0, 15.0, 30.0, 45.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn windowed<R: Outcome<S, Output = Counted<O>>>(
        state: S,
        sample: I,
        width: usize,
        step: impl FnOnce(S, I::Stacked<Ix1>) -> R,
    ) -> Result<Self> {
        Self::trace(state, &sample, Some(width), |state, windows| {
            step(state, I::stacked(&mut windows.into_iter(), Private))
        })
    }
}

impl<S: Clone, I, O> Clone for Recurrence<S, I, O> {
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone(), parts: self.parts.clone(), marker: PhantomData }
    }
}

impl<S, I, O> fmt::Debug for Recurrence<S, I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recurrence").finish_non_exhaustive()
    }
}
