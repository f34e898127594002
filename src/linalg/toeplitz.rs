//! Toeplitz systems, which are given by one column.

use std::borrow::Borrow;

use ndarray::DimMax;
use vsip_core::fail;
use vsip_core::graph::Node;
use vsip_core::linalg::Task;
use vsip_core::op::Op;

use super::checks::{self, Failure};
use super::condition::{self, quick_magnitudes};
use super::nodes::{self, as_columns, binary, unary};
use super::product::batches_fit;
use super::scaling::Scaling;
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
    let (columns, dtype) = (as_columns(columns)?, columns.dtype());
    let (mut scaling, own) = (Scaling::default(), norms(&columns)?);
    if !checks::all(&condition::is_well_scaled(&own, &own, 1.0)?, &[])? {
        checks::finite(&columns, &[])?;
        scaling = Scaling::of_columns(&unary(Op::Re, &nodes::resized(&columns, 2, 1, 0.0)?)?)?;
    }
    let scaled = scaling.apply(&columns)?;
    let solutions = scaling.solve(false, &as_columns(sides)?, |sides| {
        let [solutions, status, inverse_norms] = Task::Toeplitz.call(&[&scaled, sides])?;
        let conditions =
            binary(Op::Mul, &norms(&scaled)?, &as_columns(&as_columns(&inverse_norms)?)?)?;
        let conditions = condition::unless_broken(&conditions, &status)?;
        match Failure::first(&conditions, 1.0 / checks::epsilon(dtype))? {
            Some(failure) => failure.indefinite(&status),
            None => as_columns(&solutions),
        }
    });
    nodes::without_axis(&solutions?, 1)
}

/// The sum of the magnitudes in each first column, which is within a factor of 2 of its matrix's norm.
fn norms(columns: &Node) -> Result<Node> {
    nodes::sums(&quick_magnitudes(columns)?, 2)
}
