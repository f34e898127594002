//! What the closure of a recurrence returns.

use ndarray::Ix0;
use vsip_core::operations::recurrence::{self, Pace};

use super::items::{Counted, Item};
use super::state::{State, nodes_of};
use crate::private::Private;
use crate::{Integer, Result, Value};

/// What a step returns: the pair of the next state and an output, a [`Step`], or a `Result` of either.
pub trait Outcome<S> {
    /// What it gives.
    type Output: Item;

    #[doc(hidden)]
    fn into_step(self, _: Private) -> Result<recurrence::Step>;
}

impl<S: State, O: State + Item> Outcome<S> for (S, O) {
    type Output = O;

    fn into_step(self, _: Private) -> Result<recurrence::Step> {
        Ok(recurrence::Step { state: nodes_of(&self.0), outputs: nodes_of(&self.1), pace: None })
    }
}

impl<S, R: Outcome<S>> Outcome<S> for Result<R> {
    type Output = R::Output;

    fn into_step(self, _: Private) -> Result<recurrence::Step> {
        self?.into_step(Private)
    }
}

/// The next state and an output, from a step that sets its own pace. A block then gives the outputs and
/// [their counts](Counted).
///
/// ```
/// # use vsip::prelude::*;
/// # use vsip::Step;
/// // Emits each value that differs from the one before, and stops at a negative one.
/// let mut changes = Recurrence::new(Scalar::new(0), Scalar::new(0), |last, x| {
///     Step::new(x.clone(), x.clone()).emit_if(x.ne(last)).stop_if(x.lt(0))
/// })?;
/// let (values, count) = changes.apply(Vector::from([3, 3, 5, -1, 7]));
/// assert_eq!((values.to_vec()?, count.get()?), (vec![3, 5, -1, 0, 0], 3));
/// # Ok::<(), vsip::Error>(())
/// ```
#[must_use]
pub struct Step<S, O> {
    state: S,
    output: O,
    pace: Pace,
}

impl<S, O> Step<S, O> {
    /// A step that emits its output, and moves on by one sample.
    pub fn new(state: S, output: O) -> Self {
        Self { state, output, pace: Pace::default() }
    }

    /// Emits the output only if `condition` holds. The state changes either way.
    pub fn emit_if(mut self, condition: impl Value<Item = bool, Rank = Ix0>) -> Self {
        self.pace.emit = Some(condition.into_array().node);
        self
    }

    /// Moves the cursor on by `samples`, or by `least` if that is more, and by 2^31 at most. A block of `n`
    /// samples has room for `n / least` outputs, rounded up, so `least` cannot be 0.
    pub fn advance<T: Integer>(
        mut self,
        samples: impl Value<Item = T, Rank = Ix0>,
        least: usize,
    ) -> Self {
        self.pace.advance = Some((samples.into_array().node, least));
        self
    }

    /// Makes this the lane's last step if `condition` holds. Its state and its output still count. The lane
    /// ignores later blocks too, until a [`reset`](super::Recurrence::reset).
    pub fn stop_if(mut self, condition: impl Value<Item = bool, Rank = Ix0>) -> Self {
        self.pace.stop = Some(condition.into_array().node);
        self
    }
}

impl<S: State, O: State + Item> Outcome<S> for Step<S, O> {
    type Output = Counted<O>;

    fn into_step(self, _: Private) -> Result<recurrence::Step> {
        Ok(recurrence::Step {
            pace: Some(self.pace),
            ..(self.state, self.output).into_step(Private)?
        })
    }
}
