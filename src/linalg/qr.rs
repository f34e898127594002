//! The QR factorisation, and the least-squares and covariance solves that come of it.

use std::borrow::Borrow;
use std::marker::PhantomData;

use vsip_core::operations::linalg;

use super::methods::{debug_by_shape, method_of_sides, solve_methods, to_device_method};
use super::{Extent, HasMatrices, ProductRank, Triangular};
use crate::{Array, HasAxes, Result, Sample, or_panic};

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
    factors: linalg::Qr,
    marker: PhantomData<Array<T, D>>,
}

debug_by_shape!(Qr);

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// Factors each matrix, of any shape and rank, by Householder reflections.
    #[doc(alias = "geqrf", alias = "qrd")]
    pub fn qr(&self) -> Result<Qr<T, D>> {
        linalg::Qr::new(&self.node).map(|factors| Qr { factors, marker: PhantomData })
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
        linalg::least_squares(&self.node, &sides.borrow().node).map(Array::wrap)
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
        linalg::solve_covariance(&self.node, &sides.borrow().node).map(Array::wrap)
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
        self.factors.triangular().map(Triangular::wrap)
    }

    method_of_sides! {
        /// A `form` of the full Q times `sides`, lazily, without forming Q.
        #[doc(alias = "qrdprodq", alias = "ormqr")]
        apply_q / try_apply_q(form) = |this, sides| this.factors.apply_q(form, sides)
    }

    method_of_sides! {
        /// The lazy solution of Aᴴ A X = `sides`.
        solve_covariance / try_solve_covariance() = |this, sides| this.factors.solve_covariance(sides)
    }

    solve_methods!();
    to_device_method!();
}
