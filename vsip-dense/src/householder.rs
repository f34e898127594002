//! QR by blocks of Householder reflections.
//!
//! faer's own QR drops a column once what is left of it falls below 16 ε times the number of rows, which
//! for a tall `f32` matrix is any column at all. This one keeps them.

use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::householder as blocks;
use faer::linalg::matmul::matmul;
use faer::linalg::{temp_mat_scratch, temp_mat_zeroed};
use faer::mat::AsMatMut;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ComplexField;
use faer::traits::math_utils::{from_real, one, zero};
use faer::{Accum, Conj, MatMut, MatRef, Par};

use crate::{Triangle, pairwise};

/// The reflections that are applied at once, as products of matrices.
const BLOCK: usize = 16;

/// With fewer columns to reflect, joining reflections into a block costs more than it saves.
const FEWEST_COLUMNS: usize = 8;

/// The working memory for writing a matrix of this shape.
pub fn memory<T: ComplexField>(rows: usize, columns: usize) -> StackReq {
    let sums = pairwise::memory::<T>([BLOCK, columns.max(BLOCK)], rows);
    temp_mat_scratch::<T>(BLOCK, columns).and(sums)
}

pub fn factor<T: ComplexField + Copy>(
    mut matrix: MatMut<'_, T>,
    scales: &mut [T],
    stack: &mut MemStack,
) {
    for (block, scales) in scales.chunks_mut(BLOCK).enumerate() {
        let corner = matrix.rb_mut().get_mut(block * BLOCK.., block * BLOCK..);
        let (mut panel, beyond) = corner.split_at_col_mut(scales.len());
        for (step, scale) in scales.iter_mut().enumerate() {
            let (mut column, rest) = panel.rb_mut().get_mut(step.., step..).split_at_col_mut(1);
            let (mut head, tail) = column.rb_mut().col_mut(0).split_at_row_mut(1);
            *scale = from_real(&blocks::make_householder_in_place(&mut head[0], tail).tau);
            reflect(column.rb(), &[*scale], true, rest, stack);
        }
        reflect(panel.rb(), scales, true, beyond, stack);
    }
}

pub fn reflect<T: ComplexField + Copy>(
    reflectors: MatRef<'_, T>,
    scales: &[T],
    is_adjoint: bool,
    mut target: MatMut<'_, T>,
    stack: &mut MemStack,
) {
    let width = match target.ncols() {
        0 => return,
        1..FEWEST_COLUMNS => 1,
        _ => BLOCK,
    };
    let (count, mut room) = (scales.len().div_ceil(width), [zero::<T>(); BLOCK * BLOCK]);
    for step in 0..count {
        let first = width * if is_adjoint { step } else { count - 1 - step };
        let len = width.min(scales.len() - first);
        let basis = reflectors.get(first.., first..first + len);
        if basis.nrows() > pairwise::MAX_TERMS {
            let rows = target.rb_mut().get_mut(first.., ..);
            reflect_long(basis, &scales[first..first + len], is_adjoint, rows, stack);
            continue;
        }
        let mut joint = MatMut::from_column_major_slice_mut(&mut room[..len * len], len, len);
        (0..len).for_each(|place| joint[(place, place)] = scales[first + place]);
        blocks::upgrade_householder_factor(joint.rb_mut(), basis, len, 1, Par::Seq);
        let (joint, rows) = (joint.rb(), target.rb_mut().get_mut(first.., ..));
        if is_adjoint {
            blocks::apply_block_householder_transpose_on_the_left_in_place_with_conj(
                basis,
                joint,
                Conj::Yes,
                rows,
                Par::Seq,
                stack,
            );
        } else {
            blocks::apply_block_householder_on_the_left_in_place_with_conj(
                basis,
                joint,
                Conj::No,
                rows,
                Par::Seq,
                stack,
            );
        }
    }
}

/// One block of reflections, I - V J⁻¹ Vᴴ, with pairwise sums where faer's are running ones. The joint J is the
/// upper triangle of Vᴴ V, with the scales on its diagonal.
fn reflect_long<T: ComplexField + Copy>(
    basis: MatRef<'_, T>,
    scales: &[T],
    is_adjoint: bool,
    target: MatMut<'_, T>,
    stack: &mut MemStack,
) {
    let (len, mut rooms) = (scales.len(), [[zero::<T>(); BLOCK * BLOCK]; 2]);
    let [mut head, mut joint] = rooms
        .each_mut()
        .map(|room| MatMut::from_column_major_slice_mut(&mut room[..len * len], len, len));
    head.copy_from_strict_triangular_lower(basis.get(..len, ..));
    head.rb_mut().diagonal_mut().fill(one());
    let (head, tail) = (head.rb(), basis.get(len.., ..));
    let project =
        |mut product: MatMut<'_, T>, top: MatRef<'_, T>, rest: MatRef<'_, T>, stack: &mut _| {
            pairwise::multiply(
                (tail.transpose(), Conj::Yes),
                (rest, Conj::No),
                product.rb_mut(),
                stack,
            );
            matmul(product, Accum::Add, head.adjoint(), top, one(), Par::Seq);
        };
    if len > 1 {
        project(joint.rb_mut(), head, tail, stack);
    }
    (0..len).for_each(|place| joint[(place, place)] = scales[place]);

    let (mut weights, stack) = temp_mat_zeroed::<T, _, _>(len, target.ncols(), stack);
    let (mut weights, (top, rest)) = (weights.as_mat_mut(), target.split_at_row_mut(len));
    project(weights.rb_mut(), top.rb(), rest.rb(), stack);
    let joint = Triangle { matrix: (joint.rb(), Conj::No), is_lower: false, is_unit: false };
    let joint = if is_adjoint { joint.adjoint() } else { joint };
    joint.solve(weights.rb_mut());
    matmul(top, Accum::Add, head, weights.rb(), -one::<T>(), Par::Seq);
    matmul(rest, Accum::Add, tail, weights.rb(), -one::<T>(), Par::Seq);
}
