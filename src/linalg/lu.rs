//! The LU factorisation, and the solves, inverses and determinants that come of it.

use std::borrow::Borrow;
use std::marker::PhantomData;

use vsip_core::graph::{Node, Reduction};
use vsip_core::linalg::{Task, split_matrices};
use vsip_core::op::Op;
use vsip_core::{Context, DType};

use super::nodes::{self, axis, binary, is_zero, magnitudes, masked, number, select, unary};
use super::sides::{debug_by_shape, solve_methods, to_device_method, with_sides};
use super::triangular::Triangles;
use super::{Form, HasMatrices, ProductRank, Triangle, checks};
use crate::{Array, Dimension, HasAxes, Result, Sample, or_panic};

/// A pivot is rounding error if it is within this many ε of the greatest term that was taken from it.
const LOST_PIVOT: f64 = 4.0;

/// P A = L U, where P orders the rows, L is lower triangular with ones on its diagonal, and U is upper
/// triangular. From [`Array::lu`].
///
/// ```
/// # use vsip::prelude::*;
/// let factors = Matrix::from([[0.0_f64, 2.0], [4.0, 0.0]]).lu()?;
/// assert_eq!(factors.solve(Vector::from([2.0, 8.0])).to_vec()?, [2.0, 1.0]);
/// assert_eq!(factors.determinant().get()?, -8.0);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Lu<T, D> {
    factors: Factors,
    marker: PhantomData<Array<T, D>>,
}

debug_by_shape!(Lu);

/// One number for each matrix.
type Numbers<T, D> = Array<T, <<D as Dimension>::Smaller as Dimension>::Smaller>;

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// Factors each square matrix, with partial pivoting. A pivot that is zero, or has cancelled to within
    /// 4 ε, is an error.
    #[doc(alias = "getrf", alias = "lud")]
    pub fn lu(&self) -> Result<Lu<T, D>> {
        let factors = Factors::of(&self.node)?;
        factors.check_pivots()?;
        Ok(Lu { factors, marker: PhantomData })
    }

    /// The solution of `self` X = `sides`, through [`lu`](Self::lu).
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let a = Matrix::from([[0.0_f32, 2.0], [4.0, 1.0]]);
    /// assert_eq!(a.solve(Vector::from([4.0, 6.0]))?, Vector::from([1.0, 2.0]));
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn solve<E: HasAxes>(
        &self,
        sides: impl Borrow<Array<T, E>>,
    ) -> Result<Array<T, <D as ProductRank<E>>::Output>>
    where
        D: ProductRank<E>,
    {
        let order = checks::square(&self.node, "a solve")?;
        let solve = |sides: &Node| self.lu()?.factors.solve(Form::Plain, sides);
        with_sides(&self.node, order, &sides.borrow().node, solve).map(Array::wrap)
    }

    /// The inverse of each matrix. To apply one, [`solve`](Self::solve) is quicker and more accurate.
    #[doc(alias = "inv")]
    pub fn inverse(&self) -> Result<Self> {
        self.lu().map(|lu| lu.inverse())
    }

    /// The determinant of each square matrix. A singular one is no error here.
    #[doc(alias = "det")]
    pub fn determinant(&self) -> Result<Numbers<T, D>> {
        Factors::of(&self.node)?.determinants().map(Array::wrap)
    }
}

impl<T: Sample, D: HasMatrices> Lu<T, D> {
    /// L.
    pub fn l(&self) -> Array<T, D> {
        let packed = &self.factors.matrices;
        let rest = self.factors.identity();
        Array::wrap(or_panic(rest.and_then(|rest| nodes::merged(packed, Op::Lt, 0, &rest))))
    }

    /// U.
    pub fn u(&self) -> Array<T, D> {
        Array::wrap(or_panic(masked(&self.factors.matrices, Op::Ge, 0)))
    }

    /// P, as the row of A that each row of L U is.
    pub fn row_order(&self) -> Array<usize, D::Smaller> {
        Array::wrap(self.factors.order.cast(DType::U64))
    }

    /// The inverse of A, lazily.
    pub fn inverse(&self) -> Array<T, D> {
        let identity = self.factors.identity();
        Array::wrap(or_panic(identity.and_then(|sides| self.factors.solve(Form::Plain, &sides))))
    }

    /// The determinant of A, lazily.
    pub fn determinant(&self) -> Numbers<T, D> {
        Array::wrap(or_panic(self.factors.determinants()))
    }

    solve_methods!();
    to_device_method!();
}

#[derive(Clone)]
struct Factors {
    /// L below the diagonal, and U.
    matrices: Node,
    order: Node,
    inverse_order: Node,
    is_odd: Node,
}

impl Factors {
    fn of(matrices: &Node) -> Result<Self> {
        checks::square(matrices, "an LU factorisation")?;
        checks::finite(matrices, &[])?;
        let [packed, order, inverse_order, is_odd] = Task::Lu.call(&[matrices])?;
        vsip_core::run::evaluate(&[&packed])?;
        Ok(Self { matrices: packed.transposes()?, order, inverse_order, is_odd })
    }

    fn transfer(&self, context: &Context) -> Self {
        let parts = [&self.matrices, &self.order, &self.inverse_order, &self.is_odd];
        let [matrices, order, inverse_order, is_odd] = parts.map(|part| part.transfer(context));
        Self { matrices, order, inverse_order, is_odd }
    }

    /// A test that no scaling of rows or columns changes.
    fn check_pivots(&self) -> Result<()> {
        if self.matrices.is_empty() {
            return Ok(());
        }
        let sizes = magnitudes(&self.matrices)?;
        // Row j has the terms that were taken from pivot j, before its diagonal.
        let terms = masked(&binary(Op::Mul, &sizes, &sizes.transposes()?)?, Op::Lt, 0)?;
        let greatest = terms.reduce(Reduction::Max, Some(axis(&terms, 1)))?;
        let tolerance = number(LOST_PIVOT * checks::epsilon(sizes.dtype()), &sizes);
        let noise = binary(Op::Mul, &greatest, &tolerance)?;
        checks::pivots(&binary(Op::Gt, &sizes.diagonals()?, &noise)?)
    }

    fn identity(&self) -> Result<Node> {
        let (_, shape) = split_matrices(self.matrices.shape())?;
        nodes::identity(self.matrices.context(), shape, self.matrices.dtype())
    }

    fn solve(&self, form: Form, sides: &Node) -> Result<Node> {
        let upper = Triangles::new(self.matrices.clone(), Triangle::Upper);
        let lower = Triangles { is_lower: true, is_unit: true, ..upper.clone() };
        upper.solve_by(form, sides, |is_adjoint, sides| match is_adjoint {
            false => {
                upper.substitute(false, &lower.substitute(false, &reordered(sides, &self.order)?)?)
            }
            true => reordered(
                &lower.substitute(true, &upper.substitute(true, sides)?)?,
                &self.inverse_order,
            ),
        })
    }

    fn determinants(&self) -> Result<Node> {
        let pivots = self.matrices.diagonals()?;
        let along = Some(axis(&pivots, 1));
        let product = pivots.reduce(Reduction::Product, along)?;
        let signed = select(&self.is_odd.cast(DType::Bool), &unary(Op::Neg, &product)?, &product)?;
        // The pivots after a zero may be NaN.
        select(&is_zero(&pivots)?.reduce(Reduction::Any, along)?, &number(0.0, &pivots), &signed)
    }
}

/// The rows of each matrix, in its own `order`. Their batches broadcast.
fn reordered(matrices: &Node, order: &Node) -> Result<Node> {
    let (batch, [rows, columns]) = split_matrices(matrices.shape())?;
    let count = batch.iter().product();
    let firsts =
        nodes::counting(matrices.context(), rows, count)?.reshape(&[batch, &[1]].concat())?;
    let places = binary(Op::Add, &firsts, &order.cast(DType::I64))?;
    matrices.reshape(&[count * rows, columns])?.gather(0, &places)
}
