//! Linear algebra on the matrices in a node's last two axes. The axes before those are a batch.
//!
//! Checks, scaling and normalisation are ordinary expressions around the [routines](crate::linalg) that backends
//! provide, and so are the same on every device.

mod checks;
mod cholesky;
mod condition;
mod eigenvalues;
mod francis;
mod lu;
mod nodes;
mod parts;
mod product;
mod qr;
mod reflections;
pub(super) mod scaling;
mod sides;
mod spectrum;
mod tiny;
mod toeplitz;
mod triangular;

pub use cholesky::Cholesky;
pub use eigenvalues::eigvals;
pub use lu::{Lu, determinants, inverses, solve, solve_each};
pub use parts::{adjoints, diagonals, eye, traces, transposes, tril, triu};
pub use product::{kron, matmul, matmul_shape, outer};
pub use qr::{Extent, Qr, least_squares, solve_covariance};
pub use sides::Form;
pub use spectrum::{eigh, eigvalsh, singular_values, svd, unitary};
pub use toeplitz::solve_toeplitz;
pub use triangular::{Triangle, Triangular};
