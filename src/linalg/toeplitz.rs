//! Toeplitz systems, which are given by one column.

use std::borrow::Borrow;

use ndarray::DimMax;
use vsip_core::fail;
use vsip_core::graph::Node;
use vsip_core::linalg::Task;

use super::checks;
use super::nodes::as_columns;
use super::product::batches_fit;
use crate::{Array, HasAxes, Result, Sample};

impl<T: Sample, D: HasAxes> Array<T, D> {
    /// The solution of T x = `side`, where T is the Hermitian, positive definite Toeplitz matrix whose first
    /// column is `self`. Both are vectors along the last axis, and their other axes broadcast.
    ///
    /// Levinson's recursion takes time in proportion to the square of the length. A pivot that is not
    /// positive is an error.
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
        solve(&self.node, &side.borrow().node).map(Array::wrap)
    }
}

fn solve(columns: &Node, sides: &Node) -> Result<Node> {
    let (left, right) = (columns.shape(), sides.shape());
    if !batches_fit(columns, sides, 1) || left.last() != right.last() {
        fail!(
            Shape,
            "a right-hand side of shape {right:?} does not fit Toeplitz columns of shape {left:?}"
        );
    }
    let columns = as_columns(columns)?;
    let [solutions, status] = Task::Toeplitz.call(&[&columns, &as_columns(sides)?])?;
    checks::finite(&columns, &[])?;
    checks::positive_definite(&status).map(|()| solutions)
}
