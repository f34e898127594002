//! faer's divide and conquer, which finds the vectors of a large matrix several times sooner than the QR
//! iteration. Its SVD can be far off where values are clustered or graded, so every result is checked.

use faer::diag::DiagMut;
use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::evd::{self, ComputeEigenvectors, SelfAdjointEvdParams};
use faer::linalg::matmul::matmul_with_conj;
use faer::linalg::svd::{self, ComputeSvdVectors, SvdParams};
use faer::linalg::{temp_mat_scratch, temp_mat_zeroed};
use faer::mat::AsMatMut;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ComplexField;
use faer::traits::math_utils::{eps, from_f64, mul_real, one, real, zero};
use faer::{Accum, Auto, Conj, MatMut, MatRef, Par, unzip, zip};

use crate::numbers::pseudorandom;

/// The least order at which it is tried.
const MIN_ORDER: usize = 96;

/// Smaller parts go to faer's QR iteration, whose error grows with their order.
const LEAF_ORDER: usize = 32;

/// The random vectors with which a result is checked.
const PROBES: usize = 4;

fn svd_params<T: ComplexField>() -> SvdParams {
    SvdParams { recursion_threshold: LEAF_ORDER, ..Auto::<T>::auto() }
}

fn eigen_params<T: ComplexField>() -> SelfAdjointEvdParams {
    SelfAdjointEvdParams { recursion_threshold: LEAF_ORDER, ..Auto::<T>::auto() }
}

/// The working memory for a matrix of this order, with so many matrices of `vectors`.
pub fn memory<T: ComplexField>(order: usize, vectors: usize) -> StackReq {
    let (full, yes) = (ComputeSvdVectors::Full, ComputeEigenvectors::Yes);
    let own = match vectors {
        _ if vectors == 0 || order < MIN_ORDER => return StackReq::EMPTY,
        1 => evd::self_adjoint_evd_scratch::<T>(order, yes, Par::Seq, eigen_params::<T>().into()),
        _ => svd::svd_scratch::<T>(order, order, full, full, Par::Seq, svd_params::<T>().into()),
    };
    let checks = temp_mat_scratch::<T>(order, 3 * PROBES);
    StackReq::all_of(&[
        temp_mat_scratch::<T>(order, order),
        StackReq::new::<T>(order),
        own.or(checks),
    ])
}

/// Fills `values` and `vectors`, which are the eigenvectors or else U and V, and tells whether it could.
pub fn decompose<T: ComplexField<Real: Into<f64>> + Copy>(
    matrix: MatRef<'_, T>,
    values: &mut [T::Real],
    vectors: &mut [MatMut<'_, T>],
    stack: &mut MemStack,
) -> bool {
    let order = values.len();
    if vectors.is_empty() || order < MIN_ORDER {
        return false;
    }
    let size: f64 = matrix.norm_max().into();
    if size == 0.0 || is_graded(matrix, size) {
        return false;
    }
    // faer's tests of convergence take the elements to be about 1.
    let scale = size.log2().ceil().exp2();
    let (mut scaled, stack) = temp_mat_zeroed::<T, _, _>(order, order, stack);
    let (mut scaled, inverse) = (scaled.as_mat_mut(), from_f64(1.0 / scale));
    zip!(scaled.rb_mut(), matrix).for_each(|unzip!(to, from)| *to = mul_real(from, &inverse));

    let (mut found, stack) = stack.make_with(order, |_| zero::<T>());
    let (scaled, diagonal) = (scaled.rb(), DiagMut::from_slice_mut(&mut found));
    let has_converged = match vectors {
        [u, v] => {
            let (u, v, params) = (Some(u.rb_mut()), Some(v.rb_mut()), svd_params::<T>().into());
            svd::svd(scaled, diagonal, u, v, Par::Seq, stack, params).is_ok()
        }
        _ => {
            let (vectors, params) = (Some(vectors[0].rb_mut()), eigen_params::<T>().into());
            evd::self_adjoint_evd(scaled, diagonal, vectors, Par::Seq, stack, params).is_ok()
        }
    };
    for (value, found) in values.iter_mut().zip(found.iter()) {
        *value = real(found) * from_f64::<T::Real>(scale);
    }
    let is_sorted = match vectors.len() {
        1 => values.is_sorted(),
        _ => values.iter().rev().is_sorted(),
    };
    has_converged && is_sorted && is_accurate(scaled, &found, vectors, stack)
}

/// Whether a row or a column is so small that an error of ε in the whole would take half its digits.
fn is_graded<T: ComplexField<Real: Into<f64>>>(matrix: MatRef<'_, T>, size: f64) -> bool {
    let small = size * eps::<T::Real>().into().sqrt();
    let mut lines = matrix.col_iter().chain(matrix.transpose().col_iter());
    lines.any(|line| (f64::MIN_POSITIVE..small).contains(&line.norm_max().into()))
}

/// Whether A V = U S, Uᴴ U = I and Vᴴ V = I hold to rounding error, on random vectors.
fn is_accurate<T: ComplexField<Real: Into<f64>> + Copy>(
    matrix: MatRef<'_, T>,
    values: &[T],
    vectors: &[MatMut<'_, T>],
    stack: &mut MemStack,
) -> bool {
    let (order, u, v) = (values.len(), vectors[0].rb(), vectors[vectors.len() - 1].rb());
    let (mut room, _) = temp_mat_zeroed::<T, _, _>(order, 3 * PROBES, stack);
    let (mut probes, rest) = room.as_mat_mut().split_at_col_mut(PROBES);
    let (mut turned, mut result) = rest.split_at_col_mut(PROBES);
    let multiply = |product: MatMut<'_, T>, left: MatRef<'_, T>, conj, right: MatRef<'_, T>| {
        matmul_with_conj(product, Accum::Replace, left, conj, right, Conj::No, one(), Par::Seq);
    };
    let places = (0..PROBES).flat_map(|column| (0..order).map(move |row| (row, column)));
    places.clone().zip(0..).for_each(|(at, index)| probes[at] = from_f64(pseudorandom(index)));
    let tolerance = 2.0 * (order as f64).sqrt() * eps::<T::Real>().into() * probes.norm_l2().into();

    for vectors in vectors {
        multiply(turned.rb_mut(), vectors.rb(), Conj::No, probes.rb());
        multiply(result.rb_mut(), vectors.rb().transpose(), Conj::Yes, turned.rb());
        result -= probes.rb();
        if !(..=tolerance).contains(&result.norm_l2().into()) {
            return false;
        }
    }
    multiply(turned.rb_mut(), v, Conj::No, probes.rb());
    multiply(result.rb_mut(), matrix, Conj::No, turned.rb());
    places.for_each(|at| probes[at] *= values[at.0]);
    multiply(turned.rb_mut(), u, Conj::No, probes.rb());
    result -= turned.rb();
    let norm = MatRef::from_column_major_slice(values, order, 1).norm_max().into();
    result.norm_l2().into() <= tolerance * norm
}
