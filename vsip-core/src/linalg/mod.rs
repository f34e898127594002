//! Linear algebra: the routines that backends provide, and the nodes that call them.

mod calls;
mod matrices;

pub use calls::split_matrices;
pub use matrices::{MAX_RUNS, Matrices};

use crate::DType;

/// An exponent `e` such that numbers from `2^-e` to `2^e` can be squared within the range of
/// `dtype`, with room left for a sum of 2^31 squares, or for a factor of ε².
pub fn safe_exponent(dtype: DType) -> f64 {
    if dtype.real() == DType::F32 { 40.0 } else { 320.0 }
}

/// A linear algebra routine, applied to each item of a batch. No dimension is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linalg {
    /// What is done.
    pub task: Task,
    /// The type of the inputs: `f32`, `f64` or complex, or for a product off the host, `f16`.
    pub dtype: DType,
    /// The number of items in the batch.
    pub count: usize,
    /// Where the matrices of each input lie.
    pub inputs: Vec<Matrices>,
}

/// A routine, with its inputs and outputs. Outputs are dense, and their matrices are column-major unless
/// said otherwise. A status is an `i32`. Except in a product, a matrix has fewer than 2^31 elements.
///
/// The greatest magnitude is 0 or about 1 in each column of `Qr`. In each matrix of `Svd` and `Eigen` it
/// is 0 or about 2 to the [`safe_exponent`], which leaves the most room for small values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// `[left, right]` to their product, row-major.
    Product,
    /// `[triangle, sides]` to the solutions, row-major.
    Substitute {
        /// Which triangle is read.
        is_lower: bool,
        /// Whether ones stand for the diagonal.
        is_unit: bool,
    },
    /// `[triangle]` or `[triangle, upper triangle]` to one number for each row of the inverse of
    /// their product. Each number's magnitude is at most the 1-norm of its row, and the largest
    /// estimates the inverse's ∞-norm.
    Condition {
        /// Which triangle of the first input is read.
        is_lower: bool,
        /// Whether ones stand for its diagonal.
        is_unit: bool,
    },
    /// `[matrix]` to its factor in the lower triangle, and a status: 0, or one more than the first pivot
    /// that is not positive.
    Cholesky,
    /// `[square]` to L and U packed in one matrix, the row permutation as `u32`, its inverse, and a
    /// status: 1 if the permutation is odd. Results after a zero pivot are unspecified.
    Lu,
    /// `[matrix]` to R with Q's reflectors below it, and a scale for each, which only `Reflect` understands.
    Qr,
    /// `[reflectors, scales, matrix]` to Q times the matrix. The first two are laid out as `Qr`
    /// wrote them.
    Reflect {
        /// Whether it is Q's adjoint instead.
        is_adjoint: bool,
    },
    /// `[square]` to its singular values from the greatest down, and a status: 0 if they converged.
    Svd {
        /// Whether U and V follow those.
        has_vectors: bool,
    },
    /// `[hermitian]` to its eigenvalues from the least up, and a status: 0 if they converged.
    Eigen {
        /// Whether the vectors follow those.
        has_vectors: bool,
    },
    /// `[first column, side]` of a Hermitian Toeplitz system to the solution, a status as for `Cholesky`, and a
    /// real estimate of the ∞-norm of the inverse.
    Toeplitz,
}
