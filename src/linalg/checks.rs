//! Finds bad matrices, and says where they are.

use ndarray::IxDyn;
use vsip_core::graph::{Node, Reduction};
use vsip_core::linalg::{Task, split_matrices};
use vsip_core::op::Op;
use vsip_core::{DType, Result, fail};

use super::nodes::unary;
use crate::Array;

/// The batch and the shape of matrices that are small enough to factor.
pub fn factorable(node: &Node) -> Result<(&[usize], [usize; 2])> {
    let (batch, shape) = split_matrices(node.shape())?;
    Task::check_size(shape).map(|()| (batch, shape))
}

/// The order of square matrices, which `purpose` needs.
pub fn square(node: &Node, purpose: &str) -> Result<usize> {
    match factorable(node)? {
        (_, [rows, columns]) if rows == columns => Ok(rows),
        _ => fail!(Shape, "{purpose} needs square matrices, not shape {:?}", node.shape()),
    }
}

/// Names the matrix at this index along each axis of a batch.
fn matrix_at(place: &[usize]) -> String {
    match place {
        [] => "the matrix".into(),
        _ => format!("the matrix at {place:?} in the batch"),
    }
}

/// The index along each axis of the element at `flat`.
fn unravel(mut flat: usize, shape: &[usize]) -> Vec<usize> {
    let mut index = shape.to_vec();
    for place in index.iter_mut().rev() {
        (flat, *place) = (flat / *place, flat % *place);
    }
    index
}

/// Whether no element is false. Any nodes `beside` it are evaluated in the same pass.
pub fn all(mask: &Node, beside: &[&Node]) -> Result<bool> {
    let all = mask.reduce(Reduction::All, None)?;
    vsip_core::run::evaluate(&[&[&all], beside].concat())?;
    all.element(&[])
}

/// The index of the first false element, unless [`all`] are true.
fn first_false(mask: &Node, beside: &[&Node]) -> Result<Option<Vec<usize>>> {
    if all(mask, beside)? {
        return Ok(None);
    }
    let flat = Array::<u8, IxDyn>::wrap(mask.cast(DType::U8)).argmin().get()?;
    Ok(Some(unravel(flat, mask.shape())))
}

/// Fails at the first element that is infinite or NaN, on which libraries differ or never finish. Any nodes
/// `beside` it are evaluated in the same pass.
pub fn finite(matrices: &Node, beside: &[&Node]) -> Result<()> {
    if let Some(index) = first_false(&unary(Op::IsFinite, matrices)?, beside)? {
        let (place, [row, column]) = split_matrices(&index)?;
        fail!(InvalidArgument, "{} is not finite in row {row}, column {column}", matrix_at(place));
    }
    Ok(())
}

/// The first place in the batch whose status is not 0, and that status.
fn first_failure(status: &Node) -> Result<Option<(Vec<usize>, i32)>> {
    let statuses = status.to_vec::<i32>()?;
    let flat = statuses.iter().position(|&status| status != 0);
    Ok(flat.map(|flat| (unravel(flat, status.shape()), statuses[flat])))
}

pub fn positive_definite(status: &Node) -> Result<()> {
    if let Some((place, status)) = first_failure(status)? {
        let (matrix, pivot) = (matrix_at(&place), status - 1);
        fail!(
            NotPositiveDefinite,
            "{matrix} is not positive definite: pivot {pivot} is not above 0"
        );
    }
    Ok(())
}

pub fn converged(status: &Node, values: &str) -> Result<()> {
    if let Some((place, _)) = first_failure(status)? {
        fail!(NoConvergence, "the {values} of {} did not converge", matrix_at(&place));
    }
    Ok(())
}

/// Fails at the first pivot, along the last axis, that is not sound.
pub fn pivots(is_sound: &Node) -> Result<()> {
    if let Some((pivot, place)) = first_false(is_sound, &[])?.as_deref().and_then(<[_]>::split_last)
    {
        fail!(Singular, "{} is singular: pivot {pivot} vanishes", matrix_at(place));
    }
    Ok(())
}

/// The machine epsilon of a type's parts.
pub fn epsilon(dtype: DType) -> f64 {
    if dtype.real() == DType::F32 { f32::EPSILON.into() } else { f64::EPSILON }
}
