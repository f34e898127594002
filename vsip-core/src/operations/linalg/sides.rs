//! What all factorisations share: their forms, and their right-hand sides.

use super::nodes::{as_columns, axis, without_axis};
use super::product::batches_fit;
use crate::graph::Node;
use crate::operations::expressions::conj;
use crate::operations::types::check_type;
use crate::{Result, fail};

/// Which relative of a matrix to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// The matrix itself.
    Plain,
    /// Its transpose.
    Transposed,
    /// Its conjugate transpose.
    Adjoint,
}

impl Form {
    /// Applies a linear map in this form, given `apply(is_adjoint, sides)`.
    pub(super) fn apply(
        self,
        sides: &Node,
        apply: impl FnOnce(bool, &Node) -> Result<Node>,
    ) -> Result<Node> {
        match self {
            Self::Transposed => conj(&apply(true, &conj(sides)?)?),
            _ => apply(self == Self::Adjoint, sides),
        }
    }
}

/// Checks that `sides` have this many `rows` and suit the type and the batch of `matrices`, and gives them to `solve` as
/// matrices. A vector stays one.
pub(super) fn with_sides(
    matrices: &Node,
    rows: usize,
    sides: &Node,
    solve: impl FnOnce(&Node) -> Result<Node>,
) -> Result<Node> {
    check_type(sides.dtype(), matrices.dtype(), "the right-hand sides")?;
    let is_vector = sides.shape().len() == 1;
    let columns = if is_vector { as_columns(sides)? } else { sides.clone() };
    if !batches_fit(matrices, &columns, 2) || columns.shape()[axis(&columns, 2)] != rows {
        let (left, right) = (matrices.shape(), sides.shape());
        fail!(
            Shape,
            "a right-hand side of shape {right:?} does not fit matrices of shape {left:?}"
        );
    }
    let solutions = solve(&columns)?;
    if is_vector { without_axis(&solutions, 1) } else { Ok(solutions) }
}
