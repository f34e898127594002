//! Refuses writes to a view, which could not reach the array that it views.
//!
//! That matters only while that array exists. So `let mut m = Vector::ramp(0, 1, 6).reshape((2, 3))` may be written.

use std::sync::{Arc, OnceLock, Weak};

use ndarray::Dimension;
use vsip_core::fail;
use vsip_core::graph::Node;

use super::Array;
use crate::{Element, Result};

/// An array's identity, which its views watch. It is made when first needed, since most arrays have no views.
#[derive(Default)]
pub(super) struct Origin(OnceLock<Arc<Bases>>);

/// For a view, the array that it was taken from, and the oldest one behind that which still existed then.
#[derive(Default)]
struct Bases([Weak<Bases>; 2]);

impl Bases {
    fn oldest_alive(&self) -> Option<&Weak<Self>> {
        self.0.iter().rev().find(|base| base.strong_count() > 0)
    }
}

impl<T: Element, D: Dimension> Array<T, D> {
    /// The same value as an array of its own, which may be written even if this is a view. Nothing is copied
    /// until then. It is the same as `clone`.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let m = Matrix::<i32>::zeros((2, 2));
    /// assert!(m.row(0).try_set(0, 1).is_err());
    /// let mut row = m.row(0).to_owned();
    /// row.set(0, 1);
    /// assert_eq!((row.get(0)?, m.get((0, 0))?), (1, 0));
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[inline]
    pub fn to_owned(&self) -> Self {
        self.clone()
    }

    /// Marks it as a view of `base`.
    pub(crate) fn viewing<U, E>(self, base: &Array<U, E>) -> Self {
        let own = base.origin.0.get_or_init(Arc::default);
        let bases = [Arc::downgrade(own), own.oldest_alive().cloned().unwrap_or_default()];
        Self { origin: Origin(Arc::new(Bases(bases)).into()), ..self }
    }

    /// The node, to be written.
    #[inline]
    pub(crate) fn node_mut(&mut self) -> Result<&mut Node> {
        if self.origin.0.get().is_some_and(|own| own.oldest_alive().is_some()) {
            fail!(
                InvalidArgument,
                "a write to a view would not reach the array that it views: write through that array's \
                 `row_mut`, `slice_mut` or `assign_slice`, or make the view an array of its own with \
                 `to_owned()`, which is free"
            );
        }
        Ok(&mut self.node)
    }
}
