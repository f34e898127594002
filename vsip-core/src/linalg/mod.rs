//! Linear algebra: the routines that backends provide, and the nodes that call them.

/// A routine of linear algebra.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Linalg {}
