//! Views and parts of matrices. They are plain expressions, and fuse with others.

use vsip_core::operations::linalg;

use super::HasMatrices;
use crate::{Array, Device, Dimension, Element, Matrix, Number, Result, or_panic};

impl<T: Element> Matrix<T> {
    /// The identity matrix of this order. It takes no memory. Panics past 2^58 elements.
    #[doc(alias = "identity")]
    #[track_caller]
    pub fn eye(order: usize) -> Self {
        or_panic(Self::try_eye(order))
    }

    /// [`eye`](Self::eye), returning the error.
    pub fn try_eye(order: usize) -> Result<Self> {
        linalg::eye(&Device::default().context, T::DTYPE, order).map(Self::wrap)
    }
}

impl<T: Element, D: HasMatrices> Array<T, D> {
    /// The transpose of each matrix: the last two axes, exchanged.
    #[doc(alias = "matrix_transpose")]
    #[track_caller]
    pub fn mt(&self) -> Self {
        or_panic(self.try_mt())
    }

    /// [`mt`](Self::mt), returning the error.
    pub fn try_mt(&self) -> Result<Self> {
        Ok(Self::wrap(linalg::transposes(&self.node)?).viewing(self))
    }

    /// The conjugate transpose of each matrix.
    #[doc(alias = "hermitian")]
    #[track_caller]
    pub fn adjoint(&self) -> Self {
        or_panic(self.try_adjoint())
    }

    /// [`adjoint`](Self::adjoint), returning the error.
    pub fn try_adjoint(&self) -> Result<Self> {
        linalg::adjoints(&self.node).map(Self::wrap)
    }

    /// The main diagonal of each matrix.
    #[track_caller]
    pub fn diagonals(&self) -> Array<T, D::Smaller> {
        or_panic(self.try_diagonals())
    }

    /// [`diagonals`](Self::diagonals), returning the error.
    pub fn try_diagonals(&self) -> Result<Array<T, D::Smaller>> {
        Ok(Array::wrap(linalg::diagonals(&self.node)?).viewing(self))
    }

    /// Each matrix with zeros below a `diagonal`: 0 is the main one, and 1 is the next above it.
    #[track_caller]
    pub fn triu(&self, diagonal: isize) -> Self {
        or_panic(self.try_triu(diagonal))
    }

    /// [`triu`](Self::triu), returning the error.
    pub fn try_triu(&self, diagonal: isize) -> Result<Self> {
        linalg::triu(&self.node, diagonal).map(Self::wrap)
    }

    /// Each matrix with zeros above a `diagonal`: 0 is the main one, and -1 is the next below it.
    #[track_caller]
    pub fn tril(&self, diagonal: isize) -> Self {
        or_panic(self.try_tril(diagonal))
    }

    /// [`tril`](Self::tril), returning the error.
    pub fn try_tril(&self, diagonal: isize) -> Result<Self> {
        linalg::tril(&self.node, diagonal).map(Self::wrap)
    }
}

impl<T: Number, D: HasMatrices> Array<T, D> {
    /// The sum of the main diagonal of each matrix. Integers are added in 64 bits.
    #[track_caller]
    pub fn trace(&self) -> Array<T::Sum, <D::Smaller as Dimension>::Smaller> {
        or_panic(self.try_trace())
    }

    /// [`trace`](Self::trace), returning the error.
    pub fn try_trace(&self) -> Result<Array<T::Sum, <D::Smaller as Dimension>::Smaller>> {
        linalg::traces(&self.node).map(Array::wrap)
    }
}
