//! Toeplitz systems, which are given by one column.

use std::borrow::Borrow;

use ndarray::DimMax;
use vsip_core::operations::linalg::solve_toeplitz;

use crate::{Array, HasAxes, Result, Sample};

impl<T: Sample, D: HasAxes> Array<T, D> {
    /// The solution of T x = `side`, where T is the Hermitian, positive definite Toeplitz matrix whose first
    /// column is `self`. Both are vectors along the last axis, and their other axes broadcast.
    ///
    /// Schur's algorithm takes time in proportion to the square of the length, as Levinson's does, and is as
    /// accurate as a Cholesky factorisation. A matrix that is not definite to working precision is an error.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let lags = Vector::from([1.0_f64, 0.5, 0.25, 0.125]);
    /// let predictor = lags.slice(s![..3]).solve_toeplitz(lags.slice(s![1..]))?;
    /// approx::assert_relative_eq!(predictor, Vector::from([0.5, 0.0, 0.0]), epsilon = 1e-12);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "toepsol", alias = "levinson")]
    pub fn solve_toeplitz<E: HasAxes>(
        &self,
        side: impl Borrow<Array<T, E>>,
    ) -> Result<Array<T, <D as DimMax<E>>::Output>>
    where
        D: DimMax<E>,
    {
        solve_toeplitz(&self.node, &side.borrow().node).map(Array::wrap)
    }
}
