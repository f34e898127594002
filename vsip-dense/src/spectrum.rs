//! Singular values and Hermitian eigenvalues: Householder's reduction to a real band, and then the QR iteration.

use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::evd::tridiag;
use faer::linalg::householder as blocks;
use faer::linalg::qr::no_pivoting::factor::recommended_block_size;
use faer::linalg::svd::bidiag;
use faer::linalg::{temp_mat_scratch, temp_mat_zeroed};
use faer::mat::AsMatMut;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ComplexField;
use faer::traits::math_utils::{abs, conj, eps, from_f64, mul_real, one, real};
use faer::{Conj, MatMut, MatRef, Par};

use crate::iteration::{Band, diagonalise};
use crate::numbers::phase;

/// The working memory for a matrix of this order, with so many matrices of `vectors`.
pub fn memory<T: ComplexField>(order: usize, vectors: usize) -> StackReq {
    let block = recommended_block_size::<T>(order, order);
    StackReq::all_of(&[
        temp_mat_scratch::<T>(block, order).array(2),
        StackReq::new::<T>(2 * order),
        StackReq::new::<f64>(2 * order),
        StackReq::any_of(&[
            bidiag::bidiag_in_place_scratch::<T>(order, order, Par::Seq, Default::default()),
            tridiag::tridiag_in_place_scratch::<T>(order, Par::Seq, Default::default()),
            temp_mat_scratch::<f64>(order, vectors * order),
            blocks::apply_block_householder_sequence_on_the_left_in_place_scratch::<T>(
                order, block, order,
            ),
        ]),
    ])
}

/// Fills `values`, and U and V if `vectors` holds those, and tells whether they converged. `matrix` is spoilt.
pub fn svd<T: ComplexField<Real: Into<f64>> + Copy>(
    mut matrix: MatMut<'_, T>,
    values: &mut [T::Real],
    vectors: &mut [MatMut<'_, T>],
    stack: &mut MemStack,
) -> bool {
    let order = values.len();
    let block = if vectors.is_empty() { 1 } else { recommended_block_size::<T>(order, order) };
    let (mut left, stack) = temp_mat_zeroed::<T, _, _>(block, order, stack);
    let (mut right, stack) = temp_mat_zeroed::<T, _, _>(block, order - 1, stack);
    let (mut left, mut right, tuning) = (left.as_mat_mut(), right.as_mat_mut(), Default::default());
    bidiag::bidiag_in_place(
        matrix.rb_mut(),
        left.rb_mut(),
        right.rb_mut(),
        Par::Seq,
        stack,
        tuning,
    );

    let (mut band, stack) = stack.make_with(2 * order, |_| 0.0);
    let (mut phases, stack) = stack.make_with(vectors.len() * order, |_| one::<T>());
    for k in 0..order {
        band[k] = abs(&matrix[(k, k)]).into();
        if k > 0 {
            band[order + k - 1] = abs(&matrix[(k - 1, k)]).into();
        }
        if !vectors.is_empty() {
            if k > 0 {
                phases[order + k] = phase(conj(&matrix[(k - 1, k)]) * phases[k - 1]);
            }
            phases[k] = phase(matrix[(k, k)] * phases[order + k]);
        }
    }
    let has_converged = of_band(Band::Bidiagonal, &mut band, &phases, values, vectors, stack);
    if let [u, v] = vectors {
        reflect(matrix.rb(), left.rb(), Conj::No, u.rb_mut(), stack);
        // The right reflectors lie along rows, and are quicker to apply as columns.
        for column in 0..order {
            (column + 1..order).for_each(|row| matrix[(row, column)] = matrix[(column, row)]);
        }
        let reflectors = matrix.rb().get(1.., ..order - 1);
        reflect(reflectors, right.rb(), Conj::Yes, v.rb_mut().get_mut(1.., ..), stack);
    }
    has_converged
}

/// Likewise for a Hermitian matrix, which has one matrix of vectors.
pub fn eigen<T: ComplexField<Real: Into<f64>> + Copy>(
    mut matrix: MatMut<'_, T>,
    values: &mut [T::Real],
    vectors: &mut [MatMut<'_, T>],
    stack: &mut MemStack,
) -> bool {
    let order = values.len();
    let block = if vectors.is_empty() { 1 } else { recommended_block_size::<T>(order, order) };
    let (mut joints, stack) = temp_mat_zeroed::<T, _, _>(block, order - 1, stack);
    let mut joints = joints.as_mat_mut();
    tridiag::tridiag_in_place(
        matrix.rb_mut(),
        joints.rb_mut(),
        Par::Seq,
        stack,
        Default::default(),
    );

    let (mut band, stack) = stack.make_with(2 * order, |_| 0.0);
    let (mut phases, stack) = stack.make_with(vectors.len() * order, |_| one::<T>());
    for k in 0..order {
        band[k] = real(&matrix[(k, k)]).into();
        if k > 0 {
            band[order + k - 1] = abs(&matrix[(k, k - 1)]).into();
            if !vectors.is_empty() {
                phases[k] = phase(matrix[(k, k - 1)] * phases[k - 1]);
            }
        }
    }
    let has_converged = of_band(Band::Tridiagonal, &mut band, &phases, values, vectors, stack);
    if let [vectors] = vectors {
        let reflectors = matrix.rb().get(1.., ..order - 1);
        reflect(reflectors, joints.rb(), Conj::No, vectors.rb_mut().get_mut(1.., ..), stack);
    }
    has_converged
}

/// The values of a real band, whose `elements` are its diagonal and then its off-diagonal. The rows of its
/// vectors get back the `phases` that were taken out to make it real.
fn of_band<T: ComplexField<Real: Into<f64>> + Copy>(
    band: Band,
    elements: &mut [f64],
    phases: &[T],
    values: &mut [T::Real],
    vectors: &mut [MatMut<'_, T>],
    stack: &mut MemStack,
) -> bool {
    let (order, count) = (values.len(), vectors.len());
    let (mut reals, _) = temp_mat_zeroed::<f64, _, _>(order, count * order, stack);
    let mut reals: [_; 2] = reals.as_mat_mut().split_at_col_mut(count.min(1) * order).into();
    let reals = &mut reals[..count];
    reals.iter_mut().for_each(|identity| identity.rb_mut().diagonal_mut().fill(1.0));
    // A shift is itself rounded, so a sweep cannot clear the last few ε of `f64`.
    let tolerance = (eps::<T::Real>().into() / 4.0).max(2.0 * f64::EPSILON);
    let has_converged = elements.iter().all(|element| element.is_finite())
        && diagonalise(band, elements.split_at_mut(order).into(), reals, tolerance);
    values.iter_mut().zip(elements).for_each(|(value, found)| *value = from_f64(*found));
    for ((vectors, reals), phases) in vectors.iter_mut().zip(&*reals).zip(phases.chunks(order)) {
        for (vector, real) in vectors.rb_mut().col_iter_mut().zip(reals.as_ref().col_iter()) {
            for ((element, &real), phase) in vector.iter_mut().zip(real.iter()).zip(phases) {
                *element = mul_real(phase, &from_f64(real));
            }
        }
    }
    has_converged
}

fn reflect<T: ComplexField>(
    reflectors: MatRef<'_, T>,
    joints: MatRef<'_, T>,
    conj: Conj,
    target: MatMut<'_, T>,
    stack: &mut MemStack,
) {
    blocks::apply_block_householder_sequence_on_the_left_in_place_with_conj(
        reflectors,
        joints,
        conj,
        target,
        Par::Seq,
        stack,
    );
}
