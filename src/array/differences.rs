//! Differences of neighbours, and phase unwrapping.

use std::f64::consts::TAU;

use ndarray::Axis;
use vsip_core::operations::differences;

use super::{Array, HasAxes};
use crate::{Float, Number, Result, or_panic};

impl<T: Number, D: HasAxes> Array<T, D> {
    /// Each element along `axis` less the one before, `order` times over. The axis shrinks by that many, or to
    /// nothing. Integers wrap.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Vector::from([1, 4, 9, 16]);
    /// assert_eq!(x.diff(1, Axis(0)).to_vec()?, [3, 5, 7]);
    /// assert_eq!(x.diff(2, Axis(0)).to_vec()?, [2, 2]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn diff(&self, order: usize, axis: Axis) -> Self {
        or_panic(self.try_diff(order, axis))
    }

    /// [`diff`](Self::diff), returning the error.
    pub fn try_diff(&self, order: usize, axis: Axis) -> Result<Self> {
        differences::diff(&self.node, order, axis.0).map(Self::wrap)
    }
}

impl<T: Float, D: HasAxes> Array<T, D> {
    /// Adds multiples of 2π along the last axis, so that no two neighbours differ by more than π. The turns are
    /// counted exactly, so errors do not build up. After an element that is not finite, the rest are not either.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let phase = Vector::ramp(0.0_f64, 2.0, 5);
    /// approx::assert_relative_eq!(phase.expj().arg().unwrap_phase(), phase, epsilon = 1e-12);
    /// ```
    #[doc(alias = "unwrap")]
    #[track_caller]
    pub fn unwrap_phase(&self) -> Self {
        or_panic(self.try_unwrap_phase())
    }

    /// [`unwrap_phase`](Self::unwrap_phase), returning the error.
    pub fn try_unwrap_phase(&self) -> Result<Self> {
        self.try_unwrap_phase_axis(self.last_axis(), TAU)
    }

    /// [`unwrap_phase`](Self::unwrap_phase) along `axis`, with any `period`, such as 360.
    #[track_caller]
    pub fn unwrap_phase_axis(&self, axis: Axis, period: f64) -> Self {
        or_panic(self.try_unwrap_phase_axis(axis, period))
    }

    /// [`unwrap_phase_axis`](Self::unwrap_phase_axis), returning the error.
    pub fn try_unwrap_phase_axis(&self, axis: Axis, period: f64) -> Result<Self> {
        differences::unwrap_phase(&self.node, axis.0, period).map(Self::wrap)
    }
}
