//! Matrix products whose long sums are added pairwise.
//!
//! The error of a running sum grows with its length: over ten million `f32` terms it can be 1%.

use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::matmul::matmul_with_conj;
use faer::linalg::{temp_mat_scratch, temp_mat_zeroed};
use faer::mat::AsMatMut;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ComplexField;
use faer::traits::math_utils::one;
use faer::{Accum, MatMut, Par};

use crate::Operand;

/// The most terms in one running sum.
pub const MAX_TERMS: usize = 4096;

/// The working memory for a product of this shape, with this many `terms` in each element.
pub fn memory<T: ComplexField>([rows, columns]: [usize; 2], terms: usize) -> StackReq {
    let levels = terms.div_ceil(MAX_TERMS).next_power_of_two().ilog2();
    temp_mat_scratch::<T>(rows.max(columns), rows.min(columns)).array(levels as usize)
}

/// Fills `product`.
pub fn multiply<T: ComplexField>(
    (left, left_conj): Operand<'_, T>,
    (right, right_conj): Operand<'_, T>,
    mut product: MatMut<'_, T>,
    stack: &mut MemStack,
) {
    let terms = left.ncols();
    if terms <= MAX_TERMS {
        let replace = Accum::Replace;
        return matmul_with_conj(
            product,
            replace,
            left,
            left_conj,
            right,
            right_conj,
            one(),
            Par::Seq,
        );
    }
    let middle = terms.div_ceil(MAX_TERMS) / 2 * MAX_TERMS;
    let (lefts, rights) = (left.split_at_col(middle), right.split_at_row(middle));
    multiply((lefts.0, left_conj), (rights.0, right_conj), product.rb_mut(), stack);
    // faer pads columns, so the longer side goes down them.
    let (rows, columns) = product.shape();
    let (mut rest, stack) = temp_mat_zeroed::<T, _, _>(rows.max(columns), rows.min(columns), stack);
    let mut rest =
        if rows > columns { rest.as_mat_mut() } else { rest.as_mat_mut().transpose_mut() };
    multiply((lefts.1, left_conj), (rights.1, right_conj), rest.rb_mut(), stack);
    product += rest.rb();
}
