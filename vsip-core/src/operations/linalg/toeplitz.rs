//! Toeplitz systems, which are given by one column.

use super::checks::{self, Failure};
use super::condition::{self, quick_magnitudes};
use super::nodes::{self, as_columns};
use super::product::batches_fit;
use super::scaling::Scaling;
use crate::graph::Node;
use crate::linalg::Task;
use crate::op::Op;
use crate::operations::expressions::{binary, unary};
use crate::operations::types::{Class, check_type};
use crate::{Result, fail};

/// The solutions of the Hermitian, positive definite Toeplitz systems with these first `columns`.
pub fn solve_toeplitz(columns: &Node, sides: &Node) -> Result<Node> {
    Class::Sample.check(columns.dtype(), "Toeplitz columns")?;
    check_type(sides.dtype(), columns.dtype(), "the right-hand sides")?;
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
