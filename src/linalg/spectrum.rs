//! Singular values and eigenvalues, with their vectors.

use vsip_core::operations::linalg::{eigh, eigvals, eigvalsh, singular_values, svd};

use super::{Extent, HasMatrices};
use crate::{Array, Result, Sample};

/// A = U S Vᴴ, from [`Array::svd`]. Each column of U and the same column of V share a free sign or phase.
#[derive(Clone, Debug)]
pub struct Svd<T: Sample, D: HasMatrices> {
    /// The left singular vectors, as columns.
    pub u: Array<T, D>,
    /// The diagonal of S, from the greatest down.
    pub values: Array<T::Part, D::Smaller>,
    /// The right singular vectors, as columns. NumPy gives the adjoint of this.
    pub v: Array<T, D>,
}

/// A = V Λ Vᴴ, from [`Array::eigh`]. Each column of V has a free sign or phase.
#[derive(Clone, Debug)]
pub struct Eigh<T: Sample, D: HasMatrices> {
    /// The diagonal of Λ, from the least up.
    pub values: Array<T::Part, D::Smaller>,
    /// The eigenvectors, as columns.
    pub vectors: Array<T, D>,
}

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// The singular values of each matrix, from the greatest down.
    #[doc(alias = "svdvals")]
    pub fn singular_values(&self) -> Result<Array<T::Part, D::Smaller>> {
        singular_values(&self.node).map(Array::wrap)
    }

    /// The singular value decomposition of each matrix.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::linalg::{Extent, Svd};
    ///
    /// let a = Matrix::from([[3.0_f64, 0.0], [4.0, 5.0], [0.0, 1.0]]);
    /// let Svd { u, values, v } = a.svd(Extent::Thin)?;
    /// approx::assert_relative_eq!((u * values).matmul(v.adjoint()), a, epsilon = 1e-12);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn svd(&self, extent: Extent) -> Result<Svd<T, D>> {
        let [u, values, v] = svd(&self.node, extent)?;
        Ok(Svd { u: Array::wrap(u), values: Array::wrap(values), v: Array::wrap(v) })
    }

    /// The eigenvalues of each square matrix, in order of their real parts and then of their imaginary parts. Those of
    /// a real matrix are exactly real, or in exact conjugate pairs. The host computes them, in double precision.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let values = Matrix::from([[1.0_f64, -2.0], [2.0, 1.0]]).eigvals()?;
    /// assert_eq!(values.to_vec()?, [Complex::new(1.0, -2.0), Complex::new(1.0, 2.0)]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "eig", alias = "geev")]
    pub fn eigvals(&self) -> Result<Array<T::Complex, D::Smaller>> {
        eigvals(&self.node).map(Array::wrap)
    }

    /// The eigenvalues of each Hermitian matrix, from the least up. Only the lower triangle is read, and only
    /// the real part of the diagonal.
    pub fn eigvalsh(&self) -> Result<Array<T::Part, D::Smaller>> {
        eigvalsh(&self.node).map(Array::wrap)
    }

    /// [`eigvalsh`](Self::eigvalsh), with the eigenvectors.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let values = Matrix::from([[2.0_f64, 1.0], [1.0, 2.0]]).eigh()?.values;
    /// approx::assert_relative_eq!(values, Vector::from([1.0, 3.0]), epsilon = 1e-12);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn eigh(&self) -> Result<Eigh<T, D>> {
        let [values, vectors] = eigh(&self.node)?;
        Ok(Eigh { values: Array::wrap(values), vectors: Array::wrap(vectors) })
    }
}

#[cfg(test)]
mod tests {
    use vsip_core::operations::linalg::unitary;

    use super::*;
    use crate::Tensor;

    #[test]
    fn only_the_matrices_that_are_not_orthogonal_are_repaired() -> Result<()> {
        let (orthogonal, oblique) = ([0.6, 0.8, -0.8, 0.6], [2.0, 0.0, 1.0, 1.0]);
        let rows =
            Tensor::from_shape_vec((4, 2, 2), [oblique, orthogonal, orthogonal, oblique].concat())?;
        let columns = unitary(&rows.node)?.to_vec::<f64>()?;
        assert_eq!(columns[4..12], [[0.6, -0.8, 0.8, 0.6]; 2].concat());
        for repaired in [&columns[..4], &columns[12..]] {
            approx::assert_abs_diff_eq!(repaired, &[1.0, 0.0, 0.0, 1.0][..], epsilon = 1e-15);
        }
        Ok(())
    }
}
