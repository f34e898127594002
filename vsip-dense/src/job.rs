//! What can be done to one matrix, and the calls of faer that do it.

use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::cholesky::llt::factor as llt;
use faer::linalg::lu::partial_pivoting::factor as lu;
use faer::reborrow::Reborrow;
use faer::traits::{ComplexField, RealField};
use faer::{Conj, MatMut, MatRef, Par};
use num_complex::ComplexFloat;

use crate::{Dense, Triangle, condition, divide, householder, pairwise, spectrum, toeplitz};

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
    Substitute { triangle: Triangle<'a, T>, sides: MatMut<'a, T> },
    /// Fills `sums` with numbers whose magnitudes estimate the row sums of the inverse of a product.
    Condition { factors: &'a [Triangle<'a, T>], sums: &'a mut [T] },
    /// Factors the lower triangle in place. The status is one more than a pivot that is not positive.
    Cholesky { matrix: MatMut<'a, T> },
    /// Factors in place, and fills in the order of the rows and its inverse. The status is 1 if that
    /// order is odd.
    Lu { matrix: MatMut<'a, T>, order: &'a mut [u32], inverse: &'a mut [u32] },
    /// Leaves R in the upper triangle and the reflectors of Q below it, and fills in their `scales`.
    Qr { matrix: MatMut<'a, T>, scales: &'a mut [T] },
    /// Multiplies `target` by what `Qr` made, or by its adjoint.
    Reflect { reflectors: MatRef<'a, T>, scales: &'a [T], is_adjoint: bool, target: MatMut<'a, T> },
    /// Gives the singular values of a square matrix, which it spoils, and U and V unless `vectors` is empty.
    /// The status is 1 if they do not converge.
    Svd { matrix: MatMut<'a, T>, values: &'a mut [T::Part], vectors: &'a mut [MatMut<'a, T>] },
    /// Likewise for the eigenvalues and vectors of a Hermitian matrix.
    Eigen { matrix: MatMut<'a, T>, values: &'a mut [T::Part], vectors: &'a mut [MatMut<'a, T>] },
    /// Replaces `side` by the solution for the Hermitian Toeplitz matrix with this first `column`, and
    /// estimates the norm of its inverse. The status is as for `Cholesky`.
    Toeplitz { column: &'a [T], side: &'a mut [T], inverse_norm: &'a mut T::Part },
}

/// The jobs that need working memory, with the sizes that say how much.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Work {
    /// With the shape of the product, and the terms in each of its elements.
    Product {
        shape: [usize; 2],
        terms: usize,
    },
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
    /// `Svd` or `Eigen`, with the number of matrices of vectors.
    Spectrum {
        order: usize,
        vectors: usize,
    },
    Toeplitz {
        order: usize,
    },
}

impl Work {
    pub(crate) fn memory<T: ComplexField>(self) -> StackReq {
        match self {
            Self::Product { shape, terms } => pairwise::memory::<T>(shape, terms),
            Self::Cholesky { order } => {
                llt::cholesky_in_place_scratch::<T>(order, Par::Seq, Default::default())
            }
            Self::Lu { order } => {
                lu::lu_in_place_scratch::<u32, T>(order, order, Par::Seq, Default::default())
            }
            Self::Reflections { rows, columns } => householder::memory::<T>(rows, columns),
            Self::Spectrum { order, vectors } => {
                spectrum::memory::<T>(order, vectors).or(divide::memory::<T>(order, vectors))
            }
            Self::Toeplitz { order } => StackReq::new::<T>(toeplitz::memory(order)),
        }
    }
}

impl<T> Job<'_, T>
where
    T: Dense<Part: RealField + Into<f64>> + From<T::Part>,
    T: ComplexField<Real = T::Part> + ComplexFloat<Real = T::Part>,
{
    pub(crate) fn run(self, stack: &mut MemStack) -> i32 {
        match self {
            Self::Copy { source, target } => copy(source, target),
            Self::Product { left, right, product } => {
                pairwise::multiply(left, right, product, stack)
            }
            Self::Substitute { triangle, sides } => triangle.solve(sides),
            Self::Condition { factors, sums } => condition::estimate(factors, sums),
            Self::Cholesky { mut matrix } => {
                let (unregularised, tuning) = Default::default();
                if let Err(llt::LltError::NonPositivePivot { index }) =
                    llt::cholesky_in_place(matrix.as_mut(), unregularised, Par::Seq, stack, tuning)
                {
                    return index as i32 + 1;
                }
                // Rounding leaves traces of imaginary parts there.
                for pivot in matrix.diagonal_mut().column_vector_mut().iter_mut() {
                    *pivot = <T as From<T::Part>>::from(pivot.re());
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
                let has_converged = divide::decompose(matrix.rb(), values, vectors, stack)
                    || spectrum::svd(matrix, values, vectors, stack);
                return i32::from(!has_converged);
            }
            Self::Eigen { matrix, values, vectors } => {
                let has_converged = divide::decompose(matrix.rb(), values, vectors, stack)
                    || spectrum::eigen(matrix, values, vectors, stack);
                return i32::from(!has_converged);
            }
            Self::Toeplitz { column, side, inverse_norm } => {
                let (mut memory, _) = stack.make_with(toeplitz::memory(side.len()), |_| T::zero());
                match toeplitz::solve(column, side, &mut memory) {
                    Ok(estimate) => *inverse_norm = estimate,
                    Err(pivot) => return pivot as i32 + 1,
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
