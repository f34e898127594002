//! Triangular solves, and the estimate of a condition number that is made with them.

use faer::linalg::triangular_solve as triangular;
use faer::reborrow::ReborrowMut;
use faer::traits::ComplexField;
use faer::traits::math_utils::from_f64;
use faer::{Conj, MatMut, Par};

use crate::Operand;
use crate::numbers::{phase, pseudorandom};

/// One triangle of a square matrix.
#[derive(Clone, Copy)]
pub struct Triangle<'a, T> {
    /// The whole matrix.
    pub matrix: Operand<'a, T>,
    /// Which triangle is read.
    pub is_lower: bool,
    /// Whether ones stand for the diagonal.
    pub is_unit: bool,
}

impl<T: ComplexField + Copy> Triangle<'_, T> {
    /// Replaces `sides` by the solutions.
    pub(crate) fn solve(self, sides: MatMut<'_, T>) {
        let solve = match (self.is_lower, self.is_unit) {
            (true, true) => triangular::solve_unit_lower_triangular_in_place_with_conj,
            (true, false) => triangular::solve_lower_triangular_in_place_with_conj,
            (false, true) => triangular::solve_unit_upper_triangular_in_place_with_conj,
            (false, false) => triangular::solve_upper_triangular_in_place_with_conj,
        };
        solve(self.matrix.0, self.matrix.1, sides, Par::Seq);
    }

    pub(crate) fn adjoint(self) -> Self {
        let matrix = (self.matrix.0.transpose(), self.matrix.1.compose(Conj::Yes));
        Self { matrix, is_lower: !self.is_lower, ..self }
    }
}

/// One step of Hager's method on the product of `factors`. The adjoint's solution for a random side has the
/// phases of the inverse's greatest rows, so the solution for those phases sums their magnitudes.
pub fn estimate<T: ComplexField + Copy>(factors: &[Triangle<'_, T>], sums: &mut [T]) {
    let order = sums.len();
    sums.iter_mut().enumerate().for_each(|(row, sum)| *sum = from_f64(pseudorandom(row)));
    let mut column = MatMut::from_column_major_slice_mut(sums, order, 1);
    factors.iter().rev().for_each(|factor| factor.adjoint().solve(column.rb_mut()));
    column.rb_mut().col_mut(0).iter_mut().for_each(|element| *element = phase(*element));
    factors.iter().for_each(|factor| factor.solve(column.rb_mut()));
}
