//! The QR factorisation, and the least-squares and covariance solves that come of it.

use super::checks::Failure;
use super::nodes::{self, as_columns, magnitudes, merged, resized};
use super::reflections::Reflections;
use super::sides::with_sides;
use super::triangular::Triangles;
use super::{Form, Triangle, Triangular, adjoints, checks, condition, lu};
use crate::graph::Node;
use crate::linalg::{Task, split_matrices};
use crate::op::Op;
use crate::operations::expressions::{binary, conj, number, select, unary};
use crate::{Context, DType, ErrorKind, Literal, Result, fail};

/// How many columns of a unitary factor to give, for a matrix of m rows and n columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// The lesser of m and n, which is all that the product needs.
    Thin,
    /// All: the factor is square.
    Full,
}

/// A = Q R, where Q is unitary and R is upper triangular with a real diagonal that is not negative.
#[derive(Clone)]
pub struct Qr {
    /// Zeros of the shape that was factored.
    matrices: Node,
    shape: [usize; 2],
    reflections: Reflections,
    /// A column of the phases that were moved from the rows of R to the columns of Q.
    phases: Node,
    /// Of the scaled columns, and in the type of the reflections.
    r: Triangles,
    /// The type that was factored.
    dtype: DType,
    /// Why R cannot be solved with.
    independence: Result<()>,
}

impl Qr {
    /// Factors finite matrices of any shape and rank.
    pub fn new(matrices: &Node) -> Result<Self> {
        checks::factorable(matrices)?;
        checks::finite(matrices, &[])?;
        Self::of(matrices)
    }

    /// Like [`new`](Self::new), for matrices that have been checked.
    fn of(matrices: &Node) -> Result<Self> {
        let (_, shape) = split_matrices(matrices.shape())?;
        let reflections = Reflections::of(matrices)?;
        let r = reflections.r()?;
        let pivots = as_columns(&r.diagonals()?)?;
        let sizes = magnitudes(&pivots)?;
        let phases = binary(Op::Div, &pivots, &sizes)?;
        let phases = select(&nodes::is_zero(&sizes)?, &number(1.0, &r), &phases)?;
        let turned = binary(Op::Mul, &conj(&phases)?, &r)?;
        let diagonal = nodes::masked(
            &sizes.cast(r.dtype()).view(|layout| layout.broadcast(r.shape()))?,
            Op::Eq,
            0,
        )?;
        let (r, scaling) = (merged(&turned, Op::Gt, 0, &diagonal)?, reflections.scaling.clone());
        crate::run::evaluate(&[&r, &phases])?;
        let independence = match check_independence(&r, matrices) {
            Err(error) if !matches!(error.kind(), ErrorKind::Singular | ErrorKind::Shape) => {
                return Err(error);
            }
            verdict => verdict,
        };
        let (r, dtype) =
            (Triangles { scaling, ..Triangles::new(r, Triangle::Upper) }, matrices.dtype());
        let (matrices, phases) = (
            Node::constant(matrices.context(), Literal::zero(dtype), matrices.shape())?,
            resized(&phases, 2, shape[0], 1.0)?,
        );
        Ok(Self { matrices, shape, reflections, phases, r, dtype, independence })
    }

    /// The shape of what was factored.
    pub fn shape(&self) -> &[usize] {
        self.matrices.shape()
    }

    /// The same factors on another device, copied when first used.
    pub fn transfer(&self, context: &Context) -> Self {
        Self { phases: self.phases.transfer(context), r: self.r.transfer(context), ..self.clone() }
    }

    /// The columns of Q, and the rows of R.
    fn inner(&self, extent: Extent) -> usize {
        let [rows, columns] = self.shape;
        if extent == Extent::Full { rows } else { rows.min(columns) }
    }

    /// Q, lazily.
    pub fn q(&self, extent: Extent) -> Result<Node> {
        let shape = [self.shape[0], self.inner(extent)];
        let identity = nodes::identity(self.phases.context(), shape, self.dtype)?;
        Ok(self.reflect(false, &identity)?.cast(self.dtype))
    }

    /// R, with a row for each column of that Q.
    pub fn r(&self, extent: Extent) -> Result<Node> {
        let r = self.r.scaling.undo(&self.r.matrices)?.cast(self.dtype);
        resized(&r, 2, self.inner(extent), 0.0)
    }

    /// The thin R, unless A's columns are not independent.
    pub fn triangular(&self) -> Result<Triangular> {
        let r = self.triangles()?;
        Triangular::from_scaled(Triangles { matrices: r.matrices.cast(self.dtype), ..r })
    }

    fn triangles(&self) -> Result<Triangles> {
        self.independence.clone().map(|()| self.r.clone())
    }

    /// A `form` of the full Q times `sides`, without forming Q.
    pub fn apply_q(&self, form: Form, sides: &Node) -> Result<Node> {
        let apply =
            |is_adjoint, sides: &Node| Ok(self.reflect(is_adjoint, sides)?.cast(self.dtype));
        with_sides(&self.matrices, self.shape[0], sides, |sides| form.apply(sides, apply))
    }

    /// Q or its adjoint times `sides`, in the type of the reflections.
    fn reflect(&self, is_adjoint: bool, sides: &Node) -> Result<Node> {
        let sides = &sides.cast(self.phases.dtype());
        match is_adjoint {
            false => self.reflections.apply(false, &binary(Op::Mul, &self.phases, sides)?),
            true => binary(Op::Mul, &conj(&self.phases)?, &self.reflections.apply(true, sides)?),
        }
    }

    /// The least-squares solution of A X = `sides`, or for another `form` of A, the solution of least norm.
    pub fn solve(&self, form: Form, sides: &Node) -> Result<Node> {
        let (r, [rows, columns]) = (self.triangles()?, self.shape);
        let solve = |is_adjoint, sides: &Node| {
            let solutions = r.scaling.solve(is_adjoint, sides, |sides| match is_adjoint {
                false => {
                    r.substitute(false, &resized(&self.reflect(true, sides)?, 2, columns, 0.0)?)
                }
                true => {
                    let reduced = r.substitute(true, &sides.cast(r.matrices.dtype()))?;
                    self.reflect(false, &resized(&reduced, 2, rows, 0.0)?)
                }
            });
            Ok(solutions?.cast(self.dtype))
        };
        let equations = if form == Form::Plain { rows } else { columns };
        with_sides(&self.matrices, equations, sides, |sides| form.apply(sides, solve))
    }

    /// The lazy solution of Aᴴ A X = `sides`.
    pub fn solve_covariance(&self, sides: &Node) -> Result<Node> {
        let r = self.triangles()?;
        let scaling = r.scaling.map(|_, columns| Ok([columns.transposes()?, columns.clone()]))?;
        let solve = |sides: &Node| {
            r.substitute(false, &r.substitute(true, &sides.cast(r.matrices.dtype()))?)
        };
        with_sides(&self.matrices, self.shape[1], sides, |sides| {
            Ok(scaling.solve(false, sides, solve)?.cast(self.dtype))
        })
    }
}

/// Orthonormal columns, each in the direction of what it adds to those before it.
pub(super) fn orthonormalised(matrices: &Node) -> Result<Node> {
    Qr::of(matrices)?.q(Extent::Thin)
}

/// Fails if a column of what was `factored` is within rounding error of the span of the others. That distance is
/// the reciprocal of the norm of its row in the inverse of R.
fn check_independence(r: &Node, factored: &Node) -> Result<()> {
    let (shape, (_, [rows, columns])) = (factored.shape(), split_matrices(factored.shape())?);
    if rows < columns {
        fail!(Shape, "matrices of shape {shape:?} have too few rows for independent columns");
    }
    let [sums] = Task::Condition { is_lower: false, is_unit: false }.call(&[r])?;
    let lengths = unary(Op::Sqrt, &nodes::sums(&unary(Op::NormSqr, r)?, 2)?)?.transposes()?;
    // The error of the elements themselves, and that of the sums along the columns.
    let noise = 16.0 * checks::epsilon(factored.dtype())
        + (rows as f64).sqrt() * checks::epsilon(r.dtype());
    let failure = Failure::first(&condition::conditions(&sums, &lengths)?, 1.0 / noise)?;
    failure.map_or(Ok(()), |failure| failure.singular(r))
}

/// The X that brings `matrices` X closest to `sides`, or for wide matrices, the least X that reaches them.
pub fn least_squares(matrices: &Node, sides: &Node) -> Result<Node> {
    let (_, [rows, columns]) = checks::factorable(matrices)?;
    if rows == columns {
        // With no residual to weigh, the rows may be scaled as well as the columns.
        return lu::solve(matrices, sides);
    }
    with_sides(matrices, rows, sides, |sides| {
        checks::finite(matrices, &[])?;
        match rows < columns {
            true => Qr::of(&adjoints(matrices)?)?.solve(Form::Adjoint, sides),
            false => Qr::of(matrices)?.solve(Form::Plain, sides),
        }
    })
}

/// The solution of Aᴴ A X = `sides`, where A is `matrices`, without forming Aᴴ A.
pub fn solve_covariance(matrices: &Node, sides: &Node) -> Result<Node> {
    let (_, [_, columns]) = checks::factorable(matrices)?;
    with_sides(matrices, columns, sides, |sides| Qr::new(matrices)?.solve_covariance(sides))
}
