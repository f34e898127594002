//! The LU factorisation, and the solves, inverses and determinants that come of it.

use super::checks::Failure;
use super::condition::{self, Equilibrated, Factorisation};
use super::nodes::{self, axis, is_zero, masked};
use super::scaling::{EQUILIBRATIONS, Scaling, Strategy};
use super::sides::with_sides;
use super::triangular::Triangles;
use super::{Form, Triangle, adjoints, checks, tiny};
use crate::graph::Node;
use crate::linalg::{Task, split_matrices};
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{
    binary, gather_in_range, number, select, unary, widened, with_number,
};
use crate::{Context, DType, Result};

/// The most that U's norm may exceed A's, as a multiple of their order. Rounding errors grow with it.
const MAX_GROWTH: f64 = 4.0;

/// The solution of `matrices` X = `sides`, unless a matrix is singular.
pub fn solve(matrices: &Node, sides: &Node) -> Result<Node> {
    let order = checks::square(matrices, "a solve")?;
    with_sides(matrices, order, sides, |sides| match matrices.is_traced() || sides.is_traced() {
        true => tiny::solve(matrices, sides),
        false => Lu::new(matrices)?.solve(Form::Plain, sides),
    })
}

/// Like [`solve`], and a `bool` for each matrix that says whether it was solved. One that is singular or not finite is
/// no error, and its solutions are NaN.
pub fn solve_each(matrices: &Node, sides: &Node) -> Result<[Node; 2]> {
    let order = checks::square(matrices, "a solve")?;
    with_sides(matrices, order, sides, |sides| Ok(sides.clone()))?;
    let is_finite = nodes::every_row(&nodes::flattened(&unary(Op::IsFinite, matrices)?)?)?;
    let keeping = |is_kept: &Node| match checks::all(is_kept, &[is_kept])? {
        true => Ok(matrices.clone()),
        false => select(
            is_kept,
            matrices,
            &nodes::identity(matrices.context(), [order; 2], matrices.dtype())?,
        ),
    };
    let (mut factors, is_sound, _) = Lu::of(&keeping(&is_finite)?)?;
    let is_solved = binary(Op::And, &is_finite, &nodes::every_row(&is_sound)?)?;
    // A gradient of 0 would become NaN on its way through singular factors.
    if (matrices.is_recorded() || sides.is_recorded()) && !checks::all(&is_solved, &[&is_solved])? {
        factors = Lu::of(&keeping(&is_solved)?)?.0;
    }
    let solutions = with_sides(matrices, order, sides, |sides| {
        // The product makes both parts of a complex number NaN.
        let nan = unary(Op::Square, &number(f64::NAN, sides))?;
        select(&is_solved, &factors.solve(Form::Plain, sides)?, &nan)
    })?;
    Ok([solutions, is_solved.reshape(split_matrices(matrices.shape())?.0)?])
}

/// The inverse of each square matrix, unless one is singular.
pub fn inverses(matrices: &Node) -> Result<Node> {
    let order = checks::square(matrices, "an LU factorisation")?;
    solve(matrices, &nodes::identity(matrices.context(), [order; 2], matrices.dtype())?)
}

/// The determinant of each square matrix. A singular one is no error here.
pub fn determinants(matrices: &Node) -> Result<Node> {
    Lu::of(matrices)?.0.determinants()
}

/// P A = L U, with partial pivoting.
#[derive(Clone)]
pub struct Lu {
    /// L below the diagonal, and U, of the scaled matrices.
    matrices: Node,
    order: Node,
    inverse_order: Node,
    is_odd: Node,
    /// Whether each row of U is too great to solve with.
    has_grown: Node,
    scaling: Scaling,
    /// The scaled matrices, if there is a scaling.
    scaled: Option<Node>,
    /// If some row has grown, the factors of the matrices with their columns reversed. Pivots grow by doubling the last
    /// columns again and again, as in Wilkinson's matrix, and that ends once those come first.
    reversed: Option<Box<Self>>,
}

impl Factorisation for Lu {
    const STRATEGIES: &[Strategy] = EQUILIBRATIONS;
    // Pivoting favours great rows, and the rest can lose this factor in accuracy.
    const MAX_ROW_RATIO: f64 = 1024.0;

    fn factor(matrices: &Node, norms: &Node) -> Result<(Self, Node)> {
        let [packed, order, inverse_order, is_odd] = Task::Lu.call(&[matrices])?;
        let (matrices, rows) = (packed.transposes()?, order.shape()[axis(&order, 1)]);
        let [sums] =
            Task::Condition { is_lower: true, is_unit: true }.call(&[&matrices, &matrices])?;
        let conditions = condition::conditions(&sums, norms)?;
        let upper = nodes::sums(&masked(&condition::quick_magnitudes(&packed)?, Op::Le, 0)?, 2)?
            .transposes()?;
        let has_grown =
            binary(Op::Gt, &upper, &with_number(Op::Mul, norms, MAX_GROWTH * rows as f64)?)?;
        let conditions = select(&has_grown, &number(f64::INFINITY, norms), &conditions)?;
        let (scaling, scaled, reversed) = Default::default();
        Ok((
            Self { matrices, order, inverse_order, is_odd, has_grown, scaling, scaled, reversed },
            conditions,
        ))
    }
}

impl Lu {
    /// The factors, a column for each matrix that is true throughout unless it is singular, and the first that is.
    fn of(matrices: &Node) -> Result<(Self, Node, Option<Failure>)> {
        checks::square(matrices, "an LU factorisation")?;
        let equilibrated = |matrices: &Node| -> Result<_> {
            let Equilibrated { factors, scaling, scaled, is_sound, failure } =
                condition::equilibrate(matrices, &[])?;
            let scaled = scaling.exponents().map(|_| scaled);
            Ok((Self { scaling, scaled, ..factors }, is_sound, failure))
        };
        let (factors, is_sound, failure) = equilibrated(matrices)?;
        if failure.is_none() || !factors.has_grown()? {
            return Ok((factors, is_sound, failure));
        }
        let (reversed, is_sound, failure) = equilibrated(&nodes::reversed(matrices, 1)?)?;
        Ok((Self { reversed: Some(reversed.into()), ..factors }, is_sound, failure))
    }

    /// Whether some U is too great to solve with. An overflow leaves NaNs, but so may a pivot of 0.
    fn has_grown(&self) -> Result<bool> {
        let pivots = self.matrices.diagonals()?;
        let along = Some(axis(&pivots, 1));
        let is_finite = unary(Op::IsFinite, &pivots)?.reduce(Reduction::All, along)?;
        let is_explained =
            binary(Op::Or, &is_finite, &is_zero(&pivots)?.reduce(Reduction::Any, along)?)?;
        Ok(!checks::all(&is_explained, &[])?
            || !checks::all(&unary(Op::Not, &self.has_grown)?, &[])?)
    }

    /// Factors square matrices. One that is singular to working precision is an error.
    pub fn new(matrices: &Node) -> Result<Self> {
        match Self::of(matrices)? {
            (factors, _, None) => Ok(factors),
            (factors, _, Some(failure)) => {
                failure.singular(&factors.reversed.as_deref().unwrap_or(&factors).matrices)
            }
        }
    }

    /// The shape of what was factored.
    pub fn shape(&self) -> &[usize] {
        self.matrices.shape()
    }

    /// The same factors on another device, copied when first used.
    pub fn transfer(&self, context: &Context) -> Self {
        let parts = [&self.matrices, &self.order, &self.inverse_order, &self.is_odd];
        let [matrices, order, inverse_order, is_odd] = parts.map(|part| part.transfer(context));
        let reversed = self.reversed.as_ref().map(|factors| factors.transfer(context).into());
        let scaled = self.scaled.as_ref().map(|scaled| scaled.transfer(context));
        let (has_grown, scaling) = (self.has_grown.clone(), self.scaling.transfer(context));
        Self { matrices, order, inverse_order, is_odd, has_grown, scaling, scaled, reversed }
    }

    fn identity(&self) -> Result<Node> {
        let (_, shape) = split_matrices(self.matrices.shape())?;
        nodes::identity(self.matrices.context(), shape, self.matrices.dtype())
    }

    /// The inverse of A, lazily.
    pub fn inverse(&self) -> Result<Node> {
        self.solve(Form::Plain, &self.identity()?)
    }

    /// P, as the `u64` row of A that each row of L U is.
    pub fn row_order(&self) -> Node {
        self.order.cast(DType::U64)
    }

    /// L.
    pub fn l(&self) -> Result<Node> {
        let scaling = self.scaling.map(|rows, _| {
            let rows = reordered(rows, &self.order)?;
            Ok([rows.clone(), unary(Op::Neg, &rows.transposes()?)?])
        });
        nodes::merged(&scaling?.undo(&self.matrices)?, Op::Lt, 0, &self.identity()?)
    }

    /// U.
    pub fn u(&self) -> Result<Node> {
        let scaling =
            self.scaling.map(|rows, columns| Ok([reordered(rows, &self.order)?, columns.clone()]));
        masked(&scaling?.undo(&self.matrices)?, Op::Ge, 0)
    }

    /// The lazy solution of A X = `sides`, with a `form` of A in its place.
    pub fn solve(&self, form: Form, sides: &Node) -> Result<Node> {
        let order = self.order.shape()[axis(&self.order, 1)];
        let solve = |is_adjoint, sides: &Node| match &self.reversed {
            None => self.substitute(is_adjoint, sides),
            Some(factors) if is_adjoint => factors.substitute(true, &nodes::reversed(sides, 2)?),
            Some(factors) => nodes::reversed(&factors.substitute(false, sides)?, 2),
        };
        with_sides(&self.matrices, order, sides, |sides| form.apply(sides, solve))
    }

    fn substitute(&self, is_adjoint: bool, sides: &Node) -> Result<Node> {
        let upper = Triangles::new(self.matrices.clone(), Triangle::Upper);
        let lower = Triangles { is_lower: true, is_unit: true, ..upper.clone() };
        let solve = |sides: &Node| match is_adjoint {
            false => {
                upper.substitute(false, &lower.substitute(false, &reordered(sides, &self.order)?)?)
            }
            true => reordered(
                &lower.substitute(true, &upper.substitute(true, sides)?)?,
                &self.inverse_order,
            ),
        };
        let Some(scaled) = &self.scaled else { return solve(sides) };
        // The scaling may not be the best for these sides. After a step of iterative refinement that hardly matters.
        let matrices = if is_adjoint { adjoints(scaled)? } else { scaled.clone() };
        self.scaling.solve(is_adjoint, sides, |sides| {
            let first = solve(sides)?;
            let [reached] = Task::Product.call(&[&matrices, &first])?;
            binary(Op::Add, &first, &solve(&binary(Op::Sub, sides, &reached)?)?)
        })
    }

    /// The determinant of A, lazily.
    pub fn determinants(&self) -> Result<Node> {
        let pivots = self.matrices.diagonals()?;
        let (along, order) = (axis(&pivots, 1), pivots.shape()[axis(&pivots, 1)]);
        if let Some(factors) = &self.reversed {
            // Reversing is one exchange for every two columns.
            let determinants = factors.determinants()?;
            return if order / 2 % 2 == 0 {
                Ok(determinants)
            } else {
                unary(Op::Neg, &determinants)
            };
        }
        let mut factors = pivots.clone();
        if let Some(scales) = self.scaling.determinant_factors(2 * order)? {
            let wide = widened(pivots.dtype());
            factors = Node::concatenate(along, &[pivots.cast(wide), scales.cast(wide)])?;
        }
        let product = factors.reduce(Reduction::Product, Some(along))?.cast(pivots.dtype());
        let signed = select(&self.is_odd.cast(DType::Bool), &unary(Op::Neg, &product)?, &product)?;
        // The pivots after a zero may be NaN.
        select(
            &is_zero(&pivots)?.reduce(Reduction::Any, Some(along))?,
            &number(0.0, &pivots),
            &signed,
        )
    }
}

/// The rows of each matrix, in its own `order`. Their batches broadcast.
fn reordered(matrices: &Node, order: &Node) -> Result<Node> {
    let (batch, [rows, columns]) = split_matrices(matrices.shape())?;
    let count = batch.iter().product();
    let firsts =
        nodes::counting(matrices.context(), rows, count)?.reshape(&[batch, &[1]].concat())?;
    let indices = binary(Op::Add, &firsts, &order.cast(DType::I64))?;
    gather_in_range(&matrices.reshape(&[count * rows, columns])?, 0, &indices)
}
