//! Matrix, outer and Kronecker products.

use std::borrow::Borrow;

use ndarray::{DimMax, Dimension};
use vsip_core::operations::linalg::{kron, matmul, outer};

use super::{HasMatrices, ProductRank};
use crate::{Array, Field, HasAxes, Number, Promote, Result, or_panic};

/// The element type of a product.
type Both<T, U> = <T as Promote<U>>::Output;
type Greater<D, E> = <D as DimMax<E>>::Output;

impl<T: Field, D: HasAxes> Array<T, D> {
    /// The matrix product, by the rules of NumPy's `@`: batches broadcast, and an operand with one axis is a
    /// row on the left or a column on the right. It is lazy, and views and conjugates are read in place.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let a = Matrix::from([[1.0_f32, 2.0], [3.0, 4.0]]);
    /// assert_eq!(a.matmul(a.t()), Matrix::from([[5.0, 11.0], [11.0, 25.0]]));
    /// assert_eq!(a.matmul(Vector::from([1.0_f32, 1.0])), Vector::from([3.0, 7.0]));
    /// ```
    #[doc(alias = "gemm")]
    #[track_caller]
    pub fn matmul<U: Field, E: HasAxes>(
        &self,
        other: impl Borrow<Array<U, E>>,
    ) -> Array<Both<T, U>, <D as ProductRank<E>>::Output>
    where
        T: Promote<U>,
        D: ProductRank<E>,
    {
        or_panic(self.try_matmul(other))
    }

    /// [`matmul`](Self::matmul), returning the error.
    pub fn try_matmul<U: Field, E: HasAxes>(
        &self,
        other: impl Borrow<Array<U, E>>,
    ) -> Result<Array<Both<T, U>, <D as ProductRank<E>>::Output>>
    where
        T: Promote<U>,
        D: ProductRank<E>,
    {
        matmul(&self.node, &other.borrow().node).map(Array::wrap)
    }
}

impl<T: Number, D: HasAxes> Array<T, D> {
    /// The outer product of the vectors in the last axes: `[.., i, j]` is `self[.., i] * other[.., j]`.
    /// Neither side is conjugated.
    #[track_caller]
    pub fn outer<U: Number, E: HasAxes>(
        &self,
        other: impl Borrow<Array<U, E>>,
    ) -> Array<Both<T, U>, <Greater<D, E> as Dimension>::Larger>
    where
        T: Promote<U>,
        D: DimMax<E>,
    {
        or_panic(self.try_outer(other))
    }

    /// [`outer`](Self::outer), returning the error.
    #[allow(clippy::type_complexity)]
    pub fn try_outer<U: Number, E: HasAxes>(
        &self,
        other: impl Borrow<Array<U, E>>,
    ) -> Result<Array<Both<T, U>, <Greater<D, E> as Dimension>::Larger>>
    where
        T: Promote<U>,
        D: DimMax<E>,
    {
        outer(&self.node, &other.borrow().node).map(Array::wrap)
    }
}

impl<T: Number, D: HasMatrices> Array<T, D> {
    /// The Kronecker product of each pair of matrices: a block for each element of `self`, which is that
    /// element times `other`.
    #[track_caller]
    pub fn kron<U: Number, E: HasMatrices>(
        &self,
        other: impl Borrow<Array<U, E>>,
    ) -> Array<Both<T, U>, Greater<D, E>>
    where
        T: Promote<U>,
        D: DimMax<E>,
    {
        or_panic(self.try_kron(other))
    }

    /// [`kron`](Self::kron), returning the error.
    pub fn try_kron<U: Number, E: HasMatrices>(
        &self,
        other: impl Borrow<Array<U, E>>,
    ) -> Result<Array<Both<T, U>, Greater<D, E>>>
    where
        T: Promote<U>,
        D: DimMax<E>,
    {
        kron(&self.node, &other.borrow().node).map(Array::wrap)
    }
}
