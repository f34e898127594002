//! What can be done to one matrix, and the calls of faer that do it.

use faer::diag::DiagMut;
use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::cholesky::llt::factor as llt;
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::lu::partial_pivoting::factor as lu;
use faer::linalg::matmul::matmul_with_conj;
use faer::linalg::svd::{self, ComputeSvdVectors};
use faer::linalg::triangular_solve as triangular;
use faer::traits::ComplexField;
use faer::{Accum, Conj, MatMut, MatRef, Par};
use num_complex::ComplexFloat;

use crate::{Dense, householder, levinson};

/// A matrix, and whether it stands for its conjugate.
pub type Operand<'a, T> = (MatRef<'a, T>, Conj);

/// One piece of work.
#[allow(missing_docs)]
pub enum Job<'a, T: Dense> {
    /// Fills `target`.
    Copy { source: Operand<'a, T>, target: MatMut<'a, T> },
    /// Fills `product`.
    Product { left: Operand<'a, T>, right: Operand<'a, T>, product: MatMut<'a, T> },
    /// Replaces `sides` by the solutions.
    Substitute { triangle: Operand<'a, T>, is_lower: bool, is_unit: bool, sides: MatMut<'a, T> },
    /// Factors the lower triangle in place. The status is one more than a pivot that is not positive.
    Cholesky { matrix: MatMut<'a, T> },
    /// Factors in place, and fills in the order of the rows and its inverse. The status is 1 if that
    /// order is odd.
    Lu { matrix: MatMut<'a, T>, order: &'a mut [u32], inverse: &'a mut [u32] },
    /// Leaves R in the upper triangle and the reflectors of Q below it, and fills in their `scales`.
    Qr { matrix: MatMut<'a, T>, scales: &'a mut [T] },
    /// Multiplies `target` by what `Qr` made, or by its adjoint.
    Reflect { reflectors: MatRef<'a, T>, scales: &'a [T], is_adjoint: bool, target: MatMut<'a, T> },
    /// Gives the singular values of a square matrix, and U and V. The status is 1 if they do not converge.
    Svd { matrix: MatRef<'a, T>, values: &'a mut [T::Part], vectors: Option<[MatMut<'a, T>; 2]> },
    /// Likewise for the eigenvalues and vectors of a Hermitian matrix.
    Eigen { matrix: MatRef<'a, T>, values: &'a mut [T::Part], vectors: Option<MatMut<'a, T>> },
    /// Replaces `side` by the solution for the Hermitian Toeplitz matrix with this first `column`. The
    /// status is as for `Cholesky`.
    Toeplitz { column: &'a [T], side: &'a mut [T] },
}

/// The jobs that need working memory, with the sizes that say how much.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Work {
    Cholesky {
        order: usize,
    },
    Lu {
        order: usize,
    },
    /// `Qr` or `Reflect`, with the shape of the matrix that it writes.
    Reflections {
        rows: usize,
        columns: usize,
    },
    Svd {
        order: usize,
        has_vectors: bool,
    },
    Eigen {
        order: usize,
        has_vectors: bool,
    },
    Toeplitz {
        order: usize,
    },
}

impl Work {
    pub(crate) fn memory<T: ComplexField>(self) -> StackReq {
        match self {
            Self::Cholesky { order } => {
                llt::cholesky_in_place_scratch::<T>(order, Par::Seq, Default::default())
            }
            Self::Lu { order } => {
                lu::lu_in_place_scratch::<u32, T>(order, order, Par::Seq, Default::default())
            }
            Self::Reflections { rows, columns } => householder::memory::<T>(rows, columns),
            Self::Svd { order, has_vectors } => {
                let both =
                    if has_vectors { ComputeSvdVectors::Full } else { ComputeSvdVectors::No };
                svd::svd_scratch::<T>(order, order, both, both, Par::Seq, Default::default())
                    .and(StackReq::new::<T>(order))
            }
            Self::Eigen { order, has_vectors } => {
                let vectors =
                    if has_vectors { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No };
                evd::self_adjoint_evd_scratch::<T>(order, vectors, Par::Seq, Default::default())
                    .and(StackReq::new::<T>(order))
            }
            Self::Toeplitz { order } => StackReq::new::<T>(order),
        }
    }
}

impl<T: Dense + ComplexField + ComplexFloat<Real = T::Part> + From<T::Part>> Job<'_, T> {
    pub(crate) fn run(self, stack: &mut MemStack) -> i32 {
        match self {
            Self::Copy { source, target } => copy(source, target),
            Self::Product { left, right, product } => {
                let (replace, one) = (Accum::Replace, T::one());
                matmul_with_conj(product, replace, left.0, left.1, right.0, right.1, one, Par::Seq);
            }
            Self::Substitute { triangle: (triangle, conj), is_lower, is_unit, sides } => {
                let solve = match (is_lower, is_unit) {
                    (true, true) => triangular::solve_unit_lower_triangular_in_place_with_conj,
                    (true, false) => triangular::solve_lower_triangular_in_place_with_conj,
                    (false, true) => triangular::solve_unit_upper_triangular_in_place_with_conj,
                    (false, false) => triangular::solve_upper_triangular_in_place_with_conj,
                };
                solve(triangle, conj, sides, Par::Seq);
            }
            Self::Cholesky { mut matrix } => {
                let (unregularised, tuning) = Default::default();
                if let Err(llt::LltError::NonPositivePivot { index }) =
                    llt::cholesky_in_place(matrix.as_mut(), unregularised, Par::Seq, stack, tuning)
                {
                    return index as i32 + 1;
                }
                // Rounding leaves traces of imaginary parts there.
                for pivot in matrix.diagonal_mut().column_vector_mut().iter_mut() {
                    *pivot = pivot.re().into();
                }
            }
            Self::Lu { matrix, order, inverse } => {
                let (info, _) =
                    lu::lu_in_place(matrix, order, inverse, Par::Seq, stack, Default::default());
                return (info.transposition_count % 2) as i32;
            }
            Self::Qr { matrix, scales } => householder::factor(matrix, scales, stack),
            Self::Reflect { reflectors, scales, is_adjoint, target } => {
                householder::reflect(reflectors, scales, is_adjoint, target, stack);
            }
            Self::Svd { matrix, values, vectors } => {
                let (u, v) = vectors.map(Into::into).unzip();
                return with_real_values(values, stack, |values, stack| {
                    svd::svd(matrix, values, u, v, Par::Seq, stack, Default::default()).is_ok()
                });
            }
            Self::Eigen { matrix, values, vectors } => {
                return with_real_values(values, stack, |values, stack| {
                    let tuning = Default::default();
                    evd::self_adjoint_evd(matrix, values, vectors, Par::Seq, stack, tuning).is_ok()
                });
            }
            Self::Toeplitz { column, side } => {
                let (mut predictor, _) = stack.make_with(side.len(), |_| T::zero());
                if let Err(pivot) = levinson::solve(column, side, &mut predictor) {
                    return pivot as i32 + 1;
                }
            }
        }
        0
    }
}

fn copy<T: ComplexField>((source, conj): Operand<'_, T>, mut target: MatMut<'_, T>) {
    match conj {
        Conj::Yes => target.copy_from(source.conjugate()),
        Conj::No => target.copy_from(source),
    }
}

/// Keeps the real parts of the values that faer gives in the matrix's own type.
fn with_real_values<T: ComplexFloat>(
    values: &mut [T::Real],
    stack: &mut MemStack,
    converges: impl FnOnce(DiagMut<'_, T>, &mut MemStack) -> bool,
) -> i32 {
    let (mut found, stack) = stack.make_with(values.len(), |_| T::zero());
    let has_converged = converges(DiagMut::from_slice_mut(&mut found), stack);
    values.iter_mut().zip(found.iter()).for_each(|(value, found)| *value = found.re());
    i32::from(!has_converged)
}
