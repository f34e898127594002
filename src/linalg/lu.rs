//! The LU factorisation, and the solves, inverses and determinants that come of it.

use std::borrow::Borrow;
use std::marker::PhantomData;

use vsip_core::operations::linalg;

use super::methods::{debug_by_shape, solve_methods, to_device_method};
use super::{HasMatrices, ProductRank};
use crate::{Array, Dimension, HasAxes, Result, Sample, or_panic};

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
    factors: linalg::Lu,
    marker: PhantomData<Array<T, D>>,
}

debug_by_shape!(Lu);

/// One number for each matrix.
type Numbers<T, D> = Array<T, <<D as Dimension>::Smaller as Dimension>::Smaller>;

/// What [`Array::solve_each`] gives, for solutions of the rank `E` and a batch of the rank `B`.
#[derive(Clone, Debug)]
pub struct Solutions<T: Sample, E: Dimension, B: Dimension> {
    /// The solutions, which are NaN for a matrix that failed.
    pub values: Array<T, E>,
    /// For each matrix, whether it is finite and not singular to working precision.
    pub is_solved: Array<bool, B>,
}

/// The [`Solutions`] for matrices of the rank `D` and sides of the rank `E`.
type SolutionsOf<T, D, E> =
    Solutions<T, <D as ProductRank<E>>::Output, <<D as Dimension>::Smaller as Dimension>::Smaller>;

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// Factors each square matrix, with partial pivoting. Where the sizes of its rows are far apart, pivots are
    /// chosen as if they were equal. A matrix that is singular to working precision is an error.
    #[doc(alias = "getrf", alias = "lud")]
    pub fn lu(&self) -> Result<Lu<T, D>> {
        linalg::Lu::new(&self.node).map(|factors| Lu { factors, marker: PhantomData })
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
        linalg::solve(&self.node, &sides.borrow().node).map(Array::wrap)
    }

    /// Like [`solve`](Self::solve), but a matrix that is singular or not finite is no error. It is reported, and the
    /// rest of the batch is solved.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let a = Tensor::from_shape_vec((2, 2, 2), vec![1.0_f32, 2.0, 2.0, 4.0, 2.0, 0.0, 0.0, 4.0])?;
    /// let solutions = a.solve_each(Vector::from([2.0, 2.0]))?;
    /// assert_eq!(solutions.is_solved.to_vec()?, [false, true]);
    /// assert_eq!(solutions.values.row(1).to_vec()?, [1.0, 0.5]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "solve_ex")]
    pub fn solve_each<E: HasAxes>(
        &self,
        sides: impl Borrow<Array<T, E>>,
    ) -> Result<SolutionsOf<T, D, E>>
    where
        D: ProductRank<E>,
    {
        let [values, is_solved] = linalg::solve_each(&self.node, &sides.borrow().node)?;
        Ok(Solutions { values: Array::wrap(values), is_solved: Array::wrap(is_solved) })
    }

    /// The inverse of each matrix. To apply one, [`solve`](Self::solve) is quicker and more accurate.
    #[doc(alias = "inv")]
    pub fn inverse(&self) -> Result<Self> {
        linalg::inverses(&self.node).map(Array::wrap)
    }

    /// The determinant of each square matrix. A singular one is no error here.
    #[doc(alias = "det")]
    pub fn determinant(&self) -> Result<Numbers<T, D>> {
        linalg::determinants(&self.node).map(Array::wrap)
    }
}

impl<T: Sample, D: HasMatrices> Lu<T, D> {
    /// L.
    pub fn l(&self) -> Array<T, D> {
        Array::wrap(or_panic(self.factors.l()))
    }

    /// U.
    pub fn u(&self) -> Array<T, D> {
        Array::wrap(or_panic(self.factors.u()))
    }

    /// P, as the row of A that each row of L U is.
    pub fn row_order(&self) -> Array<usize, D::Smaller> {
        Array::wrap(self.factors.row_order())
    }

    /// The inverse of A, lazily.
    pub fn inverse(&self) -> Array<T, D> {
        Array::wrap(or_panic(self.factors.inverse()))
    }

    /// The determinant of A, lazily.
    pub fn determinant(&self) -> Numbers<T, D> {
        Array::wrap(or_panic(self.factors.determinants()))
    }

    solve_methods!();
    to_device_method!();
}
