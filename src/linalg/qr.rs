//! The QR factorisation, and the least-squares and covariance solves that come of it.

use std::borrow::Borrow;
use std::marker::PhantomData;

use vsip_core::graph::Node;
use vsip_core::linalg::{Task, split_matrices};
use vsip_core::op::Op;
use vsip_core::{Context, DType, ErrorKind, Literal, fail};

use super::checks::Failure;
use super::nodes::{self, as_columns, binary, conj, magnitudes, merged, number, resized, unary};
use super::reflections::Reflections;
use super::sides::{debug_by_shape, method_of_sides, solve_methods, to_device_method, with_sides};
use super::triangular::Triangles;
use super::{Form, HasMatrices, ProductRank, Triangle, Triangular, checks, condition, lu};
use crate::{Array, HasAxes, Result, Sample, or_panic};

/// How many columns of a unitary factor to give, for a matrix of m rows and n columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// The lesser of m and n, which is all that the product needs.
    Thin,
    /// All: the factor is square.
    Full,
}

/// A = Q R, where Q is unitary and R is upper triangular with a real diagonal that is not negative. From
/// [`Array::qr`].
///
/// Its solves need A to have independent columns. Then [`solve`](Self::solve) gives the least-squares
/// solution, and a transposed or adjoint [`solve_as`](Self::solve_as) the solution of least norm.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::linalg::Extent::Thin;
///
/// let a = Matrix::from([[3.0_f64, 1.0], [4.0, 2.0], [0.0, 2.0]]);
/// let factors = a.qr()?;
/// approx::assert_relative_eq!(factors.q(Thin).matmul(factors.r(Thin)), a, epsilon = 1e-12);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Qr<T, D> {
    factors: Factors,
    marker: PhantomData<Array<T, D>>,
}

debug_by_shape!(Qr);

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// Factors each matrix, of any shape and rank, by Householder reflections.
    #[doc(alias = "geqrf", alias = "qrd")]
    pub fn qr(&self) -> Result<Qr<T, D>> {
        checks::factorable(&self.node)?;
        checks::finite(&self.node, &[])?;
        Factors::of(&self.node).map(|factors| Qr { factors, marker: PhantomData })
    }

    /// The X that brings `self` X closest to `sides`, or for a wide matrix, the least X that reaches them.
    /// A matrix that is not of full rank to working precision is an error.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let basis = Matrix::from([[1.0_f64, 0.0], [1.0, 1.0], [1.0, 2.0]]);
    /// let line = basis.least_squares(Vector::from([0.0, 3.0, 3.0]))?;
    /// approx::assert_relative_eq!(line, Vector::from([0.5, 1.5]), epsilon = 1e-12);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "lstsq", alias = "llsqsol")]
    pub fn least_squares<E: HasAxes>(
        &self,
        sides: impl Borrow<Array<T, E>>,
    ) -> Result<Array<T, <D as ProductRank<E>>::Output>>
    where
        D: ProductRank<E>,
    {
        least_squares(&self.node, &sides.borrow().node).map(Array::wrap)
    }

    /// The solution of Aᴴ A X = `sides`, where A is `self`. It goes through [`qr`](Self::qr), and so does not
    /// lose the digits that forming Aᴴ A would.
    #[doc(alias = "covsol")]
    pub fn solve_covariance<E: HasAxes>(
        &self,
        sides: impl Borrow<Array<T, E>>,
    ) -> Result<Array<T, <D as ProductRank<E>>::Output>>
    where
        D: ProductRank<E>,
    {
        let (_, [_, columns]) = checks::factorable(&self.node)?;
        let solve = |sides: &Node| self.qr()?.factors.solve_covariance(sides);
        with_sides(&self.node, columns, &sides.borrow().node, solve).map(Array::wrap)
    }
}

impl<T: Sample, D: HasMatrices> Qr<T, D> {
    /// Q, lazily. To apply it, [`apply_q`](Self::apply_q) is quicker. Panics if it has 2^31 elements or
    /// more.
    #[track_caller]
    pub fn q(&self, extent: Extent) -> Array<T, D> {
        or_panic(self.try_q(extent))
    }

    /// [`q`](Self::q), returning the error.
    pub fn try_q(&self, extent: Extent) -> Result<Array<T, D>> {
        self.factors.q(extent).map(Array::wrap)
    }

    /// R, with a row for each column of that Q.
    pub fn r(&self, extent: Extent) -> Array<T, D> {
        Array::wrap(or_panic(self.factors.r(extent)))
    }

    /// The thin R, to solve with it alone. It is an error unless A's columns are independent.
    pub fn triangular(&self) -> Result<Triangular<T, D>> {
        let triangles = self.factors.triangles()?;
        Triangular::wrap(Triangles { matrices: triangles.matrices.cast(T::DTYPE), ..triangles })
    }

    method_of_sides! {
        /// A `form` of the full Q times `sides`, lazily, without forming Q.
        #[doc(alias = "qrdprodq", alias = "ormqr")]
        apply_q / try_apply_q(form) = |this, sides| {
            let factors = &this.factors;
            with_sides(&factors.matrices, factors.shape[0], sides, |sides| {
                form.apply(sides, |is_adjoint, sides| factors.apply_q(is_adjoint, sides).map(|product| product.cast(sides.dtype())))
            })
        }
    }

    method_of_sides! {
        /// The lazy solution of Aᴴ A X = `sides`.
        solve_covariance / try_solve_covariance() = |this, sides| this.factors.solve_covariance(sides)
    }

    solve_methods!();
    to_device_method!();
}

#[derive(Clone)]
struct Factors {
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

impl Factors {
    fn of(matrices: &Node) -> Result<Self> {
        let (_, shape) = split_matrices(matrices.shape())?;
        let reflections = Reflections::of(matrices)?;
        let r = reflections.r()?;
        let pivots = as_columns(&r.diagonals()?)?;
        let sizes = magnitudes(&pivots)?;
        let phases = binary(Op::Div, &pivots, &sizes)?;
        let phases = nodes::select(&nodes::is_zero(&sizes)?, &number(1.0, &r), &phases)?;
        let turned = binary(Op::Mul, &conj(&phases)?, &r)?;
        let diagonal = nodes::masked(
            &sizes.cast(r.dtype()).view(|layout| layout.broadcast(r.shape()))?,
            Op::Eq,
            0,
        )?;
        let (r, scaling) = (merged(&turned, Op::Gt, 0, &diagonal)?, reflections.scaling.clone());
        vsip_core::run::evaluate(&[&r, &phases])?;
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

    fn transfer(&self, context: &Context) -> Self {
        Self { phases: self.phases.transfer(context), r: self.r.transfer(context), ..self.clone() }
    }

    /// The columns of Q, and the rows of R.
    fn inner(&self, extent: Extent) -> usize {
        let [rows, columns] = self.shape;
        if extent == Extent::Full { rows } else { rows.min(columns) }
    }

    fn q(&self, extent: Extent) -> Result<Node> {
        let shape = [self.shape[0], self.inner(extent)];
        let identity = nodes::identity(self.phases.context(), shape, self.dtype)?;
        Ok(self.apply_q(false, &identity)?.cast(self.dtype))
    }

    fn r(&self, extent: Extent) -> Result<Node> {
        let r = self.r.scaling.undo(&self.r.matrices)?.cast(self.dtype);
        resized(&r, 2, self.inner(extent), 0.0)
    }

    fn triangles(&self) -> Result<Triangles> {
        self.independence.clone().map(|()| self.r.clone())
    }

    /// The product has the type of the reflections.
    fn apply_q(&self, is_adjoint: bool, sides: &Node) -> Result<Node> {
        let sides = &sides.cast(self.phases.dtype());
        match is_adjoint {
            false => self.reflections.apply(false, &binary(Op::Mul, &self.phases, sides)?),
            true => binary(Op::Mul, &conj(&self.phases)?, &self.reflections.apply(true, sides)?),
        }
    }

    fn solve(&self, form: Form, sides: &Node) -> Result<Node> {
        let (r, [rows, columns]) = (self.triangles()?, self.shape);
        let solve = |is_adjoint, sides: &Node| {
            let solutions = r.scaling.solve(is_adjoint, sides, |sides| match is_adjoint {
                false => {
                    r.substitute(false, &resized(&self.apply_q(true, sides)?, 2, columns, 0.0)?)
                }
                true => {
                    let reduced = r.substitute(true, &sides.cast(r.matrices.dtype()))?;
                    self.apply_q(false, &resized(&reduced, 2, rows, 0.0)?)
                }
            });
            Ok(solutions?.cast(self.dtype))
        };
        let equations = if form == Form::Plain { rows } else { columns };
        with_sides(&self.matrices, equations, sides, |sides| form.apply(sides, solve))
    }

    fn solve_covariance(&self, sides: &Node) -> Result<Node> {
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
    Factors::of(matrices)?.q(Extent::Thin)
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

fn least_squares(matrices: &Node, sides: &Node) -> Result<Node> {
    let (_, [rows, columns]) = checks::factorable(matrices)?;
    if rows == columns {
        // With no residual to weigh, the rows may be scaled as well as the columns.
        return lu::solve(matrices, sides);
    }
    with_sides(matrices, rows, sides, |sides| {
        checks::finite(matrices, &[])?;
        match rows < columns {
            true => Factors::of(&nodes::adjoints(matrices)?)?.solve(Form::Adjoint, sides),
            false => Factors::of(matrices)?.solve(Form::Plain, sides),
        }
    })
}
