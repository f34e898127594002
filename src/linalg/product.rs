//! Matrix, outer and Kronecker products.

use std::borrow::Borrow;

use ndarray::{DimMax, Dimension};
use vsip_core::fail;
use vsip_core::graph::Node;
use vsip_core::layout::broadcast_shapes;
use vsip_core::linalg::{Task, split_matrices};
use vsip_core::op::Op;

use super::nodes::{as_columns, axis, binary, without_axis};
use super::{HasMatrices, ProductRank};
use crate::{Array, Element, Field, HasAxes, Number, Promote, Result, or_panic};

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
        let dtype = Both::<T, U>::DTYPE;
        matmul(&self.node.cast(dtype), &other.borrow().node.cast(dtype)).map(Array::wrap)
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

/// Whether both have `own` last axes or more, and the axes before those broadcast together.
pub(super) fn batches_fit(left: &Node, right: &Node, own: usize) -> bool {
    let [left, right] =
        [left.shape(), right.shape()].map(|shape| shape.get(..shape.len().wrapping_sub(own)));
    left.zip(right).is_some_and(|(left, right)| broadcast_shapes(left, right).is_ok())
}

fn matmul(left: &Node, right: &Node) -> Result<Node> {
    let (is_row, is_column) = (left.shape().len() == 1, right.shape().len() == 1);
    let rows = if is_row { as_columns(left)?.transposes()? } else { left.clone() };
    let columns = if is_column { as_columns(right)? } else { right.clone() };
    if !batches_fit(&rows, &columns, 2)
        || rows.shape()[axis(&rows, 1)] != columns.shape()[axis(&columns, 2)]
    {
        fail!(Shape, "shapes {:?} and {:?} have no matrix product", left.shape(), right.shape());
    }
    let [mut product] = Task::Product.call(&[&rows, &columns])?;
    if is_row {
        product = without_axis(&product, 2)?;
    }
    if is_column { without_axis(&product, 1) } else { Ok(product) }
}

fn outer(left: &Node, right: &Node) -> Result<Node> {
    if !batches_fit(left, right, 1) {
        fail!(Shape, "shapes {:?} and {:?} have no outer product", left.shape(), right.shape());
    }
    binary(Op::Mul, &as_columns(left)?, &as_columns(right)?.transposes()?)
}

fn kron(left: &Node, right: &Node) -> Result<Node> {
    if !batches_fit(left, right, 2) {
        fail!(Shape, "shapes {:?} and {:?} have no Kronecker product", left.shape(), right.shape());
    }
    let spread = |node: &Node, first: usize| {
        node.view(|layout| layout.insert_axis(first)?.insert_axis(first + 2))
    };
    let (scales, blocks) = (spread(left, axis(left, 1))?, spread(right, axis(right, 2))?);
    let product = binary(Op::Mul, &scales, &blocks)?;
    let (rest, columns) = split_matrices(product.shape())?;
    let (batch, rows) = split_matrices(rest)?;
    product.reshape(&[batch, &[rows[0] * rows[1], columns[0] * columns[1]]].concat())
}
