//! The adjoints of matrix products, substitutions and factorisations. Solves, inverses and determinants are made of those.

use super::{Gradients, no_derivative, views};
use crate::graph::{Call, Entry, Node};
use crate::layout::Layout;
use crate::linalg::{Matrices, Task, split_matrices};
use crate::op::Op;
use crate::operations::expressions::{add, conj, unary, with_number};
use crate::operations::linalg::{adjoints, matmul, tril, triu};
use crate::operations::take::take_along_axis;
use crate::routine::Routine;
use crate::{Result, Strides};

pub(super) fn call(entry: &Entry, call: &Call, g: &Node) -> Result<Gradients> {
    let Routine::Linalg(linalg) = &call.routine else { return no_derivative("a custom operation") };
    match linalg.task {
        Task::Product | Task::Substitute { .. } | Task::Cholesky | Task::Lu => {}
        Task::Qr | Task::Reflect { .. } => {
            return no_derivative("a QR factorisation, as in a least-squares solve or an SVD,");
        }
        Task::Svd { .. } => return no_derivative("an SVD"),
        Task::Eigen { .. } => return no_derivative("an eigendecomposition"),
        Task::Toeplitz => return no_derivative("a Toeplitz solve"),
        Task::Condition { .. } => return no_derivative("a condition number"),
    }
    let (batch, _) = split_matrices(g.shape())?;
    let layout = |k: usize| layout_of(&linalg.inputs[k], batch, call.offsets[k]);
    let as_read =
        |k: usize, node: Node| if linalg.inputs[k].is_conjugated { conj(&node) } else { Ok(node) };
    let input = |k: usize| as_read(k, entry.operands[k].region(layout(k))?);
    let of_inputs = match linalg.task {
        Task::Product => entry.each(|k| match k {
            0 => matmul(g, &adjoints(&input(1)?)?),
            _ => matmul(&adjoints(&input(0)?)?, g),
        })?,
        Task::Substitute { is_lower, is_unit } => {
            let sides = substitute(&adjoints(&input(0)?)?, !is_lower, is_unit, g)?;
            entry.each(|k| match k {
                0 => {
                    let whole = unary(Op::Neg, &matmul(&sides, &adjoints(&entry.result)?)?)?;
                    let first = isize::from(is_unit);
                    if is_lower { tril(&whole, -first) } else { triu(&whole, first) }
                }
                _ => Ok(sides.clone()),
            })?
        }
        // Factors are column-major, and so come as their transposes.
        Task::Cholesky => vec![Some(cholesky(&entry.result.transposes()?, &g.transposes()?)?)],
        _ => vec![Some(lu(&entry.result.transposes()?, &entry.outputs[1], &g.transposes()?)?)],
    };
    entry.each(|k| {
        let gradient = of_inputs[k].clone().expect("it is needed");
        views::view(&as_read(k, gradient)?, &layout(k), entry.operands[k].len())
    })
}

/// Where the matrices lie in their operand, with the axes of `batch`.
fn layout_of(matrices: &Matrices, batch: &[usize], offset: usize) -> Layout {
    let (mut strides, mut later) = (Strides::from_slice(&matrices.strides), 1);
    for &len in batch.iter().rev() {
        strides.insert(0, if len == 1 { 0 } else { matrices.start(later) });
        later *= len;
    }
    Layout { shape: [batch, &matrices.shape].concat().into(), strides, offset: offset as isize }
}

fn substitute(triangles: &Node, is_lower: bool, is_unit: bool, sides: &Node) -> Result<Node> {
    Task::Substitute { is_lower, is_unit }.call(&[triangles, sides]).map(|[solutions]| solutions)
}

/// With A = L Lᴴ it is L⁻ᴴ M L⁻¹, where M is the Hermitian matrix that has the lower triangle of Lᴴ G. Only the lower
/// triangle of A is read, so that stands for the upper one too.
fn cholesky(factor: &Node, g: &Node) -> Result<Node> {
    let upper = adjoints(&tril(factor, 0)?)?;
    let half = with_halved_diagonal(&matmul(&upper, &tril(g, 0)?)?)?;
    let left = substitute(&upper, false, false, &add(&half, &adjoints(&half)?)?)?;
    with_halved_diagonal(&substitute(&upper, false, false, &adjoints(&left)?)?)
}

/// The lower triangles, with half their diagonals.
fn with_halved_diagonal(matrices: &Node) -> Result<Node> {
    with_number(Op::Mul, &add(&tril(matrices, 0)?, &tril(matrices, -1)?)?, 0.5)
}

/// With P A = L U it is Pᵀ L⁻ᴴ M U⁻ᴴ, where M is Lᴴ G below the diagonal and G Uᴴ elsewhere, each with that factor's part of G.
fn lu(packed: &Node, inverse_order: &Node, g: &Node) -> Result<Node> {
    let of_lower = tril(g, -1)?;
    let below = add(&of_lower, &matmul(&adjoints(&tril(packed, -1)?)?, &of_lower)?)?;
    let above = matmul(&triu(g, 0)?, &adjoints(&triu(packed, 0)?)?)?;
    let left =
        substitute(&adjoints(packed)?, false, true, &add(&tril(&below, -1)?, &triu(&above, 0)?)?)?;
    let permuted = adjoints(&substitute(packed, false, false, &adjoints(&left)?)?)?;
    let axes = inverse_order.shape().len();
    take_along_axis(&permuted, axes - 1, &inverse_order.view(|layout| layout.insert_axis(axes))?)
}
