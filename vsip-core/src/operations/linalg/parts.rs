//! Views and parts of matrices. They are plain expressions, and fuse with others.

use super::nodes::{axis, identity, masked};
use crate::graph::Node;
use crate::linalg::split_matrices;
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::conj;
use crate::operations::types::Class;
use crate::{Context, DType, Result};

/// The identity matrix of this order, in no memory.
pub fn eye(context: &Context, dtype: DType, order: usize) -> Result<Node> {
    identity(context, [order; 2], dtype)
}

/// The transpose of each matrix.
pub fn transposes(matrices: &Node) -> Result<Node> {
    split_matrices(matrices.shape())?;
    matrices.transposes()
}

/// The conjugate transpose of each matrix.
pub fn adjoints(matrices: &Node) -> Result<Node> {
    conj(&transposes(matrices)?)
}

/// The main diagonal of each matrix.
pub fn diagonals(matrices: &Node) -> Result<Node> {
    split_matrices(matrices.shape())?;
    matrices.diagonals()
}

/// Each matrix with zeros below a `diagonal`: 0 is the main one, and 1 is the next above it.
pub fn triu(matrices: &Node, diagonal: isize) -> Result<Node> {
    masked(matrices, Op::Ge, diagonal)
}

/// Each matrix with zeros above a `diagonal`.
pub fn tril(matrices: &Node, diagonal: isize) -> Result<Node> {
    masked(matrices, Op::Le, diagonal)
}

/// The sum of the main diagonal of each matrix.
pub fn traces(matrices: &Node) -> Result<Node> {
    Class::Number.check(matrices.dtype(), "the terms of a trace")?;
    diagonals(matrices)?.reduce(Reduction::Sum, Some(axis(matrices, 2)))
}
