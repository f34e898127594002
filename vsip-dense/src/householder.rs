//! QR by blocks of Householder reflections.
//!
//! faer's own QR drops a column once what is left of it falls below 16 ε times the number of rows, which
//! for a tall `f32` matrix is any column at all. This one keeps them.

use faer::dyn_stack::{MemStack, StackReq};
use faer::linalg::householder as blocks;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::traits::ComplexField;
use faer::traits::math_utils::{from_real, zero};
use faer::{Conj, MatMut, MatRef, Par};

/// The reflections that are applied at once, as products of matrices.
const BLOCK: usize = 16;

/// With fewer columns to reflect, joining reflections into a block costs more than it saves.
const FEWEST_COLUMNS: usize = 8;

/// The working memory for writing a matrix of this shape.
pub fn memory<T: ComplexField>(rows: usize, columns: usize) -> StackReq {
    blocks::apply_block_householder_sequence_on_the_left_in_place_scratch::<T>(rows, BLOCK, columns)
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
