//! Scaling of rows and columns by powers of 2, which rounds nothing. The exponents are whole numbers in the real
//! type, since a power itself may be out of range.

use super::checks;
use super::nodes::{self, as_columns, axis, greatest, sums};
use super::triangular::{Triangle, Triangles};
use crate::graph::Node;
use crate::linalg::{Task, split_matrices};
use crate::op::Op;
use crate::operations::expressions::{binary, number, select, unary, with_number};
use crate::{Context, DType, Result};

/// The greatest power of 2 that is normal, and whose reciprocal is.
fn max_exponent(dtype: DType) -> f64 {
    if dtype.real() == DType::F32 { 126.0 } else { 1022.0 }
}

/// 2 to the `exponents`, as two factors so that each is in range.
pub fn powers(exponents: &Node) -> Result<[Node; 2]> {
    let limit = 2.0 * max_exponent(exponents.dtype());
    let exponents = with_number(Op::Minimum, &with_number(Op::Maximum, exponents, -limit)?, limit)?;
    let half = unary(Op::Floor, &with_number(Op::Mul, &exponents, 0.5)?)?;
    Ok([unary(Op::Exp2, &half)?, unary(Op::Exp2, &binary(Op::Sub, &exponents, &half)?)?])
}

/// `node` times, or over, both `powers` in turn.
pub fn by_powers(op: Op, node: &Node, powers: &[Node; 2]) -> Result<Node> {
    binary(op, &binary(op, node, &powers[0])?, &powers[1])
}

/// `node` times 2 to the `exponents`.
pub fn ldexp(node: &Node, exponents: &Node) -> Result<Node> {
    by_powers(Op::Mul, node, &powers(&exponents.cast(node.dtype().real()))?)
}

/// The greater part of each element, which unlike its magnitude cannot overflow.
pub fn sizes(node: &Node) -> Result<Node> {
    let size = |part| unary(Op::Abs, &unary(part, node)?);
    if node.dtype().is_complex() {
        binary(Op::Maximum, &size(Op::Re)?, &size(Op::Im)?)
    } else {
        size(Op::Re)
    }
}

/// The exponents that bring `sizes` to between 1/2 and 1, or 0 for a size of 0.
pub fn normalising(sizes: &Node) -> Result<Node> {
    cancelling(&unary(Op::Log2, sizes)?)
}

fn cancelling(logarithms: &Node) -> Result<Node> {
    finite_or_zero(&unary(Op::Floor, &unary(Op::Neg, logarithms)?)?)
}

fn finite_or_zero(node: &Node) -> Result<Node> {
    select(&unary(Op::IsFinite, node)?, node, &number(0.0, node))
}

fn logarithms(matrices: &Node) -> Result<Node> {
    unary(Op::Log2, &sizes(matrices)?)
}

/// The exponents that bring the greatest element of each row to about 1, as if the `columns` had been scaled
/// already, and then that of each column.
fn equilibrating(logarithms: &Node, columns: &Node) -> Result<[Node; 2]> {
    let rows = cancelling(&greatest(&binary(Op::Add, logarithms, columns)?, 1)?)?;
    let columns = cancelling(&greatest(&binary(Op::Add, logarithms, &rows)?, 2)?)?;
    Ok([rows, columns])
}

/// Takes matrices A to R A C, where R and C are diagonal. The default leaves them alone, at no cost.
#[derive(Clone, Default)]
pub struct Scaling {
    /// The exponents of R as a column, and of C as a row.
    exponents: Option<[Node; 2]>,
}

/// A way to choose a scaling for some matrices.
pub type Strategy = fn(&Node) -> Result<Scaling>;

/// Those for general square matrices, from the cheapest.
pub const EQUILIBRATIONS: &[Strategy] = &[
    |matrices| Scaling::by_greatest(matrices, Op::Ge),
    |matrices| Scaling::by_greatest(matrices, Op::Lt),
    Scaling::by_geometric_means,
];

impl Scaling {
    fn new(exponents: [Node; 2]) -> Self {
        Self { exponents: Some(exponents) }
    }

    /// Brings the greatest element of each column to about 1.
    pub fn of_columns(matrices: &Node) -> Result<Self> {
        let columns = normalising(&greatest(&sizes(matrices)?, 2)?)?;
        Ok(Self::new([zeros_like(&columns)?, columns]))
    }

    /// Brings each diagonal to about 1, and keeps a Hermitian matrix so.
    pub fn of_diagonals(matrices: &Node) -> Result<Self> {
        let rows = as_columns(&normalising(&unary(Op::Sqrt, &sizes(&matrices.diagonals()?)?)?)?)?;
        Ok(Self::new([rows.clone(), rows.transposes()?]))
    }

    /// Brings the greatest element of each row and each column to about 1. In a sparse matrix, whichever go first take
    /// the scales of the others for their own, which leaves the other elements small. The rows go first if the
    /// product of the elements then `compares` so with that when the columns do.
    fn by_greatest(matrices: &Node, compares: Op) -> Result<Self> {
        let logarithms = logarithms(matrices)?;
        let pattern = unary(Op::IsFinite, &logarithms)?.cast(logarithms.dtype());
        let gain = |scaling: &[Node; 2]| {
            let exponents = binary(Op::Add, &scaling[0], &scaling[1])?;
            sums(&sums(&binary(Op::Mul, &pattern, &exponents)?, 1)?, 2)
        };
        let rows_first = equilibrating(&logarithms, &number(0.0, &logarithms))?;
        let columns_first = equilibrating(&logarithms, &cancelling(&greatest(&logarithms, 2)?)?)?;
        let choice = binary(compares, &gain(&rows_first)?, &gain(&columns_first)?)?;
        Self::new(rows_first).or(&choice, &Self::new(columns_first))
    }

    /// Curtis and Reid's scaling, which undoes any of both rows and columns, even in a sparse matrix. It is the
    /// least-squares fit of a term for each row and each column to the logarithms of the elements that are not 0.
    fn by_geometric_means(matrices: &Node) -> Result<Self> {
        /// The fit is free to move a constant from the rows to the columns. This centres the columns on 0.
        const RIDGE: f64 = 1e-9;
        let (logarithms, (_, shape)) = (logarithms(matrices)?, split_matrices(matrices.shape())?);
        let pattern = unary(Op::IsFinite, &logarithms)?.cast(DType::F64);
        let known = finite_or_zero(&logarithms)?.cast(DType::F64);
        // The normal equations of the columns, with the rows' terms eliminated.
        let shares =
            binary(Op::Div, &pattern, &with_number(Op::Maximum, &sums(&pattern, 1)?, 1.0)?)?;
        let [couplings] = Task::Product.call(&[&shares.transposes()?, &pattern])?;
        let identity = nodes::identity(matrices.context(), shape, DType::F64)?;
        let counts =
            binary(Op::Mul, &identity, &with_number(Op::Add, &sums(&pattern, 2)?, RIDGE)?)?;
        let [factor, _] = Task::Cholesky.call(&[&binary(Op::Sub, &counts, &couplings)?])?;
        let lower = Triangles::new(factor.transposes()?, Triangle::Lower);
        let excess = binary(Op::Sub, &binary(Op::Mul, &shares, &sums(&known, 1)?)?, &known)?;
        let sides = sums(&excess, 2)?.transposes()?;
        let columns = lower.substitute(true, &lower.substitute(false, &sides)?)?.transposes()?;
        // Scales far wider than the elements' range would hide a true growth, as of the solutions of x[i + 1] = 2 x[i].
        let negated =
            select(&pattern.cast(DType::Bool), &unary(Op::Neg, &logarithms)?, &logarithms)?;
        let [top, bottom] = [&logarithms, &negated].map(|node| greatest(&greatest(node, 1)?, 2));
        let range = binary(Op::Add, &top?, &bottom?)?;
        let columns = [columns.cast(range.dtype()), unary(Op::Neg, &range)?, range];
        equilibrating(&logarithms, &finite_or_zero(&Node::apply(Op::Clamp, columns)?)?)
            .map(Self::new)
    }

    /// This scaling for the matrices that are `kept`, and the `other` for the rest.
    pub fn or(&self, kept: &Node, other: &Self) -> Result<Self> {
        let Some(others) = &other.exponents else { return Ok(self.clone()) };
        let [rows, columns] = [0, 1].map(|side| match &self.exponents {
            Some(own) => select(kept, &own[side], &others[side]),
            None => select(kept, &number(0.0, &others[side]), &others[side]),
        });
        let (rows, columns) = (rows?, columns?);
        crate::run::evaluate(&[&rows, &columns])?;
        Ok(Self::new([rows, columns]))
    }

    /// The exponents of R as a column, and of C as a row, unless nothing is scaled.
    pub fn exponents(&self) -> Option<&[Node; 2]> {
        self.exponents.as_ref()
    }

    /// With other exponents, which `change` makes of these.
    pub fn map(&self, change: impl FnOnce(&Node, &Node) -> Result<[Node; 2]>) -> Result<Self> {
        let exponents = self.exponents().map(|[rows, columns]| change(rows, columns));
        Ok(Self { exponents: exponents.transpose()? })
    }

    pub fn transfer(&self, context: &Context) -> Self {
        let transfer = |pair: &[Node; 2]| pair.each_ref().map(|part| part.transfer(context));
        Self { exponents: self.exponents().map(transfer) }
    }

    /// R `matrices` C.
    pub fn apply(&self, matrices: &Node) -> Result<Node> {
        let Some([rows, columns]) = &self.exponents else { return Ok(matrices.clone()) };
        ldexp(matrices, &binary(Op::Add, rows, columns)?)
    }

    /// The reverse of [`apply`](Self::apply).
    pub fn undo(&self, matrices: &Node) -> Result<Node> {
        self.map(|rows, columns| Ok([unary(Op::Neg, rows)?, unary(Op::Neg, columns)?]))?
            .apply(matrices)
    }

    /// The solutions for A or its adjoint, given how to `solve` for R A C or its adjoint.
    pub fn solve(
        &self,
        is_adjoint: bool,
        sides: &Node,
        solve: impl FnOnce(&Node) -> Result<Node>,
    ) -> Result<Node> {
        let Some([rows, columns]) = &self.exponents else { return solve(sides) };
        let columns = &columns.transposes()?;
        let (before, after) = if is_adjoint { (columns, rows) } else { (rows, columns) };
        // Each side is scaled too, to at least 1, and to where a growth of 1 / ε leaves it in range.
        let top = match before.shape()[axis(before, 2)] {
            1 => binary(Op::Add, &unary(Op::Log2, &greatest(&sizes(sides)?, 2)?)?, before)?,
            _ => greatest(&binary(Op::Add, &logarithms(sides)?, before)?, 2)?,
        };
        let ceiling = max_exponent(sides.dtype()) + checks::epsilon(sides.dtype()).log2() - 4.0;
        let target = with_number(Op::Minimum, &with_number(Op::Maximum, &top, 0.0)?, ceiling)?;
        let shift = cancelling(&binary(Op::Sub, &top, &target)?)?;
        let solutions = solve(&ldexp(sides, &binary(Op::Add, before, &shift)?)?)?;
        ldexp(&solutions, &binary(Op::Sub, after, &shift)?)
    }

    /// `count` numbers in `f64` for each matrix, whose product is the determinant of R⁻¹ C⁻¹. They are nearly
    /// equal, and so in range.
    pub fn determinant_factors(&self, count: usize) -> Result<Option<Node>> {
        let Some([rows, columns]) = &self.exponents else { return Ok(None) };
        let [rows, columns] = [rows, columns].map(|exponents| exponents.cast(DType::F64));
        let total =
            nodes::without_axis(&binary(Op::Add, &sums(&rows, 2)?, &sums(&columns, 1)?)?, 1)?;
        // By Hermite's identity, the floors of (k + n) / count add up to n.
        let indices = nodes::counting(total.context(), 1, count)?.cast(DType::F64);
        let shares = with_number(Op::Div, &binary(Op::Sub, &indices, &total)?, count as f64)?;
        unary(Op::Exp2, &unary(Op::Floor, &shares)?).map(Some)
    }
}

/// The exponents of a side that is not scaled.
pub fn zeros_like(exponents: &Node) -> Result<Node> {
    number(0.0, exponents).reshape(&[1, 1])
}
