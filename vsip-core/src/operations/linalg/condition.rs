//! Tells matrices that are singular to working precision from those that are only badly scaled.
//!
//! As in LAPACK's expert drivers, the test is an estimate of the condition number after equilibration.

use super::checks::{self, Failure};
use super::nodes::{as_columns, every_row, greatest, magnitudes, sums};
use super::scaling::{Scaling, Strategy};
use crate::graph::Node;
use crate::linalg::safe_exponent;
use crate::op::Op;
use crate::operations::expressions::{binary, number, select, unary, with_number};
use crate::{DType, Result};

/// A way to factor square matrices, and to judge the result.
pub trait Factorisation: Sized {
    /// The scalings to try in turn on a matrix that fails without.
    const STRATEGIES: &[Strategy];

    /// Rows are scaled before the first try if their norms differ by more than this factor.
    const MAX_ROW_RATIO: f64 = f64::INFINITY;

    /// The lazy factors of finite `matrices` with these ∞-`norms`, and a column for each whose greatest element
    /// estimates its condition number.
    fn factor(matrices: &Node, norms: &Node) -> Result<(Self, Node)>;
}

/// The factors of matrices after a scaling.
pub struct Equilibrated<F> {
    pub factors: F,
    pub scaling: Scaling,
    /// What was factored.
    pub scaled: Node,
    /// A column for each matrix, which is true throughout unless it failed.
    pub is_sound: Node,
    /// The first matrix that no scaling helped.
    pub failure: Option<Failure>,
}

/// Factors `matrices`, which must be finite. Each is scaled only if it needs that, whatever else is in its batch.
/// Any nodes `beside` them are evaluated in the first pass.
pub fn equilibrate<F: Factorisation>(matrices: &Node, beside: &[&Node]) -> Result<Equilibrated<F>> {
    let rows = row_norms(matrices)?;
    let (mut norms, mut scaling) = (greatest(&rows, 2)?, Scaling::default());
    let (mut scaled, limit) = (matrices.clone(), 1.0 / checks::epsilon(matrices.dtype()));
    let mut is_sound = is_well_scaled(&rows, &norms, F::MAX_ROW_RATIO)?;
    // The first strategy is tried again after a try without it, for the matrices that have not had it.
    let mut strategies = F::STRATEGIES.iter();
    let mut strategy = None;
    if !checks::all(&is_sound, &[beside, &[&norms]].concat())? {
        checks::finite(matrices, &[])?;
        strategy = F::STRATEGIES.first();
    }
    loop {
        if let Some(strategy) = strategy {
            scaling = scaling.or(&every_row(&is_sound)?, &strategy(matrices)?)?;
            scaled = scaling.apply(matrices)?;
            norms = greatest(&row_norms(&scaled)?, 2)?;
            crate::run::evaluate(&[&scaled, &norms])?;
        }
        let (factors, conditions) = F::factor(&scaled, &norms)?;
        is_sound = with_number(Op::Lt, &conditions, limit)?;
        if checks::all(&is_sound, &[])? {
            return Ok(Equilibrated { factors, scaling, scaled, is_sound, failure: None });
        }
        strategy = strategies.next();
        if strategy.is_none() {
            return Ok(Equilibrated {
                factors,
                scaling,
                scaled,
                is_sound,
                failure: Failure::first(&conditions, limit)?,
            });
        }
    }
}

/// Whether each of the `rows` is finite, far from the ends of the range, and within a `ratio` of the greatest.
pub fn is_well_scaled(rows: &Node, greatest: &Node, ratio: f64) -> Result<Node> {
    let limit = safe_exponent(rows.dtype()).exp2();
    let least = with_number(Op::Maximum, &with_number(Op::Div, greatest, ratio)?, 1.0 / limit)?;
    binary(Op::And, &binary(Op::Ge, rows, &least)?, &with_number(Op::Le, rows, limit)?)
}

/// Quicker than [`magnitudes`], and as good for numbers that are well scaled. Others overflow, or count as 0.
pub fn quick_magnitudes(node: &Node) -> Result<Node> {
    match node.dtype().is_complex() {
        true => unary(Op::Sqrt, &unary(Op::NormSqr, node)?),
        false => unary(Op::Abs, node),
    }
}

/// A column of the sums of the magnitudes along each row.
fn row_norms(matrices: &Node) -> Result<Node> {
    sums(&quick_magnitudes(matrices)?, 1)
}

/// A column of condition numbers, from the `sums` that `Task::Condition` gave.
pub fn conditions(sums: &Node, norms: &Node) -> Result<Node> {
    binary(Op::Mul, &magnitudes(&as_columns(sums)?)?, norms)
}

/// Infinite `conditions` for the matrices whose `status` is not 0.
pub fn unless_broken(conditions: &Node, status: &Node) -> Result<Node> {
    let is_broken = as_columns(&as_columns(&status.cast(DType::Bool))?)?;
    select(&is_broken, &number(f64::INFINITY, conditions), conditions)
}
