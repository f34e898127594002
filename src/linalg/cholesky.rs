//! The Cholesky factorisation.

use std::marker::PhantomData;

use vsip_core::operations::linalg;

use super::methods::{debug_by_shape, solve_methods, to_device_method};
use super::{HasMatrices, Triangular};
use crate::{Array, Result, Sample, or_panic};

/// A = L Lᴴ, where L is lower triangular with a real, positive diagonal. From [`Array::cholesky`].
///
/// ```
/// # use vsip::prelude::*;
/// let factors = Matrix::from([[4.0_f64, 2.0], [2.0, 5.0]]).cholesky()?;
/// approx::assert_relative_eq!(factors.l(), Matrix::from([[2.0, 0.0], [1.0, 2.0]]), epsilon = 1e-12);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Cholesky<T, D> {
    factors: linalg::Cholesky,
    marker: PhantomData<Array<T, D>>,
}

debug_by_shape!(Cholesky);

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// Factors each Hermitian, positive definite matrix. Only the lower triangle is read, and only the real
    /// part of the diagonal. One that is not definite to working precision is an error.
    #[doc(alias = "potrf", alias = "chold")]
    pub fn cholesky(&self) -> Result<Cholesky<T, D>> {
        linalg::Cholesky::new(&self.node).map(|factors| Cholesky { factors, marker: PhantomData })
    }
}

impl<T: Sample, D: HasMatrices> Cholesky<T, D> {
    /// L.
    pub fn l(&self) -> Array<T, D> {
        self.triangular().matrix()
    }

    /// L, to solve with it or with its adjoint alone, as in whitening.
    pub fn triangular(&self) -> Triangular<T, D> {
        Triangular::wrap(or_panic(self.factors.triangular()))
    }

    solve_methods!();
    to_device_method!();
}
