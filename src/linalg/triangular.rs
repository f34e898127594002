//! Triangular systems, which every other solve comes down to.

use std::marker::PhantomData;

use vsip_core::operations::linalg;

use super::methods::{debug_by_shape, solve_methods, to_device_method};
use super::{HasMatrices, Triangle};
use crate::{Array, Result, Sample};

/// Triangular matrices A that are not singular, from [`Array::triangular`] or a factorisation.
#[derive(Clone)]
pub struct Triangular<T, D> {
    factors: linalg::Triangular,
    marker: PhantomData<Array<T, D>>,
}

debug_by_shape!(Triangular);

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// One `triangle` of each square matrix, ready to solve with. The other is not read. One that is
    /// singular to working precision is an error.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::linalg::{Form, Triangle};
    ///
    /// let lower = Matrix::from([[2.0_f32, 9.0], [1.0, 4.0]]).triangular(Triangle::Lower)?;
    /// assert_eq!(lower.solve(Vector::from([2.0, 9.0])), Vector::from([1.0, 2.0]));
    /// assert_eq!(lower.solve_as(Form::Transposed, Vector::from([4.0, 8.0])), Vector::from([1.0, 2.0]));
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "solve_triangular", alias = "trsm")]
    pub fn triangular(&self, triangle: Triangle) -> Result<Triangular<T, D>> {
        linalg::Triangular::new(&self.node, triangle).map(Triangular::wrap)
    }
}

impl<T: Sample, D: HasMatrices> Triangular<T, D> {
    pub(super) fn wrap(factors: linalg::Triangular) -> Self {
        Self { factors, marker: PhantomData }
    }

    /// The matrices, with zeros in the other triangle.
    pub fn matrix(&self) -> Array<T, D> {
        Array::wrap(self.factors.matrices().clone())
    }

    solve_methods!();
    to_device_method!();
}
